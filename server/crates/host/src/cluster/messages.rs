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
    /// Its public URL, without a closing slash.
    pub url: String,
    /// Of its certificate, if no authority has signed that.
    pub fingerprint: Option<String>,
}

/// The lobby's entry in the bucket.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advertisement {
    /// Checks this lobby's seat passes, and tells it from any other lobby.
    pub key: LobbyKey,
    /// Where players reach the lobby.
    pub url: String,
    /// The ticks a second at which the cluster's rooms run.
    pub tick_rate: u32,
    /// Each kind of match with the version of its game data.
    pub data: Vec<(String, u64)>,
    /// The [name](LobbyKey::name) of a lobby whose nodes an operator has told to join this one.
    #[serde(default)]
    pub replaces: Option<String>,
}

/// A node's entry in the bucket.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heartbeat {
    /// The node that wrote it.
    pub node: NodeId,
    /// The lobby that its rooms belong to.
    pub lobby: LobbyKey,
    /// By the node's own clock, and compared with no other.
    pub beat_ms: u64,
    /// Where the players of its rooms are sent.
    pub address: Address,
    /// Matches, links and seat bots.
    pub load: u32,
    /// How many threads run its rooms. Nodes are compared by load for each shard.
    pub shards: u32,
    /// It is on its way to stopping, and takes no more rooms.
    pub draining: bool,
    /// Why it should be given no room.
    pub problem: Option<String>,
    /// The rooms that it holds.
    pub rooms: Vec<Holding>,
}

/// A node's word that it holds a room, and how far that room has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holding {
    /// The room, as its lobby numbers it.
    pub area: AreaId,
    /// Under which the lobby has given it the room. 0 from an older build.
    #[serde(default)]
    pub term: u64,
    /// Of the holder's last append to JetStream, or 0 until it has made one.
    pub sequence: u64,
    /// It is still running the room up to its last tick, and lets nobody in.
    #[serde(default)]
    pub is_restoring: bool,
    /// The tick that the room has reached.
    pub tick: u32,
    /// The version of the game data that the room runs on.
    pub data: u64,
}

/// What the lobby tells one room node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToNode {
    /// Go on with a room from its log or, if that is empty, open it. `beat_ms` echoes the node's last heartbeat,
    /// so that a node that was frozen can tell how old the order is.
    Take {
        /// The room to take.
        area: AreaId,
        /// What to open the room with, if its log is empty.
        spec: Spec,
        /// The version of the game data to open it on.
        data: u64,
        /// Higher than that of any earlier holder.
        #[serde(default)]
        term: u64,
        /// From the last heartbeat that the lobby has seen, by the node's clock.
        beat_ms: u64,
    },
    /// Go on with a persistent room from the lobby's copy.
    TakeWorld {
        /// Its last checkpoint, and the ticks since.
        span: Box<LogSpan>,
        /// The game data that those ran on.
        files: Option<Files>,
        /// As in [`ToNode::Take`].
        term: u64,
        /// What the first [`Batch`] is to follow.
        head: u64,
        /// As in [`ToNode::Take`].
        beat_ms: u64,
    },
    /// A [`Batch`] is safe in the lobby's journal.
    Kept {
        /// The persistent room.
        area: AreaId,
        /// The batch's id.
        batch: u64,
    },
    /// A [`Batch`] does not go on from the lobby's copy, so its sender does not own the room.
    Refused {
        /// The persistent room.
        area: AreaId,
        /// The batch's id.
        batch: u64,
    },
    /// For the node's persistent rooms. It is sent once, since their roll calls make up for a loss.
    AccountDeleted(AccountId),
    /// Let go of the room, so that another node can take it. Answered with [`ToLobby::Released`].
    HandOver(AreaId),
    /// End a match without a result.
    Void {
        /// The match to end.
        area: AreaId,
        /// The reason, in words for people.
        why: String,
    },
    /// The lobby knows no such room.
    Drop(AreaId),
    /// Everyone who may watch one of the node's rooms. Any other pass for watching is void.
    Spectators(BTreeSet<(AreaId, AccountId)>),
    /// For one of the node's rooms.
    Post(AreaId, Post),
}

/// What a room node tells the lobby.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToLobby {
    /// It holds a room. This says so sooner than its next heartbeat would.
    Holds {
        /// The room, and how far it has come.
        holding: Holding,
        /// When it was said, by the clock of the node's heartbeats.
        beat_ms: u64,
    },
    /// It has let go of a room, which another node may now take from its log.
    Released {
        /// The room that it held.
        area: AreaId,
        /// Of its last append to the room's log.
        sequence: u64,
        /// Under which it held the room.
        #[serde(default)]
        term: u64,
    },
    /// A persistent room's newest ticks. Answered with [`ToNode::Kept`] or [`ToNode::Refused`].
    Batch(AreaId, Batch),
    /// A persistent room cannot go on, and the node has let go of it.
    Froze {
        /// The room that it held.
        area: AreaId,
        /// The reason, in words for the operator.
        why: String,
    },
    /// The room's log ends with its replay.
    Ended(AreaId),
    /// From one of the node's rooms.
    Post(AreaId, Post),
}

/// One addition to the lobby's copy of a persistent room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// Like no other.
    pub id: u64,
    /// The id of the batch before it.
    pub follows: u64,
    /// The room's history since that.
    pub pieces: Vec<Piece>,
    /// The game data of its last checkpoint, if it has one.
    pub files: Option<Files>,
}

/// What passes between the lobby and one room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Post {
    /// The oldest that are unanswered, with their sequence numbers, so that a loss cannot change their order.
    Effects(Vec<(u64, Effect)>),
    /// What comes back to the sender of an effect.
    Answer(Note),
}

/// What a host asks of its connection.
pub enum Said {
    // The lobby.
    /// Send a message to one node.
    ToNode(NodeId, ToNode),
    /// The game data of the rooms that nodes run.
    Data(Vec<Arc<GameData>>),
    /// Fetch the replay with which a room's log ends.
    Collect(AreaId),
    /// Delete a room's log from JetStream.
    Purge(AreaId),

    // A room node.
    /// Send a message to the lobby.
    ToLobby(ToLobby),
    /// Put this in the bucket as the node's entry.
    Beat(Heartbeat),
    /// It holds nothing of an earlier lobby.
    Joined(Advertisement),
    /// Become the room's owner.
    Claim {
        /// The room to claim.
        area: AreaId,
        /// What to open the room with, if its log is empty.
        spec: Spec,
        /// The version of the game data to open it on.
        data: u64,
        /// From the lobby's order.
        term: u64,
    },
    /// Go on as the owner of a room from this node's own journal, unless it has another by now.
    Resume {
        /// The room.
        area: AreaId,
        /// Under which it was claimed.
        term: u64,
    },
    /// `data` is what the room runs on.
    Append {
        /// The room whose log grows.
        area: AreaId,
        /// The host's step that this brings the log up to. It comes back in [`Heard::Logged`].
        step: u64,
        /// The room's history since the last append.
        pieces: Vec<Piece>,
        /// The game data's version and files. `None` if the host does not hold the files.
        data: Option<(u64, Files)>,
    },
    /// End the log, with a replay if there is a summary.
    End(AreaId, Option<Summary>),
    /// Stop writing a room's log, and drop the appends that still wait.
    Forget {
        /// The room that this node no longer holds.
        area: AreaId,
        /// Whether to delete its log from JetStream too.
        purge: bool,
    },
}

/// What a connection tells its host.
pub enum Heard {
    // The lobby.
    /// The nodes that are alive, by the latest look at the bucket.
    Census(Census),
    /// A message, and the node that sent it.
    FromNode(NodeId, ToLobby),
    /// Empty if the match leaves no replay, and None if its log has no end after all.
    Collected(AreaId, Option<Vec<u8>>),

    // A room node.
    /// A message that the lobby has sent this node.
    FromLobby(ToNode),
    /// The bucket names a lobby that this node has not joined. Answered with [`Said::Joined`].
    NewLobby(Advertisement),
    /// The game data that the lobby now gives new matches.
    Data(Vec<Arc<GameData>>),
    /// A [`Said::Claim`] has worked: this node owns the room's log.
    Claimed {
        /// The room that was claimed.
        area: AreaId,
        /// As given in [`Said::Claim`].
        term: u64,
        /// Of the claim in the room's log.
        sequence: u64,
        /// What to go on from.
        found: Found,
    },
    /// Every append up to this step's is in JetStream.
    Logged {
        /// The room whose log has grown.
        area: AreaId,
        /// As given in [`Said::Append`].
        step: u64,
        /// JetStream's number for the last of those appends.
        sequence: u64,
    },
    /// Another node owns the room.
    Fenced(AreaId),
    /// The room's log has its end.
    Sealed(AreaId),
}

/// What a claimed room's log held.
pub enum Found {
    /// No play yet, so the room is to be opened with this spec and this game data.
    Nothing(Spec, Arc<GameData>),
    /// Its newest spans, and the data of the last, if that can be had.
    Play(Vec<LogSpan>, Option<Arc<GameData>>),
}
