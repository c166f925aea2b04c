//! In a cluster, a match is on a room node. The session then has a second link, which carries that room alone.

use std::time::Instant;

use pulsegate_wire::link::LinkEvent;
use pulsegate_wire::protocol::login::Ping;
use pulsegate_wire::protocol::matches::SeatPass;
use pulsegate_wire::protocol::{AreaId, Envelope, Refusal};

use super::Session;
use crate::connection::LinkEnd;

/// From a pass until the room is left or has moved.
#[derive(Debug)]
pub struct Visit {
    /// The room that the node holds.
    pub area: AreaId,
    /// Where the node is, and what admits this player to it.
    pub pass: SeatPass,
    /// Another number asks for another link.
    pub number: u64,
    /// Whether the node's present link has entered the room.
    pub(super) is_online: bool,
    pub(super) silent_ticks: u32,
}

/// The session as the link to a node sees it.
pub struct AtNode<'a> {
    session: &'a mut Session,
    /// Whether the link has ended. The pass is good for another.
    pub is_closed: bool,
}

impl Session {
    /// The room node that the session should have a link to.
    pub fn visit(&self) -> Option<&Visit> {
        self.visit.as_ref()
    }

    /// The session as the link to a room node sees it, for that link's events and sends.
    pub fn at_node(&mut self) -> AtNode<'_> {
        AtNode { session: self, is_closed: false }
    }

    /// Whether it is in a room on a node, whatever has become of the link to the lobby.
    pub fn is_at_node(&self) -> bool {
        self.visit.as_ref().is_some_and(|visit| visit.is_online)
    }

    /// Unanswered requests follow a room that has moved.
    pub(super) fn take_pass(&mut self, area: AreaId, pass: SeatPass) {
        match self.visit.as_ref().filter(|visit| visit.area == area) {
            Some(visit) if visit.pass == pass => return,
            Some(_) => {}
            None => self.end_visit(),
        }
        self.visits += 1;
        self.room = None;
        self.visit = Some(Visit { area, pass, number: self.visits, is_online: false, silent_ticks: 0 });
    }

    pub(super) fn end_visit(&mut self) {
        if self.visit.take().is_some() {
            self.room = None;
            self.node_requests.abandon(&Refusal::new(Refusal::NOT_IN_ROOM, "You have left that room."));
        }
    }

    pub(super) fn enter_at_node(&mut self) {
        if self.visit.as_mut().is_some_and(|visit| !std::mem::replace(&mut visit.is_online, true)) {
            self.node_requests.start_over(true);
        }
    }

    pub(super) fn tick_visit(&mut self) {
        let tick_rate = self.tick_rate();
        let Some(visit) = self.visit.as_mut().filter(|visit| visit.is_online) else { return };
        visit.silent_ticks = visit.silent_ticks.saturating_add(1);
        if visit.silent_ticks >= tick_rate && self.node_requests.len() == 0 {
            self.node_requests.add(|id| Envelope::request(visit.area, id, &Ping {}));
        }
    }
}

impl LinkEnd for AtNode<'_> {
    fn handle(&mut self, _: Instant, event: LinkEvent) {
        let Some(visit) = self.session.visit.as_mut().filter(|_| !self.is_closed) else { return };
        match event {
            LinkEvent::Opened => {}
            LinkEvent::Snapshot(snapshot) => _ = self.session.read_snapshot(&snapshot),
            LinkEvent::Message(envelope) => self.session.receive_from(true, envelope),
            LinkEvent::Closed(_) => (self.is_closed, visit.is_online, self.session.room) = (true, false, None),
        }
    }

    fn next_envelope(&mut self) -> Option<Vec<u8>> {
        let visit = self.session.visit.as_mut().filter(|visit| visit.is_online)?;
        self.session.node_requests.next_to_send().inspect(|_| visit.silent_ticks = 0)
    }

    fn next_input_frame(&mut self) -> Option<&[u8]> {
        let visit = self.session.visit.as_mut()?;
        self.session.room.as_mut()?.next_input_frame().inspect(|_| visit.silent_ticks = 0)
    }
}

#[cfg(test)]
mod tests {
    use pulsegate_wire::protocol::login::Goodbye;
    use pulsegate_wire::protocol::matches::{Leave, Parting};
    use pulsegate_wire::protocol::{Header, LOBBY, decode};

    use super::*;
    use crate::script::*;

    fn give_pass(session: &mut Session, node: &str, watching: bool) {
        let pass = SeatPass { node: node.into(), fingerprint: None, watching, pass: "signed".into() };
        session.receive_envelope(Envelope::event(5, &pass));
    }

    fn from_node(session: &mut Session, event: LinkEvent) {
        session.at_node().handle(Instant::now(), event);
    }

    fn enter(session: &mut Session) {
        from_node(session, LinkEvent::Message(entered(5, 0, ())));
        from_node(session, LinkEvent::Snapshot(snapshot(10, &tank(0))));
    }

    fn sent_to_node(session: &mut Session) -> Vec<u32> {
        let envelopes = std::iter::from_fn(|| session.at_node().next_envelope());
        envelopes.map(|envelope| decode::<Header>(&envelope).unwrap().id).collect()
    }

    #[test]
    fn a_seat_on_a_node_outlasts_the_link_to_the_lobby_but_watching_does_not() {
        for (watching, seated) in [(false, true), (false, false), (true, false)] {
            let mut session = online();
            give_pass(&mut session, "http://a", watching);
            enter(&mut session);
            session.lose_link();
            session.room_mut().unwrap().input(1).unwrap();
            session.tick();
            assert!(session.next_input_frame().is_none() && session.at_node().next_input_frame().is_some());
            session.receive_envelope(welcome(true, seated));
            give_pass(&mut session, "http://a", watching);
            assert_eq!((session.frame().is_some(), session.visit().unwrap().number), (seated, 2 - u64::from(seated)));
        }
    }

    #[test]
    fn a_rooms_requests_follow_it_and_never_hold_up_the_lobbys() {
        let mut session = online();
        give_pass(&mut session, "http://a", false);
        let asked: Vec<_> = (0..20).map(|_| session.request(5, &Leave {})).collect();
        session.request(LOBBY, &Leave {});
        assert_eq!((sent_ids(&mut session), sent_to_node(&mut session)), (vec![1], vec![]));
        for node in ["http://a", "http://b"] {
            give_pass(&mut session, node, false);
            enter(&mut session);
            assert_eq!(sent_to_node(&mut session), Vec::from_iter(1..=16));
            from_node(&mut session, LinkEvent::Closed(Goodbye::Stopping));
            assert!(session.room().is_none() && session.is_online());
        }
        session.receive_envelope(left(5, Parting::Finished, false));
        let code = |index: usize| asked[index].answer().unwrap().unwrap_err().code;
        assert_eq!([code(15), code(16)], [Refusal::OUTCOME_UNKNOWN, Refusal::NOT_IN_ROOM]);
        assert!(session.visit().is_none());
    }
}
