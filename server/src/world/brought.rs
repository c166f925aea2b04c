//! Files that a mode builds into the binary.

/// Paths and contents.
pub type Brought = &'static [(&'static str, &'static [u8])];

/// Builds files into the binary, for [`Mode::DATA`](crate::world::Mode::DATA) and
/// [`Mode::PAGE`](crate::world::Mode::PAGE): `files!("page": "mode.js", "art/flag.svg")`. The folder is relative to
/// the source file, and is no part of the files' paths.
#[macro_export]
macro_rules! files {
    ($folder:literal: $($path:literal),+ $(,)?) => {
        &[$(($path, include_bytes!(concat!($folder, "/", $path)))),+]
    };
}
