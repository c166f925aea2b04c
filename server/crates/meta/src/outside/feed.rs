//! Results, wallets' changes and deleted accounts, in the order in which they were committed.

use std::fmt;

use pulsegate_store::store::{SavedResult, Sql};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::malformed;
use crate::Tx;

/// A page ends with the event that takes it past this.
const PAGE_BYTES: usize = 256 * 1024;

/// What an event of the feed is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// A match's result has been saved.
    Result,
    /// A balance has changed.
    Wallet,
    /// An account is gone, and its wallet's events with it.
    AccountDeleted,
}

impl EventKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Result, Self::Wallet, Self::AccountDeleted];
}

/// A place in the feed, which is a string in JSON. The default is its beginning.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Cursor {
    /// The last ids that have been passed, in the tables `feed` and `ledger`.
    feed: i64,
    ledger: i64,
}

impl Cursor {
    pub(super) fn end(db: &Connection) -> rusqlite::Result<Self> {
        let last = |table| db.value("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?", [table]);
        Ok(Self { feed: last("feed")?, ledger: last("ledger")? })
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}", self.feed, self.ledger)
    }
}

impl From<Cursor> for String {
    fn from(cursor: Cursor) -> Self {
        cursor.to_string()
    }
}

impl TryFrom<String> for Cursor {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        let ids = text.split_once('-').and_then(|(feed, ledger)| feed.parse().ok().zip(ledger.parse().ok()));
        ids.map(|(feed, ledger)| Self { feed, ledger }).ok_or_else(|| malformed("That is not a cursor of the feed."))
    }
}

impl FromSql for Cursor {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        String::column_result(value)?.try_into().map_err(FromSqlError::other)
    }
}

/// A stretch of the feed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FeedPage {
    /// Oldest first. Each has an `id` of its own and a `kind`.
    pub events: Vec<Value>,
    /// Where to go on.
    pub next: Cursor,
    /// Whether to ask again at once. That can be so with few events, or none.
    pub more: bool,
}

/// A row of the table `feed`.
struct Mark {
    id: i64,
    is_result: bool,
    subject: u32,
    ledger: i64,
}

impl Tx<'_> {
    /// The events of these kinds among the next `count` after a cursor. `count` is from 1 to 1,000.
    pub fn feed(&mut self, after: Cursor, kinds: &[EventKind], count: u32) -> Result<FeedPage, Refusal> {
        let end = self.sql(Cursor::end)?;
        if after.feed > end.feed || after.ledger > end.ledger {
            let reason = "That cursor is past the feed's end. It is another server's, or a backup has been restored.";
            return Err(Refusal::new("bad_cursor", reason));
        }
        if !(1..=1000).contains(&count) {
            return Err(malformed("`count` is from 1 to 1000."));
        }
        self.feed_between(after, end, kinds, count)
    }

    pub(super) fn feed_between(
        &mut self,
        after: Cursor,
        end: Cursor,
        kinds: &[EventKind],
        count: u32,
    ) -> Result<FeedPage, Refusal> {
        let read_mark = |row: &Row| {
            let (id, is_result, subject, ledger) = row.try_into()?;
            Ok(Mark { id, is_result, subject, ledger })
        };
        let sql = "SELECT id, kind = 'result', subject, ledger FROM feed WHERE id > ? AND id <= ? ORDER BY id LIMIT ?";
        let marks = self.sql(|db| db.rows(sql, params![after.feed, end.feed, count + 1], read_mark))?;
        let sql = "SELECT id, account, currency, change, balance, reason, at FROM ledger
                   WHERE id > ? AND id <= ? ORDER BY id LIMIT ?";
        let wanted = if kinds.contains(&EventKind::Wallet) { count + 1 } else { 0 };
        let changes = self.sql(|db| db.rows(sql, params![after.ledger, end.ledger, wanted], wallet_event))?;

        let (mut marks, mut changes) = (marks.into_iter().peekable(), changes.into_iter().peekable());
        let (mut events, mut next, mut bytes) = (Vec::new(), after, 0);
        for _ in 0..count {
            let before_mark = marks.peek().map_or(i64::MAX, |mark| mark.ledger);
            let event = if let Some((id, event)) = changes.next_if(|(id, _)| *id <= before_mark) {
                next.ledger = id;
                Some(event)
            } else if let Some(mark) = marks.next() {
                next = Cursor { feed: mark.id, ledger: next.ledger.max(mark.ledger) };
                self.marked_event(&mark, kinds)?
            } else {
                break;
            };
            bytes += event.as_ref().map_or(0, |event| event.to_string().len());
            events.extend(event);
            if bytes > PAGE_BYTES {
                break;
            }
        }
        let more = marks.peek().is_some() || changes.peek().is_some();
        Ok(FeedPage { events, next: if more { next } else { end }, more })
    }

    fn marked_event(&mut self, mark: &Mark, kinds: &[EventKind]) -> Result<Option<Value>, Refusal> {
        let kind = if mark.is_result { EventKind::Result } else { EventKind::AccountDeleted };
        if !kinds.contains(&kind) {
            return Ok(None);
        }
        if !mark.is_result {
            return Ok(Some(
                json!({ "id": format!("deleted-{}", mark.subject), "kind": kind, "account": mark.subject }),
            ));
        }
        let id = format!("result-{}", mark.subject);
        let saved = self.sql(|db| SavedResult::read(db, mark.subject))?;
        Ok(saved.map(|saved| json!({ "id": id, "kind": kind, "unix_s": saved.saved_unix_s, "result": saved.result })))
    }
}

fn wallet_event(row: &Row) -> rusqlite::Result<(i64, Value)> {
    let (id, account, currency, change, balance, reason, unix_s): (i64, AccountId, String, i64, i64, String, i64) =
        row.try_into()?;
    let event = json!({
        "id": format!("wallet-{id}"),
        "kind": EventKind::Wallet,
        "unix_s": unix_s,
        "account": account,
        "currency": currency,
        "change": change,
        "balance": balance,
        "reason": reason,
    });
    Ok((id, event))
}
