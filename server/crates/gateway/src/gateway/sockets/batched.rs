//! Linux: many datagrams per system call, on as many sockets as it takes to hold a tick's worth of them.

#![allow(unsafe_code)]

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::os::fd::AsRawFd;

use socket2::{SockAddr, Socket};

use super::source::{self, Source};
use super::{BATCH_DATAGRAMS, Batch, DATAGRAMS_PER_DRAIN_MAX, Datagrams, Path, RECEIVE_BYTES, new_socket};

const SOCKETS_MAX: usize = 64;
/// The kernel charges about 800 bytes for a small datagram. The rest is room for an uneven spread.
const BUFFER_BYTES_PER_LINK: usize = 1400;

/// Linux UDP sockets that share one address, and move many datagrams in each system call.
pub struct BatchedSockets {
    sockets: Vec<Socket>,
    address: SocketAddr,
    next_sender: usize,
    buffers: Vec<[u8; RECEIVE_BYTES]>,
    peers: Vec<SockAddr>,
}

impl BatchedSockets {
    /// Gives a share for each I/O worker. Fails if anything else has the port, another server of ours included.
    pub fn bind(
        address: SocketAddr,
        workers: usize,
        links_max: usize,
        buffer_bytes: usize,
    ) -> io::Result<Vec<Box<dyn Datagrams>>> {
        let first = new_linux_socket(address, buffer_bytes)?;
        // Sharing is allowed only after binding, so this bind cannot join another server's sockets.
        first.bind(&address.into())?;
        first.set_reuse_port(true)?;
        let bound = first.local_addr()?;
        let count = (links_max.saturating_mul(BUFFER_BYTES_PER_LINK)).div_ceil(first.recv_buffer_size()?);
        let per_worker = count.clamp(1, SOCKETS_MAX).div_ceil(workers);
        let mut sockets = vec![first];
        while sockets.len() < per_worker * workers {
            let socket = new_linux_socket(address, buffer_bytes)?;
            socket.set_reuse_port(true)?;
            socket.bind(&bound)?;
            sockets.push(socket);
        }
        let share = |worker| -> Box<dyn Datagrams> {
            Box::new(Self {
                sockets: sockets.split_off((workers - 1 - worker) * per_worker),
                address: bound.as_socket().expect("an IP socket has an IP address"),
                next_sender: 0,
                buffers: vec![[0; RECEIVE_BYTES]; BATCH_DATAGRAMS],
                peers: vec![bound.clone(); BATCH_DATAGRAMS],
            })
        };
        Ok((0..workers).map(share).collect())
    }

    /// Takes the sockets in turn, which adds up their send buffers.
    fn send_batch(&mut self, mut headers: &mut [libc::mmsghdr]) -> usize {
        let (mut sent, mut full_sockets) = (0, 0);
        while !headers.is_empty() && full_sockets < self.sockets.len() {
            self.next_sender = (self.next_sender + 1) % self.sockets.len();
            let socket = self.sockets[self.next_sender].as_raw_fd();
            // SAFETY: the caller has wired each header to a live address and buffer, which the kernel only reads.
            let count = unsafe { libc::sendmmsg(socket, headers.as_mut_ptr(), headers.len() as _, 0) };
            match usize::try_from(count) {
                Ok(count) => {
                    sent += count;
                    headers = &mut headers[count..];
                }
                Err(_) if io::Error::last_os_error().kind() == ErrorKind::WouldBlock => full_sockets += 1,
                // The error belongs to the first datagram alone.
                Err(_) => headers = &mut headers[1..],
            }
        }
        sent
    }
}

impl Datagrams for BatchedSockets {
    fn address(&self) -> SocketAddr {
        self.address
    }

    fn receive(&mut self, each: &mut dyn FnMut(Path, &mut [u8])) {
        let (mut headers, mut vectors) = blank_batch();
        let mut sources = [Source::blank(); BATCH_DATAGRAMS];
        // Once the headers hold these pointers, every access must go through them.
        let sources = sources.as_mut_ptr();
        let (buffers, peers) = (self.buffers.as_mut_ptr(), self.peers.as_mut_ptr());
        for (index, (header, vector)) in headers.iter_mut().zip(&mut vectors).enumerate() {
            *vector = libc::iovec { iov_base: buffers.wrapping_add(index).cast(), iov_len: RECEIVE_BYTES };
            // SAFETY: there is a peer for each header.
            let peer = unsafe { &mut *peers.add(index) };
            // All senders are of the socket's own family, so the length of an address never changes.
            let len = peer.len();
            wire(header, vector, peer.as_mut_ptr().cast(), len);
            Source::offer(sources.wrapping_add(index), &mut header.msg_hdr);
        }
        for socket in &self.sockets {
            for _ in 0..DATAGRAMS_PER_DRAIN_MAX / BATCH_DATAGRAMS / self.sockets.len() {
                let (socket, no_timeout) = (socket.as_raw_fd(), std::ptr::null_mut());
                // SAFETY: each header is wired to a live address and buffer of the lengths that it states.
                let count =
                    unsafe { libc::recvmmsg(socket, headers.as_mut_ptr(), BATCH_DATAGRAMS as _, 0, no_timeout) };
                let count = usize::try_from(count).unwrap_or(0);
                for (index, header) in headers[..count].iter_mut().enumerate() {
                    // SAFETY: all are in bounds, and the kernel touches them only during the call.
                    let (peer, buffer, source) =
                        unsafe { (&*peers.add(index), &mut *buffers.add(index), &*sources.add(index)) };
                    if let Some(remote) = peer.as_socket() {
                        let path = Path { remote, local: source.read(&header.msg_hdr) };
                        each(path, &mut buffer[..header.msg_len as usize]);
                    }
                    // The kernel has put the length that it used in place of the room.
                    Source::offer(sources.wrapping_add(index), &mut header.msg_hdr);
                }
                if count < BATCH_DATAGRAMS {
                    break;
                }
            }
        }
    }

    fn send(&mut self, outbox: &Batch) -> usize {
        let (mut headers, mut vectors) = blank_batch();
        let mut sources = [Source::blank(); BATCH_DATAGRAMS];
        let (mut datagrams, mut sent) = (outbox.iter(), 0);
        // Out of `self` while the headers point into it.
        let mut peers = std::mem::take(&mut self.peers);
        for _ in 0..outbox.len().div_ceil(BATCH_DATAGRAMS) {
            let mut count = 0;
            let places = headers.iter_mut().zip(&mut vectors).zip(peers.iter_mut().zip(&mut sources));
            for (((header, vector), (peer, source)), (to, datagram)) in places.zip(&mut datagrams) {
                *peer = to.remote.into();
                source.choose(to.local, &mut header.msg_hdr);
                *vector = libc::iovec { iov_base: datagram.as_ptr().cast_mut().cast(), iov_len: datagram.len() };
                wire(header, vector, peer.as_ptr().cast_mut().cast(), peer.len());
                count += 1;
            }
            sent += self.send_batch(&mut headers[..count]);
        }
        self.peers = peers;
        sent
    }
}

fn new_linux_socket(address: SocketAddr, buffer_bytes: usize) -> io::Result<Socket> {
    let socket = new_socket(address, buffer_bytes)?;
    // Our datagrams fit every path, as QUIC's do. Saying so spares the kernel drawing a fragment id for each.
    set_option(&socket, (libc::IPPROTO_IP, libc::IP_MTU_DISCOVER), libc::IP_PMTUDISC_PROBE)?;
    set_option(&socket, source::option(address), address.ip().is_unspecified().into())?;
    Ok(socket)
}

fn set_option(socket: &Socket, (level, name): (libc::c_int, libc::c_int), value: libc::c_int) -> io::Result<()> {
    // SAFETY: the value is a live integer of the stated length.
    match unsafe {
        libc::setsockopt(socket.as_raw_fd(), level, name, (&raw const value).cast(), size_of_val(&value) as _)
    } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn blank_batch() -> ([libc::mmsghdr; BATCH_DATAGRAMS], [libc::iovec; BATCH_DATAGRAMS]) {
    // SAFETY: these C structs hold only integers and raw pointers.
    unsafe { std::mem::zeroed() }
}

#[inline]
fn wire(
    header: &mut libc::mmsghdr,
    vector: &mut libc::iovec,
    address: *mut libc::c_void,
    address_len: libc::socklen_t,
) {
    header.msg_hdr.msg_name = address;
    header.msg_hdr.msg_namelen = address_len;
    header.msg_hdr.msg_iov = vector;
    header.msg_hdr.msg_iovlen = 1;
}
