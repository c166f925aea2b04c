//! `pulsegate data`: a designer's tools.

#[cfg(test)]
mod tests;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use serde_json::{Value, json};

use crate::catalog::sheet::{self, Export, ImportOptions, Report};
use crate::catalog::{Catalog, Faults, Files, recover, save, write_schemas};

const DEFAULT_DIR: &str = "assets/data";

#[derive(Debug, clap::Subcommand)]
pub enum DataCommand {
    /// Write the built-in game data and its schemas to a folder, keeping the data that is already there
    Init { dir: PathBuf },
    /// Check a folder of game data and list every fault
    Check {
        #[arg(default_value = DEFAULT_DIR)]
        dir: PathBuf,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// List the tables that can be exported and imported
    Tables,
    /// Print a table as CSV, or write it to a CSV or xlsx file
    Export {
        #[arg(default_value = DEFAULT_DIR)]
        dir: PathBuf,
        /// A name from `data tables`, such as heroes
        #[arg(long)]
        table: String,
        /// The file to write, ending in .csv or .xlsx
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Update a table's rows from a CSV or xlsx file, and add the new ones: all of them or none
    Import(ImportCommand),
    /// Refresh the JSON Schemas that give editors completion and help, and point the files at them
    Schemas {
        #[arg(default_value = DEFAULT_DIR)]
        dir: PathBuf,
    },
    /// Undo an import or a save that was cut off
    Recover {
        #[arg(default_value = DEFAULT_DIR)]
        dir: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
pub struct ImportCommand {
    file: PathBuf,
    /// The data folder
    #[arg(long, value_name = "DIR")]
    into: PathBuf,
    /// A name from `data tables`, such as heroes
    #[arg(long)]
    table: String,
    #[command(flatten)]
    options: ImportOptions,
    /// Print what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl DataCommand {
    pub fn run(self, catalog: &Catalog) -> anyhow::Result<()> {
        self.run_to(catalog, &mut io::stdout())
    }

    fn run_to(self, catalog: &Catalog, out: &mut dyn Write) -> anyhow::Result<()> {
        match self {
            Self::Init { dir } => return init(catalog, &dir, out),
            Self::Check { dir, json } => return check(catalog, &dir, json, out),
            Self::Export { dir, table, output } => return export(catalog, &dir, &table, output.as_deref(), out),
            Self::Import(command) => return command.run(catalog, out),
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

fn check(catalog: &Catalog, dir: &Path, json: bool, out: &mut dyn Write) -> anyhow::Result<()> {
    let checked = Files::read(dir).and_then(|files| {
        catalog.check(&files).map_err(|faults| faults.under(dir))?;
        Ok((files.iter().count(), format!("{:016x}", files.version())))
    });
    if json {
        let mut report = outcome(checked.as_ref().err());
        report["version"] = json!(checked.as_ref().ok().map(|(_, version)| version));
        writeln!(out, "{report}")?;
    }
    let (files, version) = checked?;
    if !json {
        writeln!(out, "{}: no faults in {files} files, version {version}", dir.display())?;
    }
    Ok(())
}

fn export(catalog: &Catalog, dir: &Path, table: &str, file: Option<&Path>, out: &mut dyn Write) -> anyhow::Result<()> {
    let table = catalog.table(table).map_err(|faults| anyhow!("nothing was exported\n\n{}", faults.listed()))?;
    let export = Export::new(table, &Files::read(dir)?).map_err(|faults| faults.under(dir))?;
    let Some(file) = file else { return Ok(out.write_all(&export.csv()?)?) };
    let bytes = match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        // Without the mark, Excel reads a CSV file in a legacy encoding.
        Some("csv") => ["\u{feff}".as_bytes(), &export.csv()?].concat(),
        Some("xlsx") => export.xlsx().context("this table does not fit in xlsx; export it as CSV")?,
        _ => bail!("{} must end in .csv or .xlsx", file.display()),
    };
    fs::write(file, bytes).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(writeln!(out, "wrote {}", file.display())?)
}

impl ImportCommand {
    fn run(self, catalog: &Catalog, out: &mut dyn Write) -> anyhow::Result<()> {
        let imported = self.import(catalog);
        if self.json {
            let mut report = outcome(imported.as_ref().err());
            report["dry_run"] = json!(self.dry_run);
            report["changes"] = json!(imported.as_ref().ok());
            writeln!(out, "{report}")?;
        }
        let report = imported.map_err(|faults| anyhow!("nothing was imported\n\n{}", faults.listed()))?;
        if !self.json {
            writeln!(out, "{report}{}", if self.dry_run { " (dry run: nothing was written)" } else { "" })?;
        }
        Ok(())
    }

    fn import(&self, catalog: &Catalog) -> Result<Report, Faults> {
        let before = Files::read(&self.into)?;
        let (after, report) = sheet::import(catalog, catalog.table(&self.table)?, &before, &self.file, &self.options)?;
        if !self.dry_run {
            save(&self.into, &before, &after).map_err(|error| error.into_faults(&self.into))?;
        }
        Ok(report)
    }
}

fn outcome(faults: Option<&Faults>) -> Value {
    let mut report = json!(faults.unwrap_or(&Faults::default()));
    report["ok"] = json!(faults.is_none());
    report
}
