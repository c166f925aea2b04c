//! What Bevy offers and a room cannot do. Each is refused, with the call to use.

use bevy_app::App;
use bevy_ecs::archetype::{ArchetypeGeneration, ArchetypeId};
use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IS_RESOURCE;
use bevy_ecs::system::SystemAccess;

use super::app::{Registration, Tracked};
use super::mode::TypedBriefing;
use super::{ModeEntry, Unit};

/// The schedules that Bevy's main loop runs. A mode's own, which a rule runs, are left alone.
const STARTUP: &[&str] = &["PreStartup", "Startup", "PostStartup"];
const EACH_FRAME: &[&str] = &[
    "Main",
    "First",
    "PreUpdate",
    "RunFixedMainLoop",
    "FixedMain",
    "FixedFirst",
    "FixedPreUpdate",
    "FixedUpdate",
    "FixedPostUpdate",
    "FixedLast",
    "Update",
    "SpawnScene",
    "PostUpdate",
    "Last",
];
const OF_STATES: &[&str] = &["StateTransition", "OnEnter", "OnExit", "OnTransition"];

pub(crate) const KEEP_ON_THE_ROOM: &str = "All of a mode's rooms share a resource, and no checkpoint holds it. Make it \
    a component on the room's entity, and register it with `app.save::<T>(\"name\")`.";
const USE_A_COMPONENT: &str = "Each room has a state of its own: keep an enum in a component on the room's entity, and \
    register it with `app.save::<T>(\"name\")`.";

pub(super) fn check(app: &App, entry: &ModeEntry, registration: &Registration) -> Result<(), String> {
    let world = app.world();
    if app.sub_apps().iter().count() > 1 {
        return Err("a sub-app never runs. Add its systems with `app.add_rules(phase, systems)`.".into());
    }
    if app.get_error_handler().is_some() {
        let why = "an error handler would leave half a tick applied. Handle errors inside the rule, and refuse a \
            request by returning a `Refusal` from the system given to `app.handle`.";
        return Err(why.into());
    }
    if let Some(briefing) = world.get_resource::<TypedBriefing>().filter(|briefing| briefing.setup != entry.setup) {
        return Err(format!("`app.brief` must take the mode's `Setup`, and takes `{}`.", briefing.setup_name));
    }
    world.resource::<Schedules>().iter().try_for_each(|(label, _)| check_schedule(&format!("{label:?}")))?;
    check_systems(world, registration)
}

fn check_schedule(label: &str) -> Result<(), String> {
    let name = label.split(['(', ' ']).next().unwrap_or(label);
    let remedy = if STARTUP.contains(&name) {
        "Set a room up in a system given to `app.on_notice`, when it hears `Notice::Opened`."
    } else if EACH_FRAME.contains(&name) {
        "Use `app.add_rules(Phase::Act, systems)`, which runs them once in each tick."
    } else if OF_STATES.contains(&name) {
        USE_A_COMPONENT
    } else {
        return Ok(());
    };
    Err(format!("Bevy's schedule `{label}` never runs on a server. {remedy}"))
}

fn check_systems(world: &World, registration: &Registration) -> Result<(), String> {
    let rules = registration.rules.systems_with_access().expect("it is initialized");
    let rules = rules.map(|(_, rule)| (rule.system().name().to_string(), rule.access()));
    let receivers = registration.receivers.iter().map(|(name, access)| (name.clone(), access));
    let in_order: Vec<_> = receivers.chain(rules).collect();
    for (id, info) in world.components().iter_registered().filter(|(_, info)| is_resource(info)) {
        let (resource, exists) = (info.name().to_string(), world.contains_resource_by_id(id));
        let (message, mut reader) = (message_in(&resource), None);
        for (place, (system, access)) in in_order.iter().enumerate() {
            let Some(writes) = use_of(access, id) else { continue };
            let is_rule = place >= registration.receivers.len();
            match (message, reader) {
                _ if !exists => return Err(format!("`{system}` needs `{resource}`. {}", how_to_get(&resource))),
                (None, _) if writes && !is_engines(&resource) => {
                    return Err(format!(
                        "`{system}` changes `{resource}`. {KEEP_ON_THE_ROOM} For scratch space, use `Local`."
                    ));
                }
                (Some(message), Some(reader)) if writes && is_rule => {
                    return Err(format!(
                        "`{reader}` reads the message `{message}` before `{system}` writes it, and a message lasts \
                        for one tick. Read it in a later `Phase`, or put the reader last with `.chain()`."
                    ));
                }
                _ if !writes => reader = reader.or(Some(system)),
                _ => {}
            }
        }
    }
    Ok(())
}

/// Whether a system writes a resource, or only reads it. None also for one that takes the whole world.
fn use_of(access: &SystemAccess, resource: ComponentId) -> Option<bool> {
    let SystemAccess::Shared(access) = access else { return None };
    let mut named = access.filtered_accesses().iter().map(|access| access.access());
    named
        .clone()
        .any(|access| !access.reads().is_unbounded() && access.reads().contains(resource))
        .then(|| named.any(|access| !access.writes().is_unbounded() && access.writes().contains(resource)))
}

fn how_to_get(resource: &str) -> String {
    match message_in(resource) {
        Some(message) if message.ends_with("::AppExit") => "End a room with `room.close()`.".into(),
        Some(message) => format!("Register the message with `app.add_message::<{message}>()`."),
        None if resource.contains("bevy_time::") => {
            "A room counts ticks: use `room.tick()`, `room.tick_rate()` and `room.ticks(seconds)`.".into()
        }
        None if resource.contains("bevy_state::") => USE_A_COMPONENT.into(),
        None => {
            "If it never changes, add it in the plugin with `app.insert_resource`. Otherwise make it a component on \
            the room's entity, and register it with `app.save::<T>(\"name\")`."
                .into()
        }
    }
}

fn is_resource(info: &ComponentInfo) -> bool {
    info.required_components().iter_ids().any(|required| required == IS_RESOURCE)
}

/// Whether a type is Bevy's or this crate's, and so not a mode's to save.
pub(super) fn is_engines(type_name: &str) -> bool {
    type_name.starts_with("pulsegate_world::world::") || type_name.starts_with("bevy_ecs::")
}

/// The `T` of a `Messages<T>`.
fn message_in(resource: &str) -> Option<&str> {
    resource.strip_prefix("bevy_ecs::message::")?.split_once("Messages<")?.1.strip_suffix('>')
}

/// Finds saved or replicated components on entities that are in no room, as `commands.spawn` makes them.
pub(super) struct Strays {
    seen: ArchetypeGeneration,
    suspects: Vec<(ArchetypeId, ComponentId)>,
}

impl Default for Strays {
    fn default() -> Self {
        Self { seen: ArchetypeGeneration::initial(), suspects: Vec::new() }
    }
}

impl Strays {
    pub fn check(&mut self, world: &World) -> Result<(), String> {
        let archetypes = world.archetypes();
        for archetype in &archetypes[std::mem::replace(&mut self.seen, archetypes.generation())..] {
            if world.component_id::<Unit>().is_none_or(|unit| !archetype.contains(unit)) {
                let tracked = world.resource::<Tracked>().0.iter().find(|component| archetype.contains(**component));
                self.suspects.extend(tracked.map(|component| (archetype.id(), *component)));
            }
        }
        match self.suspects.iter().find(|(archetype, _)| !archetypes[*archetype].is_empty()) {
            None => Ok(()),
            Some((_, component)) => Err(format!(
                "`{}` lies on an entity that is in no room. Spawn it with `room.spawn(&mut commands, bundle)`.",
                world.components().get_name(*component).expect("a registered component")
            )),
        }
    }
}
