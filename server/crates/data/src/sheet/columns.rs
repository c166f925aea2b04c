//! A table's columns, and the way between a field's value and its cell.

use std::collections::BTreeSet;

use caseless::Caseless;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::cell::{Cell, trimmed};
use super::number::Numbers;
use crate::check::{EXACT_FLOAT_MAX, join};
use crate::document::{number, to_toml, value_to_json};
use crate::schema::Shape;
use crate::{Layout, TableInfo};

/// Structs that are nested deeper share one cell.
const NESTING_MAX: usize = 3;

#[derive(Debug)]
pub struct Column {
    /// The field's dotted path.
    pub name: String,
    pub kind: Kind,
    /// Whether every row must set it.
    pub is_required: bool,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// No field, but the row's id.
    Id,
    Number,
    Flag,
    Text,
    /// A list, map or choice, written as in the file.
    Toml,
}

/// The keys, the required fields as their struct orders them, the other fields, and last the id.
pub fn columns(table: &TableInfo) -> Vec<Column> {
    let mut columns = Vec::new();
    add_fields(&Shape::root(&table.schema), "", true, &mut columns);
    columns.sort_by_key(|column| table.keys.iter().position(|key| *key == column.name).unwrap_or(usize::MAX));
    let id = match table.layout {
        Layout::Folder => Some("file"),
        Layout::Map { .. } => Some("key"),
        Layout::Single | Layout::List { .. } => None,
    };
    let id = id.filter(|id| columns.iter().all(|column| column.name != *id));
    columns.extend(id.map(|id| Column { name: id.to_owned(), kind: Kind::Id, is_required: true }));
    columns
}

fn add_fields(shape: &Shape, path: &str, is_required: bool, columns: &mut Vec<Column>) {
    // A flattened enum has the fields of all its variants.
    let variants = shape.clone().take_choice().unwrap_or_default();
    let mut added = BTreeSet::new();
    for owner in [shape].into_iter().chain(&variants) {
        for name in owner.required().chain(owner.fields().map(|(name, _)| name)) {
            if !added.insert(name) {
                continue;
            }
            let Some(field) = owner.field(name) else { continue };
            let is_required = is_required && shape.required().any(|required| required == name);
            let (is_shared, name) = (shape.field(name).is_none(), join(path, name));
            let kind = match field.kind() {
                _ if is_shared => Kind::Toml,
                _ if field.is_struct() && name.split('.').count() < NESTING_MAX => {
                    add_fields(&field, &name, is_required, columns);
                    continue;
                }
                Some("integer" | "number") => Kind::Number,
                Some("boolean") => Kind::Flag,
                Some("string") => Kind::Text,
                _ => Kind::Toml,
            };
            columns.push(Column { name, kind, is_required });
        }
    }
}

impl Column {
    /// Null if the row does not set it.
    pub fn get<'v>(&self, fields: &'v Value) -> &'v Value {
        self.name.split('.').fold(fields, |value, step| &value[step])
    }

    pub fn set(&self, fields: &mut Value, new: Value) {
        *self.name.split('.').fold(fields, |value, step| {
            if !value.is_object() {
                *value = Value::Null;
            }
            &mut value[step]
        }) = new;
    }

    pub fn cell(&self, value: &Value) -> Option<Cell> {
        Some(match value {
            Value::Bool(flag) => Cell::Flag(*flag),
            Value::Number(number) if number.as_f64()?.abs() < EXACT_FLOAT_MAX => Cell::Number(number.as_f64()?),
            Value::String(text)
                if self.kind != Kind::Toml || text.starts_with(char::is_alphabetic) && as_toml(text).is_none() =>
            {
                Cell::Text(text.clone())
            }
            _ => Cell::Text(to_toml(value)?.to_string()),
        })
    }

    /// Fails with what is wrong and what to do about it.
    pub fn value(&self, cell: &Cell, numbers: &Numbers) -> Result<Value, (String, String)> {
        let text = cell.to_string();
        match (&self.kind, cell) {
            (_, Cell::Unusable(_)) => {
                Err(("cannot be used".into(), "format the cell as a number or as text, and type it again".into()))
            }
            (_, Cell::Uncalculated(_)) => Err((
                "is a formula that has not been calculated".into(),
                "open the workbook in a spreadsheet program, recalculate all of it and save it; or type the value"
                    .into(),
            )),
            (Kind::Id, _) => Ok(text.trim_end_matches(".toml").into()),
            (Kind::Text, _) => Ok(text.into()),
            (Kind::Flag, _) => match text.to_lowercase().as_str() {
                "true" | "yes" | "y" | "1" => Ok(true.into()),
                "false" | "no" | "n" | "0" => Ok(false.into()),
                _ => Err(("is neither true nor false".into(), "write true, false, yes, no, 1 or 0".into())),
            },
            (_, Cell::Number(float)) => Ok(number(*float)),
            (Kind::Toml, _) if !text.starts_with(|c: char| c.is_ascii_digit() || "+-−.,".contains(c)) => {
                match as_toml(&text) {
                    None if text.starts_with(['[', '{', '"']) => {
                        Err(("is not valid TOML".into(), "write it as in the file, such as [\"a\", \"b\"]".into()))
                    }
                    value => Ok(value.unwrap_or(text.into())),
                }
            }
            _ => text.parse::<i64>().map(Value::from).or_else(|_| numbers.parse(&text).map(number)),
        }
    }
}

fn as_toml(text: &str) -> Option<Value> {
    text.parse().ok().map(|value| value_to_json(&value))
}

/// A name as it is compared: without letter case, stray spaces or differences of Unicode form.
pub fn folded(name: &str) -> String {
    let words: Vec<&str> = trimmed(name).split_whitespace().collect();
    words.join(" ").nfkd().default_case_fold().nfc().map(|c| if c == '’' { '\'' } else { c }).collect()
}
