//! The seam between the gateway and the network's datagrams, and what stands behind it.

#[cfg(target_os = "linux")]
mod batched;
mod memory;
mod portable;
#[cfg(target_os = "linux")]
mod source;

use std::net::{IpAddr, SocketAddr};

use pulsegate_wire::link::DATAGRAM_BYTES_MAX;

#[cfg(target_os = "linux")]
pub use self::batched::BatchedSockets as SystemSockets;
pub use self::memory::MemorySocket;
pub use self::portable::PortableSocket;
#[cfg(not(target_os = "linux"))]
pub use self::portable::PortableSocket as SystemSockets;

/// What to ask for as a socket's buffer in each direction. Most systems grant less.
pub const BUFFER_BYTES: usize = 4 << 20;
/// How many datagrams go into one system call.
pub(super) const BATCH_DATAGRAMS: usize = 64;
/// One byte more than a valid datagram, so that a longer one is not cut to a valid size.
const RECEIVE_BYTES: usize = DATAGRAM_BYTES_MAX + 1;
/// The most that one I/O worker reads in a drain, so that a flood cannot hold up the tick for long.
const DATAGRAMS_PER_DRAIN_MAX: usize = 32_768;
/// What an emptied batch may keep, so that a flood does not cost memory for good.
const SPARE_BYTES_MAX: usize = 1 << 20;

/// A datagram's two ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Path {
    /// The client's end: the source of what arrives, and the destination of what is sent.
    pub remote: SocketAddr,
    /// Which of the machine's addresses, if the socket listens on all of them.
    pub local: Option<IpAddr>,
}

impl From<SocketAddr> for Path {
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local: None }
    }
}

/// One I/O worker's share of the port. No method waits.
pub trait Datagrams: Send {
    /// The address that tickets name.
    fn address(&self) -> SocketAddr;

    /// Hands over the datagrams that have arrived.
    fn receive(&mut self, each: &mut dyn FnMut(Path, &mut [u8]));

    /// Says how many were sent. The others are lost.
    fn send(&mut self, outbox: &Batch) -> usize;
}

/// Datagrams with their paths, in one buffer that is used again and again.
#[derive(Clone, Default)]
pub struct Batch {
    bytes: Vec<u8>,
    /// With their lengths.
    datagrams: Vec<(Path, u32)>,
}

impl Batch {
    /// Copies a datagram to the end of the batch.
    #[inline]
    pub fn push(&mut self, path: impl Into<Path>, datagram: &[u8]) {
        self.datagrams.push((path.into(), datagram.len() as u32));
        self.bytes.extend_from_slice(datagram);
    }

    /// The datagrams, in the order in which they were pushed.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Path, &[u8])> {
        let mut rest = &self.bytes[..];
        self.datagrams.iter().map_while(move |(path, len)| Some((*path, rest.split_off(..*len as usize)?)))
    }

    /// Like [`Batch::iter`], for changing the bytes in place.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Path, &mut [u8])> {
        let mut rest = &mut self.bytes[..];
        self.datagrams.iter().map_while(move |(path, len)| Some((*path, rest.split_off_mut(..*len as usize)?)))
    }

    /// The number of datagrams, not of bytes.
    #[inline]
    pub fn len(&self) -> usize {
        self.datagrams.len()
    }

    /// Whether it holds no datagram, not even an empty one.
    pub fn is_empty(&self) -> bool {
        self.datagrams.is_empty()
    }

    /// The sum of the datagrams' lengths.
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Empties it for reuse, keeping at most 1 MiB of its byte buffer.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.bytes.shrink_to(SPARE_BYTES_MAX);
        self.datagrams.clear();
    }
}

/// A non-blocking socket that is not bound yet.
fn new_socket(address: SocketAddr, buffer_bytes: usize) -> std::io::Result<socket2::Socket> {
    let socket = socket2::Socket::new(socket2::Domain::for_address(address), socket2::Type::DGRAM, None)?;
    if address.is_ipv6() {
        // `[::]` takes IPv4 too, whatever the system's default.
        socket.set_only_v6(false)?;
    }
    socket.set_nonblocking(true)?;
    socket.set_recv_buffer_size(buffer_bytes)?;
    socket.set_send_buffer_size(buffer_bytes)?;
    Ok(socket)
}
