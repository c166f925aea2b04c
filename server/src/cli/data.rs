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

#[cfg(test)]
mod tests {
    use serde_json::Value;
    use tempfile::TempDir;

    use super::*;
    use crate::catalog::Place;

    fn check_json(dir: &Path, check: &dyn Fn(&Files) -> Result<(), Faults>) -> Value {
        let mut out = Vec::new();
        let result = DataCommand::Check { dir: dir.into(), json: true }.run_to(check, &mut out);
        let report: Value = serde_json::from_slice(&out).unwrap();
        assert_eq!(report["ok"], result.is_ok());
        report
    }

    #[test]
    fn init_writes_what_is_missing_and_keeps_what_is_there() {
        let temp = TempDir::new().unwrap();
        let dir = temp.path().join("new/data");
        init(&dir, &mut io::sink()).unwrap();
        fs::write(dir.join("tanks/rules.toml"), "mine").unwrap();
        fs::remove_file(dir.join("tanks/maps/open.toml")).unwrap();
        init(&dir, &mut io::sink()).unwrap();
        let mut expected = Files::built_in();
        expected.insert("tanks/rules.toml", "mine");
        assert_eq!(Files::read(&dir), Ok(expected));
    }

    #[test]
    fn check_prints_one_object_whatever_the_outcome() {
        let dir = TempDir::new().unwrap();
        assert_eq!(check_json(dir.path(), &|_| Ok(()))["faults"][0]["message"], "this folder holds no .toml files");
        init(dir.path(), &mut io::sink()).unwrap();
        let version = format!("{:016x}", Files::built_in().version());
        let sound = json!({ "ok": true, "version": version, "faults": [], "truncated": false });
        assert_eq!(check_json(dir.path(), &|_| Ok(())), sound);
        let faulty = check_json(dir.path(), &|_| Err(Place::file("a.toml").fault("wrong").into()));
        assert_eq!(faulty["faults"][0]["file"], dir.path().join("a.toml").to_str().unwrap());
    }
}
