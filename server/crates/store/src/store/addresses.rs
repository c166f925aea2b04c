//! Which accounts share an address, and the probation of those that are new at a sanctioned player's.

use std::net::IpAddr;

use pulsegate_base::clock::{DAY_S, Moment, Now};
use pulsegate_wire::protocol::AccountId;
use ring::hmac;
use rusqlite::params;

use super::sql::Sql;
use super::{Sanction, SanctionKind, Store, StoreError};

const SIGHTING_LIFE_S: i64 = 7 * DAY_S;
const SIGHTINGS_PER_ACCOUNT_MAX: u32 = 8;
/// Others share the address and have done nothing, so it is watched no longer than this, whatever the sanction's term.
const WATCH_S_MAX: i64 = DAY_S;
/// Keeps one call of [`Store::forget_addresses`] from holding up the store.
const FORGOTTEN_PER_CALL_MAX: u32 = 2000;
const PROBATION_REASON: &str = "A player on the same network was banned or muted before this account was made.";

impl Store {
    /// Notes that an account signs in from an address, and gives the probation that this has brought it, if any.
    /// Writes nothing if that was known within the last day.
    pub(crate) fn sight(&mut self, account: AccountId, from: IpAddr, now: Now) -> Result<Option<Sanction>, StoreError> {
        let address = self.address_hash(from)?;
        let sql = "SELECT seen_run FROM sightings WHERE account = ? AND address = ?";
        let seen_run: Option<i64> = self.db.row(sql, params![account, address], |row| row.get(0))?;
        if seen_run.is_some_and(|seen_run| now.run_s < seen_run + DAY_S) {
            return Ok(None);
        }
        self.transaction(|store| {
            let sql = "DELETE FROM sightings WHERE account = ?1 AND address IN (SELECT address FROM sightings
                       WHERE account = ?1 AND address != ?2 ORDER BY seen_run DESC LIMIT -1 OFFSET ?3 - 1)";
            store.db.run(sql, params![account, address, SIGHTINGS_PER_ACCOUNT_MAX])?;
            store.db.run("REPLACE INTO sightings VALUES (?, ?, ?)", params![account, address, now.run_s])?;
            store.put_on_probation(account, Some(address), now)
        })
    }

    /// For an account that is online, and so still where it last signed in from.
    pub(crate) fn renew_sighting(&mut self, account: AccountId, now: Now) -> Result<(), StoreError> {
        let sql = "UPDATE sightings SET seen_run = ?2 WHERE account = ?1 AND seen_run <= ?2 - ?3
                   AND seen_run = (SELECT max(seen_run) FROM sightings WHERE account = ?1)";
        self.write(|db| db.run(sql, params![account, now.run_s, DAY_S]).map(drop))
    }

    /// The other accounts that have been at one of this account's addresses, the newest first.
    pub fn sharing_an_address(&self, account: AccountId, count: u32) -> Result<Vec<AccountId>, StoreError> {
        let sql = "SELECT DISTINCT other.account FROM sightings AS own JOIN sightings AS other USING (address)
                   WHERE own.account = ?1 AND other.account != ?1 ORDER BY other.account DESC LIMIT ?2";
        Ok(self.db.rows(sql, [account, count], |row| row.get(0))?)
    }

    /// Within a transaction.
    pub(super) fn watch_addresses(&mut self, sanction: &Sanction, now: Now) -> Result<(), StoreError> {
        let ends = now.after(sanction.ends.map_or(WATCH_S_MAX, |ends| now.seconds_until(ends).min(WATCH_S_MAX)));
        let sql = "REPLACE INTO watched_addresses
                   SELECT address, account, ?, (SELECT max(id) FROM accounts), ?, ? FROM sightings WHERE account = ?";
        self.db.run(sql, params![sanction.kind.column(), ends.run_s, ends.unix_s, sanction.account])?;
        Ok(())
    }

    /// Within a transaction. Gives the accounts whose probation this has ended: those that no other sanction holds.
    pub(super) fn unwatch_addresses(
        &mut self,
        cause: AccountId,
        kind: SanctionKind,
        now: Now,
    ) -> Result<Vec<AccountId>, StoreError> {
        if self.db.run("DELETE FROM watched_addresses WHERE cause = ? AND kind = ?", params![cause, kind.column()])?
            == 0
        {
            return Ok(Vec::new());
        }
        let mut freed = Vec::new();
        for account in
            self.db.rows("DELETE FROM sanctions WHERE cause = ? RETURNING account", [cause], |row| row.get(0))?
        {
            if self.put_on_probation(account, None, now)?.is_none() {
                freed.push(account);
            }
        }
        Ok(freed)
    }

    /// For the longest watch on one of the account's addresses, or on any. None if that changes nothing.
    fn put_on_probation(
        &mut self,
        account: AccountId,
        address: Option<i64>,
        now: Now,
    ) -> Result<Option<Sanction>, StoreError> {
        let sql = "INSERT INTO sanctions SELECT account, 'probation', ?1, ends_run, ends_at, cause
                   FROM sightings JOIN watched_addresses USING (address)
                   WHERE account = ?2 AND address = coalesce(?3, address) AND account > last_account AND ends_run > ?4
                   ORDER BY ends_run DESC LIMIT 1
                   ON CONFLICT DO UPDATE SET ends_run = excluded.ends_run, ends_at = excluded.ends_at,
                       cause = excluded.cause WHERE excluded.ends_run > ends_run
                   RETURNING ends_run, ends_at";
        let read = |row: &rusqlite::Row| Ok(Moment { run_s: row.get(0)?, unix_s: row.get(1)? });
        let ends = self.db.rows(sql, params![PROBATION_REASON, account, address, now.run_s], read)?.pop();
        Ok(ends.map(|_| Sanction { account, kind: SanctionKind::Probation, reason: PROBATION_REASON.into(), ends }))
    }

    pub(crate) fn forget_addresses(&mut self, now: Now) -> Result<(), StoreError> {
        self.write(|db| {
            let sql = "DELETE FROM sightings WHERE (account, address) IN
                       (SELECT account, address FROM sightings WHERE seen_run <= ? LIMIT ?)";
            db.run(sql, params![now.run_s - SIGHTING_LIFE_S, FORGOTTEN_PER_CALL_MAX])?;
            db.run("DELETE FROM watched_addresses WHERE ends_run <= ?", [now.run_s]).map(drop)
        })
    }

    fn address_hash(&self, address: IpAddr) -> Result<i64, StoreError> {
        let key: Vec<u8> = self.db.value("SELECT key FROM address_key", [])?;
        let hash = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key), address.to_string().as_bytes());
        Ok(i64::from_le_bytes(*hash.as_ref().first_chunk().expect("32 bytes")))
    }
}
