//! How coins are earned and spent. The numbers are in `economy/rules.toml` of the game data.

use pulsegate::prelude::*;

use crate::wire::{ALREADY_CLAIMED, ALREADY_OWNED, BuyHero, COINS, ClaimDaily, Claimed, GetShop, HeroPrice, Shop};

const DAY_SECONDS: i64 = 86_400;

/// Adds the coins to a program's meta game: `modes.with_meta(economy::plugin)`. Every mode's matches then pay.
pub fn plugin(meta: &mut Meta) {
    meta.currency(COINS).table::<Economy>("economy/rules.toml");
    meta.record::<Daily>("daily");
    meta.on_result(pay_players).handle(claim_daily).handle(buy_hero).handle(show_shop);
}

table! {
    /// How players earn and spend coins.
    struct Economy {
        /// What a match pays.
        matches: MatchRewards,
        /// What is given away and sold.
        shop: Prices,
    }

    /// What a match pays. Whoever has idled or left early gets nothing, and nor does a win that was not played for.
    struct MatchRewards {
        /// For a rated win.
        #[schemars(range(min = 0, max = 1_000_000))]
        win: u32,
        /// For a rated draw.
        #[schemars(range(min = 0, max = 1_000_000))]
        draw: u32,
        /// For a rated loss.
        #[schemars(range(min = 0, max = 1_000_000))]
        loss: u32,
        /// The share of that which an unrated match pays.
        #[schemars(range(min = 0, max = 100))]
        unrated_percent: u32,
        /// The most that matches pay one player in a day.
        #[schemars(range(min = 0, max = 100_000_000))]
        daily_max: u32,
    }

    /// What is given away and sold.
    struct Prices {
        /// The gift that a player can claim once a day.
        #[schemars(range(min = 0, max = 1_000_000))]
        daily_gift: u32,
        /// A hero costs this for each level above the first that it would take.
        #[schemars(range(min = 0, max = 1_000_000))]
        hero_per_level: u32,
    }
}

record! {
    /// Days are counted from 1970. A clock that is set back brings no day again.
    struct Daily {
        /// The first day on which the gift can be claimed.
        gift_from_day: i64,
        /// What matches have paid on `paid_day`.
        paid: u32,
        paid_day: i64,
    }
}

impl Prices {
    fn of_hero(&self, unlock_level: u32) -> u64 {
        u64::from(self.hero_per_level) * u64::from(unlock_level.saturating_sub(1))
    }
}

fn pay_players(tx: &mut Tx, result: &MatchResult) -> Result<(), Refusal> {
    let (economy, today) = (tx.data::<Economy>(), tx.day());
    let (rewards, reason) = (&economy.matches, format!("match {}", result.area));
    for player in result.players.iter().filter(|player| player.earns_experience() && !player.escaped) {
        let full = result.reward(player, [rewards.loss, rewards.draw, rewards.win]);
        let earned = if result.rated { full } else { full * rewards.unrated_percent / 100 };
        // One player's full wallet must not cost the others their reward.
        _ = tx.attempt(|tx| {
            let daily = tx.get_mut::<Daily>(player.account)?;
            if today > daily.paid_day {
                (daily.paid_day, daily.paid) = (today, 0);
            }
            let coins = earned.min(rewards.daily_max.saturating_sub(daily.paid));
            daily.paid += coins;
            tx.wallet(player.account).earn(COINS, coins.into(), &reason)
        });
    }
    Ok(())
}

fn claim_daily(tx: &mut Tx, me: AccountId, _: ClaimDaily) -> Result<Claimed, Refusal> {
    let (coins, today) = (tx.data::<Economy>().shop.daily_gift.into(), tx.day());
    let daily = tx.get_mut::<Daily>(me)?;
    if today < daily.gift_from_day {
        return Err(Refusal::new(ALREADY_CLAIMED, "You have had today's gift. The next comes at midnight UTC."));
    }
    daily.gift_from_day = today + 1;
    tx.wallet(me).earn(COINS, coins, "daily gift")?;
    Ok(Claimed { coins, next_unix_s: (today + 1) * DAY_SECONDS })
}

fn buy_hero(tx: &mut Tx, me: AccountId, BuyHero { hero }: BuyHero) -> Result<Empty, Refusal> {
    let unlock_level = tx.locked_heroes(me)?.remove(&hero).ok_or_else(|| match tx.is_hero(hero) {
        true => Refusal::new(ALREADY_OWNED, "That hero is yours already."),
        false => Refusal::new(Refusal::NOT_FOUND, "There is no such hero."),
    })?;
    let price = tx.data::<Economy>().shop.of_hero(unlock_level);
    tx.wallet(me).spend(COINS, price, &format!("hero {hero}"))?;
    tx.unlock_hero(me, hero).map(|()| Empty {})
}

fn show_shop(tx: &mut Tx, me: AccountId, _: GetShop) -> Result<Shop, Refusal> {
    let (economy, gift_day) = (tx.data::<Economy>(), tx.get::<Daily>(me)?.gift_from_day);
    let priced = |(hero, unlock_level)| HeroPrice { hero, price: economy.shop.of_hero(unlock_level) };
    Ok(Shop {
        daily_coins: economy.shop.daily_gift.into(),
        next_daily_unix_s: if gift_day > tx.day() { gift_day.saturating_mul(DAY_SECONDS) } else { 0 },
        heroes: tx.locked_heroes(me)?.into_iter().map(priced).collect(),
    })
}
