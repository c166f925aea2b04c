//! The shapes of match that a mode can ask the lobby for.

use std::ops::{Not, RangeInclusive};

use serde::{Deserialize, Serialize};

/// A kind of match that the lobby makes: how many teams, and of what size.
///
/// ```
/// # use pulsegate_wire::protocol::login::QueueOffer;
/// let free_for_all = QueueOffer::teams(2..=8, 1).on("pit").backfill();
/// let co_op = QueueOffer::teams(1, 2..=4).on("crypt");
/// let trios = QueueOffer::teams(4, 3).on("island").named("trios", "Trios");
/// assert_eq!([free_for_all.name, co_op.name, trios.name], ["ffa", "coop", "trios"]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct QueueOffer {
    /// What commands take as `queue`, such as `2v2`.
    pub name: String,
    /// The name that players see.
    pub title: String,
    /// The name of the map that its matches are played on.
    pub map: String,
    /// The most seats in a team.
    pub team_seats: u8,
    /// Whether each team is one guild's team room as it stands, even with empty seats, and is never made up of
    /// strangers.
    pub guild_teams: bool,
    /// The most teams in a match. On the wire it is left out if 2.
    #[serde(skip_serializing_if = "is_two")]
    pub teams: u8,
    /// The fewest teams that a match starts with, if that is below `teams`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teams_min: Option<u8>,
    /// The smallest teams that a match starts with, if that is below `team_seats`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_seats_min: Option<u8>,
    /// Whether waiting players are given the free and bot-held seats of running matches.
    #[serde(skip_serializing_if = "Not::not")]
    pub backfill: bool,
}

fn is_two(teams: &u8) -> bool {
    *teams == 2
}

impl Default for QueueOffer {
    fn default() -> Self {
        let (name, title, map, team_seats, guild_teams, teams_min, team_seats_min, backfill) = Default::default();
        Self { name, title, map, team_seats, guild_teams, teams: 2, teams_min, team_seats_min, backfill }
    }
}

/// A number or a range of numbers, for [`QueueOffer::teams`].
#[derive(Debug, Clone, Copy)]
pub struct Count(u8, u8);

impl From<u8> for Count {
    fn from(count: u8) -> Self {
        Self(count, count)
    }
}

impl From<RangeInclusive<u8>> for Count {
    fn from(range: RangeInclusive<u8>) -> Self {
        Self(*range.start(), *range.end())
    }
}

impl QueueOffer {
    /// The most seats in a match, all teams together.
    pub const SEATS_MAX: u32 = 255;

    /// So many teams of so many seats, each a number or a range, on the map `main`. It is named `solo`, `coop` or
    /// `ffa`, or like `2v2`, `3v3v3` or `20x3`, by its largest shape.
    pub fn teams(teams: impl Into<Count>, team_seats: impl Into<Count>) -> Self {
        let (Count(fewest, teams), Count(smallest, team_seats)) = (teams.into(), team_seats.into());
        let sides = vec![team_seats.to_string(); teams.into()].join("v");
        let (name, title) = match (teams, team_seats) {
            (1, 1) => ("solo".into(), "Solo".into()),
            (1, _) => ("coop".into(), "Co-op".into()),
            (3.., 1) => ("ffa".into(), "Free-for-all".into()),
            (..=4, _) => (sides.clone(), sides),
            _ => (format!("{teams}x{team_seats}"), format!("Teams of {team_seats}")),
        };
        let teams_min = (fewest != teams).then_some(fewest);
        let team_seats_min = (smallest != team_seats).then_some(smallest);
        Self { name, title, map: "main".into(), team_seats, teams, teams_min, team_seats_min, ..Self::default() }
    }

    /// Two teams of this size, under a name such as `2v2`.
    pub fn versus(team_seats: u8, map: &str) -> Self {
        Self::teams(2, team_seats).on(map)
    }

    /// Its matches are played on this map.
    pub fn on(self, map: &str) -> Self {
        Self { map: map.into(), ..self }
    }

    /// Sets the name that commands take, and the one that players see.
    pub fn named(self, name: &str, title: &str) -> Self {
        Self { name: name.into(), title: title.into(), ..self }
    }

    /// Lets waiting players join its running matches.
    pub fn backfill(self) -> Self {
        Self { backfill: true, ..self }
    }

    /// How many teams a match can start with.
    pub fn team_counts(&self) -> RangeInclusive<u8> {
        self.teams_min.unwrap_or(self.teams)..=self.teams
    }

    /// How many seats each of them can start with.
    pub fn team_sizes(&self) -> RangeInclusive<u8> {
        self.team_seats_min.unwrap_or(self.team_seats)..=self.team_seats
    }

    /// The seats of its smallest match and of its largest.
    pub fn seats(&self) -> RangeInclusive<u32> {
        let fewest = u32::from(*self.team_counts().start()) * u32::from(*self.team_sizes().start());
        fewest..=u32::from(self.teams) * u32::from(self.team_seats)
    }

    /// Why the lobby can make no such match, as the end of a sentence about the queue.
    pub fn flaw(&self) -> Option<String> {
        Some(if self.team_counts().is_empty() || self.team_sizes().is_empty() || *self.seats().start() == 0 {
            "needs at least one team of at least one seat, and ranges that do not fall".into()
        } else if *self.seats().end() > Self::SEATS_MAX {
            format!("has {} seats, and a match holds {} at most", self.seats().end(), Self::SEATS_MAX)
        } else if self.teams > 1 && self.team_counts().contains(&1) {
            "is for one team or for several, and must be for either: make it two queues".into()
        } else if self.guild_teams && self.backfill {
            "is for guilds' teams, which take no strangers, so it cannot have backfill".into()
        } else {
            return None;
        })
    }
}
