//! A bot as a player: a brain that gets a seat through a session and plays one match after another.

mod queueing;
mod seating;
#[cfg(test)]
mod tests;

use pulsegate_wire::brain::{Brain, BrainKind, ORDERS_PER_THOUGHT_MAX, Start, THOUGHTS_PER_SECOND_MAX};
use pulsegate_wire::inputs::Packed;
use pulsegate_wire::protocol::matches::{Entered, Left, Parting};
use pulsegate_wire::protocol::{AreaId, REQUESTS_IN_FLIGHT_MAX, Refusal};

use crate::session::{Message, Session};
pub use queueing::Crowd;
use seating::Seating;
pub use seating::Wish;

/// Why a bot cannot play at all.
#[derive(Debug, thiserror::Error)]
pub enum BotError {
    /// The server has refused it a seat, for a reason that trying again will not mend.
    #[error(transparent)]
    NoSeat(#[from] Refusal),
    /// The brain cannot parse the room's briefing or gives another input, as when it is another mode's.
    #[error("The brain does not fit this room: {0}")]
    WrongBrain(#[from] serde_json::Error),
}

/// Does no I/O and reads no clock. Given the same seed and messages, it does the same.
pub struct Bot {
    seating: Seating,
    kind: BrainKind,
    other_kinds: Vec<(String, BrainKind)>,
    seed: u64,
    stay: Option<Stay>,
    last_parted: Option<AreaId>,
    matches_finished: u32,
    matches_voided: u32,
}

/// A brain lasts for one stay in a room, because a recovery can set the room's tick back.
struct Stay {
    brain: Box<dyn Brain>,
    ticks_to_thought: u32,
    /// A brain that has never touched its controls plays by orders alone, and sends no inputs.
    controls: Option<Packed>,
}

impl Bot {
    /// A bot that has no seat yet. `seed` drives its random choices.
    pub fn new(wish: Wish, kind: BrainKind, seed: u64) -> Self {
        let seating = Seating::new(wish, seed);
        Self {
            seating,
            kind,
            other_kinds: Vec::new(),
            seed,
            stay: None,
            last_parted: None,
            matches_finished: 0,
            matches_voided: 0,
        }
    }

    /// Makes it one of several that fill a queue's teams together. Without this it plays as a crowd of one.
    pub fn in_crowd(mut self, crowd: Crowd) -> Self {
        self.seating.crowd = Some(crowd);
        self
    }

    /// Gives it a brain for each other mode that a game may send it to. In one that is not named, it stands idle.
    pub fn with_brains(mut self, by_mode: Vec<(String, BrainKind)>) -> Self {
        self.other_kinds = by_mode;
        self
    }

    /// How many of its matches have been played to their end.
    pub fn matches_finished(&self) -> u32 {
        self.matches_finished
    }

    /// How many of its matches the server has called off without a result.
    pub fn matches_voided(&self) -> u32 {
        self.matches_voided
    }

    /// Why the last request for a seat was refused, if it was. The bot keeps asking.
    pub fn last_refusal(&self) -> Option<&Refusal> {
        self.seating.last_refusal.as_ref()
    }

    /// Call once per server tick, in place of [`Session::tick`]. Takes the session's events and shows each to `observe`.
    pub fn tick(&mut self, session: &mut Session, mut observe: impl FnMut(&Message)) -> Result<(), BotError> {
        self.seating.take_answer()?;
        while let Some(event) = session.next_event() {
            self.notice(&event);
            observe(&event);
        }
        self.seating.ask_if_due(session)?;
        self.play(session)?;
        session.tick();
        Ok(())
    }

    fn notice(&mut self, event: &Message) {
        self.seating.notice(event);
        if event.is::<Entered>() {
            self.stay = None;
        }
        // A recovered server may tell of a match's end again.
        if let Some(left) = event.get::<Left>()
            && self.last_parted.replace(event.area) != Some(event.area)
        {
            self.matches_finished += u32::from(left.why == Parting::Finished);
            self.matches_voided += u32::from(left.why == Parting::Voided);
        }
    }

    fn play(&mut self, session: &mut Session) -> Result<(), serde_json::Error> {
        let Some(room) = session.room_mut().filter(|room| room.takes_input()) else { return Ok(()) };
        let Some((seat, frame)) = room.seat().zip(room.frame()) else { return Ok(()) };
        let Entered { mode, briefing, tick_rate, input, .. } = room.entered();
        let stay = match &mut self.stay {
            Some(stay) => stay,
            None => {
                let seed = self.seed ^ u64::from(room.area()) << 32;
                let other = self.other_kinds.iter().find(|(other, _)| other == mode).map(|(_, kind)| *kind);
                let Some(kind) = (*mode == self.seating.wish.mode).then_some(self.kind).or(other) else {
                    return Ok(());
                };
                let brain = (kind.make)(Start { seat, briefing, seed })?;
                brain.check_input(input).map_err(serde::de::Error::custom)?;
                self.stay.insert(Stay { brain, ticks_to_thought: 0, controls: None })
            }
        };
        let mut orders = Vec::new();
        if stay.ticks_to_thought == 0 {
            stay.ticks_to_thought = tick_rate.div_ceil(THOUGHTS_PER_SECOND_MAX);
            stay.controls =
                Some(stay.brain.think_packed(frame)).filter(|controls| *controls != 0 || stay.controls.is_some());
            orders = stay.brain.orders();
        }
        stay.ticks_to_thought = stay.ticks_to_thought.saturating_sub(1);
        if let Some(controls) = stay.controls {
            room.add_input(controls, frame.tick);
        }
        let area = room.area();
        // An order that had to queue would be stale by the time it was carried out.
        let room_in_window = REQUESTS_IN_FLIGHT_MAX.saturating_sub(session.unanswered_requests());
        for order in orders.iter().take(ORDERS_PER_THOUGHT_MAX.min(room_in_window)) {
            session.request_encoded(area, |id| order.envelope(area, id));
        }
        Ok(())
    }
}
