//! Lag compensation: the recent values of a component, read at the tick that a player was seeing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Mutex;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use pulsegate_wire::protocol::UnitId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::app::registration;
use super::{ModeApp, Room, Unit};

/// No input can say that its player was further behind.
const WINDOW_TICKS_MAX: u32 = u8::MAX as u32;
/// Within [`WINDOW_TICKS_MAX`] at the highest tick rate.
const WINDOW_SECONDS_MAX: f64 = 4.0;

/// How far back a history reaches: [`Seconds`] or [`TicksFrom`].
pub trait HistoryWindow: Send + Sync + 'static {
    /// The component of the room's entity that it depends on.
    type Source: Component;
    /// Its length in this room. With 0 nothing is kept.
    fn ticks(&self, room: &Room, source: &Self::Source) -> u32;
    /// Panics, while the server starts, if no room could use it.
    fn check(&self) {}
}

/// A window of 0 to 4 seconds, rounded down to whole ticks, but to at least one. A window of 0 keeps nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Seconds(pub f64);

impl HistoryWindow for Seconds {
    type Source = Room;

    #[inline]
    fn ticks(&self, room: &Room, _: &Room) -> u32 {
        // A product that is a whole number on paper can fall just short of it.
        let ticks = (self.0 * f64::from(room.tick_rate()) + 1e-6) as u32;
        if self.0 > 0.0 { ticks.max(1) } else { 0 }
    }

    fn check(&self) {
        assert!((0.0..=WINDOW_SECONDS_MAX).contains(&self.0), "a history lasts 0 to 4 seconds, not {}", self.0);
    }
}

/// A window that each room takes from its setup, so that designers can tune it. More than 255 ticks count as 255.
pub struct TicksFrom<S>(pub fn(&S) -> u32);

impl<S: Component> HistoryWindow for TicksFrom<S> {
    type Source = S;

    #[inline]
    fn ticks(&self, _: &Room, setup: &S) -> u32 {
        self.0(setup).min(WINDOW_TICKS_MAX)
    }
}

/// What a history can hold.
pub trait Recorded: PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<V: PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> Recorded for V {}

/// A system parameter that reads what [`ModeApp::history`] or [`ModeApp::history_of`] keeps. It conflicts with no
/// query, so the same system can change the present.
///
/// A tick before the window counts as the window's first, which is all that a lying client can gain. The running tick,
/// or a later one, counts as the last that has ended.
#[derive(SystemParam)]
pub struct History<'w, 's, V: Recorded> {
    rooms: Query<'w, 's, &'static Past<V>>,
    /// Fails the system if nothing keeps this history, which would otherwise look empty for ever.
    _kept: Res<'w, CallAppHistoryFirst<V>>,
}

impl<V: Recorded> History<'_, '_, V> {
    /// The unit's value in the snapshot of `tick`. `None` if it had none then, as before its birth.
    #[inline]
    pub fn at(&self, tick: u32, unit: &Unit) -> Option<&V> {
        let past = self.rooms.get(unit.room).ok()?;
        past.tracks[past.find(unit.id).ok()?].at(tick.max(past.first_tick))
    }

    /// Every value that a room had in the snapshot of `tick`, in order of unit id. Some of the units may have gone
    /// since, for which [`Units::get`](super::Units::get) gives `None`.
    pub fn all_at(&self, tick: u32, room: Entity) -> impl Iterator<Item = (UnitId, &V)> {
        self.rooms.get(room).into_iter().flat_map(move |past| {
            past.tracks.iter().filter_map(move |track| Some((track.unit, track.at(tick.max(past.first_tick))?)))
        })
    }
}

/// Named for Bevy's message about a missing resource.
#[derive(Resource)]
struct CallAppHistoryFirst<V: Recorded>(std::marker::PhantomData<V>);

/// On a room's entity, and saved with it. A value is stored once for as long as it holds, so what stands still costs
/// one entry.
#[derive(Component, Serialize, Deserialize)]
#[serde(bound = "")]
struct Past<V: Recorded> {
    /// The oldest tick that can be read.
    first_tick: u32,
    /// In order of unit id.
    tracks: Vec<Track<V>>,
}

#[derive(Serialize, Deserialize)]
struct Track<V> {
    unit: UnitId,
    /// Oldest first.
    spans: VecDeque<Span<V>>,
    /// Whether the unit has a value in the tick being recorded.
    #[serde(skip)]
    is_present: bool,
}

/// The first tick of a value, the first tick without it unless it still holds, and the value.
#[derive(Serialize, Deserialize)]
struct Span<V>(u32, Option<u32>, V);

impl<V> Track<V> {
    #[inline]
    fn at(&self, tick: u32) -> Option<&V> {
        let Span(_, end, value) = self.spans.iter().rfind(|Span(start, ..)| *start <= tick)?;
        end.is_none_or(|end| tick < end).then_some(value)
    }

    fn end(&mut self, tick: u32) {
        if let Some(Span(_, end, _)) = self.spans.back_mut() {
            end.get_or_insert(tick);
        }
    }
}

impl<V: Recorded> Past<V> {
    #[inline]
    fn find(&self, unit: UnitId) -> Result<usize, usize> {
        self.tracks.binary_search_by_key(&unit, |track| track.unit)
    }

    fn note(&mut self, unit: UnitId, tick: u32, value: V) {
        let index = self.find(unit).unwrap_or_else(|index| {
            self.tracks.insert(index, Track { unit, spans: VecDeque::new(), is_present: false });
            index
        });
        let track = &mut self.tracks[index];
        track.is_present = true;
        if !matches!(track.spans.back(), Some(Span(_, None, last)) if *last == value) {
            track.end(tick);
            track.spans.push_back(Span(tick, None, value));
        }
    }

    /// Ends the values of units that were not noted, and forgets what the next tick cannot read.
    fn close_tick(&mut self, tick: u32, window: u32) {
        // A window that has grown has nothing older to show.
        let first_tick = self.first_tick.max((tick + 1).saturating_sub(window));
        self.first_tick = first_tick;
        self.tracks.retain_mut(|track| {
            if !std::mem::take(&mut track.is_present) {
                track.end(tick);
            }
            while track.spans.pop_front_if(|Span(_, end, _)| end.is_some_and(|end| end <= first_tick)).is_some() {}
            !track.spans.is_empty()
        });
    }
}

pub(super) fn keep<T: Component, V: Recorded, W: HistoryWindow>(
    app: &mut App,
    window: W,
    value: impl Fn(&T) -> Option<V> + Send + Sync + 'static,
) {
    window.check();
    let component = app.world_mut().register_component::<T>();
    let saved = registration(app).saved.iter().find(|(_, saved)| saved.component == component).map(|(name, _)| *name);
    let [of, kept] = [std::any::type_name::<T>(), std::any::type_name::<V>()];
    let saved = saved.unwrap_or_else(|| panic!("call `app.save::<{of}>(…)` before keeping its history"));
    let past = app.world_mut().register_component::<Past<V>>();
    let is_new = registration(app).saved.values().all(|saved| saved.component != past);
    assert!(is_new, "two histories hold `{kept}`. Give each a type of its own");
    app.insert_resource(CallAppHistoryFirst::<V>(std::marker::PhantomData));
    app.save::<Past<V>>(interned(format!("{saved}.history")));
    registration(app).send.add_systems(record(window, value));
}

/// Shards are built again and again, so each name is leaked only once.
fn interned(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().expect("nothing here panics");
    let name = names.get(&*name).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}

type Subjects<'w, 's, T> = Query<'w, 's, (&'static Unit, &'static T)>;
type Rooms<'w, 's, V, S> = Query<'w, 's, (Entity, &'static Room, &'static S, Option<&'static mut Past<V>>)>;

/// The system that records each room as its snapshot shows it. It compares values rather than asking what has
/// `Changed`, which a restored room would answer differently.
fn record<T: Component, V: Recorded, W: HistoryWindow>(
    window: W,
    value: impl Fn(&T) -> Option<V>,
) -> impl FnMut(Subjects<T>, Rooms<V, W::Source>, Commands) {
    move |units, mut rooms, mut commands| {
        let mut begun = BTreeMap::new();
        if rooms.iter().any(|(_, room, source, _)| window.ticks(room, source) > 0) {
            for (unit, component) in &units {
                let Ok((entity, room, source, past)) = rooms.get_mut(unit.room) else { continue };
                let Some(value) = value(component).filter(|_| window.ticks(room, source) > 0) else { continue };
                let past = match past {
                    Some(past) => past.into_inner(),
                    None => begun.entry(entity).or_insert_with(|| Past { first_tick: 0, tracks: Vec::new() }),
                };
                past.note(unit.id, room.tick(), value);
            }
        }
        for (entity, room, source, past) in &mut rooms {
            if let Some(mut past) = past {
                past.close_tick(room.tick(), window.ticks(room, source));
                if window.ticks(room, source) == 0 {
                    commands.entity(entity).remove::<Past<V>>();
                }
            } else if let Some(mut past) = begun.remove(&entity) {
                past.close_tick(room.tick(), window.ticks(room, source));
                commands.entity(entity).insert(past);
            }
        }
    }
}
