//! What is checked before a state folder is migrated, after which the build that wrote it refuses it.

use std::path::Path;

use anyhow::{bail, ensure};
use pulsegate_world::journal::{FORMAT_VERSION, Folder, read_tail};
use pulsegate_world::world::{Lifetime, Modes};

use super::StateFolder;

pub fn check(state: &Path, modes: &Modes, tick_rate: u32) -> anyhow::Result<()> {
    if StateFolder::format(state)?.is_none_or(|format| format == FORMAT_VERSION) || StateFolder::is_in_use(state)? {
        return Ok(());
    }
    let live = read_tail(&Folder(state.into()))?.reading.live;
    for span in live.values().filter_map(|history| history.last()) {
        let (area, checkpoint) = (span.area(), &span.checkpoint);
        let rate = checkpoint.tick_rate;
        ensure!(
            rate == tick_rate || checkpoint.lifetime == Lifetime::Lobby,
            "the saved rooms run at {rate} ticks a second: start with --tick-rate {rate}"
        );
        let has_other_rules =
            modes.get(&checkpoint.spec.mode).is_some_and(|mode| mode.recoverable(&checkpoint.rules).is_none());
        let seconds = (span.last_tick() - span.first_tick()).div_ceil(rate.max(1));
        if checkpoint.lifetime == Lifetime::Persistent && has_other_rules && seconds > 0 {
            bail!(
                "it was not stopped cleanly, and only the build that wrote it ({}, rules version {}) can run the last \
                 {seconds} s of area {area} ({}). Start that build, stop it with SIGTERM, and upgrade again. To give \
                 those seconds up instead, run `pulsegate accept-loss --rewind {area}` on this folder",
                checkpoint.build,
                checkpoint.rules,
                checkpoint.spec.mode
            );
        }
    }
    Ok(())
}
