//! All that a game needs, with no dependency but this crate: `use pulsegate::prelude::*;`.

pub use bevy_app::{App, Plugin};
pub use bevy_ecs::prelude::*;
pub use pulsegate_wire::brain::{Brain, BrainKind, Order, Start, TypedBrain};
pub use pulsegate_wire::glam::{self, Vec2, Vec3};
pub use pulsegate_wire::inputs::TypedInput;
pub use pulsegate_wire::pad::Controls;
pub use pulsegate_wire::protocol::login::{Empty, HeroOffer, MapOffer, QueueOffer};
pub use pulsegate_wire::protocol::options::MatchOption;
pub use pulsegate_wire::protocol::{Refusal, UnitId};
pub use pulsegate_wire::snapshot::{Audience, EVERYONE, Frame};
pub use pulsegate_wire::{command, event, input, libm, numbers, row};
pub use rand::RngExt as _;
pub use serde_json::json;
pub use std::sync::Arc;
// Derived code names these crates.
pub use {bevy_app, bevy_ecs, schemars, serde, serde_json};

pub use crate::offline::{Game, MetaScenario, Scenario, check_mode};
pub use crate::world::{Arrival, Destination, Payload};
pub use crate::world::{
    Audiences, Brought, Effort, Groups, Holds, IndexEntry, Indexed, Lifetime, Mode, ModeApp, Modes, Notice, Phase,
    Request, Room, RoomQuery, RoomWorld, Seat, Slot, Spec, Unit, UnitRef, Units,
};
pub use crate::world::{BytesPerSecond, Eye, Sight, Spot};
pub use crate::world::{History, Seconds, TicksFrom};
pub use crate::world::{OnWritten, Written};
pub use crate::{effect, files, message, record, saved, table};
pub use pulsegate_base::result::{MatchResult, Participant};
pub use pulsegate_data::Loader;
pub use pulsegate_meta::http::{self, HttpRequest, HttpResponse};
pub use pulsegate_meta::{BoardView, HttpCall, Mail, Meta, Period, Prize, Scoring, Tx};
pub use pulsegate_wire::protocol::AccountId;

/// Declares components for [`ModeApp::save`]. A field that an older checkpoint lacks gets its default.
#[macro_export]
macro_rules! saved {
    ($($tokens:tt)*) => {
        $crate::saved_items! { $($tokens)* }
        $crate::saved_fields! { $($tokens)* }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! saved_items {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Default, PartialEq, $crate::prelude::Component)]
        #[derive($crate::prelude::serde::Serialize, $crate::prelude::serde::Deserialize)]
        #[serde(crate = "pulsegate::prelude::serde", default)]
        $item
    )*};
}

// Only adds a helpful error. An attribute may change how a field is saved, so structs with any are passed over.
#[doc(hidden)]
#[macro_export]
macro_rules! saved_fields {
    ($($(#[doc = $doc:literal])* $vis:vis struct $name:ident {
        $($(#[doc = $field_doc:literal])* $field_vis:vis $field:ident : $type:ty),* $(,)?
    })*) => {$($(
        const _: fn() = $crate::prelude::can_be_saved::<$type>;
    )*)*};
    ($($other:tt)*) => {};
}

#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "a saved component cannot hold `{Self}`",
    note = "to refer to another unit, hold a `UnitRef` in place of an `Entity`",
    note = "declare a type of your own in `message!`"
)]
pub trait CanBeSaved {}

#[diagnostic::do_not_recommend]
impl<T: serde::Serialize> CanBeSaved for T {}

#[doc(hidden)]
pub fn can_be_saved<T: CanBeSaved>() {}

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

/// Declares types for [`Meta::record`] and [`Meta::shared`], and their parts. A field that a stored record lacks gets
/// its default.
#[macro_export]
macro_rules! record {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Default, PartialEq, $crate::prelude::serde::Serialize, $crate::prelude::serde::Deserialize)]
        #[serde(crate = "pulsegate::prelude::serde", default)]
        $item
    )*};
}
