//! Applies a sheet to a table.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use super::cell::trimmed;
use super::columns::{Column, Kind, columns, folded};
use super::header::Sheet;
use super::lines::{Line, read_lines};
use super::matching::{Index, shown};
use super::number::Decimal;
use super::read::grids;
use super::report::{FieldChange, Report, RowChange};
use super::spelling::respell;
use crate::check::join;
use crate::fault::shortened;
use crate::loader::unfit_name;
use crate::rows::Draft;
use crate::schema::Shape;
use crate::{Catalog, Fault, Faults, Files, Place, Row, TableInfo};

const ROWS_MAX: usize = 10_000;
/// What people call the line under a table. It would pass for a new row.
const SUMMARY_NAMES: [&str; 7] = ["total", "totals", "grand total", "subtotal", "sum", "average", "mean"];

/// How a sheet's columns and rows are matched to a table's.
#[derive(Debug, Default, clap::Args)]
pub struct ImportOptions {
    /// Read the sheet's heading THEIRS as the table's column OURS; with nothing after the =, leave it out
    #[arg(long = "column", value_name = "THEIRS=OURS", value_parser = column_pair)]
    pub columns: Vec<(String, String)>,
    /// The code, name or file of the row that gives new rows what the sheet lacks [default: the first row]
    #[arg(long, value_name = "ROW")]
    pub template: Option<String>,
    /// The encoding of a CSV file, such as windows-1252, gbk or shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// The decimal mark, for a sheet whose numbers do not show it
    #[arg(long)]
    pub decimal: Option<Decimal>,
    /// The worksheet, for an xlsx file in which several could be meant
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// From [`History::highest_code`](crate::History::highest_code). New rows get codes above it.
    #[arg(skip)]
    pub highest_past_code: Option<i64>,
}

fn column_pair(pair: &str) -> Result<(String, String), &'static str> {
    let (theirs, ours) = pair.rsplit_once('=').ok_or("write the sheet's heading, =, and the table's column")?;
    Ok((theirs.to_owned(), ours.trim().to_owned()))
}

/// The data as the sheet at `path` makes it, checked as a whole. Writes nothing.
pub fn import(
    catalog: &Catalog,
    table: &TableInfo,
    files: &Files,
    path: &Path,
    options: &ImportOptions,
) -> Result<(Files, Report), Faults> {
    let columns = columns(table);
    let sheet = Sheet::find(path, grids(path, options)?, table, &columns, &options.columns)?;
    if !(1..=ROWS_MAX).contains(&sheet.grid.rows.len()) {
        let fault = sheet.fault(sheet.header_row, None, &format!("{} rows follow the headings", sheet.grid.rows.len()));
        return Err(fault.allowed(format!("1 to {ROWS_MAX} rows")).into());
    }
    let mut faults = Faults::default();
    let mut lines = read_lines(&sheet, options.decimal, &mut faults);
    lines.iter_mut().for_each(|line| respell(&mut line.fields, vec![Shape::root(&table.schema)]));
    let mut importer = Importer::new(table, &columns, files, &sheet, &lines, options.template.as_deref())?;
    importer.last_code = importer.last_code.map(|code| code.max(options.highest_past_code.unwrap_or(code)));
    for line in &lines {
        if let Err(fault) = importer.apply(line) {
            faults.push(*fault);
        }
    }
    let Importer { draft, origins, mut report, template, index, .. } = importer;
    let after = draft.finish();
    if let Err(found) = catalog.check(&after) {
        let is_changed = |place: &Place| origins.keys().any(|(file, path)| place.is_within(file, path));
        faults.append(found.blaming(is_changed).map(|fault| trace(fault, &origins, &sheet)));
    }
    faults.into_result()?;
    if let Some(template) = template.filter(|_| !report.added.is_empty()) {
        let is_mapped = |column: &Column| sheet.mapped.values().any(|mapped| mapped.name == column.name);
        let taken = columns.iter().filter(|column| !is_mapped(column) && !column.get(&template.fields).is_null());
        report.from_template = taken.map(|column| column.name.clone()).collect();
        report.from_template.retain(|name| !table.keys.contains(&name.as_str()));
        report.template = Some(index.label(&template));
    }
    for (heading, meant) in sheet.unmapped(&columns) {
        report
            .notes
            .extend(meant.map(|meant| format!("if `{heading}` is `{meant}`, add --column \"{heading}={meant}\"")));
        report.unmapped.push(heading);
    }
    Ok((after, report))
}

/// The sheet's row from which each changed row came, by its file and its path there.
type Origins = BTreeMap<(String, String), usize>;

struct Importer<'a> {
    table: &'a TableInfo,
    columns: &'a [Column],
    sheet: &'a Sheet<'a>,
    draft: Draft<'a>,
    index: Index<'a>,
    template: Option<Row>,
    /// The highest code so far, in a table whose codes are numbers.
    last_code: Option<i64>,
    /// The sheet's row that stands for each of the index's.
    claimed: BTreeMap<usize, usize>,
    origins: Origins,
    report: Report,
}

impl<'a> Importer<'a> {
    fn new(
        table: &'a TableInfo,
        columns: &'a [Column],
        files: &'a Files,
        sheet: &'a Sheet,
        lines: &[Line],
        template: Option<&str>,
    ) -> Result<Self, Faults> {
        let draft = Draft::open(table, files)?;
        let mut index = Index::new(table, draft.rows());
        index.reserved.extend(lines.iter().filter_map(|line| line.id.clone()));
        let template = match template {
            Some(name) => Some(index.named(name).ok_or_else(|| {
                let names = index.rows.iter().filter_map(|row| row.fields["name"].as_str());
                let fault =
                    Place::file("--template").fault(format!("`{}` has no row `{}`", table.name, shortened(name)));
                fault.allowed("a row's code, name or file").did_you_mean(name, names)
            })?),
            None => index.rows.first(),
        };
        let code = Shape::root(&table.schema).field("code").filter(|code| code.kind() == Some("integer"));
        let codes = index.rows.iter().map(|row| &row.fields).chain(lines.iter().map(|line| &line.fields));
        let last_code = code.map(|_| codes.filter_map(|fields| fields["code"].as_i64()).max().unwrap_or(0));
        let (template, (claimed, origins, report)) = (template.cloned(), Default::default());
        Ok(Self { table, columns, sheet, draft, index, template, last_code, claimed, origins, report })
    }

    fn apply(&mut self, line: &Line) -> Result<(), Box<Fault>> {
        let fault = |message: &str| self.sheet.fault(line.row, None, message);
        let found = self.index.find(line.id.as_deref(), &line.fields).map_err(|message| fault(&message))?;
        if let Some((found, earlier)) = found.and_then(|found| Some((found, self.claimed.get(&found)?))) {
            let message = format!("row {earlier} is {} too", self.index.label(&self.index.rows[found]));
            return Err(fault(&message).hint("remove one, or give the new one keys of its own").into());
        }
        let found = match found {
            Some(found) => {
                self.update(line, found);
                found
            }
            None => self.add(line)?,
        };
        self.claimed.insert(found, line.row);
        Ok(())
    }

    fn update(&mut self, line: &Line, found: usize) {
        let mut row = self.index.rows[found].clone();
        let fields = self.fill(line, &mut row.fields, false);
        if fields.is_empty() {
            self.report.unchanged += 1;
            return;
        }
        let change = self.change(line, &row, fields);
        self.report.updated.push(change);
        self.draft.set(&row.id, row.fields);
    }

    fn add(&mut self, line: &Line) -> Result<usize, Box<Fault>> {
        let sheet = self.sheet;
        let fault = |message: &str| sheet.fault(line.row, None, message);
        let template = self.template.clone().ok_or_else(|| fault("the table has no row to be a new row's template"))?;
        let is_value = |column: &&&Column| column.kind != Kind::Id && !self.table.keys.contains(&column.name.as_str());
        let mut values = sheet.mapped.values().filter(is_value).peekable();
        let is_note = values.peek().is_some() && values.all(|column| column.get(&line.fields).is_null());
        let name = shown(&line.fields["name"]).unwrap_or_default();
        let is_keyed = line.id.is_some() || !line.fields["code"].is_null();
        if is_note || !is_keyed && SUMMARY_NAMES.contains(&folded(&name).trim_end_matches(':')) {
            let message = format!("`{}` looks like a note or a summary, not a new row", shortened(&name));
            return Err(fault(&message).hint("remove it, or give it values and a code or file of its own").into());
        }
        let (mut fields, mut changes) = (template.fields.clone(), Vec::new());
        for key in self.table.keys.iter().filter(|key| line.fields[key].is_null()) {
            let last_code = self.last_code.as_mut().filter(|_| *key == "code");
            let last_code = last_code.ok_or_else(|| fault(&format!("this row is new, and so needs a {key}")))?;
            *last_code = last_code.saturating_add(1);
            fields[key] = json!(last_code);
            changes.push(FieldChange { field: (*key).to_owned(), old: Value::Null, new: json!(last_code) });
        }
        changes.extend(self.fill(line, &mut fields, true));
        let id = line.id.clone().unwrap_or_else(|| self.index.free_id(&fields));
        if let Some(unfit) = unfit_name(&id, Place::default()) {
            return Err(Fault { allowed: unfit.allowed, ..fault(&unfit.message) }.into());
        }
        let id = self.draft.add(&id, Some(&template), fields.clone());
        let row = Row { file: self.table.file_of(&id), id, hash: String::new(), fields };
        let change = self.change(line, &row, changes);
        self.report.added.push(change);
        self.index.push(row);
        Ok(self.index.rows.len() - 1)
    }

    /// Puts a line's values into a row's fields, which for a new row are the template's.
    fn fill(&mut self, line: &Line, fields: &mut Value, is_new: bool) -> Vec<FieldChange> {
        let mut changes = Vec::new();
        for (index, column) in self.sheet.mapped.iter().filter(|(_, column)| column.kind != Kind::Id) {
            let (old, new) = (column.get(fields).clone(), column.get(&line.fields));
            let is_key = self.table.keys.contains(&column.name.as_str());
            if !new.is_null() {
                if is_new || !is_same(&old, new, is_key) {
                    column.set(fields, new.clone());
                    let old = if is_new { Value::Null } else { old };
                    changes.push(FieldChange { field: column.name.clone(), old, new: new.clone() });
                }
            } else if !is_key && !old.is_null() && old != "" {
                let cell = self.sheet.locate(line.row, Some(*index));
                let outcome = match is_new {
                    true if !column.is_required => {
                        column.set(fields, Value::Null);
                        "is left unset".to_owned()
                    }
                    true => format!("takes the template's {}", shortened(&old.to_string())),
                    false => format!("stays {}", shortened(&old.to_string())),
                };
                self.report.notes.push(format!("{cell} is empty, so `{}` {outcome}", column.name));
            }
        }
        changes
    }

    fn change(&mut self, line: &Line, row: &Row, mut fields: Vec<FieldChange>) -> RowChange {
        fields.sort_by_key(|change| self.columns.iter().position(|column| column.name == change.field));
        self.origins.insert((row.file.clone(), self.table.path_of(&row.id)), line.row);
        RowChange { label: self.index.label(row), file: row.file.clone(), fields }
    }
}

/// Space around a text does not survive a spreadsheet, and a key in other letter case is the same key.
fn is_same(old: &Value, new: &Value, is_key: bool) -> bool {
    match (old.as_str(), new.as_str()) {
        (Some(old), Some(new)) if is_key => folded(old) == folded(new),
        (Some(old), Some(new)) => trimmed(old).nfc().eq(trimmed(new).nfc()),
        _ => old == new,
    }
}

/// Moves a fault from a file that is not written yet to the cell or row that caused it.
fn trace(fault: &Fault, origins: &Origins, sheet: &Sheet) -> Fault {
    let field = fault.place.field.as_deref().unwrap_or_default();
    let mut paths = [""].into_iter().chain(field.match_indices('.').map(|(end, _)| &field[..end])).chain([field]);
    let origin = paths.find_map(|path| Some((path, origins.get(&(fault.place.file.clone(), path.to_owned()))?)));
    let Some((path, row)) = origin else { return fault.clone() };
    let is_within = |column: &Column| format!("{field}.").starts_with(&format!("{}.", join(path, &column.name)));
    let column = sheet.mapped.iter().find(|(_, column)| is_within(column)).map(|(index, _)| *index);
    let value = fault.place.value.as_ref().map(|value| format!(" ({value})")).unwrap_or_default();
    let Fault { place, message, .. } = sheet.fault(*row, column, &format!("{}{value}", fault.message));
    Fault { place, message, ..fault.clone() }
}
