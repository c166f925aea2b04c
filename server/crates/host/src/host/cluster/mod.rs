//! A host's part in a cluster.
//!
//! The host tells its [`Part`] what happens, whatever the role. A part owns all that it knows of the cluster, does no
//! I/O and changes nothing of the host: it returns [`Action`]s, which `actions.rs` carries out.

mod actions;
mod hosted;
mod hosting;
mod nodes;
mod passes;
mod placed;
mod placing;
mod postbox;
mod visitors;

use std::collections::BTreeMap;
use std::sync::Arc;

use pulsegate_base::stream::Conn;
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal};
use pulsegate_world::journal::{LogSpan, Placement, Summary};
use pulsegate_world::world::{Effect, GameData, Lifetime, Note, Told};

use super::area::Area;
use super::effects::Posted;
use super::links::Links;
use super::seating::Seating;
use crate::cluster::{Admission, Census, Heard, NodeId, Signer};
use actions::Action;
pub(super) use actions::Adopted;
use hosting::Hosting;
pub use nodes::NodeStatus;
use placing::Placing;
use postbox::Outbound;

/// Which areas a host holds. It is fixed when the host opens.
pub enum Role {
    /// No cluster.
    Alone,
    /// Holds the lobby and the persistent rooms, and has others hold the matches.
    Lobby(Box<Signer>),
    /// Holds the lobby, and has others hold the matches and the persistent rooms.
    LobbyOnly(Box<Signer>),
    /// A room node: has no lobby, and holds the rooms that the cluster's lobby gives it.
    Rooms(NodeId),
}

impl Role {
    /// `random` must give another number at each start.
    pub(super) fn part(self, random: impl FnOnce() -> u64) -> Box<dyn Part> {
        match self {
            Self::Alone => Box::new(Alone),
            Self::Lobby(signer) => Box::new(Placing::new(*signer, &[Lifetime::Match])),
            Self::LobbyOnly(signer) => Box::new(Placing::new(*signer, &[Lifetime::Match, Lifetime::Persistent])),
            Self::Rooms(node) => Box::new(Hosting::new(node, random())),
        }
    }
}

/// What a part may read of its host.
pub(super) struct View<'a> {
    pub step: u64,
    pub unix_ms: u64,
    pub tick_rate: u32,
    pub is_draining: bool,
    pub areas: &'a BTreeMap<AreaId, Area>,
    pub seating: &'a Seating,
    pub links: &'a Links,
    /// What new rooms get.
    pub data: &'a [Arc<GameData>],
}

/// Where an area runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Here,
    Away,
    /// Not this machine's to go on with.
    Nowhere,
}

/// What a part does once the journal has been synced.
pub(super) enum Pending {
    Send(Outbound),
    /// Give the room to the node of this term.
    Ask(u64),
    /// Tell a node that this batch is safe.
    Keep(NodeId, u64),
    Purge,
}

impl Pending {
    pub fn is_write(&self) -> bool {
        matches!(self, Self::Send(Outbound::Effect(_, Effect::Write(_))))
    }
}

/// The defaults are those of a server that is in no cluster. A method called `takes_…` gives true if the part sees to
/// that thing, and false if the host should.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub(super) trait Part {
    fn has_lobby(&self) -> bool {
        true
    }

    /// For an area that the lobby opens.
    fn open(&mut self, opening: &LogSpan) -> Home {
        Home::Here
    }

    /// For an area from the journal.
    fn recover(&mut self, last: &LogSpan, placement: Option<Placement>) -> Home {
        Home::Here
    }

    fn takes_effect(&mut self, posted: &Posted) -> bool {
        false
    }

    fn takes_note(&mut self, to: AreaId, note: &Note) -> bool {
        false
    }

    fn takes_confirmation(&mut self, told: &Told) -> bool {
        false
    }

    /// For a span that another has followed.
    fn takes_span(&mut self, finished: &LogSpan) -> bool {
        false
    }

    fn takes_void(&mut self, id: AreaId, why: &str, told: &str) -> bool {
        false
    }

    /// There is a summary if the room leaves a replay.
    fn takes_ending(&mut self, area: &Area, summary: Option<&Summary>) -> bool {
        false
    }

    /// For word of whether a replay has been written.
    fn takes_sealed(&mut self, id: AreaId, written: bool) -> bool {
        false
    }

    fn froze(&mut self, id: AreaId, why: &str) {}

    fn removed(&mut self, id: AreaId) {}

    fn synced(&mut self, id: AreaId, pending: Pending, view: &View) {}

    fn link_opened(&mut self, account: AccountId) {}

    fn link_closed(&mut self, account: AccountId) {}

    /// A link has been put in a room.
    fn attached(&mut self, conn: Conn, id: AreaId) {}

    fn account_deleted(&mut self, account: AccountId) {}

    fn data_changed(&mut self, data: &[Arc<GameData>]) {}

    fn hear(&mut self, heard: Heard, view: &View) {}

    fn end_step(&mut self, view: &View) {}

    /// The oldest first.
    fn actions(&mut self) -> Vec<Action> {
        Vec::new()
    }

    fn admit(&mut self, admission: &Admission, view: &View) -> Result<(), Refusal> {
        Err(visitors::not_here())
    }

    /// Whether a room is still being restored under this term.
    fn awaits(&self, id: AreaId, term: u64) -> bool {
        false
    }

    /// Whether a drain must wait, though the host has no match.
    fn is_busy(&self) -> bool {
        false
    }

    fn census(&self) -> Option<&Census> {
        None
    }

    fn holder_of(&self, id: AreaId) -> Option<NodeId> {
        None
    }
}

struct Alone;

impl Part for Alone {}
