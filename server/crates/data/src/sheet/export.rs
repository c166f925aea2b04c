//! A table as CSV or xlsx.

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::cell::{Cell, guarded, looks_like_formula};
use super::columns::{Kind, columns};
use crate::{Faults, Files, TableInfo};

const COLUMN_PIXELS_MAX: u32 = 320;
const SHEET_NAME_CHARS_MAX: usize = 31;

/// A table's cells, headings first.
pub struct Export {
    name: String,
    rows: Vec<Vec<Option<Cell>>>,
}

impl Export {
    /// Lays the table out as a row of headings and then its rows. Fails if its files cannot be parsed.
    pub fn new(table: &TableInfo, files: &Files) -> Result<Self, Faults> {
        let columns = columns(table);
        let mut rows = vec![columns.iter().map(|column| Some(Cell::Text(column.name.clone()))).collect()];
        for row in table.rows(files)? {
            let cells = columns.iter().map(|column| match column.kind {
                Kind::Id => Some(Cell::Text(row.id.clone())),
                _ => column.cell(column.get(&row.fields)),
            });
            rows.push(cells.collect());
        }
        Ok(Self { name: table.short_name().chars().take(SHEET_NAME_CHARS_MAX).collect(), rows })
    }

    /// The bytes of a CSV file in UTF-8. Text that a spreadsheet would take for a formula is escaped.
    pub fn csv(&self) -> csv::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| match cell {
                Some(Cell::Text(text)) => guarded(text).into_owned(),
                Some(cell) => cell.to_string(),
                None => String::new(),
            }))?;
        }
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    /// The bytes of an Excel workbook with one sheet, whose heading row is frozen.
    pub fn xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().set_name(&self.name)?;
        // The mark keeps a text from becoming a formula when somebody edits its cell.
        let (heading, marked) = (Format::new().set_bold(), Format::new().set_quote_prefix());
        for (row, cells) in (0..).zip(&self.rows) {
            for (column, cell) in (0..).zip(cells).filter_map(|(column, cell)| Some((column, cell.as_ref()?))) {
                match cell {
                    Cell::Number(number) => sheet.write_number(row, column, *number),
                    Cell::Flag(flag) => sheet.write_boolean(row, column, *flag),
                    Cell::Text(text) | Cell::Unusable(text) | Cell::Uncalculated(text) => match text {
                        _ if row == 0 => sheet.write_string_with_format(row, column, text, &heading),
                        _ if text.starts_with('\'') => sheet.write_string(row, column, guarded(text)),
                        _ if looks_like_formula(text) => sheet.write_string_with_format(row, column, text, &marked),
                        _ => sheet.write_string(row, column, text),
                    },
                }?;
            }
        }
        sheet.set_freeze_panes(1, 0)?.set_autofit_max_width(COLUMN_PIXELS_MAX).autofit();
        workbook.save_to_buffer()
    }
}
