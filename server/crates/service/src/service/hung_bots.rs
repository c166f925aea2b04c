//! A brain that never returns ends the process like a rule that does. But no recovery runs it again, so nothing
//! would learn of it, and it would hang anew. The watchdog names its mode in a file, and the next starts leave that
//! mode's bots out, until one of them is stopped cleanly.

use std::io;

use pulsegate_world::journal::{Disk, Folder, unless_missing};
use pulsegate_world::offline::BotsAtWork;
use pulsegate_world::world::Modes;

const HUNG_BOTS: &str = "hung-bots";

pub fn record(state: &Folder, at_work: &BotsAtWork) {
    for mode in at_work.modes() {
        tracing::error!("a bot of {mode} does not return");
        // On a full disk the log must do.
        _ = state.append(HUNG_BOTS).and_then(|file| file.write(format!("{mode}\n").as_bytes()));
    }
}

pub fn recall(state: &Folder, modes: &Modes) -> io::Result<Vec<&'static str>> {
    let text = unless_missing(std::fs::read_to_string(state.0.join(HUNG_BOTS)))?.unwrap_or_default();
    Ok(modes.iter().map(|mode| mode.name).filter(|name| text.lines().any(|line| line == *name)).collect())
}

pub fn forget(state: &Folder) -> io::Result<()> {
    state.remove(HUNG_BOTS)
}
