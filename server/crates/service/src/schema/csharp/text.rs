//! Identifiers, literals and blocks.

use std::collections::BTreeSet;

use crate::schema::model::pascal;

/// What a member would hide of `object`.
const INHERITED: [&str; 7] =
    ["Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"];

/// The identifiers of one scope.
#[derive(Default)]
pub(super) struct Names(BTreeSet<String>);

impl Names {
    pub(super) fn beside<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self(taken.into_iter().chain(INHERITED).map(String::from).collect())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// In Pascal case, which no keyword is, and with underscores until it is free.
    pub(super) fn take(&mut self, wire_name: &str) -> String {
        let mut name = pascal(wire_name);
        if !name.starts_with(char::is_alphabetic) {
            name.insert(0, '_');
        }
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// JSON's escapes are all C#'s too.
pub(super) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(super) fn summary(doc: &str) -> String {
    let escaped = doc.replace('&', "&amp;").replace('<', "&lt;");
    if doc.is_empty() { String::new() } else { format!("/// <summary>{escaped}</summary>\n") }
}

pub(super) fn block(head: &str, lines: impl IntoIterator<Item = String>) -> String {
    let body = Vec::from_iter(lines).join("\n");
    if body.is_empty() { format!("{head} {{ }}") } else { format!("{head}\n{{\n{}\n}}", indent(&body)) }
}

pub(super) fn indent(text: &str) -> String {
    text.lines()
        .map(|line| if line.is_empty() { String::new() } else { format!("    {line}") })
        .collect::<Vec<_>>()
        .join("\n")
}
