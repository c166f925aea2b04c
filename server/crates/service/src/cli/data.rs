//! `pulsegate data`: a designer's tools.

#[cfg(feature = "sheets")]
mod sheets;
#[cfg(all(test, feature = "sheets"))]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use pulsegate_data::{Catalog, Faults, Files, recover, write_schemas};
use pulsegate_world::world::Modes;
use serde_json::{Value, json};

const DEFAULT_DIR: &str = "assets/data";

/// By mode, the version of the files that it reads. Rooms and replays name their data by it.
type ModeVersions<'a> = &'a dyn Fn(&Files) -> BTreeMap<&'static str, String>;

/// A designer's tools for game data
#[derive(Debug, clap::Subcommand)]
pub enum DataCommand {
    /// Write the built-in game data and its schemas to a folder, keeping the data that is already there
    Init {
        /// The folder to write to
        dir: PathBuf,
    },
    /// Check a folder of game data and list every fault
    Check {
        /// The folder of game data
        #[arg(default_value = DEFAULT_DIR)]
        dir: PathBuf,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// List the tables that can be exported and imported
    Tables,
    /// The commands that export and import spreadsheets
    #[cfg(feature = "sheets")]
    #[command(flatten)]
    Sheets(sheets::SheetCommand),
    /// Refresh the JSON Schemas that give editors completion and help, and point the files at them
    Schemas {
        /// The folder of game data
        #[arg(default_value = DEFAULT_DIR)]
        dir: PathBuf,
    },
    /// Undo an import or a save that was cut off
    Recover {
        /// The folder of game data
        #[arg(default_value = DEFAULT_DIR)]
        dir: PathBuf,
    },
}

impl DataCommand {
    /// Carries out the command, and prints to standard output.
    pub fn run(self, modes: &Modes, tick_rate: u32) -> anyhow::Result<()> {
        let mode_versions = |files: &Files| {
            let loaded = modes.iter().zip(modes.load(files, tick_rate).unwrap_or_default());
            loaded.map(|(mode, data)| (mode.name, format!("{:016x}", data.version))).collect()
        };
        self.run_to(&modes.catalog(tick_rate), &mode_versions, &mut io::stdout())
    }

    fn run_to(self, catalog: &Catalog, mode_versions: ModeVersions, out: &mut dyn Write) -> anyhow::Result<()> {
        match self {
            Self::Init { dir } => return init(catalog, &dir, out),
            Self::Check { dir, json } => return check(catalog, mode_versions, &dir, json, out),
            #[cfg(feature = "sheets")]
            Self::Sheets(command) => return command.run(catalog, out),
            Self::Schemas { dir } => return schemas(catalog, &dir, out),
            Self::Tables => {
                for table in catalog.tables() {
                    writeln!(out, "{:24} {}", table.name, table.place)?;
                }
            }
            Self::Recover { dir } => {
                let outcome = if recover(&dir)? { "undid the unfinished write" } else { "no write was cut off" };
                writeln!(out, "{}: {outcome}", dir.display())?;
            }
        }
        Ok(())
    }
}

fn init(catalog: &Catalog, dir: &Path, out: &mut dyn Write) -> anyhow::Result<()> {
    let mut lines = String::new();
    for (name, text) in catalog.built_in().iter() {
        let path = dir.join(name);
        let written = write_new(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        lines += &format!("{} {}\n", if written { "wrote" } else { "kept " }, path.display());
    }
    schemas(catalog, dir, out)?;
    Ok(out.write_all(lines.as_bytes())?)
}

/// False if the file exists already.
fn write_new(path: &Path, text: &str) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = match fs::File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
        file => file?,
    };
    // Half a file would be kept by the next run.
    file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))?;
    Ok(true)
}

fn schemas(catalog: &Catalog, dir: &Path, out: &mut dyn Write) -> anyhow::Result<()> {
    let count = write_schemas(catalog, dir)?;
    Ok(writeln!(out, "wrote {count} schemas to {}", dir.join(".schemas").display())?)
}

fn check(
    catalog: &Catalog,
    mode_versions: ModeVersions,
    dir: &Path,
    json: bool,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let checked = Files::read(dir).and_then(|files| {
        catalog.check(&files).map_err(|faults| faults.under(dir))?;
        Ok((files.iter().count(), format!("{:016x}", files.version()), mode_versions(&files)))
    });
    if json {
        let mut report = outcome(checked.as_ref().err());
        report["version"] = json!(checked.as_ref().ok().map(|(_, version, _)| version));
        report["mode_versions"] = json!(checked.as_ref().ok().map(|(.., modes)| modes));
        writeln!(out, "{report}")?;
    }
    let (files, version, modes) = checked?;
    if !json {
        writeln!(out, "{}: no faults in {files} files, version {version}", dir.display())?;
        modes.iter().try_for_each(|(mode, version)| writeln!(out, "  {version} {mode}"))?;
    }
    Ok(())
}

fn outcome(faults: Option<&Faults>) -> Value {
    let mut report = json!(faults.unwrap_or(&Faults::default()));
    report["ok"] = json!(faults.is_none());
    report
}
