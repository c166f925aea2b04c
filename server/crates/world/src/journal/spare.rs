//! A second copy of a recent checkpoint of the lobby and of each persistent room, for when the journal is damaged.
//!
//! It has the format of a journal segment.

use std::borrow::Cow;
use std::io;

use pulsegate_data::Files;
use pulsegate_wire::protocol::AreaId;

use super::archive::area_of;
use super::frames::Salt;
use super::record::{Entry, Record, SEGMENT};
use super::{Checkpoint, Disk, LogSpan, Reading, StoreMark, VOIDED, unless_missing};

/// The folder, within the state folder, for the spare copies of checkpoints.
pub const SPARES: &str = "spares";

pub(super) fn path(area: AreaId) -> String {
    format!("{SPARES}/{area:010}.spare")
}

/// The areas that have one.
pub fn areas(disk: &dyn Disk) -> io::Result<Vec<AreaId>> {
    Ok(disk.list(SPARES)?.iter().filter_map(|(name, _)| area_of(name)).collect())
}

/// Keeps the copy of a room that is given up with the voided matches.
pub fn set_aside(disk: &dyn Disk, area: AreaId) -> io::Result<()> {
    let moved = unless_missing(disk.rename(&path(area), &format!("{VOIDED}/{area:010}.spare")))?;
    moved.map_or(Ok(()), |()| disk.sync_folder(VOIDED))
}

pub(super) fn encode(checkpoint: Checkpoint, files: Option<&Files>, store: StoreMark) -> Vec<u8> {
    let data = files.map(|files| Entry::Data { version: checkpoint.data, files: Cow::Borrowed(files) });
    let (mut file, salt) = (Vec::new(), Salt(rand::random()));
    SEGMENT.put_head(salt, &mut file);
    for entry in data.into_iter().chain([Entry::Store(store), Entry::LogSpan(Cow::Owned(LogSpan::new(checkpoint)))]) {
        salt.put_frame(&mut file, |out| Record::Entry(entry).encode(out));
    }
    file
}

impl Reading {
    /// Fills in whatever the area's spare copy has and the journal has lost.
    pub fn mend_from_spare(&mut self, disk: &dyn Disk, area: AreaId) -> io::Result<()> {
        let mut spare = Self::default();
        // A damaged copy holds nothing.
        _ = spare.add_segment(&disk.read(&path(area), u64::MAX)?);
        self.data.append(&mut spare.data);
        self.store = self.store.max(spare.store);
        let Some(mut span) = spare.live.remove(&area).and_then(|mut history| history.pop()) else { return Ok(()) };
        let history = self.live.entry(area).or_default();
        if let Some(last) = history.last() {
            if last.first_tick() >= span.first_tick() {
                return Ok(());
            }
            span.extend(&last.since(span.first_tick()));
        }
        tracing::warn!("area {area} is read from its spare copy, as the journal lacks its last checkpoint");
        span.append_to(history);
        Ok(())
    }
}
