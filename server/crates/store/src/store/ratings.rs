//! What a rated result does to ratings: who is measured against whom, and how much may be gained.

use std::collections::BTreeMap;

use pulsegate_base::result::{MatchResult, Participant, STARTING_POINTS};
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::profile::Outcome;
use rusqlite::{Connection, Result, Row, params};

use super::sql::Sql;
use super::standings::{GUILD_BOARD, owners};
use super::weng_lin::{self, Skill};

const POINTS_MAX: f64 = 9999.0;
/// Weng-Lin starts everyone at a skill of 25.
const POINTS_PER_SKILL: f64 = STARTING_POINTS as f64 / 25.0;
/// Without a floor, a veteran's rating would stop following how they play.
const UNCERTAINTY_MIN: f64 = 2.0;
/// Anyone can bring any number of new accounts or guilds to lose, or beat a co-op level again and again. So those with
/// fewer wins than this lift nobody more than these points above the start, nor does a level above its challenge.
const PROVEN_WINS: u32 = 3;
const HEADROOM_POINTS: u32 = 300;
/// The place of whoever has escaped.
const LAST: u16 = u16::MAX;

/// A player or a guild in a rated match, with what its board held of it before.
struct Entrant<'a> {
    id: u32,
    /// For a guild, the player who speaks for it.
    player: &'a Participant,
    skill: Skill,
    wins: u32,
}

/// A team without its late joiners, or in co-op the game, as its opponents are measured against it.
struct Rival {
    team: u8,
    place: u16,
    /// The mean of its members'.
    skill: Skill,
    has_played: bool,
    /// Whether a bot has taken over from one of its people.
    has_leaver: bool,
    unproven_share: f64,
}

/// Rates a result's players, and its guilds if each team is one. Gives the change in each account's points.
pub(super) fn rate(db: &Connection, result: &MatchResult) -> Result<BTreeMap<AccountId, i32>> {
    if !result.rated {
        return Ok(BTreeMap::new());
    }
    // A guild fares as the best of its players: one who stayed, and if possible played.
    let speaker = |team: u8| {
        let players = result.players.iter().filter(|player| player.team == team);
        players.min_by_key(|player| (player.escaped, player.idle)).and_then(|player| Some((player.guild?, player)))
    };
    if let Some(guilds) = (0..result.teams()).map(speaker).collect::<Option<Vec<_>>>() {
        rate_board(db, GUILD_BOARD, result, guilds)?;
    }
    rate_board(db, &result.mode, result, result.players.iter().map(|player| (player.account, player)).collect())
}

fn rate_board(
    db: &Connection,
    board: &str,
    result: &MatchResult,
    entries: Vec<(u32, &Participant)>,
) -> Result<BTreeMap<u32, i32>> {
    let entrants =
        entries.into_iter().map(|(id, player)| entrant(db, board, id, player)).collect::<Result<Vec<_>>>()?;
    let mut teams: BTreeMap<u8, Vec<&Entrant>> = BTreeMap::new();
    for entrant in entrants.iter().filter(|entrant| entrant.player.late_seconds.is_none()) {
        teams.entry(entrant.player.team).or_default().push(entrant);
    }
    let mut rivals: Vec<Rival> = teams.iter().map(|(team, members)| Rival::of(result, *team, members)).collect();
    rivals.extend(result.challenge.map(|points| Rival::game(result, points)));
    let mut changes = BTreeMap::new();
    for entrant in &entrants {
        let after = match entrant.player.late_seconds {
            None => skill_after(entrant, &teams[&entrant.player.team], &rivals, result),
            Some(_) if entrant.player.escaped => skill_after(entrant, &[entrant], &rivals, result),
            Some(_) => None,
        };
        if let Some(after) = after {
            record(db, board, entrant.id, after, result.counted(entrant.player))?;
        }
        changes.insert(entrant.id, after.map_or(0, |after| points(after) - points(entrant.skill)));
    }
    Ok(changes)
}

impl Rival {
    fn of(result: &MatchResult, team: u8, members: &[&Entrant]) -> Self {
        let share = 1.0 / members.len() as f64;
        Self {
            team,
            place: if members.iter().all(|it| it.player.escaped) { LAST } else { result.place(team).into() },
            skill: Skill::sum(members.iter().map(|it| it.skill)).times(share),
            has_played: result.players.iter().any(|it| it.team == team && it.late_seconds.is_none() && !it.idle),
            has_leaver: result.players.iter().any(|it| it.team == team && it.late_seconds.is_none() && it.escaped),
            unproven_share: members.iter().filter(|it| it.wins < PROVEN_WINS).count() as f64 * share,
        }
    }

    fn game(result: &MatchResult, points: u32) -> Self {
        let mean = f64::from(points).min(POINTS_MAX) / POINTS_PER_SKILL;
        let (place, skill) = (result.place(1).into(), Skill { mean, variance: UNCERTAINTY_MIN.powi(2) });
        Self { team: 1, place, skill, has_played: true, has_leaver: false, unproven_share: 1.0 }
    }
}

/// None if no rival counts for this entrant.
///
/// A mode that lets teams of different sizes meet makes up for the difference. So a team is rated as if each rival
/// had as many players as itself.
fn skill_after(entrant: &Entrant, team: &[&Entrant], rivals: &[Rival], result: &MatchResult) -> Option<Skill> {
    let player = entrant.player;
    // An escape is a loss to everyone, even if the team goes on to win.
    let place = if player.escaped { LAST } else { result.place(player.team).into() };
    let counts = |rival: &&Rival| {
        let may_gain = rival.place < place || (rival.has_played && !player.idle);
        let may_lose = rival.place > place || !rival.has_leaver;
        rival.team != player.team && (player.escaped || (may_gain && may_lose))
    };
    let mut rivals: Vec<&Rival> = rivals.iter().filter(counts).collect();
    rivals.sort_by_key(|rival| rival.place);
    if rivals.is_empty() {
        return None;
    }
    let mut teams = vec![(Skill::sum(team.iter().map(|it| it.skill)), place)];
    // Ties ahead would soften a last place, so escaping together would be cheaper than losing.
    let place_of = |index: u16, rival: &Rival| if player.escaped { index } else { rival.place };
    teams.extend((0..).zip(&rivals).map(|(index, it)| (it.skill.times(team.len() as f64), place_of(index, it))));
    let after = weng_lin::update(entrant.skill, &teams);

    let ceiling = f64::from(result.challenge.unwrap_or(STARTING_POINTS)) + f64::from(HEADROOM_POINTS);
    let excess = (after.mean - entrant.skill.mean.max(ceiling / POINTS_PER_SKILL)).max(0.0);
    let beaten: Vec<f64> = rivals.iter().filter(|it| it.place >= place).map(|it| it.unproven_share).collect();
    let unproven_share = beaten.iter().sum::<f64>() / beaten.len().max(1) as f64;
    Some(Skill { mean: after.mean - excess * unproven_share, ..after })
}

fn points(skill: Skill) -> i32 {
    (skill.mean * POINTS_PER_SKILL).round().clamp(0.0, POINTS_MAX) as i32
}

fn entrant<'a>(db: &Connection, board: &str, id: u32, player: &'a Participant) -> Result<Entrant<'a>> {
    let sql = "SELECT skill, uncertainty * uncertainty, wins FROM standings WHERE id = ? AND board = ?";
    let read = |row: &Row| row.try_into().map(|(mean, variance, wins)| (Skill { mean, variance }, wins));
    let (skill, wins) = db.row(sql, params![id, board], read)?.unwrap_or_default();
    Ok(Entrant { id, player, skill, wins })
}

/// Nothing is recorded for an account or guild that has gone since the match began.
fn record(db: &Connection, board: &str, id: u32, skill: Skill, outcome: Option<Outcome>) -> Result<()> {
    let sql = format!(
        "INSERT INTO standings (board, id, skill, uncertainty, points, matches, wins, losses)
         SELECT ?1, id, ?3, ?4, ?5, 1, ?6, ?7 FROM {} WHERE id = ?2 ON CONFLICT DO UPDATE SET
         skill = ?3, uncertainty = ?4, points = ?5, matches = matches + 1, wins = wins + ?6, losses = losses + ?7",
        owners(board)
    );
    let (won, lost) = (outcome == Some(Outcome::Won), matches!(outcome, Some(Outcome::Lost | Outcome::Escaped)));
    let uncertainty = skill.variance.sqrt().max(UNCERTAINTY_MIN);
    db.run(&sql, params![board, id, skill.mean, uncertainty, points(skill), won, lost]).map(drop)
}
