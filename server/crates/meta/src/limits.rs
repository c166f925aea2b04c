//! How much of everything the meta game takes. Past a limit, the transaction is refused and changes nothing.

use pulsegate_wire::protocol::Refusal;
pub use pulsegate_wire::protocol::player_data::BALANCE_MAX;

/// One record, as JSON.
pub const RECORD_BYTES_MAX: usize = 64 * 1024;
/// How deeply arrays and objects may nest in a record or a choice, so that it still fits in a message.
pub const RECORD_DEPTH_MAX: usize = 10;
/// The records that one transaction may read or change.
pub const RECORDS_PER_TRANSACTION_MAX: usize = 4096;
/// The changes to wallets that one transaction may make.
pub const WALLET_CHANGES_PER_TRANSACTION_MAX: usize = 16_384;
/// The events that one transaction may send with `Tx::tell`.
pub const EVENTS_PER_TRANSACTION_MAX: usize = 16_384;
/// The name of a record or a currency.
pub const NAME_BYTES_MAX: usize = 64;
/// The key of a shared record, or of `Tx::once`.
pub const KEY_BYTES_MAX: usize = 512;
/// The reason of a ledger entry.
pub const REASON_BYTES_MAX: usize = 256;
/// What `Tx::once` keeps, as JSON.
pub const ONCE_OUTCOME_BYTES_MAX: usize = 64 * 1024;
/// A longer answer is sent but not kept, so a repeat of its request gets `outcome_unknown`.
pub const KEPT_ANSWER_BYTES_MAX: usize = 16 * 1024;
/// A loadout, a room's write, or the reply to one. These are journaled.
pub const ROOM_MESSAGE_BYTES_MAX: usize = 16 * 1024;
/// The writes that one room may have unanswered.
pub const ROOM_WRITES_WAITING_MAX: usize = 4096;
/// The ledger keeps this many entries of all players together, unless `Meta::keep_ledger` says otherwise.
pub const LEDGER_ENTRIES_KEPT: u64 = 100_000_000;
/// The ledger entries, and the matches, in one page of an export.
pub const EXPORT_ENTRIES_MAX: usize = 1000;

/// Refuses if `count` is past `max`. `what` is a plural, such as "bytes in a record".
pub(crate) fn at_most(count: usize, max: usize, what: &str) -> Result<(), Refusal> {
    match count <= max {
        true => Ok(()),
        false => Err(Refusal::new(Refusal::TOO_BIG, format!("There may be at most {max} {what}."))),
    }
}
