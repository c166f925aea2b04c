//! What to buy and to sell.

use pulsegate_wire::brain::Order;

use super::scene::Scene;
use crate::wire::{Buy, ItemInfo, Sell};

/// A bot that dies often is often at the shop with little gold. After this many items it saves for better ones,
/// rather than fill its bag with what it will have to sell at a loss.
const STARTER_ITEMS: usize = 2;

/// The next step towards a better bag: buying, or selling the cheapest item to make room for one twice as dear.
pub fn next(scene: &Scene) -> Option<Order> {
    let shop = &scene.briefing.items;
    let held = (0..)
        .zip(scene.hero.items)
        .filter_map(|(slot, code)| Some((slot, shop.iter().find(|item| item.code == code)?)));
    let cheapest = held.clone().min_by_key(|(_, item)| item.price);
    let upgrade_price = cheapest.map_or(0, |(_, item)| 2 * item.price);
    if !scene.hero.items.contains(&0) {
        let (slot, item) = cheapest?;
        return best(scene, upgrade_price, scene.own.gold + item.refund).map(|_| Order::new(&Sell { slot }));
    }
    // A shop may have nothing that dear, and a rich bot no cheap item.
    let price_min = if held.count() < STARTER_ITEMS { 0 } else { upgrade_price.min(shop.last()?.price / 3) };
    best(scene, price_min, scene.own.gold).map(|item| Order::new(&Buy { item: item.code }))
}

/// Dear items first, and of those the ones that add attack or that it does not have yet. It has no use for an item
/// that does nothing in a fight.
fn best<'a>(scene: &'a Scene, price_min: u32, gold: u32) -> Option<&'a ItemInfo> {
    let has = |item: &ItemInfo, stats: &[&str]| item.stats.iter().any(|name| stats.contains(&name.as_str()));
    let affordable = scene.briefing.items.iter().filter(|item| (price_min..=gold).contains(&item.price));
    let useful = affordable.filter(|item| has(item, &["attack", "attack_speed", "skill_power", "hp", "defense"]));
    useful.max_by_key(|item| {
        let liking = 100 + 50 * u32::from(has(item, &["attack"])) + 20 * u32::from(has(item, &["hp", "attack_speed"]));
        let copies = scene.hero.items.iter().filter(|code| **code == item.code).count() as u32;
        item.price * liking / (2 + copies)
    })
}
