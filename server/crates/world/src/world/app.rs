//! What a mode's plugin registers.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy_ecs::system::{BoxedSystem, ScheduleSystem, SystemAccess, SystemId};
use bevy_ecs::world::DeferredWorld;
use pulsegate_wire::inputs::{InputField, TypedInput};
use pulsegate_wire::protocol::{Command, Event, Refusal};
use pulsegate_wire::schema::{self, Declared, Numbers, RowType};
use pulsegate_wire::snapshot::{Kind, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::history::{self, HistoryWindow, Recorded};
use super::mode::TypedBriefing;
use super::probe::{Probe, look};
use super::receive::Reception;
use super::replication::{Replication, Shown, Source, show, show_for, show_personally, show_seat};
use super::saving::{Ledger, SavedType, settle};
use super::{
    Arrival, Audiences, BytesPerSecond, Lifetime, Notice, Payload, Pending, Request, Seat, Sight, Spot, Unit, Views,
    relationships,
};

/// The parts of a mode's tick, in order. They run after the tick's items and before its snapshots.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, SystemSet)]
pub enum Phase {
    /// First: for what must be ready before anyone acts, such as timers and spawning.
    Prepare,
    /// Second: for applying inputs and orders, such as moving and firing.
    Act,
    /// Third: for the consequences, such as hits and deaths.
    Resolve,
    /// Last: for scoring, and for ending the match.
    Conclude,
}

/// The rules that one of a mode's plugins has in one phase. The mode's own plugin is number 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, SystemSet)]
struct Layer(Phase, usize);

#[derive(Debug, Clone, PartialEq, Eq, Hash, ScheduleLabel)]
struct Unlabelled;

/// What a plugin registers for the mode being added. It is a resource only while that plugin runs.
#[derive(Resource)]
pub(super) struct Registration {
    pub reception: Reception,
    /// The names of its handlers and listeners, and what each reads and writes.
    pub receivers: Vec<(String, SystemAccess)>,
    pub rules: Schedule,
    pub send: Schedule,
    pub settle: Schedule,
    pub saved: BTreeMap<&'static str, SavedType>,
    pub retired: Vec<&'static str>,
    pub input: &'static [InputField],
    pub replication: Replication,
    /// For `pulsegate schema`. The requests are in the handlers.
    pub declared: Declared,
    /// The number of the plugin that is running.
    pub layer: usize,
    /// When the last plugin had run.
    pub built: Tick,
}

impl Registration {
    pub fn new(lifetime: Lifetime) -> Self {
        let schedule = || {
            let mut schedule = Schedule::new(Unlabelled);
            schedule.set_executor(SingleThreadedExecutor::new());
            schedule
        };
        let mut rules = schedule();
        rules.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
        rules.configure_sets((Phase::Prepare, Phase::Act, Phase::Resolve, Phase::Conclude).chain());
        Self {
            reception: Reception {
                lifetime,
                handlers: Default::default(),
                unpackers: Default::default(),
                listeners: vec![],
                lobby_listeners: vec![],
            },
            receivers: Vec::new(),
            rules,
            send: schedule(),
            settle: schedule(),
            saved: BTreeMap::new(),
            retired: Vec::new(),
            input: &[],
            replication: Replication::default(),
            declared: Declared::default(),
            layer: 0,
            built: Tick::default(),
        }
    }
}

/// For use in [`Mode::plugin`](super::Mode::plugin).
///
/// The whole mode on the front page of the `pulsegate` crate's documentation shows the main calls.
pub trait ModeApp {
    /// Adds systems that run once a tick for all of this mode's rooms. Conflicting systems of one phase must be
    /// ordered, or the shard panics when it is built.
    fn add_rules<M>(&mut self, phase: Phase, systems: impl IntoScheduleConfigs<ScheduleSystem, M>) -> &mut Self;

    /// Makes `T` part of a room's state, under a name that must never change. Give its fields defaults, so that
    /// older checkpoints load after one is added. `T` must have no `on_remove` hook of its own.
    fn save<T: Component + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self;

    /// Saves a Bevy relationship between a room's units, with the order of its sources, under a name that must never
    /// change. `ChildOf` is saved already. An entity that is spawned into one becomes a unit of its target's room.
    fn save_relationship<R: Relationship>(&mut self, name: &'static str) -> &mut Self;

    /// Makes the briefing from a type of the mode's own, in place of [`Mode::briefing`](super::Mode::briefing). `S` must
    /// be the mode's `Setup`.
    fn brief<S: Component, B: Serialize + DeserializeOwned>(
        &mut self,
        briefing: impl Fn(&S) -> B + Send + Sync + 'static,
    ) -> &mut Self;

    /// Lists an event that [`Room::tell`](super::Room::tell) sends, so that `pulsegate schema` gives clients its type.
    fn sends<E: Event>(&mut self) -> &mut Self;

    /// Has `pulsegate schema` give clients names for numbers in rows or controls: `numbers!(Weapon: Pistol, Rifle)`.
    fn name_numbers(&mut self, numbers: Numbers) -> &mut Self;

    /// Drops what older builds have saved under this name. Until then, a component that nobody saves any more is
    /// carried along untouched, so that one start without its plugin loses nothing.
    fn retire(&mut self, name: &'static str) -> &mut Self;

    /// Declares the mode's input, which rules read with [`Room::inputs_as`](super::Room::inputs_as). Without this
    /// call, controls are one `u32`.
    fn input<I: TypedInput>(&mut self) -> &mut Self;

    /// Keeps the recent values of a saved `T` for lag compensation, which rules read with
    /// [`History<T>`](super::History). Call it after [`ModeApp::save`].
    fn history<T: Component + Clone + Recorded>(&mut self, window: impl HistoryWindow) -> &mut Self {
        self.history_of(window, |component: &T| Some(component.clone()))
    }

    /// Like [`ModeApp::history`], but keeps only what `value` takes from each `T`, for [`History<V>`](super::History).
    /// While that is `None`, the unit counts as absent.
    fn history_of<T: Component, V: Recorded>(
        &mut self,
        window: impl HistoryWindow,
        value: impl Fn(&T) -> Option<V> + Send + Sync + 'static,
    ) -> &mut Self;

    /// Shows `T` to everyone in its room, spectators included.
    fn replicate<T: Component, R: Row>(&mut self, row: impl Fn(&T) -> R + Send + Sync + 'static) -> &mut Self;

    /// Like [`ModeApp::replicate`], for a `T` on a seat. The row is made again whenever either changes, so it can hold
    /// the seat's name, and whether it is a bot's or away, with no copy to keep up.
    fn replicate_seat<T: Component, R: Row>(
        &mut self,
        row: impl Fn(&Seat, &T) -> R + Send + Sync + 'static,
    ) -> &mut Self;

    /// Shows `T` only to the audiences that the same entity's `A` names, and to nobody if it has none.
    fn replicate_for<T: Component, A: Audiences, R: Row>(
        &mut self,
        row: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> &mut Self;

    /// Interest management: shows `T` to the seats within `sight` of the position that `row` gives with it. A seat sees
    /// from its own unit's position, or from that of the unit that its [`Eye`](super::Eye) names.
    fn replicate_near<T: Component, P: Into<Spot>, R: Row>(
        &mut self,
        sight: Sight,
        row: impl Fn(&T) -> (P, R) + Send + Sync + 'static,
    ) -> &mut Self;

    /// Shows a `T` on a seat to that seat alone, as for a hand of cards or an inventory.
    fn replicate_own<T: Component, R: Row>(&mut self, row: impl Fn(&T) -> R + Send + Sync + 'static) -> &mut Self;

    /// Sets what one client may be sent. Past it, far rows of [`ModeApp::replicate_near`] are refreshed less often.
    fn budget(&mut self, budget: BytesPerSecond) -> &mut Self;

    /// Lets spectators of a running match see what any seat sees, but for its [own](ModeApp::replicate_own) rows.
    /// Without this they see only public rows until the match is over, since they could tell a player.
    fn open_seats_to_spectators(&mut self) -> &mut Self;

    /// Runs a system for each request of type `C`, at its place among the tick's items.
    fn handle<C: Command, M>(
        &mut self,
        system: impl IntoSystem<In<Request<C>>, Result<C::Reply, Refusal>, M> + 'static,
    ) -> &mut Self;

    /// Like [`ModeApp::handle`], for a request that is refused at once or else answered later, through
    /// [`Room::answer`](super::Room::answer).
    fn handle_later<C: Command, M>(
        &mut self,
        system: impl IntoSystem<In<(Request<C>, Pending)>, Result<(), Refusal>, M> + 'static,
    ) -> &mut Self;

    /// Runs a system for each person who comes with a `P`, which another room has given to
    /// [`Room::travel`](super::Room::travel), or this one for a journey that has failed.
    fn on_arrival<P: Payload, M>(&mut self, system: impl IntoSystem<In<Arrival<P>>, (), M> + 'static) -> &mut Self;

    /// Runs a system for each notice, with the room's entity, at its place among the tick's items.
    fn on_notice<M>(&mut self, system: impl IntoSystem<In<(Entity, Notice)>, (), M> + 'static) -> &mut Self;
}

impl ModeApp for App {
    fn add_rules<M>(&mut self, phase: Phase, systems: impl IntoScheduleConfigs<ScheduleSystem, M>) -> &mut Self {
        let probed = self.world().contains_resource::<Probe>();
        let systems = if probed { systems.distributive_run_if(look) } else { systems.into_configs() };
        let Registration { rules, layer, .. } = registration(self).into_inner();
        rules.add_systems(systems.in_set(phase).in_set(Layer(phase, *layer)));
        for earlier in 0..*layer {
            rules.configure_sets(Layer(phase, *layer).after(Layer(phase, earlier)));
        }
        self
    }

    fn save<T: Component + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        let component = track_removals::<T>(self);
        add_saved(self, name, SavedType::of::<T>(component)).settle.add_systems(settle::<T>(name, component));
        self
    }

    fn save_relationship<R: Relationship>(&mut self, name: &'static str) -> &mut Self {
        let component = track_removals::<R::RelationshipTarget>(self);
        self.world_mut().register_component_hooks::<R>().try_on_add(relationships::adopt::<R>);
        let settle = relationships::settle::<R>(name, component);
        add_saved(self, name, relationships::saved_type::<R>(component)).settle.add_systems(settle);
        self
    }

    fn brief<S: Component, B: Serialize + DeserializeOwned>(
        &mut self,
        briefing: impl Fn(&S) -> B + Send + Sync + 'static,
    ) -> &mut Self {
        registration(self).declared.briefing = Some(schema::Probe::of::<B>());
        self.insert_resource(TypedBriefing::new(briefing))
    }

    fn sends<E: Event>(&mut self) -> &mut Self {
        registration(self).declared.events.push(schema::Message::event::<E>());
        self
    }

    fn name_numbers(&mut self, numbers: Numbers) -> &mut Self {
        registration(self).declared.numbers.push(numbers);
        self
    }

    fn retire(&mut self, name: &'static str) -> &mut Self {
        registration(self).retired.push(name);
        self
    }

    fn input<I: TypedInput>(&mut self) -> &mut Self {
        assert!(std::mem::replace(&mut registration(self).input, I::FIELDS).is_empty(), "a mode has one input");
        registration(self).declared.set_input::<I>();
        self
    }

    fn history_of<T: Component, V: Recorded>(
        &mut self,
        window: impl HistoryWindow,
        value: impl Fn(&T) -> Option<V> + Send + Sync + 'static,
    ) -> &mut Self {
        history::keep(self, window, value);
        self
    }

    fn replicate<T: Component, R: Row>(&mut self, row: impl Fn(&T) -> R + Send + Sync + 'static) -> &mut Self {
        let kind = add_kind::<T, R>(self, Shown::Everyone);
        registration(self).send.add_systems(show(kind, row));
        self
    }

    fn replicate_seat<T: Component, R: Row>(
        &mut self,
        row: impl Fn(&Seat, &T) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        let kind = add_kind::<T, R>(self, Shown::Everyone);
        registration(self).send.add_systems(show_seat(kind, row));
        self
    }

    fn replicate_for<T: Component, A: Audiences, R: Row>(
        &mut self,
        row: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        let shown = Shown::Chosen(track_removals::<A>(self));
        let kind = add_kind::<T, R>(self, shown);
        registration(self).send.add_systems(show_for::<T, A, R>(kind, row));
        self
    }

    fn replicate_near<T: Component, P: Into<Spot>, R: Row>(
        &mut self,
        sight: Sight,
        row: impl Fn(&T) -> (P, R) + Send + Sync + 'static,
    ) -> &mut Self {
        let kind = add_kind::<T, R>(self, Shown::Near(sight));
        registration(self).send.add_systems(show_personally(kind, move |component| {
            let (position, row) = row(component);
            (Some(position.into()), row)
        }));
        self
    }

    fn replicate_own<T: Component, R: Row>(&mut self, row: impl Fn(&T) -> R + Send + Sync + 'static) -> &mut Self {
        let kind = add_kind::<T, R>(self, Shown::Own);
        registration(self).send.add_systems(show_personally(kind, move |component| (None, row(component))));
        self
    }

    fn budget(&mut self, budget: BytesPerSecond) -> &mut Self {
        assert!(budget.0 >= 1000, "a budget is at least 1,000 bytes a second");
        registration(self).replication.budget = budget;
        self
    }

    fn open_seats_to_spectators(&mut self) -> &mut Self {
        registration(self).replication.has_open_seats = true;
        self
    }

    fn handle<C: Command, M>(
        &mut self,
        system: impl IntoSystem<In<Request<C>>, Result<C::Reply, Refusal>, M> + 'static,
    ) -> &mut Self {
        let system = add_receiver(self, Box::new(IntoSystem::into_system(system)));
        registration(self).reception.handlers.add(system);
        self
    }

    fn handle_later<C: Command, M>(
        &mut self,
        system: impl IntoSystem<In<(Request<C>, Pending)>, Result<(), Refusal>, M> + 'static,
    ) -> &mut Self {
        let system = add_receiver(self, Box::new(IntoSystem::into_system(system)));
        registration(self).reception.handlers.add_later(system);
        self
    }

    fn on_arrival<P: Payload, M>(&mut self, system: impl IntoSystem<In<Arrival<P>>, (), M> + 'static) -> &mut Self {
        let system = add_receiver(self, Box::new(IntoSystem::into_system(system)));
        registration(self).reception.unpackers.add(system);
        self
    }

    fn on_notice<M>(&mut self, system: impl IntoSystem<In<(Entity, Notice)>, (), M> + 'static) -> &mut Self {
        let system = add_receiver(self, Box::new(IntoSystem::into_system(system)));
        registration(self).reception.listeners.push(system);
        self
    }
}

pub(super) fn registration(app: &mut App) -> Mut<'_, Registration> {
    app.world_mut().get_resource_mut().expect("called from a mode's plugin")
}

fn add_saved<'a>(app: &'a mut App, name: &'static str, saved: SavedType) -> Mut<'a, Registration> {
    let mut registration = registration(app);
    assert!(registration.saved.insert(name, saved).is_none(), "two components are saved as {name}");
    registration
}

/// Initializes a handler or a listener at once, so that its mistakes show at the start and not with its first use.
pub(super) fn add_receiver<I: SystemInput + 'static, O: 'static>(
    app: &mut App,
    mut system: BoxedSystem<I, O>,
) -> SystemId<I, O> {
    let access = system.initialize(app.world_mut());
    registration(app).receivers.push((system.name().to_string(), access));
    app.world_mut().register_boxed_system(system)
}

fn add_kind<T: Component, R: Row>(app: &mut App, shown: Shown) -> usize {
    let source = Source { component: track_removals::<T>(app), shown };
    registration(app).declared.rows.push(RowType::of::<R>());
    registration(app).replication.add(Kind::of::<R>(), source)
}

/// The components whose removal is already tracked.
#[derive(Default, Resource)]
pub(super) struct Tracked(pub Vec<ComponentId>);

fn track_removals<T: Component>(app: &mut App) -> ComponentId {
    let world = app.world_mut();
    let component = world.register_component::<T>();
    let mut tracked = world.get_resource_or_init::<Tracked>();
    if !tracked.0.contains(&component) {
        tracked.0.push(component);
        world.register_component_hooks::<T>().on_remove(forget);
    }
    component
}

fn forget(mut world: DeferredWorld, HookContext { entity, component_id, .. }: HookContext) {
    let unit = *world.get::<Unit>(entity).expect("saved and replicated components lie on units: use `Room::spawn`");
    if let Some(mut ledger) = world.get_mut::<Ledger>(unit.room) {
        ledger.forget(unit.id, component_id);
    }
    if let Some(mut views) = world.get_mut::<Views>(unit.room) {
        views.forget(unit.id, component_id);
    }
}
