//! The leaderboards that ratings make: one for each mode's players, and one for guilds.

use std::collections::BTreeMap;

use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::profile::{Leaderboard, Rating, Standing};
use rusqlite::{Connection, Result, Row, params};

use super::guilds;
use super::sql::Sql;

/// No mode has this name.
pub(super) const GUILD_BOARD: &str = "";

/// The table that a board's ids are of.
pub(super) fn owners(board: &str) -> &'static str {
    if board == GUILD_BOARD { "guilds" } else { "accounts" }
}

/// How many on a board have more than `floor` points, and at most `ceiling`.
fn holders(db: &Connection, board: &str, floor: i64, ceiling: i64) -> Result<u32> {
    let sql = "SELECT coalesce(sum(holders), 0) FROM tallies WHERE board = ? AND points > ? AND points <= ?";
    db.value(sql, params![board, floor, ceiling])
}

fn rank(db: &Connection, board: &str, points: u32) -> Result<u32> {
    Ok(1 + holders(db, board, points.into(), i64::MAX)?)
}

pub(super) fn ratings(db: &Connection, account: AccountId) -> Result<BTreeMap<String, Rating>> {
    let read = |row: &Row| {
        let (mode, points, matches): (String, u32, u32) = row.try_into()?;
        Ok((mode.clone(), Rating { points, matches, rank: rank(db, &mode, points)? }))
    };
    let sql = "SELECT board, points, matches FROM standings WHERE id = ? AND board != ''";
    Ok(db.rows(sql, [account], read)?.into_iter().collect())
}

/// Reads the rows that it gives and the board's tallies, and never the rest of the board.
pub(super) fn leaderboard(db: &Connection, mode: Option<&str>, asker: AccountId, around: bool) -> Result<Leaderboard> {
    let board = mode.unwrap_or(GUILD_BOARD);
    let id = if mode.is_some() { Some(asker) } else { guilds::membership(db, asker)?.map(|(tag, _)| tag.id) };
    let select = |rest: &str| {
        let columns = "id, name, points, wins, losses, place";
        format!("SELECT {columns} FROM standings CROSS JOIN {} USING (id) WHERE board = ? AND {rest}", owners(board))
    };
    let read = |row: &Row| {
        let (id, name, points, wins, losses, place): (_, _, _, _, _, i64) = row.try_into()?;
        Ok((Standing { rank: 0, id, name, points, wins, losses }, place))
    };
    let mine = db.row(&select("id = ?"), params![board, id], read)?;
    let len = Leaderboard::LEN_MAX as u32;
    let from = mine.as_ref().filter(|_| around).map_or(i64::MAX, |(_, place)| *place);
    let below = db.rows(&select("place <= ? ORDER BY place DESC LIMIT ?"), params![board, from, len], read)?;
    // Near the bottom, more of those above fill the page.
    let above_len = (len / 2).max(len - below.len() as u32);
    let above = db.rows(&select("place > ? ORDER BY place LIMIT ?"), params![board, from, above_len], read)?;
    let mut rows: Vec<Standing> = above.into_iter().rev().chain(below).map(|(row, _)| row).take(len as usize).collect();
    let (mut better, mut ceiling) = (0, i64::MAX);
    for row in &mut rows {
        better += holders(db, board, row.points.into(), ceiling)?;
        (row.rank, ceiling) = (better + 1, row.points.into());
    }
    let mine = mine.map(|(row, _)| rank(db, board, row.points).map(|rank| Standing { rank, ..row })).transpose()?;
    Ok(Leaderboard { rows, mine, total: better + holders(db, board, -1, ceiling)? })
}
