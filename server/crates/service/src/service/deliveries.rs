//! Sends webhooks and games' calls to outside services. Each waits on a thread of its own, never on the store's.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use pulsegate_base::http::{BODY_BYTES_MAX, HttpResponse};
use pulsegate_meta::{Delivery, DeliveryId, Endpoint};
use pulsegate_net::Server;
use pulsegate_wire::protocol::Refusal;
use ureq::http::Request;

use crate::admin::MetaLine;

/// For all of one try, from looking up the name to the end of the answer.
const ANSWER_WAIT: Duration = Duration::from_secs(10);
/// How soon a commit is noticed.
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// Retries come due without a commit.
const IDLE_LOOK_EVERY: Duration = Duration::from_secs(1);
/// Past this many, the pools of addresses that are no longer in use are dropped with the others.
const POOLS_MAX: usize = 128;

type Outcome = (DeliveryId, Result<HttpResponse, String>);

/// Sends until it is dropped. What is under way then is sent again after the next start.
pub struct Deliveries(Arc<Shared>);

#[derive(Default)]
struct Shared {
    is_stopped: AtomicBool,
    succeeded: AtomicU64,
    failed: AtomicU64,
}

struct Dispatcher {
    line: MetaLine,
    shared: Arc<Shared>,
    in_flight: Vec<DeliveryId>,
    /// By origin and fingerprint.
    pools: HashMap<(String, Option<String>), Server>,
    finished: Sender<Outcome>,
}

impl Deliveries {
    pub fn start(line: MetaLine) -> io::Result<Self> {
        let (shared, (finished, outcomes)) = (Arc::<Shared>::default(), channel());
        let mut dispatcher =
            Dispatcher { line, shared: shared.clone(), in_flight: Vec::new(), pools: HashMap::new(), finished };
        std::thread::Builder::new().name("deliveries".into()).spawn(move || {
            let (mut unrecorded, mut seen, mut looked_at) = (Vec::new(), None, Instant::now());
            while !dispatcher.shared.is_stopped.load(Ordering::Relaxed) {
                let arrived = Vec::from_iter(outcomes.recv_timeout(LOOK_EVERY).into_iter().chain(outcomes.try_iter()));
                let progress = Some(dispatcher.line.store.progress());
                if !arrived.is_empty() || seen != progress || looked_at.elapsed() >= IDLE_LOOK_EVERY {
                    (seen, looked_at) = (progress, Instant::now());
                    unrecorded.extend(arrived);
                    dispatcher.record_and_send(&mut unrecorded);
                }
            }
        })?;
        Ok(Self(shared))
    }

    /// OpenMetrics text.
    pub fn metrics(&self) -> String {
        let [succeeded, failed] = [&self.0.succeeded, &self.0.failed].map(|count| count.load(Ordering::Relaxed));
        format!(
            "# HELP pulsegate_deliveries Tries of webhooks and of games' calls, by whether they were answered with 2xx.\n\
             # TYPE pulsegate_deliveries counter\n\
             pulsegate_deliveries_total{{outcome=\"ok\"}} {succeeded}\n\
             pulsegate_deliveries_total{{outcome=\"failed\"}} {failed}\n"
        )
    }

    pub fn stop(&self) {
        self.0.is_stopped.store(true, Ordering::Relaxed);
    }
}

impl Drop for Deliveries {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Dispatcher {
    /// While the database takes no writes, outcomes are kept and nothing is sent. Its health says why.
    fn record_and_send(&mut self, unrecorded: &mut Vec<Outcome>) {
        if self.line.store.problem().is_some() {
            return;
        }
        let (outcomes, mut in_flight) = (unrecorded.clone(), self.in_flight.clone());
        in_flight.retain(|id| outcomes.iter().all(|(finished, _)| finished != id));
        let recorded = self.line.change(move |tx| {
            outcomes.into_iter().try_for_each(|(id, outcome)| tx.delivered(&id, outcome))?;
            Ok((tx.due_deliveries(&in_flight)?, in_flight))
        });
        let Ok((due, in_flight)) = recorded else { return };
        for (_, outcome) in unrecorded.drain(..) {
            let has_succeeded = outcome.is_ok_and(|response| response.is_success());
            if has_succeeded { &self.shared.succeeded } else { &self.shared.failed }.fetch_add(1, Ordering::Relaxed);
        }
        self.in_flight = in_flight;
        for delivery in due {
            let id = delivery.id.clone();
            self.in_flight.push(id.clone());
            if let Err(why) = self.begin(delivery) {
                _ = self.finished.send((id, Err(why)));
            }
        }
    }

    fn begin(&mut self, delivery: Delivery) -> Result<(), String> {
        if self.pools.len() > POOLS_MAX {
            self.pools.clear();
        }
        let key = (Endpoint::origin_of(&delivery.url), delivery.fingerprint.clone());
        if !self.pools.contains_key(&key) {
            self.pools.insert(key.clone(), connect(&key.0, key.1.as_deref()).map_err(|refusal| refusal.reason)?);
        }
        let (server, finished) = (self.pools[&key].clone(), self.finished.clone());
        let work = move || _ = finished.send((delivery.id.clone(), send(&server, delivery)));
        std::thread::Builder::new().name("delivery".into()).spawn(work).map(drop).map_err(|error| error.to_string())
    }
}

/// A pool of connections to the host of `url`. It opens none yet.
pub fn connect(url: &str, fingerprint: Option<&str>) -> Result<Server, Refusal> {
    let origin = Endpoint::origin_of(url);
    match fingerprint {
        Some(text) => Server::pinned(&origin, text.parse().map_err(|why: &str| Refusal::new(Refusal::MALFORMED, why))?),
        None => Server::new(&origin),
    }
}

/// One try. An answer's body is cut at [`BODY_BYTES_MAX`].
fn send(server: &Server, Delivery { method, url, headers, body, .. }: Delivery) -> Result<HttpResponse, String> {
    let request = headers.iter().fold(Request::builder(), |request, (name, value)| request.header(name, value));
    let request = request.method(method.as_str()).uri(url).body(body).map_err(|error| error.to_string())?;
    let request = server.agent().configure_request(request).timeout_global(Some(ANSWER_WAIT)).build();
    let response = match method.as_str() {
        "GET" | "DELETE" if request.body().is_empty() => server.agent().run(request.map(drop)),
        _ => server.agent().run(request),
    };
    let response = response.map_err(|error| format!("It gave no answer: {error}."))?;
    let (status, mut body) = (response.status().as_u16(), Vec::new());
    let mut reader = response.into_body().into_reader().take(BODY_BYTES_MAX as u64);
    reader.read_to_end(&mut body).map_err(|error| format!("Its answer was cut short: {error}."))?;
    Ok(HttpResponse { status, body })
}
