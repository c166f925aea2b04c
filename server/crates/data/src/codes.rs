//! The highest code that each table has ever had in use. Results, replays and saves know a row by its code long
//! after it is deleted, so a new row must not get that one.

use std::collections::BTreeMap;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::write::replace;
use super::{Files, History, TableInfo};

/// Beside the past versions, which it outlasts.
const FILE: &str = "codes.json";

#[derive(Default, Serialize, Deserialize)]
struct Codes {
    /// The number of the newest version that has been counted.
    through: u64,
    /// By table.
    highest: BTreeMap<String, i64>,
}

impl History {
    /// Takes note of the codes in the versions that were recorded since the last call. For the thread that records.
    pub fn keep_codes(&self, tables: &[TableInfo]) -> io::Result<()> {
        let mut codes = self.codes();
        let (counted, mut previous) = (codes.through, self.files(codes.through).unwrap_or_default());
        for past in self.list()?.iter().rev().filter(|past| past.number > counted) {
            let Ok(files) = self.files(past.number) else { continue };
            let mut changed = Files::default();
            for (path, _, text) in previous.differences(&files) {
                text.into_iter().for_each(|text| changed.insert(path, text));
            }
            for (table, code) in tables.iter().filter_map(|table| Some((table, table.highest_code(&changed)?))) {
                codes.highest.entry(table.name.clone()).and_modify(|most| *most = code.max(*most)).or_insert(code);
            }
            (codes.through, previous) = (past.number, files);
        }
        if codes.through == counted { Ok(()) } else { replace(&self.dir.join(FILE), &serde_json::to_vec(&codes)?) }
    }

    /// The highest code that [`History::keep_codes`] has seen in a table, if any.
    pub fn highest_code(&self, table: &TableInfo) -> Option<i64> {
        self.codes().highest.get(&table.name).copied()
    }

    /// Without a sound file, counting begins anew with the versions that are left.
    fn codes(&self) -> Codes {
        fs::read(self.dir.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }
}

impl TableInfo {
    /// `None` if no row in `files` can be read and has a whole number for its code.
    pub fn highest_code(&self, files: &Files) -> Option<i64> {
        let rows = self.keys.contains(&"code").then(|| self.rows(files).ok())??;
        rows.iter().filter_map(|row| row.fields["code"].as_i64()).max()
    }
}
