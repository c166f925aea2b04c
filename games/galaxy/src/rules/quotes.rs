//! What anyone may read of a market.

use std::collections::VecDeque;

use bevy_app::App;
use pulsegate::world::{RoomWorld, Seat};

use super::markets::History;
use super::universe::{GalaxyApp, Outcome, Universe};
use crate::wire::{Book, GOODS, Good, Quote, Quotes, ReadBook, ReadMarket, Side, StarId};

const BOOK_LINES_MAX: usize = 50;
/// What a market lacks is looked for in this many of the nearest.
const MARKETS_SEARCHED_MAX: usize = 16;

pub fn plugin(app: &mut App) {
    app.serve_anyone(read_market).serve_anyone(read_book);
}

fn read_market(universe: &mut Universe, _: &Seat, ReadMarket { star }: ReadMarket) -> Outcome<Quotes> {
    let colony = universe.market(star)?;
    let history = &universe.of::<History>(colony).0;
    let goods = (0..GOODS as Good).filter(|good| universe.data.check_good(*good).is_ok());
    let nearby = universe.atlas().nearby(star, universe.data.rules.haul.links_max).into_iter().map(|(star, _)| star);
    let markets: Vec<StarId> =
        nearby.filter(|star| universe.market(*star).is_ok()).take(MARKETS_SEARCHED_MAX).collect();
    let ask = |star, good| universe.book(star, good, Side::Sell).next().map(|(_, order)| order.price);
    let nearest_ask = |good| markets.iter().find_map(|&star| Some((star, ask(star, good)?)));
    let quote = |good| Quote {
        good,
        bid: universe.best_bid(colony, good),
        ask: ask(star, good),
        last: history.get(&good).and_then(VecDeque::back).map(|(_, price, _)| *price),
        elsewhere: nearest_ask(good).filter(|(at, _)| *at != star),
    };
    Ok(Quotes { quotes: goods.map(quote).collect() })
}

fn read_book(universe: &mut Universe, _: &Seat, ReadBook { star, good }: ReadBook) -> Outcome<Book> {
    universe.data.check_good(good)?;
    let colony = universe.market(star)?;
    let side = |side| lines(universe.book(star, good, side).map(|(_, order)| (order.price, order.amount)));
    let history = universe.of::<History>(colony).0.get(&good).into_iter().flatten().copied().collect();
    Ok(Book { bids: side(Side::Buy), asks: side(Side::Sell), demand: lines(universe.demand(colony, good)), history })
}

fn lines(offers: impl Iterator<Item = (u32, u32)>) -> Vec<(u32, u64)> {
    let mut lines: Vec<(u32, u64)> = Vec::new();
    for (price, units) in offers {
        let earlier = lines.pop_if(|(last, _)| *last == price).map_or(0, |(_, units)| units);
        if lines.len() == BOOK_LINES_MAX {
            break;
        }
        lines.push((price, earlier + u64::from(units)));
    }
    lines
}
