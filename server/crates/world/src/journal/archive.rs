//! Turns a running match's spans into a replay. It waits for the disk, so it never runs on the tick's thread.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::Arc;

use pulsegate_data::Files;
use pulsegate_wire::protocol::{AccountId, AreaId, encode};
use pulsegate_wire::unpack::unpack;

use super::frames::Salt;
use super::{Checkpoint, Disk, Ending, FileError, LogSpan, Replay, StoreMark, Summary, spare, unless_missing};

/// The folder, within the state folder, for the spans of matches that are still running.
pub const RECORDINGS: &str = "recordings";
/// The folder, within the state folder, for the replays that players can watch.
pub const REPLAYS: &str = "replays";
/// The folder, within the state folder, for the replays of voided matches.
pub const VOIDED: &str = "voided";
const DRAFT: &str = "recordings/draft";

/// What waits in memory for a full disk. Past it, replays get gaps.
const UNWRITTEN_BYTES_MAX: usize = 64 << 20;
/// How far back a list looks for replays that its asker may see.
const LISTED_FILES_MAX: usize = 200;

/// Keeps the recordings of running matches and the replays of past ones. Its calls block on the disk.
pub struct Archive {
    disk: Arc<dyn Disk>,
    /// For each of the two folders of replays.
    bytes_max: u64,
    unwritten: VecDeque<Take>,
    unwritten_bytes: usize,
    /// By folder, once it has been listed.
    shelves: BTreeMap<&'static str, Shelf>,
    /// For the listed replays whose summaries have none, since finding them takes the whole file.
    accounts: BTreeMap<AreaId, Vec<AccountId>>,
}

/// One frame of a recording: a span, and its game data if no earlier frame has them.
type Take = (LogSpan, Option<Files>);

/// The files of one folder, oldest first.
struct Shelf {
    files: VecDeque<(String, u64)>,
    bytes: u64,
}

fn recording_path(area: AreaId) -> String {
    format!("{RECORDINGS}/{area:010}.recording")
}

fn replay_name(area: AreaId) -> String {
    format!("{area:010}.replay")
}

pub(super) fn area_of(name: &str) -> Option<AreaId> {
    name.split_once('.')?.0.parse().ok()
}

impl Archive {
    /// `bytes_max` limits each of the folders [`REPLAYS`] and [`VOIDED`].
    pub fn new(disk: Arc<dyn Disk>, bytes_max: u64) -> Self {
        let (unwritten, shelves, accounts) = Default::default();
        Self { disk, bytes_max, unwritten, unwritten_bytes: 0, shelves, accounts }
    }

    /// Adds a span to its match's recording. If that fails, it is tried again with the next. `files` are
    /// needed only for the last span to use them before the room takes other data.
    pub fn record(&mut self, span: LogSpan, files: Option<Files>) -> io::Result<()> {
        if self.unwritten_bytes + span.size_bytes() <= UNWRITTEN_BYTES_MAX {
            self.unwritten_bytes += span.size_bytes();
            self.unwritten.push_back((span, files));
        }
        self.catch_up()
    }

    /// Writes and syncs the spans that wait in memory. After a failure, the rest wait for the next call.
    pub fn catch_up(&mut self) -> io::Result<()> {
        while let Some(take @ (span, _)) = self.unwritten.front() {
            let mut frame = Vec::new();
            Salt::default().put_frame(&mut frame, |out| out.extend(encode(take)));
            let file = self.disk.append(&recording_path(span.area()))?;
            file.write(&frame)?;
            file.sync()?;
            if span.first_tick() == 0 {
                self.disk.sync_folder(RECORDINGS)?;
            }
            self.unwritten_bytes -= span.size_bytes();
            self.unwritten.pop_front();
        }
        Ok(())
    }

    /// Makes the replay from the recording and the `last` span. Doing it twice changes nothing.
    pub fn seal(&mut self, summary: Summary, files: Files, last: LogSpan) -> io::Result<()> {
        self.catch_up()?;
        let area = last.area();
        let recording = unless_missing(self.disk.read(&recording_path(area), Replay::BYTES_MAX))?.unwrap_or_default();
        let (mut spans, mut data) = (Vec::new(), BTreeMap::new());
        let recorded = Salt::default().frames(&recording).flatten().filter_map(|frame| unpack(frame).ok());
        for (span, files) in recorded.chain::<[Take; 1]>([(last, Some(files))]) {
            data.extend(files.map(|files| (span.checkpoint.data, files)));
            span.append_to(&mut spans);
        }
        self.keep(area, &summary.ending.clone(), &Replay { summary, data, spans }.encode())?;
        self.discard(area)
    }

    /// Writes a finished replay, unless the match has one.
    pub fn keep(&mut self, area: AreaId, ending: &Ending, replay: &[u8]) -> io::Result<()> {
        let folder = if matches!(ending, Ending::Voided(_)) { VOIDED } else { REPLAYS };
        let path = format!("{folder}/{}", replay_name(area));
        if unless_missing(self.disk.read(&path, 0))?.is_none() {
            self.disk.replace(&path, DRAFT, replay)?;
            self.shelve(folder, replay_name(area), replay.len() as u64)?;
        }
        Ok(())
    }

    /// Deletes a room's recording without making a replay. Idempotent.
    pub fn discard(&mut self, area: AreaId) -> io::Result<()> {
        self.catch_up()?;
        self.disk.remove(&recording_path(area))
    }

    /// Replaces a room's spare copy.
    pub fn keep_spare(&self, checkpoint: Checkpoint, files: Option<&Files>, store: StoreMark) -> io::Result<()> {
        self.disk.replace(&spare::path(checkpoint.area), DRAFT, &spare::encode(checkpoint, files, store))
    }

    /// Deletes the spare copy of a room's checkpoint. Idempotent.
    pub fn discard_spare(&self, area: AreaId) -> io::Result<()> {
        self.disk.remove(&spare::path(area))
    }

    /// A folder may hold tens of thousands of files, so it is listed only once.
    fn shelf(&mut self, folder: &'static str) -> io::Result<&mut Shelf> {
        if !self.shelves.contains_key(folder) {
            let files: VecDeque<_> =
                self.disk.list(folder)?.into_iter().filter(|(name, _)| area_of(name).is_some()).collect();
            self.shelves.insert(folder, Shelf { bytes: files.iter().map(|(_, bytes)| bytes).sum(), files });
        }
        Ok(self.shelves.get_mut(folder).expect("just listed"))
    }

    /// Counts a new file, and removes the oldest others past the limit.
    fn shelve(&mut self, folder: &'static str, name: String, bytes: u64) -> io::Result<()> {
        let (disk, bytes_max, is_first) = (self.disk.clone(), self.bytes_max, !self.shelves.contains_key(folder));
        let shelf = self.shelf(folder)?;
        if is_first && let Some(listed) = shelf.files.iter().position(|(other, _)| *other == name) {
            shelf.bytes -= shelf.files.remove(listed).expect("just found").1;
        }
        shelf.bytes += bytes;
        while let Some((oldest, bytes)) = shelf.files.pop_front_if(|_| shelf.bytes > bytes_max) {
            shelf.bytes -= bytes;
            disk.remove(&format!("{folder}/{oldest}"))?;
        }
        shelf.files.push_back((name, bytes));
        Ok(())
    }

    /// Moves the recordings of matches that the journal no longer knows to the voided ones, and removes the spare
    /// copies of rooms that have closed.
    pub fn set_aside_strays(&mut self, is_live: impl Fn(AreaId) -> bool) -> io::Result<()> {
        for (name, bytes) in self.disk.list(RECORDINGS)? {
            if area_of(&name).is_some_and(|area| !is_live(area)) {
                self.disk.rename(&format!("{RECORDINGS}/{name}"), &format!("{VOIDED}/{name}"))?;
                self.shelve(VOIDED, name, bytes)?;
            }
        }
        spare::areas(&*self.disk)?
            .into_iter()
            .filter(|area| !is_live(*area))
            .try_for_each(|area| self.discard_spare(area))
    }

    /// The highest area that has left a file.
    pub fn last_area(&self) -> io::Result<AreaId> {
        let mut last = 0;
        for folder in [RECORDINGS, REPLAYS, VOIDED] {
            last = self.disk.list(folder)?.iter().filter_map(|(name, _)| area_of(name)).fold(last, AreaId::max);
        }
        Ok(last)
    }

    /// The readable and wanted ones of the replays that were filed last, newest first.
    pub fn latest(&mut self, count_max: usize, is_wanted: impl Fn(&Summary) -> bool) -> io::Result<Vec<Summary>> {
        let disk = self.disk.clone();
        let read = |(name, _): &(String, u64)| disk.read(&format!("{REPLAYS}/{name}"), Replay::SUMMARY_BYTES_MAX).ok();
        let newest = self.shelf(REPLAYS)?.files.iter().rev().take(LISTED_FILES_MAX);
        let summaries = newest.filter_map(read).filter_map(|start| Summary::decode(&start).ok());
        let mut summaries: Vec<Summary> = summaries.filter(is_wanted).take(count_max).collect();
        for summary in summaries.iter_mut().filter(|summary| summary.accounts.len() < summary.listing.players.len()) {
            summary.accounts = self.accounts_named_in(summary);
        }
        Ok(summaries)
    }

    /// 0, which is no account, for a name whose owner cannot be found.
    fn accounts_named_in(&mut self, Summary { listing, .. }: &Summary) -> Vec<AccountId> {
        if !self.accounts.contains_key(&listing.area) {
            let people = self.replay(listing.area).map(|replay| replay.people()).unwrap_or_default();
            let owner = |name: &String| people.iter().find(|person| person.name == *name).map_or(0, |it| it.account);
            self.accounts.insert(listing.area, listing.players.iter().map(owner).collect());
        }
        self.accounts[&listing.area].clone()
    }

    /// Reads a match's replay from [`REPLAYS`]. It does not check who may see it.
    pub fn replay(&self, area: AreaId) -> Result<Replay, FileError> {
        Replay::decode(&self.disk.read(&format!("{REPLAYS}/{}", replay_name(area)), Replay::BYTES_MAX)?)
    }
}
