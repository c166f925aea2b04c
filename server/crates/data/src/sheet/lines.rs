//! Reads the values in a sheet's rows.

use serde_json::{Value, json};

use super::cell::Cell;
use super::columns::Kind;
use super::header::Sheet;
use super::matching::shown;
use super::number::{Decimal, Numbers};
use super::read::Cells;
use crate::Faults;
use crate::fault::shortened;

/// A row of the sheet, read.
pub struct Line {
    pub row: usize,
    pub id: Option<String>,
    /// What its mapped cells hold, laid out as in a row of the table.
    pub fields: Value,
}

/// The rows that have no fault.
pub fn read_lines(sheet: &Sheet, decimal: Option<Decimal>, faults: &mut Faults) -> Vec<Line> {
    let numeric = sheet.mapped.iter().filter(|(_, column)| matches!(column.kind, Kind::Number | Kind::Toml));
    let cells = numeric.flat_map(|(index, _)| sheet.grid.rows.values().filter_map(|cells| cells.get(index)));
    let texts = cells.filter_map(|cell| if let Cell::Text(text) = cell { Some(text.as_str()) } else { None });
    let numbers = Numbers::of(texts, decimal, sheet.grid.is_comma_separated);
    sheet.grid.rows.iter().filter_map(|(row, cells)| read_line(sheet, *row, cells, &numbers, faults)).collect()
}

fn read_line(sheet: &Sheet, row: usize, cells: &Cells, numbers: &Numbers, faults: &mut Faults) -> Option<Line> {
    let width = sheet.grid.widths.get(&sheet.header_row).copied().unwrap_or(usize::MAX - 1);
    if let Some((column, _)) = cells.range(width + 1..).next() {
        let fault = sheet.fault(row, Some(*column), "this row has more cells than there are headings");
        faults.push(fault.hint("a cell that holds the separator, such as 1,5 between commas, must be in \"quotes\""));
        return None;
    }
    // Some programs leave out a row's last cells when they are empty. A lost cell, though, shifts all after it.
    let end = sheet.grid.widths.get(&row).filter(|width| **width > 1).map_or(usize::MAX, |width| width + 1);
    if let Some((column, _)) = sheet.mapped.range(end..).find(|(_, column)| column.is_required) {
        let fault = sheet.fault(row, Some(*column), "this row ends before this column");
        faults.push(fault.hint("if a cell is meant to be empty, keep its separator"));
        return None;
    }
    let (mut line, mut is_sound) = (Line { row, id: None, fields: json!({}) }, true);
    for (index, column, cell) in sheet.mapped.iter().filter_map(|(at, column)| Some((*at, column, cells.get(at)?))) {
        match column.value(cell, numbers) {
            Ok(id) if column.kind == Kind::Id => line.id = shown(&id),
            Ok(value) => column.set(&mut line.fields, value),
            Err((complaint, hint)) => {
                let message = format!("`{}` {complaint}", shortened(&cell.to_string()));
                faults.push(sheet.fault(row, Some(index), &message).hint(hint));
                is_sound = false;
            }
        }
    }
    is_sound.then_some(line)
}
