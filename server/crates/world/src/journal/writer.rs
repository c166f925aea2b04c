//! Appends to the journal: one write a tick, in segments that each stand alone.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use pulsegate_data::Files;
use pulsegate_wire::protocol::AreaId;

use super::frames::Salt;
use super::record::{Entry, Record, SEGMENT};
use super::{
    Disk, DiskFile, LogSpan, Opening, Placement, RESERVE, StoreMark, Ticks, reserve, segments, unless_missing,
};
use crate::world::RoomPulses;

/// The folder, within the state folder, for the journal's segments.
pub const JOURNAL: &str = "journal";

/// Recovery reads two segments, so this bounds its time.
const SEGMENT_BYTES: u64 = 8 << 20;
/// A segment runs to at least this many times its opening, so that openings stay a small part of the journal.
const SEGMENT_PER_OPENING: u64 = 5;

/// A reserve that is short is filled again at every so many syncs, which is about once a minute.
const SYNCS_PER_TOP_UP: u64 = 120;

pub fn segment_path(number: u64) -> String {
    format!("{JOURNAL}/{number:010}.journal")
}

/// The journal's one writer. What it writes outlasts a power cut only after a [`SyncJob`] has run.
pub struct Writer {
    disk: Arc<dyn Disk>,
    bytes_max: u64,
    last_number: u64,
    /// The newest segment whose opening is known to be whole.
    last_whole: u64,
    segment: Option<Segment>,
    buffer: Vec<u8>,
    store: StoreMark,
    placements: BTreeMap<AreaId, Placement>,
    keeps_reserve: bool,
}

struct Segment {
    file: Arc<dyn DiskFile>,
    salt: Salt,
    pulses: u32,
    data_versions: Vec<u64>,
    bytes: u64,
    bytes_max: u64,
    opening_bytes: u64,
    syncs: u64,
    /// Until its first sync is handed out: the oldest segment that recovery may need then.
    keep_from: Option<u64>,
}

impl Writer {
    /// Writes nothing until [`Writer::begin_segment`]. The numbers are those of [`Tail`](super::Tail).
    pub fn new(disk: Arc<dyn Disk>, bytes_max: u64, last_number: u64, last_whole: u64) -> Self {
        // Or a power cut could keep the next segment and lose the ticks that led to it. If the disk fails, so does
        // the first write, which reports it.
        if last_number > 0 {
            _ = disk
                .append(&segment_path(last_number))
                .and_then(|file| file.sync())
                .and_then(|()| disk.sync_folder(JOURNAL));
        }
        Self {
            disk,
            bytes_max,
            last_number,
            last_whole,
            segment: None,
            buffer: Vec::new(),
            store: StoreMark::default(),
            placements: BTreeMap::new(),
            keeps_reserve: true,
        }
    }

    /// False after a failed write, until a new segment has begun. Records are dropped meanwhile.
    pub fn is_working(&self) -> bool {
        self.segment.is_some()
    }

    /// How many times over the segment has reached the size at which the next should begin.
    pub fn times_full(&self) -> u64 {
        self.segment.as_ref().map_or(0, |segment| segment.bytes / segment.bytes_max.max(1))
    }

    /// Frees the space that has been held for a stop.
    pub fn release_reserve(&mut self) -> io::Result<()> {
        self.keeps_reserve = false;
        self.disk.remove(RESERVE)
    }

    /// After a failed sync nothing is known of what the segment holds.
    pub fn abandon_segment(&mut self) {
        self.segment = None;
    }

    /// Begins a segment with every live area's current span. On failure the journal is not working.
    pub fn begin_segment<'a>(
        &mut self,
        salt: u32,
        next_area: AreaId,
        areas: impl Iterator<Item = (&'a LogSpan, Option<&'a Files>)>,
    ) -> io::Result<()> {
        // A failure here loses nothing: the new segment repeats all that matters.
        _ = self.flush();
        self.segment = None;
        let path = segment_path(self.last_number + 1);
        self.disk.remove(&path)?;
        let (file, salt) = (self.disk.append(&path)?, Salt(salt));
        SEGMENT.put_head(salt, &mut self.buffer);
        let keep_from = Some(self.last_whole);
        self.segment = Some(Segment {
            file,
            salt,
            pulses: 0,
            data_versions: Vec::new(),
            bytes: 0,
            bytes_max: 0,
            opening_bytes: 0,
            syncs: 0,
            keep_from,
        });
        let mut live = Vec::new();
        for (span, files) in areas {
            self.span(span, files);
            live.push(span.area());
        }
        self.put(&Record::Entry(Entry::Store(self.store)));
        self.put(&Record::Entry(Entry::Opened(Opening { live, next_area, placements: self.placements.clone() })));
        let opening_bytes = self.buffer.len() as u64;
        self.flush().inspect_err(|_| _ = self.disk.remove(&path))?;
        self.buffer.shrink_to(0);
        self.last_number += 1;
        let bytes_max = SEGMENT_BYTES.min(self.bytes_max / 4).max(SEGMENT_PER_OPENING * opening_bytes);
        let segment = self.segment.as_mut().expect("just written");
        (segment.bytes_max, segment.opening_bytes) = (bytes_max, opening_bytes);
        Ok(())
    }

    /// `files` are the game data that the span uses.
    pub fn span(&mut self, span: &LogSpan, files: Option<&Files>) {
        let version = span.checkpoint.data;
        if let (Some(segment), Some(files)) = (&mut self.segment, files)
            && !segment.data_versions.contains(&version)
        {
            segment.data_versions.push(version);
            self.put(&Record::Entry(Entry::Data { version, files: Cow::Borrowed(files) }));
        }
        self.put(&Record::Entry(Entry::LogSpan(Cow::Borrowed(span))));
    }

    /// Records one tick's items for all rooms. Does nothing while no segment is open.
    pub fn pulse(&mut self, rooms: &RoomPulses) {
        if let Some(segment) = &mut self.segment {
            segment.pulses += 1;
            let number = segment.pulses;
            self.put(&Record::Pulse { number, rooms: &rooms.0 });
        }
    }

    /// Records state hashes, each with its area and tick, so that a rerun can detect divergence.
    pub fn hashes(&mut self, hashes: &[(AreaId, u32, u64)]) {
        self.put(&Record::Entry(Entry::Hashes(Cow::Borrowed(hashes))));
    }

    /// Records that an area has ended, so that recovery does not bring it back.
    pub fn gone(&mut self, area: AreaId) {
        self.placements.remove(&area);
        self.put(&Record::Entry(Entry::Gone(area)));
    }

    /// Records where a room of a cluster is. Every later segment repeats it.
    pub fn placed(&mut self, area: AreaId, placement: Placement) {
        self.placements.insert(area, placement.clone());
        self.put(&Record::Entry(Entry::Placed(area, placement)));
    }

    /// Extends the span of a room that runs on another machine.
    pub fn ticks(&mut self, area: AreaId, ticks: &Ticks) {
        self.put(&Record::Entry(Entry::Ticks(area, Cow::Borrowed(ticks))));
    }

    /// Records how far the database has come, unless that is unchanged.
    pub fn store_mark(&mut self, mark: StoreMark) {
        if std::mem::replace(&mut self.store, mark) != mark {
            self.put(&Record::Entry(Entry::Store(mark)));
        }
    }

    fn put(&mut self, record: &Record) {
        if let Some(segment) = &self.segment {
            segment.salt.put_frame(&mut self.buffer, |out| record.encode(out));
        }
    }

    /// Writes the records so far, which then outlast a crash of the process.
    pub fn flush(&mut self) -> io::Result<()> {
        let written = self.segment.as_mut().map_or(Ok(()), |segment| {
            segment.bytes += self.buffer.len() as u64;
            segment.file.write(&self.buffer)
        });
        self.buffer.clear();
        written.inspect_err(|_| self.segment = None)
    }

    /// The work, for another thread, that makes what has been flushed outlast a power cut.
    pub fn sync_job(&mut self) -> Option<SyncJob> {
        let segment = self.segment.as_mut()?;
        let (disk, file, keep_from) = (self.disk.clone(), segment.file.clone(), segment.keep_from.take());
        let room_for_older = self.bytes_max.saturating_sub(segment.bytes_max);
        let tops_up = self.keeps_reserve && segment.syncs.is_multiple_of(SYNCS_PER_TOP_UP);
        let reserve_for = tops_up.then_some(segment.opening_bytes);
        segment.syncs += 1;
        Some(SyncJob {
            disk,
            file,
            number: self.last_number,
            bytes: segment.bytes,
            keep_from,
            room_for_older,
            reserve_for,
        })
    }

    /// Takes note of a finished [`SyncJob`].
    pub fn synced(&mut self, segment: u64) {
        self.last_whole = self.last_whole.max(segment);
    }
}

/// A sync of the journal, which waits for the disk and so is run off the tick's thread.
pub struct SyncJob {
    disk: Arc<dyn Disk>,
    file: Arc<dyn DiskFile>,
    number: u64,
    bytes: u64,
    keep_from: Option<u64>,
    room_for_older: u64,
    /// The size of the segment's opening, if the reserve is to be looked after.
    reserve_for: Option<u64>,
}

impl SyncJob {
    /// Gives the segment's number. Once a new segment is safe, old ones are pruned.
    pub fn run(self) -> io::Result<u64> {
        self.file.sync()?;
        // Writing to a file that somebody has removed or emptied gives no error.
        let path = segment_path(self.number);
        if unless_missing(self.disk.size(&path))?.is_none_or(|size| size < self.bytes) {
            return Err(io::Error::other(format!("{path} has been removed or cut short")));
        }
        if let Some(keep_from) = self.keep_from {
            self.disk.sync_folder(JOURNAL)?;
            self.disk.sync_folder("")?;
            let mut bytes = 0;
            for (number, size) in segments(&*self.disk)?.into_iter().rev().filter(|(number, _)| *number < self.number) {
                bytes += size;
                if bytes > self.room_for_older && number < keep_from {
                    self.disk.remove(&segment_path(number))?;
                }
            }
        }
        if let Some(Err(error)) = self.reserve_for.map(|bytes| reserve::top_up(&*self.disk, bytes)) {
            tracing::warn!("no space can be reserved for a stop: {error}");
        }
        Ok(self.number)
    }
}
