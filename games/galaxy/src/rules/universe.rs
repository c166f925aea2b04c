//! One galaxy room as its rules see it: units by id, the index, the data and the time.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate::call::StoreCall;
use pulsegate::world::{ModeApp, Request, Room, RoomWorld, Seat};
use pulsegate_wire::protocol::{AccountId, Command, Refusal, UnitId};

use super::data::{GalaxyData, Map};
use super::epoch::Epoch;
use super::index::{Due, Index, Key, Kind, Owned};
use super::{Setup, first_steps};
use crate::wire::{AMOUNT_MAX, Bulletin, refused};

pub const ROOM: UnitId = 0;
/// A trader's depots, jobs, hauls, orders and contracts together.
const HOLDINGS_MAX: usize = 256;

pub type Outcome<T> = Result<T, Refusal>;

pub struct Universe<'w> {
    pub world: &'w mut World,
    pub room: Entity,
    pub data: Arc<GalaxyData>,
    pub map: Map,
    pub now: u32,
    pub tick_rate: u32,
    /// Depots that may have been emptied. They go last of all, so that no rule is left holding one's id.
    pub drawn_on: Vec<UnitId>,
}

pub trait GalaxyApp {
    /// For a request that needs no trader.
    fn serve_anyone<C: Command>(&mut self, rule: fn(&mut Universe, &Seat, C) -> Outcome<C::Reply>) -> &mut Self;
    /// The rule is given the player's trader. Bots call the same rules.
    fn serve<C: Command>(&mut self, rule: fn(&mut Universe, UnitId, C) -> Outcome<C::Reply>) -> &mut Self;
}

impl GalaxyApp for App {
    fn serve_anyone<C: Command>(&mut self, rule: fn(&mut Universe, &Seat, C) -> Outcome<C::Reply>) -> &mut Self {
        self.handle(move |In(request): In<Request<C>>, world: &mut World| -> Outcome<C::Reply> {
            let seat = world.get::<Seat>(request.seat).expect("a seat").clone();
            Universe::with(world, request.room, |universe| {
                universe.check_in_play()?;
                rule(universe, &seat, request.command)
            })
        })
    }

    fn serve<C: Command>(&mut self, rule: fn(&mut Universe, UnitId, C) -> Outcome<C::Reply>) -> &mut Self {
        self.handle(move |In(request): In<Request<C>>, world: &mut World| -> Outcome<C::Reply> {
            let account = world.get::<Seat>(request.seat).expect("a seat").account();
            Universe::with(world, request.room, |universe| {
                universe.check_in_play()?;
                let newcomer = || Refusal::new(refused::NEWCOMER, "Found a corporation or enlist as a pilot first.");
                let me = universe.trader_of(account).ok_or_else(newcomer)?;
                rule(universe, me, request.command).inspect(|_| first_steps::note(universe, me, C::NAME))
            })
        })
    }
}

impl RoomWorld for Universe<'_> {
    fn scope(&self) -> (&World, Entity) {
        (self.world, self.room)
    }

    fn world_mut(&mut self) -> &mut World {
        self.world
    }
}

impl Universe<'_> {
    pub fn with<T>(world: &mut World, room: Entity, act: impl FnOnce(&mut Universe) -> T) -> T {
        let (setup, state) = world.get::<Setup>(room).zip(world.get::<Room>(room)).expect("a galaxy room");
        let (data, map, now, tick_rate) = (setup.data.clone(), setup.map, state.tick(), state.tick_rate());
        let mut universe = Universe { world, room, data, map, now, tick_rate, drawn_on: Vec::new() };
        let outcome = act(&mut universe);
        universe.remove_empty_depots();
        outcome
    }

    /// While inputs from before rules 3 are run again. A newer rule must then stand aside if it would change what is
    /// refused, or the numbers that units and effects get, since the later inputs name those.
    pub fn has_older_rules(&self) -> bool {
        self.room().older_rules().is_some_and(|rules| rules < 3)
    }

    /// Sends an effect to players' data. False if it cannot go now.
    pub fn write(&mut self, effect: &impl StoreCall) -> bool {
        !self.has_older_rules() && self.room_mut().write(effect).is_ok()
    }

    fn check_in_play(&self) -> Outcome<()> {
        ensure(self.of::<Epoch>(ROOM).stars > 0, Refusal::UNAVAILABLE, "A new galaxy is being made. Try again shortly.")
    }

    pub fn spawn_for(&mut self, trader: UnitId, kind: Kind, bundle: impl Bundle) -> UnitId {
        self.spawn((Owned { kind, ..*self.of::<Owned>(trader) }, bundle))
    }

    /// Below `bound`.
    pub fn roll(&mut self, bound: u32) -> u32 {
        self.room_mut().roll(bound)
    }

    pub fn pick<T: Copy>(&mut self, among: &[T]) -> Option<T> {
        (!among.is_empty()).then(|| among[self.roll(among.len() as u32) as usize])
    }

    pub fn after_cycles(&self, cycles: u32) -> Due {
        Due(self.now.saturating_add(cycles.saturating_mul(self.map.cycle_ticks)))
    }

    /// Both keys included.
    pub fn between(&self, first: Key, last: Key) -> impl Iterator<Item = (Key, UnitId)> {
        self.of::<Index>(self.room).0.range((first, 0)..=(last, UnitId::MAX)).map(|(filed, _)| *filed)
    }

    pub fn first(&self, key: Key) -> Option<UnitId> {
        self.between(key, key).next().map(|(_, unit)| unit)
    }

    pub fn all(&self, key: Key) -> Vec<UnitId> {
        self.all_between(key, key)
    }

    pub fn all_between(&self, first: Key, last: Key) -> Vec<UnitId> {
        self.between(first, last).map(|(_, unit)| unit).collect()
    }

    pub fn trader_of(&self, account: Option<AccountId>) -> Option<UnitId> {
        self.first(Key::Account(account?))
    }

    pub fn owner(&self, unit: UnitId) -> UnitId {
        self.of::<Owned>(unit).trader
    }

    /// The `T` of a unit that a request names.
    pub fn own<T: Component>(&self, me: UnitId, unit: UnitId, what: &str) -> Outcome<&T> {
        let (found, owned) = self.get::<T>(unit).zip(self.get::<Owned>(unit)).ok_or_else(|| no_such(what))?;
        ensure(owned.trader == me, refused::NOT_YOURS, "That is not yours.").map(|()| found)
    }

    pub fn check_room_for_more(&self, me: UnitId) -> Outcome<()> {
        if self.between(Key::Owner(me, Kind::Depot), Key::Owner(me, Kind::Contract)).count() < HOLDINGS_MAX {
            return Ok(());
        }
        let reason = format!("A trader has at most {HOLDINGS_MAX} depots, jobs, hauls, orders and contracts in all.");
        Err(Refusal::new(Refusal::FULL, reason))
    }

    pub fn seat_of(&self, trader: UnitId) -> Option<Entity> {
        self.units().seat_of(self.of::<Owned>(trader).account?)
    }

    /// Tells a trader's person, if they are here.
    pub fn report(&mut self, trader: UnitId, alarm: bool, text: impl FnOnce(&mut Self) -> String) {
        if let Some(seat) = self.seat_of(trader) {
            let (seat, text) = (self.of::<Seat>(seat).clone(), text(self));
            self.room_mut().tell(&seat, &Bulletin { text, alarm });
        }
    }
}

pub fn ensure(holds: bool, code: &'static str, reason: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Refusal::new(code, reason)) }
}

pub fn no_such(what: &str) -> Refusal {
    Refusal::new(Refusal::NOT_FOUND, format!("There is no such {what}."))
}

/// An amount, price or reward from a request.
pub fn counted(number: i64, what: &str) -> Outcome<u32> {
    if (1..=AMOUNT_MAX).contains(&number) {
        return Ok(number as u32);
    }
    Err(Refusal::new(refused::BAD_AMOUNT, format!("The {what} must be from 1 to {AMOUNT_MAX}.")))
}

/// For a row's field.
pub fn capped(number: u64) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
