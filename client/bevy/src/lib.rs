//! Plays on a Pulsegate server from a Bevy app, with the room's rows as entities.
//! `docs/developers/bevy-client.md` is its manual.

#![warn(missing_docs)]

mod mirror;

use std::time::Instant;

use bevy_app::{App, Last, Plugin, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use pulsegate_net::session::{self, Room};
pub use pulsegate_net::{Client, Options, PolledClient, Server, Transport};
use pulsegate_wire::protocol::Refusal;

pub use mirror::{MirrorApp, Mirrored, Own, Unit, Units};

/// Serves the app's [`PolledClient`], which is non-send data. Insert one to sign in, and remove it to leave.
pub struct PulsegatePlugin;

impl Plugin for PulsegatePlugin {
    fn build(&self, app: &mut App) {
        use PulsegateSystems::{Mirror, Receive, Tick};

        app.add_message::<ServerEvent>().add_message::<SessionEnded>().init_schedule(InputTick);
        app.configure_sets(PreUpdate, (Receive, Mirror, Tick).chain());
        app.add_systems(PreUpdate, (receive.in_set(Receive), run_ticks.in_set(Tick))).add_systems(Last, send);
        app.add_plugins(mirror::plugin);
    }
}

/// What the plugin does in `PreUpdate`, in this order. It sends in `Last`.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PulsegateSystems {
    /// Takes in what has arrived, and writes the messages.
    Receive,
    /// Brings the entities up to the newest snapshot.
    Mirror,
    /// Runs [`InputTick`].
    Tick,
}

/// Runs once for each server tick while the room takes input, so from none to three times in a frame.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct InputTick;

/// An event from the server, of any mode. `event.0.get::<Left>()` reads one type.
#[derive(Message, Debug, Clone)]
pub struct ServerEvent(pub session::Message);

/// Signing in has failed, or the session is over for good.
#[derive(Message, Debug, Clone)]
pub struct SessionEnded(pub Refusal);

fn receive(
    client: Option<NonSendMut<PolledClient>>,
    mut events: MessageWriter<ServerEvent>,
    mut ends: MessageWriter<SessionEnded>,
) {
    let Some(mut client) = client else { return };
    let had_ended = client.ended().is_some();
    client.receive(Instant::now());
    events.write_batch(std::iter::from_fn(|| client.session_mut().next_event()).map(ServerEvent));
    ends.write_batch(client.ended().filter(|_| !had_ended).cloned().map(SessionEnded));
}

fn run_ticks(world: &mut World) {
    let now = Instant::now();
    while let Some(mut client) = world.get_non_send_mut::<PolledClient>()
        && client.next_tick(now)
    {
        if client.session().room().is_some_and(Room::takes_input) {
            world.run_schedule(InputTick);
        }
    }
}

fn send(client: Option<NonSendMut<PolledClient>>) {
    if let Some(mut client) = client {
        client.send(Instant::now());
    }
}
