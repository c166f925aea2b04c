//! Friends, requests to be friends, and blocks.

use std::collections::BTreeMap;

use pulsegate_wire::protocol::friends::{Contacts, Friend, Presence};
use pulsegate_wire::protocol::guilds::GuildId;
use pulsegate_wire::protocol::profile::Player;
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::{Connection, Result, params};

use super::calls::ContactChange;
use super::profiles::{player, read_player};
use super::results::to_json;
use super::sql::{Denied, Sql, refused};
use super::{Store, StoreError, guilds, profiles};

/// A player's friends and own requests together.
const FRIENDS_MAX: u32 = 200;
const INCOMING_MAX: u32 = 100;
const BLOCKED_MAX: u32 = 200;

const ASKED: &str = "asked";
const FRIEND: &str = "friend";
const BLOCKED: &str = "blocked";

/// What someone who wants to watch must not be shown of some accounts.
#[derive(Debug, Default)]
pub struct Vetting {
    /// Those whose accounts no longer exist.
    pub deleted: Vec<AccountId>,
    /// What the others are called now.
    pub names: BTreeMap<AccountId, String>,
    /// Those who have blocked the viewer, or whom the viewer has.
    pub blocked: Vec<AccountId>,
}

impl Store {
    /// Finds which of `accounts` are deleted, and which have a block with `viewer`.
    pub fn vet(&self, viewer: AccountId, accounts: &[AccountId]) -> Result<Vetting, StoreError> {
        let deleted = profiles::deleted_among(&self.db, accounts)?;
        let sql = "SELECT id, name FROM accounts WHERE id IN (SELECT value FROM json_each(?))";
        let names = self.db.rows(sql, [to_json(&accounts)], |row| row.try_into())?.into_iter().collect();
        Ok(Vetting { deleted, names, blocked: blocked_among(&self.db, viewer, accounts)? })
    }
}

pub(super) fn read(db: &Connection, account: AccountId) -> Result<Contacts> {
    let own = "SELECT id, name FROM contacts JOIN accounts ON id = other WHERE account = ? AND kind = ?
               ORDER BY name COLLATE NOCASE";
    let others = "SELECT id, name FROM contacts JOIN accounts ON id = account WHERE other = ? AND kind = ?
                  ORDER BY name COLLATE NOCASE";
    let list = |sql, kind| db.rows(sql, params![account, kind], read_player);
    let friend = |Player { account, name }| Friend { account, name, presence: Presence::Offline };
    Ok(Contacts {
        friends: list(own, FRIEND)?.into_iter().map(friend).collect(),
        incoming: list(others, ASKED)?,
        outgoing: list(own, ASKED)?,
        blocked: list(own, BLOCKED)?,
    })
}

/// Gives the guild, if any, whose invitation or application a block has ended.
pub(super) fn change(
    db: &Connection,
    by: AccountId,
    other: AccountId,
    change: ContactChange,
) -> Result<Option<GuildId>, Denied> {
    if by == other {
        return Err(refused(Refusal::NOT_ALLOWED, "That is you."));
    }
    // One whose account is gone may still be on show, and can be dismissed.
    match change {
        ContactChange::Befriend => befriend(db, by, &player(db, other)?)?,
        ContactChange::Unfriend => unfriend(db, by, other)?,
        ContactChange::Block => {
            let other = player(db, other)?;
            if count(db, by, BLOCKED)? >= BLOCKED_MAX && !holds(db, by, other.account, BLOCKED)? {
                return Err(refused(Refusal::FULL, format!("You can block at most {BLOCKED_MAX} players.")));
            }
            unfriend(db, by, other.account)?;
            set(db, by, other.account, BLOCKED)?;
            return Ok(guilds::drop_request_between(db, by, other.account)?);
        }
        ContactChange::Unblock => {
            db.run("DELETE FROM contacts WHERE (account, other, kind) = (?, ?, ?)", params![by, other, BLOCKED])?;
        }
    }
    Ok(None)
}

fn befriend(db: &Connection, by: AccountId, other: &Player) -> Result<(), Denied> {
    if !blocked_among(db, by, &[other.account])?.is_empty() {
        return Err(refused(Refusal::BLOCKED, format!("There is a block between you and {}.", other.name)));
    }
    if holds(db, by, other.account, FRIEND)? || holds(db, by, other.account, ASKED)? {
        return Ok(());
    }
    if count(db, by, FRIEND)? + count(db, by, ASKED)? >= FRIENDS_MAX {
        return Err(refused(Refusal::FULL, format!("You can have at most {FRIENDS_MAX} friends and open requests.")));
    }
    if holds(db, other.account, by, ASKED)? {
        set(db, other.account, by, FRIEND)?;
        return Ok(set(db, by, other.account, FRIEND)?);
    }
    let sql = "SELECT count(*) FROM contacts WHERE other = ? AND kind = ?";
    if db.value::<u32>(sql, params![other.account, ASKED])? >= INCOMING_MAX {
        return Err(refused(Refusal::FULL, format!("{} has too many open requests.", other.name)));
    }
    Ok(set(db, by, other.account, ASKED)?)
}

/// Those of `others` with a block between them and `account`, whoever made it.
pub(super) fn blocked_among(db: &Connection, account: AccountId, others: &[AccountId]) -> Result<Vec<AccountId>> {
    let sql = "SELECT value FROM json_each(?1)
               WHERE EXISTS (SELECT 1 FROM contacts WHERE (account, other, kind) = (?2, value, ?3))
               OR EXISTS (SELECT 1 FROM contacts WHERE (account, other, kind) = (value, ?2, ?3))";
    db.rows(sql, params![to_json(&others), account, BLOCKED], |row| row.get(0))
}

pub(super) fn has_asked(db: &Connection, account: AccountId, other: AccountId) -> Result<bool> {
    holds(db, account, other, ASKED)
}

fn unfriend(db: &Connection, one: AccountId, other: AccountId) -> Result<()> {
    let sql = "DELETE FROM contacts WHERE account = ? AND other = ? AND kind != ?";
    db.run(sql, params![one, other, BLOCKED])?;
    db.run(sql, params![other, one, BLOCKED]).map(drop)
}

fn set(db: &Connection, account: AccountId, other: AccountId, kind: &str) -> Result<()> {
    db.run("REPLACE INTO contacts VALUES (?, ?, ?)", params![account, other, kind]).map(drop)
}

fn holds(db: &Connection, account: AccountId, other: AccountId, kind: &str) -> Result<bool> {
    db.value("SELECT count(*) FROM contacts WHERE (account, other, kind) = (?, ?, ?)", params![account, other, kind])
}

fn count(db: &Connection, account: AccountId, kind: &str) -> Result<u32> {
    db.value("SELECT count(*) FROM contacts WHERE account = ? AND kind = ?", params![account, kind])
}
