//! The results of matches.

use pulsegate_base::result::{MatchResult, Participant};
use pulsegate_wire::protocol::{AccountId, AreaId};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Store, StoreError, profiles, ratings};

/// A match's result as it is read back from the database.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SavedResult {
    /// How the match ended, and who played in it.
    pub result: MatchResult,
    /// When the store took it, in Unix seconds. That can be later than the match's end.
    pub saved_unix_s: i64,
}

impl Store {
    /// Also applies it to profiles, ratings and guilds' standings. Returns whether the result is new: if its area
    /// has one already, that one stays and nothing changes.
    pub fn save_result(&mut self, result: &MatchResult, unix_s: i64) -> Result<bool, StoreError> {
        let MatchResult { area, mode, map, seconds, winner, challenge, timed_out, rated, private, players, .. } =
            result;
        let (scores, places) = (to_json(&result.scores), to_json(&result.places));
        self.write(|db| {
            let added = db
                .prepare_cached(
                    "INSERT INTO results (area, mode, map, seconds, winner, places, challenge, scores, timed_out, rated,
                     private, saved_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (area) DO NOTHING",
                )?
                .execute(params![area, mode, map, seconds, winner, places, challenge, scores, timed_out, rated, private, unix_s])?;
            if added == 0 {
                return Ok(false);
            }
            let rating_changes = ratings::rate(db, result)?;
            let mut insert = db.prepare_cached(
                "INSERT INTO participants (area, position, account, team, hero, guild, escaped, stats, experience,
                 rating_change, idle, remark, late_seconds) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?;
            for (position, player) in (0u32..).zip(players) {
                let Participant { account, team, hero, guild, escaped, stats, idle, remark, late_seconds } = player;
                let (stats, gained) = (to_json(stats), profiles::credit(db, result, player)?);
                let (change, remark) = (rating_changes.get(account), to_json(remark));
                insert.execute(params![area, position, account, team, hero, guild, escaped, stats, gained, change, idle, remark, late_seconds])?;
            }
            Ok(true)
        })
    }

    /// The highest area that has saved a result or written to players' data, or 0.
    pub fn last_area(&self) -> Result<AreaId, StoreError> {
        // A room that got the id of one that has written would be given that one's replies.
        let sql = "SELECT max((SELECT coalesce(max(area), 0) FROM results),
                              (SELECT coalesce(max(area), 0) FROM room_writes))";
        Ok(self.db.query_row(sql, [], |row| row.get(0))?)
    }

    /// The result of the match in `area`. `None` if none has been saved.
    pub fn result(&self, area: AreaId) -> Result<Option<SavedResult>, StoreError> {
        Ok(SavedResult::read(&self.db, area)?)
    }

    /// Highest area first.
    pub fn latest_results(&self, count_max: u32) -> Result<Vec<SavedResult>, StoreError> {
        let mut select = self.db.prepare_cached("SELECT * FROM results ORDER BY area DESC LIMIT ?")?;
        Ok(select.query_map([count_max], |row| read_result(&self.db, row))?.collect::<Result<_, _>>()?)
    }

    /// The matches that an account finished, highest area first.
    pub fn results_of(&self, account: AccountId, count_max: u32) -> Result<Vec<SavedResult>, StoreError> {
        let mut select = self.db.prepare_cached(
            "SELECT * FROM results WHERE area IN
             (SELECT area FROM participants WHERE account = ? ORDER BY area DESC LIMIT ?) ORDER BY area DESC",
        )?;
        Ok(select.query_map([account, count_max], |row| read_result(&self.db, row))?.collect::<Result<_, _>>()?)
    }
}

impl SavedResult {
    /// The result of the match in `area`, from within a transaction.
    pub fn read(db: &Connection, area: AreaId) -> rusqlite::Result<Option<Self>> {
        let mut select = db.prepare_cached("SELECT * FROM results WHERE area = ?")?;
        select.query_row([area], |row| read_result(db, row)).optional()
    }
}

fn read_result(db: &Connection, row: &Row) -> rusqlite::Result<SavedResult> {
    let mut result = read_summary(row)?;
    let mut select = db.prepare_cached("SELECT * FROM participants WHERE area = ? ORDER BY position")?;
    result.players = select.query_map([result.area], read_participant)?.collect::<Result<_, _>>()?;
    Ok(SavedResult { result, saved_unix_s: row.get("saved_at")? })
}

/// A result without its players.
pub(super) fn read_summary(row: &Row) -> rusqlite::Result<MatchResult> {
    Ok(MatchResult {
        area: row.get("area")?,
        mode: row.get("mode")?,
        map: row.get("map")?,
        seconds: row.get("seconds")?,
        winner: row.get("winner")?,
        places: from_json(row, "places")?,
        challenge: row.get("challenge")?,
        scores: from_json(row, "scores")?,
        timed_out: row.get("timed_out")?,
        rated: row.get("rated")?,
        private: row.get("private")?,
        players: Vec::new(),
    })
}

pub(super) fn read_participant(row: &Row) -> rusqlite::Result<Participant> {
    Ok(Participant {
        account: row.get("account")?,
        team: row.get("team")?,
        hero: row.get("hero")?,
        guild: row.get("guild")?,
        escaped: row.get("escaped")?,
        stats: from_json(row, "stats")?,
        idle: row.get("idle")?,
        remark: from_json(row, "remark")?,
        late_seconds: row.get("late_seconds")?,
    })
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers and string keys serialize")
}

pub(super) fn from_json<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    let index = row.as_ref().column_index(column)?;
    serde_json::from_str(&row.get::<_, String>(index)?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(index, Type::Text, error.into()))
}
