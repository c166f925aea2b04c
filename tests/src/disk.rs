//! A disk in memory that fills up, dies in the middle of a write, and forgets what was not synced.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard};

use pulsegate::journal::{Disk, DiskFile, RESERVE};
use rand::{Rng, RngExt};

#[derive(Clone, Default)]
pub struct SimDisk(Arc<Mutex<Platter>>);

#[derive(Clone, Default)]
struct Platter {
    contents: Vec<Content>,
    names: BTreeMap<String, usize>,
    /// The names as of each folder's last sync.
    synced_names: BTreeMap<String, usize>,
    full: bool,
    has_been_full: bool,
    /// What removing whole files has freed of a full disk.
    freed: usize,
    /// How many more changes the process lives to make. The last is cut short.
    changes_left: Option<u32>,
}

#[derive(Clone, Default)]
struct Content {
    bytes: Vec<u8>,
    synced: usize,
    is_torn: bool,
}

struct SimFile(SimDisk, usize);

impl SimDisk {
    /// Another disk with the same files.
    pub fn copy(&self) -> Self {
        Self(Arc::new(Mutex::new(self.platter().clone())))
    }

    /// Makes the file that a server would, which takes that longer than a short run.
    pub(crate) fn hold_reserve(&self) {
        let file = self.append(RESERVE).expect("a new disk");
        file.write(&vec![0; 4 << 20]).and_then(|()| file.sync()).and_then(|()| self.sync_folder("")).expect("room");
    }

    pub fn set_full(&self, full: bool) {
        let mut platter = self.platter();
        (platter.full, platter.has_been_full, platter.freed) = (full, full || platter.has_been_full, 0);
    }

    pub fn has_been_full(&self) -> bool {
        self.platter().has_been_full
    }

    /// The process is dead from its `changes`th change on, though the test finds out only after that tick.
    pub fn die_after(&self, changes: u32) {
        self.platter().changes_left = Some(changes);
    }

    pub fn has_died(&self) -> bool {
        self.platter().changes_left == Some(0)
    }

    pub fn revive(&self) {
        self.platter().changes_left = None;
    }

    /// Of what was not synced, each name stays or goes, and each file keeps some part, perhaps followed by zeros.
    pub fn cut_power(&self, random: &mut impl Rng) {
        let platter = &mut *self.platter();
        for content in &mut platter.contents {
            let (length, kept) = (content.bytes.len(), random.random_range(content.synced..=content.bytes.len()));
            content.bytes.truncate(kept);
            if length - kept >= 512 && random.random() {
                content.bytes.resize(length, 0);
            }
            content.synced = content.bytes.len();
        }
        if random.random() {
            platter.names = platter.synced_names.clone();
        }
        platter.synced_names = platter.names.clone();
    }

    /// The paths in a folder.
    pub fn paths(&self, folder: &str) -> Vec<String> {
        self.list(folder).expect("in memory").into_iter().map(|(name, _)| format!("{folder}/{name}")).collect()
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        self.read(path, u64::MAX).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn edit(&self, path: &str, edit: impl FnOnce(&mut Vec<u8>)) {
        let platter = &mut *self.platter();
        let content = &mut platter.contents[platter.names[path]];
        edit(&mut content.bytes);
        content.synced = content.bytes.len();
    }

    fn platter(&self) -> MutexGuard<'_, Platter> {
        self.0.lock().unwrap()
    }

    /// The platter, if the process lives to make one more change.
    fn change(&self) -> io::Result<MutexGuard<'_, Platter>> {
        let mut platter = self.platter();
        match &mut platter.changes_left {
            Some(0) => return Err(io::Error::other("the process is dead")),
            Some(left) => *left -= 1,
            None => {}
        }
        Ok(platter)
    }
}

fn is_in(folder: &str, path: &str) -> bool {
    path.rsplit_once('/').map_or("", |(parent, _)| parent) == folder
}

impl Disk for SimDisk {
    fn append(&self, path: &str) -> io::Result<Arc<dyn DiskFile>> {
        let platter = &mut *self.change()?;
        let index = *platter.names.entry(path.into()).or_insert_with(|| {
            platter.contents.push(Content::default());
            platter.contents.len() - 1
        });
        Ok(Arc::new(SimFile(self.clone(), index)))
    }

    fn read(&self, path: &str, bytes_max: u64) -> io::Result<Vec<u8>> {
        let platter = self.platter();
        let bytes = &platter.contents[*platter.names.get(path).ok_or(ErrorKind::NotFound)?].bytes;
        Ok(bytes[..(bytes.len() as u64).min(bytes_max) as usize].to_vec())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, u64)>> {
        let platter = self.platter();
        let entry = |(path, index): (&String, &usize)| {
            (path.rsplit('/').next().unwrap_or_default().into(), platter.contents[*index].bytes.len() as u64)
        };
        Ok(platter.names.iter().filter(|(path, _)| is_in(folder, path)).map(entry).collect())
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        let mut platter = self.change()?;
        if let Some(index) = platter.names.remove(path) {
            let content = &platter.contents[index];
            platter.freed += if content.is_torn { 0 } else { content.bytes.len() };
        }
        Ok(())
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let mut platter = self.change()?;
        let index = platter.names.remove(from).ok_or(ErrorKind::NotFound)?;
        platter.names.insert(to.into(), index);
        Ok(())
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        let platter = self.platter();
        Ok(platter.contents[*platter.names.get(path).ok_or(ErrorKind::NotFound)?].bytes.len() as u64)
    }

    fn sync_folder(&self, folder: &str) -> io::Result<()> {
        let platter = &mut *self.change()?;
        let present: Vec<_> = platter.names.clone().into_iter().filter(|(path, _)| is_in(folder, path)).collect();
        // A rename is atomic, so its old name goes as its new one comes.
        platter
            .synced_names
            .retain(|path, index| !is_in(folder, path) && present.iter().all(|(_, moved)| moved != index));
        platter.synced_names.extend(present);
        Ok(())
    }
}

impl DiskFile for SimFile {
    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let mut platter = self.0.change()?;
        let is_torn = platter.full && platter.freed < bytes.len() || platter.changes_left == Some(0);
        platter.freed = platter.freed.saturating_sub(bytes.len());
        platter.contents[self.1].is_torn |= is_torn;
        platter.contents[self.1].bytes.extend(&bytes[..if is_torn { bytes.len() / 2 } else { bytes.len() }]);
        if is_torn { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    fn sync(&self) -> io::Result<()> {
        let content = &mut self.0.change()?.contents[self.1];
        content.synced = content.bytes.len();
        Ok(())
    }
}
