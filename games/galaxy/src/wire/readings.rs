//! What is public, but too big or too seldom needed for snapshots. These requests change nothing.

use pulsegate_wire::command;
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::commands::requests;
use super::{Code, Good, StarId};

/// The stars on a page of the chart.
pub const PAGE_STARS: u32 = 500;

requests! {
    /// The stars from `page * PAGE_STARS`. The chart holds until [`EpochRow::number`](super::EpochRow) changes.
    ReadChart = "chart" -> ChartPage {
        /// From 0.
        page: u32,
    }
    /// The planets, belts and dock around a star.
    ReadZone = "zone" -> Survey {
        /// Any star of the chart, with or without a colony.
        star: StarId,
    }
    /// A line for each good.
    ReadMarket = "market" -> Quotes {
        /// A star with a colony.
        star: StarId,
    }
    /// One good's offers and past prices in one market.
    ReadBook = "book" -> Book {
        /// A star with a colony.
        star: StarId,
        /// The item and grade to look up.
        good: Good,
    }
    /// The nearest contracts that nobody has taken, within `haul_links_max` links of a star.
    ReadContracts = "contracts" -> Contracts {
        /// Where to count the links from.
        star: StarId,
    }
    /// The richest traders, the player's own place and the hall of fame.
    ReadRanking = "ranking" -> Ranking {}
}

/// The reply to [`ReadChart`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChartPage {
    /// The number of the epoch whose galaxy this is. Pages of different epochs do not belong together.
    pub epoch: u32,
    /// The items that each star's `richness` lists.
    pub resources: Vec<Code>,
    /// In order of [`StarId`], at most [`PAGE_STARS`].
    pub stars: Vec<ChartStar>,
}

/// A star as the map shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChartStar {
    /// The star's name, which no other in the galaxy has.
    pub name: String,
    /// In galaxy units, from the galaxy's centre.
    pub x: i32,
    /// In galaxy units, from the galaxy's centre.
    pub y: i32,
    /// Of its zone.
    pub radius: u32,
    /// 0 to 1000, as is each richness.
    pub life: u32,
    /// For each of the page's `resources`, that of the zone's richest body.
    pub richness: Vec<u32>,
    /// Every linked star, so each link is listed at both ends.
    pub links: Vec<StarId>,
}

/// A zone is a disc with its star at 0, 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// The star's name, which no other in the galaxy has.
    pub name: String,
    /// In zone units. No vessel flies further from the star.
    pub radius: u32,
    /// Where ships dock, if there is a colony.
    pub dock: (i32, i32),
    /// Its planets and belts, from the star outwards.
    pub bodies: Vec<Body>,
}

/// A planet or a belt in a zone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// A belt can be mined. The others are planets.
    pub belt: bool,
    /// Of its centre, in zone units from the star.
    pub x: i32,
    /// Of its centre, in zone units from the star.
    pub y: i32,
    /// From its centre to its edge, in zone units.
    pub radius: u32,
    /// `[item, 0 to 1000]`.
    pub richness: Vec<(Code, u32)>,
}

/// The reply to [`ReadMarket`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quotes {
    /// A line for each good.
    pub quotes: Vec<Quote>,
}

/// One good's prices in one market, in credits a unit. A price is `None` where there is none.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    /// The item and grade that the prices are for.
    pub good: Good,
    /// The best price to sell at, the colony's own included.
    pub bid: Option<u32>,
    /// The best price to buy at.
    pub ask: Option<u32>,
    /// The price of the latest trade here.
    pub last: Option<u32>,
    /// Without an `ask`: `[star, price]` of the nearest market that has one.
    pub elsewhere: Option<(StarId, u32)>,
}

/// The reply to [`ReadBook`]: one good's offers and past prices in one market.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Book {
    /// Traders' orders as `[price, units]`, a line for each price, best first.
    pub bids: Vec<(u32, u64)>,
    /// Traders' orders to sell, as `[price, units]`, cheapest first.
    pub asks: Vec<(u32, u64)>,
    /// The colony's own bids, likewise.
    pub demand: Vec<(u32, u64)>,
    /// `[first tick, last price, units]` of the latest periods with trades, oldest first.
    pub history: Vec<(u32, u32, u64)>,
}

/// The reply to [`ReadContracts`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contracts {
    /// Those that nobody has taken, which may be none.
    pub contracts: Vec<ContractOffer>,
}

/// A delivery or a bounty that a pilot can take.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContractOffer {
    /// What [`Take`](super::Take) names it by.
    pub contract: UnitId,
    /// The trader who offers it.
    pub poster: UnitId,
    /// Where the goods must go, or the aliens be killed.
    pub star: StarId,
    /// How many links that is from the star that was asked about.
    pub links: u32,
    /// 0 for a bounty.
    pub good: Good,
    /// The units to deliver, or the aliens to kill.
    pub amount: u32,
    /// In credits, for the whole contract.
    pub reward: u32,
    /// When it lapses.
    pub until_tick: u32,
}

/// The reply to [`ReadRanking`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ranking {
    /// The richest of this epoch, as last appraised.
    pub richest: Vec<Standing>,
    /// The player's own place, from 1.
    pub place: Option<u32>,
    /// The latest epochs, oldest first.
    pub hall_of_fame: Vec<Era>,
}

/// One trader's line in a ranking.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Empty once its account has been deleted.
    pub name: String,
    /// Whether it is one of the server's own corporations or pilots.
    pub bot: bool,
    /// Credits, and goods and buildings at their usual prices, those of fallen colonies included.
    pub worth: u64,
}

/// A finished epoch, in the hall of fame.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Era {
    /// Its number among all that the map has had, from 1.
    pub epoch: u32,
    /// How long it lasted.
    pub seconds: u32,
    /// Its best traders at the end, richest first.
    pub richest: Vec<Standing>,
}
