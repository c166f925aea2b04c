//! What is wrong with the data, and how that is shown.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;

/// The most faults that one report lists.
pub const FAULTS_MAX: usize = 200;
/// The most characters of a user's text that a message repeats.
pub const QUOTE_CHARS_MAX: usize = 60;

/// Where a fault is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The path of the file or folder, as it is shown to the designer.
    pub file: String,
    /// From 1. Absent when the fault is with the file as a whole.
    pub line: Option<usize>,
    /// From 1, in characters.
    pub column: Option<usize>,
    /// The text at fault, up to the end of its line.
    pub value: Option<String>,
    /// The dotted path of the field at fault, if it is one field.
    pub field: Option<String>,
    /// What stands on the line before and after the value.
    #[serde(skip)]
    pub(super) around: (String, String),
    /// See [`Fault::or_at`].
    #[serde(skip)]
    pub(super) rival: Option<Box<(Place, String)>>,
}

/// One mistake in the game data, worded for the designer who must mend it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// The file, and the line and column if they are known.
    #[serde(flatten)]
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// What would be accepted there, such as a range or a list of names.
    pub allowed: Option<String>,
    /// A likely fix, such as the name that was probably meant.
    pub hint: Option<String>,
}

/// Every fault that was found, by file and line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Faults {
    faults: Vec<Fault>,
    /// There were more than one report lists.
    truncated: bool,
}

impl Place {
    /// A file as a whole, with no line or column.
    pub fn file(path: impl Into<String>) -> Self {
        Self { file: path.into(), ..Self::default() }
    }

    pub(super) fn of_field(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }

    /// Whether it is in the row, or other table, at this dotted path of this file.
    pub(super) fn is_within(&self, file: &str, path: &str) -> bool {
        let is_beneath = |field: &String| format!("{field}.").starts_with(&format!("{path}."));
        self.file == file && (path.is_empty() || self.field.as_ref().is_some_and(is_beneath))
    }

    /// A fault at this place, as yet without a hint or a word on what is allowed.
    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault { place: self, message: message.into(), allowed: None, hint: None }
    }
}

impl Fault {
    /// Says what would be accepted there, such as a range or a list of names.
    pub fn allowed(self, allowed: impl Into<String>) -> Self {
        Self { allowed: Some(allowed.into()), ..self }
    }

    /// Suggests a fix.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// For a clash of two places, such as two rows with one code: the other place, and the message for it. The
    /// fault is shown there if that is the one which has just been changed.
    pub fn or_at(mut self, place: Place, message: impl Into<String>) -> Self {
        self.place.rival = Some(Box::new((place, message.into())));
        self
    }

    /// Hints at the name that `typed` looks like a slip for, if there is one.
    pub fn did_you_mean<'a>(self, typed: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(typed, names) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

impl Faults {
    /// The faults that are held, for showing them in a form of your own.
    pub fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter()
    }

    /// How many faults [`Faults::iter`] gives.
    pub fn len(&self) -> usize {
        self.faults.len()
    }

    /// Whether nothing was found wrong.
    pub fn is_empty(&self) -> bool {
        self.faults.is_empty()
    }

    /// Names the files from the folder that they were read from, so that a terminal can link to them.
    pub fn under(mut self, dir: &Path) -> Self {
        for Fault { place, .. } in &mut self.faults {
            place.file = dir.join(&place.file).display().to_string();
        }
        self
    }

    /// The faults without the heading that blames the game data, for those of a sheet or an option.
    pub fn listed(&self) -> String {
        let more = self.truncated.then(|| "and more".to_owned());
        self.iter().map(Fault::to_string).chain(more).collect::<Vec<_>>().join("\n\n")
    }

    /// Moves each clash to the one of its two places that has been changed.
    pub(super) fn blaming(self, is_changed: impl Fn(&Place) -> bool) -> Self {
        self.map(|fault| match fault.place.rival.as_deref().cloned() {
            Some((place, message)) if is_changed(&place) && !is_changed(&fault.place) => {
                Fault { place, message, ..fault.clone() }
            }
            _ => fault.clone(),
        })
    }

    pub(super) fn map(self, change: impl Fn(&Fault) -> Fault) -> Self {
        Self { faults: self.iter().map(change).collect(), ..self }
    }

    pub(super) fn is_truncated(&self) -> bool {
        self.truncated
    }

    pub(super) fn push(&mut self, fault: Fault) {
        if self.faults.contains(&fault) {
            return;
        }
        if self.faults.len() < FAULTS_MAX {
            self.faults.push(fault);
        } else {
            self.truncated = true;
        }
    }

    pub(super) fn append(&mut self, other: Self) {
        self.truncated |= other.truncated;
        other.faults.into_iter().for_each(|fault| self.push(fault));
    }

    pub(super) fn into_result(mut self) -> Result<(), Self> {
        self.faults.sort_by_cached_key(|Fault { place, .. }| (place.file.clone(), place.line, place.column));
        if self.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self { faults: vec![fault], truncated: false }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Place { file, line, column, value, around: (before, after), .. } = &self.place;
        let gutter = " ".repeat(line.unwrap_or(0).to_string().len());
        write!(f, "error: {}\n{gutter}--> {}", printable(&self.message), printable(file))?;
        for number in [line, column].into_iter().flatten() {
            write!(f, ":{number}")?;
        }
        if let (Some(line), Some(value)) = (line, value) {
            let [before, value, after] = [before, value, after].map(|text| printable(text));
            let (indent, carets) = (" ".repeat(before.chars().count()), "^".repeat(value.chars().count().max(1)));
            write!(f, "\n{line} | {before}{value}{after}\n{gutter} | {indent}{carets}")?;
        }
        for (label, note) in [("allowed", &self.allowed), ("hint", &self.hint)] {
            if let Some(note) = note {
                write!(f, "\n{gutter} = {label}: {}", printable(note))?;
            }
        }
        Ok(())
    }
}

impl Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (more, plural) = (if self.truncated { "more than " } else { "" }, if self.len() == 1 { "" } else { "s" });
        write!(f, "the game data has {more}{} fault{plural}", self.len())?;
        self.iter().try_for_each(|fault| write!(f, "\n\n{fault}"))
    }
}

impl std::error::Error for Faults {}

/// Spells out whatever a terminal would obey or hide.
pub(super) fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            '"' | '\'' | '\\' => shown.push(character),
            _ if character.is_alphanumeric() => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}

pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(QUOTE_CHARS_MAX) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The name that `typed` is most likely a slip for: a few letters off, or short of its last words (`reload` for
/// `reload_seconds`).
pub(super) fn closest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = shortened(typed).to_lowercase().replace(['-', ' '], "_");
    let near = names.into_iter().filter_map(|name| {
        let plain = name.to_lowercase().replace('-', "_");
        let distance = strsim::osa_distance(&typed, &plain);
        let begins = plain.strip_prefix(&typed).is_some_and(|rest| rest.starts_with('_'));
        (begins || distance <= plain.len().max(3) / 3).then_some((distance, name))
    });
    near.min().map(|(_, name)| name)
}
