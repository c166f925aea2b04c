//! Chat. It goes to area 0 on every channel, so replays hold none.

use serde::{Deserialize, Serialize};

use super::login::Empty;
use super::profile::Player;
use super::{AccountId, Refusal};
use crate::{command, event};

impl Refusal {
    /// Blank, too long, or with control characters.
    pub const BAD_TEXT: &str = "bad_text";
}

/// The longest chat line, in characters and not bytes.
pub const TEXT_CHARS_MAX: usize = 300;

/// Who hears a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// Everyone in the player's room, or in their select.
    Room,
    /// Those of them on the player's team.
    Team,
    /// The members of the player's party.
    Party,
    /// The members of the player's guild who are online.
    Guild,
    /// One other player, named by `to`.
    Whisper,
}

/// One line. Past the rate limit it is refused with `too_fast`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Say {
    /// Who is to hear it.
    pub channel: Channel,
    /// For a whisper.
    #[serde(default)]
    pub to: Option<AccountId>,
    /// Not blank, without control characters, and at most [`TEXT_CHARS_MAX`] characters.
    pub text: String,
}
command!(Say, USER, "say", Empty);

/// Goes to the speaker too, and not to those who have blocked the speaker. Nothing is kept for the absent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Said {
    /// The channel that the speaker chose.
    pub channel: Channel,
    /// The speaker.
    pub from: Player,
    /// For a whisper.
    pub to: Option<Player>,
    /// Show it as text, never as markup.
    pub text: String,
}
event!(Said, USER, "said");
