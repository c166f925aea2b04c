//! A corporation's way through the tree of technologies.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, RoomWorld};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::index::Owned;
use super::universe::{GalaxyApp, Outcome, Universe, ensure, no_such};
use crate::wire::{CODES, Code, Research, ScienceRow, refused};

pub fn plugin(app: &mut App) {
    app.save::<Science>("galaxy.science").serve(research);
    app.replicate_for::<Science, Owned, _>(|science| {
        let (mut work, mut known) = (vec![0; CODES], vec![false; CODES]);
        science.work.iter().for_each(|(code, done)| work[usize::from(*code)] = *done);
        science.known.iter().for_each(|code| known[usize::from(*code)] = true);
        ScienceRow { researching: science.researching.unwrap_or(0), work, known }
    });
}

/// On a trader that has founded a corporation.
#[derive(Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Science {
    pub researching: Option<Code>,
    /// On technologies not yet known.
    pub work: BTreeMap<Code, u32>,
    pub known: BTreeSet<Code>,
}

pub fn of<'u>(universe: &'u Universe, me: UnitId) -> Outcome<&'u Science> {
    universe.get(me).ok_or_else(|| Refusal::new(refused::NEWCOMER, "Found a corporation first."))
}

pub fn check_known(universe: &Universe, me: UnitId, technology: Option<Code>) -> Outcome<()> {
    match technology {
        Some(code) if !of(universe, me)?.known.contains(&code) => {
            Err(Refusal::new(refused::LOCKED, format!("Research {} first.", universe.data.technologies[&code].name)))
        }
        _ => Ok(()),
    }
}

pub fn research(universe: &mut Universe, me: UnitId, Research { technology }: Research) -> Outcome<Empty> {
    let wanted = universe.data.technologies.get(&technology).ok_or_else(|| no_such("technology"))?;
    ensure(!of(universe, me)?.known.contains(&technology), refused::ALREADY_DONE, "You know that already.")?;
    wanted.requires.iter().try_for_each(|required| check_known(universe, me, Some(*required)))?;
    universe.edit::<Science>(me).researching = Some(technology);
    Ok(Empty {})
}

pub fn study(universe: &mut Universe, trader: UnitId, work: u32) {
    let Some(code) = universe.of::<Science>(trader).researching.filter(|_| work > 0) else { return };
    let (data, science) = (universe.data.clone(), universe.edit::<Science>(trader));
    let (technology, done) = (&data.technologies[&code], science.work.entry(code).or_default());
    *done = done.saturating_add(work);
    if *done >= technology.work {
        science.work.remove(&code);
        science.known.insert(code);
        science.researching = None;
        universe.report(trader, false, |_| format!("Your scientists have mastered {}.", technology.name));
    }
}
