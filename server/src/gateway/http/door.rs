//! What HTTP needs from the part of the gateway that owns the links.

use std::net::{IpAddr, TcpStream};

use pulsegate_shared::protocol::account::{Identity, Ticket};
use pulsegate_shared::protocol::{AccountId, Refusal};

/// Called on the HTTP thread, so no method may wait for a tick.
pub trait Door: Send + Sync {
    /// A ticket that may never be used: the account's live link must stay until this one opens.
    fn ticket(&self, who: Identity, from: IpAddr) -> Result<Ticket, Refusal>;

    /// Ends the account's link and voids its unused tickets.
    fn sign_out(&self, account: AccountId);

    /// Takes a non-blocking socket whose upgrade has been answered, and the bytes that came behind the request.
    fn adopt_websocket(&self, stream: TcpStream, already_read: Vec<u8>, from: IpAddr);

    /// The refusal that a new account would get from [`Door::ticket`] now. Asked first, so that a full server
    /// creates no accounts that nobody receives.
    fn room_for_newcomer(&self, _from: IpAddr) -> Result<(), Refusal> {
        Ok(())
    }
}
