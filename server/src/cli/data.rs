//! `pulsegate data`: a designer's tools.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;

use crate::catalog::{Faults, Files};

#[derive(Debug, clap::Subcommand)]
pub enum DataCommand {
    /// Write the built-in game data to a folder, keeping any file that is already there
    Init { dir: PathBuf },
    /// Check a folder of game data and list every fault
    Check {
        #[arg(default_value = "assets/data")]
        dir: PathBuf,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
}

impl DataCommand {
    /// `check` loads the files as the server would.
    pub fn run(self, check: &dyn Fn(&Files) -> Result<(), Faults>) -> anyhow::Result<()> {
        self.run_to(check, &mut io::stdout())
    }

    fn run_to(self, check: &dyn Fn(&Files) -> Result<(), Faults>, out: &mut dyn Write) -> anyhow::Result<()> {
        match self {
            Self::Init { dir } => init(&dir, out),
            Self::Check { dir, json } => {
                let checked = Files::read(&dir).and_then(|files| {
                    check(&files).map_err(|faults| faults.under(&dir))?;
                    Ok((files.iter().count(), format!("{:016x}", files.version())))
                });
                if json {
                    let mut report = serde_json::to_value(checked.as_ref().err().unwrap_or(&Faults::default()))?;
                    report["ok"] = json!(checked.is_ok());
                    report["version"] = json!(checked.as_ref().ok().map(|(_, version)| version));
                    writeln!(out, "{report}")?;
                }
                let (files, version) = checked?;
                if !json {
                    writeln!(out, "{}: no faults in {files} files, version {version}", dir.display())?;
                }
                Ok(())
            }
        }
    }
}

fn init(dir: &Path, out: &mut dyn Write) -> anyhow::Result<()> {
    for (name, text) in Files::built_in().iter() {
        let path = dir.join(name);
        let written = write_new(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        writeln!(out, "{} {}", if written { "wrote" } else { "kept " }, path.display())?;
    }
    Ok(())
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
