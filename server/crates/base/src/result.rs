//! What a room hands to the store: how its match ended, and whom it still knows.

use std::collections::BTreeMap;

use pulsegate_wire::protocol::profile::{Outcome, Remark};
use pulsegate_wire::protocol::{AccountId, AreaId};
use serde::{Deserialize, Serialize};

/// How a match ended. A mode gives it to `Room::finish`, which fills in what the room knows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchResult {
    /// A room has one result at most, so this is what makes it count once.
    pub area: AreaId,
    /// The mode's name. The room fills it in.
    pub mode: String,
    /// The map's name. The room fills it in.
    pub map: String,
    /// The match's length in game time, rounded down. The room fills it in.
    pub seconds: u32,
    /// None for a draw.
    pub winner: Option<u8>,
    /// By team.
    pub scores: Vec<u32>,
    /// Whether the time limit ended it.
    pub timed_out: bool,
    /// Whether the match was played for ratings. The room fills it in.
    pub rated: bool,
    /// Only its players see it in a history.
    pub private: bool,
    /// The people for whom it counts, which in a made match are all of its lineup. Bots are left out.
    pub players: Vec<Participant>,
}

impl MatchResult {
    /// The highest score wins. If teams share it, the match is a draw.
    pub fn by_scores(scores: &[u32]) -> Self {
        let mut best = (0..).zip(scores).filter(|(_, score)| Some(*score) == scores.iter().max());
        let winner = best.next().filter(|_| best.next().is_none()).map(|(team, _)| team);
        Self { winner, scores: scores.into(), ..Self::default() }
    }
}

/// One person's part in a match's result.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Participant {
    /// Whose history and rating it goes to.
    pub account: AccountId,
    /// From 0, like [`MatchResult::winner`].
    pub team: u8,
    /// The code of the hero played. `None` in a mode without heroes.
    pub hero: Option<u32>,
    /// The id of the guild that the result counts for, if any.
    pub guild: Option<u32>,
    /// Left for good before the end.
    pub escaped: bool,
    /// Whatever the mode counts, such as kills.
    pub stats: BTreeMap<String, i64>,
    /// Did not really play. The room finds that out, and a mode may also say so.
    pub idle: bool,
    /// Filled in by the room.
    pub remark: Option<Remark>,
}

impl Participant {
    /// How it ended for this player, given the winning team or `None` for a draw. An escape overrides both.
    pub fn outcome(&self, winner: Option<u8>) -> Outcome {
        match winner {
            _ if self.escaped => Outcome::Escaped,
            Some(winner) if winner == self.team => Outcome::Won,
            Some(_) => Outcome::Lost,
            None => Outcome::Drew,
        }
    }

    /// The outcome, if it moves ratings and counts.
    pub fn counted(&self, winner: Option<u8>) -> Option<Outcome> {
        let outcome = self.outcome(winner);
        matches!((self.remark, outcome), (None, _) | (Some(Remark::OpponentLeft), Outcome::Won)).then_some(outcome)
    }

    /// False for a player who was idle, or whose match counts as not played.
    pub fn earns_experience(&self) -> bool {
        !self.idle && self.remark != Some(Remark::NotPlayed)
    }
}

/// A room's question for the store. The reply lists those of the accounts that have been deleted.
#[derive(Debug, Serialize, Deserialize)]
pub struct RollCall {
    /// The accounts to look up.
    pub accounts: Vec<AccountId>,
}
