//! A second address for a server on loopback, with a longer round trip.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep_until};

/// Gives its port. It lasts as long as the process.
pub fn slow_link(port: u16, round_trip: Duration) -> u16 {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let own_port = listener.local_addr().unwrap().port();
    let accept = async move {
        while let Ok((near, _)) = listener.accept().await {
            let Ok(far) = TcpStream::connect(("127.0.0.1", port)).await else { continue };
            let [(from_near, to_near), (from_far, to_far)] = [near, far].map(|stream| {
                stream.set_nodelay(true).unwrap();
                stream.into_split()
            });
            forward(from_near, to_far, round_trip / 2);
            forward(from_far, to_near, round_trip / 2);
        }
    };
    std::thread::spawn(move || runtime.block_on(accept));
    own_port
}

fn forward(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, delay: Duration) {
    let (send, mut under_way) = tokio::sync::mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            _ = send.send((Instant::now() + delay, buffer[..length].to_vec()));
        }
    });
    tokio::spawn(async move {
        while let Some((due, bytes)) = under_way.recv().await {
            sleep_until(due).await;
            _ = to.write_all(&bytes).await;
        }
    });
}
