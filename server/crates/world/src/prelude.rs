//! All that a game needs, with no dependency but this crate: `use pulsegate::prelude::*;`.

pub use bevy_app::App;
pub use bevy_ecs::prelude::*;
pub use pulsegate_wire::brain::{Brain, BrainKind, Order, Start, TypedBrain};
pub use pulsegate_wire::glam::{self, Vec2, Vec3};
pub use pulsegate_wire::inputs::TypedInput;
pub use pulsegate_wire::pad::Controls;
pub use pulsegate_wire::protocol::login::{Empty, HeroOffer, MapOffer, QueueOffer};
pub use pulsegate_wire::protocol::{Refusal, UnitId};
pub use pulsegate_wire::snapshot::{Audience, EVERYONE, Frame};
pub use pulsegate_wire::{command, event, input, libm, row};
pub use serde_json::json;
pub use std::sync::Arc;
// Derived code names these crates.
pub use {bevy_ecs, schemars, serde, serde_json};

pub use crate::offline::{Game, Scenario, check_mode};
pub use crate::world::{
    Audiences, Brought, Effort, Groups, Holds, IndexEntry, Indexed, Lifetime, Mode, ModeApp, Modes, Notice, Phase,
    Request, Room, RoomWorld, Seat, Slot, Spec, Unit, Units,
};
pub use crate::world::{History, Seconds, TicksFrom};
pub use crate::{files, message, saved, table};
pub use pulsegate_base::result::{MatchResult, Participant};
pub use pulsegate_data::Loader;

/// Declares components for [`ModeApp::save`]. A field that an older checkpoint lacks gets its default.
#[macro_export]
macro_rules! saved {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Default, PartialEq, $crate::prelude::Component)]
        #[derive($crate::prelude::serde::Serialize, $crate::prelude::serde::Deserialize)]
        #[serde(crate = "pulsegate::prelude::serde", default)]
        $item
    )*};
}

/// Declares the types of data files, for [`Loader::table`] and [`Loader::folder`]. Doc comments and
/// `#[schemars(range(min = 1, max = 9))]` become the help and the limits in every designer's tool.
#[macro_export]
macro_rules! table {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, $crate::prelude::schemars::JsonSchema)]
        #[derive($crate::prelude::serde::Serialize, $crate::prelude::serde::Deserialize)]
        #[serde(crate = "pulsegate::prelude::serde")]
        $item
    )*};
}

/// Declares what clients send and are sent, for [`command!`] and [`event!`], and the parts of saved components.
#[macro_export]
macro_rules! message {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, $crate::prelude::serde::Serialize, $crate::prelude::serde::Deserialize)]
        #[serde(crate = "pulsegate::prelude::serde")]
        $item
    )*};
}
