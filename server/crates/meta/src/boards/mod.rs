//! Leaderboards on a game's own stats: declaring one, and scoring on it.

mod closing;
mod periods;
mod ranks;

use std::sync::Arc;

use pulsegate_base::result::MatchResult;
use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::boards::{BoardOffer, Boards, GetBoard, ListBoards, Prize};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::{Connection, params};

pub use self::closing::{Unsettled, Winner};
pub use self::periods::Period;
use crate::registry::assert_plain_name;
use crate::{Meta, Tx};

/// The largest score, and negated the smallest. A double holds every one exactly.
pub const SCORE_MAX: i64 = (1 << 53) - 1;
const BOARDS_MAX: usize = 256;

/// What a new score does to a player's earlier one in the same period.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scoring {
    /// It is added. The sum stops at [`SCORE_MAX`].
    Sum,
    /// The better of the two stays.
    Best,
    /// It takes the earlier one's place.
    Latest,
}

type Prizes = Arc<dyn Fn(&Tx) -> Vec<Prize> + Send + Sync>;
type OnClose = Arc<dyn Fn(&mut Tx, &Winner) -> Result<(), Refusal> + Send + Sync>;

/// A leaderboard, as [`Meta::board`] declares it.
#[derive(Clone)]
pub struct Board {
    name: &'static str,
    title: &'static str,
    unit: &'static str,
    mode: Option<&'static str>,
    stat: Option<&'static str>,
    scoring: Scoring,
    period: Period,
    /// A score times this is its place, of which the lower is the better.
    sign: i64,
    prizes: Option<Prizes>,
    on_close: Option<(u32, OnClose)>,
}

impl Board {
    /// What players see: the board's `title`, and the `unit` above its scores.
    pub fn title(&mut self, title: &'static str, unit: &'static str) -> &mut Self {
        (self.title, self.unit) = (title, unit);
        self
    }

    /// Scores this stat of each result of the declaring mode, or of every mode for a program's board. Private matches
    /// do not count, nor do players who earn no experience. On a [`Scoring::Sum`] board, 0 is left out.
    pub fn stat(&mut self, stat: &'static str) -> &mut Self {
        self.stat = Some(stat);
        self
    }

    /// For times and the like. A period that is under way keeps the order that it began with.
    pub fn lowest_first(&mut self) -> &mut Self {
        self.sign = 1;
        self
    }

    /// Players are shown these, and get theirs as a gift in the inbox when a period closes.
    pub fn prizes(&mut self, prizes: impl Fn(&Tx) -> Vec<Prize> + Send + Sync + 'static) -> &mut Self {
        self.prizes = Some(Arc::new(prizes));
        self
    }

    /// Runs once for each player who ends a period at `through_rank` or better. A refusal or a panic undoes that
    /// player's reward, which is then tried again every ten minutes.
    pub fn on_close(
        &mut self,
        through_rank: u32,
        reward: impl Fn(&mut Tx, &Winner) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        self.on_close = Some((through_rank, Arc::new(reward)));
        self
    }

    fn prizes_now(&self, tx: &Tx) -> Vec<Prize> {
        let mut prizes = self.prizes.as_ref().map_or_else(Vec::new, |prizes| prizes(tx));
        prizes.sort_by_key(|prize| prize.through_rank);
        prizes
    }

    fn enter(&self, db: &Connection, period: periods::Stored, account: AccountId, score: i64) -> rusqlite::Result<()> {
        let kept = match self.scoring {
            Scoring::Sum => "max(-?4, min(?4, place + ?3))",
            Scoring::Best => "min(?4, place, ?3)",
            Scoring::Latest => "min(?4, ?3)",
        };
        let sql = format!("INSERT INTO board_entries VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET place = {kept}");
        db.run(&sql, params![account, period.id, score * period.sign, SCORE_MAX]).map(drop)
    }
}

impl Meta {
    /// Declares a leaderboard. Its entries are stored under `name`, so keep that.
    ///
    /// # Panics
    /// If the name is taken or is not 1 to 64 of `a-z 0-9 _ - .`, if a season has no days, or past 256 boards.
    pub fn board(&mut self, name: &'static str, scoring: Scoring, period: Period) -> &mut Board {
        assert_plain_name(name);
        assert!(self.boards.iter().all(|board| board.name != name), "two boards are named {name}");
        assert!(self.boards.len() < BOARDS_MAX, "a program has at most {BOARDS_MAX} boards");
        assert!(!matches!(period, Period::Season { days: 0, .. }), "a season of {name} needs at least one day");
        let (mode, prizes, on_close) = (self.mode, None, None);
        let board =
            Board { name, title: name, unit: "Score", mode, stat: None, scoring, period, sign: -1, prizes, on_close };
        self.boards.push(board);
        self.boards.last_mut().expect("just added")
    }

    fn board_named(&self, name: &str) -> Result<&Board, Refusal> {
        let board = self.boards.iter().find(|board| board.name == name);
        board.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "There is no such board."))
    }
}

pub(crate) fn plugin(meta: &mut Meta) {
    meta.handle(|tx, _, ListBoards {}| Ok(Boards { boards: tx.boards() }));
    meta.handle(|tx, me, ask: GetBoard| tx.board(&ask.board, ask.view, Some(me), ask.periods_ago));
    meta.on_result(score_stats);
    meta.every(1, closing::settle);
    meta.on_export("boards", ranks::export);
}

fn score_stats(tx: &mut Tx, result: &MatchResult) -> Result<(), Refusal> {
    let boards =
        tx.meta().boards.iter().filter(|board| !result.private && board.mode.is_none_or(|it| it == result.mode));
    for board in boards {
        for player in result.players.iter().filter(|player| player.earns_experience()) {
            let score = board.stat.and_then(|stat| player.stats.get(stat));
            if let Some(score) = score.filter(|score| **score != 0 || board.scoring != Scoring::Sum) {
                tx.score(board.name, player.account, (*score).clamp(-SCORE_MAX, SCORE_MAX))?;
            }
        }
    }
    Ok(())
}

impl Tx<'_> {
    /// Enters a score in the board's present period. Refuses an unknown board or account, and a score past
    /// [`SCORE_MAX`].
    pub fn score(&mut self, board: &str, account: AccountId, score: i64) -> Result<(), Refusal> {
        let (board, now) = (self.meta().board_named(board)?, self.now);
        if !(-SCORE_MAX..=SCORE_MAX).contains(&score) {
            return Err(Refusal::new(Refusal::TOO_BIG, format!("A score is within {SCORE_MAX} of 0.")));
        }
        self.require(account)?;
        self.sql(|db| board.enter(db, periods::open(db, board, now)?, account, score))
    }

    /// Takes a player off a board, and off its list of those who are still to be paid. Gives whether they were on it.
    pub fn remove_score(&mut self, board: &str, account: AccountId, periods_ago: u8) -> Result<bool, Refusal> {
        let Some(period) = self.span(board, periods_ago)?.stored else { return Ok(false) };
        self.sql(|db| {
            db.run("DELETE FROM board_winners WHERE account = ? AND period = ?", params![account, period.id])?;
            Ok(db.run("DELETE FROM board_entries WHERE account = ? AND period = ?", params![account, period.id])? > 0)
        })
    }

    /// Every board, as players are offered them.
    pub fn boards(&self) -> Vec<BoardOffer> {
        let offer = |board: &Board| BoardOffer {
            name: board.name.into(),
            title: board.title.into(),
            unit: board.unit.into(),
            period: board.period.name().into(),
            prizes: board.prizes_now(self),
        };
        self.meta().boards.iter().map(offer).collect()
    }
}
