//! Building a mode's world: its plugins run once, and what they have registered is checked.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::message::MessageRegistry;
use bevy_ecs::prelude::*;
use pulsegate_wire::schema::Declared;

use super::app::Registration;
use super::replication::Replication;
use super::request::Requests;
use super::saving::{ROOM, Settled};
use super::seat::LastInput;
use super::unsupported::{self, Strays};
use super::{Eye, Holds, ModeApp, ModeEntry, Modes, Output, Room, Seat, Slot};

/// One mode on one shard. It has a world to itself, so modes can share plugins, components and systems.
pub(super) struct Installed {
    pub entry: ModeEntry,
    pub world: World,
    pub registration: Registration,
    pub replication: Arc<Replication>,
    pub rooms: usize,
    strays: Strays,
}

impl Installed {
    /// Panics if the plugins ask for something that would not work.
    pub fn new(entry: &ModeEntry, modes: &Modes, mut app: App) -> Self {
        // Bevy's own, in which it would clear messages. `end_tick` does that.
        app.world_mut().resource_mut::<Schedules>().remove(bevy_app::First);
        app.init_resource::<Output>().init_resource::<Settled>().insert_resource(modes.clone());
        app.insert_resource(Registration::new(entry.lifetime));
        save_core(&mut app);
        for (layer, plugin) in entry.plugins.iter().enumerate() {
            app.world_mut().resource_mut::<Registration>().layer = layer;
            plugin(&mut app);
        }
        app.finish();
        app.cleanup();
        let mut registration = app.world_mut().remove_resource::<Registration>().expect("just inserted");
        if let Err(error) = registration.rules.initialize(app.world_mut()) {
            panic!("{}", error.to_string(registration.rules.graph(), app.world()));
        }
        if let Err(why) = unsupported::check(&app, entry, &registration) {
            panic!("the mode `{}` cannot start: {why}", entry.name);
        }
        registration.built = app.world_mut().increment_change_tick();
        let replication = Arc::new(registration.replication.clone());
        let world = std::mem::take(app.world_mut());
        Self { entry: entry.clone(), world, registration, replication, rooms: 0, strays: Strays::default() }
    }

    /// No checkpoint holds a message, so none may outlast its tick.
    pub fn end_tick(&mut self) {
        self.world.try_resource_scope(|world, mut messages: Mut<MessageRegistry>| {
            // Bevy keeps a message for two updates.
            (0..2).for_each(|_| messages.run_updates(world, world.last_change_tick()));
        });
        self.world.clear_trackers();
        if let Err(why) = self.strays.check(&self.world) {
            panic!("{why}");
        }
    }
}

impl Modes {
    /// What the plugins of one of these modes register for clients. Runs them, and panics as a new shard would.
    pub fn declared(&self, mode: &ModeEntry) -> Declared {
        let Registration { declared, reception, .. } = Installed::new(mode, self, App::empty()).registration;
        Declared { requests: reception.handlers.requests(), ..declared }
    }
}

/// The components that rooms of every mode save.
fn save_core(app: &mut App) {
    app.save::<Room>(ROOM).save::<Seat>("seat").save::<Holds>("holds").save::<Eye>("eye");
    app.save::<LastInput>("last_input").save::<Requests>("requests").save::<Slot>("slot");
    app.save_relationship::<ChildOf>("children");
}
