//! `pulsegate data export` and `import`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use pulsegate_data::sheet::{self, Export, ImportOptions, Report};
use pulsegate_data::{Catalog, Faults, Files, save};
use serde_json::json;

use super::{DEFAULT_DIR, outcome};
use crate::admin::LiveData;

#[derive(Debug, clap::Subcommand)]
pub enum SheetCommand {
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
    /// The state folder of the server that uses this data. New rows get no code that has been in use there
    #[arg(long, value_name = "DIR", env = "PULSEGATE_STATE", default_value = "./state")]
    state: PathBuf,
    /// Print what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl SheetCommand {
    pub fn run(self, catalog: &Catalog, out: &mut dyn Write) -> anyhow::Result<()> {
        match self {
            Self::Export { dir, table, output } => export(catalog, &dir, &table, output.as_deref(), out),
            Self::Import(command) => command.run(catalog, out),
        }
    }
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
    fn run(mut self, catalog: &Catalog, out: &mut dyn Write) -> anyhow::Result<()> {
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

    fn import(&mut self, catalog: &Catalog) -> Result<Report, Faults> {
        let (before, table) = (Files::read(&self.into)?, catalog.table(&self.table)?);
        self.options.highest_past_code = LiveData::history(&self.into, &self.state).highest_code(table);
        let (after, report) = sheet::import(catalog, table, &before, &self.file, &self.options)?;
        if !self.dry_run {
            save(&self.into, &before, &after).map_err(|error| error.into_faults(&self.into))?;
        }
        Ok(report)
    }
}
