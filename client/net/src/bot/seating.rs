//! How a bot gets a seat, and another when it has lost it.

use pulsegate_wire::protocol::login::Welcome;
use pulsegate_wire::protocol::matches::{Left, Play};
use pulsegate_wire::protocol::queues::Activity;
use pulsegate_wire::protocol::{Command, LOBBY, Refusal};

use super::queueing::{Crowd, Queueing};
use crate::session::{Message, Session};

/// How long a promised seat may take before the bot asks again.
const PROMISE_SECONDS: u32 = 10;
/// The pause after a refusal that may pass, such as a full or draining server, and after a step through the lobby.
const RETRY_SECONDS: u32 = 1;
/// Refusals that asking again cannot change.
const FINAL_REFUSALS: [&str; 3] = [Refusal::MALFORMED, Refusal::UNKNOWN_COMMAND, Refusal::NAME_TAKEN];

/// What a bot wants to play.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wish {
    /// The mode's name, such as `tanks`.
    pub mode: String,
    /// A map, or a queue's name. Without one, any map of the rotation, or the queue that its crowd fills best.
    pub map: Option<String>,
}

/// A request on the way to a seat, of whatever type. It gives its outcome once that has come.
pub(super) type Step = Box<dyn Fn() -> Option<Result<(), Refusal>> + Send + Sync>;

pub(super) fn step<C: Command>(session: &mut Session, command: C) -> Option<Step> {
    let asked = session.request(LOBBY, &command);
    Some(Box::new(move || Some(asked.answer()?.map(drop))))
}

pub(super) struct Seating {
    pub wish: Wish,
    pub crowd: Option<Crowd>,
    queueing: Queueing,
    /// Whether the mode is played through queues, as of the last request.
    has_queues: bool,
    asked: Option<Step>,
    /// Ticks spent online without a room, and how many seconds of them to allow before asking.
    waited_ticks: u32,
    patience_seconds: u32,
    pub last_refusal: Option<Refusal>,
}

impl Seating {
    pub fn new(wish: Wish, seed: u64) -> Self {
        Self {
            wish,
            crowd: None,
            queueing: Queueing::new(seed),
            has_queues: false,
            asked: None,
            waited_ticks: 0,
            patience_seconds: 0,
            last_refusal: None,
        }
    }

    pub fn notice(&mut self, event: &Message) {
        let seated = event.get::<Welcome>().map(|welcome| welcome.seated);
        if let Some(promised) = seated.or_else(|| Some(event.get::<Left>()?.next_round)) {
            self.wait(if promised { PROMISE_SECONDS } else { 0 });
        } else if self.has_queues && event.is::<Activity>() {
            self.wait(0);
        }
    }

    /// Call before [`Seating::notice`]: the events that arrived with an answer are what came of it.
    pub fn take_answer(&mut self) -> Result<(), Refusal> {
        let Some(answer) = self.asked.as_ref().and_then(|answer| answer()) else { return Ok(()) };
        self.asked = None;
        self.last_refusal = answer.as_ref().err().cloned();
        match answer {
            Ok(()) if !self.has_queues => self.wait(PROMISE_SECONDS),
            Err(refusal) if FINAL_REFUSALS.contains(&&*refusal.code) => return Err(refusal),
            // In the lobby it may be a team room that is not found, and another will open.
            Err(refusal) if refusal.code == Refusal::NOT_FOUND && !self.has_queues => return Err(refusal),
            _ => self.wait(RETRY_SECONDS),
        }
        Ok(())
    }

    pub fn ask_if_due(&mut self, session: &mut Session) -> Result<(), Refusal> {
        if self.asked.is_some() || !session.is_online() || session.room().is_some() {
            return Ok(());
        }
        self.waited_ticks += 1;
        let Some(welcome) = session.welcome().filter(|it| self.waited_ticks > self.patience_seconds * it.tick_rate)
        else {
            return Ok(());
        };
        let offer = welcome.modes.iter().find(|offer| offer.name == self.wish.mode && !offer.queues.is_empty());
        self.has_queues = offer.is_some();
        self.asked = match offer {
            Some(offer) => {
                let crowd = self.crowd.unwrap_or(Crowd { name: welcome.account.id, bots: 1, index: 0 });
                let queue = crowd.queue(offer, self.wish.map.as_deref())?.clone();
                self.queueing.next_step(session, &self.wish.mode, &queue, crowd)
            }
            None => step(session, Play { mode: self.wish.mode.clone(), map: self.wish.map.clone() }),
        };
        Ok(())
    }

    fn wait(&mut self, seconds: u32) {
        (self.waited_ticks, self.patience_seconds) = (0, seconds);
    }
}
