//! The console's calls under `data/`: the rows of every table, as the folder holds them now.

use std::sync::Arc;

use pulsegate_data::{Edit, Faults, Row, SaveError, TableInfo};
use pulsegate_gateway::gateway::http::Role;
use pulsegate_wire::protocol::Refusal;
use serde::Deserialize;
use serde_json::{Value, json};

use super::calls::{act, look};
use super::console::{failed, hex_of, read};
use super::{LiveData, Section};

/// The texts by which a list of rows is shown and searched.
const LABELS: [&str; 2] = ["name", "title"];

pub struct Editor {
    live: Arc<LiveData>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WhichTable {
    table: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WhichRow {
    table: String,
    id: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    table: String,
    edit: Edit,
}

impl Editor {
    pub fn section(self) -> Section {
        let calls = vec![
            look("status", |it: &mut Self, _| Ok(it.status())),
            look("tables", |it: &mut Self, _| Ok(json!({ "tables": it.live.catalog.tables() }))),
            look("rows", |it: &mut Self, _| it.rows()),
            look("row", |it: &mut Self, body| it.row(read(body)?)),
            look("next_code", |it: &mut Self, body| it.next_code(read(body)?)),
            look("check", |it: &mut Self, body| it.check(read(body)?)),
            act("save", |it: &mut Self, body| it.save(read(body)?)),
        ];
        Section::new("data", Role::Designer, self, calls)
    }

    pub fn new(live: &Arc<LiveData>) -> Self {
        Self { live: live.clone() }
    }

    fn status(&self) -> Value {
        let in_use = self.live.in_use();
        json!({
            "folder": self.live.folder.as_ref().map(|folder| folder.path.display().to_string()),
            "in_use": hex_of(in_use.version),
            "saved": self.live.saved_files().ok().map(|files| hex_of(files.version())),
            "faults": in_use.faults.iter().flat_map(Faults::iter).collect::<Vec<_>>(),
        })
    }

    /// Every table's rows, with their labels and plain numbers only.
    fn rows(&self) -> Result<Value, Refusal> {
        // Files that cannot be read or parsed are named by the status, and their rows in use stand in for them.
        let in_use = self.live.in_use().files;
        let saved = self.live.saved_files().unwrap_or_else(|_| in_use.clone());
        let brief = |Row { id, file, mut fields, .. }| {
            if let Value::Object(fields) = &mut fields {
                fields.retain(|name, value| value.is_number() || (value.is_string() && LABELS.contains(&&**name)));
            }
            json!({ "id": id, "file": file, "fields": fields })
        };
        let tables = self.live.catalog.tables().iter().map(|table| {
            let rows = table.rows(&saved).or_else(|_| table.rows(&in_use)).map_err(failed)?;
            Ok((table.name.clone(), rows.into_iter().map(brief).collect::<Value>()))
        });
        tables.collect::<Result<_, _>>().map(Value::Object)
    }

    /// `row` is null if it is gone, or if `faults` keep it from being read.
    fn row(&self, WhichRow { table, id }: WhichRow) -> Result<Value, Refusal> {
        let table = self.table(&table)?;
        Ok(match self.live.saved_files().and_then(|files| table.row(&files, &id)) {
            Ok(row) => json!({ "row": row, "path": table.path_of(&id), "faults": [] }),
            Err(faults) => json!({ "row": null, "faults": faults.iter().collect::<Vec<_>>() }),
        })
    }

    /// One above any that the table has or has had. Null if its rows have no number for a code.
    fn next_code(&self, WhichTable { table }: WhichTable) -> Result<Value, Refusal> {
        let table = self.table(&table)?;
        let saved = self.live.saved_files().ok().and_then(|files| table.highest_code(&files));
        let past = self.live.folder.as_ref().and_then(|folder| folder.history.highest_code(table));
        Ok(json!({ "code": saved.max(past).map(|code| code.saturating_add(1)) }))
    }

    fn check(&self, Change { table, edit }: Change) -> Result<Value, Refusal> {
        let (table, files) = (self.table(&table)?, self.live.saved_files());
        let checked =
            files.map_err(SaveError::from).and_then(|files| self.live.catalog.edited(&files, &table.name, edit));
        outcome(checked.map(|(id, _)| json!({ "ok": true, "id": id })))
    }

    fn save(&self, Change { table, edit }: Change) -> Result<Value, Refusal> {
        let saved = self.live.catalog.edit(&self.live.editable()?.path, &self.table(&table)?.name, edit);
        outcome(saved.map(|id| json!({ "ok": true, "id": id })))
    }

    fn table(&self, name: &str) -> Result<&TableInfo, Refusal> {
        self.live.catalog.table(name).map_err(|_| Refusal::new(Refusal::NOT_FOUND, "There is no such table."))
    }
}

/// Faults and unseen changes are the everyday answers of an editor, so they are no refusals.
pub fn outcome(saved: Result<Value, SaveError>) -> Result<Value, Refusal> {
    saved.or_else(|error| match error {
        SaveError::Faulty(faults) => {
            Ok(json!({ "ok": false, "unseen": false, "faults": faults.iter().collect::<Vec<_>>() }))
        }
        SaveError::Unseen(_) => Ok(json!({ "ok": false, "unseen": true, "faults": [] })),
        SaveError::Busy | SaveError::Disk { .. } => Err(failed(error)),
    })
}

/// A refusal is one line, so it names the first fault only.
pub fn refusal(what: &str, faults: &Faults) -> Refusal {
    let first = faults.iter().next().map(|fault| format!(" {}: {}.", fault.place.file, fault.message));
    failed(format!("{what}{}", first.unwrap_or_default()))
}
