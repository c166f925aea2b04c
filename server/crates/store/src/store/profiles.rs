//! Profiles and match history: what results add up to for one account.

use pulsegate_base::names;
use pulsegate_base::result::{MatchResult, Participant};
use pulsegate_wire::protocol::profile::{History, Outcome, PastMatch, Player, Profile};
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal};
use rusqlite::{Connection, Result, Row, params};
use serde::{Deserialize, Serialize};

use super::results::{read_participant, read_summary, to_json};
use super::sql::{Denied, Sql, refused};
use super::{guilds, standings};

/// The experience that a result gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Awards {
    /// For each player who wins a rated match.
    pub win: u32,
    /// For each player of a rated match that is drawn.
    pub draw: u32,
    /// For each player who loses a rated match. One who escapes gets nothing.
    pub loss: u32,
    /// The share of those that an unrated match gives, where 100 is all of it.
    pub unrated_percent: u32,
}

pub(super) fn set_awards(db: &Connection, Awards { win, draw, loss, unrated_percent }: Awards) -> Result<()> {
    db.run("REPLACE INTO awards VALUES (1, ?, ?, ?, ?)", [win, draw, loss, unrated_percent]).map(drop)
}

/// Adds a result to a player's profile, unless the account has gone. Gives the experience.
pub(super) fn credit(db: &Connection, result: &MatchResult, player: &Participant) -> Result<u32> {
    let counts_as = |outcome| result.counted(player) == Some(outcome);
    let read = |row: &Row| <(u32, u32, u32, u32)>::try_from(row);
    let (win, draw, loss, unrated_percent) =
        db.row("SELECT win, draw, loss, unrated_percent FROM awards", [], read)?.unwrap_or_default();
    let full = result.reward(player, [loss, draw, win]);
    let gained = if result.rated { full } else { full * unrated_percent / 100 };
    db.run(
        "INSERT INTO profiles SELECT id, ?2, ?3, ?4, ?5 FROM accounts WHERE id = ?1 ON CONFLICT DO UPDATE SET
         experience = min(experience + ?2, 4294967295), wins = wins + ?3, losses = losses + ?4, escapes = escapes + ?5",
        params![player.account, gained, counts_as(Outcome::Won), counts_as(Outcome::Lost), player.escaped],
    )?;
    Ok(gained)
}

/// Of a row that begins with an account's id and name.
pub(super) fn read_player(row: &Row) -> Result<Player> {
    Ok(Player { account: row.get(0)?, name: row.get(1)? })
}

pub(super) fn player(db: &Connection, account: AccountId) -> Result<Player, Denied> {
    let found = db.row("SELECT id, name FROM accounts WHERE id = ?", [account], read_player)?;
    found.ok_or_else(|| refused(Refusal::NOT_FOUND, "There is no such player."))
}

pub(super) fn deleted_among(db: &Connection, accounts: &[AccountId]) -> Result<Vec<AccountId>> {
    let sql = "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM accounts WHERE accounts.id = value)";
    db.rows(sql, [to_json(&accounts)], |row| row.get(0))
}

pub(super) fn find(db: &Connection, name: &str) -> Result<Player, Denied> {
    let key = names::key(name);
    // A guest has no key, and a name that ends in its id.
    let guest = key.rsplit_once(names::GUEST_MARK).and_then(|(_, id)| id.parse::<AccountId>().ok());
    let found =
        db.row("SELECT id, name FROM accounts WHERE name_key = ? OR id = ?", params![key, guest], read_player)?;
    let found = found.filter(|player| names::key(&player.name) == key);
    found.ok_or_else(|| refused(Refusal::NOT_FOUND, "No player has that name."))
}

pub(super) fn read(db: &Connection, Player { account, name }: Player) -> Result<Profile> {
    let sql = "SELECT experience, wins, losses, escapes FROM profiles WHERE account = ?";
    let (experience, wins, losses, escapes) = db.row(sql, [account], |row| row.try_into())?.unwrap_or_default();
    let (ratings, guild) = (standings::ratings(db, account)?, guilds::membership(db, account)?.map(|(tag, _)| tag));
    // The lobby adds those that the level brings.
    let heroes = db.rows("SELECT hero FROM unlocked_heroes WHERE account = ?", [account], |row| row.get(0))?;
    Ok(Profile { account, name, experience, wins, losses, escapes, heroes, ratings, guild, ..Profile::default() })
}

/// Without the private matches in which `asker` had no part.
pub(super) fn history(
    db: &Connection,
    account: AccountId,
    asker: AccountId,
    before: Option<AreaId>,
) -> Result<History> {
    let mut matches = db.rows(
        "SELECT * FROM participants JOIN results USING (area) WHERE account = ? AND area < ?
         AND (NOT private OR EXISTS (SELECT 1 FROM participants AS own WHERE own.area = results.area AND own.account = ?))
         ORDER BY area DESC LIMIT ?",
        params![account, before.map_or(i64::MAX, i64::from), asker, History::LEN_MAX as u32 + 1],
        read_past_match,
    )?;
    let more = matches.len() > History::LEN_MAX;
    matches.truncate(History::LEN_MAX);
    Ok(History { matches, more })
}

pub(super) fn past_match(db: &Connection, account: AccountId, area: AreaId) -> Result<Option<PastMatch>> {
    let sql = "SELECT * FROM participants JOIN results USING (area) WHERE account = ? AND area = ?";
    db.row(sql, [account, area], read_past_match)
}

fn read_past_match(row: &Row) -> Result<PastMatch> {
    let (result, player) = (read_summary(row)?, read_participant(row)?);
    Ok(PastMatch {
        area: result.area,
        ended_unix_s: row.get("saved_at")?,
        seconds: result.seconds,
        outcome: result.outcome(&player),
        team: player.team,
        place: result.place(player.team),
        teams: result.teams(),
        mode: result.mode,
        map: result.map,
        scores: result.scores,
        hero: player.hero,
        stats: player.stats,
        experience_gained: row.get("experience")?,
        rating_change: row.get("rating_change")?,
        remark: player.remark,
    })
}
