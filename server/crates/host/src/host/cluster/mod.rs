//! A host's part in a cluster. It does no I/O: it takes what its connection has [`Heard`], and leaves what it has
//! [`Said`].
//!
//! Effects cross between machines as they would between areas, once the tick that caused them is safe.

mod hosting;
mod nodes;
mod placing;
mod postbox;
mod tails;
mod visitors;

use pulsegate_base::stream::Sends;
use pulsegate_wire::protocol::{AreaId, LOBBY};
use pulsegate_world::world::{Effect, Note};

use super::Host;
use super::durability::Held;
use super::effects::Posted;
use crate::cluster::{Heard, NodeId, Post, Said, Signer};
pub(super) use hosting::Adopted;
use hosting::Hosting;
pub use nodes::NodeStatus;
use placing::Placing;
pub(super) use postbox::Outbound;
use postbox::Postbox;

/// Which areas a host holds. It is fixed when the host opens.
pub enum Role {
    /// No cluster.
    Alone,
    /// Holds the lobby and the persistent rooms, and has others hold the matches.
    Lobby(Box<Signer>),
    /// A room node: has no lobby, and holds the matches that the cluster's lobby gives it.
    Rooms(NodeId),
}

/// At most one of the two parts is there.
#[derive(Default)]
pub(super) struct Cluster {
    placing: Option<Placing>,
    hosting: Option<Hosting>,
    said: Vec<Said>,
}

impl Cluster {
    pub fn new(role: Role) -> Self {
        match role {
            Role::Alone => Self::default(),
            Role::Lobby(signer) => Self { placing: Some(Placing::new(*signer)), ..Self::default() },
            Role::Rooms(node) => Self { hosting: Some(Hosting::new(node)), ..Self::default() },
        }
    }

    #[inline]
    pub fn is_lobby(&self) -> bool {
        self.placing.is_some()
    }

    #[inline]
    pub fn is_node(&self) -> bool {
        self.hosting.is_some()
    }

    fn postbox(&mut self, area: AreaId) -> Option<&mut Postbox> {
        match self {
            Self { placing: Some(placing), .. } => placing.rooms.get_mut(&area).map(|room| &mut room.postbox),
            Self { hosting, .. } => hosting.as_mut()?.rooms.get_mut(&area).map(|room| &mut room.postbox),
        }
    }
}

impl Host {
    /// Acts on one thing from the connection, between steps. What that means for clients is added to `sends`.
    pub fn hear(&mut self, heard: Heard, sends: &mut Sends) {
        match heard {
            Heard::Census(census) => self.take_census(census),
            Heard::FromNode(node, message) => self.take_from_node(node, message),
            Heard::Collected(area, replay) => self.take_collected(area, replay),
            Heard::FromLobby(message) => self.take_from_lobby(message, sends),
            Heard::NewLobby(advertisement) => self.join_lobby(advertisement, sends),
            Heard::Data(data) => self.take_lobby_data(data),
            Heard::Claimed { area, sequence, found } => self.take_claimed(area, sequence, found),
            Heard::Logged { area, step, sequence } => self.take_logged(area, step, sequence, sends),
            Heard::Fenced(area) => self.take_fenced(area, sends),
            Heard::Sealed(area) => self.take_log_sealed(area, sends),
        }
    }

    /// What the connection is to do, in order.
    pub fn said(&mut self) -> impl Iterator<Item = Said> {
        self.cluster.said.drain(..)
    }

    /// Ends a step.
    pub(super) fn serve_cluster(&mut self, second_begins: bool, sends: &mut Sends) {
        if self.cluster.is_lobby() {
            self.send_passes(sends);
            if second_begins {
                self.void_the_unplaced(sends);
                self.void_the_struck_out(sends);
            }
        } else if self.cluster.is_node() {
            self.append_tails();
            self.beat_if_due();
        }
    }

    /// False unless the effect is for another machine.
    pub(super) fn post_effect(&mut self, Posted(from, sequence, effect): &Posted) -> bool {
        let area = match effect {
            Effect::Send { to, .. } if *from == LOBBY && self.cluster.is_lobby() => *to,
            _ if self.cluster.is_node() => *from,
            _ => return false,
        };
        let is_abroad = self.cluster.postbox(area).is_some();
        if is_abroad {
            self.hold(Held::Post(area, Outbound::Effect(*sequence, effect.clone())));
        }
        is_abroad
    }

    /// False unless the note answers an area on another machine.
    pub(super) fn post_answer(&mut self, asker: AreaId, note: &Note) -> bool {
        let Some(sequence) = postbox::answered_by(note) else { return false };
        let area = match &self.cluster {
            Cluster { placing: Some(placing), .. } => placing.rooms.contains_key(&asker).then_some(asker),
            Cluster { hosting: Some(hosting), .. } if asker == LOBBY => {
                hosting.rooms.iter().find(|(_, room)| room.postbox.owes(sequence)).map(|(area, _)| *area)
            }
            _ => None,
        };
        area.map(|area| self.hold(Held::Post(area, Outbound::Answer(note.clone())))).is_some()
    }

    /// The journal has been synced. On a node, the room's log must have it too.
    pub(super) fn release_post(&mut self, area: AreaId, outbound: Outbound) {
        if self.cluster.is_node() {
            self.hold_until_logged(area, outbound);
        } else {
            self.send_outbound(area, outbound);
        }
    }

    fn send_outbound(&mut self, area: AreaId, outbound: Outbound) {
        if let Some(post) = self.cluster.postbox(area).map(|postbox| postbox.put(outbound)) {
            self.send_post(area, post);
        }
    }

    fn repeat_post(&mut self, area: AreaId) {
        if let Some(post) = self.cluster.postbox(area).and_then(|postbox| postbox.unanswered()) {
            self.send_post(area, post);
        }
    }

    fn send_post(&mut self, area: AreaId, post: Post) {
        use crate::cluster::{ToLobby, ToNode};
        let said = match &self.cluster.placing {
            Some(placing) => placing.holder_of(area).map(|node| Said::ToNode(node, ToNode::Post(area, post))),
            None => Some(Said::ToLobby(ToLobby::Post(area, post))),
        };
        self.cluster.said.extend(said);
    }

    fn take_post(&mut self, area: AreaId, post: Post) {
        let (here, there) = if self.cluster.is_node() { (area, LOBBY) } else { (LOBBY, area) };
        let Some(postbox) = self.cluster.postbox(area) else { return };
        match post {
            Post::Answer(note) if postbox.settle(&note) => self.note(here, note),
            Post::Answer(_) => {}
            Post::Effects(effects) => {
                let (new, answers) = postbox.receive(effects);
                answers.into_iter().for_each(|note| self.send_post(area, Post::Answer(note)));
                new.into_iter().for_each(|(sequence, effect)| self.carry_out(Posted(there, sequence, effect)));
            }
        }
    }
}
