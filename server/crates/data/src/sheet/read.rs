//! Turns a CSV or xlsx file into cells.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxCellFormula};
use encoding_rs::{Encoding, UTF_8};

use super::ImportOptions;
use super::cell::Cell;
use super::columns::folded;
use super::workbook::{awaits_calculation, check_size};
use crate::files::{at, read_bounded};
use crate::schema::listed;
use crate::{Faults, Place};

/// Cells that hold something, in all of a file's sheets.
const CELLS_MAX: usize = 2_000_000;

/// The cells of a row that hold something, by their column, from 1.
pub type Cells = BTreeMap<usize, Cell>;

/// A worksheet, or a text file as one separator cuts it.
#[derive(Default)]
pub struct Grid {
    pub worksheet: Option<String>,
    pub is_comma_separated: bool,
    /// The rows that hold something, by the number that a spreadsheet gives them.
    pub rows: BTreeMap<usize, Cells>,
    /// How many cells each row of a text file has, empty ones too.
    pub widths: BTreeMap<usize, usize>,
    /// The row and column of a quote that is never closed, and so swallowed the rest of the file.
    pub unclosed: Option<(usize, usize)>,
}

/// Every way to see the file as a grid. The headings tell which is meant.
pub fn grids(path: &Path, options: &ImportOptions) -> Result<Vec<Grid>, Faults> {
    let bytes = read_bounded(path).map_err(|error| at(path).fault(format!("cannot read this file: {error}")))?;
    let unreadable = |error: &dyn std::fmt::Display| {
        at(path).fault(format!("cannot read this sheet: {error}")).hint("save it as xlsx or CSV, without a password")
    };
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(unreadable(&"it is in the old xls format, or locked").into());
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Ok(worksheets(&bytes, options.sheet.as_deref()).map_err(|error| {
            // What the libraries say is about the file's insides, which its author has never seen.
            let is_theirs = error.is::<zip::result::ZipError>()
                || error.is::<calamine::XlsxError>()
                || error.is::<quick_xml::Error>()
                || error.is::<std::io::Error>();
            unreadable(if is_theirs { &"it is damaged, or is not an xlsx file" } else { &error })
        })?);
    }
    let text = decode(path, &bytes, options.encoding.as_deref())?.replace("\r\n", "\n").replace('\r', "\n");
    let grids: Result<_, _> = b",;\t|".iter().map(|separator| split(&text, *separator)).collect();
    Ok(grids.map_err(|error| unreadable(&error))?)
}

fn decode(path: &Path, bytes: &[u8], label: Option<&str>) -> Result<String, Faults> {
    let examples = "such as windows-1252, windows-1251, gbk, big5, shift_jis, euc-kr or utf-16le";
    let encoding = label.map_or(Some(UTF_8), |label| Encoding::for_label_no_replacement(label.as_bytes()));
    let unknown = || Place::file("--encoding").fault("there is no such encoding").allowed(format!("a name {examples}"));
    let (text, encoding, has_errors) = encoding.ok_or_else(unknown)?.decode(bytes);
    if let Some(bad) = text.find(|c| c == '\0' || has_errors && c == char::REPLACEMENT_CHARACTER) {
        let place = Place { line: Some(text[..bad].split('\n').count()), ..at(path) };
        let fault = place.fault(format!("this file is not {} text", encoding.name()));
        return Err(fault.hint(format!("name its encoding with --encoding, {examples}")).into());
    }
    Ok(text.into_owned())
}

fn split(text: &str, separator: u8) -> Result<Grid, Box<dyn Error>> {
    // The reader closes a quote at the end of the file in silence. Then this mark is not a row of its own.
    let text = format!("{text}\n\0");
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut grid, mut row, mut cells) = (Grid { is_comma_separated: separator == b',', ..Grid::default() }, 0, 0);
    for record in reader.into_records() {
        let record = record?;
        // The reader passes over empty lines, which a spreadsheet counts.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        row += 1 + text.as_bytes()[start..].iter().take_while(|byte| **byte == b'\n').count();
        if let Some(last) = record.iter().next_back().filter(|last| last.ends_with('\0')) {
            grid.unclosed = (last != "\0").then_some((row, record.len()));
            break;
        }
        for (column, text) in (1..).zip(&record) {
            // After a separator and a space, the reader takes quotes for text.
            let quoted = text.strip_prefix(' ').and_then(|text| text.trim().strip_prefix('"')?.strip_suffix('"'));
            let cell = quoted.map_or_else(|| Cell::typed(text), |text| Cell::typed(&text.replace("\"\"", "\"")));
            grid.put(row, column, cell, &mut cells)?;
        }
        if grid.rows.contains_key(&row) {
            grid.widths.insert(row, record.len());
        }
    }
    Ok(grid)
}

fn worksheets(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<Grid>, Box<dyn Error>> {
    check_size(bytes)?;
    let is_uncalculated = awaits_calculation(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| {
        let is_wanted =
            wanted.map_or(sheet.visible == SheetVisible::Visible, |name| folded(name) == folded(&sheet.name));
        is_wanted && sheet.typ == SheetType::WorkSheet
    });
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    if names.is_empty() {
        return Err(format!("--sheet must name one of {}", listed(workbook.sheet_names().into_iter())).into());
    }
    let (mut grids, mut cells) = (Vec::new(), 0);
    for name in names {
        // Cell by cell, because one stray cell in the far corner makes the whole range enormous.
        let mut reader = workbook.worksheet_cells_reader(&name)?;
        let mut grid = Grid { worksheet: Some(name), ..Grid::default() };
        while let Some(XlsxCellFormula { pos: (row, column), value, formula }) = reader.next_cell_with_formula()? {
            let cell = match formula {
                Some(formula) if is_uncalculated || value == DataRef::Empty => {
                    Some(Cell::Uncalculated(format!("={formula}")))
                }
                _ => cell_of(&value),
            };
            grid.put(row as usize + 1, column as usize + 1, cell, &mut cells)?;
        }
        grids.push(grid);
    }
    Ok(grids)
}

fn cell_of(data: &DataRef) -> Option<Cell> {
    match data {
        DataRef::Empty => None,
        DataRef::Int(whole) => Some(Cell::Number(*whole as f64)),
        DataRef::Float(float) if float.is_finite() => Some(Cell::Number(*float)),
        DataRef::Float(float) => Some(Cell::Unusable(float.to_string())),
        DataRef::Bool(flag) => Some(Cell::Flag(*flag)),
        DataRef::String(text) => Cell::typed(text),
        DataRef::SharedString(text) => Cell::typed(text),
        DataRef::Error(error) => Some(Cell::Unusable(error.to_string())),
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
            Some(Cell::Unusable("a date or time".to_owned()))
        }
    }
}

impl Grid {
    fn put(&mut self, row: usize, column: usize, cell: Option<Cell>, count: &mut usize) -> Result<(), String> {
        if let Some(cell) = cell {
            self.rows.entry(row).or_default().insert(column, cell);
            *count += 1;
        }
        if *count > CELLS_MAX { Err(format!("it has more than {CELLS_MAX} cells")) } else { Ok(()) }
    }
}
