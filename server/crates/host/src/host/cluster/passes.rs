//! Seat passes: the lobby gives one where it would have put a link in a room.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pulsegate_base::stream::Conn;
use pulsegate_wire::protocol::matches::SeatPass;
use pulsegate_wire::protocol::{AreaId, Envelope};

use super::placed::Placed;
use super::{Action, View};
use crate::cluster::{Address, Admission, Census, NodeId, Said, Signer, ToNode};

/// A signature takes tens of microseconds, and a dead node's players all need one at once.
const PASSES_PER_STEP_MAX: usize = 128;

pub struct Passes {
    signer: Signer,
    /// The links that wait for a pass. Each stands in it once, so that asking again and again holds up nobody.
    line: VecDeque<Conn>,
    in_line: BTreeSet<Conn>,
}

impl Passes {
    pub fn new(signer: Signer) -> Self {
        Self { signer, line: VecDeque::new(), in_line: BTreeSet::new() }
    }

    pub fn owe(&mut self, conn: Conn) {
        if self.in_line.insert(conn) {
            self.line.push_back(conn);
        }
    }

    /// Whoever waits for a room that nobody holds is owed a pass again when somebody does.
    pub fn send(&mut self, rooms: &BTreeMap<AreaId, Placed>, census: &Census, view: &View, out: &mut Vec<Action>) {
        let mut watched_nodes = BTreeSet::new();
        for _ in 0..PASSES_PER_STEP_MAX.min(self.line.len()) {
            let conn = self.line.pop_front().expect("counted");
            self.in_line.remove(&conn);
            let Some((link, stay)) = view.links.peek(conn).zip(view.seating.stay(conn)) else { continue };
            let Some(node) = rooms.get(&stay.area).and_then(Placed::holder) else { continue };
            let Some(beat) = census.get(node) else {
                self.owe(conn);
                continue;
            };
            let (Address { url, fingerprint }, watching) = (beat.address.clone(), stay.seat.is_none());
            let pass = self.signer.sign(&Admission { who: link.who.clone(), area: stay.area, watching });
            out.push(Action::Tell(
                conn,
                Envelope::event(stay.area, &SeatPass { node: url, fingerprint, watching, pass }),
            ));
            watched_nodes.extend(watching.then_some(node));
        }
        if !watched_nodes.is_empty() {
            self.name_spectators(|node| watched_nodes.contains(&node), rooms, census, view, out);
        }
    }

    /// Tells nodes who watches their rooms through a link to the lobby. So whatever ends that ends the pass too.
    pub fn name_spectators(
        &self,
        is_told: impl Fn(NodeId) -> bool,
        rooms: &BTreeMap<AreaId, Placed>,
        census: &Census,
        view: &View,
        out: &mut Vec<Action>,
    ) {
        let nodes = census.heartbeats().map(|beat| beat.node).filter(|node| is_told(*node));
        let mut lists: BTreeMap<NodeId, BTreeSet<_>> = nodes.map(|node| (node, BTreeSet::new())).collect();
        for (&id, room) in rooms {
            let Some(list) = room.holder().and_then(|node| lists.get_mut(&node)) else { continue };
            let watches = |conn: &&Conn| view.seating.stay(**conn).is_some_and(|stay| stay.seat.is_none());
            let links = view.seating.audience(id).iter().filter(watches).filter_map(|conn| view.links.peek(*conn));
            list.extend(links.filter(|link| link.greeted).map(|link| (id, link.who.id)));
        }
        out.extend(lists.into_iter().map(|(node, list)| Action::Say(Said::ToNode(node, ToNode::Spectators(list)))));
    }
}
