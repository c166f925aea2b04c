//! Who has really played a match. It holds for every mode.
//!
//! A person *acts* when their controls change or the mode accepts their order. Acts are counted in spells, so that
//! neither a burst of them nor waiting for time to pass makes up for playing all along.

use std::collections::BTreeMap;

use pulsegate_wire::protocol::AccountId;
use serde::{Deserialize, Serialize};

const SPELL_SECONDS: u32 = 10;
/// One spell in this many needs an act. That leaves time for teammates' turns, and for waiting to respawn.
const SPELLS_PER_ACT: u32 = 4;
/// Past this, those who have left a drop-in room are forgotten.
const VISITS_MAX: usize = 1024;

/// What a mode asks of a person beside acting all along. See [`Room::require`](super::Room::require).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effort {
    /// The shortest stay. In a match that its time limit ends, half of the match is enough too.
    pub seconds: u32,
    /// Whether it takes a [`Room::note_deed`](super::Room::note_deed).
    pub deed: bool,
}

impl Default for Effort {
    fn default() -> Self {
        Self { seconds: 20, deed: false }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Attendance {
    pub required: Effort,
    /// The team that has stayed while all of its opponents left. It wins, whatever the bots make of the match.
    pub forfeited_to: Option<u8>,
    visits: BTreeMap<AccountId, Visit>,
    /// All of them together.
    bots: Visit,
    /// Those who are out of the game, and so free to go.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub knocked_out: Vec<AccountId>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Visit {
    /// None after leaving.
    since_tick: Option<u32>,
    /// Of the stays that are over.
    ticks: u32,
    controls: u32,
    /// How many have had an act, and the number of the next that can.
    spells: (u32, u32),
    deed: bool,
}

/// A room's tick and tick rate.
#[derive(Clone, Copy)]
pub(super) struct Moment(pub u32, pub u32);

impl Visit {
    fn act(&mut self, Moment(tick, tick_rate): Moment) {
        let (spell, (count, next)) = (tick / (SPELL_SECONDS * tick_rate), self.spells);
        if spell >= next {
            self.spells = (count + 1, spell + 1);
        }
    }

    fn has_played(&self, required: Effort, timed_out: bool, Moment(tick, tick_rate): Moment) -> bool {
        let ticks = self.ticks + self.since_tick.map_or(0, |since| tick - since);
        let is_long_enough = ticks / tick_rate >= required.seconds || (timed_out && ticks >= tick / 2);
        let spells = ticks / (SPELL_SECONDS * tick_rate) + 1;
        // Giving up is an order too, so one act is enough only where the time limit has decided.
        let acts_min = spells.div_ceil(SPELLS_PER_ACT).max(if spells > 2 && !timed_out { 2 } else { 1 });
        is_long_enough && self.spells.0 >= acts_min && (self.deed || !required.deed)
    }
}

impl Attendance {
    pub fn arrive(&mut self, account: AccountId, tick: u32) {
        if self.visits.len() >= VISITS_MAX {
            self.visits.retain(|_, visit| visit.since_tick.is_some());
        }
        self.visits.entry(account).or_default().since_tick = Some(tick);
    }

    pub fn leave(&mut self, account: AccountId, tick: u32) {
        if let Some(visit) = self.visits.get_mut(&account) {
            visit.ticks += visit.since_tick.take().map_or(0, |since| tick - since);
        }
    }

    /// An input with its controls, or else an accepted order. A bot has no account.
    #[inline]
    pub fn note(&mut self, account: Option<AccountId>, controls: Option<u32>, now: Moment) {
        let Some(account) = account else { return self.bots.act(now) };
        if let Some(visit) = self.visits.get_mut(&account)
            && controls.is_none_or(|controls| std::mem::replace(&mut visit.controls, controls) != controls)
        {
            visit.act(now);
        }
    }

    pub fn note_deed(&mut self, account: AccountId) {
        self.visits.entry(account).and_modify(|visit| visit.deed = true);
    }

    /// A match that an older build began has no visits, and counts as it did.
    pub fn has_idled(&self, account: AccountId, timed_out: bool, now: Moment) -> bool {
        self.visits.get(&account).is_some_and(|visit| !visit.has_played(self.required, timed_out, now))
    }

    pub fn have_bots_played(&self, now: Moment) -> bool {
        Visit { ticks: now.0, ..self.bots }.has_played(Effort { seconds: 0, deed: false }, true, now)
    }

    /// Those who have a seat now.
    pub fn present(&self) -> impl Iterator<Item = AccountId> {
        self.visits.iter().filter(|(_, visit)| visit.since_tick.is_some()).map(|(account, _)| *account)
    }
}
