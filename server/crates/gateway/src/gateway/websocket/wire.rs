//! A WebSocket's TCP stream and its TLS, with at most one read and one write a tick in ordinary play.

use std::io::{self, ErrorKind, Read, Write};

use mio::net::TcpStream;
use rustls::ServerConnection;
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::OpCode;

/// What an emptied buffer may keep, so that one big message does not cost memory for good.
const SPARE_BYTES_MAX: usize = 4096;

/// tungstenite reads through it. What it writes joins our own frames, and leaves with [`Wire::send`].
pub struct Wire {
    pub stream: TcpStream,
    /// Whether a read could find anything. The poll sets it.
    pub is_readable: bool,
    /// The peer has finished, so the end of the stream waits behind any data.
    pub has_ended: bool,
    /// How many more reads this drain allows.
    pub reads_left: u8,
    pub bytes_read: usize,
    unsent: Vec<u8>,
    tls: Option<Tls>,
}

struct Tls {
    connection: Box<ServerConnection>,
    /// How much of [`Wire::unsent`] is encrypted already. The frames behind that are not.
    encrypted_bytes: usize,
}

impl Tls {
    /// All of a tick's frames share one record.
    fn encrypt(&mut self, unsent: &mut Vec<u8>) -> io::Result<()> {
        self.connection.writer().write_all(&unsent[self.encrypted_bytes..])?;
        unsent.truncate(self.encrypted_bytes);
        while self.connection.wants_write() {
            self.connection.write_tls(unsent)?;
        }
        self.encrypted_bytes = unsent.len();
        Ok(())
    }

    /// `WouldBlock` means that nothing decrypted is left, so only the socket can have more.
    fn read(&mut self, socket: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.connection.reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
            // No more than a plain read, so that a drain's share is the same for both.
            self.connection.read_tls(&mut socket.take(buffer.len() as u64))?;
            self.connection.process_new_packets().map_err(io::Error::other)?;
        }
    }
}

impl Wire {
    pub fn new(stream: TcpStream, tls: Option<Box<ServerConnection>>) -> Self {
        let tls = tls.map(|mut connection| {
            // What waits is in `unsent`, which has a limit of its own.
            connection.set_buffer_limit(None);
            Tls { connection, encrypted_bytes: 0 }
        });
        Self { stream, is_readable: true, has_ended: false, reads_left: 0, bytes_read: 0, unsent: Vec::new(), tls }
    }

    #[inline]
    pub fn unsent_bytes(&self) -> usize {
        self.unsent.len()
    }

    /// Unlike tungstenite's own messages, this allocates nothing.
    #[inline]
    pub fn put_frame(&mut self, opcode: OpCode, payload: &[u8]) {
        let header = FrameHeader { opcode, ..FrameHeader::default() };
        header.format(payload.len() as u64, &mut self.unsent).expect("a vector takes any write");
        self.unsent.extend_from_slice(payload);
    }

    /// Says how many bytes the system took.
    #[inline]
    pub fn send(&mut self) -> io::Result<usize> {
        if self.unsent.is_empty() {
            return Ok(0);
        }
        if let Some(tls) = &mut self.tls {
            tls.encrypt(&mut self.unsent)?;
        }
        let sent = match self.stream.write(&self.unsent) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => 0,
            outcome => outcome?,
        };
        self.unsent.drain(..sent);
        if let Some(tls) = &mut self.tls {
            tls.encrypted_bytes -= sent;
        }
        if self.unsent.is_empty() {
            self.unsent.shrink_to(SPARE_BYTES_MAX);
        }
        Ok(sent)
    }
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.tls.is_some() {
            // Without its TLS, the wire reads the bare socket.
            let mut tls = self.tls.take().expect("it was there");
            let outcome = tls.read(self, buffer);
            self.tls = Some(tls);
            return outcome;
        }
        if !self.is_readable || self.reads_left == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        self.reads_left -= 1;
        let len = self.stream.read(buffer).inspect_err(|_| self.is_readable = false)?;
        self.bytes_read += len;
        // epoll and kqueue report whatever comes after a short read, which saves the call that would find nothing.
        if cfg!(unix) && len < buffer.len() && !self.has_ended {
            self.is_readable = false;
        }
        Ok(len)
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unsent.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests;
