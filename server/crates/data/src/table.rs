//! One checked file.

use std::collections::BTreeMap;
use std::ops::Range;

use pulsegate_wire::misfit::Misfit;
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::check::Checker;
use super::schema::Shape;
use super::source::Source;
use super::{Faults, Place, syntax};

/// A file read as a `T`. Fields are named by dotted paths, such as `rules.seats` or `hero.3.hp`.
///
/// Checks of meaning should read [`field`](Self::field)s, which stay readable beside a fault elsewhere in the file.
#[derive(Debug)]
pub struct Table<'a, T> {
    /// `None` if the file is missing or has a fault, which has been reported.
    pub whole: Option<T>,
    source: Source<'a>,
    /// Null wherever there is a fault.
    tree: Value,
    spans: BTreeMap<String, Range<usize>>,
}

impl<'a, T: DeserializeOwned> Table<'a, T> {
    pub(super) fn unread(path: &str, text: &'a str) -> Self {
        Self { whole: None, source: Source::new(path, text), tree: Value::Null, spans: BTreeMap::new() }
    }

    pub(super) fn read(path: &str, text: &'a str, schema: &Value) -> (Self, Faults) {
        let (mut table, mut faults) = (Self::unread(path, text), Faults::default());
        table.tree = table.check(schema, &mut faults).unwrap_or_default();
        if faults.is_empty() {
            // What a schema cannot say, such as a `try_from` conversion, fails here.
            match Misfit::read(&table.tree) {
                Ok(whole) => table.whole = Some(whole),
                Err(misfit) => faults.push(table.at(&misfit.field).fault(misfit.to_string())),
            }
        }
        (table, faults)
    }

    fn check(&mut self, schema: &Value, faults: &mut Faults) -> Option<Value> {
        let mended;
        let (root, lost) = match DeTable::parse(self.source.text) {
            Ok(root) => (root, &Default::default()),
            Err(_) => {
                mended = syntax::mend(&self.source, faults)?;
                (DeTable::parse(&mended.text).ok()?, &mended.lost)
            }
        };
        let shape = Shape::root(schema);
        // Even where every field is optional, a file with nothing at all in it is a save that went wrong.
        let needs_text = shape.required().next().is_some() || self.source.text.trim().is_empty();
        if root.get_ref().is_empty() && lost.is_empty() && needs_text {
            faults.push(self.at("").fault("this file is empty").allowed(shape.describe()));
            return None;
        }
        let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
        Some(Checker { source: &self.source, lost, spans: &mut self.spans, faults }.value(&root, shape, ""))
    }
}

impl<T> Table<'_, T> {
    /// A field's value, if the file sets it and it has no fault.
    pub fn field<F: DeserializeOwned>(&self, field: &str) -> Option<F> {
        self.find(field).filter(|value| !value.is_null()).and_then(|value| F::deserialize(value).ok())
    }

    /// Whether the file sets a field, or is too faulty to tell.
    pub fn sets(&self, field: &str) -> bool {
        self.find(field).is_some()
    }

    fn find(&self, field: &str) -> Option<&Value> {
        field.split('.').try_fold(&self.tree, |value, step| match value {
            Value::Null => Some(value),
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => value.get(step),
        })
    }

    /// Where a field's value is; for one that is not set, where its table is.
    pub fn at(&self, field: &str) -> Place {
        match self.spans.get(field) {
            _ if field.is_empty() => Place::file(&self.source.path),
            Some(span) => self.source.place(span.clone()).of_field(field),
            None => self.at(field.rsplit_once('.').map_or("", |(parent, _)| parent)),
        }
    }

    /// Where some bytes of a text field's value are, which in a multi-line string is on a line of their own. If
    /// escapes make the value differ from what the file shows, this is the place of the field.
    pub fn at_text(&self, field: &str, bytes: Range<usize>) -> Place {
        let start = self.spans.get(field).zip(self.find(field).and_then(Value::as_str)).and_then(|(span, value)| {
            let written = &self.source.text[span.clone()];
            let quotes = if written.starts_with("'''") || written.starts_with("\"\"\"") { 3 } else { 1 };
            written[..written.len() - quotes].ends_with(value).then(|| span.end - quotes - value.len())
        });
        start.map_or_else(
            || self.at(field),
            |start| self.source.place(start + bytes.start..start + bytes.end).of_field(field),
        )
    }
}
