//! The files: the journal, the recordings of running matches, and replays. `docs/operators/files.md` gives their
//! formats.
//!
//! All are made of [`LogSpan`]s.

mod archive;
mod disk;
mod frames;
mod hash_group;
mod placement;
mod reader;
mod record;
mod replay;
mod reserve;
mod span;
pub mod spare;
mod writer;

pub use archive::{Archive, RECORDINGS, REPLAYS, VOIDED};
pub use disk::{Disk, DiskFile, Folder, unless_missing};
pub use hash_group::HashGroup;
pub use placement::Placement;
pub use reader::{Condition, Reading, Tail, read_tail, segments};
pub use record::{Opening, StoreMark};
pub use replay::{Ending, Replay, Summary};
pub use reserve::RESERVE;
pub use span::{BUILD, CHECKPOINT_SECONDS, Checkpoint, LogSpan, Ticks};
pub use writer::{JOURNAL, SyncJob, Writer};

/// The version of every file in a state folder. A build opens this version and all older ones.
pub const FORMAT_VERSION: u32 = 2;

/// A file that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It lacks the header of the kind of file that is named.
    #[error("it is not a Pulsegate {0}")]
    Foreign(&'static str),
    /// A newer build wrote it, in this format version.
    #[error("it has format version {0}, and this build reads up to {FORMAT_VERSION}: use a newer build")]
    Newer(u32),
    /// It is of the right kind, but corrupt in the way that is described.
    #[error("it is damaged: {0}")]
    Damaged(String),
}
