//! Who may make a call, and the threads on which the console's calls run.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use pulsegate_gateway::gateway::http::{Answer, ConsoleCall, FORBIDDEN, OnAnswer, Rate, Role, bad_token};
use pulsegate_host::cluster::ConsoleAnswer;
use pulsegate_lobby::checked_line;
use pulsegate_wire::lenient_json;
use pulsegate_wire::misfit::Misfit;
use pulsegate_wire::protocol::Refusal;
use pulsegate_world::offline::catching;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::MetaLine;
use super::audit::{self, Audit};
use super::calls::{Dispatch, Kind, Section};
use super::nodes::OPEN_TO_LOBBY;
use super::service_tokens::{ServiceTokens, covers};
use super::tokens::Tokens;

/// For each section: what HTTP lets wait of the console's and of services'.
const WAITING_CALLS_MAX: usize = 64;
/// Between two processes an answer shares its connection with the ticks' sends.
const ANSWER_BYTES_MAX: usize = 8 << 20;
/// So that a token that allows no action cannot fill the disk by asking for one.
const AUDITED_REFUSALS: Rate = Rate { burst: 100, every: Duration::from_secs(60) };

/// Answered by the console itself.
const WHO_AM_I: &str = "tokens/me";

/// Who may make a call, and where it runs.
#[derive(Clone, Copy)]
struct Route {
    open_to: Role,
    kind: Kind,
    section: usize,
    call: usize,
}

/// A token's holder.
struct Caller {
    role: Role,
    /// For the audit log.
    name: String,
    /// A service's.
    scopes: Vec<String>,
}

impl Caller {
    fn may_call(&self, path: &str, route: Route) -> bool {
        match self.role {
            Role::Service => path == WHO_AM_I || self.scopes.iter().any(|scope| covers(scope, path)),
            role => role == Role::Operator || role == route.open_to,
        }
    }
}

/// Checks each console call's token, and hands the call to its section's thread.
pub struct Console {
    tokens: Tokens,
    service_tokens: ServiceTokens,
    audit: Audit,
    refusals_rested_at: Mutex<Instant>,
    /// By section. None once it has stopped.
    workers: Mutex<Option<Vec<Worker>>>,
    routes: BTreeMap<String, Route>,
}

struct Worker {
    queue: SyncSender<Job>,
    thread: JoinHandle<()>,
}

type Reply = Box<dyn FnOnce(ConsoleAnswer) + Send>;

struct Job {
    path: String,
    body: String,
    /// For the audit log.
    caller: (String, Option<IpAddr>),
    route: Route,
    reply: Reply,
}

impl Console {
    /// Makes the tokens that the state folder lacks.
    pub fn start(state: &Path, line: &MetaLine, mut sections: Vec<Section>) -> anyhow::Result<Self> {
        let (tokens, audit) = (Tokens::open(state)?, Audit(line.store.clone()));
        sections.extend([tokens.clone().section(), audit.clone().section()]);
        let service_tokens = ServiceTokens::open(line, &sections)?;
        sections.push(service_tokens.clone().section());
        let who_am_i = Route { open_to: Role::Designer, kind: Kind::Look, section: 0, call: 0 };
        let (mut workers, mut routes) = (Vec::new(), BTreeMap::from([(WHO_AM_I.to_owned(), who_am_i)]));
        for (section, Section { name, open_to, calls, mut dispatch }) in sections.into_iter().enumerate() {
            for (call, (call_name, kind)) in calls.into_iter().enumerate() {
                let replaced = routes.insert(format!("{name}/{call_name}"), Route { open_to, kind, section, call });
                anyhow::ensure!(replaced.is_none(), "the console has two calls named {name}/{call_name}");
            }
            let ((queue, jobs), audit) = (sync_channel(WAITING_CALLS_MAX), audit.clone());
            let work = move || jobs.iter().for_each(|job: Job| job.run(&mut dispatch, &audit));
            let thread = std::thread::Builder::new().name(format!("console {name}")).spawn(work)?;
            workers.push(Worker { queue, thread });
        }
        Ok(Self {
            tokens,
            service_tokens,
            audit,
            refusals_rested_at: Instant::now().into(),
            workers: Mutex::new(Some(workers)),
            routes,
        })
    }

    /// `None` if it is not one of this server's tokens.
    pub fn role_of(&self, token: &str) -> Option<Role> {
        self.caller(token).map(|caller| caller.role)
    }

    fn caller(&self, token: &str) -> Option<Caller> {
        if let Some(role) = self.tokens.role_of(token) {
            return Some(Caller { role, name: role.name().into(), scopes: Vec::new() });
        }
        let token = self.service_tokens.find(token)?;
        Some(Caller { role: Role::Service, name: format!("service {}", token.name), scopes: token.scopes })
    }

    /// Never waits.
    pub fn call(&self, call: ConsoleCall, reply: OnAnswer) {
        let (caller, route) = match self.admit(&call) {
            Ok(admitted) => admitted,
            Err(refusal) => return reply(Answer::Console(Err(refusal))),
        };
        if call.path == WHO_AM_I {
            let calls: Vec<_> = self
                .routes
                .iter()
                .filter(|(path, route)| caller.may_call(path, **route))
                .map(|(path, _)| path)
                .collect();
            return reply(Answer::Console(Ok(json!({ "role": caller.role, "calls": calls }).to_string())));
        }
        let ConsoleCall { from, path, body, .. } = call;
        let reply = Box::new(move |answer| reply(Answer::Console(answer)));
        self.queue(Job { path, body, caller: (caller.name, Some(from)), route, reply });
    }

    /// On a room node, which trusts NATS for a few calls. Never waits.
    pub fn call_from_lobby(&self, path: String, body: String, reply: Reply) {
        match self.routes.get(&path).filter(|_| OPEN_TO_LOBBY.contains(&path.as_str())) {
            Some(&route) => self.queue(Job { path, body, caller: ("lobby".into(), None), route, reply }),
            None => reply(Err(Refusal::new(FORBIDDEN, "This call needs the node's own token."))),
        }
    }

    fn queue(&self, job: Job) {
        let Some(workers) = &*self.workers.lock().unwrap() else { return };
        // A full queue drops the reply, which tells the caller that the server is busy.
        _ = workers[job.route.section].queue.try_send(job);
    }

    fn admit(&self, ConsoleCall { token, from, path, .. }: &ConsoleCall) -> Result<(Caller, Route), Refusal> {
        let caller = self.caller(token).ok_or_else(bad_token)?;
        let route = *self.routes.get(path).ok_or(Refusal::new(Refusal::NOT_FOUND, "The console has no such call."))?;
        if caller.may_call(path, route) {
            return Ok((caller, route));
        }
        let refusal = Refusal::new(FORBIDDEN, format!("The {} token may not make this call.", caller.role.name()));
        let mut rested_at = self.refusals_rested_at.lock().unwrap();
        if route.kind == Kind::Act && AUDITED_REFUSALS.spend(1, &mut rested_at, Instant::now()).is_ok() {
            // Without the body: this may be the tick's thread.
            self.audit.note(audit::act(&caller.name, Some(*from), path, "{}"), &refusal.reason);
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
        for Worker { queue, thread } in workers.unwrap_or_default() {
            drop(queue);
            _ = thread.join();
        }
    }
}

impl Job {
    fn run(self, dispatch: &mut Dispatch, audit: &Audit) {
        let Self { path, body, caller: (caller, from), .. } = &self;
        let body = if body.is_empty() { "{}" } else { body };
        let mut work = || catching(|| dispatch(self.route.call, body)).unwrap_or_else(|why| Err(failed(why)));
        let outcome = match self.route.kind {
            Kind::Look => work(),
            Kind::Act => audit.around(audit::act(caller, *from, path, body), work),
        };
        let text = outcome.map(|answer| answer.to_string()).and_then(|text| match text.len() {
            ..=ANSWER_BYTES_MAX => Ok(text),
            _ => Err(Refusal::new(Refusal::TOO_BIG, format!("The answer has over {} MiB.", ANSWER_BYTES_MAX >> 20))),
        });
        (self.reply)(text);
    }
}

/// Takes only what the audit log can read too. serde would fill a struct from an array, and skip any unknown field.
pub fn read<T: DeserializeOwned>(body: &str) -> Result<T, Refusal> {
    match lenient_json::value(body.as_bytes()).map_err(lenient_json::not_json)? {
        fields @ Value::Object(_) => Ok(Misfit::read(&fields)?),
        _ => Err(Refusal::new(Refusal::MALFORMED, "The body must be a JSON object.")),
    }
}

/// An operator's words for players, held to the rules of a chat line.
pub fn words(field: &str, typed: &str) -> Result<String, Refusal> {
    checked_line(typed).map_err(|why| Refusal::new(Refusal::MALFORMED, format!("The {field} will not do. {why}")))
}

pub fn done() -> Value {
    json!({ "ok": true })
}

/// For a call that is well formed and cannot be carried out.
pub fn failed(why: impl ToString) -> Refusal {
    Refusal::new("failed", why.to_string())
}

pub fn hex_of(version: u64) -> String {
    format!("{version:016x}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_whole_float_is_an_integer() {
        let read = |body| super::read::<std::collections::BTreeMap<String, i64>>(body).map(|it| it["amount"]).ok();
        assert_eq!([r#"{"amount": 7.0}"#, r#"{"amount": 7.5}"#].map(read), [Some(7), None]);
    }
}
