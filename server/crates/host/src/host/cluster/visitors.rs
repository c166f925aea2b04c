//! Seat passes: the lobby gives one where it would have put a link in a room, and a node lets in whoever shows one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pulsegate_base::stream::{Conn, Outgoing, Sends};
use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::matches::SeatPass;
use pulsegate_wire::protocol::{AccountId, AreaId, Envelope, Refusal};

use crate::cluster::{Address, Admission, NodeId, Said, ToNode};
use crate::host::Host;

/// A signature takes tens of microseconds, and a dead node's players all need one at once.
const PASSES_PER_STEP_MAX: usize = 128;

/// The links that wait for a pass. Each stands in it once, so that asking again and again holds up nobody.
#[derive(Default)]
pub struct PassLine {
    command: VecDeque<Conn>,
    members: BTreeSet<Conn>,
}

impl PassLine {
    pub fn join(&mut self, conn: Conn) {
        if self.members.insert(conn) {
            self.command.push_back(conn);
        }
    }

    fn call_first(&mut self) -> Option<Conn> {
        self.command.pop_front().inspect(|conn| _ = self.members.remove(conn))
    }
}

impl Host {
    pub(in crate::host) fn owe_pass(&mut self, conn: Conn) {
        self.cluster.placing.iter_mut().for_each(|placing| placing.passes_due.join(conn));
    }

    /// Whoever waits for a room that nobody holds is owed a pass again when somebody does.
    pub(super) fn send_passes(&mut self, sends: &mut Sends) {
        let Some(placing) = &mut self.cluster.placing else { return };
        let mut watched_nodes = BTreeSet::new();
        for _ in 0..PASSES_PER_STEP_MAX.min(placing.passes_due.command.len()) {
            let conn = placing.passes_due.call_first().expect("counted");
            let Some(link) = self.links.get(conn) else { continue };
            let Some((stay, node)) = link.stay.as_ref().and_then(|stay| Some((stay, placing.holder_of(stay.area)?)))
            else {
                continue;
            };
            let Some(beat) = placing.census.get(node) else {
                placing.passes_due.join(conn);
                continue;
            };
            let (Address { url, fingerprint }, watching) = (beat.address.clone(), stay.seat.is_none());
            let pass = placing.signer.sign(&Admission { who: link.who.clone(), area: stay.area, watching });
            let event = Envelope::event(stay.area, &SeatPass { node: url, fingerprint, watching, pass });
            sends.push(conn, Outgoing::Message(&event));
            watched_nodes.extend(watching.then_some(node));
        }
        if !watched_nodes.is_empty() {
            self.name_spectators(|node| watched_nodes.contains(&node));
        }
    }

    /// Tells nodes who watches their rooms through a link to the lobby. So whatever ends that ends the pass too.
    pub(super) fn name_spectators(&mut self, is_told: impl Fn(NodeId) -> bool) {
        let Some(placing) = &self.cluster.placing else { return };
        let nodes = placing.census.heartbeats().map(|beat| beat.node).filter(|node| is_told(*node));
        let mut lists: BTreeMap<NodeId, BTreeSet<_>> = nodes.map(|node| (node, BTreeSet::new())).collect();
        for (&id, area) in &self.areas {
            let Some(list) = placing.holder_of(id).and_then(|node| lists.get_mut(&node)) else { continue };
            for conn in &area.audience {
                let link = self.links.get(*conn).filter(|link| link.greeted);
                let watcher = link.filter(|link| link.stay.as_ref().is_some_and(|stay| stay.seat.is_none()));
                list.extend(watcher.map(|link| (id, link.who.id)));
            }
        }
        self.cluster.said.extend(lists.into_iter().map(|(node, list)| Said::ToNode(node, ToNode::Spectators(list))));
    }

    pub(super) fn take_spectators(&mut self, spectators: BTreeSet<(AreaId, AccountId)>, sends: &mut Sends) {
        let Some(hosting) = &mut self.cluster.hosting else { return };
        let unlisted = hosting
            .admitted
            .extract_if(.., |account, (area, watching)| *watching && !spectators.contains(&(*area, *account)));
        let unlisted: Vec<_> = unlisted.collect();
        hosting.spectators = spectators;
        for (account, _) in unlisted {
            self.dismiss(account, Goodbye::Removed, sends);
        }
    }

    /// Sends the account's next link to the room of its pass.
    pub fn admit(&mut self, &Admission { ref who, area, watching }: &Admission) -> Result<(), Refusal> {
        let is_open = self.areas.get(&area).is_some_and(|area| area.is_open());
        let not_here = || Refusal::new(Refusal::NOT_FOUND, "That match is not running on this machine.");
        let hosting = self.cluster.hosting.as_mut().filter(|_| is_open).ok_or_else(not_here)?;
        if watching && !hosting.spectators.contains(&(area, who.id)) {
            return Err(Refusal::new(Refusal::NOT_ALLOWED, "The lobby does not list you as watching that match."));
        }
        let newest = hosting.rooms.get_mut(&area).ok_or_else(not_here)?.sessions.entry(who.id).or_default();
        if who.session < *newest {
            return Err(Refusal::new(Refusal::SUPERSEDED, Goodbye::Superseded.to_string()));
        }
        *newest = who.session;
        hosting.admitted.insert(who.id, (area, watching));
        Ok(())
    }

    /// A link to a node has no welcome: it is for one room, and enters it as soon as that has its seat.
    pub(in crate::host) fn take_visitor(&mut self, conn: Conn, account: AccountId, sends: &mut Sends) {
        match self.cluster.hosting.as_ref().and_then(|hosting| hosting.admitted.get(&account).copied()) {
            Some((area, true)) => self.attach(conn, area, None),
            Some((area, false)) => self.assign(account, area),
            None => sends.push(conn, Outgoing::Dismiss(Goodbye::BadTicket)),
        }
    }

    pub(super) fn dismiss_visitors(&mut self, id: AreaId, sends: &mut Sends) {
        let Some(hosting) = &mut self.cluster.hosting else { return };
        let visitors: Vec<_> = hosting.admitted.extract_if(.., |_, (area, _)| *area == id).collect();
        for (account, _) in visitors {
            self.dismiss(account, Goodbye::Stopping, sends);
        }
        for conn in self.areas.get(&id).map(|area| area.audience.clone()).unwrap_or_default() {
            self.detach(conn);
        }
    }
}
