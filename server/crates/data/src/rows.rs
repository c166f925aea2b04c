//! A table as rows of JSON, whatever its layout, and the way back to files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use toml_edit::DocumentMut;
use xxhash_rust::xxh3::xxh3_64;

use super::check::join;
use super::comments::{keeping_headings, split_header, with_header};
use super::document::{assign, bare, to_json};
use super::editors::{POINTER, pointing};
use super::fault::shortened;
use super::files::Marks;
use super::loader::{name_in, unfit_name};
use super::source::Source;
use super::{Faults, Files, Layout, Place, SaveError, TableInfo, syntax};

/// One row of a table, as it is written in its file.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Row {
    /// See [`Layout`].
    pub id: String,
    /// The file that holds it, relative to the data folder.
    pub file: String,
    /// Of the file's text. An [`Edit`] gives it back as `seen`.
    pub hash: String,
    /// What the file sets, without defaults.
    pub fields: Value,
}

/// In `fields`, each field that is given is replaced whole, a null unsets it, and the others stay.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    /// Changes fields of an existing row.
    Set {
        /// The [`Row::id`] of the row to change.
        id: String,
        /// The [`Row::hash`] that the editor read. The edit is refused if the file has changed since.
        seen: String,
        /// The new values, by field name.
        fields: Map<String, Value>,
    },
    /// A copy of the row `template`. In a list, `id` is ignored and the row goes last.
    Add {
        /// The new row's id, which must not be taken.
        id: String,
        /// The [`Row::id`] of the row to copy. If that is gone, `fields` are all that the new row has.
        template: String,
        /// The values in which it differs from the template.
        fields: Map<String, Value>,
    },
    /// Deletes a row. Refused for a table that always has one.
    Remove {
        /// The [`Row::id`] of the row to delete.
        id: String,
        /// The [`Row::hash`] that the editor read. The edit is refused if the file has changed since.
        seen: String,
    },
}

impl TableInfo {
    /// Fails only on faults of syntax, so that rows with wrong values can be seen and mended.
    pub fn rows(&self, files: &Files) -> Result<Vec<Row>, Faults> {
        Ok(Draft::open(self, files)?.rows())
    }

    /// Reads the row's own file and no other.
    pub fn row(&self, files: &Files, id: &str) -> Result<Option<Row>, Faults> {
        let (path, mut own) = (self.file_of(id), Files::default());
        files.get(&path).into_iter().for_each(|text| own.insert(&path, text));
        Ok(self.rows(&own)?.into_iter().find(|row| row.id == id))
    }

    pub(super) fn file_of(&self, id: &str) -> String {
        if self.layout == Layout::Folder { format!("{}{id}.toml", self.place) } else { self.place.clone() }
    }

    /// The dotted path of a row in its file.
    pub fn path_of(&self, id: &str) -> String {
        match self.layout {
            Layout::Single | Layout::Folder => String::new(),
            _ => join(self.field().unwrap_or_default(), id),
        }
    }

    fn field(&self) -> Option<&str> {
        match &self.layout {
            Layout::List { field } | Layout::Map { field: Some(field) } => Some(field),
            _ => None,
        }
    }
}

/// A table with changes that are not written yet.
pub struct Draft<'a> {
    table: &'a TableInfo,
    before: &'a Files,
    files: BTreeMap<String, Parsed>,
}

#[derive(Default)]
struct Parsed {
    /// The comments that open the file, which no edit touches.
    header: String,
    document: DocumentMut,
    values: Value,
    hash: String,
    /// What a new file takes from its template.
    marks: Marks,
}

impl<'a> Draft<'a> {
    /// Parses the table's files for editing. Fails only on TOML syntax: the values are not checked.
    pub fn open(table: &'a TableInfo, before: &'a Files) -> Result<Self, Faults> {
        let (mut files, mut faults) = (BTreeMap::new(), Faults::default());
        let is_ours = |path: &str| path == table.place || name_in(&table.place, path).is_some();
        for (path, text) in before.iter().filter(|(path, _)| is_ours(path)) {
            let (header, body) = split_header(text);
            match body.parse::<DocumentMut>() {
                Ok(document) => {
                    let (values, hash) = (to_json(document.as_item()), format!("{:016x}", xxh3_64(text.as_bytes())));
                    let (header, marks) = (header.to_owned(), before.marks(path));
                    files.insert(path.to_owned(), Parsed { header, document, values, hash, marks });
                }
                Err(error) => {
                    syntax::mend(&Source::new(path, text), &mut faults);
                    if faults.is_empty() {
                        faults.push(Place::file(path).fault(error.message()));
                    }
                }
            }
        }
        faults.into_result().map(|()| Self { table, before, files })
    }

    /// By code, if rows have a number for one.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (file, Parsed { values, hash, .. }) in &self.files {
            let row = |id: &str, fields: &Value| Row {
                id: id.to_owned(),
                file: file.clone(),
                hash: hash.clone(),
                fields: fields.clone(),
            };
            match (&self.table.layout, self.table.field().map_or(values, |field| &values[field])) {
                (Layout::Single, _) => rows.push(row("", values)),
                (Layout::Folder, _) => rows.extend(name_in(&self.table.place, file).map(|id| row(id, values))),
                (Layout::List { .. }, Value::Array(list)) => {
                    rows.extend(list.iter().enumerate().map(|(index, fields)| row(&index.to_string(), fields)));
                }
                (Layout::Map { .. }, Value::Object(map)) => rows.extend(map.iter().map(|(id, fields)| row(id, fields))),
                _ => {}
            }
        }
        rows.retain(|row| row.fields.is_object());
        rows.sort_by_key(|row| row.fields["code"].as_i64());
        rows
    }

    /// Replaces the fields of a row that exists.
    pub fn set(&mut self, id: &str, fields: Value) {
        let layout = &self.table.layout;
        match self.holder(id) {
            whole if matches!(layout, Layout::Single | Layout::Folder) => *whole = fields,
            Value::Array(list) => list[id.parse::<usize>().expect("a row's index")] = fields,
            map => map[id] = fields,
        }
    }

    /// Adds a row, laid out like `template`, under an id that is free. Returns the id that it got.
    pub fn add(&mut self, id: &str, template: Option<&Row>, fields: Value) -> String {
        let mut new = Parsed { values: json!({}), ..Parsed::default() };
        if let Some(model) = template.filter(|_| self.table.layout == Layout::Folder).map(|it| &self.files[&it.file]) {
            (*new.document.as_item_mut(), new.marks) = (bare(model.document.as_item()), model.marks);
        }
        self.files.entry(self.table.file_of(id)).or_insert(new);
        if matches!(self.table.layout, Layout::List { .. }) && !self.holder(id).is_array() {
            *self.holder(id) = json!([]);
        }
        if let Value::Array(list) = self.holder(id) {
            list.push(fields);
            return (list.len() - 1).to_string();
        }
        self.set(id, fields);
        id.to_owned()
    }

    /// Applies an edit in memory, and gives the id of the row that it touched.
    pub fn edit(&mut self, edit: Edit) -> Result<String, SaveError> {
        let (rows, table) = (self.rows(), self.table);
        let find = |id: &str| rows.iter().find(|row| row.id == id);
        let unseen = |id: &str| SaveError::Unseen(table.file_of(id));
        let find_seen = |id: &str, seen: &str| find(id).filter(|row| row.hash == seen).ok_or_else(|| unseen(id));
        let refusal = |message: String| SaveError::from(Faults::from(Place::file(&table.place).fault(message)));
        let patched = |row: &Row, patch: Map<String, Value>| {
            let mut fields = row.fields.clone();
            patch.into_iter().for_each(|(name, value)| fields[name] = value);
            fields
        };
        match edit {
            Edit::Set { id, seen, fields } => {
                self.set(&id, patched(find_seen(&id, &seen)?, fields));
                Ok(id)
            }
            _ if table.layout == Layout::Single => Err(refusal("this table always has one row".to_owned())),
            Edit::Add { id, template, fields } => {
                if !matches!(table.layout, Layout::List { .. }) {
                    unfit_name(&id, Place::file(&table.place)).map_or(Ok(()), |fault| Err(Faults::from(fault)))?;
                    find(&id).map_or(Ok(()), |_| Err(refusal(format!("`{}` exists already", shortened(&id)))))?;
                }
                Ok(match find(&template) {
                    Some(template) => self.add(&id, Some(template), patched(template, fields)),
                    None => self.add(&id, rows.first(), fields.into()),
                })
            }
            Edit::Remove { id, seen } => {
                let row = find_seen(&id, &seen)?;
                match self.holder(&id) {
                    _ if table.layout == Layout::Folder => drop(self.files.remove(&row.file)),
                    Value::Array(list) => drop(list.remove(id.parse().expect("a row's index"))),
                    map => map[&id] = Value::Null,
                }
                Ok(id)
            }
        }
    }

    /// All of the data, with the changes. A file whose values are as they were keeps its text.
    pub fn finish(self) -> Files {
        let (mut after, place) = (self.before.clone(), &self.table.place);
        let mut has_schemas = false;
        for (path, text) in self.before.iter().filter(|(path, _)| name_in(place, path).is_some()) {
            has_schemas |= text.starts_with(POINTER);
            if !self.files.contains_key(path) {
                after.remove(path);
            }
        }
        for (path, Parsed { header, mut document, values, marks, .. }) in self.files {
            let is_new = self.before.get(&path).is_none();
            if is_new || to_json(document.as_item()) != values {
                keeping_headings(&mut document, |document| assign(document.as_item_mut(), &values));
                let text = with_header(&header, &document.to_string());
                after.insert(path, marks.put_in(&if is_new && has_schemas { pointing(place, &text) } else { text }));
            }
        }
        after
    }

    /// The list or map that holds a row, or the row itself where it is a whole file.
    fn holder(&mut self, id: &str) -> &mut Value {
        let values = &mut self.files.get_mut(&self.table.file_of(id)).expect("the row's file").values;
        match self.table.field() {
            Some(field) => &mut values[field],
            None => values,
        }
    }
}
