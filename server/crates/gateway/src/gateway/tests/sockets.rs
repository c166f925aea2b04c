//! The system's sockets on loopback: the portable one and, on Linux, the batched ones.

use std::net::UdpSocket;

use super::*;
use crate::gateway::sockets::{BUFFER_BYTES, Batch, PortableSocket, SystemSockets};

/// Linux doubles this to its usual cap of 212,992.
const SMALL_BUFFER_BYTES: usize = 106_496;

fn any_port() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

fn both_kinds() -> [Box<dyn Datagrams>; 2] {
    [
        PortableSocket::bind(any_port(), 1, 5000, BUFFER_BYTES).unwrap().remove(0),
        SystemSockets::bind(any_port(), 1, 5000, SMALL_BUFFER_BYTES).unwrap().remove(0),
    ]
}

/// Gives up after five seconds.
fn receive(socket: &mut dyn Datagrams, count: usize) -> Vec<(SocketAddr, Vec<u8>)> {
    let mut received = Vec::new();
    for _ in 0..500 {
        socket.receive(&mut |from, datagram| received.push((from.remote, datagram.to_vec())));
        if received.len() >= count {
            break;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    received
}

#[test]
fn datagrams_go_both_ways_whole_and_a_refused_one_holds_up_no_other() {
    for mut socket in both_kinds() {
        let clients = [(); 3].map(|()| UdpSocket::bind(any_port()).unwrap());
        let (mut expected, mut outbox) = (Vec::new(), Batch::default());
        // Longer than UDP allows, so the system refuses it.
        outbox.push(clients[0].local_addr().unwrap(), &[0; 70_000]);
        for len in 0..100 {
            let (client, datagram) = (&clients[len % 3], vec![len as u8; len]);
            client.send_to(&datagram, socket.address()).unwrap();
            outbox.push(client.local_addr().unwrap(), &datagram);
            expected.push((client.local_addr().unwrap(), datagram));
        }
        let mut received = receive(&mut *socket, 100);
        received.sort_by_key(|(_, datagram)| datagram.len());
        assert_eq!(received, expected);

        assert_eq!(socket.send(&outbox), 100);
        for (len, client) in (0..100).zip(clients.iter().cycle()) {
            let mut buffer = [0; 200];
            client.set_read_timeout(Some(Duration::from_secs(5))).unwrap();
            assert_eq!(client.recv_from(&mut buffer).unwrap(), (len, socket.address()));
            assert_eq!(buffer[..len], expected[len].1);
        }
    }
}

#[test]
#[cfg(unix)]
fn an_oversized_datagram_is_not_cut_to_a_valid_size() {
    for mut socket in both_kinds() {
        UdpSocket::bind(any_port()).unwrap().send_to(&[0; 5000], socket.address()).unwrap();
        assert!(receive(&mut *socket, 1)[0].1.len() > pulsegate_wire::link::DATAGRAM_BYTES_MAX);
    }
}

#[test]
fn a_second_server_cannot_take_the_port() {
    for socket in both_kinds() {
        let error = SystemSockets::bind(socket.address(), 2, 5000, SMALL_BUFFER_BYTES).err().unwrap();
        assert_eq!(error.kind(), io::ErrorKind::AddrInUse);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn small_buffers_hold_a_whole_tick_of_5000_players() {
    let links_max = Limits::new(LaneKind::Renet, false).udp_links_max;
    for workers in [1, 3] {
        let mut shares = SystemSockets::bind(any_port(), workers, links_max, SMALL_BUFFER_BYTES).unwrap();
        for _ in 0..5000 {
            UdpSocket::bind(any_port()).unwrap().send_to(&[0; 60], shares[0].address()).unwrap();
        }
        let counts: Vec<_> = shares.iter_mut().map(|share| receive(&mut **share, 4000 / workers).len()).collect();
        assert_eq!(counts.iter().sum::<usize>(), 5000, "{counts:?}");
        assert!(counts.iter().all(|count| *count >= 4000 / workers), "every I/O worker gets its share: {counts:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_on_every_address_answers_each_client_from_the_one_that_it_asked() {
    for everywhere in ["0.0.0.0:0", "[::]:0"] {
        let sockets = SystemSockets::bind(everywhere.parse().unwrap(), 2, 10, BUFFER_BYTES).unwrap();
        let (port, mut now) = (sockets[0].address().port(), Instant::now());
        let mut gateway = Gateway::new(sockets, LaneKind::Renet, Limits::new(LaneKind::Renet, false), now).unwrap();
        for host in 1..=3 {
            // A connected socket hears no other address.
            let socket = UdpSocket::bind(any_port()).unwrap();
            socket.connect(SocketAddr::from(([127, 0, 0, host], port))).unwrap();
            socket.set_read_timeout(Some(Duration::from_millis(10))).unwrap();
            let mut link = ClientLink::new(&gateway.door().ticket(who(host.into(), 1), HOME).unwrap(), now).unwrap();
            while link.next_event().inspect(|event| assert_eq!(*event, LinkEvent::Opened, "{host}")).is_none() {
                now += TICK;
                link.transmit(now, |datagram| _ = socket.send(datagram).unwrap());
                gateway.drain(now);
                gateway.deliver(now, &Sends::default()).unwrap();
                let mut buffer = [0; 200];
                socket.recv(&mut buffer).into_iter().for_each(|len| link.receive(now, &mut buffer[..len]).unwrap());
            }
        }
    }
}
