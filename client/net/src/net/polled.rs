//! A client for a loop that belongs to someone else, such as a game engine's.

use std::time::{Duration, Instant};

use pulsegate_wire::protocol::Refusal;
use serde_json::{Map, Value};

use super::workers::Workers;
use super::{Call, Client};
use crate::connection::{Ended, SESSION_ENDED};
use crate::session::Session;
use crate::timeline::Timeline;

/// The server takes at most this many inputs in one tick, so a longer stall is not made up for.
const CATCH_UP_TICKS_MAX: u32 = 3;

/// A [`Client`] that never blocks, not even to sign in, and that keeps the clocks for inputs and for interpolation.
///
/// In each of the loop's frames: [`receive`](Self::receive), give one input for each
/// [`next_tick`](Self::next_tick), and [`send`](Self::send). The default has no server, and shows what its session is fed.
#[derive(Default)]
pub struct PolledClient {
    signing_in: Option<Call<Result<Client, Refusal>>>,
    client: Option<Client>,
    /// Holds the requests that are made before there is a client, which then takes it over.
    early: Session,
    ended: Option<Refusal>,
    next_tick_at: Option<Instant>,
    timeline: Timeline,
}

/// An HTTP call under way.
pub struct Posted(Call<Result<Value, Refusal>>);

impl Posted {
    /// Gives the answer once.
    pub fn take(&self) -> Option<Result<Value, Refusal>> {
        self.0.take()
    }
}

impl PolledClient {
    /// Runs `sign_in` on another thread. Requests wait for it, and are refused with its refusal.
    pub fn new(sign_in: impl FnOnce() -> Result<Client, Refusal> + Send + 'static) -> Self {
        Self { signing_in: Some(Workers::default().run(sign_in)), ..Self::default() }
    }

    /// `None` until it has signed in.
    pub fn client(&self) -> Option<&Client> {
        self.client.as_ref()
    }

    /// Like [`PolledClient::client`], to [reconnect](Client::reconnect) or [quit](Client::quit).
    pub fn client_mut(&mut self) -> Option<&mut Client> {
        self.client.as_mut()
    }

    /// What the server has said so far.
    pub fn session(&self) -> &Session {
        self.client.as_ref().map_or(&self.early, Client::session)
    }

    /// For giving inputs, making requests and taking events.
    pub fn session_mut(&mut self) -> &mut Session {
        self.client.as_mut().map_or(&mut self.early, Client::session_mut)
    }

    /// The playhead, as of the last [`PolledClient::receive`].
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Why signing in has failed, or why the session is over for good.
    pub fn ended(&self) -> Option<&Refusal> {
        self.ended.as_ref()
    }

    /// Takes in what has arrived, and moves the playhead.
    pub fn receive(&mut self, now: Instant) {
        match self.signing_in.as_ref().and_then(Call::take) {
            Some(Ok(client)) => *self.client.insert(client).session_mut() = std::mem::take(&mut self.early),
            Some(Err(why)) => self.early.end(self.ended.insert(why).clone()),
            None => {}
        }
        if let Some(Err(why)) = self.client.as_mut().map(|client| client.receive(now)) {
            self.ended.get_or_insert(match why {
                Ended::Refused(refusal) => refusal,
                Ended::GaveUp { .. } => Refusal::new(Refusal::UNAVAILABLE, why.to_string()),
                Ended::Goodbye(_) => Refusal::new(SESSION_ENDED, why.to_string()),
            });
        }
        self.timeline.advance(now, self.client.as_ref().map_or(&self.early, Client::session).room());
    }

    /// Whether another tick has begun by `now`, for which the room takes one input. Call it until it gives `false`.
    pub fn next_tick(&mut self, now: Instant) -> bool {
        let length = Duration::from_secs(1) / self.session().tick_rate();
        let mut due = self.next_tick_at.unwrap_or(now);
        if now >= due + length * CATCH_UP_TICKS_MAX {
            due = now - length * (CATCH_UP_TICKS_MAX - 1);
        }
        if due <= now {
            self.next_tick_at = Some(due + length);
            self.session_mut().tick();
        }
        due <= now
    }

    /// Sends the requests and the inputs that were given.
    pub fn send(&mut self, now: Instant) {
        if let Some(client) = &mut self.client {
            client.send(now);
        }
    }

    /// Posts `body` and the token to `/api/{call}` on another thread. `None` until it has signed in.
    pub fn post(&self, call: String, mut body: Map<String, Value>) -> Option<Posted> {
        let client = self.client.as_ref()?;
        body.insert("token".into(), client.connection().token().into());
        Some(Posted(client.server.in_background(move |server| server.post(&call, &body))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_keep_the_servers_rate_at_any_frame_rate_and_a_stall_gives_three() {
        for frames_per_second in [12, 30, 60, 144] {
            let (mut client, start) = (PolledClient::default(), Instant::now());
            let mut ticks_at = |now| std::iter::from_fn(|| client.next_tick(now).then_some(())).count();
            let frames =
                (0..=10 * frames_per_second).map(|frame| Duration::from_secs(frame.into()) / frames_per_second);
            assert_eq!(frames.map(|since| ticks_at(start + since)).sum::<usize>(), 301, "at {frames_per_second}");
            assert_eq!(ticks_at(start + Duration::from_secs(20)), 3);
        }
    }
}
