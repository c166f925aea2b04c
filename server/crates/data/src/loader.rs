//! What a mode loads its data through.

use std::collections::{BTreeMap, BTreeSet};

use schemars::{JsonSchema, Schema, schema_for};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::fault::{closest, shortened};
use super::schema::listed;
use super::{Fault, Faults, Files, Place, Table};

/// The longest name that a file in a [`Loader::folder`] may have, without `.toml`.
pub const NAME_CHARS_MAX: usize = 32;

/// Hands out checked tables and collects the faults of all of them.
pub struct Loader<'a> {
    files: &'a Files,
    tick_rate: u32,
    is_recorded: bool,
    faults: Faults,
    reports: usize,
    /// The files and folders that were asked for, and whether they were there. A folder ends in `/`.
    asked: BTreeMap<String, bool>,
    read: BTreeSet<String>,
    used: Files,
    /// The type of each file and folder that was asked for.
    pub(super) schemas: BTreeMap<String, Schema>,
}

impl<'a> Loader<'a> {
    /// A loader that has read nothing yet. `tick_rate` is in ticks a second.
    pub fn new(files: &'a Files, tick_rate: u32) -> Self {
        let (faults, asked, read, used, schemas) = Default::default();
        Self { files, tick_rate, is_recorded: false, faults, reports: 0, asked, read, used, schemas }
    }

    /// For the files that a journal or a replay carries.
    pub fn of_record(files: &'a Files, tick_rate: u32) -> Self {
        Self { is_recorded: true, ..Self::new(files, tick_rate) }
    }

    /// Whether the files have been in use already. A check that an older build did not make must then be left out, or
    /// its records could not be opened.
    pub fn is_recorded(&self) -> bool {
        self.is_recorded
    }

    /// Reads a file that must exist.
    pub fn table<T: DeserializeOwned + JsonSchema>(&mut self, path: &str) -> Table<'a, T> {
        let (text, schema) = (self.files.get(path), schema_for!(T));
        let table = text.map_or_else(|| Table::unread(path, ""), |text| self.read(path, text, schema.as_value()));
        self.ask(path.to_owned(), schema, text.is_some());
        table
    }

    /// Reads a file, or `built_in` in its place if the data lacks it. So a folder that an older build has written goes
    /// on working. `None` if there is a fault.
    pub fn table_or<T: DeserializeOwned + JsonSchema>(&mut self, path: &str, built_in: Option<&str>) -> Option<T> {
        let Some(text) = built_in.filter(|_| self.files.get(path).is_none()) else { return self.table(path).whole };
        let schema = schema_for!(T);
        let (table, faults) = Table::<T>::read(path, text, schema.as_value());
        self.reports += faults.len();
        self.faults.append(faults);
        self.ask(path.to_owned(), schema, true);
        table.whole
    }

    /// Reads every `NAME.toml` directly in a folder, by name. There must be at least one.
    pub fn folder<T: DeserializeOwned + JsonSchema>(&mut self, dir: &str) -> BTreeMap<String, Table<'a, T>> {
        let (dir, schema) = (format!("{}/", dir.trim_end_matches('/')), schema_for!(T));
        let mut tables = BTreeMap::new();
        for (path, text) in self.files.iter() {
            let Some(name) = name_in(&dir, path) else { continue };
            if let Some(fault) = unfit_name(name, Place::file(path)) {
                self.report(fault.hint("rename the file; players and commands use its name"));
            }
            tables.insert(name.to_owned(), self.read(path, text, schema.as_value()));
        }
        self.ask(dir, schema, !tables.is_empty());
        tables
    }

    /// Reports a fault of meaning: `loader.report(table.at("seats").fault("…").allowed("…").hint("…"))`.
    pub fn report(&mut self, fault: Fault) {
        self.reports += 1;
        self.faults.push(fault);
    }

    /// Reports a text field that is not one line of visible text.
    pub fn check_line<T>(&mut self, table: &Table<T>, field: &str) {
        if table.field::<String>(field).is_some_and(|text| text.trim().is_empty() || text.contains(char::is_control)) {
            let fault = table.at(field).fault(format!("`{field}` cannot be shown to players"));
            self.report(fault.allowed("one line of visible text"));
        }
    }

    /// Reports each file of a folder whose `field` gives a key that an earlier file has.
    pub fn check_unique<T, K: Ord, I: IntoIterator<Item = K>>(
        &mut self,
        files: &BTreeMap<String, Table<T>>,
        field: &str,
        keys: impl Fn(&Table<T>) -> I,
    ) {
        let mut owners = BTreeMap::new();
        for (name, file) in files {
            for key in keys(file) {
                let (owner, first) = *owners.entry(key).or_insert((name, file));
                if owner != name {
                    let shared_with = |other: &Table<T>| format!("`{}` has this {field} too", other.at("").file);
                    let fault = file.at(field).fault(shared_with(first)).or_at(first.at(field), shared_with(file));
                    self.report(fault.hint("no two files of this folder may share it"));
                }
            }
        }
    }

    /// Runs a mode's loader, and drops its result if it met any fault.
    pub fn faultless<D>(&mut self, load: impl FnOnce(&mut Self) -> Option<D>) -> Option<D> {
        let before = self.reports;
        load(self).filter(|_| self.reports == before)
    }

    /// The ticks a second at which this data will run, for turning times into ticks.
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// The nearest number of ticks, but at least one for any time above zero.
    pub fn ticks(&self, seconds: f64) -> u32 {
        ((seconds * f64::from(self.tick_rate)).round() as u32).max((seconds > 0.0).into())
    }

    /// The most ticks that fit in a time, for a limit that must not be passed.
    pub fn ticks_within(&self, seconds: f64) -> u32 {
        // Decimal fractions are inexact: 0.58 * 50 falls just short of 29.
        (seconds * f64::from(self.tick_rate) + 1e-9) as u32
    }

    /// The files read since the last call. Loading them alone gives the same data again.
    pub fn take_used(&mut self) -> Files {
        std::mem::take(&mut self.used)
    }

    pub(super) fn all_read(&self) -> Files {
        let mut read = Files::default();
        self.files
            .iter()
            .filter(|(path, _)| self.read.contains(*path))
            .for_each(|(path, text)| read.insert(path, text));
        read
    }

    /// Every fault, including files that are missing and files that nobody read.
    pub fn finish(mut self) -> Result<(), Faults> {
        let mut missing: BTreeSet<&String> = self.asked.keys().filter(|path| !self.asked[*path]).collect();
        for (path, _) in self.files.iter().filter(|(path, _)| !self.read.contains(*path)) {
            let places = self.asked.keys().map(|asked| asked.clone() + folder_pattern(asked));
            let mut fault = Place::file(path).fault("the game does not read this file").allowed(listed(places));
            if let Some((asked, meant)) = self.meant_by(path) {
                // One slip is one fault: the file that was meant is not missing as well.
                missing.remove(asked);
                fault = fault.hint(format!("did you mean `{meant}`?"));
            } else {
                fault = fault.hint("move it out of the data folder, or begin its name with a dot");
            }
            self.faults.push(fault);
        }
        for path in missing {
            let message = if path.ends_with('/') { "this folder needs a .toml file" } else { "this file is missing" };
            let hint = "`pulsegate data init DIR` writes the built-in files that a folder lacks";
            self.faults.push(Place::file(path).fault(message).hint(hint));
        }
        self.faults.into_result()
    }

    /// The file or folder that a stray file seems meant for, and the path that it would have there.
    fn meant_by(&self, stray: &str) -> Option<(&String, String)> {
        let lower = stray.to_lowercase();
        let stray = lower.trim_end_matches(".txt");
        let name = stray.rsplit('/').next()?;
        let free = self.asked.keys().map(|asked| match asked.ends_with('/') {
            true => (asked, format!("{asked}{name}")),
            false => (asked, asked.clone()),
        });
        let free: Vec<_> = free.filter(|(_, path)| self.files.get(path).is_none()).collect();
        // A missing file is the likelier aim, so it is tried first.
        [false, true].into_iter().find_map(|was_there| {
            let paths = free.iter().filter(|(asked, _)| self.asked[*asked] == was_there);
            let meant = closest(stray, paths.map(|(_, path)| path.as_str()))?;
            free.iter().find(|(_, path)| path == meant).cloned()
        })
    }

    fn ask(&mut self, path: String, schema: Schema, is_there: bool) {
        self.schemas.insert(path.clone(), schema);
        self.reports += usize::from(!is_there);
        self.asked.insert(path, is_there);
    }

    fn read<T: DeserializeOwned>(&mut self, path: &str, text: &'a str, schema: &Value) -> Table<'a, T> {
        self.read.insert(path.to_owned());
        self.used.insert(path, text);
        let (table, faults) = Table::read(path, text, schema);
        self.reports += faults.len();
        self.faults.append(faults);
        table
    }
}

fn folder_pattern(asked: &str) -> &'static str {
    if asked.ends_with('/') { "NAME.toml" } else { "" }
}

/// The `NAME` of `NAME.toml` directly in a folder, whose path ends in `/`.
pub fn name_in<'p>(dir: &str, path: &'p str) -> Option<&'p str> {
    path.strip_prefix(dir)?.strip_suffix(".toml").filter(|name| !name.contains('/'))
}

/// A fault, unless a file in a folder may have this name.
pub fn unfit_name(name: &str, place: Place) -> Option<Fault> {
    let is_plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    (!is_plain || !(1..=NAME_CHARS_MAX).contains(&name.len())).then(|| {
        let allowed = format!("1 to {NAME_CHARS_MAX} lower-case letters (a to z), digits, - and _");
        place.fault(format!("`{}` cannot be used as a name", shortened(name))).allowed(allowed)
    })
}
