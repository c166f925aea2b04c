//! One bot of the swarm, and its client.

use std::collections::BTreeMap;
use std::time::Instant;

use pulsegate_wire::protocol::AreaId;
use pulsegate_wire::protocol::matches::{Entered, Left, Parting};
use pulsegate_wire::snapshot::Frame;

use super::SwarmError;
use super::report::Window;
use super::stopwatch::Stopwatch;
use crate::Client;
use crate::bot::Bot;

pub(super) struct Player {
    pub client: Client,
    pub has_played: bool,
    bot: Option<Bot>,
    probe: Option<Box<Probe>>,
    skims: bool,
}

#[derive(Default)]
struct Probe {
    stopwatch: Stopwatch,
    last_counted: Option<Frame>,
}

impl Player {
    pub fn new(client: Client, bot: Option<Bot>, is_probe: bool, skims: bool) -> Self {
        Self { client, has_played: false, bot, probe: is_probe.then(Box::default), skims }
    }

    /// Its turn, once a tick.
    pub fn tick(
        &mut self,
        endings: &mut BTreeMap<AreaId, Parting>,
        mut window: Option<&mut Window>,
    ) -> Result<(), SwarmError> {
        let now = self.receive(window.as_deref_mut())?;
        if let Some(window) = &mut window {
            window.ticks += 1;
        }
        let Some(bot) = &mut self.bot else {
            let session = self.client.session_mut();
            while session.next_event().is_some() {}
            self.has_played |= session.is_online();
            self.client.send(now);
            return Ok(());
        };
        let played = bot.tick(self.client.session_mut(), |event| {
            if let Some(left) = event.get::<Left>().filter(|left| left.why != Parting::Withdrew) {
                endings.insert(event.area, left.why);
            }
            if let Some(probe) = self.probe.as_deref_mut().filter(|_| event.is::<Entered>()) {
                *probe = Probe::default();
            }
        });
        played.map_err(SwarmError::Bot)?;
        self.client.send(now);
        if let Some(room) = self.client.session_mut().room_mut().filter(|_| self.skims) {
            room.skim();
        }

        let room = self.client.session().room();
        self.has_played = self.has_played || room.is_some_and(|room| room.takes_input());
        if let Some((probe, room)) = self.probe.as_deref_mut().zip(room) {
            probe.stopwatch.start(now, room.pending());
            if let Some((window, frame)) = window.zip(room.frame())
                && probe.last_counted.as_ref().is_none_or(|last| last.tick != frame.tick)
                && let Some(last) = probe.last_counted.replace(frame.clone())
            {
                window.census.count(&last, frame);
            }
        }
        Ok(())
    }

    /// Serves the link between turns.
    pub fn serve(&mut self, window: Option<&mut Window>) -> Result<(), SwarmError> {
        let now = self.receive(window)?;
        self.client.send(now);
        Ok(())
    }

    /// Why it is not in play yet.
    pub fn obstacle(&self) -> String {
        match self.client.node_failure().or(self.bot.as_ref().and_then(Bot::last_refusal)) {
            Some(refusal) => refusal.to_string(),
            None if self.client.session().is_online() => "the server gives no seat".into(),
            None => "links do not open; see that the server's UDP port can be reached".into(),
        }
    }

    fn receive(&mut self, mut window: Option<&mut Window>) -> Result<Instant, SwarmError> {
        let now = Instant::now();
        self.client.receive(now).map_err(SwarmError::Ended)?;
        if let Some((probe, frame)) = self.probe.as_deref_mut().zip(self.client.session().frame()) {
            while let Some(latency) = probe.stopwatch.stop(now, frame.last_input) {
                if let Some(window) = &mut window {
                    window.latencies.add(latency);
                }
            }
        }
        Ok(now)
    }
}
