//! The leaderboards that games declare on their own stats. Every command goes to area 0.
//!
//! Ratings have [boards of their own](super::profile::GetLeaderboard).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::AccountId;
use crate::command;

/// Asks which boards there are.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListBoards {}
command!(ListBoards, USER, "boards", Boards);

/// The reply to [`ListBoards`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Boards {
    /// In the order of their declaration.
    pub boards: Vec<BoardOffer>,
}

/// A board, as players choose among them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardOffer {
    /// What [`GetBoard`] takes.
    pub name: String,
    /// What players see.
    pub title: String,
    /// What the scores count, such as `Kills`.
    pub unit: String,
    /// `daily`, `weekly`, `season` or `forever`.
    pub period: String,
    /// What a period pays when it closes, the best ranks first.
    pub prizes: Vec<Prize>,
}

/// What each player gets who ends a period at these ranks.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prize {
    /// The worst rank that wins it. The best is the one after the previous prize's.
    pub through_rank: u32,
    /// Amounts by currency.
    pub currencies: BTreeMap<String, u64>,
}

/// Asks for some rows of a board.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GetBoard {
    /// The board's `name`.
    pub board: String,
    /// Which rows. Without it, the top.
    #[serde(default)]
    pub view: BoardView,
    /// 0 for the period under way, 1 for the one before it, and so on.
    #[serde(default)]
    pub periods_ago: u8,
}
command!(GetBoard, USER, "board", BoardPage);

/// Which of a board's rows to give.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoardView {
    /// The best [`BoardPage::TOP_LEN`].
    #[default]
    Top,
    /// [`BoardPage::AROUND_LEN`] rows with the asker in the middle. One who is not on the board gets the top.
    AroundMe,
    /// The asker and all of their friends, ranked and counted among themselves.
    Friends,
}

/// The reply to [`GetBoard`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardPage {
    /// Best first.
    pub rows: Vec<BoardRow>,
    /// The asker's row, whether or not it is among `rows`.
    pub mine: Option<BoardRow>,
    /// How many are on the whole board, or for [`BoardView::Friends`] how many rows there are.
    pub total: u32,
    /// When the period begins, in seconds since 1970 UTC. `None` on a board that lasts for ever.
    pub starts_unix_s: Option<i64>,
    /// When it ends.
    pub ends_unix_s: Option<i64>,
}

impl BoardPage {
    /// The most rows of [`BoardView::Top`].
    pub const TOP_LEN: u32 = 50;
    /// The most rows of [`BoardView::AroundMe`].
    pub const AROUND_LEN: u32 = 21;
}

/// A player's place on a board.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardRow {
    /// One more than how many have a better score, so ties share a rank: 1, 2, 2, 4.
    pub rank: u32,
    /// The player's id.
    pub account: AccountId,
    /// The player's. Show it as text, never as markup.
    pub name: String,
    /// Within what a double holds exactly.
    pub score: i64,
}
