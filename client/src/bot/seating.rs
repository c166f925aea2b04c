//! How a bot gets a seat, and another when it has lost it.

use pulsegate_shared::protocol::login::Welcome;
use pulsegate_shared::protocol::matches::{Left, Play};
use pulsegate_shared::protocol::{LOBBY, Refusal};

use crate::session::{Asked, Message, Session};

/// How long a promised seat may take before the bot asks again.
const PROMISE_SECONDS: u32 = 10;
/// The pause after a refusal that may pass, such as a full or draining server.
const RETRY_SECONDS: u32 = 1;
/// Refusals that asking again cannot change.
const FINAL_REFUSALS: [&str; 3] = [Refusal::NOT_FOUND, Refusal::MALFORMED, Refusal::UNKNOWN_COMMAND];

/// What a bot wants to play.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wish {
    pub mode: String,
    /// Without one, any map of the rotation.
    pub map: Option<String>,
}

pub(super) struct Seating {
    wish: Wish,
    asked: Option<Asked<Play>>,
    /// Ticks spent online without a room, and how many seconds of them to allow before asking.
    waited_ticks: u32,
    patience_seconds: u32,
    pub last_refusal: Option<Refusal>,
}

impl Seating {
    pub fn new(wish: Wish) -> Self {
        Self { wish, asked: None, waited_ticks: 0, patience_seconds: 0, last_refusal: None }
    }

    pub fn notice(&mut self, event: &Message) {
        let seated = event.get::<Welcome>().map(|welcome| welcome.seated);
        if let Some(promised) = seated.or_else(|| Some(event.get::<Left>()?.next_round)) {
            self.wait(if promised { PROMISE_SECONDS } else { 0 });
        }
    }

    /// Call before [`Seating::notice`]: the events that arrived with an answer are what came of it.
    pub fn take_answer(&mut self) -> Result<(), Refusal> {
        let Some(answer) = self.asked.as_ref().and_then(Asked::answer) else { return Ok(()) };
        self.asked = None;
        self.last_refusal = answer.as_ref().err().cloned();
        match answer {
            Ok(_) => self.wait(PROMISE_SECONDS),
            Err(refusal) if FINAL_REFUSALS.contains(&&*refusal.code) => return Err(refusal),
            Err(_) => self.wait(RETRY_SECONDS),
        }
        Ok(())
    }

    pub fn ask_if_due(&mut self, session: &mut Session) {
        if self.asked.is_none() && session.is_online() && session.room().is_none() {
            self.waited_ticks += 1;
            if self.waited_ticks > self.patience_seconds * session.tick_rate() {
                let Wish { mode, map } = self.wish.clone();
                self.asked = Some(session.request(LOBBY, &Play { mode, map }));
            }
        }
    }

    fn wait(&mut self, seconds: u32) {
        (self.waited_ticks, self.patience_seconds) = (0, seconds);
    }
}
