//! Decides which of a table's rows a sheet's row is, and names the new ones.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::columns::folded;
use crate::fault::shortened;
use crate::loader::NAME_CHARS_MAX;
use crate::{Layout, Row, TableInfo};

/// Windows cannot have files of these names.
const RESERVED_NAMES: [&str; 4] = ["con", "prn", "aux", "nul"];
/// Leaves room for a number that tells two names apart.
const STEM_CHARS_MAX: usize = NAME_CHARS_MAX - 6;

pub struct Index<'a> {
    table: &'a TableInfo,
    pub rows: Vec<Row>,
    /// Indices into `rows`, by a key's name (or "" for the id) and its value.
    by_key: BTreeMap<(&'a str, String), Vec<usize>>,
    /// Ids that rows further down the sheet ask for.
    pub reserved: BTreeSet<String>,
    copies: BTreeMap<String, usize>,
}

impl<'a> Index<'a> {
    pub fn new(table: &'a TableInfo, rows: Vec<Row>) -> Self {
        let reserved = RESERVED_NAMES.map(str::to_owned).into();
        let mut index = Self { table, rows: Vec::new(), by_key: BTreeMap::new(), reserved, copies: BTreeMap::new() };
        rows.into_iter().for_each(|row| index.push(row));
        index
    }

    pub fn push(&mut self, row: Row) {
        let keys = self.table.keys.iter().filter_map(|key| Some((*key, shown(&row.fields[key])?)));
        let has_id = !matches!(self.table.layout, Layout::List { .. });
        for (key, value) in keys.chain(has_id.then(|| ("", row.id.clone()))) {
            self.by_key.entry((key, folded(&value))).or_default().push(self.rows.len());
        }
        self.rows.push(row);
    }

    /// The row with this id, or without one, the row that the keys among `fields` agree on. None for a new row.
    pub fn find(&self, id: Option<&str>, fields: &Value) -> Result<Option<usize>, String> {
        if let Some(id) = id.or((self.table.layout == Layout::Single).then_some("")) {
            return Ok(self.lookup("", id).first().copied());
        }
        let keys: Vec<_> = self.table.keys.iter().filter_map(|key| Some((*key, shown(&fields[key])?))).collect();
        if keys.is_empty() {
            return Err("nothing says which row of the table this is".to_owned());
        }
        let mut hits = keys.iter().map(|(key, value)| (key, shortened(value), self.lookup(key, value)));
        let Some((key, value, rows)) = hits.find(|(_, _, rows)| !rows.is_empty()) else { return Ok(None) };
        let &[row] = rows else { return Err(format!("{} rows have the {key} `{value}`", rows.len())) };
        match hits.find(|(_, _, others)| !others.is_empty() && !others.contains(&row)) {
            Some((other_key, other_value, others)) => Err(format!(
                "the {key} `{value}` belongs to {}, but the {other_key} `{other_value}` to {}",
                self.label(&self.rows[row]),
                self.label(&self.rows[others[0]]),
            )),
            None => Ok(Some(row)),
        }
    }

    /// The row that a user calls by its id, code or name.
    pub fn named(&self, name: &str) -> Option<&Row> {
        let mut keys = [""].into_iter().chain(self.table.keys.iter().copied());
        keys.find_map(|key| self.lookup(key, name).first()).map(|row| &self.rows[*row])
    }

    /// Its name and where it is.
    pub fn label(&self, row: &Row) -> String {
        let path = self.table.path_of(&row.id);
        let place = if path.is_empty() { row.file.clone() } else { format!("{path} in {}", row.file) };
        shown(&row.fields["name"]).map_or(place.clone(), |name| format!("{} ({place})", shortened(&name)))
    }

    /// A plain id made from a new row's name or code, which no other row has.
    pub fn free_id(&mut self, fields: &Value) -> String {
        let stems = self.table.keys.iter().rev().filter_map(|key| shown(&fields[key])).map(|text| stem(&text));
        let stem = stems.into_iter().find(|stem| !stem.is_empty()).unwrap_or_else(|| "row".to_owned());
        loop {
            let copy = self.copies.entry(stem.clone()).and_modify(|copy| *copy += 1).or_insert(1);
            let id = if *copy == 1 { stem.clone() } else { format!("{stem}-{copy}") };
            if self.lookup("", &id).is_empty() && !self.reserved.contains(&id) {
                return id;
            }
        }
    }

    fn lookup(&self, key: &'a str, value: &str) -> &[usize] {
        self.by_key.get(&(key, folded(value))).map_or(&[], Vec::as_slice)
    }
}

/// A key's value as text.
pub fn shown(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
}

/// `Dr. Zoë's Lab` gives `dr-zoes-lab`.
fn stem(name: &str) -> String {
    let letters: String = folded(name).nfkd().filter(|c| c.is_ascii() && *c != '\'').collect();
    let words: Vec<&str> = letters.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
    words.join("-").chars().take(STEM_CHARS_MAX).collect::<String>().trim_end_matches('-').to_owned()
}
