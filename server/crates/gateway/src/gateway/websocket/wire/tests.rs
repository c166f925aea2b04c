use std::net::TcpListener;
use std::sync::Arc;

use pulsegate_net::crypto_provider;
use rustls::{ClientConfig, ClientConnection, RootCertStore, ServerConfig, StreamOwned};

use super::*;
use crate::gateway::tests::wait_until;

type Client = StreamOwned<ClientConnection, std::net::TcpStream>;

/// Both ends after their handshake, with a small send buffer at the server's.
fn encrypted_pair() -> (Wire, Client) {
    let issued = rcgen::generate_simple_self_signed(["localhost".to_string()]).unwrap();
    let (cert, key, mut roots) = (issued.cert.der().clone(), issued.signing_key.into(), RootCertStore::empty());
    roots.add(cert.clone()).unwrap();
    let server = ServerConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![cert], key)
        .unwrap();
    let client = ClientConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let socket = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let mut client =
        Client::new(ClientConnection::new(Arc::new(client), "localhost".try_into().unwrap()).unwrap(), socket);
    let (mut tls, (mut stream, _)) = (ServerConnection::new(Arc::new(server)).unwrap(), listener.accept().unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| client.conn.complete_io(&mut client.sock).unwrap());
        tls.complete_io(&mut stream).unwrap();
    });
    stream.set_nonblocking(true).unwrap();
    socket2::SockRef::from(&stream).set_send_buffer_size(4096).unwrap();
    (Wire::new(TcpStream::from_std(stream), Some(Box::new(tls))), client)
}

fn numbered(bytes: usize) -> Vec<u8> {
    (0..bytes).map(|at| (at % 251) as u8).collect()
}

#[test]
fn what_is_added_behind_an_encrypted_backlog_arrives_whole_and_in_order() {
    let ((mut wire, mut client), bytes) = (encrypted_pair(), numbered(600_000));
    for part in bytes.chunks(100_000) {
        wire.write_all(part).unwrap();
        wire.send().unwrap();
    }
    assert!(wire.unsent_bytes() > 100_000);
    let mut arrived = vec![0; bytes.len()];
    std::thread::scope(|scope| {
        scope.spawn(|| client.read_exact(&mut arrived).unwrap());
        wait_until(|| wire.send().is_ok() && wire.unsent_bytes() == 0);
    });
    assert!(arrived == bytes);
}

#[test]
fn a_record_longer_than_a_drains_share_is_read_over_several() {
    let ((mut wire, mut client), bytes) = (encrypted_pair(), numbered(20_000));
    client.write_all(&bytes).and_then(|()| client.flush()).unwrap();
    let (mut arrived, mut buffer) = (Vec::new(), [0; 1024]);
    wait_until(|| {
        (wire.is_readable, wire.reads_left, wire.bytes_read) = (true, 4, 0);
        while let Ok(len) = wire.read(&mut buffer) {
            arrived.extend_from_slice(&buffer[..len]);
        }
        assert!(wire.bytes_read <= 4 * buffer.len());
        arrived == bytes
    });
}

#[test]
fn bytes_that_are_not_the_clients_end_the_stream() {
    let (mut wire, mut client) = encrypted_pair();
    client.sock.write_all(b"\x17\x03\x03\x00\x20thirty-two bytes and no real tag").unwrap();
    wait_until(|| {
        (wire.is_readable, wire.reads_left) = (true, 4);
        wire.read(&mut [0; 1024]).unwrap_err().kind() != ErrorKind::WouldBlock
    });
}
