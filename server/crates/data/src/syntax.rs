//! Reports a file's syntax errors, and saves what can still be checked.

use std::collections::BTreeSet;

use toml::de::DeTable;

use super::fault::shortened;
use super::source::Source;
use super::{Fault, Faults, Place};

/// A file without its broken lines. Every byte keeps its position.
pub struct Mended<'a> {
    pub text: String,
    /// The fields that those lines set.
    pub lost: BTreeSet<&'a str>,
}

/// A broken `name = value` line harms no other, so it is reported and blanked. After any other error, such as an
/// unclosed string or header, the rest of the file would only give false alarms, and there is nothing to check.
pub fn mend<'a>(source: &Source<'a>, faults: &mut Faults) -> Option<Mended<'a>> {
    let mut errors = DeTable::parse_recoverable(source.text).1;
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    errors.dedup_by_key(|error| error.span().map(|span| source.line_at(span.start).0));
    let mut mended = Mended { text: source.text.to_owned(), lost: BTreeSet::new() };
    let mut after_empty_value = false;
    for error in errors {
        let message = format!("this is not valid TOML: {}", in_plain_words(error.message()));
        let Some(span) = error.span() else {
            faults.push(Place::file(&source.path).fault(message));
            return None;
        };
        if let Some(opening) = unclosed_text(source.text, span.start) {
            let fault = source.place(opening..opening + 3).fault("this text is never closed");
            faults.push(fault.hint("end it with the same three quotes"));
            return None;
        }
        let bytes = source.line_at(span.start).1;
        let line = &source.text[bytes.clone()];
        let field = lone_field(line);
        // Lines like these are the value that the line before them failed to open.
        if after_empty_value && field.is_none() {
            return None;
        }
        after_empty_value = value_of(line) == Some("");
        let message = match field {
            Some(name) if after_empty_value => format!("`{}` has no value", shortened(name)),
            _ => message,
        };
        faults.push(Fault { hint: hint(line).map(str::to_owned), ..source.place(span).fault(message) });
        mended.lost.insert(field.filter(|_| !faults.is_truncated())?);
        mended.text.replace_range(bytes, &" ".repeat(line.len()));
    }
    Some(mended)
}

/// Without the names that the grammar has for things.
fn in_plain_words(message: &str) -> &str {
    match message.split_once(", expected ").map_or(message, |(problem, _)| problem) {
        "string values must be quoted" => "text needs quotes",
        "invalid basic string" | "invalid literal string" => "this text is not closed, or holds what it may not",
        "missing escaped value" | "too few unicode value digits" => "a backslash in text must be doubled",
        "key with no value" | "missing assignment between key-value pairs" => "an = is missing",
        "duplicate key" => "this name is used twice",
        "missing comma between array elements" | "missing comma between key-value pairs" => "a comma is missing",
        "unclosed array" | "unclosed table" | "unclosed array table" => "a ] is missing",
        "unclosed inline table" => "a } is missing",
        "unexpected key or value" | "unexpected content" => "something follows where the line should end",
        problem => problem,
    }
}

/// The parser notices an unclosed multi-line string at the end of the file, far from its cause.
fn unclosed_text(text: &str, error_at: usize) -> Option<usize> {
    let mut quotes = ["'''", "\"\"\""].into_iter().filter(|_| error_at >= text.len());
    quotes.find(|quotes| text.matches(quotes).count() % 2 == 1).and_then(|quotes| text.rfind(quotes))
}

/// The name that a line sets, if its value cannot be meant to go on below.
fn lone_field(line: &str) -> Option<&str> {
    let (name, value) = line.split_once(['=', ':'])?;
    let (name, value) = (name.trim(), value.trim());
    let plain_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let goes_on =
        ["''", "\"\"", "[", "{"].iter().any(|opening| value.contains(opening)) || ["'", "\""].contains(&value);
    (plain_name && !goes_on).then_some(name)
}

fn value_of(line: &str) -> Option<&str> {
    Some(line.split_once('=')?.1.split('#').next()?.trim())
}

fn hint(line: &str) -> Option<&'static str> {
    if line.contains('\r') {
        return Some("save the file with LF or CRLF line ends");
    }
    if line.contains(['“', '”', '‘', '’']) {
        return Some("use straight quotes (\") in place of curly ones");
    }
    if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        return Some("the line holds a special space; type an ordinary one");
    }
    if line.trim_start().starts_with('[') {
        return Some("a section begins with its name in brackets, on a line of its own, once in a file");
    }
    let Some(value) = value_of(line) else {
        return Some("a line reads `name = value`, and a comment begins with #");
    };
    if toml::de::DeValue::parse(value).is_ok() {
        return None;
    }
    match value.chars().next()? {
        '0'..='9' | '-' | '+' | '.' => Some("write a number like 1500 or 0.5, with no comma, space or unit"),
        '"' if value.contains('\\') => None,
        '"' | '\'' => Some("text begins and ends with the same quote"),
        first if first.is_alphabetic() => Some("put text in \"quotes\"; true and false are in lower case"),
        _ => None,
    }
}
