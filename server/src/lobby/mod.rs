//! Area 0: who is online, and who plays where. It knows modes only by what they offer.

mod arenas;
mod directory;
mod members;

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_shared::protocol::login::MapOffer;

use crate::catalog::Loader;
use crate::world::{Lifetime, Mode, Spec};

pub use members::SEAT_HELD_SECONDS;

pub struct Lobby;

/// On the lobby's entity.
#[derive(Component)]
#[require(directory::Directory)]
pub struct Hall;

impl Mode for Lobby {
    const NAME: &'static str = "lobby";
    const RULES: u32 = 1;
    const LIFETIME: Lifetime = Lifetime::Lobby;

    type Data = ();
    type Setup = Hall;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        Vec::new()
    }

    fn setup(_: &Arc<()>, _: &Spec) -> Option<Hall> {
        Some(Hall)
    }

    fn briefing(_: &Hall) -> serde_json::Value {
        serde_json::Value::Null
    }

    fn plugin(app: &mut App) {
        app.add_plugins((directory::plugin, members::plugin, arenas::plugin));
    }
}
