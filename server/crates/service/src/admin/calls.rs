//! The console's calls. Each is declared once, with who may make it and what it does.

use pulsegate_gateway::gateway::http::Role;
use pulsegate_wire::protocol::Refusal;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Look,
    /// It changes something, so it is in the audit log before it is carried out.
    Act,
}

type Answer = Result<Value, Refusal>;
/// Takes a section's state, and what the caller sent as JSON.
type Handler<S> = Box<dyn Fn(&mut S, &str) -> Answer + Send>;
/// Takes a call's place among its section's, and what the caller sent.
pub(super) type Dispatch = Box<dyn FnMut(usize, &str) -> Answer + Send>;

pub struct Call<S>(&'static str, Kind, Handler<S>);

/// Declares a call that changes nothing, and is not audited. `run` gets the section's state and the JSON sent.
pub fn look<S>(name: &'static str, run: impl Fn(&mut S, &str) -> Answer + Send + 'static) -> Call<S> {
    Call(name, Kind::Look, Box::new(run))
}

/// Declares a call that changes something, so it is in the audit log before `run` is called.
pub fn act<S>(name: &'static str, run: impl Fn(&mut S, &str) -> Answer + Send + 'static) -> Call<S> {
    Call(name, Kind::Act, Box::new(run))
}

/// The calls under `/api/console/NAME/`. Each section has a thread, so it may wait for the disk and holds up no other.
pub struct Section {
    pub(super) name: &'static str,
    /// An operator may make every call.
    pub(super) open_to: Role,
    pub(super) calls: Vec<(&'static str, Kind)>,
    pub(super) dispatch: Dispatch,
}

impl Section {
    /// `open_to` may call it, besides the operator. Each call gets `state`, on the section's thread.
    pub fn new<S: Send + 'static>(name: &'static str, open_to: Role, mut state: S, calls: Vec<Call<S>>) -> Self {
        let (calls, handlers): (_, Vec<_>) = calls.into_iter().map(|Call(name, kind, run)| ((name, kind), run)).unzip();
        Self { name, open_to, calls, dispatch: Box::new(move |index, body| handlers[index](&mut state, body)) }
    }
}
