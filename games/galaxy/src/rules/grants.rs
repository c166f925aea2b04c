//! A starting grant stays with its trader. Accounts cost nothing, so otherwise a crowd of them could feed one.
//!
//! Value passes between traders only where a deal is off the usual price. So that part of a deal, its *gift*, must come
//! out of what the giver has beyond its grant. Deals at the usual price or better are always open to it.

use pulsegate::world::RoomWorld;
use pulsegate_wire::protocol::{Refusal, UnitId};

use super::contracts::Contract;
use super::data::GalaxyData;
use super::index::{Key, Kind};
use super::markets::MarketOrder;
use super::science::Science;
use super::traders::{self, Trader};
use super::universe::{Outcome, Universe};
use crate::wire::{Side, good, refused};

/// What one side of a deal gives away: a buyer in credits, and a seller in goods.
#[derive(Clone, Copy)]
pub struct Gift {
    side: Side,
    value: u64,
}

impl Gift {
    /// Of buying or selling for `credits` what usually costs `usual`.
    pub fn of(side: Side, credits: u64, usual: u64) -> Self {
        let value = if side == Side::Buy { credits.saturating_sub(usual) } else { usual.saturating_sub(credits) };
        Self { side, value }
    }
}

/// What a trader can still give away.
pub struct Means {
    worth: u64,
    /// Of that, in credits. Goods gather by themselves, and must not free the credits of the grant.
    credits: u64,
}

impl Means {
    pub fn of(universe: &Universe, me: UnitId) -> Self {
        // No person steers a bot, and a deal that the first rules have confirmed stands.
        if universe.of::<Trader>(me).bot.is_some() || universe.room().older_rules() == Some(1) {
            return Self { worth: u64::MAX, credits: u64::MAX };
        }
        let (data, (granted_credits, granted_goods)) = (&universe.data, grant(universe, me));
        let (credits, goods) = traders::wealth(universe, me);
        let settled = universe.all(Key::Owner(me, Kind::Colony)).len().saturating_sub(1) as u64;
        let credits = credits + settled * u64::from(data.rules.colony.settle_credits);
        let mut means = Self {
            worth: (credits + goods).saturating_sub(granted_credits + granted_goods),
            credits: credits.saturating_sub(granted_credits),
        };
        let orders =
            universe.all(Key::Owner(me, Kind::Order)).into_iter().map(|it| universe.of::<MarketOrder>(it).gift(data));
        let contracts = universe.all(Key::Owner(me, Kind::Contract)).into_iter();
        let promised = orders.chain(contracts.map(|it| universe.of::<Contract>(it).gift(Side::Buy, data)));
        promised.for_each(|gift| means.deduct(gift));
        means
    }

    /// Takes a gift out of these means, or refuses it.
    pub fn give(&mut self, gift: Gift) -> Outcome<()> {
        let Gift { side, value } = gift;
        let spare = if side == Side::Buy { self.worth.min(self.credits) } else { self.worth };
        if value > spare {
            let off = if side == Side::Buy { "above" } else { "below" };
            let reason = format!(
                "That is {value} credits {off} its usual worth, and you can spare {spare}. A starting grant only goes \
                 to other traders at the usual prices."
            );
            return Err(Refusal::new(refused::UNEARNED, reason));
        }
        self.deduct(gift);
        Ok(())
    }

    fn deduct(&mut self, Gift { side, value }: Gift) {
        self.worth = self.worth.saturating_sub(value);
        if side == Side::Buy {
            self.credits = self.credits.saturating_sub(value);
        }
    }
}

/// The credits that a trader has been given, and the most that a colony would pay for the goods.
fn grant(universe: &Universe, me: UnitId) -> (u64, u64) {
    let data @ GalaxyData { rules, .. } = &*universe.data;
    let (mut credits, mut goods) = (0, 0);
    if universe.get::<Science>(me).is_some() {
        credits += rules.corporation.credits;
        goods +=
            data.first_goods.iter().map(|&(item, units)| data.price(good(item, 0)) * u64::from(units)).sum::<u64>();
    }
    if universe.first(Key::Owner(me, Kind::Ship)).is_some() {
        credits += rules.ship.credits;
        goods += data.first_gear.iter().map(|item| data.price(good(*item, 0))).sum::<u64>();
    }
    (credits.into(), goods * u64::from(100 + rules.market.spread_percent) / 100)
}
