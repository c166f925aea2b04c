//! The lobby's numbers, from `lobby/rules.toml` in the game data.

use pulsegate_data::Loader;
use pulsegate_store::store::Awards;
use pulsegate_wire::protocol::login::QueueOffer;
use schemars::JsonSchema;
use serde::Deserialize;

const PATH: &str = "lobby/rules.toml";

/// The rules of the lobby. Times are in whole seconds.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Rules {
    /// Matchmaking.
    pub queue: QueueRules,
    /// From a made match to its end.
    pub select: SelectRules,
    /// Parties, guilds and chat.
    pub social: SocialRules,
    /// Experience and levels.
    pub experience: ExperienceRules,
}

/// Matchmaking.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct QueueRules {
    /// How far from a party's rating the others may be, in points, step by step. After the last, anyone will do.
    #[schemars(length(max = 20), inner(range(min = 0, max = 9999)))]
    ranges: Vec<u32>,
    /// How long each of the ranges lasts.
    #[schemars(range(min = 1, max = 600))]
    widen_seconds: u32,
    /// The wait after which a guild's team may meet one of another size.
    #[schemars(range(min = 0, max = 3600))]
    pub uneven_teams_seconds: u32,
    /// The wait after which a queue with a range of sizes starts a smaller match, or backfills one with bots.
    #[serde(default = "smaller_match_seconds")]
    #[schemars(range(min = 0, max = 3600))]
    smaller_match_seconds: u32,
    /// The wait after which bots fill the empty seats.
    #[schemars(range(min = 0, max = 3600))]
    pub bots_seconds: u32,
}

fn smaller_match_seconds() -> u32 {
    10
}

/// From a made match to its end.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct SelectRules {
    /// How long everyone has to enter.
    #[schemars(range(min = 1, max = 300))]
    pub enter_seconds: u32,
    /// How long everyone has to pick a hero.
    #[schemars(range(min = 1, max = 300))]
    pub pick_seconds: u32,
    /// How long everyone has to load.
    #[schemars(range(min = 1, max = 300))]
    pub load_seconds: u32,
    /// How long whoever dodged or never came cannot queue.
    #[schemars(range(min = 0, max = 3600))]
    pub penalty_seconds: u32,
    /// How long a seat in a made match waits for a player whose link has dropped.
    #[schemars(range(min = 1, max = 180))]
    pub escape_seconds: u32,
}

/// Parties, guilds and chat.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct SocialRules {
    /// The most players in a party.
    #[schemars(range(min = 2, max = 10))]
    pub party_seats: u8,
    /// The most members of a guild.
    #[schemars(range(min = 1, max = 200))]
    pub guild_members: u32,
    /// The lines that a player may say at once.
    #[schemars(range(min = 1, max = 100))]
    pub chat_burst: u32,
    /// The lines that a player may say in a minute after that.
    #[schemars(range(min = 1, max = 600))]
    pub chat_per_minute: u32,
}

/// Experience and levels.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct ExperienceRules {
    /// What a rated win gives.
    #[schemars(range(min = 0, max = 100_000))]
    win: u32,
    /// What a rated draw gives.
    #[schemars(range(min = 0, max = 100_000))]
    draw: u32,
    /// What a rated loss gives.
    #[schemars(range(min = 0, max = 100_000))]
    loss: u32,
    /// The share of that which an unrated match gives.
    #[schemars(range(min = 0, max = 100))]
    unrated_percent: u32,
    /// The experience that level 2 takes.
    #[schemars(range(min = 1, max = 100_000))]
    first_level: u32,
    /// How much more each later level takes than the one before.
    #[schemars(range(min = 0, max = 5000))]
    growth: u32,
    /// The highest level.
    #[schemars(range(min = 1, max = 1000))]
    top_level: u32,
}

impl Rules {
    /// Reads and checks `lobby/rules.toml`. `None` if it has faults, which are reported to `loader`.
    pub fn load(loader: &mut Loader) -> Option<Self> {
        loader.faultless(|loader| {
            let table = loader.table::<Self>(PATH);
            if table.field::<Vec<u32>>("queue.ranges").is_some_and(|ranges| !ranges.is_sorted()) {
                let fault = table.at("queue.ranges").fault("`ranges` narrows as a party waits");
                loader.report(fault.allowed("each number at least as large as the one before"));
            }
            table.whole
        })
    }
}

impl QueueRules {
    /// None once anyone will do.
    pub fn range(&self, waited_seconds: u32) -> Option<u32> {
        let step = (waited_seconds / self.widen_seconds) as usize;
        self.ranges.get(step).copied().filter(|_| waited_seconds < self.bots_seconds)
    }

    /// Whether a party that has waited so long takes less than its queue's largest match.
    pub fn takes_less(&self, waited_seconds: u32) -> bool {
        waited_seconds >= self.smaller_match_seconds.min(self.bots_seconds)
    }

    /// The seats of the smallest match that such a party takes.
    pub fn seats_wanted(&self, offer: &QueueOffer, waited_seconds: u32) -> u32 {
        if self.takes_less(waited_seconds) { *offer.seats().start() } else { *offer.seats().end() }
    }
}

impl ExperienceRules {
    pub fn awards(&self) -> Awards {
        Awards { win: self.win, draw: self.draw, loss: self.loss, unrated_percent: self.unrated_percent }
    }

    /// The experience at which a level begins. None above the top level.
    pub fn start_of(&self, level: u32) -> Option<u32> {
        let gained = level - 1;
        (level <= self.top_level)
            .then(|| gained * self.first_level + gained * gained.saturating_sub(1) / 2 * self.growth)
    }

    pub fn level(&self, experience: u32) -> u32 {
        (1..).take_while(|level| self.start_of(*level).is_some_and(|start| start <= experience)).count() as u32
    }
}
