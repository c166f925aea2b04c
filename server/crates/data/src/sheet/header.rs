//! Finds a sheet's headings, and the column of the table that each stands for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::columns::{Column, Kind, folded};
use super::read::{Cells, Grid};
use crate::fault::{closest, shortened};
use crate::files::at;
use crate::schema::listed;
use crate::{Fault, Faults, Layout, Place, TableInfo};

/// The rows with something in them among which the headings must be.
const TITLE_ROWS_MAX: usize = 50;

/// A grid whose headings are known.
pub struct Sheet<'a> {
    path: &'a Path,
    /// The rows below the headings.
    pub grid: Grid,
    pub header_row: usize,
    pub headings: Cells,
    /// By the sheet's column.
    pub mapped: BTreeMap<usize, &'a Column>,
}

/// Which of the table's columns a heading stands for.
struct Mapping<'a> {
    /// From `--column`. None leaves the heading out.
    stated: BTreeMap<String, Option<&'a Column>>,
    /// The table's other columns, under their own names.
    own: BTreeMap<String, &'a Column>,
}

impl<'a> Sheet<'a> {
    pub fn find(
        path: &'a Path,
        grids: Vec<Grid>,
        table: &TableInfo,
        columns: &'a [Column],
        stated: &[(String, String)],
    ) -> Result<Self, Faults> {
        let mapping = Mapping::new(columns, stated)?;
        let unclosed = grids.iter().find_map(|grid| grid.unclosed);
        let mut sheets: Vec<Self> = grids.into_iter().filter_map(|grid| Self::of(path, grid, &mapping)).collect();
        if sheets.is_empty() {
            return Err(at(path)
                .fault(unclosed.map_or("this sheet is empty", |_| "its first quote is never closed"))
                .into());
        }
        let is_key = |column: &Column| column.kind == Kind::Id || table.keys.contains(&column.name.as_str());
        let has_key =
            |sheet: &Self| sheet.mapped.values().any(|column| is_key(column) || table.layout == Layout::Single);
        let rivals: Vec<&str> =
            sheets.iter().filter(|sheet| has_key(sheet)).filter_map(|sheet| sheet.grid.worksheet.as_deref()).collect();
        if rivals.len() > 1 {
            let fault = at(path).fault("several worksheets could hold this table").allowed(listed(rivals.into_iter()));
            return Err(fault.hint("choose one with --sheet NAME").into());
        }
        sheets.sort_by_key(|sheet| std::cmp::Reverse((has_key(sheet), sheet.mapped.len(), sheet.headings.len())));
        let sheet = sheets.swap_remove(0);
        if let Some((row, column)) = sheet.grid.unclosed {
            return Err(sheet.fault(row, Some(column), "this cell's quote is never closed").into());
        }
        let mut faults = sheet.check_headings(stated);
        if faults.is_empty() && !has_key(&sheet) {
            let keys = columns.iter().filter(|column| is_key(column) || table.layout == Layout::Single);
            let keys: Vec<&str> = keys.map(|column| column.name.as_str()).collect();
            let fault = sheet.place(sheet.header_row, None).fault(format!(
                "no heading says which of `{}` a row is; row {} has {}",
                table.name,
                sheet.header_row,
                sheet.all_headings()
            ));
            let example = table.keys.last().or(keys.first()).unwrap_or(&"name");
            let hint = format!("map one of the sheet's headings, as in --column \"Their heading={example}\"");
            faults.push(fault.allowed(format!("a column for one of {}", listed(keys.iter().copied()))).hint(hint));
        }
        faults.into_result().map(|()| sheet)
    }

    /// The headings are the first row that names the most columns, or else the fullest row.
    fn of(path: &'a Path, mut grid: Grid, mapping: &Mapping<'a>) -> Option<Self> {
        let mapped = |cells: &Cells| -> BTreeMap<usize, &'a Column> {
            cells.iter().filter_map(|(index, cell)| Some((*index, mapping.get(&cell.to_string())?))).collect()
        };
        let rank = |(_, cells): &(&usize, &Cells)| std::cmp::Reverse((mapped(cells).len(), cells.len()));
        let header_row = *grid.rows.iter().take(TITLE_ROWS_MAX).min_by_key(rank)?.0;
        grid.rows = grid.rows.split_off(&header_row);
        let headings = grid.rows.remove(&header_row)?;
        // Sheets that were printed or joined repeat their headings.
        grid.rows.retain(|_, cells| *cells != headings);
        Some(Self { path, grid, header_row, mapped: mapped(&headings), headings })
    }

    fn check_headings(&self, stated: &[(String, String)]) -> Faults {
        let mut faults = Faults::default();
        let headings: Vec<String> = self.headings.values().map(ToString::to_string).collect();
        for (theirs, _) in stated.iter().filter(|(theirs, _)| !headings.iter().any(|h| plain(h) == plain(theirs))) {
            let message = format!("--column names `{}`, which is not a heading", shortened(theirs));
            let fault = self.place(self.header_row, None).fault(message).allowed(self.all_headings());
            faults.push(fault.did_you_mean(theirs, headings.iter().map(String::as_str)));
        }
        let mut first = BTreeMap::new();
        for (index, column) in &self.mapped {
            if let Some(earlier) = first.insert(&column.name, *index) {
                let message = format!("column {} is `{}` too", letters(earlier), column.name);
                faults.push(self.fault(self.header_row, Some(*index), &message).hint("rename or remove one of them"));
            }
        }
        faults
    }

    /// The headings that stand for no column, each with the free column that it may be a slip for.
    pub fn unmapped(&self, columns: &[Column]) -> Vec<(String, Option<String>)> {
        let taken: BTreeSet<&str> = self.mapped.values().map(|column| column.name.as_str()).collect();
        let free = || columns.iter().map(|column| column.name.as_str()).filter(|name| !taken.contains(name));
        let headings = self.headings.iter().filter(|(index, _)| !self.mapped.contains_key(index));
        let with_hint = |heading: String| (heading.clone(), closest(&heading, free()).map(str::to_owned));
        headings.map(|(_, heading)| with_hint(heading.to_string())).collect()
    }

    /// A cell or a row, as a spreadsheet's user would look for it.
    pub fn locate(&self, row: usize, column: Option<usize>) -> String {
        let heading = column.and_then(|column| self.headings.get(&column));
        let heading = heading.map(|heading| format!(" ({})", shortened(&heading.to_string()))).unwrap_or_default();
        format!(
            "row {row}{}{heading}",
            column.map(|column| format!(", column {}", letters(column))).unwrap_or_default()
        )
    }

    pub fn fault(&self, row: usize, column: Option<usize>, message: &str) -> Fault {
        self.place(row, column).fault(format!("{}: {message}", self.locate(row, column)))
    }

    fn place(&self, row: usize, column: Option<usize>) -> Place {
        Place { line: Some(row), column, ..at(self.path) }
    }

    fn all_headings(&self) -> String {
        listed(self.headings.values().take(100).map(|heading| shortened(&heading.to_string())))
    }
}

impl<'a> Mapping<'a> {
    fn new(columns: &'a [Column], pairs: &[(String, String)]) -> Result<Self, Faults> {
        let mut own: BTreeMap<_, _> = columns.iter().map(|column| (plain(&column.name), column)).collect();
        let (mut stated, mut faults) = (BTreeMap::new(), Faults::default());
        let fault = |message: String| Place::file("--column").fault(message);
        for (theirs, ours) in pairs {
            let column = own.get(&plain(ours)).copied();
            if column.is_none() && !ours.is_empty() {
                let names = columns.iter().map(|column| column.name.as_str());
                let fault = fault(format!("the table has no column `{}`", shortened(ours)));
                faults.push(fault.allowed(listed(names.clone())).did_you_mean(ours, names));
            }
            if stated.insert(plain(theirs), column).is_some() {
                faults.push(fault(format!("`{}` is mapped twice", shortened(theirs))));
            }
        }
        own.retain(|_, own| stated.values().flatten().all(|column| column.name != own.name));
        faults.into_result().map(|()| Self { stated, own })
    }

    fn get(&self, heading: &str) -> Option<&'a Column> {
        let heading = plain(heading);
        self.stated.get(&heading).copied().unwrap_or_else(|| self.own.get(&heading).copied())
    }
}

/// `Attack Growth`, `attack-growth` and `attack_growth` are one heading, but `HP`, `HP+` and `HP-` are three.
fn plain(heading: &str) -> String {
    let heading = folded(heading);
    heading.replace([' ', '_', '-'], "") + if heading.ends_with('-') { "-" } else { "" }
}

/// A for 1, AA for 27.
fn letters(column: usize) -> String {
    let letter = char::from(b'A' + ((column - 1) % 26) as u8);
    if column > 26 { format!("{}{letter}", letters((column - 1) / 26)) } else { letter.to_string() }
}
