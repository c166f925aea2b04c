//! Keeps the comments that are about more than one row. The parser gives each comment to whatever follows it, so
//! they would go with that.

use std::collections::BTreeMap;

use toml_edit::visit::{self, Visit};
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, RawString, Table};

/// A file's opening comments, and the rest. Those that a blank line sets apart from the opening are the first row's.
pub fn split_header(text: &str) -> (&str, &str) {
    let is_comment = |line: &&str| line.ends_with('\n') && line.trim().chars().next().is_none_or(|first| first == '#');
    let opening = &text[..text.split_inclusive('\n').take_while(is_comment).map(str::len).sum()];
    text.split_at(Some(set_apart(opening).len()).filter(|len| *len > 0).unwrap_or(opening.len()))
}

/// Puts together what [`split_header`] has split.
pub fn with_header(header: &str, body: &str) -> String {
    let needs_gap = !header.is_empty() && set_apart(header).is_empty();
    header.to_owned() + if needs_gap { body } else { body.trim_start_matches('\n') }
}

/// Runs `change`. A heading such as `# --- Gear ---` above a section that it removes goes to the next section.
pub fn keeping_headings(document: &mut DocumentMut, change: impl FnOnce(&mut DocumentMut)) {
    let before = Headings::of(document);
    change(document);
    let (after, mut moved, mut loose) = (Headings::of(document), Headings::default(), String::new());
    for (position, heading) in before.0 {
        if after.0.contains_key(&position) {
            moved.0.insert(position, std::mem::take(&mut loose));
        } else if heading.contains('#') {
            loose = joined(&loose, &heading);
        }
    }
    moved.visit_document_mut(document);
    document.set_trailing(joined(&loose, document.trailing().as_str().unwrap_or_default()));
}

/// By the position of their sections in the file.
#[derive(Default)]
struct Headings(BTreeMap<isize, String>);

impl Headings {
    fn of(document: &DocumentMut) -> Self {
        let mut headings = Self::default();
        headings.visit_document(document);
        headings
    }
}

/// Collects them.
impl Visit<'_> for Headings {
    fn visit_table(&mut self, table: &Table) {
        self.0.extend(table.position().map(|position| (position, set_apart(above(table)).to_owned())));
        visit::visit_table(self, table);
    }
}

/// Puts them above their sections.
impl VisitMut for Headings {
    fn visit_table_mut(&mut self, table: &mut Table) {
        if let Some(heading) = table.position().and_then(|at| self.0.remove(&at)).filter(|it| !it.is_empty()) {
            let prefix = joined(&heading, above(table));
            table.decor_mut().set_prefix(prefix);
        }
        visit_mut::visit_table_mut(self, table);
    }
}

fn above(table: &Table) -> &str {
    table.decor().prefix().and_then(RawString::as_str).unwrap_or_default()
}

/// With one blank line between them, since a heading ends with its own.
fn joined(heading: &str, rest: &str) -> String {
    heading.to_owned() + if heading.is_empty() { rest } else { rest.trim_start_matches('\n') }
}

/// Some lines up to and with their last blank one.
fn set_apart(lines: &str) -> &str {
    let attached =
        lines.split_inclusive('\n').rev().take_while(|line| !line.trim().is_empty() || !line.ends_with('\n'));
    &lines[..lines.len() - attached.map(str::len).sum::<usize>()]
}
