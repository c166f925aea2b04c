//! The seam between the journal and the file system, where tests put a disk that fails.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use pulsegate_base::durable;

/// Paths are relative to the state folder, with `/` between their parts.
pub trait Disk: Send + Sync {
    /// Opens a file for appending, making it and its folder if need be.
    fn append(&self, path: &str) -> io::Result<Arc<dyn DiskFile>>;
    /// A file's content, cut off without an error after `bytes_max`.
    fn read(&self, path: &str, bytes_max: u64) -> io::Result<Vec<u8>>;
    /// The names and sizes of a folder's files, in order of name. A missing folder has none.
    fn list(&self, folder: &str) -> io::Result<Vec<(String, u64)>>;
    /// Succeeds if the file is missing.
    fn remove(&self, path: &str) -> io::Result<()>;
    /// Makes the new path's folder if need be.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Makes the folder's list of files outlast a power cut.
    fn sync_folder(&self, folder: &str) -> io::Result<()>;

    /// A file's length in bytes.
    fn size(&self, path: &str) -> io::Result<u64>;

    /// Gives a file its content in one step that outlasts a power cut. `draft` is overwritten on the way.
    fn replace(&self, path: &str, draft: &str, bytes: &[u8]) -> io::Result<()> {
        self.remove(draft)?;
        let file = self.append(draft)?;
        file.write(bytes).and_then(|()| file.sync()).inspect_err(|_| _ = self.remove(draft))?;
        self.rename(draft, path)?;
        self.sync_folder(folder_of(path))
    }
}

/// A file that is open for appending, from [`Disk::append`].
pub trait DiskFile: Send + Sync {
    /// Outlasts a crash of the process. A failure may leave a part written.
    fn write(&self, bytes: &[u8]) -> io::Result<()>;
    /// Makes what was written outlast a power cut.
    fn sync(&self) -> io::Result<()>;
}

/// A real folder. What it makes is for its owner alone, as journals hold the seeds of running matches.
pub struct Folder(pub PathBuf);

impl Folder {
    /// Creates a folder and its parents unless it exists. On Unix only their owner can enter them.
    pub fn make(&self, folder: &str) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let path = self.0.join(folder);
        if path.is_dir() {
            return Ok(());
        }
        builder.recursive(true).create(&path)?;
        durable::sync_name(&path)
    }
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl Disk for Folder {
    fn append(&self, path: &str) -> io::Result<Arc<dyn DiskFile>> {
        self.make(folder_of(path))?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        Ok(Arc::new(options.create(true).append(true).open(self.0.join(path))?))
    }

    fn read(&self, path: &str, bytes_max: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(self.0.join(path))?.take(bytes_max).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(String, u64)>> {
        let mut files = Vec::new();
        for entry in unless_missing(std::fs::read_dir(self.0.join(folder)))?.into_iter().flatten() {
            let entry = entry?;
            // Pruning may remove a file while another process lists the folder.
            if let Some(metadata) = unless_missing(entry.metadata())?.filter(|metadata| metadata.is_file()) {
                files.push((entry.file_name().to_string_lossy().into_owned(), metadata.len()));
            }
        }
        files.sort();
        Ok(files)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        unless_missing(std::fs::remove_file(self.0.join(path))).map(drop)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.make(folder_of(to))?;
        std::fs::rename(self.0.join(from), self.0.join(to))
    }

    fn sync_folder(&self, folder: &str) -> io::Result<()> {
        durable::sync_folder(&self.0.join(folder))
    }

    fn size(&self, path: &str) -> io::Result<u64> {
        Ok(std::fs::metadata(self.0.join(path))?.len())
    }
}

impl DiskFile for File {
    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        (&*self).write_all(bytes)
    }

    fn sync(&self) -> io::Result<()> {
        self.sync_data()
    }
}

/// Turns a "not found" error into `None`, and passes on any other.
pub fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
