//! What to buy and to sell.

use pulsegate_wire::brain::Order;

use super::scene::Scene;
use crate::wire::{Buy, ItemInfo, Sell};

/// The next step towards a better bag: buying, or selling the cheapest item to make room for one twice as dear.
pub fn next(scene: &Scene) -> Option<Order> {
    let shop = &scene.briefing.items;
    if scene.hero.items.contains(&0) {
        return best(scene, scene.own.gold).map(|item| Order::new(&Buy { item: item.code }));
    }
    let held = (0..)
        .zip(scene.hero.items)
        .filter_map(|(slot, code)| Some((slot, shop.iter().find(|item| item.code == code)?)));
    let (slot, cheapest) = held.min_by_key(|(_, item)| item.price)?;
    let better = best(scene, scene.own.gold + cheapest.refund)?;
    (better.price >= 2 * cheapest.price).then(|| Order::new(&Sell { slot }))
}

/// Dear items first, and of those the ones that add attack or that it does not have yet.
fn best<'a>(scene: &'a Scene, gold: u32) -> Option<&'a ItemInfo> {
    scene.briefing.items.iter().filter(|item| item.price <= gold).max_by_key(|item| {
        let has = |stat: &str| item.stats.iter().any(|name| name == stat);
        let liking = 100 + 50 * u32::from(has("attack")) + 20 * u32::from(has("hp") || has("attack_speed"));
        let copies = scene.hero.items.iter().filter(|code| **code == item.code).count() as u32;
        item.price * liking / (2 + copies)
    })
}
