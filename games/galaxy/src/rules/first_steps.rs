//! Which of the first things to try a trader has done, so that any of its player's devices can suggest the next.

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, RoomWorld};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{Command, UnitId};
use serde::{Deserialize, Serialize};

use super::index::Owned;
use super::universe::{GalaxyApp, Outcome, Universe};
use crate::wire::{Assign, Build, Launch, Produce, Research, SkipSteps, StepsRow, Trade};

const STEPS: [&str; 6] = [Produce::NAME, Trade::NAME, Research::NAME, Build::NAME, Launch::NAME, Assign::NAME];

pub fn plugin(app: &mut App) {
    app.save::<Taken>("galaxy.first_steps").serve(skip);
    app.replicate_for::<Taken, Owned, _>(|taken| {
        let [produce, trade, research, build, launch, assign] = STEPS.map(|step| taken.0.contains(step));
        // Older saves never noted this step.
        let assign = assign || (produce && trade && research && build && launch);
        StepsRow { produce, trade, research, build, launch, assign }
    });
}

/// On a person's trader, from its first step.
#[derive(Clone, Default, Component, Serialize, Deserialize)]
struct Taken(BTreeSet<String>);

/// After any request that has been carried out.
pub fn note(universe: &mut Universe, me: UnitId, command: &str) {
    let taken = universe.get::<Taken>(me);
    if STEPS.contains(&command) && taken.is_none_or(|taken| !taken.0.contains(command)) {
        let mut taken = taken.cloned().unwrap_or_default();
        taken.0.insert(command.into());
        universe.put(me, taken);
    }
}

fn skip(universe: &mut Universe, me: UnitId, _: SkipSteps) -> Outcome<Empty> {
    STEPS.into_iter().for_each(|step| note(universe, me, step));
    Ok(Empty {})
}
