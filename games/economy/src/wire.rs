//! The requests of the built-in shop. All go to area 0.

use pulsegate_wire::command;
use pulsegate_wire::protocol::login::Empty;
use serde::{Deserialize, Serialize};

/// The currency's name in a wallet.
pub const COINS: &str = "coins";
/// The refusal of a second [`ClaimDaily`] in one day.
pub const ALREADY_CLAIMED: &str = "already_claimed";
/// The refusal of a [`BuyHero`] for a hero that the player can pick already.
pub const ALREADY_OWNED: &str = "already_owned";

/// Takes today's gift of coins. A day begins at midnight UTC.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClaimDaily {}
command!(ClaimDaily, USER, "claim_daily", Claimed);

/// The reply to [`ClaimDaily`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claimed {
    /// How many the gift held.
    pub coins: u64,
    /// When the next can be claimed, in seconds since 1970 UTC.
    pub next_unix_s: i64,
}

/// Unlocks a hero before its level, for coins.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuyHero {
    /// The hero's code.
    pub hero: u32,
}
command!(BuyHero, USER, "buy_hero", Empty);

/// Asks what the player can claim and buy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GetShop {}
command!(GetShop, USER, "shop", Shop);

/// The reply to [`GetShop`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shop {
    /// What the daily gift holds.
    pub daily_coins: u64,
    /// When it can be claimed, in seconds since 1970 UTC, or 0 if it can be now.
    pub next_daily_unix_s: i64,
    /// The heroes that the player lacks, by code.
    pub heroes: Vec<HeroPrice>,
}

/// A hero for sale.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeroPrice {
    /// The hero's code.
    pub hero: u32,
    /// In coins.
    pub price: u64,
}
