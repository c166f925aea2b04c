//! What the machines of a cluster tell each other, and what a host and its connection to NATS do.
//!
//! A message between machines may be lost or come twice. Each is sent again until its sender sees that it has worked.

use std::collections::BTreeSet;
use std::sync::Arc;

use pulsegate_data::Files;
use pulsegate_wire::protocol::{AccountId, AreaId};
use pulsegate_world::journal::{LogSpan, Summary};
use pulsegate_world::world::{Effect, GameData, Note, Spec};
use serde::{Deserialize, Serialize};

use super::{Census, LobbyKey, Piece};

/// Random, and kept in the node's state folder.
pub type NodeId = u64;

/// Where players reach a machine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address {
    pub url: String,
    /// Of its certificate, if no authority has signed that.
    pub fingerprint: Option<String>,
}

/// The lobby's entry in the bucket.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advertisement {
    pub key: LobbyKey,
    pub url: String,
    pub tick_rate: u32,
    /// Each kind of match with the version of its game data.
    pub data: Vec<(String, u64)>,
}

/// A node's entry in the bucket.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heartbeat {
    pub node: NodeId,
    /// The lobby that its rooms belong to.
    pub lobby: LobbyKey,
    /// By the node's own clock, and compared with no other.
    pub beat_ms: u64,
    pub address: Address,
    /// Matches, links and seat bots.
    pub load: u32,
    pub shards: u32,
    pub draining: bool,
    /// Why it should be given no room.
    pub problem: Option<String>,
    pub rooms: Vec<Holding>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holding {
    pub area: AreaId,
    /// Of the holder's last append, or 0 until it has made one. Of two who hold a room, the later is its owner.
    pub sequence: u64,
    pub tick: u32,
    pub data: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToNode {
    /// Go on with a room from its log or, if that is empty, open it. `beat_ms` echoes the node's last heartbeat,
    /// so that a node that was frozen can tell how old the order is.
    Take {
        area: AreaId,
        spec: Spec,
        data: u64,
        beat_ms: u64,
    },
    HandOver(AreaId),
    Void {
        area: AreaId,
        why: String,
    },
    /// The lobby knows no such room.
    Drop(AreaId),
    /// Everyone who may watch one of the node's rooms. Any other pass for watching is void.
    Spectators(BTreeSet<(AreaId, AccountId)>),
    Post(AreaId, Post),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToLobby {
    Holds {
        holding: Holding,
        beat_ms: u64,
    },
    Released {
        area: AreaId,
        sequence: u64,
    },
    /// The room's log ends with its replay.
    Ended(AreaId),
    Post(AreaId, Post),
}

/// What passes between the lobby and one room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Post {
    /// The oldest that are unanswered, with their sequence numbers, so that a loss cannot change their order.
    Effects(Vec<(u64, Effect)>),
    Answer(Note),
}

/// What a host asks of its connection.
pub enum Said {
    // The lobby.
    ToNode(NodeId, ToNode),
    /// The game data of new matches.
    Data(Vec<Arc<GameData>>),
    /// Fetch the replay with which a room's log ends.
    Collect(AreaId),
    Purge(AreaId),

    // A room node.
    ToLobby(ToLobby),
    Beat(Heartbeat),
    /// It holds nothing of an earlier lobby.
    Joined(Advertisement),
    /// Become the room's owner.
    Claim {
        area: AreaId,
        spec: Spec,
        data: u64,
    },
    /// Go on as the owner of a room from this node's own journal, unless it has another by now.
    Resume(AreaId),
    /// `data` is what the room runs on.
    Append {
        area: AreaId,
        step: u64,
        pieces: Vec<Piece>,
        data: Option<(u64, Files)>,
    },
    /// End the log, with a replay if there is a summary.
    End(AreaId, Option<Summary>),
    Forget {
        area: AreaId,
        purge: bool,
    },
}

/// What a connection tells its host.
pub enum Heard {
    // The lobby.
    Census(Census),
    FromNode(NodeId, ToLobby),
    /// Empty if the match leaves no replay, and None if its log has no end after all.
    Collected(AreaId, Option<Vec<u8>>),

    // A room node.
    FromLobby(ToNode),
    NewLobby(Advertisement),
    Data(Vec<Arc<GameData>>),
    Claimed {
        area: AreaId,
        sequence: u64,
        found: Found,
    },
    /// Every append up to this step's is in JetStream.
    Logged {
        area: AreaId,
        step: u64,
        sequence: u64,
    },
    /// Another node owns the room.
    Fenced(AreaId),
    /// The room's log has its end.
    Sealed(AreaId),
}

/// What a claimed room's log held.
pub enum Found {
    Nothing(Spec, Arc<GameData>),
    /// Its newest spans, and the data of the last, if that can be had.
    Play(Vec<LogSpan>, Option<Arc<GameData>>),
}
