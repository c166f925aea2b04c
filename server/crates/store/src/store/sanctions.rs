//! Bans, mutes and probations.

use pulsegate_base::clock::{Moment, Now};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::sql::Sql;
use super::{Store, StoreError};

/// What a sanction keeps an account from. An account has at most one of each kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SanctionKind {
    /// The account may not sign in or play.
    Ban,
    /// The account may play, but not chat.
    Mute,
    /// Of an account that is new at the address of a banned or muted one. No operator imposes it.
    Probation,
}

/// A ban, mute or probation of one account.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sanction {
    /// Whom it is imposed on.
    pub account: AccountId,
    /// What it keeps them from.
    pub kind: SanctionKind,
    /// Why it was imposed, in words for people.
    pub reason: String,
    /// None if it lasts until it is lifted.
    pub ends: Option<Moment>,
}

impl SanctionKind {
    pub(super) fn column(self) -> &'static str {
        match self {
            Self::Ban => "ban",
            Self::Mute => "mute",
            Self::Probation => "probation",
        }
    }
}

impl Sanction {
    /// Whether it is in force at `now`: it has no end, or that is still to come.
    pub fn holds(&self, now: Now) -> bool {
        self.ends.is_none_or(|ends| now.seconds_until(ends) > 0)
    }

    /// What the player is told. None unless it holds.
    pub fn refusal(&self, now: Now) -> Option<Refusal> {
        let term = match self.ends.map(|ends| now.seconds_until(ends)) {
            Some(..=0) => return None,
            Some(seconds) => format!("for {}", spoken(seconds)),
            None => "until further notice".into(),
        };
        let (code, state) = match self.kind {
            SanctionKind::Ban => (Refusal::BANNED, "This account is banned"),
            SanctionKind::Mute => (Refusal::MUTED, "You are muted"),
            SanctionKind::Probation => (Refusal::PROBATION, "You cannot chat, invite or play rated matches"),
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
    /// Replaces the account's sanction of that kind, and puts later accounts at its addresses on probation.
    pub fn impose(&mut self, sanction: &Sanction, now: Now) -> Result<(), StoreError> {
        let Sanction { account, kind, reason, ends } = sanction;
        let values = params![account, kind.column(), reason, ends.map(|it| it.run_s), ends.map(|it| it.unix_s)];
        self.transaction(|store| {
            store.db.run("REPLACE INTO sanctions VALUES (?, ?, ?, ?, ?, NULL)", values)?;
            store.watch_addresses(sanction, now)
        })
    }

    /// Gives what has ended: this sanction, if it held, and the probations that it had brought about.
    pub fn lift(
        &mut self,
        account: AccountId,
        kind: SanctionKind,
        now: Now,
    ) -> Result<Vec<(AccountId, SanctionKind)>, StoreError> {
        if !self.sanctions_of(account, now)?.iter().any(|sanction| sanction.kind == kind) {
            return Ok(Vec::new());
        }
        self.transaction(|store| {
            store.db.run("DELETE FROM sanctions WHERE account = ? AND kind = ?", params![account, kind.column()])?;
            let freed = store.unwatch_addresses(account, kind, now)?;
            Ok(freed.into_iter().map(|other| (other, SanctionKind::Probation)).chain([(account, kind)]).collect())
        })
    }

    /// All that hold, or would if the wall clock were set back.
    pub fn sanctions(&self) -> Result<Vec<Sanction>, StoreError> {
        Ok(self.db.rows("SELECT * FROM sanctions", [], read)?)
    }

    /// Those that hold.
    pub fn sanctions_of(&self, account: AccountId, now: Now) -> Result<Vec<Sanction>, StoreError> {
        let all = self.db.rows("SELECT * FROM sanctions WHERE account = ?", [account], read)?;
        Ok(all.into_iter().filter(|sanction| sanction.holds(now)).collect())
    }

    pub(crate) fn refuse_if_banned(&self, account: AccountId, now: Now) -> Result<(), Refusal> {
        let ban = self.sanctions_of(account, now)?.into_iter().find(|sanction| sanction.kind == SanctionKind::Ban);
        ban.and_then(|ban| ban.refusal(now)).map_or(Ok(()), Err)
    }

    pub(crate) fn forget_sanctions(&mut self, now: Now) -> Result<(), StoreError> {
        self.write(|db| db.run("DELETE FROM sanctions WHERE ends_run <= ?", [now.run_s]).map(drop))
    }
}

fn read(row: &Row) -> rusqlite::Result<Sanction> {
    let kind = match row.get_ref("kind")?.as_str()? {
        "ban" => SanctionKind::Ban,
        "mute" => SanctionKind::Mute,
        _ => SanctionKind::Probation,
    };
    let ends = Option::zip(row.get("ends_run")?, row.get("ends_at")?).map(|(run_s, unix_s)| Moment { run_s, unix_s });
    Ok(Sanction { account: row.get("account")?, kind, reason: row.get("reason")?, ends })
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
