//! The meta game: what players keep between matches, and the handlers that change it.
//!
//! A game registers records, currencies and handlers with [`Meta`]. Each handler is a plain function that runs in a
//! transaction, a [`Tx`], on the store's thread. Handlers are not replayed, so unlike a room's rules they may read the
//! date. A server runs them through a [`MetaGame`]. `docs/developers/player-data.md` is the guide.

#![warn(missing_docs)]

mod admission;
mod boards;
mod calls;
mod export;
mod game;
mod heroes;
mod inbox;
pub mod limits;
mod once;
mod outside;
mod record_kind;
mod records;
mod registry;
mod requests;
mod tx;
mod wallets;

pub use admission::{Admission, Admit, AdmitLineup, CheckAdmission, Loadouts, NotAdmitted};
pub use boards::{Board, Period, SCORE_MAX, Scoring, Unsettled, Winner};
pub use calls::{FromRoom, RoomInfo};
pub use game::{LiveTables, MetaGame, Outbox};
pub use inbox::Mail;
pub use outside::{
    Cursor, Delivery, DeliveryId, Endpoint, EndpointStatus, EventKind, FeedPage, HttpCall, ServiceToken,
};
pub use pulsegate_base::call::StoreCall;
pub use pulsegate_base::http;
pub use pulsegate_wire::protocol::boards::{BoardView, Prize};
pub use pulsegate_wire::protocol::player_data::{Balances, LedgerEntry};
pub use record_kind::{Record, RecordKind};
pub use registry::{Meta, Table};
pub use requests::ClientRequest;
pub use tx::Tx;
pub use wallets::Wallet;
