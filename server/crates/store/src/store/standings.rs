//! Ratings (Weng-Lin) and the leaderboards that they make: one for each mode's players, and one for guilds.

use std::collections::BTreeMap;

use pulsegate_base::result::{MatchResult, Participant};
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::profile::{Leaderboard, Outcome, Rating, Standing};
use rusqlite::{Connection, Result, Row, params};
use skillratings::Outcomes;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_two_teams};

use super::guilds;
use super::sql::Sql;

/// The rating shown for a player or guild that has had no rated match.
pub const STARTING_POINTS: u32 = 1500;
const POINTS_MAX: f64 = 9999.0;
/// Weng-Lin starts everyone at a skill of 25.
const POINTS_PER_SKILL: f64 = STARTING_POINTS as f64 / 25.0;
/// Without a floor, a veteran's rating would stop following how they play.
const UNCERTAINTY_MIN: f64 = 2.0;
/// Anyone can bring any number of new accounts or guilds to lose. So beating those who have fewer wins than this
/// lifts nobody above these points.
const PROVEN_WINS: u32 = 3;
const POINTS_FROM_UNPROVEN_MAX: f64 = 1800.0;
/// No mode has this name.
const GUILD_BOARD: &str = "";

/// A player or a guild in a rated match.
struct Entrant {
    id: u32,
    team: u8,
    /// None if it does not count.
    outcome: Option<Outcome>,
}

/// What a board holds of an entrant before the match.
#[derive(Default)]
struct Form {
    skill: WengLinRating,
    wins: u32,
}

/// Rates a result's players, and its guilds if two have met. Gives the change in each account's points.
pub(super) fn rate(db: &Connection, result: &MatchResult) -> Result<BTreeMap<AccountId, i32>> {
    if !result.rated {
        return Ok(BTreeMap::new());
    }
    let team = |team: u8| result.players.iter().filter(move |player| player.team == team);
    let counted = |player: &Participant| player.counted(result.winner);
    let guild_of = |number: u8| {
        let id = team(number).next()?.guild?;
        // It fares as those who stayed do.
        let mut stayers = team(number).filter(|player| !player.escaped).peekable();
        let outcome = if stayers.peek().is_some() { stayers.find_map(counted) } else { Some(Outcome::Escaped) };
        Some(Entrant { id, team: number, outcome })
    };
    if let (Some(first), Some(second)) = (guild_of(0), guild_of(1)) {
        rate_board(db, GUILD_BOARD, &[first, second])?;
    }
    let players = team(0).chain(team(1)).map(|it| Entrant { id: it.account, team: it.team, outcome: counted(it) });
    rate_board(db, &result.mode, &players.collect::<Vec<_>>())
}

fn rate_board(db: &Connection, board: &str, entrants: &[Entrant]) -> Result<BTreeMap<u32, i32>> {
    let team = |team: u8| entrants.iter().filter(move |entrant| entrant.team == team);
    let before = |number| team(number).map(|entrant| form(db, board, entrant.id)).collect::<Result<Vec<_>>>();
    let (before, mut changes) = ([before(0)?, before(1)?], BTreeMap::new());
    for number in [0, 1] {
        let (own, other) = (&before[usize::from(number)], &before[usize::from(1 - number)]);
        for (place, entrant) in team(number).enumerate() {
            // An escape is a loss, even if the team goes on to win.
            let outcome = match entrant.outcome {
                Some(Outcome::Won) => Outcomes::WIN,
                Some(Outcome::Drew) => Outcomes::DRAW,
                Some(Outcome::Lost | Outcome::Escaped) => Outcomes::LOSS,
                None => {
                    changes.insert(entrant.id, 0);
                    continue;
                }
            };
            let after = skill_after(own, place, other, outcome);
            record(db, board, entrant.id, after, outcome)?;
            changes.insert(entrant.id, points(after) - points(own[place].skill));
        }
    }
    Ok(changes)
}

/// A mode that lets teams of different sizes meet makes up for the difference. So a team is rated as if it had met
/// as many as it has itself, each like the mean of its opponents.
fn skill_after(own: &[Form], place: usize, other: &[Form], outcome: Outcomes) -> WengLinRating {
    let before = own[place].skill;
    if other.is_empty() {
        return before;
    }
    let mean = |of: fn(&Form) -> f64| other.iter().map(of).sum::<f64>() / other.len() as f64;
    let opponent = WengLinRating {
        rating: mean(|form| form.skill.rating),
        uncertainty: mean(|form| form.skill.uncertainty.powi(2)).sqrt(),
    };
    let team: Vec<WengLinRating> = own.iter().map(|form| form.skill).collect();
    let after = weng_lin_two_teams(&team, &vec![opponent; own.len()], &outcome, &WengLinConfig::new()).0[place];
    let excess = (after.rating - before.rating.max(POINTS_FROM_UNPROVEN_MAX / POINTS_PER_SKILL)).max(0.0);
    let unproven_share = mean(|form| f64::from(form.wins < PROVEN_WINS));
    WengLinRating { rating: after.rating - excess * unproven_share, ..after }
}

fn points(skill: WengLinRating) -> i32 {
    (skill.rating * POINTS_PER_SKILL).round().clamp(0.0, POINTS_MAX) as i32
}

fn form(db: &Connection, board: &str, id: u32) -> Result<Form> {
    let sql = "SELECT skill, uncertainty, wins FROM standings WHERE id = ? AND board = ?";
    let read = |row: &Row| {
        let (rating, uncertainty, wins) = row.try_into()?;
        Ok(Form { skill: WengLinRating { rating, uncertainty }, wins })
    };
    Ok(db.row(sql, params![id, board], read)?.unwrap_or_default())
}

/// The table that a board's ids are of.
fn owners(board: &str) -> &'static str {
    if board == GUILD_BOARD { "guilds" } else { "accounts" }
}

/// Nothing is recorded for an account or guild that has gone since the match began.
fn record(db: &Connection, board: &str, id: u32, skill: WengLinRating, outcome: Outcomes) -> Result<()> {
    let sql = format!(
        "INSERT INTO standings (board, id, skill, uncertainty, points, matches, wins, losses)
         SELECT ?1, id, ?3, ?4, ?5, 1, ?6, ?7 FROM {} WHERE id = ?2 ON CONFLICT DO UPDATE SET
         skill = ?3, uncertainty = ?4, points = ?5, matches = matches + 1, wins = wins + ?6, losses = losses + ?7",
        owners(board)
    );
    let (won, lost, uncertainty) = (outcome == Outcomes::WIN, outcome == Outcomes::LOSS, skill.uncertainty);
    db.run(&sql, params![board, id, skill.rating, uncertainty.max(UNCERTAINTY_MIN), points(skill), won, lost]).map(drop)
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
