//! `pulsegate backup`: a copy of a state folder that starts like the original after a crash.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use pulsegate_base::durable;
use pulsegate_host::host::Survey;
use pulsegate_store::store::Store;
use pulsegate_world::journal::spare::SPARES;
use pulsegate_world::journal::{Folder, JOURNAL, RECORDINGS, segments, unless_missing};

use super::say;
use crate::service::{DATABASE, StateFolder};

#[derive(Debug, clap::Args)]
pub struct BackupCommand {
    /// A folder that does not exist yet. To restore, serve with it as the state folder
    into: PathBuf,
    /// The state folder to copy
    #[arg(long, value_name = "DIR", env = "PULSEGATE_STATE", default_value = "./state")]
    state: PathBuf,
}

impl BackupCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { into, state } = self;
        ensure!(StateFolder::format(&state)?.is_some(), "{} is not a state folder", state.display());
        ensure!(!into.exists(), "{} exists already", into.display());
        let (into, state) = (std::path::absolute(into)?.components().collect::<PathBuf>(), state.canonicalize()?);
        ensure!(!into.starts_with(&state), "a backup cannot lie inside the state folder");
        let draft = into.with_added_extension("partial");
        ensure!(!draft.exists(), "{} is left from a backup that did not finish: remove it", draft.display());
        let copied = copy_state(&state, &draft).and_then(|()| Ok(durable::rename(&draft, &into)?));
        copied
            .inspect_err(|_| _ = fs::remove_dir_all(&draft))
            .with_context(|| format!("cannot write {}", into.display()))?;
        say(format_args!("copied {} to {}", state.display(), into.display()))?;
        Ok(())
    }
}

/// A match moves from the journal through a recording to its result and replay. Copying in that order means that
/// whatever an earlier part no longer holds, a later part already does. The spare copies and the database's witness
/// must not be ahead of the journal, so they are taken before it.
fn copy_state(state: &Path, into: &Path) -> anyhow::Result<()> {
    Folder(into.into()).make("")?;
    let store = Store::open_existing(&state.join(DATABASE))?;
    let witness = store.witness()?;
    for name in [SPARES, JOURNAL, RECORDINGS] {
        copy(&state.join(name), &into.join(name))?;
    }
    for entry in fs::read_dir(state)? {
        let name = entry?.file_name();
        if ![SPARES, JOURNAL, RECORDINGS].iter().any(|done| name == *done)
            && !StateFolder::is_transient(&name.to_string_lossy())
        {
            copy(&state.join(&name), &into.join(&name))?;
        }
    }
    store.backup_to(&into.join(DATABASE))?;
    ensure!(!segments(&Folder(into.into()))?.is_empty(), "the journal is missing");
    // An older build's database has none, and its copy must stay one that the older build opens.
    if let Some(witness) = witness {
        let mut copy = Store::open(&into.join(DATABASE))?;
        let Survey { losses, .. } = Survey::of(&Folder(into.into()), &witness, copy.progress())?;
        if let Some(loss) = losses.first() {
            bail!("the copy would not start, as {loss}");
        }
        copy.set_witness(&witness)?;
    }
    Ok(durable::sync_folder(into)?)
}

/// What the server removes meanwhile is left out.
fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    if from.is_dir() {
        Folder(to.into()).make("")?;
        let mut names = fs::read_dir(from)?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()?;
        // Newest first: pruning takes the oldest, and recovery needs the newest.
        names.sort_by(|one, other| other.cmp(one));
        names.iter().try_for_each(|name| copy(&from.join(name), &to.join(name)))?;
        durable::sync_folder(to)
    } else {
        unless_missing(fs::copy(from, to))?.map_or(Ok(()), |_| File::options().write(true).open(to)?.sync_all())
    }
}
