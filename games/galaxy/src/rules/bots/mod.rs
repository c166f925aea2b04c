//! The corporations and pilots that keep a new server alive. They hold no seats, so nothing is drawn for them: each
//! thinks when it is due, and acts through the rules that serve players' requests.

mod pilot;
mod steward;

use pulsegate::world::RoomWorld;
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::epoch::Epoch;
use super::traders::Trader;
use super::universe::{ROOM, Universe};
use super::{colonies, ships};

const HOUSES: [&str; 11] =
    ["Aster", "Borealis", "Cinder", "Dunmore", "Ember", "Farside", "Gantry", "Halcyon", "Ion", "Juniper", "Kestrel"];
const TRADES: [&str; 7] = ["Mining", "Works", "Freight", "Union", "Metals", "Ventures", "Supply"];
const CALL_SIGNS: [&str; 7] = ["Comet", "Drifter", "Flint", "Magpie", "Nomad", "Sparrow", "Vesper"];

/// Each with its number among its kind.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bot {
    Corporation(u32),
    Pilot(u32),
}

impl Bot {
    /// Lowering the map's count puts the newest to rest, with all that they own.
    fn is_on(self, universe: &Universe) -> bool {
        match self {
            Self::Corporation(number) => number < universe.map.bot_corporations,
            Self::Pilot(number) => number < universe.map.bot_pilots,
        }
    }
}

/// One a tick, until the map has its count. Corporations leave most stars free for people.
pub fn arrive(universe: &mut Universe) {
    let Epoch { stars, bot_corporations, bot_pilots, .. } = *universe.of::<Epoch>(ROOM);
    let word = |words: &[&'static str], number: u32| words[number as usize % words.len()];
    let trader = |name, bot| Trader { name, account: None, bot: Some(bot) };
    if bot_corporations < universe.map.bot_corporations.min(stars / 4) {
        universe.edit::<Epoch>(ROOM).bot_corporations += 1;
        let number = bot_corporations;
        let name = format!("{} {} {}", word(&HOUSES, number), word(&TRADES, number), number + 1);
        if let Ok(home) = colonies::incorporate(universe, trader(name, Bot::Corporation(number))) {
            steward::stock_shelves(universe, universe.owner(home.unit), home.unit);
        }
    } else if bot_pilots < universe.map.bot_pilots {
        universe.edit::<Epoch>(ROOM).bot_pilots += 1;
        let name = format!("{} {}", word(&CALL_SIGNS, bot_pilots), bot_pilots + 1);
        _ = ships::commission(universe, trader(name, Bot::Pilot(bot_pilots)));
    }
}

pub fn think(universe: &mut Universe, me: UnitId, bot: Bot) {
    match bot {
        _ if !bot.is_on(universe) => {}
        Bot::Corporation(_) => steward::think(universe, me),
        Bot::Pilot(_) => pilot::think(universe, me),
    }
}

/// Each tick, for a bot's ship in flight.
pub fn steer(universe: &mut Universe, ship: UnitId, bot: Bot) {
    if bot.is_on(universe) {
        pilot::steer(universe, ship);
    }
}
