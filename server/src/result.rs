//! What a room hands to the store: how its match ended, and whom it still knows.

use std::collections::BTreeMap;

use pulsegate_shared::protocol::{AccountId, AreaId};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchResult {
    /// A room has one result at most, so this is what makes it count once.
    pub area: AreaId,
    pub mode: String,
    pub map: String,
    pub seconds: u32,
    /// None for a draw.
    pub winner: Option<u8>,
    /// By team.
    pub scores: Vec<u32>,
    /// Whether the time limit ended it.
    pub timed_out: bool,
    pub rated: bool,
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

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Participant {
    pub account: AccountId,
    pub team: u8,
    pub hero: Option<u32>,
    pub guild: Option<u32>,
    /// Left for good before the end.
    pub escaped: bool,
    /// Whatever the mode counts, such as kills.
    pub stats: BTreeMap<String, i64>,
}

/// A lasting room's question for the store. The reply lists those of the accounts that have been deleted.
#[derive(Debug, Serialize, Deserialize)]
pub struct RollCall {
    pub accounts: Vec<AccountId>,
}
