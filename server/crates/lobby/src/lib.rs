//! Area 0: everything between signing in and the fight. It knows modes only by what they offer.
//!
//! Players, parties, tickets, selects, listed rooms and their room members are entities. What a player is doing is
//! never stored twice: it follows from which of those name them, which the `index` answers.
//! `docs/developers/lobby.md` gives the rules.

#![warn(missing_docs)]
#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod activity;
mod admission;
mod arenas;
mod backfill;
mod cached_profiles;
mod chat;
mod directory;
mod friends;
mod guilds;
mod index;
mod loadouts;
mod lobby_world;
pub mod matchmaker;
mod members;
mod parties;
mod private;
mod probation;
mod profiles;
mod queue;
mod renames;
mod rules;
mod select;
mod team_rooms;
mod travel;

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_data::Loader;
use pulsegate_wire::protocol::LOBBY;
use pulsegate_world::meta::Meta;
use pulsegate_world::world::{Lifetime, Mode, ModeApp, Phase, Shard, Spec};

pub use chat::checked_line;
use lobby_world::each_tick;
pub use members::SEAT_HELD_SECONDS;
pub use rules::{QueueRules, Rules};

/// The lobby as a mode. A build lists it among its modes, and the host runs it as area 0.
pub struct Lobby;

/// On the lobby's entity.
#[derive(Component)]
#[require(index::Index, activity::Unsent, directory::Directory, cached_profiles::StoreQuestions, queue::Round)]
pub struct Hall(Arc<Rules>);

/// How many players wait in queues.
pub fn queued(shard: &Shard) -> usize {
    shard.get::<index::Index>(LOBBY, 0).map_or(0, |index| index.ticket_of.len())
}

impl Mode for Lobby {
    const NAME: &'static str = "lobby";
    const RULES: u32 = 3;
    const LIFETIME: Lifetime = Lifetime::Lobby;

    type Data = Rules;
    type Setup = Hall;

    fn load(loader: &mut Loader) -> Option<Rules> {
        Rules::load(loader)
    }

    fn setup(rules: &Arc<Rules>, _: &Spec) -> Option<Hall> {
        Some(Hall(rules.clone()))
    }

    fn meta(meta: &mut Meta) {
        meta.levels(|tx, experience| tx.data::<Rules>().experience.level(experience));
    }

    fn plugin(app: &mut App) {
        // Listeners hear a notice in this order.
        app.add_plugins((directory::plugin, members::plugin, cached_profiles::plugin, arenas::plugin, travel::plugin));
        app.add_plugins((select::plugin, queue::plugin, parties::plugin, team_rooms::plugin, private::plugin));
        app.add_plugins((profiles::plugin, friends::plugin, guilds::plugin, chat::plugin, probation::plugin));
        app.add_plugins((loadouts::plugin, backfill::plugin, renames::plugin));
        let deadlines =
            (each_tick(members::give_up_on_the_absent), each_tick(parties::lapse), each_tick(select::meet_deadlines));
        let sending =
            (each_tick(cached_profiles::refresh), each_tick(directory::send_rosters), each_tick(activity::publish));
        app.add_rules(Phase::Prepare, deadlines.chain())
            .add_rules(Phase::Act, each_tick(queue::give_turns))
            .add_rules(Phase::Resolve, each_tick(travel::ask_after_the_deleted))
            .add_rules(Phase::Conclude, sending.chain());
    }
}
