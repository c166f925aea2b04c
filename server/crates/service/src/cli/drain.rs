//! `pulsegate drain`: asks through the state folder, so that only its owner can.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::service::{DRAIN, StateFolder};

const REASON_CHARS_MAX: usize = 300;

#[derive(Debug, clap::Args)]
pub struct DrainCommand {
    /// The running server's state folder
    #[arg(long, value_name = "DIR", env = "PULSEGATE_STATE", default_value = "./state")]
    state: PathBuf,
    /// What players are shown
    #[arg(long, default_value = "The server is about to restart, so no new matches start.")]
    reason: String,
    /// Return at once, instead of when the server has stopped
    #[arg(long)]
    no_wait: bool,
}

impl DrainCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { state, reason, no_wait } = self;
        ensure!(
            (1..=REASON_CHARS_MAX).contains(&reason.chars().count()),
            "the reason must have 1 to {REASON_CHARS_MAX} characters"
        );
        ensure!(StateFolder::is_in_use(&state)?, "no server is running on {}", state.display());
        let draft = state.join(DRAIN).with_extension("new");
        let asked = std::fs::write(&draft, reason).and_then(|()| std::fs::rename(draft, state.join(DRAIN)));
        asked.with_context(|| format!("cannot write to {}", state.display()))?;
        eprintln!("The server is draining. It stops when its last match has ended.");
        while !no_wait && StateFolder::is_in_use(&state)? {
            std::thread::sleep(Duration::from_millis(200));
        }
        Ok(())
    }
}
