//! How two ends come to trust each other. Each sends a hello, then a proof; last, the logic says if it is free.
//!
//! This layout never changes, so that any two builds can tell each other their versions.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use pulsegate_wire::protocol::PROTOCOL_VERSION;
use rand::RngExt;
use ring::hmac;

use super::RelayError;

/// Changes with the frames, the pulse stream's items, or calls and their answers.
const RELAY_VERSION: u32 = 3;
pub const MAGIC: &[u8; 16] = b"pulsegate relay\n";
/// For each message.
const WAIT: Duration = Duration::from_secs(5);
const SAME_BUILD: &str = "run both from the same build";
/// The name of each term, and what to do if it differs.
const TERMS: [(&str, &str); 3] =
    [("relay version", SAME_BUILD), ("protocol version", SAME_BUILD), ("tick_rate", "give both the same setting")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Gateway,
    Logic,
}

/// What both ends must agree on, in the order of [`TERMS`].
pub type Terms = [u32; 3];

pub fn terms(tick_rate: u32) -> Terms {
    [RELAY_VERSION, PROTOCOL_VERSION, tick_rate]
}

pub fn authenticate(mut stream: &TcpStream, role: Role, key: &hmac::Key, terms: Terms) -> Result<(), RelayError> {
    stream.set_nodelay(true)?;
    let nonce: [u8; 32] = rand::rng().random();
    let own = [terms.map(u32::to_le_bytes).as_flattened(), &nonce].concat();
    stream.write_all(&[MAGIC.as_slice(), &own].concat())?;
    if receive(stream)? != *MAGIC {
        return Err(RelayError::NotRelay);
    }
    let other: [u8; 44] = receive(stream)?;

    let (here, there) = ((own.as_slice(), stream.local_addr()?), (other.as_slice(), stream.peer_addr()?));
    let (gateway, logic, other_role) = match role {
        Role::Gateway => (here, there, Role::Logic),
        Role::Logic => (there, here, Role::Gateway),
    };
    // The role keeps a proof from being echoed, and the addresses from being passed on by somebody in between.
    let addresses = format!("{} {}", gateway.1, logic.1);
    let statement = |by: Role| [&[by as u8], gateway.0, logic.0, addresses.as_bytes()].concat();
    stream.write_all(hmac::sign(key, &statement(role)).as_ref())?;
    hmac::verify(key, &statement(other_role), &receive::<32>(stream)?).map_err(|_| RelayError::WrongKey)?;

    for (index, (what, remedy)) in TERMS.into_iter().enumerate() {
        let [gateway, logic] = [gateway.0, logic.0].map(|hello| u32::from_le_bytes(hello.as_chunks().0[index]));
        if gateway != logic {
            return Err(RelayError::Mismatch { what, gateway, logic, remedy });
        }
    }
    Ok(())
}

pub fn send_verdict(mut stream: &TcpStream, is_free: bool) -> Result<(), RelayError> {
    stream.write_all(&[is_free.into()])?;
    conclude(stream, is_free)
}

pub fn receive_verdict(stream: &TcpStream) -> Result<(), RelayError> {
    conclude(stream, receive(stream)? == [1])
}

fn conclude(stream: &TcpStream, is_free: bool) -> Result<(), RelayError> {
    // From here on, silence may be an end that is stopped in a debugger.
    stream.set_read_timeout(None)?;
    is_free.then_some(()).ok_or(RelayError::Taken)
}

/// A deadline and not a timeout, so that sending a byte now and then gains no time.
fn receive<const N: usize>(mut stream: &TcpStream) -> Result<[u8; N], RelayError> {
    let (deadline, mut bytes, mut filled) = (Instant::now() + WAIT, [0; N], 0);
    while filled < N {
        let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        stream.set_read_timeout(Some(left.ok_or(RelayError::TimedOut)?))?;
        match stream.read(&mut bytes[filled..]) {
            Ok(0) => return Err(RelayError::Closed),
            Ok(count) => filled += count,
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(bytes)
}
