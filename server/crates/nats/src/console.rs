//! The console's calls on a node, as NATS requests.

use std::time::Duration;

use async_nats::{Client, Request};
use futures_util::StreamExt;
use pulsegate_host::cluster::{ConsoleAnswer, ConsoleHandler, ConsoleLine, NodeId};
use pulsegate_wire::protocol::{Refusal, encode};
use pulsegate_wire::unpack::unpack;
use tokio::runtime::Handle;

/// The lobby's console waits meanwhile.
const ANSWER_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Requests {
    pub client: Client,
    pub runtime: Handle,
}

fn subject(node: NodeId) -> String {
    format!("pulsegate.node.console-{node:016x}")
}

impl ConsoleLine for Requests {
    fn call(&self, node: NodeId, path: &str, body: &str) -> ConsoleAnswer {
        let request = Request::new().payload(encode(&(path, body)).into()).timeout(Some(ANSWER_WAIT));
        let message = self.runtime.block_on(self.client.send_request(subject(node), request));
        let answer = message.ok().and_then(|message| unpack(&message.payload).ok());
        answer.unwrap_or_else(|| Err(Refusal::new(Refusal::UNAVAILABLE, "The node does not answer.")))
    }

    fn serve(&self, node: NodeId, handler: ConsoleHandler) {
        let line = self.clone();
        self.runtime.spawn(async move {
            let mut calls = line.client.subscribe(subject(node)).await.expect("a valid subject, and an open client");
            while let Some(call) = calls.next().await {
                if let (Ok((path, body)), Some(caller)) = (unpack(&call.payload), call.reply) {
                    let line = line.clone();
                    handler(path, body, Box::new(move |answer| line.answer(caller, &answer)));
                }
            }
        });
    }
}

impl Requests {
    fn answer(self, caller: async_nats::Subject, answer: &ConsoleAnswer) {
        let mut payload = encode(answer);
        if payload.len() > self.client.max_payload() {
            payload =
                encode(&ConsoleAnswer::Err(Refusal::new(Refusal::TOO_BIG, "The node's answer is too big for NATS.")));
        }
        self.runtime.spawn(async move { self.client.publish(caller, payload.into()).await });
    }
}
