//! Bans and mutes.

use pulsegate_shared::protocol::{AccountId, Refusal};
use rusqlite::{Row, params};
use serde::Serialize;

use super::sql::Sql;
use super::{Store, StoreError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SanctionKind {
    Ban,
    Mute,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Sanction {
    pub account: AccountId,
    pub kind: SanctionKind,
    pub reason: String,
    /// None if it lasts until it is lifted.
    pub ends_unix_s: Option<i64>,
}

impl SanctionKind {
    fn column(self) -> &'static str {
        match self {
            Self::Ban => "ban",
            Self::Mute => "mute",
        }
    }
}

impl Sanction {
    /// What the player is told. None once it is over.
    pub fn refusal(&self, unix_s: i64) -> Option<Refusal> {
        let term = match self.ends_unix_s.map(|ends| ends - unix_s) {
            Some(..=0) => return None,
            Some(seconds) => format!("for {}", spoken(seconds)),
            None => "until further notice".into(),
        };
        let (code, state) = match self.kind {
            SanctionKind::Ban => (Refusal::BANNED, "This account is banned"),
            SanctionKind::Mute => (Refusal::MUTED, "You are muted"),
        };
        Some(Refusal::new(code, format!("{state} {term}. Reason: {}", self.reason)))
    }
}

/// Rounded up, so that nobody is told to come back too soon.
fn spoken(seconds: i64) -> String {
    let (unit_s, unit) = match seconds {
        ..60 => (1, "second"),
        60..3541 => (60, "minute"),
        3541..169_201 => (3600, "hour"),
        _ => (86_400, "day"),
    };
    let count = (seconds + unit_s - 1) / unit_s;
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

impl Store {
    /// Replaces the account's sanction of that kind.
    pub fn impose(&mut self, sanction: &Sanction) -> Result<(), StoreError> {
        let Sanction { account, kind, reason, ends_unix_s } = sanction;
        let values = params![account, kind.column(), reason, ends_unix_s];
        self.write(|db| db.run("REPLACE INTO sanctions VALUES (?, ?, ?, ?)", values).map(drop))
    }

    /// False if none was in force.
    pub fn lift(&mut self, account: AccountId, kind: SanctionKind, unix_s: i64) -> Result<bool, StoreError> {
        let sql = "DELETE FROM sanctions WHERE account = ? AND kind = ? AND coalesce(ends_at > ?, 1)";
        self.write(|db| Ok(db.run(sql, params![account, kind.column(), unix_s])? > 0))
    }

    /// All that are in force.
    pub fn sanctions(&self, unix_s: i64) -> Result<Vec<Sanction>, StoreError> {
        Ok(self.db.rows("SELECT * FROM sanctions WHERE coalesce(ends_at > ?, 1)", [unix_s], read)?)
    }

    pub fn sanctions_of(&self, account: AccountId, unix_s: i64) -> Result<Vec<Sanction>, StoreError> {
        let sql = "SELECT * FROM sanctions WHERE account = ? AND coalesce(ends_at > ?, 1)";
        Ok(self.db.rows(sql, params![account, unix_s], read)?)
    }

    pub(crate) fn refuse_if_banned(&self, account: AccountId, unix_s: i64) -> Result<(), Refusal> {
        let ban = self.sanctions_of(account, unix_s)?.into_iter().find(|sanction| sanction.kind == SanctionKind::Ban);
        ban.and_then(|ban| ban.refusal(unix_s)).map_or(Ok(()), Err)
    }
}

fn read(row: &Row) -> rusqlite::Result<Sanction> {
    let is_ban = row.get::<_, String>("kind")? == SanctionKind::Ban.column();
    Ok(Sanction {
        account: row.get("account")?,
        kind: if is_ban { SanctionKind::Ban } else { SanctionKind::Mute },
        reason: row.get("reason")?,
        ends_unix_s: row.get("ends_at")?,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_term_is_rounded_up_in_the_unit_that_suits_it() {
        let terms = [1, 59, 60, 599, 3599, 3601, 86_399, 604_799].map(super::spoken);
        let expected = ["1 second", "59 seconds", "1 minute", "10 minutes", "1 hour", "2 hours", "24 hours", "7 days"];
        assert_eq!(terms, expected);
    }
}
