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
    ReadChart = "chart" -> ChartPage { page: u32 }
    ReadZone = "zone" -> Survey { star: StarId }
    /// A line for each good.
    ReadMarket = "market" -> Quotes { star: StarId }
    ReadBook = "book" -> Book { star: StarId, good: Good }
    /// The nearest contracts that nobody has taken, within `haul_links_max` links of a star.
    ReadContracts = "contracts" -> Contracts { star: StarId }
    ReadRanking = "ranking" -> Ranking {}
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChartPage {
    pub epoch: u32,
    /// The items that each star's `richness` lists.
    pub resources: Vec<Code>,
    pub stars: Vec<ChartStar>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChartStar {
    pub name: String,
    pub x: i32,
    pub y: i32,
    /// Of its zone.
    pub radius: u32,
    /// 0 to 1000, as is each richness.
    pub life: u32,
    pub richness: Vec<u32>,
    /// Every linked star, so each link is listed at both ends.
    pub links: Vec<StarId>,
}

/// A zone is a disc with its star at 0, 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    pub name: String,
    pub radius: u32,
    /// Where ships dock, if there is a colony.
    pub dock: (i32, i32),
    pub bodies: Vec<Body>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// A belt can be mined. The others are planets.
    pub belt: bool,
    pub x: i32,
    pub y: i32,
    pub radius: u32,
    /// `[item, 0 to 1000]`.
    pub richness: Vec<(Code, u32)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quotes {
    pub quotes: Vec<Quote>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    pub good: Good,
    /// The best price to sell at, the colony's own included.
    pub bid: Option<u32>,
    /// The best price to buy at.
    pub ask: Option<u32>,
    pub last: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Book {
    /// Traders' orders as `[price, units]`, a line for each price, best first.
    pub bids: Vec<(u32, u64)>,
    pub asks: Vec<(u32, u64)>,
    /// The colony's own bids, likewise.
    pub demand: Vec<(u32, u64)>,
    /// `[first tick, last price, units]` of the latest periods with trades, oldest first.
    pub history: Vec<(u32, u32, u64)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contracts {
    pub contracts: Vec<ContractOffer>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContractOffer {
    pub contract: UnitId,
    pub poster: UnitId,
    pub star: StarId,
    pub links: u32,
    /// 0 for a bounty.
    pub good: Good,
    pub amount: u32,
    pub reward: u32,
    pub until_tick: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ranking {
    /// The richest of this epoch, as last appraised.
    pub richest: Vec<Standing>,
    /// The player's own place, from 1.
    pub place: Option<u32>,
    /// The latest epochs, oldest first.
    pub hall_of_fame: Vec<Era>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Empty once its account has been deleted.
    pub name: String,
    pub bot: bool,
    /// Credits, and goods and buildings at their usual prices.
    pub worth: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Era {
    pub epoch: u32,
    pub seconds: u32,
    pub richest: Vec<Standing>,
}
