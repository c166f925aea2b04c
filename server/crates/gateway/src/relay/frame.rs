//! What follows the handshake: a body's length (4 bytes), a kind (1), an id (8), then the body. Little-endian.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;

use super::RelayError;

/// Room for a tick that sends 25 KB to each of 10,000 links.
pub const BODY_BYTES_MAX: usize = 256 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// To the logic: a pulse, with its number on this connection, from 1. Back: sends, with the latest number read.
    Tick = 0,
    /// To the logic: a call. Back: its answer under the same id, which is nil if the logic has dropped the call.
    Call = 1,
}

pub fn write(out: &mut impl Write, kind: Kind, id: u64, body: &[u8]) -> io::Result<()> {
    if body.len() > BODY_BYTES_MAX {
        return Err(io::Error::other(format!("{} bytes are more than a frame's {BODY_BYTES_MAX}", body.len())));
    }
    out.write_all(&(body.len() as u32).to_le_bytes())?;
    out.write_all(&[kind as u8])?;
    out.write_all(&id.to_le_bytes())?;
    out.write_all(body)?;
    out.flush()
}

pub fn read(input: &mut impl Read) -> Result<(Kind, u64, Vec<u8>), RelayError> {
    let mut header = [0; 13];
    input.read_exact(&mut header)?;
    let [a, b, c, d, kind, id @ ..] = header;
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    if length > BODY_BYTES_MAX {
        return Err(RelayError::BadFrame(format!("a frame of {length} bytes, and the limit is {BODY_BYTES_MAX}")));
    }
    let known = [Kind::Tick, Kind::Call].into_iter().find(|known| *known as u8 == kind);
    let kind = known.ok_or_else(|| RelayError::BadFrame(format!("a frame of the unknown kind {kind}")))?;
    let mut body = vec![0; length];
    input.read_exact(&mut body)?;
    Ok((kind, u64::from_le_bytes(id), body))
}

pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, RelayError> {
    // The decoder's own message may quote a password.
    pulsegate_wire::protocol::decode(body).map_err(|_| RelayError::BadFrame("an unreadable call or answer".into()))
}
