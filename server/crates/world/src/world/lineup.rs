//! What kind of room to open, and who plays in it if the lobby has made the match.

use bevy_ecs::prelude::*;
use pulsegate_base::result::Participant;
use pulsegate_meta::Loadouts;
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::options::Options;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{HeroList, Person, Seed};

/// What a room is opened with. Rules read it through [`Room::spec`](super::Room::spec).
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    /// The [`Mode::NAME`](super::Mode::NAME) of its game.
    pub mode: String,
    /// The name of one of that mode's maps.
    pub map: String,
    /// Every seat that a match made by the lobby starts with, each team's leader before the rest of that team. Empty for
    /// a drop-in room.
    pub lineup: Vec<Slot>,
    /// Whether it is played for ratings.
    pub rated: bool,
    /// A practice room takes edited data at once.
    pub practice: bool,
    /// Who may watch beside its players. `None` for a public room.
    pub private: Option<Privacy>,
    /// What [`Meta::admit`](pulsegate_meta::Meta::admit) has given the people of the lineup.
    #[serde(skip_serializing_if = "Loadouts::is_empty")]
    pub loadouts: Loadouts,
    /// A value for each of the mode's [options](super::Mode::options). Read them with [`Spec::option`].
    #[serde(skip_serializing_if = "Options::is_empty")]
    pub options: Options,
    /// Whether the lobby may send more people while it runs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub backfill: bool,
    /// Whether it was opened for a group of travellers, and takes nobody else.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub instance: bool,
}

/// Who may watch a private match beside its players.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Privacy {
    /// The private match's code, which admits a spectator who gives it.
    pub code: String,
    /// The code does nothing for these.
    pub kicked: Vec<AccountId>,
}

impl Privacy {
    /// A code as it is kept.
    pub fn code_of(typed: &str) -> String {
        typed.replace(|c: char| c.is_whitespace() || c == '-', "").to_ascii_uppercase()
    }
}

impl Spec {
    /// A public, unrated drop-in room, which has no lineup.
    pub fn new(mode: impl Into<String>, map: impl Into<String>) -> Self {
        Self { mode: mode.into(), map: map.into(), ..Self::default() }
    }

    /// The value of one of the mode's options: a `bool`, any integer type, or for a choice a `String` or an enum that
    /// serde reads from its name. `None` if the room has no such option, or the value does not fit `T`.
    pub fn option<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_value(serde_json::to_value(self.options.get(name)?).ok()?).ok()
    }

    /// Gives each slot without a hero one that its team does not have, as long as there are such. This comes before
    /// the room opens, so that its briefing can be made for the heroes that play.
    pub fn draw_heroes(&mut self, offers: &HeroList, seed: Seed) {
        let mut stream = ChaCha8Rng::from_seed(seed);
        // A room counts its own streams up from 0.
        stream.set_stream(u64::MAX);
        for index in 0..self.lineup.len() {
            let Slot { team, hero, .. } = self.lineup[index];
            let uses = |code| self.lineup.iter().filter(|slot| slot.team == team && slot.hero == Some(code)).count();
            let draw =
                || offers.iter().min_by_key(|offer| (uses(offer.code), stream.next_u64())).map(|offer| offer.code);
            self.lineup[index].hero = hero.or_else(draw);
        }
    }
}

/// One place in a lineup. It also lies on the seat made for it, and stays as it is when a bot takes over.
/// A late joiner's replaces it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Slot {
    /// None for a bot.
    pub account: Option<AccountId>,
    /// The name that other players see.
    pub name: String,
    /// From 0, without gaps. In a free-for-all each seat is a team.
    pub team: u8,
    /// A hero's code. Without one, a mode that has heroes gets one by [`Spec::draw_heroes`].
    pub hero: Option<u32>,
    /// The guild that the result counts for.
    pub guild: Option<u32>,
}

impl Slot {
    pub(super) const BOT_NAME: &str = "Bot";

    /// A place for a bot named "Bot", with no hero chosen.
    pub fn bot(team: u8) -> Self {
        Self { name: Self::BOT_NAME.into(), team, ..Self::default() }
    }

    /// Whom the place was made for. `None` if for a bot.
    pub fn person(&self) -> Option<Person> {
        self.account.map(|account| Person { account, name: self.name.clone() })
    }

    /// This place's line in a result, without stats. None for a bot's.
    pub fn participant(&self) -> Option<Participant> {
        let Self { team, hero, guild, .. } = *self;
        Some(Participant { account: self.account?, team, hero, guild, ..Participant::default() })
    }
}

/// A party that waits for a match, as [`Mode::may_meet`](super::Mode::may_meet) sees it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Side {
    /// How many people are in the party.
    pub players: u8,
    /// The guild that all of them are in.
    pub guild: Option<u32>,
    /// How long it has been in the queue, so that a constraint can loosen with time.
    pub waited_seconds: u32,
}
