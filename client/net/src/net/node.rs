//! The link to the room node that a session's pass names.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::account::{ShownPass, Ticket};
use pulsegate_wire::protocol::matches::SeatPass;

use super::{Call, Options, Server, Traffic, Wire, open_wire};
use crate::connection::Backoff;
use crate::session::Session;

/// More than a cluster has at one time.
const NODES_REMEMBERED_MAX: usize = 1024;

/// By address and fingerprint. Each has threads of its own, so a node that has frozen holds up no call to another.
#[derive(Clone, Default)]
pub(super) struct Nodes(Arc<Mutex<BTreeMap<NodeName, Server>>>);

type NodeName = (String, Option<String>);

impl Nodes {
    fn get(&self, SeatPass { node, fingerprint, .. }: &SeatPass) -> Result<Server, Refusal> {
        let (mut known, name) = (self.0.lock().expect("nothing panics in here"), (node.clone(), fingerprint.clone()));
        if let Some(server) = known.get(&name) {
            return Ok(server.clone());
        }
        let pinned = fingerprint.as_deref().map(str::parse).transpose();
        let server = match pinned.map_err(|why| Refusal::new(Refusal::MALFORMED, why))? {
            Some(fingerprint) => Server::pinned(node, fingerprint)?,
            None => Server::new(node)?,
        };
        if known.len() == NODES_REMEMBERED_MAX {
            known.clear();
        }
        Ok(known.entry(name).or_insert(server).clone())
    }
}

/// Tries for as long as the visit lasts: the lobby ends that, or names another node.
pub(super) struct NodeLink {
    visit: u64,
    wire: Option<Box<dyn Wire>>,
    dialling: Option<Call<Result<Box<dyn Wire>, Refusal>>>,
    retry_at: Option<Instant>,
    backoff: Backoff,
    /// Why the last try has failed, until one works.
    pub failure: Option<Refusal>,
    options: Options,
}

impl NodeLink {
    pub fn new(options: Options) -> Self {
        let backoff = Backoff::new(!options.seed);
        Self { visit: 0, wire: None, dialling: None, retry_at: None, backoff, failure: None, options }
    }

    pub fn receive(&mut self, now: Instant, nodes: &Nodes, session: &mut Session, traffic: &mut Traffic) {
        self.follow(now, session);
        if let Some(wire) = &mut self.wire {
            let mut end = session.at_node();
            wire.receive(now, &mut end, traffic);
            if end.is_closed {
                self.lose_wire(now);
            } else if session.is_at_node() {
                self.backoff.reset();
            }
        }
        if let Some(visit) = session.visit()
            && self.retry_at.take_if(|due| *due <= now).is_some()
        {
            self.dial(now, nodes, &visit.pass);
        }
        if let Some(dialled) = self.dialling.as_ref().and_then(Call::take) {
            self.dialling = None;
            match dialled {
                Ok(wire) => (self.wire, self.failure) = (Some(wire), None),
                Err(why) => self.fail(now, why),
            }
        }
    }

    pub fn send(&mut self, now: Instant, session: &mut Session) {
        self.follow(now, session);
        if let Some(wire) = &mut self.wire {
            let mut end = session.at_node();
            wire.send(now, &mut end);
            if end.is_closed {
                self.lose_wire(now);
            }
        }
    }

    /// Lets go of the link of a visit that is over.
    pub fn follow(&mut self, now: Instant, session: &Session) {
        let wanted = session.visit().map_or(0, |visit| visit.number);
        if std::mem::replace(&mut self.visit, wanted) != wanted {
            self.wire.take().into_iter().for_each(|mut wire| wire.quit(now));
            (self.dialling, self.retry_at, self.failure) = (None, session.visit().map(|_| now), None);
            self.backoff.reset();
        }
    }

    pub fn lose_wire(&mut self, now: Instant) {
        if self.wire.take().is_some() {
            self.retry_at = Some(now + self.backoff.next_wait());
        }
    }

    fn dial(&mut self, now: Instant, nodes: &Nodes, pass: &SeatPass) {
        self.options.seed = self.options.seed.wrapping_add(1 << 32);
        let (options, shown) = (self.options, ShownPass { pass: pass.pass.clone() });
        let dial = move |node: &Server| open_wire(node, &node.post::<Ticket>("seat", &shown)?, options);
        match nodes.get(pass) {
            Ok(node) => self.dialling = Some(node.in_background(dial)),
            Err(why) => self.fail(now, why),
        }
    }

    fn fail(&mut self, now: Instant, why: Refusal) {
        (self.failure, self.retry_at) = (Some(why), Some(now + self.backoff.next_wait()));
    }
}
