//! The end of a period: closing it, paying its winners once, and deleting it later. Each round does a bounded share.
//!
//! Paying cannot be undone, so the wall clock's word is not enough for it. Running time must agree, or else the wall
//! clock must have been past the end at the server's start, and stay there for [`TRUST_AFTER_S`].

use pulsegate_base::clock::Now;
use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::{Connection, Row, params};
use serde::Serialize;

use super::Board;
use super::periods::{self, PERIODS_KEPT};
use super::ranks::{self, BEFORE_ALL, Position};
use crate::{Mail, Tx};

/// Time for a wrong clock to be noticed and set right.
const TRUST_AFTER_S: i64 = 3600;
const RETRY_AFTER_S: i64 = 600;
/// For one period in one round.
const ENTRIES_MAX: u32 = 200;

/// A player's standing in a period that has closed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Winner {
    /// Whom to reward.
    pub account: AccountId,
    /// From 1. Ties share one.
    pub rank: u32,
    /// Their final score.
    pub score: i64,
    /// When the period ended, in seconds since 1970 UTC.
    pub ends_unix_s: i64,
}

/// A period that is over by the wall clock, and has not paid everyone yet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Unsettled {
    /// The board's name.
    pub board: &'static str,
    /// When the period ended, in seconds since 1970 UTC.
    pub ends_unix_s: i64,
    /// How long until it closes by itself. `None` once it has.
    pub closes_in_s: Option<i64>,
    /// How many are listed and not paid yet, counted up to 10,000.
    pub unpaid: u32,
    /// Why one of them could not be paid.
    pub problem: Option<String>,
}

/// A row of `board_periods`.
struct PeriodRow {
    id: i64,
    starts: i64,
    ends: i64,
    ends_run: i64,
    sign: i64,
    over_run: Option<i64>,
    early_run: Option<i64>,
    closed_run: Option<i64>,
    listed: Option<Position>,
}

impl PeriodRow {
    fn all(db: &Connection, board: &Board) -> rusqlite::Result<Vec<Self>> {
        db.rows("SELECT * FROM board_periods WHERE board = ? ORDER BY ends", [board.name], |row| {
            Ok(Self {
                id: row.get("id")?,
                starts: row.get("starts")?,
                ends: row.get("ends")?,
                ends_run: row.get("ends_run")?,
                sign: row.get("sign")?,
                over_run: row.get("over_run")?,
                early_run: row.get("early_run")?,
                closed_run: row.get("closed_run")?,
                listed: row.get::<_, Option<_>>("listed_place")?.zip(row.get("listed_account")?),
            })
        })
    }

    /// The running time at which it closes, if it is over by the wall clock.
    fn closes_run(&self, now: Now) -> i64 {
        self.ends_run.min(self.over_run.map_or(i64::MAX, |since| since + TRUST_AFTER_S)).max(now.run_s)
    }

    fn close(&self, db: &Connection, now: Now) -> rusqlite::Result<()> {
        let sql = "UPDATE board_periods SET closed_run = ?, listed_place = ?, listed_account = ? WHERE id = ?";
        db.run(sql, params![now.run_s, BEFORE_ALL.0, BEFORE_ALL.1, self.id]).map(drop)
    }

    /// For an open period: notes what the wall clock says of it, and acts on what it has said for long enough.
    fn watch(mut self, db: &Connection, board: &Board, now: Now) -> rusqlite::Result<()> {
        let since = |holds: bool, noted: Option<i64>| holds.then(|| noted.unwrap_or(now.run_s));
        let over_run = since(periods::seconds_until(now, self.ends) <= 0, self.over_run);
        let is_early = now.unix_s < self.starts && periods::present(db, board, now)?.starts < self.starts;
        let early_run = since(is_early, self.early_run);
        if (over_run, early_run) != (self.over_run, self.early_run) {
            let sql = "UPDATE board_periods SET over_run = ?, early_run = ? WHERE id = ?";
            db.run(sql, params![over_run, early_run, self.id])?;
            self.over_run = over_run;
        }
        if now.unix_s >= self.ends && self.closes_run(now) == now.run_s {
            self.close(db, now)?;
        } else if early_run.is_some_and(|since| now.run_s >= since + TRUST_AFTER_S) {
            // These were scored while the clock was ahead.
            let present = periods::open(db, board, now)?;
            for (place, account) in ranks::after(db, self.id, BEFORE_ALL, ENTRIES_MAX)? {
                board.enter(db, present, account, place * self.sign)?;
            }
            self.delete_some(db)?;
        }
        Ok(())
    }

    fn list_winners(&self, db: &Connection, from: Position, through_rank: u32) -> rusqlite::Result<()> {
        let mut winners = ranks::ranked(db, self.id, ranks::after(db, self.id, from, ENTRIES_MAX)?)?;
        winners.retain(|(_, rank)| *rank <= through_rank);
        for ((place, account), rank) in &winners {
            db.run("INSERT INTO board_winners VALUES (?, ?, ?, ?, 0, NULL)", params![account, self.id, rank, place])?;
        }
        let (place, account) = winners.get(ENTRIES_MAX as usize - 1).map(|(last, _)| *last).unzip();
        let sql = "UPDATE board_periods SET listed_place = ?, listed_account = ? WHERE id = ?";
        db.run(sql, params![place, account, self.id]).map(drop)
    }

    fn pay_some(&self, tx: &mut Tx, board: &Board) -> Result<(), Refusal> {
        let now = tx.now;
        let sql = "SELECT account, rank, place FROM board_winners WHERE period = ? AND due_run <= ?
                   ORDER BY due_run, rank LIMIT ?";
        let read = |row: &Row| {
            let (account, rank, place): (_, _, i64) = row.try_into()?;
            Ok(Winner { account, rank, score: place * self.sign, ends_unix_s: self.ends })
        };
        for winner in tx.sql(|db| db.rows(sql, params![self.id, now.run_s, ENTRIES_MAX], read))? {
            let paid = tx.attempt(|tx| board.pay(tx, &winner));
            tx.sql(|db| match paid {
                Ok(()) => db.run(
                    "DELETE FROM board_winners WHERE account = ? AND period = ?",
                    params![winner.account, self.id],
                ),
                Err(Refusal { reason, .. }) => {
                    tracing::warn!("the board {} cannot pay account {} yet: {reason}", board.name, winner.account);
                    let sql = "UPDATE board_winners SET due_run = ?, problem = ? WHERE account = ? AND period = ?";
                    db.run(sql, params![now.run_s + RETRY_AFTER_S, reason, winner.account, self.id])
                }
            })?;
        }
        Ok(())
    }

    /// Deletes the best entries, and the period itself with the last of them. One that still owes a prize stays.
    fn delete_some(&self, db: &Connection) -> rusqlite::Result<()> {
        if db.value("SELECT EXISTS (SELECT 1 FROM board_winners WHERE period = ?)", [self.id])? {
            return Ok(());
        }
        let entries = ranks::after(db, self.id, BEFORE_ALL, ENTRIES_MAX)?;
        for (_, account) in &entries {
            db.run("DELETE FROM board_entries WHERE account = ? AND period = ?", params![account, self.id])?;
        }
        if entries.len() < ENTRIES_MAX as usize {
            db.run("DELETE FROM board_periods WHERE id = ?", [self.id])?;
        }
        Ok(())
    }
}

impl Board {
    fn last_paid_rank(&self, tx: &Tx) -> u32 {
        let by_prize = self.prizes_now(tx).last().map_or(0, |prize| prize.through_rank);
        by_prize.max(self.on_close.as_ref().map_or(0, |(through_rank, _)| *through_rank))
    }

    fn pay(&self, tx: &mut Tx, winner: &Winner) -> Result<(), Refusal> {
        let prize = self.prizes_now(tx).into_iter().find(|prize| winner.rank <= prize.through_rank);
        if let Some(prize) = prize {
            let mail = Mail::new(format!("{}: rank {}", self.title, winner.rank));
            let mail =
                mail.text(format!("The period is over, and here is your prize. {}: {}.", self.unit, winner.score));
            tx.notify(winner.account, prize.currencies.iter().fold(mail, |mail, (name, n)| mail.currency(name, *n)))?;
        }
        match &self.on_close {
            Some((through_rank, reward)) if winner.rank <= *through_rank => reward(tx, winner),
            _ => Ok(()),
        }
    }

    fn settle(&self, tx: &mut Tx) -> Result<(), Refusal> {
        let now = tx.now;
        let periods = tx.sql(|db| {
            let mut open = PeriodRow::all(db, self)?.into_iter().filter(|period| period.closed_run.is_none());
            open.try_for_each(|period| period.watch(db, self, now))?;
            PeriodRow::all(db, self)
        });
        for period in periods? {
            let Some(closed_run) = period.closed_run else { continue };
            if let Some(from) = period.listed {
                let through_rank = self.last_paid_rank(tx);
                tx.sql(|db| period.list_winners(db, from, through_rank))?;
            } else if (now.run_s - closed_run) / i64::from(PERIODS_KEPT) >= period.ends - period.starts {
                tx.sql(|db| period.delete_some(db))?;
            }
            period.pay_some(tx, self)?;
        }
        Ok(())
    }
}

pub(super) fn settle(tx: &mut Tx) -> Result<(), Refusal> {
    for board in &tx.meta().boards {
        // One board's bug holds up no other.
        if let Err(refusal) = tx.attempt(|tx| board.settle(tx)) {
            tracing::warn!("the board {} cannot be settled now: {refusal}", board.name);
        }
    }
    Ok(())
}

impl Tx<'_> {
    /// For the console.
    pub fn unsettled_periods(&mut self) -> Result<Vec<Unsettled>, Refusal> {
        let (mut all, boards, now) = (Vec::new(), &self.meta().boards, self.now);
        let sql = "SELECT count(*), max(problem) FROM (SELECT problem FROM board_winners WHERE period = ? LIMIT 10000)";
        for board in boards {
            for period in self.sql(|db| PeriodRow::all(db, board))? {
                let (unpaid, problem) = self.sql(|db| db.query_one(sql, [period.id], |row| row.try_into()))?;
                let waits = period.closed_run.is_none() && now.unix_s >= period.ends;
                let closes_in_s = waits.then(|| period.closes_run(now) - now.run_s);
                if waits || unpaid > 0 {
                    all.push(Unsettled { board: board.name, ends_unix_s: period.ends, closes_in_s, unpaid, problem });
                }
            }
        }
        Ok(all)
    }

    /// For an operator who vouches for the wall clock: closes the board's periods that are over by it, and counts them.
    pub fn close_periods(&mut self, board: &str) -> Result<usize, Refusal> {
        let (board, now) = (self.meta().board_named(board)?, self.now);
        self.sql(|db| {
            let mut over = PeriodRow::all(db, board)?;
            over.retain(|period| period.closed_run.is_none() && now.unix_s >= period.ends);
            over.iter().try_for_each(|period| period.close(db, now)).map(|()| over.len())
        })
    }
}
