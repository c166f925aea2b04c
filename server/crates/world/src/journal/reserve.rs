//! A file that holds disk space, so that a stop can save everything on a full disk.

use std::io;

use rand::Rng;

use super::{Disk, unless_missing};

/// The name, within the state folder, of the file that holds disk space for a stop.
pub const RESERVE: &str = "reserve";
/// The checkpoints of some hundred matches.
const BYTES_MIN: u64 = 4 << 20;

/// Makes it hold twice a segment's opening, which is what a stop writes.
pub(super) fn top_up(disk: &dyn Disk, opening_bytes: u64) -> io::Result<()> {
    let held = unless_missing(disk.size(RESERVE))?;
    let missing = BYTES_MIN.max(2 * opening_bytes).saturating_sub(held.unwrap_or(0));
    if missing == 0 {
        return Ok(());
    }
    // Random, since zeros take no room on a file system that compresses.
    let mut block = vec![0; 256 << 10];
    rand::rng().fill_bytes(&mut block);
    let file = disk.append(RESERVE)?;
    let written = (0..missing.div_ceil(block.len() as u64)).try_for_each(|_| file.write(&block));
    if written.is_err() && held.is_none() {
        // The journal needs the little room that there is.
        disk.remove(RESERVE)?;
    }
    written
}
