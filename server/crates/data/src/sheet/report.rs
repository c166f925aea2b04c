//! What an import changes.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::fault::{printable, shortened};

/// What an import does to a table, for showing to the designer.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// The sheet's rows that the table did not have.
    pub added: Vec<RowChange>,
    /// The existing rows in which some value changes.
    pub updated: Vec<RowChange>,
    /// How many of the sheet's rows change nothing.
    pub unchanged: usize,
    /// The row from which new rows took the columns in `from_template`.
    pub template: Option<String>,
    /// The columns that new rows took from the template, because the sheet lacks them.
    pub from_template: Vec<String>,
    /// The sheet's headings that were not imported.
    pub unmapped: Vec<String>,
    /// Remarks that do not stop the import, such as what became of an empty cell.
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct RowChange {
    pub label: String,
    pub file: String,
    pub fields: Vec<FieldChange>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct FieldChange {
    pub field: String,
    /// Null if it was not set.
    pub old: Value,
    pub new: Value,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = Vec::new();
        for (verb, rows) in [("update", &self.updated), ("add", &self.added)] {
            lines.extend(rows.iter().map(|row| {
                let fields: Vec<String> = row.fields.iter().map(FieldChange::to_string).collect();
                format!("{verb} {}: {}", row.label, fields.join(", "))
            }));
        }
        if let Some(template) = self.template.as_ref().filter(|_| !self.from_template.is_empty()) {
            lines.push(format!("new rows take from the template {template}: {}", self.from_template.join(", ")));
        }
        if !self.unmapped.is_empty() {
            lines.push(format!(
                "columns not imported (map them with --column THEIRS=OURS): {}",
                self.unmapped.join(", ")
            ));
        }
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines.iter().try_for_each(|line| writeln!(f, "{}", printable(line)))?;
        write!(f, "{} added, {} updated, {} unchanged", self.added.len(), self.updated.len(), self.unchanged)
    }
}

impl fmt::Display for FieldChange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [old, new] = [&self.old, &self.new].map(|value| shortened(&value.to_string()));
        if self.old.is_null() { write!(f, "{} {new}", self.field) } else { write!(f, "{} {old} -> {new}", self.field) }
    }
}
