//! Wallets of named currencies, and the ledger of their changes.

use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::player_data::{Balances, GetLedger, GetWallet, Ledger, LedgerEntry, WalletState};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::{Row, params};

use crate::limits::{BALANCE_MAX, REASON_BYTES_MAX, WALLET_CHANGES_PER_TRANSACTION_MAX, at_most};
use crate::registry::assert_plain_name;
use crate::tx::Consequence;
use crate::{Meta, Tx};

/// Twice what the fastest server adds in a second, and few enough not to hold up the store.
const PRUNED_PER_SECOND_MAX: i64 = 20_000;

pub(crate) fn plugin(meta: &mut Meta) {
    meta.handle(|tx, me, GetWallet {}| Ok(WalletState { wallet: tx.wallet(me).balances()? }));
    meta.handle(|tx, me, GetLedger { before }| {
        let mut entries = tx.wallet(me).ledger(before, Ledger::LEN_MAX + 1)?;
        let more = entries.len() > Ledger::LEN_MAX;
        entries.truncate(Ledger::LEN_MAX);
        Ok(Ledger { entries, more })
    });
    meta.every(1, prune_ledger);
}

impl Meta {
    /// Gives every wallet a currency, under a name that must never change. Several modes may declare the same one.
    pub fn currency(&mut self, name: &'static str) -> &mut Self {
        assert_plain_name(name);
        self.currencies.insert(name);
        self
    }

    /// The declared currencies, by name.
    pub fn currencies(&self) -> impl Iterator<Item = &'static str> {
        self.currencies.iter().copied()
    }

    /// Sets how many ledger entries are kept, of all players together. Past that the oldest go, and balances stay.
    pub fn keep_ledger(&mut self, entries: u64) -> &mut Self {
        self.ledger_entries_kept = entries;
        self
    }
}

/// One account's currencies, within a transaction. A call that is refused has changed nothing.
pub struct Wallet<'t, 'a> {
    tx: &'t mut Tx<'a>,
    account: AccountId,
}

impl<'a> Tx<'a> {
    /// An account's wallet. Its owner is told when it changes.
    pub fn wallet(&mut self, account: AccountId) -> Wallet<'_, 'a> {
        Wallet { tx: self, account }
    }
}

impl Wallet<'_, '_> {
    /// Refuses if there is no such account, or if no [`Meta::currency`] has this name.
    pub fn balance(&self, currency: &str) -> Result<u64, Refusal> {
        if !self.tx.meta().currencies.contains(currency) {
            let known = Vec::from_iter(self.tx.meta().currencies()).join(", ");
            return Err(Refusal::new(Refusal::NOT_FOUND, format!("There is no such currency. There are: {known}.")));
        }
        let sql = "SELECT balance FROM wallets WHERE account = ? AND currency = ?";
        match self.tx.sql(|db| db.row(sql, params![self.account, currency], |row| row.get::<_, i64>(0)))? {
            Some(balance) => Ok(balance.cast_unsigned()),
            None => self.tx.require(self.account).map(|()| 0),
        }
    }

    /// Every declared currency, and whatever the wallet still holds of others.
    pub fn balances(&self) -> Result<Balances, Refusal> {
        let sql = "SELECT currency, balance FROM wallets WHERE account = ? AND balance > 0";
        let read = |row: &Row| Ok((row.get(0)?, row.get::<_, i64>(1)?.cast_unsigned()));
        let held = self.tx.sql(|db| db.rows(sql, [self.account], read))?;
        Ok(self.tx.meta().currencies().map(|name| (name.into(), 0)).chain(held).collect())
    }

    /// Adds to the wallet, and gives the new balance. Refuses with `full` past [`BALANCE_MAX`].
    pub fn earn(&mut self, currency: &str, amount: u64, reason: &str) -> Result<u64, Refusal> {
        let before = self.balance(currency)?;
        let after = before.checked_add(amount).filter(|after| *after <= BALANCE_MAX);
        let full = || Refusal::new(Refusal::FULL, format!("A wallet holds at most {BALANCE_MAX} {currency}."));
        self.change(currency, before, after.ok_or_else(full)?, reason)
    }

    /// Takes from the wallet, and gives the new balance. Refuses with `not_enough` if it holds less.
    pub fn spend(&mut self, currency: &str, amount: u64, reason: &str) -> Result<u64, Refusal> {
        let before = self.balance(currency)?;
        let short =
            || Refusal::new(Refusal::NOT_ENOUGH, format!("That takes {amount} {currency}, and you have {before}."));
        self.change(currency, before, before.checked_sub(amount).ok_or_else(short)?, reason)
    }

    /// Moves an amount to another account's wallet, all of it or none.
    pub fn pay(&mut self, to: AccountId, currency: &str, amount: u64, reason: &str) -> Result<(), Refusal> {
        let from = self.account;
        self.tx.attempt(|tx| {
            tx.wallet(from).spend(currency, amount, reason)?;
            tx.wallet(to).earn(currency, amount, reason).map(drop)
        })
    }

    /// At most `count` changes, the newest first. With `before`, only those whose id is lower.
    pub fn ledger(&self, before: Option<u64>, count: usize) -> Result<Vec<LedgerEntry>, Refusal> {
        let sql = "SELECT * FROM ledger WHERE account = ? AND id < ? ORDER BY id DESC LIMIT ?";
        let [before, count] = [before.unwrap_or(u64::MAX), count as u64].map(|it| it.try_into().unwrap_or(i64::MAX));
        self.tx.sql(|db| db.rows(sql, params![self.account, before, count], read_entry))
    }

    fn change(&mut self, currency: &str, before: u64, after: u64, reason: &str) -> Result<u64, Refusal> {
        at_most(reason.len(), REASON_BYTES_MAX, "bytes in a reason")?;
        if after == before {
            return Ok(after);
        }
        self.tx.wallet_changes += 1;
        at_most(self.tx.wallet_changes, WALLET_CHANGES_PER_TRANSACTION_MAX, "changes to wallets in a transaction")?;
        let (account, balance, at) = (self.account, after.cast_signed(), self.tx.unix_s());
        self.tx.sql(|db| {
            let sql = "INSERT INTO wallets VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET balance = ?3";
            db.run(sql, params![account, currency, balance])?;
            let sql = "INSERT INTO ledger (account, currency, change, balance, reason, at) VALUES (?, ?, ?, ?, ?, ?)";
            db.run(sql, params![account, currency, balance - before.cast_signed(), balance, reason, at])
        })?;
        self.tx.consequences.push(Consequence::WalletChanged(account));
        Ok(after)
    }
}

pub(crate) fn read_entry(row: &Row) -> rusqlite::Result<LedgerEntry> {
    Ok(LedgerEntry {
        id: row.get::<_, i64>("id")?.cast_unsigned(),
        account: row.get("account")?,
        currency: row.get("currency")?,
        change: row.get("change")?,
        balance: row.get::<_, i64>("balance")?.cast_unsigned(),
        reason: row.get("reason")?,
        at: row.get("at")?,
    })
}

/// Goes by the count of entries, since ids skip after a loss and dates can be wrong.
fn prune_ledger(tx: &mut Tx) -> Result<(), Refusal> {
    let kept = tx.meta().ledger_entries_kept.try_into().unwrap_or(i64::MAX);
    tx.sql(|db| {
        let sql = "SELECT coalesce((SELECT max(id) FROM ledger) - (SELECT min(id) FROM ledger) + 1, 0)
                   - (SELECT coalesce(sum(count), 0) FROM ledger_gaps WHERE after >= (SELECT min(id) FROM ledger)
                      AND after < (SELECT max(id) FROM ledger))";
        let excess = (db.value::<i64>(sql, [])? - kept).min(PRUNED_PER_SECOND_MAX);
        if excess > 0 {
            db.run("DELETE FROM ledger WHERE id < (SELECT min(id) FROM ledger) + ?", [excess])?;
        }
        Ok(())
    })
}
