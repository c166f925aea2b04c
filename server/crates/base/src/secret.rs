//! Secrets in files that only their owner can read.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use rand::RngExt;

use crate::durable;

const SECRET_BYTES: usize = 32;
const FILE_BYTES_MAX: u64 = 64 * 1024;

/// 32 random bytes, kept on disk as 64 hexadecimal digits.
pub type Secret = [u8; SECRET_BYTES];

/// Like [`read`], but first writes a new random secret if the file is missing.
pub fn read_or_create(path: &Path) -> io::Result<Secret> {
    create_unless_there(path, || Ok(hex::encode(rand::rng().random::<Secret>()) + "\n"))?;
    read(path)
}

/// Puts a new secret in the file. After a crash it holds the old one or the new.
pub fn replace(path: &Path) -> io::Result<Secret> {
    let draft = path.with_added_extension("new");
    _ = std::fs::remove_file(&draft);
    let secret = read_or_create(&draft)?;
    durable::rename(&draft, path).map(|()| secret)
}

/// Writes and syncs a file that only its owner can read. If it exists, it is kept and `text` is not called.
pub fn create_unless_there(path: &Path, text: impl FnOnce() -> io::Result<String>) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
        file => file?,
    };
    let written = text().and_then(|text| file.write_all(text.as_bytes())).and_then(|()| file.sync_all());
    // Half a secret would refuse every later start.
    written.inspect_err(|_| _ = std::fs::remove_file(path))?;
    durable::sync_name(path)
}

/// Refuses a file that is not this user's alone.
pub fn read_private(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    #[cfg(unix)]
    check_private(&file)?;
    let mut text = Vec::new();
    file.take(FILE_BYTES_MAX).read_to_end(&mut text)?;
    Ok(text)
}

/// Fails unless the file holds 64 hexadecimal digits and, on Unix, is this user's alone.
pub fn read(path: &Path) -> io::Result<Secret> {
    let text = read_private(path)?;
    let mut secret = [0; SECRET_BYTES];
    hex::decode_to_slice(text.trim_ascii(), &mut secret).map_err(|_| {
        io::Error::other("expected 64 hexadecimal digits; delete it, and the next start makes a new one")
    })?;
    Ok(secret)
}

#[cfg(unix)]
fn check_private(file: &File) -> io::Result<()> {
    use std::os::fd::OwnedFd;
    use std::os::unix::fs::MetadataExt;

    // The standard library has no `geteuid`, but a new pipe belongs to the user who made it.
    let user = File::from(OwnedFd::from(io::pipe()?.0)).metadata()?.uid();
    let metadata = file.metadata()?;
    if metadata.uid() != user {
        return Err(io::Error::other("it belongs to another user"));
    }
    if metadata.mode() & 0o077 != 0 {
        return Err(io::Error::other("other users have access to it; delete it, or `chmod 600` it"));
    }
    Ok(())
}
