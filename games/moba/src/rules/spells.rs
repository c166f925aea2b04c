//! The parts of skills that outlast their cast: projectiles, warnings, effects over time, dashes and flashes.

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::world::{ModeApp, Room, Unit, Units};
use pulsegate_heroes::Milli;
use pulsegate_wire::protocol::UnitId;
use serde::{Deserialize, Serialize};

use super::body::whole;
use super::data::Effect;
use super::field::Field;
use super::sight::Seen;
use super::skills::{Magic, Source, Spot};
use crate::wire::{Point, Shape, SpellRow};

/// The most spells in a room. Any more are not made.
const SPELLS_MAX: usize = 1000;
/// Spells draw their ids from this one up to twice as much, far above all other units'. Ids that were counted up
/// would show by their gaps how much had been cast in the fog.
const FIRST_ID: UnitId = 1 << 28;

pub fn plugin(app: &mut App) {
    app.save::<Spell>("moba.spell").replicate_for::<Spell, Seen, _>(|spell| SpellRow {
        x: whole(spell.at.0.into()),
        y: whole(spell.at.1.into()),
        shape: spell.shape,
        caster: spell.source.caster,
        slot: spell.source.slot,
        on: spell.on,
        radius: whole(spell.radius) as u32,
        until_tick: spell.until_tick,
    });
}

#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Spell {
    pub source: Source,
    /// The indices that lead to its effect in the skill. Empty for a flash.
    pub path: Vec<u8>,
    pub shape: u8,
    pub at: Point,
    pub radius: Milli,
    /// The unit that it stays on or flies at, or 0.
    pub on: UnitId,
    pub until_tick: u32,
    /// Whom a dash is aimed at, or 0.
    pub subject: UnitId,
    /// Where a projectile flies that is aimed at no unit, and whom it has hit so far.
    pub to: Point,
    pub struck: Vec<UnitId>,
}

impl Spell {
    pub fn new(source: Source, shape: u8, spot: Spot, radius: Milli, until_tick: u32) -> Self {
        Self { source, shape, at: spot.at, on: spot.unit, radius, until_tick, ..Self::default() }
    }

    /// A team sees its own spells anywhere, unless that would show it where a unit in the fog is.
    pub fn seen(&self, field: &Field) -> Seen {
        let by_place = || Seen::of_point(field, self.source.team, self.at);
        match field.get(self.on) {
            Some(unit) if self.shape == Shape::PROJECTILE => unit.seen.and(by_place()),
            Some(unit) => unit.seen,
            None if self.on == 0 => by_place(),
            None => Seen::NOBODY,
        }
    }

    pub fn spawn_all(made: Vec<Self>, field: &Field, room: &mut Mut<Room>, units: &Units, commands: &mut Commands) {
        let mut ids = Vec::new();
        for spell in made.into_iter().take(SPELLS_MAX.saturating_sub(field.spells.len())) {
            let mut draws = std::iter::repeat_with(|| FIRST_ID + room.roll(FIRST_ID));
            let id = draws.find(|id| units.get(*id).is_none() && !ids.contains(id)).expect("an endless stream");
            ids.push(id);
            commands.spawn((Unit { room: units.get(0).expect("the room"), id }, spell.seen(field), spell));
        }
    }
}

impl Magic<'_, '_, '_> {
    /// Runs a spell's tick, and says whether it lasts.
    pub fn advance(&mut self, spell: &mut Mut<Spell>) -> bool {
        let (source, field) = (spell.source, self.field);
        if let Some(unit) = field.get(spell.on).filter(|unit| unit.at != spell.at && spell.shape != Shape::PROJECTILE) {
            spell.at = unit.at;
        }
        let is_due = self.tick >= spell.until_tick;
        let Some(effect) = self.arena.skill(source.hero, source.slot).effect_at(&spell.path) else { return !is_due };
        let spot = Spot { unit: spell.on, at: spell.at };
        match (spell.shape, effect) {
            (Shape::WARNING, _) if is_due => self.blast(source, effect, &spell.path, spot),
            (Shape::WARNING, _) => {}
            _ if spell.on != 0 && field.living(spell.on).is_none() => return false,
            (Shape::PROJECTILE, _) => return self.fly(spell, effect),
            (Shape::DASH, Effect::Dash { effects, .. }) if is_due => {
                let spot = field.get(spell.subject).map_or(Spot { unit: 0, ..spot }, Spot::from);
                self.apply_all(source, effects, &spell.path, spot);
            }
            (Shape::LINGERING, Effect::OverTime { every_seconds, effects, .. })
                if spell
                    .until_tick
                    .saturating_sub(self.tick)
                    .is_multiple_of(self.arena.data.ticks(every_seconds.0)) =>
            {
                self.apply_all(source, effects, &spell.path, spot);
            }
            _ => {}
        }
        !is_due
    }

    fn fly(&mut self, shot: &mut Spell, effect: &Effect) -> bool {
        let Effect::Projectile { speed, targets, pierces, effects, .. } = effect else { return false };
        let (source, from) = (shot.source, shot.at);
        let step = speed.at(source.rank) / Milli::from(self.arena.data.tick_rate);
        let quarry = self.field.get(shot.on);
        shot.at = from.towards(quarry.map_or(shot.to, |quarry| quarry.at), step);
        let mut met = match quarry {
            Some(quarry) => Vec::from_iter(quarry.is_within(0, shot.at).then_some(quarry)),
            None => self.gather(source.team, targets.filter(), shot.at, step + shot.radius),
        };
        // The whole step counts, so that a fast shot skips nobody.
        met.retain(|unit| {
            unit.is_within(shot.radius, unit.at.nearest_on(from, shot.at)) && !shot.struck.contains(&unit.id)
        });
        met.sort_by_key(|unit| unit.at.distance_squared(from));
        for unit in met {
            self.flash(source, Shape::IMPACT, unit.into(), 0);
            self.apply_all(source, effects, &shot.path, unit.into());
            if !pierces || quarry.is_some() {
                return false;
            }
            shot.struck.push(unit.id);
        }
        quarry.is_some() || shot.at != shot.to
    }
}
