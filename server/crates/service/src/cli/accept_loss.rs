//! `pulsegate accept-loss`: the explicit step after which a damaged state folder starts again.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use pulsegate_host::host::accept_losses;
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::journal::Folder;

use super::say;
use crate::service::StateFolder;

#[derive(Debug, clap::Args)]
pub struct AcceptLossCommand {
    /// The state folder
    #[arg(long, value_name = "DIR", env = "PULSEGATE_STATE", default_value = "./state")]
    state: PathBuf,
    /// Take a frozen room back to its last checkpoint
    #[arg(long, value_name = "AREA")]
    rewind: Vec<AreaId>,
    /// Remove a room with all that is in it; 0 is the lobby
    #[arg(long, value_name = "AREA")]
    give_up: Vec<AreaId>,
}

impl AcceptLossCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { state, rewind, give_up } = self;
        ensure!(StateFolder::format(&state)?.is_some(), "{} is not a state folder", state.display());
        let folder = StateFolder::open(&state)?;
        let mut store = folder.open_store()?;
        let losses = accept_losses(Arc::new(Folder(state.clone())), &mut store, &rewind, &give_up)?;
        losses.iter().try_for_each(|loss| say(format_args!("accepted: {loss}")))?;
        rewind.iter().try_for_each(|area| say(format_args!("area {area} goes back to its last checkpoint")))?;
        give_up.iter().try_for_each(|area| say(format_args!("area {area} is given up")))?;
        if losses.is_empty() && rewind.is_empty() && give_up.is_empty() {
            say(format_args!("{} has lost nothing, and is unchanged", state.display()))?;
        }
        Ok(())
    }
}
