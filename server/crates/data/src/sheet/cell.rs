//! What a spreadsheet's cell holds, and how text is kept from running as a formula.

use std::borrow::Cow;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Text(String),
    Number(f64),
    Flag(bool),
    /// A date or an error, in words.
    Unusable(String),
    /// A formula that was saved without its result.
    Uncalculated(String),
}

impl Cell {
    /// The cell for some typed text, unless that is blank.
    pub fn typed(text: &str) -> Option<Self> {
        let text = trimmed(text);
        let text = text.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(text);
        (!text.is_empty()).then(|| Self::Text(text.replace("\r\n", "\n").nfc().collect()))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Unusable(text) | Self::Uncalculated(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}

/// Looks past apostrophes, so that a text that begins with one of its own gets it back.
pub fn looks_like_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r']) || trimmed(text).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// With the apostrophe that marks a text as text, where one is needed. [`Cell::typed`] takes it off.
pub fn guarded(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) { format!("'{text}").into() } else { text.into() }
}
