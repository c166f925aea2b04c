//! A player's own records and wallet. Every command goes to area 0.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::login::Empty;
use super::{AccountId, AreaId, Refusal};
use crate::{command, event};

impl Refusal {
    /// The wallet holds less than the price.
    pub const NOT_ENOUGH: &str = "not_enough";
    /// The game's code has a bug, which the server has logged. Nothing was changed.
    pub const FAILED: &str = "failed";
}

/// How much a player has of each currency.
pub type Balances = BTreeMap<String, u64>;

/// The most that a wallet holds of one currency: the highest whole number that JavaScript can count to.
pub const BALANCE_MAX: u64 = (1 << 53) - 1;

/// Asks for the player's own wallet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GetWallet {}
command!(GetWallet, USER, "get_wallet", WalletState);

/// As an event, the wallet has just changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WalletState {
    /// Every currency of the game, also those at 0.
    pub wallet: Balances,
}
event!(WalletState, USER, "wallet");

/// Asks for a page of the changes to the player's own wallet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GetLedger {
    /// For the next page: the `id` of the last entry of the page before.
    pub before: Option<u64>,
}
command!(GetLedger, USER, "ledger", Ledger);

/// The reply to [`GetLedger`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// Newest first, at most [`Ledger::LEN_MAX`].
    pub entries: Vec<LedgerEntry>,
    /// Whether there are older ones.
    pub more: bool,
}

impl Ledger {
    /// The most entries on a page.
    pub const LEN_MAX: usize = 50;
}

/// One change to a wallet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LedgerEntry {
    /// Rises with each change on the server, and is never reused.
    pub id: u64,
    /// Whose wallet it is.
    pub account: AccountId,
    /// The currency's name.
    pub currency: String,
    /// Below 0 for what was spent.
    pub change: i64,
    /// What the wallet held of the currency afterwards.
    pub balance: u64,
    /// Why, as the game has put it. Show it as text, never as markup.
    pub reason: String,
    /// When, in seconds since 1970 UTC.
    pub at: i64,
}

/// Asks for the player's own records.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GetRecords {
    /// Without this, all of them.
    pub names: Option<Vec<String>>,
}
command!(GetRecords, USER, "get_records", Records);

/// The reply to [`GetRecords`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Records {
    /// By name. One that has never been written has its default.
    pub records: BTreeMap<String, Value>,
}

/// One of the player's own records has changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordChanged {
    /// The name under which the game has registered it.
    pub name: String,
    /// All of it, as it is now.
    pub value: Value,
}
event!(RecordChanged, USER, "record");

/// Says what to bring into a mode's rooms from now on. It is refused if the mode would not admit the player with it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choose {
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
    /// Whatever the mode takes, such as a weapon's name.
    pub choice: Value,
}
command!(Choose, USER, "choose", Empty);

/// Asks what the player has last chosen for a mode.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GetChoice {
    /// The mode's name, as `welcome` lists it.
    pub mode: String,
}
command!(GetChoice, USER, "get_choice", Choose);

/// The body of `POST /api/export`, which gives all that the server keeps of a player.
#[derive(Clone, Serialize, Deserialize)]
pub struct Export {
    /// The player's token.
    pub token: String,
    /// For the rest of long lists: the `next` of the answer before.
    #[serde(default)]
    pub from: Option<ExportFrom>,
}

/// Where a page of an export begins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportFrom {
    /// Below this ledger entry.
    pub ledger: Option<u64>,
    /// Below this match.
    pub matches: Option<AreaId>,
}
