//! From the keys that designers write to codes.

use std::collections::BTreeMap;

use pulsegate::catalog::{Loader, Place, Table};

use super::files::Needs;
use crate::wire::Code;

/// A file with a row under each key.
pub type Keyed<'a, T> = Table<'a, BTreeMap<String, T>>;

/// A key that it lacks is reported as a fault, and gives code 0.
pub struct Names {
    what: &'static str,
    codes: BTreeMap<String, Code>,
}

impl Names {
    /// Reports repeated codes, and names that cannot be shown. None if the table has faults of its own.
    pub fn of<T>(table: &Keyed<T>, what: &'static str, loader: &mut Loader) -> Option<Self> {
        let mut codes = BTreeMap::new();
        for key in table.whole.as_ref()?.keys() {
            loader.check_line(table, &format!("{key}.name"));
            let Some(code) = table.field::<Code>(&format!("{key}.code")) else {
                loader.report(table.at(key).fault(format!("the key `{key}` holds a dot")).hint("use _ instead"));
                return None;
            };
            if let Some((other, _)) = codes.iter().find(|(_, taken)| **taken == code) {
                let fault = table.at(&format!("{key}.code")).fault(format!("`{other}` has the code {code} too"));
                let fault = fault.or_at(table.at(&format!("{other}.code")), format!("`{key}` has the code {code} too"));
                loader.report(fault.hint(format!("give the newer {what} a code that has never been used")));
            }
            codes.insert(key.clone(), code);
        }
        Some(Self { what, codes })
    }

    pub fn code(&self, key: &str, at: Place, loader: &mut Loader) -> Code {
        self.codes.get(key).copied().unwrap_or_else(|| {
            let fault = at.fault(format!("there is no {} `{key}`", self.what));
            loader.report(fault.did_you_mean(key, self.codes.keys().map(String::as_str)));
            0
        })
    }

    pub fn resource(&self, key: &str, at: Place, loader: &mut Loader) -> Code {
        self.codes.get(key).copied().unwrap_or_else(|| {
            let fault = at.fault(format!("the generator's resource `{key}` has no item"));
            loader.report(fault.hint(format!("add [{key}] here, or remove its layer from generator.toml")));
            0
        })
    }

    pub fn needs<T>(&self, needs: &Needs, table: &Table<T>, field: &str, loader: &mut Loader) -> Vec<(Code, u32)> {
        needs
            .iter()
            .map(|(key, units)| (self.code(key, table.at(&format!("{field}.{key}")), loader), units.0))
            .collect()
    }
}
