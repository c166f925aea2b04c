//! The one way from HTTP to the logic, which alone opens the state folder.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use pulsegate_base::http::{HttpRequest, HttpResponse};
use pulsegate_store::accounts::{Reply, Request};
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::player_data::Export;
use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::timeout;

use super::{ConsoleCall, Limits, Role, household};

/// Calls that the logic answers at once. They have places of their own, so a storm cannot blind the operator.
const PENDING_PROBES_MAX: usize = 64;
const PENDING_CONSOLE_CALLS_MAX: usize = 32;
/// Apart from the console's, so that a busy backend cannot lock the operator out.
const PENDING_SERVICE_CALLS_MAX: usize = 32;
/// Anyone can call a game's routes. This keeps them to a small share of the store's queue.
const PENDING_HOOKS_MAX: usize = 64;

/// May hold passwords and tokens: never to be logged or journaled.
#[derive(Clone, Serialize, Deserialize)]
pub enum Call {
    /// For [`Service::call`](pulsegate_store::accounts::Service::call), with the caller's household.
    Account(Request, IpAddr),
    /// Everything that is wrong. This and the next two get an [`Answer::Health`].
    Health,
    /// What only a restart of this process would mend.
    Liveness,
    /// What keeps new players from being served.
    Readiness,
    /// Asks for the logic's metrics, to be served with the gateway's.
    Metrics,
    /// A player asks for all of their data.
    Export(Export),
    /// Whose token is this?
    Token(String),
    /// A request under `/api/console/`, answered with [`Answer::Console`].
    Console(ConsoleCall),
    /// A request to one of a game's routes, answered with [`Answer::Hook`].
    Hook(HttpRequest),
}

/// What the logic gives back for a [`Call`].
#[derive(Clone, Serialize, Deserialize)]
pub enum Answer {
    /// The outcome of an account request. It may hold a token.
    Account(Result<Reply, Refusal>),
    /// What is wrong, for people to read. Empty when all is well.
    Health(Vec<String>),
    /// OpenMetrics text, with or without its `# EOF` line.
    Metrics(String),
    /// A page of a player's data, as JSON.
    Export(Result<String, Refusal>),
    /// The token's role, or `None` if it is not one of this server's.
    Token(Option<Role>),
    /// JSON.
    Console(Result<String, Refusal>),
    /// What a game's route has answered.
    Hook(Result<HttpResponse, Refusal>),
}

/// Takes the answer to one call. Dropping it says that none will come.
pub type OnAnswer = Box<dyn FnOnce(Answer) + Send>;

/// The logic as HTTP sees it, whether it is in this process or behind the relay.
pub trait Logic: Send + Sync {
    /// Must not wait. `reply` may be called on any thread; drop it if the logic is away. Until one of the two
    /// happens, the call counts as pending.
    fn call(&self, call: Call, reply: OnAnswer);

    /// `None`, the default, on a server that is in no cluster.
    fn cluster(&self) -> Option<&dyn super::Cluster> {
        None
    }
}

/// Bounds how many calls wait, and for how long.
pub(super) struct Caller {
    logic: Arc<dyn Logic>,
    account_places: Arc<Semaphore>,
    probe_places: Arc<Semaphore>,
    console_places: Arc<Semaphore>,
    service_places: Arc<Semaphore>,
    hook_places: Arc<Semaphore>,
    call_wait: Duration,
    probe_wait: Duration,
}

impl Caller {
    pub fn new(logic: Arc<dyn Logic>, limits: &Limits) -> Self {
        Self {
            logic,
            account_places: Arc::new(Semaphore::new(limits.pending_calls_max)),
            probe_places: Arc::new(Semaphore::new(PENDING_PROBES_MAX)),
            console_places: Arc::new(Semaphore::new(PENDING_CONSOLE_CALLS_MAX)),
            service_places: Arc::new(Semaphore::new(PENDING_SERVICE_CALLS_MAX)),
            hook_places: Arc::new(Semaphore::new(PENDING_HOOKS_MAX)),
            call_wait: limits.call_wait,
            probe_wait: limits.probe_wait,
        }
    }

    pub fn cluster(&self) -> Option<&dyn super::Cluster> {
        self.logic.cluster()
    }

    pub async fn account(&self, request: Request, from: IpAddr) -> Result<Reply, Refusal> {
        self.in_time(async {
            account_outcome(self.ask(Call::Account(request, household(from)), self.account_place().await)).await
        })
        .await
    }

    /// Once the call has been made, `then` sees its outcome on this thread, however late, and whether or not the
    /// caller still waits.
    pub async fn account_then(
        &self,
        request: Request,
        from: IpAddr,
        then: impl FnOnce(&Result<Reply, Refusal>) + Send + 'static,
    ) -> Result<Reply, Refusal> {
        self.in_time(async {
            let answered = self.ask(Call::Account(request, household(from)), self.account_place().await);
            let task = tokio::spawn(async move {
                let outcome = account_outcome(answered).await;
                then(&outcome);
                outcome
            });
            task.await.map_err(|_| no_answer())?
        })
        .await
    }

    pub async fn export(&self, export: Export) -> Result<String, Refusal> {
        let answered = async { self.ask(Call::Export(export), self.account_place().await).await };
        match timeout(self.call_wait, answered).await {
            Ok(Ok(Answer::Export(outcome))) => outcome,
            _ => Err(no_answer()),
        }
    }

    pub async fn probe(&self, call: Call) -> Option<Answer> {
        let place = Arc::clone(&self.probe_places).try_acquire_owned().ok()?;
        timeout(self.probe_wait, self.ask(call, place)).await.ok()?.ok()
    }

    pub async fn console(&self, call: ConsoleCall, role: Role) -> Result<String, Refusal> {
        let places = if role == Role::Service { &self.service_places } else { &self.console_places };
        let place = Arc::clone(places).try_acquire_owned().map_err(|_| no_answer())?;
        match timeout(self.call_wait, self.ask(Call::Console(call), place)).await {
            Ok(Ok(Answer::Console(outcome))) => outcome,
            _ => Err(no_answer()),
        }
    }

    pub async fn hook(&self, request: HttpRequest) -> Result<HttpResponse, Refusal> {
        self.in_time(async {
            let place = Arc::clone(&self.hook_places).acquire_owned().await.expect("the places are never closed");
            match self.ask(Call::Hook(request), place).await {
                Ok(Answer::Hook(outcome)) => outcome,
                _ => Err(no_answer()),
            }
        })
        .await
    }

    async fn in_time<T>(&self, outcome: impl Future<Output = Result<T, Refusal>>) -> Result<T, Refusal> {
        timeout(self.call_wait, outcome).await.map_err(|_| no_answer())?
    }

    async fn account_place(&self) -> OwnedSemaphorePermit {
        Arc::clone(&self.account_places).acquire_owned().await.expect("the places are never closed")
    }

    fn ask(&self, call: Call, place: OwnedSemaphorePermit) -> oneshot::Receiver<Answer> {
        let (answer, answered) = oneshot::channel();
        // The place goes with the callback, so a client cannot free it by leaving.
        let reply = move |outcome| {
            drop(place);
            _ = answer.send(outcome);
        };
        self.logic.call(call, Box::new(reply));
        answered
    }
}

async fn account_outcome(answered: oneshot::Receiver<Answer>) -> Result<Reply, Refusal> {
    match answered.await {
        Ok(Answer::Account(outcome)) => outcome,
        _ => Err(no_answer()),
    }
}

pub(super) fn no_answer() -> Refusal {
    Refusal::new(Refusal::UNAVAILABLE, "The server is busy or restarting. Try again shortly.")
}
