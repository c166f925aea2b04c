//! Checks that a room's history leads to the hashes that it recorded.

use super::{Library, Rerun, Unrunnable};
use crate::journal::LogSpan;
use crate::world::Unloadable;

/// How much of a history was run again without diverging.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Verified {
    /// How many ticks were run.
    pub ticks: u64,
    /// How many recorded hashes were compared and found equal.
    pub hashes: usize,
}

/// Runs a history up to `last_tick`, and leaves `rerun` there.
pub fn verify(
    rerun: &mut Rerun,
    library: &mut Library,
    history: &[LogSpan],
    last_tick: u32,
) -> Result<Verified, Unrunnable> {
    let (mut verified, mut data_in_use) = (Verified::default(), None);
    for span in history.iter().take_while(|span| span.first_tick() <= last_tick) {
        let checkpoint = &span.checkpoint;
        rerun.check_rules(checkpoint)?;
        let continues = data_in_use.is_some() && checkpoint.continues;
        if data_in_use.is_some() && rerun.tick() != checkpoint.tick {
            return Err(Unrunnable::Gap { from: rerun.tick(), to: checkpoint.tick });
        } else if continues {
            rerun.expect_hash(checkpoint.state.hash().map_err(Unloadable::from)?)?;
            verified.hashes += 1;
        }
        if data_in_use.replace(checkpoint.data) != Some(checkpoint.data) || !continues {
            rerun.load(checkpoint, &*library.data(checkpoint)?)?;
        }
        verified.hashes += rerun.run(span, last_tick)?;
        verified.ticks += u64::from(rerun.tick() - checkpoint.tick);
    }
    Ok(verified)
}
