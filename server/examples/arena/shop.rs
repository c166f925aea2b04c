//! The meta game. Matches pay scrap, scrap buys kits, and a fighter returns each time with the kit of its choice.

use std::collections::BTreeSet;

use pulsegate::prelude::*;

pub const SCRAP: &str = "scrap";

pub fn meta(meta: &mut Meta) {
    meta.currency(SCRAP).table::<Shop>("arena/shop.toml").record::<Locker>("locker");
    meta.handle(|tx, _, ListKits {}| Ok(tx.data::<Shop>().kits.clone())).handle(buy_kit);
    meta.admit(admit).on_result(pay);
}

table! {
    /// What matches pay, and what that buys. An edit holds from the next purchase, seat or result.
    struct Shop {
        /// For the last place. The places between get what lies between.
        last_place: u16,
        first_place: u16,
        per_frag: u8,
        #[schemars(length(max = 50))]
        kits: Vec<Offer>,
    }

    pub struct Offer {
        /// Lockers know the kit by this, so keep it.
        name: String,
        price: u32,
        /// Medkits, and then shots for each weapon but the first.
        items: [u8; 4],
    }
}

record! {
    pub struct Locker { pub kits: BTreeSet<String> }
}

saved! {
    /// On a person's seat: their loadout, which is all that a room and its replay know of their data.
    pub struct Kit { pub items: [u8; 4] }
}

message! {
    struct ListKits {}
    pub struct BuyKit { pub kit: String }
    /// What a client sends with `choose`.
    #[derive(Default)]
    pub struct Choice { pub kit: Option<String> }
}
command!(ListKits, USER, "list_kits", Vec<Offer>);
command!(BuyKit, USER, "buy_kit", Empty);

fn buy_kit(tx: &mut Tx, me: AccountId, BuyKit { kit }: BuyKit) -> Result<Empty, Refusal> {
    let shop = tx.data::<Shop>();
    let offer = shop.kits.iter().find(|offer| offer.name == kit);
    let offer = offer.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "There is no such kit."))?;
    if !tx.get_mut::<Locker>(me)?.kits.insert(kit) {
        return Err(Refusal::new("already_owned", "That kit is yours already."));
    }
    // If this refuses, the kit leaves the locker again: a handler does all or nothing.
    tx.wallet(me).spend(SCRAP, offer.price.into(), &offer.name)?;
    Ok(Empty {})
}

fn admit(tx: &mut Tx, me: AccountId, Choice { kit }: Choice) -> Result<Kit, Refusal> {
    let Some(kit) = kit else { return Ok(Kit::default()) };
    if !tx.get::<Locker>(me)?.kits.contains(&kit) {
        return Err(Refusal::new("not_owned", "Buy that kit first, or choose another."));
    }
    // One that the designers have taken out is empty.
    Ok(Kit { items: tx.data::<Shop>().kits.iter().find(|offer| offer.name == kit).map_or([0; 4], |offer| offer.items) })
}

fn pay(tx: &mut Tx, result: &MatchResult) -> Result<(), Refusal> {
    let Shop { last_place, first_place, per_frag, .. } = *tx.data();
    let (last, first) = (u32::from(last_place), u32::from(first_place));
    for player in result.players.iter().filter(|player| player.earns_experience() && !player.escaped) {
        let frags = player.stats.get("frags").map_or(0, |frags| frags.unsigned_abs());
        let for_place = result.reward(player, [last, last.midpoint(first), first]);
        tx.wallet(player.account).earn(SCRAP, u64::from(for_place) + frags * u64::from(per_frag), "match")?;
    }
    Ok(())
}
