//! The admin token, and the threads on which the console's calls run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use anyhow::Context;
use pulsegate_shared::protocol::Refusal;
use ring::digest::{Digest, SHA256, digest};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::gateway::http::{Answer, OnAnswer};
use crate::offline::catching;
use crate::secret;

/// In the state folder.
const TOKEN_FILE: &str = "admin-token";
/// For each section.
const WAITING_CALLS_MAX: usize = 32;
/// Between two processes an answer shares its connection with the ticks' sends.
const ANSWER_BYTES_MAX: usize = 8 << 20;

/// A group of calls. Each section has a thread, so it may wait for the disk and holds up no other.
pub trait Section: Send {
    /// `body` is what the caller sent as JSON.
    fn call(&mut self, name: &str, body: &str) -> Result<Value, Refusal>;
}

pub struct Console {
    /// Hashes are compared, so that the time it takes tells nothing of the token.
    token_hash: Digest,
    /// By section. None once it has stopped.
    workers: Mutex<Option<BTreeMap<&'static str, Worker>>>,
}

struct Worker {
    queue: SyncSender<Job>,
    thread: JoinHandle<()>,
}

struct Job {
    name: String,
    body: String,
    reply: OnAnswer,
}

impl Console {
    /// Makes the token if the state folder has none.
    pub fn start(state: &Path, sections: Vec<(&'static str, Box<dyn Section>)>) -> anyhow::Result<Self> {
        let path = state.join(TOKEN_FILE);
        let token = secret::read_or_create(&path).with_context(|| format!("the admin token {}", path.display()))?;
        tracing::info!("to get into the console, open /console and paste the token from {}", path.display());
        let mut workers = BTreeMap::new();
        for (name, mut section) in sections {
            let (queue, jobs) = sync_channel(WAITING_CALLS_MAX);
            let work = move || jobs.iter().for_each(|job: Job| job.run(&mut *section));
            let thread = std::thread::Builder::new().name(format!("console {name}")).spawn(work)?;
            workers.insert(name, Worker { queue, thread });
        }
        Ok(Self { token_hash: digest(&SHA256, &token), workers: Mutex::new(Some(workers)) })
    }

    pub fn admits(&self, token: &str) -> bool {
        hex::decode(token).is_ok_and(|token| digest(&SHA256, &token).as_ref() == self.token_hash.as_ref())
    }

    /// `path` is `SECTION/NAME`. Never waits.
    pub fn call(&self, path: &str, body: String, reply: OnAnswer) {
        let (section, name) = path.split_once('/').unwrap_or_default();
        let Some(workers) = &*self.workers.lock().unwrap() else { return };
        match workers.get(section) {
            // A full queue drops the reply, which tells the caller that the server is busy.
            Some(worker) => _ = worker.queue.try_send(Job { name: name.into(), body, reply }),
            None => reply(Answer::Console(Err(no_such_call()))),
        }
    }

    /// Waits for the calls that are under way, so that no write is cut off.
    pub fn stop(&self) {
        let workers = self.workers.lock().unwrap().take();
        for Worker { queue, thread } in workers.unwrap_or_default().into_values() {
            drop(queue);
            _ = thread.join();
        }
    }
}

impl Job {
    fn run(self, section: &mut dyn Section) {
        let outcome = catching(|| section.call(&self.name, &self.body)).unwrap_or_else(|why| Err(failed(why)));
        let text = outcome.map(|answer| answer.to_string()).and_then(|text| match text.len() {
            ..=ANSWER_BYTES_MAX => Ok(text),
            _ => Err(Refusal::new(Refusal::TOO_BIG, format!("The answer has over {} MiB.", ANSWER_BYTES_MAX >> 20))),
        });
        (self.reply)(Answer::Console(text));
    }
}

pub fn read<T: DeserializeOwned>(body: &str) -> Result<T, Refusal> {
    serde_json::from_str(body).map_err(|error| {
        let reason = format!("The body is not the JSON that this call takes: {:.300}", error.to_string());
        Refusal::new(Refusal::MALFORMED, reason)
    })
}

pub fn no_such_call() -> Refusal {
    Refusal::new(Refusal::NOT_FOUND, "The console has no such call.")
}

/// For a call that is well formed and cannot be carried out.
pub fn failed(why: impl ToString) -> Refusal {
    Refusal::new("failed", why.to_string())
}

pub fn hex_of(version: u64) -> String {
    format!("{version:016x}")
}
