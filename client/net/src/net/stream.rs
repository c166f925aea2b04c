//! The TCP stream under a WebSocket, with or without TLS.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use rustls::{ClientConnection, StreamOwned};

use super::{CALL_WAIT, Server, first_reached};

pub(super) enum Stream {
    Plain(TcpStream),
    Encrypted(Box<StreamOwned<ClientConnection, Unvectored>>),
}

/// Keeps rustls from `writev`, which raises SIGPIPE on a closed socket and so kills a host that is not written in Rust.
pub(super) struct Unvectored(TcpStream);

impl Read for Unvectored {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Unvectored {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Stream {
    /// Blocks, and gives a stream that blocks.
    pub fn connect(server: &Server) -> io::Result<Self> {
        let tcp = first_reached(server.addresses()?, |address| TcpStream::connect_timeout(&address, CALL_WAIT))?;
        tcp.set_nodelay(true)?;
        tcp.set_read_timeout(Some(CALL_WAIT))?;
        match server.tls() {
            Some(tls) => Ok(Self::Encrypted(Box::new(tls.open(Unvectored(tcp))?))),
            None => Ok(Self::Plain(tcp)),
        }
    }

    pub fn tcp(&self) -> &TcpStream {
        match self {
            Self::Plain(tcp) => tcp,
            Self::Encrypted(stream) => &stream.sock.0,
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(tcp) => tcp.read(buffer),
            Self::Encrypted(stream) => stream.read(buffer),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(tcp) => tcp.write(bytes),
            Self::Encrypted(stream) => stream.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(tcp) => tcp.flush(),
            Self::Encrypted(stream) => stream.flush(),
        }
    }
}
