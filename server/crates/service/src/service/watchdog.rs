//! A rule that loops for ever cannot be interrupted. So liveness fails, and in the end the process ends itself.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pulsegate_gateway::gateway::http::{Answer, Call, Cluster, Logic, OnAnswer};
use pulsegate_world::offline::RERUN_STEPS;

const SILENCE_MAX: Duration = Duration::from_secs(5);
/// `EX_SOFTWARE`.
const HUNG_EXIT_CODE: i32 = 70;

/// When the thread that keeps the beat last began a tick.
#[derive(Clone)]
pub struct Heartbeat(Arc<Mutex<Instant>>);

impl Heartbeat {
    pub fn new(now: Instant) -> Self {
        Self(Arc::new(Mutex::new(now)))
    }

    pub fn beat(&self, now: Instant) {
        *self.0.lock().unwrap() = now;
    }

    /// Answers for liveness in this process, so that a gateway is not restarted for what ails its logic.
    pub fn before(&self, logic: Arc<dyn Logic>) -> Arc<dyn Logic> {
        Arc::new(WithLiveness(self.clone(), logic))
    }
}

struct WithLiveness(Heartbeat, Arc<dyn Logic>);

impl Logic for WithLiveness {
    fn cluster(&self) -> Option<&dyn Cluster> {
        self.1.cluster()
    }

    fn call(&self, call: Call, reply: OnAnswer) {
        let Self(Heartbeat(last), logic) = self;
        let Call::Liveness = call else { return logic.call(call, reply) };
        let silence = last.lock().unwrap().elapsed();
        reply(Answer::Health(stopped_ticks(silence, SILENCE_MAX).into_iter().collect()));
    }
}

pub fn stopped_ticks(silence: Duration, silence_max: Duration) -> Option<String> {
    (silence > silence_max).then(|| format!("ticks have stopped for about {} s", silence.as_secs()))
}

/// Counts the starts and ends of guarded work, so it is odd during it.
pub struct Watchdog(Arc<AtomicU64>);

impl Watchdog {
    /// With no `hang_seconds` it never ends the process. `on_hang` is called once liveness fails, or before the end.
    pub fn start(hang_seconds: u32, on_hang: impl Fn() + Send + 'static) -> io::Result<Self> {
        let edges = Arc::<AtomicU64>::default();
        let watched = Arc::downgrade(&edges);
        // Its own wake-ups are counted, and not the clock, so that a debugger or a sleeping machine is no hang.
        let watch = move || {
            let (mut seen, mut stuck_seconds) = ((0, 0), 0);
            while let Some(edges) = watched.upgrade() {
                let now = (edges.load(Ordering::Relaxed), RERUN_STEPS.load(Ordering::Relaxed));
                stuck_seconds = if now == seen && now.0 % 2 == 1 { stuck_seconds + 1 } else { 0 };
                let ends = hang_seconds > 0 && stuck_seconds == hang_seconds;
                if ends || u64::from(stuck_seconds) == SILENCE_MAX.as_secs() {
                    on_hang();
                }
                if ends {
                    tracing::error!("one tick has run for {hang_seconds} s, so the process ends, to be started again");
                    super::log::flush();
                    std::process::exit(HUNG_EXIT_CODE);
                }
                seen = now;
                std::thread::sleep(Duration::from_secs(1));
            }
        };
        std::thread::Builder::new().name("watchdog".into()).spawn(watch)?;
        Ok(Self(edges))
    }

    /// A recovery may take any time, as long as it gets from one tick to the next.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.fetch_add(1, Ordering::Relaxed);
        let outcome = work();
        self.0.fetch_add(1, Ordering::Relaxed);
        outcome
    }
}
