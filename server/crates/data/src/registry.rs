//! The tables that a build's modes load, and the changes that can be made to any of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use schemars::Schema;
use serde::Serialize;
use serde_json::Value;

use super::fault::shortened;
use super::rows::Draft;
use super::schema::{Shape, listed};
use super::{Edit, Fault, Faults, Files, Loader, Place, SaveError, save};

/// The fields by which people know a row, the surest first.
const KEYS: [&str; 2] = ["code", "name"];

/// Knows which tables there are and how they are checked. Cheap to clone.
#[derive(Clone)]
pub struct Catalog {
    load: Arc<dyn Fn(&mut Loader) + Send + Sync>,
    tick_rate: u32,
    tables: Arc<[TableInfo]>,
    built_in: Files,
    /// Of whole files, by place.
    pub schemas: Arc<BTreeMap<String, Schema>>,
}

/// What the designer's tools know of one table.
#[derive(Debug, Clone, Serialize)]
pub struct TableInfo {
    /// Such as `heroes` or `tanks/rules`.
    pub name: String,
    /// Its file, or its folder with a `/` at the end.
    pub place: String,
    /// How its rows are spread over files and sections.
    pub layout: Layout,
    /// The JSON Schema of one row.
    pub schema: Value,
    /// Those of `code` and `name` that its rows have.
    pub keys: Vec<&'static str>,
}

/// Where a table's rows are.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Layout {
    /// The file is the only row, whose id is empty.
    Single,
    /// A file for each row, whose id is the file's name.
    Folder,
    /// `[[field]]` sections. A row's id is its index.
    List {
        /// The name of the TOML array that holds the rows.
        field: String,
    },
    /// `[field.id]` sections, or `[id]` without a field.
    Map {
        /// The name of the TOML table that holds the rows. `None` if they are at the top of the file.
        field: Option<String>,
    },
}

impl Catalog {
    /// `load` runs every mode's loader. The tables are whatever it asks for. The built-in data is what it reads of
    /// `available`, and all of the modes' `own` files.
    pub fn new(
        tick_rate: u32,
        available: &Files,
        own: &Files,
        load: impl Fn(&mut Loader) + Send + Sync + 'static,
    ) -> Self {
        let mut loader = Loader::new(available, tick_rate);
        load(&mut loader);
        let built_in = loader.all_read().with(own);
        let tables = loader.schemas.iter().flat_map(|(place, schema)| tables_in(place, schema.as_value())).collect();
        Self { load: Arc::new(load), tick_rate, tables, built_in, schemas: Arc::new(loader.schemas) }
    }

    /// The data inside the program, without the files of games that this build leaves out.
    pub fn built_in(&self) -> &Files {
        &self.built_in
    }

    /// Loads `files` as the server would, and gives every fault. Nothing is written.
    pub fn check(&self, files: &Files) -> Result<(), Faults> {
        let mut loader = Loader::new(files, self.tick_rate);
        (self.load)(&mut loader);
        loader.finish()
    }

    /// Every table that the build's modes load.
    pub fn tables(&self) -> &[TableInfo] {
        &self.tables
    }

    /// Takes a table's name, or its last part where no other table has the same.
    pub fn table(&self, name: &str) -> Result<&TableInfo, Faults> {
        let typed = name.trim_end_matches('/').trim_end_matches(".toml").to_lowercase();
        let short: Vec<_> = self.tables.iter().filter(|table| table.short_name() == typed).collect();
        let whole = self.tables.iter().find(|table| table.name == typed);
        whole.or(short.first().copied().filter(|_| short.len() == 1)).ok_or_else(|| {
            let names = self.tables.iter().map(|table| table.name.as_str());
            let fault = Place::file("--table").fault(format!("`{}` is not the name of a table", shortened(name)));
            fault.allowed(listed(names.clone())).did_you_mean(&typed, names).into()
        })
    }

    /// Changes one row in a data folder, if all of the data then passes the check. Returns the row's id.
    pub fn edit(&self, dir: &Path, table: &str, edit: Edit) -> Result<String, SaveError> {
        let before = Files::read(dir)?;
        let (id, after) = self.edited(&before, table, edit)?;
        save(dir, &before, &after).map(|()| id)
    }

    /// What [`Catalog::edit`] would write.
    pub fn edited(&self, before: &Files, table: &str, edit: Edit) -> Result<(String, Files), SaveError> {
        let (table, is_removal) = (self.table(table)?, matches!(edit, Edit::Remove { .. }));
        let mut draft = Draft::open(table, before)?;
        let id = draft.edit(edit)?;
        let after = draft.finish();
        self.check(&after).map_err(|faults| match is_removal {
            true => faults.map(|fault| as_use_of(&id, fault).unwrap_or_else(|| fault.clone())),
            false => faults.blaming(|place| place.is_within(&table.file_of(&id), &table.path_of(&id))),
        })?;
        Ok((id, after))
    }

    /// Makes a data folder hold exactly `files`, as for a roll-back. `seen` is the [`Files::version`] of what
    /// [`Files::read_lossy`] gave when the user last looked.
    pub fn restore(&self, dir: &Path, seen: u64, files: &Files) -> Result<(), SaveError> {
        let before = Files::read_lossy(dir)?;
        if before.version() != seen {
            return Err(SaveError::Unseen(dir.display().to_string()));
        }
        self.check(files)?;
        save(dir, &before, files)
    }
}

impl TableInfo {
    /// The last part of its name: `rules` for `tanks/rules`.
    pub fn short_name(&self) -> &str {
        self.name.rsplit(['/', '.']).next().unwrap_or_default()
    }

    fn new(name: String, place: &str, layout: Layout, row: &Shape) -> Self {
        let keys = KEYS.into_iter().filter(|key| layout != Layout::Single && row.field(key).is_some()).collect();
        Self { name, place: place.to_owned(), layout, schema: row.standalone(), keys }
    }
}

/// The check of a removal finds that the row does not exist, which to whoever is looking at it is untrue. None unless
/// the fault is at a field that names the row.
fn as_use_of(id: &str, fault: &Fault) -> Option<Fault> {
    let (path, value) = (fault.place.field.as_deref()?, fault.place.value.as_deref().unwrap_or_default());
    let is_named = path.rsplit('.').next() == Some(id)
        || value.split(['"', '\'']).any(|text| text == id)
        || fault.message.contains(&format!("`{id}`"));
    let field = path.rsplit('.').find(|step| *step != id && step.parse::<usize>().is_err())?;
    is_named.then(|| fault.place.clone().fault(format!("`{field}` still uses `{id}`")))
}

/// The name of the table at a place.
pub fn stem(place: &str) -> &str {
    place.trim_end_matches('/').trim_end_matches(".toml")
}

/// A file's lists and maps of rows are tables too. One that is all there is to its file takes the file's name.
fn tables_in(place: &str, schema: &Value) -> Vec<TableInfo> {
    let (file, name) = (Shape::root(schema), stem(place));
    let table = |name: &str, layout, row: &Shape| TableInfo::new(name.to_owned(), place, layout, row);
    if place.ends_with('/') {
        return vec![table(name, Layout::Folder, &file)];
    }
    if let Some(row) = file.entry().filter(Shape::is_struct) {
        return vec![table(name, Layout::Map { field: None }, &row)];
    }
    let inner = file.fields().filter_map(|(field, schema)| {
        let (name, shape) = (format!("{name}.{field}"), file.inner(schema));
        if shape.kind() == Some("array") {
            Some(table(&name, Layout::List { field: field.to_owned() }, &shape.item(0))).filter(|t| !t.keys.is_empty())
        } else {
            Some(table(&name, Layout::Map { field: Some(field.to_owned()) }, &shape.entry().filter(Shape::is_struct)?))
        }
    });
    let mut tables: Vec<_> = inner.collect();
    match tables.as_mut_slice() {
        [only] if file.fields().count() == 1 => only.name = name.to_owned(),
        _ => tables.insert(0, table(name, Layout::Single, &file)),
    }
    tables
}
