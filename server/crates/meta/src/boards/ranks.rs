//! Reading a board. It takes the rows that it gives and some tallies, and never the rest of the board.

use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::boards::{BoardPage, BoardRow, BoardView};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::{Connection, Result, Row, params};
use serde_json::{Value, json};

use super::periods::{NEVER, Stored};
use crate::Tx;

/// As in the table `board_shifts`.
const SHIFTS: [u32; 7] = [0, 8, 16, 24, 32, 40, 48];
const TOP_SHIFT: u32 = 48;

/// An entry's place and account, by which a board is sorted.
pub(super) type Position = (i64, AccountId);
pub(super) const BEFORE_ALL: Position = (i64::MIN, 0);

impl Tx<'_> {
    /// Some rows of a board as `viewer` sees them: in the present period, or up to 4 before it.
    pub fn board(
        &mut self,
        board: &str,
        view: BoardView,
        viewer: Option<AccountId>,
        periods_ago: u8,
    ) -> std::result::Result<BoardPage, Refusal> {
        let span = self.span(board, periods_ago)?;
        let page = span.stored.map(|period| self.sql(|db| page(db, period, view, viewer))).transpose()?;
        let date = |unix_s: i64| (unix_s.abs() < NEVER).then_some(unix_s);
        Ok(BoardPage { starts_unix_s: date(span.starts), ends_unix_s: date(span.ends), ..page.unwrap_or_default() })
    }
}

fn page(db: &Connection, period: Stored, view: BoardView, viewer: Option<AccountId>) -> Result<BoardPage> {
    let sql = "SELECT place, account FROM board_entries WHERE account = ? AND period = ?";
    let own: Option<Position> = db.row(sql, params![viewer, period.id], position)?;
    let named = |((place, account), rank): (Position, u32)| {
        let name = db.value("SELECT name FROM accounts WHERE id = ?", [account])?;
        Ok(BoardRow { rank, account, name, score: place * period.sign })
    };
    let positions = match (view, own) {
        (BoardView::Friends, _) => {
            let friends = friends(db, period.id, viewer)?;
            let rank = |own: &Position| 1 + friends.partition_point(|other| other.0 < own.0) as u32;
            let rows = friends.iter().map(|it| named((*it, rank(it)))).collect::<Result<Vec<_>>>()?;
            let mine = rows.iter().find(|row| Some(row.account) == viewer).cloned();
            return Ok(BoardPage { total: rows.len() as u32, rows, mine, ..BoardPage::default() });
        }
        (BoardView::AroundMe, Some(own)) => around(db, period.id, own)?,
        _ => after(db, period.id, BEFORE_ALL, BoardPage::TOP_LEN)?,
    };
    Ok(BoardPage {
        rows: ranked(db, period.id, positions)?.into_iter().map(named).collect::<Result<_>>()?,
        mine: own.map(|own| named((own, rank(db, period.id, own.0)?))).transpose()?,
        total: holders(db, period.id, TOP_SHIFT, i64::MIN, i64::MAX)?,
        ..BoardPage::default()
    })
}

fn position(row: &Row) -> Result<Position> {
    row.try_into()
}

pub(super) fn after(db: &Connection, period: i64, (place, account): Position, count: u32) -> Result<Vec<Position>> {
    let sql = "SELECT place, account FROM board_entries WHERE period = ? AND (place, account) > (?, ?)
               ORDER BY place, account LIMIT ?";
    db.rows(sql, params![period, place, account, count], position)
}

fn around(db: &Connection, period: i64, own: Position) -> Result<Vec<Position>> {
    let others = BoardPage::AROUND_LEN - 1;
    let below = after(db, period, own, others)?;
    // Near the bottom, more of those above fill the page.
    let above_len = (others / 2).max(others - below.len() as u32);
    let sql = "SELECT place, account FROM board_entries WHERE period = ? AND (place, account) < (?, ?)
               ORDER BY place DESC, account DESC LIMIT ?";
    let above = db.rows(sql, params![period, own.0, own.1, above_len], position)?;
    Ok(above.into_iter().rev().chain([own]).chain(below).take(BoardPage::AROUND_LEN as usize).collect())
}

fn friends(db: &Connection, period: i64, viewer: Option<AccountId>) -> Result<Vec<Position>> {
    // CROSS JOIN makes SQLite begin with the friends, and not with the board.
    let sql = "SELECT place, account
               FROM (SELECT other AS id FROM contacts WHERE account = ?1 AND kind = 'friend' UNION SELECT ?1)
               CROSS JOIN board_entries ON account = id AND period = ?2 ORDER BY place, account";
    db.rows(sql, params![viewer, period], position)
}

/// `positions` follow each other on the board.
pub(super) fn ranked(db: &Connection, period: i64, positions: Vec<Position>) -> Result<Vec<(Position, u32)>> {
    let mut ranked: Vec<(Position, u32)> = Vec::new();
    for position in positions {
        let rank = match ranked.last() {
            None => rank(db, period, position.0)?,
            Some(&((place, _), rank)) if place == position.0 => rank,
            Some(&((place, _), rank)) => rank + holders(db, period, 0, place, place + 1)?,
        };
        ranked.push((position, rank));
    }
    Ok(ranked)
}

/// A better place shares some leading bytes with this one, and has a lower byte next. Each shift counts those of one byte.
fn rank(db: &Connection, period: i64, place: i64) -> Result<u32> {
    SHIFTS.into_iter().try_fold(1, |rank, shift| {
        let prefix = place >> shift;
        let first = if shift == TOP_SHIFT { i64::MIN } else { prefix & !0xff };
        Ok(rank + holders(db, period, shift, first, prefix)?)
    })
}

fn holders(db: &Connection, period: i64, shift: u32, first: i64, end: i64) -> Result<u32> {
    let sql = "SELECT coalesce(sum(holders), 0) FROM board_tallies
               WHERE period = ? AND shift = ? AND prefix >= ? AND prefix < ?";
    db.value(sql, params![period, shift, first, end])
}

pub(super) fn export(tx: &mut Tx, account: AccountId) -> std::result::Result<Value, Refusal> {
    let sql = "SELECT board, nullif(starts, -?2), nullif(ends, ?2), place * sign
               FROM board_entries JOIN board_periods ON id = period WHERE account = ?1 ORDER BY board, ends";
    let entry = |row: &Row| {
        let (board, starts, ends, score): (String, Option<i64>, Option<i64>, i64) = row.try_into()?;
        Ok(json!({ "board": board, "starts_unix_s": starts, "ends_unix_s": ends, "score": score }))
    };
    tx.sql(|db| db.rows(sql, params![account, NEVER], entry)).map(Value::Array)
}
