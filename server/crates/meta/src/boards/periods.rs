//! Which period a date falls in.
//!
//! Scores go by the wall clock, so that a new week begins on time. That can be undone: see `closing.rs`. But no score
//! goes to a period that has closed, or to one before the oldest that has.

use pulsegate_base::clock::{DAY_S, Moment, Now};
use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::Refusal;
use rusqlite::{Connection, Result, params};

use super::Board;
use crate::Tx;

/// A closed period is kept for as long as this many last, so it can be read as many periods later.
pub(super) const PERIODS_KEPT: u8 = 4;
/// The end of [`Period::Forever`], and negated its start. Sums of a few of these do not overflow.
pub(super) const NEVER: i64 = 1 << 58;
/// 5 January 1970.
const FIRST_MONDAY_S: i64 = 4 * DAY_S;

/// How often a board begins anew. Days begin at midnight UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Period {
    /// Every day.
    Daily,
    /// Every Monday.
    Weekly,
    /// Seasons of equal length, one after another. They also give days or weeks that begin at another hour.
    Season {
        /// When any one of them begins, in seconds since 1970 UTC.
        starts_unix_s: i64,
        /// How long each lasts.
        days: u16,
    },
    /// Never, so it pays nothing.
    Forever,
}

impl Period {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Daily => "daily",
            Self::Weekly => "weekly",
            Self::Season { .. } => "season",
            Self::Forever => "forever",
        }
    }

    fn around(self, unix_s: i64) -> (i64, i64) {
        let (origin, length) = match self {
            Self::Daily => (0, DAY_S),
            Self::Weekly => (FIRST_MONDAY_S, 7 * DAY_S),
            Self::Season { starts_unix_s, days } => (starts_unix_s, i64::from(days) * DAY_S),
            Self::Forever => (-NEVER, 2 * NEVER),
        };
        let starts = unix_s - (unix_s - origin).rem_euclid(length);
        (starts, starts + length)
    }
}

/// One period of one board.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub starts: i64,
    pub ends: i64,
    /// `None` until somebody scores in it.
    pub stored: Option<Stored>,
}

#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub id: i64,
    pub sign: i64,
    pub is_closed: bool,
}

/// Stored periods keep their dates when a board's [`Period`] changes, and new ones fit between them.
fn span_at(db: &Connection, board: &Board, unix_s: i64) -> Result<Span> {
    let sql = "SELECT starts, ends, id, sign, closed_run NOT NULL FROM board_periods
               WHERE board = ? AND ends > ? ORDER BY ends LIMIT 1";
    let next = db.row(sql, params![board.name, unix_s], |row| {
        let (starts, ends, id, sign, is_closed) = row.try_into()?;
        Ok(Span { starts, ends, stored: Some(Stored { id, sign, is_closed }) })
    })?;
    if let Some(span) = next.filter(|span| span.starts <= unix_s) {
        return Ok(span);
    }
    let (starts, ends) = board.period.around(unix_s);
    let sql = "SELECT max(ends) FROM board_periods WHERE board = ? AND ends <= ?";
    let last_end: Option<i64> = db.value(sql, params![board.name, unix_s])?;
    let (starts, ends) = (starts.max(last_end.unwrap_or(starts)), ends.min(next.map_or(ends, |next| next.starts)));
    Ok(Span { starts, ends, stored: None })
}

/// The period that takes scores now.
pub(super) fn present(db: &Connection, board: &Board, now: Now) -> Result<Span> {
    let sql = "SELECT starts FROM board_periods WHERE board = ? AND closed_run NOT NULL ORDER BY ends LIMIT 1";
    let oldest_closed = db.row(sql, [board.name], |row| row.get(0))?;
    let mut span = span_at(db, board, now.unix_s.max(oldest_closed.unwrap_or(now.unix_s)))?;
    while span.stored.is_some_and(|stored| stored.is_closed) {
        span = span_at(db, board, span.ends)?;
    }
    Ok(span)
}

/// Like [`present`], and gives it a row if it has none.
pub(super) fn open(db: &Connection, board: &Board, now: Now) -> Result<Stored> {
    let Span { starts, ends, stored } = present(db, board, now)?;
    if let Some(stored) = stored {
        return Ok(stored);
    }
    let ends_run = now.run_s + seconds_until(now, ends).min(ends - starts);
    let sql = "INSERT INTO board_periods (board, starts, ends, ends_run, sign) VALUES (?, ?, ?, ?, ?) RETURNING id";
    let id = db.value(sql, params![board.name, starts, ends, ends_run, board.sign])?;
    Ok(Stored { id, sign: board.sign, is_closed: false })
}

/// By the wall clock, but a jump ahead since the server's start does not count.
pub(super) fn seconds_until(now: Now, unix_s: i64) -> i64 {
    now.seconds_until(Moment { run_s: 4 * NEVER, unix_s })
}

impl Tx<'_> {
    pub(super) fn span(&mut self, board: &str, periods_ago: u8) -> std::result::Result<Span, Refusal> {
        let (board, now) = (self.meta().board_named(board)?, self.now);
        let kept = if board.period == Period::Forever { 0 } else { PERIODS_KEPT };
        if periods_ago > kept {
            return Err(Refusal::new(Refusal::NOT_FOUND, format!("This board keeps {kept} past periods.")));
        }
        self.sql(|db| {
            (0..periods_ago).try_fold(present(db, board, now)?, |later, _| span_at(db, board, later.starts - 1))
        })
    }
}
