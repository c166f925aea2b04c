//! What a room hands to the store: how its match ended, and whom it still knows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pulsegate_wire::protocol::profile::{Outcome, Remark};
use pulsegate_wire::protocol::{AccountId, AreaId};
use serde::{Deserialize, Serialize};

/// The rating of a player or guild that has had no rated match.
pub const STARTING_POINTS: u32 = 1500;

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
    /// The team that came first alone. None for a draw. In co-op, team 1 is the game itself.
    pub winner: Option<u8>,
    /// By team, from 1, with ties sharing a place. Empty where `winner` says it all, so read [`MatchResult::place`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<u8>,
    /// In co-op, the rating that the team is measured against, in points. The room makes it 1500 unless it is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenge: Option<u32>,
    /// By team.
    pub scores: Vec<u32>,
    /// Whether the time limit ended it.
    pub timed_out: bool,
    /// Whether the match was played for ratings. The room fills it in.
    pub rated: bool,
    /// Only its players see it in a history.
    pub private: bool,
    /// The people for whom it counts, which in a made match are all who have had a seat. Bots are left out.
    pub players: Vec<Participant>,
}

impl MatchResult {
    /// A score for each team. The highest comes first, and equal scores share a place.
    pub fn by_scores(scores: &[u32]) -> Self {
        let mut result = Self { scores: scores.into(), ..Self::default() };
        result.rank(&scores.iter().map(Reverse).collect::<Vec<_>>());
        result
    }

    /// Anything that orders the teams, such as their places or their lap times. The lowest comes first, and equal
    /// values share a place.
    pub fn by_places<T: Ord>(by_team: &[T]) -> Self {
        let mut result = Self::default();
        result.rank(by_team);
        result
    }

    /// For co-op: whether the one team has beaten the game.
    pub fn against_game(won: bool) -> Self {
        Self { winner: Some(u8::from(!won)), ..Self::default() }
    }

    /// Sets `winner` and `places` from a key for each team, the lowest first. Places go 1, 2, 2, 4.
    pub fn rank<T: Ord>(&mut self, by_team: &[T]) {
        let place = |key: &T| u8::try_from(1 + by_team.iter().filter(|other| *other < key).count()).unwrap_or(u8::MAX);
        let places: Vec<u8> = by_team.iter().map(place).collect();
        let mut first = (0..=u8::MAX).zip(&places).filter(|(_, place)| **place == 1);
        self.winner = first.next().filter(|_| first.next().is_none()).map(|(team, _)| team);
        self.places = if places.len() > 2 { places } else { Vec::new() };
    }

    /// Where a team came, from 1. One that `places` leaves out comes after all that it names.
    pub fn place(&self, team: u8) -> u8 {
        match self.places.get(usize::from(team)) {
            Some(place) => *place,
            None if self.places.is_empty() => 1 + u8::from(self.winner.is_some_and(|winner| winner != team)),
            None => u8::try_from(self.places.len() + 1).unwrap_or(u8::MAX),
        }
    }

    /// How many teams played: 1 in co-op, and else at least 2.
    pub fn teams(&self) -> u8 {
        if self.challenge.is_some() { 1 } else { u8::try_from(self.places.len().max(2)).unwrap_or(u8::MAX) }
    }

    /// How it ended for a player. An escape overrides their team's place.
    pub fn outcome(&self, player: &Participant) -> Outcome {
        match self.winner {
            _ if player.escaped => Outcome::Escaped,
            Some(winner) if winner == player.team => Outcome::Won,
            None if self.place(player.team) == 1 => Outcome::Drew,
            _ => Outcome::Lost,
        }
    }

    /// The outcome, if it goes into the player's counts of wins and losses.
    pub fn counted(&self, player: &Participant) -> Option<Outcome> {
        let outcome = self.outcome(player);
        matches!((player.remark, outcome), (None, _) | (Some(Remark::OpponentLeft), Outcome::Won)).then_some(outcome)
    }

    /// A player's reward, given those for a loss, a draw and a win. The places between get what lies between, a late
    /// joiner gets the share for their time, and whoever escaped or did not really play gets nothing.
    pub fn reward(&self, player: &Participant, [loss, draw, win]: [u32; 3]) -> u32 {
        let (beaten, draw) = (self.share_beaten(player), f64::from(draw));
        let by_place = draw + (2.0 * beaten - 1.0).abs() * (f64::from(if beaten > 0.5 { win } else { loss }) - draw);
        let earns = player.earns_experience() && !player.escaped;
        if earns { (by_place * self.share_present(player)).round() as u32 } else { 0 }
    }

    /// How well a player did, from 0 for last to 1 for first, for scaling a reward: the share of the other teams
    /// that they beat, with a tie as half. Short of a win, beating a team of idlers adds nothing.
    pub fn share_beaten(&self, player: &Participant) -> f64 {
        match self.outcome(player) {
            Outcome::Won => return 1.0,
            Outcome::Escaped => return 0.0,
            Outcome::Lost | Outcome::Drew => {}
        }
        let has_idled = |team: u8| {
            let mut people = self.players.iter().filter(|other| other.team == team).peekable();
            people.peek().is_some() && people.all(|other| other.idle)
        };
        let (teams, own) = (self.teams().max(2), self.place(player.team));
        let rivals = (0..teams).filter(|team| *team != player.team && self.place(*team) >= own && !has_idled(*team));
        let halves: u32 = rivals.map(|team| 1 + u32::from(self.place(team) > own)).sum();
        (f64::from(halves) / f64::from(2 * u32::from(teams - 1))).min(1.0)
    }

    /// The part of the match for which a player was there: 1, or less for a late joiner.
    pub fn share_present(&self, player: &Participant) -> f64 {
        player.late_seconds.map_or(1.0, |late| (1.0 - f64::from(late) / f64::from(self.seconds.max(1))).max(0.0))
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
    /// For one who came by backfill too late to be rated: how far into the match that was. Filled in by the room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_seconds: Option<u32>,
}

impl Participant {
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
