//! The secret that both ends read from a file which nobody else can.

use std::io;
use std::path::Path;

use pulsegate_base::secret::{self, Secret};
use ring::hmac;

use super::RelayError;

pub fn read(path: &Path) -> Result<hmac::Key, RelayError> {
    key_from(secret::read(path), path)
}

pub fn read_or_create(path: &Path) -> Result<hmac::Key, RelayError> {
    key_from(secret::read_or_create(path), path)
}

fn key_from(secret: io::Result<Secret>, path: &Path) -> Result<hmac::Key, RelayError> {
    let secret = secret.map_err(|cause| RelayError::Key { path: path.into(), cause })?;
    Ok(hmac::Key::new(hmac::HMAC_SHA256, &secret))
}
