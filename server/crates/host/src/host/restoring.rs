//! Running an area up to its last tick, outside any shard of the host: after a restart, or when it has moved here.

use std::collections::BTreeSet;
use std::sync::Arc;

use pulsegate_wire::bytes::Reader;
use pulsegate_wire::protocol::AccountId;
use pulsegate_world::journal::{Checkpoint, LogSpan};
use pulsegate_world::offline::{Rerun, Unrunnable};
use pulsegate_world::world::{GameData, Item, Lifetime, Modes, Note, Person};

/// Finds the game data that a checkpoint names.
pub type DataOf<'a> = &'a mut dyn FnMut(&Checkpoint) -> Result<Arc<GameData>, Unrunnable>;

/// An area that is ready to go on.
pub struct Restored {
    /// The ticks that led to it.
    pub before: LogSpan,
    pub checkpoint: Checkpoint,
    pub data: Arc<GameData>,
    pub people: Vec<Person>,
    /// Those who had a link.
    pub present: BTreeSet<AccountId>,
    pub is_finished: bool,
    pub is_closed: bool,
}

pub struct Restorer {
    modes: Modes,
    /// What new rooms get.
    current: Vec<Arc<GameData>>,
    rerun: Rerun,
}

impl Restorer {
    pub fn new(modes: &Modes, current: Vec<Arc<GameData>>) -> Self {
        Self { modes: modes.clone(), current, rerun: Rerun::new(modes) }
    }

    /// Tries the newest checkpoint, then the one before it, and at last gives up the ticks since, if that may be.
    pub fn restore(&mut self, history: &[LogSpan], data_of: DataOf) -> Result<Restored, Unrunnable> {
        let (last, earlier) = history.split_last().expect("a history has a span");
        let previous = earlier.last().filter(|previous| previous.checkpoint.data == last.checkpoint.data);
        let joined = previous.and_then(|previous| previous.joined(last));
        let mut attempt = |span: &LogSpan| self.run_to_end(span.clone(), data_of);
        let why = match attempt(last).or_else(|why| joined.as_ref().and_then(|joined| attempt(joined).ok()).ok_or(why))
        {
            Ok(restored) => return Ok(restored),
            Err(why) => why,
        };
        let mut shortened = last.clone();
        match (last.checkpoint.lifetime, &why) {
            (Lifetime::Match, Unrunnable::Panics { .. }) => return Err(why),
            // Nothing of a tick that panics has reached anyone.
            (_, Unrunnable::Panics { tick, .. }) if *tick == last.last_tick() => {
                shortened.truncate(tick.saturating_sub(1))
            }
            // Its ticks hold confirmed trades.
            (Lifetime::Persistent, _) => return Err(why),
            // Giving up its ticks would lose or double a traveller's payload, or bank and charge a second time.
            (Lifetime::Lobby, _) if has_note(last, moves_payload) => return Err(why),
            (Lifetime::Match, _) if has_note(last, |note| *note == Note::Wrote) => return Err(why),
            _ => shortened.truncate(last.first_tick()),
        }
        tracing::warn!("area {} goes back to tick {}, as {why}", last.area(), shortened.last_tick());
        attempt(&shortened)
    }

    fn run_to_end(&mut self, before: LogSpan, data_of: DataOf) -> Result<Restored, Unrunnable> {
        let (old, has_ticks) = (&before.checkpoint, before.last_tick() > before.first_tick());
        let current = self.current.iter().find(|data| data.offer.mode.name == old.spec.mode);
        // A newer build may not read the data of an older one. Without ticks to run, its own will do.
        let data = data_of(old).or_else(|why| current.cloned().filter(|_| !has_ticks).ok_or(why))?;
        let mut checkpoint = old.next(before.last_tick(), self.rerun.finish(&before, &data)?);
        checkpoint.rules = self.modes.get(&old.spec.mode).expect("it has loaded").rules.clone();
        checkpoint.data = data.version;
        checkpoint.continues = checkpoint.rules == old.rules
            && (has_ticks || (old.continues && checkpoint.state.hash() == old.state.hash()));
        for name in self.rerun.shard.unknown_components(old.area) {
            tracing::warn!("area {} carries the component `{name}` along, which this build does not know", old.area);
        }
        let room = self.rerun.shard.room(old.area).expect("just restored");
        let seats = || self.rerun.shard.seats(old.area).map(|(_, seat)| seat);
        Ok(Restored {
            people: seats().filter_map(|seat| seat.person()).collect(),
            present: seats().filter(|seat| !seat.away).filter_map(|seat| seat.account()).collect(),
            is_finished: room.is_finished(),
            is_closed: room.is_closed(),
            before,
            checkpoint,
            data,
        })
    }
}

fn moves_payload(note: &Note) -> bool {
    matches!(note, Note::RoomMessage { message, .. } if message.moves_payload())
}

fn has_note(span: &LogSpan, is_wanted: fn(&Note) -> bool) -> bool {
    span.ticks().any(|(_, items)| {
        let mut reader = Reader(items);
        std::iter::from_fn(|| Item::decode(&mut reader).ok())
            .any(|item| matches!(item, Item::Note(note) if is_wanted(&note)))
    })
}
