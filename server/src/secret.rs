//! A random secret in a file that only its owner can read.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use rand::RngExt;

const SECRET_BYTES: usize = 32;
const FILE_BYTES_MAX: u64 = 1024;

pub type Secret = [u8; SECRET_BYTES];

pub fn read_or_create(path: &Path) -> io::Result<Secret> {
    match create(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => read(path),
    }
}

fn create(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(path)?;
    let line = hex::encode(rand::rng().random::<Secret>()) + "\n";
    // Half a secret would refuse every later start.
    file.write_all(line.as_bytes()).and_then(|()| file.sync_all()).inspect_err(|_| _ = std::fs::remove_file(path))
}

pub fn read(path: &Path) -> io::Result<Secret> {
    let file = File::open(path)?;
    #[cfg(unix)]
    check_private(&file)?;
    let mut text = Vec::new();
    file.take(FILE_BYTES_MAX).read_to_end(&mut text)?;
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
