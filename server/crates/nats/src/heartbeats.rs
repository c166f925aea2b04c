//! Overhears the nodes' heartbeats on their way into the bucket. Reading them back would take a round trip each.

use std::collections::BTreeMap;
use std::time::Instant;

use async_nats::{Client, Subscriber};
use futures_util::{FutureExt, StreamExt};

use super::Entry;
use super::machine::ROUND;
use super::streams::{BUCKET_AGE_MAX, key_subject};

/// Past this, further nodes are not heard.
const NODES_MAX: usize = 1024;

#[derive(Default)]
pub struct Heartbeats {
    subscriber: Option<Subscriber>,
    count: u64,
    newest: BTreeMap<String, (Entry, Instant)>,
}

impl Heartbeats {
    /// Takes in those that have come. The first call listens for long enough to hear every node.
    pub async fn catch_up(&mut self, client: &Client) -> anyhow::Result<()> {
        let subscriber = match &mut self.subscriber {
            Some(subscriber) => subscriber,
            none => {
                let subscriber = none.insert(client.subscribe(key_subject("node.*")).await?);
                tokio::time::sleep(2 * ROUND).await;
                subscriber
            }
        };
        self.newest.retain(|_, (_, heard_at)| heard_at.elapsed() < BUCKET_AGE_MAX);
        // Tokio would have a long run of ready messages look empty, so that other tasks get a turn.
        while let Some(Some(message)) = tokio::task::unconstrained(subscriber.next()).now_or_never() {
            let key = message.subject.trim_start_matches(&key_subject("")).to_owned();
            if self.newest.len() < NODES_MAX || self.newest.contains_key(&key) {
                self.count += 1;
                let entry = Entry { key: key.clone(), revision: self.count, value: message.payload.into() };
                self.newest.insert(key, (entry, Instant::now()));
            }
        }
        Ok(())
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.newest.values().map(|(entry, _)| entry.clone())
    }
}
