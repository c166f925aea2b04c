//! The one way from HTTP to the logic, which alone opens the state folder.

use std::sync::Arc;
use std::time::Duration;

use pulsegate_shared::protocol::Refusal;
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;

use super::Limits;
use crate::accounts::{Reply, Request};

/// Health and metrics calls that may wait at once. They have places of their own, so a storm cannot blind the operator.
const PENDING_PROBES_MAX: usize = 64;

/// May hold passwords and tokens: never to be logged or journaled.
#[derive(Clone, Serialize, Deserialize)]
pub enum Call {
    /// For [`Service::call`](crate::accounts::Service::call).
    Account(Request),
    Health,
    Metrics,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Answer {
    Account(Result<Reply, Refusal>),
    /// What is wrong, for people to read. Empty when all is well.
    Health(Vec<String>),
    /// OpenMetrics text, with or without its `# EOF` line.
    Metrics(String),
}

pub type OnAnswer = Box<dyn FnOnce(Answer) + Send>;

pub trait Logic: Send + Sync {
    /// Must not wait. `reply` may be called on any thread; drop it if the logic is away. Until one of the two
    /// happens, the call counts as pending.
    fn call(&self, call: Call, reply: OnAnswer);
}

/// Bounds how many calls wait, and for how long.
pub(super) struct Caller {
    logic: Arc<dyn Logic>,
    account_places: Arc<Semaphore>,
    probe_places: Arc<Semaphore>,
    call_wait: Duration,
    probe_wait: Duration,
}

impl Caller {
    pub fn new(logic: Arc<dyn Logic>, limits: &Limits) -> Self {
        Self {
            logic,
            account_places: Arc::new(Semaphore::new(limits.pending_calls_max)),
            probe_places: Arc::new(Semaphore::new(PENDING_PROBES_MAX)),
            call_wait: limits.call_wait,
            probe_wait: limits.probe_wait,
        }
    }

    pub async fn account(&self, request: Request) -> Result<Reply, Refusal> {
        self.in_time(self.account_however_late(request)).await
    }

    /// Waits for as long as the logic holds the call.
    pub async fn account_however_late(&self, request: Request) -> Result<Reply, Refusal> {
        match self.ask(Call::Account(request), &self.account_places).await {
            Some(Answer::Account(outcome)) => outcome,
            _ => Err(no_answer()),
        }
    }

    pub async fn in_time<T>(&self, outcome: impl Future<Output = Result<T, Refusal>>) -> Result<T, Refusal> {
        timeout(self.call_wait, outcome).await.map_err(|_| no_answer())?
    }

    pub async fn probe(&self, call: Call) -> Option<Answer> {
        timeout(self.probe_wait, self.ask(call, &self.probe_places)).await.ok()?
    }

    async fn ask(&self, call: Call, places: &Arc<Semaphore>) -> Option<Answer> {
        // The place goes with the callback, so a client cannot free it by leaving.
        let place = Arc::clone(places).try_acquire_owned().ok()?;
        let (answer, answered) = oneshot::channel();
        let reply = move |outcome| {
            drop(place);
            _ = answer.send(outcome);
        };
        self.logic.call(call, Box::new(reply));
        answered.await.ok()
    }
}

pub(super) fn no_answer() -> Refusal {
    Refusal::new(Refusal::UNAVAILABLE, "The server is busy or restarting. Try again shortly.")
}
