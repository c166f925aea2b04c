//! Where a setting's value comes from: a flag, the environment, the file or the default.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Spanned, Value};

use super::{Given, KEYS, variable};

pub(super) type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(super) struct Sources<'a> {
    pub environment: Environment<'a>,
    pub file: File,
    pub faults: Vec<String>,
}

impl Sources<'_> {
    /// The value from the strongest source, or `None` after noting its fault.
    pub fn value<T>(
        &mut self,
        key: &str,
        flag: Option<&str>,
        default: &str,
        parse: fn(&Given) -> Result<T, String>,
    ) -> Option<T> {
        let typed = |text: &str, place| Given { text: text.into(), place, folder: PathBuf::new() };
        let given = (flag.map(|text| typed(text, format!("--{}", key.replace('_', "-")))))
            .or_else(|| (self.environment)(&variable(key)).map(|text| typed(&text, variable(key))))
            .or_else(|| self.file.values.remove(key))
            .unwrap_or_else(|| typed(default, key.into()));
        parse(&given).map_err(|why| self.faults.push(format!("{}: {why}, not {:?}", given.place, given.text))).ok()
    }
}

#[derive(Default)]
pub(super) struct File {
    values: BTreeMap<String, Given>,
}

/// The settings that a file may give as an array.
const LISTS: [&str; 2] = ["allow_origin", "behind_proxy"];

impl File {
    pub fn read(path: &Path) -> Result<Self, String> {
        let source = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&source).map_err(|error| error.to_string())?;
        let mut values = BTreeMap::new();
        for (key, value) in table {
            let line = 1 + source[..key.span().start].matches('\n').count();
            let place = format!("{}:{line}: {}", path.display(), key.get_ref());
            let text = match value {
                Value::String(text) => text,
                Value::Array(items) if LISTS.contains(&key.get_ref().as_str()) && items.iter().all(Value::is_str) => {
                    items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(",")
                }
                Value::Array(_) | Value::Table(_) => {
                    return Err(format!("line {line}: {key} is a section or a list, and settings are single values"));
                }
                other => other.to_string(),
            };
            values.insert(key.into_inner(), Given { text, place, folder: path.parent().unwrap_or(path).into() });
        }
        Ok(Self { values })
    }

    pub fn unknown_keys(&self) -> Vec<String> {
        let fault = |(key, given): (&String, &Given)| {
            let distance = |known: &&&str| strsim::damerau_levenshtein(&key.to_lowercase(), known);
            match KEYS.iter().min_by_key(distance).filter(|known| distance(known) <= 2) {
                Some(known) => format!("{}: unknown setting; did you mean {known}?", given.place),
                None => format!("{}: unknown setting; the settings are {}", given.place, KEYS.join(", ")),
            }
        };
        self.values.iter().filter(|(key, _)| !KEYS.contains(&key.as_str())).map(fault).collect()
    }
}
