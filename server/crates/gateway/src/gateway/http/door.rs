//! What HTTP needs from the part of the gateway that owns the links.

use std::net::{IpAddr, TcpStream};

use pulsegate_wire::protocol::account::{Identity, Ticket};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rustls::ServerConnection;

/// Called on the HTTP thread, so no method may wait for a tick.
pub trait Door: Send + Sync {
    /// A ticket that may never be used: the account's live link must stay until this one opens.
    fn ticket(&self, who: Identity, from: IpAddr) -> Result<Ticket, Refusal>;

    /// Ends the account's link and voids its unused tickets.
    fn sign_out(&self, account: AccountId);

    /// Takes over an upgraded connection, which HTTP is done with from then on.
    fn adopt_websocket(&self, arrival: Arrival);

    /// The refusal that a new account would get from [`Door::ticket`] now. Asked first, so that a full server
    /// creates no accounts that nobody receives.
    fn room_for_newcomer(&self, _from: IpAddr) -> Result<(), Refusal> {
        Ok(())
    }
}

/// A connection whose upgrade to a WebSocket has been answered.
pub struct Arrival {
    /// Non-blocking.
    pub stream: TcpStream,
    /// It may hold decrypted bytes, which follow `already_read`.
    pub tls: Option<Box<ServerConnection>>,
    /// What came behind the request.
    pub already_read: Vec<u8>,
    /// The client's address, against which the WebSocket is counted.
    pub from: IpAddr,
}
