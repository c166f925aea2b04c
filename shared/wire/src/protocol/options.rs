//! What the host of a private match may set. A mode declares its options, and the lobby checks the values.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Refusal;

impl Refusal {
    /// The mode has no such option, or the option cannot have that value.
    pub const BAD_OPTION: &str = "bad_option";
}

/// Values, by the names of their options.
pub type Options = BTreeMap<String, OptionValue>;

/// On the wire, a plain boolean, integer or string.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an option's value is true, false, a whole number or a string")]
pub enum OptionValue {
    /// Of a [`MatchOption::toggle`].
    Toggle(bool),
    /// Of a [`MatchOption::number`].
    Number(i32),
    /// The name of one of a [`MatchOption::choice`]'s choices.
    Choice(String),
}

impl From<bool> for OptionValue {
    fn from(on: bool) -> Self {
        Self::Toggle(on)
    }
}

impl From<i32> for OptionValue {
    fn from(number: i32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for OptionValue {
    fn from(name: &str) -> Self {
        Self::Choice(name.into())
    }
}

/// One setting of a mode's matches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchOption {
    /// Its key in [`Options`].
    pub name: String,
    /// The label that players see.
    pub title: String,
    /// The values that it can have.
    #[serde(flatten)]
    pub kind: OptionKind,
    /// Its value in every match whose host has not set it.
    pub default: OptionValue,
}

/// Such as `{"kind": "number", "min": 5, "max": 50}`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum OptionKind {
    /// True or false.
    Toggle,
    /// A whole number.
    Number {
        /// The lowest that is allowed.
        min: i32,
        /// The highest that is allowed.
        max: i32,
    },
    /// One of a list.
    Choice {
        /// Each one's name, and the title that players see.
        choices: Vec<(String, String)>,
    },
}

impl MatchOption {
    /// The most options of one mode.
    pub const COUNT_MAX: usize = 32;

    /// On or off.
    pub fn toggle(name: &str, title: &str, default: bool) -> Self {
        Self { name: name.into(), title: title.into(), kind: OptionKind::Toggle, default: default.into() }
    }

    /// A whole number within `range`.
    pub fn number(name: &str, title: &str, range: RangeInclusive<i32>, default: i32) -> Self {
        let kind = OptionKind::Number { min: *range.start(), max: *range.end() };
        Self { name: name.into(), title: title.into(), kind, default: default.into() }
    }

    /// One of `choices`, each a name and a title. The first is the default.
    pub fn choice(name: &str, title: &str, choices: &[(&str, &str)]) -> Self {
        let default = choices.first().map_or("", |(name, _)| name).into();
        let choices = choices.iter().map(|&(name, title)| (name.into(), title.into())).collect();
        Self { name: name.into(), title: title.into(), kind: OptionKind::Choice { choices }, default }
    }

    /// Refuses a value of another type, or one that is out of bounds, and says what is allowed.
    pub fn check(&self, value: &OptionValue) -> Result<(), Refusal> {
        let allowed = match (&self.kind, value) {
            (OptionKind::Toggle, OptionValue::Toggle(_)) => return Ok(()),
            (OptionKind::Number { min, max }, OptionValue::Number(it)) if (min..=max).contains(&it) => return Ok(()),
            (OptionKind::Choice { choices }, OptionValue::Choice(it)) if choices.iter().any(|(name, _)| name == it) => {
                return Ok(());
            }
            (OptionKind::Toggle, _) => "true or false".into(),
            (OptionKind::Number { min, max }, _) => format!("a whole number from {min} to {max}"),
            (OptionKind::Choice { choices }, _) => {
                format!("one of: {}", choices.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", "))
            }
        };
        Err(Refusal::new(Refusal::BAD_OPTION, format!("{} must be {allowed}.", self.title)))
    }
}

/// Refuses unless each of `chosen` is one of `declared`, with a value that it can have.
pub fn check(declared: &[MatchOption], chosen: &Options) -> Result<(), Refusal> {
    chosen.iter().try_for_each(|(name, value)| match declared.iter().find(|option| option.name == *name) {
        Some(option) => option.check(value),
        None => {
            let names: Vec<&str> = declared.iter().map(|option| &*option.name).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            Err(Refusal::new(Refusal::BAD_OPTION, format!("There is no option `{name:.40}`. This mode has: {known}.")))
        }
    })
}

/// A value for each of `declared`: the chosen one if it can still have that, and else its default.
pub fn with_defaults(declared: &[MatchOption], chosen: &Options) -> Options {
    let value = |option: &MatchOption| {
        chosen.get(&option.name).filter(|value| option.check(value).is_ok()).unwrap_or(&option.default).clone()
    };
    declared.iter().map(|option| (option.name.clone(), value(option))).collect()
}
