//! Who is at the other end of a connection, and who behind a proxy has sent a request.

use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use axum::http::HeaderMap;
use ipnet::IpNet;

/// The only such header that is read. A proxy passes on, as the client wrote them, those that it does not set.
const FORWARDED_FOR: &str = "x-forwarded-for";

/// The sender of a request.
pub struct Peer {
    /// The player's own, also behind a proxy.
    pub address: IpAddr,
    pub is_encrypted: bool,
    pub line: Arc<Line>,
}

/// What the requests of one connection share.
pub struct Line {
    pub from: IpAddr,
    pub is_proxy: bool,
    /// The client has sent a whole call, and it is the server's turn.
    pub is_waiting: AtomicBool,
    /// Set by the handler that answers a WebSocket upgrade.
    pub upgraded_for: OnceLock<IpAddr>,
}

/// The addresses whose word on a player's address is taken.
#[derive(Clone, Default)]
pub struct Proxies(pub Vec<IpNet>);

impl Proxies {
    pub(super) fn line_from(&self, from: IpAddr) -> Line {
        let from = from.to_canonical();
        Line { from, is_proxy: self.include(from), is_waiting: false.into(), upgraded_for: OnceLock::new() }
    }

    /// Each proxy appends the address that called it. Left of the first that is no proxy, anyone may have written.
    pub(super) fn sender(&self, line: &Line, headers: &HeaderMap) -> IpAddr {
        let lists = headers.get_all(FORWARDED_FOR).iter().rev();
        let mut hops = lists.flat_map(|list| list.as_bytes().rsplit(|byte| *byte == b',')).map_while(hop_address);
        let mut sender = line.from;
        while self.include(sender)
            && let Some(hop) = hops.next()
        {
            sender = hop;
        }
        sender
    }

    fn include(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(&address))
    }
}

/// Some proxies add the port.
fn hop_address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop.parse().map(|with_port: SocketAddr| with_port.ip());
    Some(address.or_else(|_| hop.trim_matches(['[', ']']).parse()).ok()?.to_canonical())
}
