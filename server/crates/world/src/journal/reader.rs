//! Reads the journal back into a history for each area.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use pulsegate_data::Files;
use pulsegate_wire::protocol::AreaId;

use super::record::{Entry, Record, SEGMENT};
use super::writer::segment_path;
use super::{Disk, FileError, JOURNAL, LogSpan, Opening, Placement, StoreMark};
use crate::world::RoomPulses;

/// The numbers and sizes of a state folder's journal segments, oldest first.
pub fn segments(disk: &dyn Disk) -> io::Result<Vec<(u64, u64)>> {
    let numbered = |(name, size): (String, u64)| Some((name.strip_suffix(".journal")?.parse().ok()?, size));
    Ok(disk.list(JOURNAL)?.into_iter().filter_map(numbered).collect())
}

/// What the segments read so far hold.
#[derive(Debug, Default)]
pub struct Reading {
    /// The areas that were live at the end, each with its spans, oldest first.
    pub live: BTreeMap<AreaId, Vec<LogSpan>>,
    /// The histories of those that were not.
    pub gone: Vec<Vec<LogSpan>>,
    /// The game data that checkpoints name, by version.
    pub data: BTreeMap<u64, Files>,
    /// No area from this id on has been opened.
    pub next_area: AreaId,
    /// How far the database had come, by the journal's account.
    pub store: StoreMark,
    /// In a cluster, where the live areas are.
    pub placements: BTreeMap<AreaId, Placement>,
    /// The newest opening, and the areas that have gone since.
    opening: Opening,
    ended: BTreeSet<AreaId>,
}

/// How one segment was.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Condition {
    /// Whether its opening is all there.
    pub whole: bool,
    /// How many parts were unreadable, not counting a torn end.
    pub damaged: usize,
    /// The number of its last readable pulse: one for each server tick since it began.
    pub pulses: u32,
}

impl Reading {
    /// Reads the next segment, oldest first. Damaged frames are skipped and counted; a bad header is an error.
    pub fn add_segment(&mut self, file: &[u8]) -> Result<Condition, FileError> {
        let mut condition = Condition::default();
        // Pulses extend an area only if none are missing since its span.
        let mut following = BTreeSet::new();
        let frames = match SEGMENT.frames(file) {
            // A crash can leave a new file empty, cut short or unwritten.
            Err(FileError::Foreign(_)) if file.len() < 16 || file.iter().all(|byte| *byte == 0) => {
                return Ok(condition);
            }
            frames => frames?,
        };
        for frame in frames {
            match frame.map(Record::decode) {
                Err(damage) => condition.damaged += usize::from(!damage.torn),
                Ok(None) => condition.damaged += 1,
                Ok(Some(Record::Pulse { number, rooms })) => {
                    if number != std::mem::replace(&mut condition.pulses, number).wrapping_add(1) {
                        following.clear();
                    }
                    for (area, items) in RoomPulses::parse(rooms).filter(|(area, _)| following.contains(area)) {
                        self.current(area).into_iter().for_each(|span| span.push(items));
                    }
                }
                Ok(Some(Record::Entry(entry))) => self.add_entry(entry, &mut following, &mut condition),
            }
        }
        Ok(condition)
    }

    fn add_entry(&mut self, entry: Entry, following: &mut BTreeSet<AreaId>, condition: &mut Condition) {
        match entry {
            Entry::Data { version, files } => _ = self.data.insert(version, files.into_owned()),
            Entry::LogSpan(span) => {
                let area = span.area();
                following.insert(area);
                self.next_area = self.next_area.max(area.saturating_add(1));
                span.into_owned().append_to(self.live.entry(area).or_default());
            }
            Entry::Opened(opening) => {
                condition.whole = true;
                self.next_area = self.next_area.max(opening.next_area);
                let live: BTreeSet<AreaId> = opening.live.iter().copied().collect();
                self.gone.extend(self.live.extract_if(.., |area, _| !live.contains(area)).map(|(_, history)| history));
                // An area whose span here is damaged goes on from the segment before; its hashes will tell.
                *following = live;
                self.placements.clone_from(&opening.placements);
                (self.opening, self.ended) = (opening, BTreeSet::new());
            }
            Entry::Hashes(hashes) => {
                for &(area, tick, hash) in hashes.iter().filter(|(area, ..)| following.contains(area)) {
                    self.current(area).into_iter().for_each(|span| span.hashes.push((tick, hash)));
                }
            }
            Entry::Gone(area) => {
                self.ended.insert(area);
                self.placements.remove(&area);
                self.gone.extend(self.live.remove(&area));
            }
            Entry::Store(mark) => self.store = self.store.max(mark),
            Entry::Placed(area, placement) => _ = self.placements.insert(area, placement),
            Entry::Ticks(area, ticks) if following.contains(&area) => {
                self.current(area).into_iter().for_each(|span| span.extend(&ticks));
            }
            Entry::Ticks(..) => {}
        }
    }

    /// Whether the journal says that the area has closed, as opposed to having lost it.
    pub fn has_ended(&self, area: AreaId) -> bool {
        let before_the_opening = area < self.opening.next_area && !self.opening.live.contains(&area);
        !self.live.contains_key(&area) && (before_the_opening || self.ended.contains(&area))
    }

    /// Takes the start of each live area's history, and leaves its last few spans, which a later checkpoint
    /// may still overrule. What is taken ends with the checkpoint at which what is left begins.
    pub fn take_settled(&mut self) -> Vec<Vec<LogSpan>> {
        const LEFT: usize = 3;
        let take = |history: &mut Vec<LogSpan>| {
            let mut taken: Vec<LogSpan> = history.drain(..history.len() - LEFT).collect();
            taken.push(LogSpan::new(history[0].checkpoint.clone()));
            taken
        };
        self.live.values_mut().filter(|history| history.len() > LEFT).map(take).collect()
    }

    fn current(&mut self, area: AreaId) -> Option<&mut LogSpan> {
        self.live.get_mut(&area)?.last_mut()
    }
}

/// The end of a journal, which is all that recovery needs.
#[derive(Debug, Default)]
pub struct Tail {
    /// What its segments hold.
    pub reading: Reading,
    /// The number of the newest segment, or 0 if there is none.
    pub last_segment: u64,
    /// The newest segment whose opening is whole, or 0.
    pub last_whole: u64,
}

/// Reads from the second newest segment that stands alone, so that each checkpoint has one before it.
pub fn read_tail(disk: &dyn Disk) -> io::Result<Tail> {
    let numbers = segments(disk)?;
    let mut tail = Tail { last_segment: numbers.last().map_or(0, |(number, _)| *number), ..Tail::default() };
    let (mut files, mut whole_ones) = (Vec::new(), 0);
    for (number, _) in numbers.into_iter().rev() {
        let file = disk.read(&segment_path(number), u64::MAX)?;
        if has_whole_opening(&file) {
            tail.last_whole = tail.last_whole.max(number);
            whole_ones += 1;
        }
        files.push((number, file));
        if whole_ones == 2 {
            break;
        }
    }
    for (number, file) in files.into_iter().rev() {
        if !tail.reading.add_segment(&file).is_ok_and(|condition| condition.damaged == 0) {
            tracing::warn!("{} is damaged; recovering from what is left", segment_path(number));
        }
        tail.reading.gone.clear();
    }
    Ok(tail)
}

/// A head that names a newer format is damaged too: a newer build's folder is refused before it is read.
fn has_whole_opening(file: &[u8]) -> bool {
    let mut records = SEGMENT.frames(file).into_iter().flatten().flatten().filter_map(Record::decode);
    records.any(|record| matches!(record, Record::Entry(Entry::Opened(_))))
}
