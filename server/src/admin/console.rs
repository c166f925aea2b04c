//! Who may make a call, and the threads on which the console's calls run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use pulsegate_shared::protocol::Refusal;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::audit::{self, Audit};
use super::calls::{self, Kind, WHO_AM_I};
use super::tokens::Tokens;
use crate::gateway::http::{Answer, ConsoleCall, FORBIDDEN, OnAnswer, Rate, Role, bad_token};
use crate::lobby::checked_line;
use crate::offline::catching;
use crate::store::StoreThread;

/// For each section.
const WAITING_CALLS_MAX: usize = 32;
/// Between two processes an answer shares its connection with the ticks' sends.
const ANSWER_BYTES_MAX: usize = 8 << 20;
/// So that a token that allows no action cannot fill the disk by asking for one.
const AUDITED_REFUSALS: Rate = Rate { burst: 100, every: Duration::from_secs(60) };

/// A group of calls. Each section has a thread, so it may wait for the disk and holds up no other.
pub trait Section: Send {
    /// `body` is what the caller sent as JSON.
    fn call(&mut self, name: &str, body: &str) -> Result<Value, Refusal>;
}

pub type Sections = Vec<(&'static str, Box<dyn Section>)>;

pub struct Console {
    tokens: Tokens,
    audit: Audit,
    refusals_rested_at: Mutex<Instant>,
    /// By section. None once it has stopped.
    workers: Mutex<Option<BTreeMap<&'static str, Worker>>>,
}

struct Worker {
    queue: SyncSender<Job>,
    thread: JoinHandle<()>,
}

struct Job {
    call: ConsoleCall,
    role: Role,
    kind: Kind,
    reply: OnAnswer,
}

impl Console {
    /// Makes the tokens that the state folder lacks.
    pub fn start(state: &Path, store: &StoreThread, mut sections: Sections) -> anyhow::Result<Self> {
        let (tokens, audit) = (Tokens::open(state)?, Audit(store.clone()));
        sections.push(("tokens", Box::new(tokens.clone())));
        sections.push(("audit", Box::new(audit.clone())));
        let mut workers = BTreeMap::new();
        for (name, mut section) in sections {
            let ((queue, jobs), audit) = (sync_channel(WAITING_CALLS_MAX), audit.clone());
            let work = move || jobs.iter().for_each(|job: Job| job.run(&mut *section, &audit));
            let thread = std::thread::Builder::new().name(format!("console {name}")).spawn(work)?;
            workers.insert(name, Worker { queue, thread });
        }
        Ok(Self { tokens, audit, refusals_rested_at: Instant::now().into(), workers: Mutex::new(Some(workers)) })
    }

    pub fn role_of(&self, token: &str) -> Option<Role> {
        self.tokens.role_of(token)
    }

    /// Never waits.
    pub fn call(&self, call: ConsoleCall, reply: OnAnswer) {
        let (role, kind) = match self.admit(&call) {
            Ok(admitted) => admitted,
            Err(refusal) => return reply(Answer::Console(Err(refusal))),
        };
        if call.path == WHO_AM_I {
            let calls: Vec<_> = calls::open_to(role).map(|(path, _)| path).collect();
            return reply(Answer::Console(Ok(json!({ "role": role, "calls": calls }).to_string())));
        }
        let Some(workers) = &*self.workers.lock().unwrap() else { return };
        match workers.get(call.path.split_once('/').unwrap_or_default().0) {
            // A full queue drops the reply, which tells the caller that the server is busy.
            Some(worker) => _ = worker.queue.try_send(Job { call, role, kind, reply }),
            None => reply(Answer::Console(Err(no_such_call()))),
        }
    }

    fn admit(&self, ConsoleCall { token, from, path, .. }: &ConsoleCall) -> Result<(Role, Kind), Refusal> {
        let role = self.role_of(token).ok_or_else(bad_token)?;
        let kind = calls::find(Role::Operator, path).ok_or_else(no_such_call)?;
        if calls::find(role, path).is_some() {
            return Ok((role, kind));
        }
        let refusal = Refusal::new(FORBIDDEN, format!("The {} token may not make this call.", role.name()));
        let mut rested_at = self.refusals_rested_at.lock().unwrap();
        if kind == Kind::Act && AUDITED_REFUSALS.spend(1, &mut rested_at, Instant::now()).is_ok() {
            // Without the body: this may be the tick's thread.
            self.audit.note(audit::act(role.name(), Some(*from), path, "{}"), &refusal.reason);
        }
        Err(refusal)
    }

    /// Enters in the audit log what was done through the state folder.
    pub fn note_command(&self, action: &str, details: &Value) {
        self.audit.note(audit::act("command line", None, action, &details.to_string()), audit::DONE);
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
    fn run(self, section: &mut dyn Section, audit: &Audit) {
        let ConsoleCall { from, path, body, .. } = &self.call;
        let (name, body) = (path.split_once('/').unwrap_or_default().1, if body.is_empty() { "{}" } else { body });
        let mut work = || catching(|| section.call(name, body)).unwrap_or_else(|why| Err(failed(why)));
        let outcome = match self.kind {
            Kind::Look => work(),
            Kind::Act => audit.around(audit::act(self.role.name(), Some(*from), path, body), work),
        };
        let text = outcome.map(|answer| answer.to_string()).and_then(|text| match text.len() {
            ..=ANSWER_BYTES_MAX => Ok(text),
            _ => Err(Refusal::new(Refusal::TOO_BIG, format!("The answer has over {} MiB.", ANSWER_BYTES_MAX >> 20))),
        });
        (self.reply)(Answer::Console(text));
    }
}

/// Takes only what the audit log can read too. serde would fill a struct from an array, and skip any unknown field.
pub fn read<T: DeserializeOwned>(body: &str) -> Result<T, Refusal> {
    serde_json::from_str::<Map<_, _>>(body).and_then(|_| serde_json::from_str(body)).map_err(|error| {
        let reason = format!("The body is not the JSON that this call takes: {:.300}", error.to_string());
        Refusal::new(Refusal::MALFORMED, reason)
    })
}

/// An operator's words for players, held to the rules of a chat line.
pub fn words(field: &str, typed: &str) -> Result<String, Refusal> {
    checked_line(typed).map_err(|why| Refusal::new(Refusal::MALFORMED, format!("The {field} will not do. {why}")))
}

pub fn done() -> Value {
    json!({ "ok": true })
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
