//! A free-for-all shooter for two to eight, with physics, lag compensation and interest management.

mod bot;
mod data;
mod rules;
mod shop;
#[cfg(test)]
mod tests;
mod wire;

use pulsegate::prelude::*;

use crate::data::{Field, Map, point};

#[global_allocator]
static ALLOCATOR: pulsegate::Allocator = pulsegate::Allocator;

fn main() -> std::process::ExitCode {
    pulsegate::cli::main(&modes())
}

fn modes() -> Modes {
    pulsegate::modes::lobby().with::<Arena>()
}

struct Arena;

impl Mode for Arena {
    const NAME: &str = "arena";
    const RULES: u32 = 1;
    const STEADY: bool = true;
    const BRAINS: &[BrainKind] = &[BrainKind { name: "hunter", make: |start| Ok(Box::new(bot::Bot::new(start)?)) }];
    const DATA: Brought = files!("data");
    const PAGE: Brought = files!("page");

    type Data = Field;
    type Setup = Field;

    fn load(loader: &mut Loader) -> Option<Field> {
        let (rules, map) = (loader.table("arena/rules.toml"), loader.table("arena/map.toml"));
        let whole: Map = map.whole.clone()?;
        for (list, points) in [("spawns", &whole.spawns), ("crates", &whole.crates), ("barrels", &whole.barrels)] {
            if let Some(index) = points.iter().position(|at| !whole.is_open(point(at))) {
                loader.report(map.at(&format!("{list}.{index}")).fault("this lies in a wall or outside the map"));
                return None;
            }
        }
        Some(Field::new(rules.whole?, whole))
    }

    fn queues(_: &Field) -> Vec<QueueOffer> {
        vec![QueueOffer::teams(2..=8, 1).on("yard").backfill()]
    }

    fn options(field: &Field) -> Vec<MatchOption> {
        vec![MatchOption::number("frags", "Frags to win", 1..=99, field.rules.frags_to_win.into())]
    }

    fn setup(field: &Arc<Field>, spec: &Spec) -> Option<Field> {
        let mut field = Field::clone(field);
        field.rules.frags_to_win = spec.option("frags")?;
        Some(field)
    }

    fn accepts(edited: &Field, world: &World, room: Entity) -> Result<(), String> {
        let is_same = world.get::<Field>(room).is_some_and(|field| field.map == edited.map);
        is_same.then_some(()).ok_or("its physics world has the old map".into())
    }

    fn meta(meta: &mut Meta) {
        shop::meta(meta);
    }

    fn plugin(app: &mut App) {
        app.add_plugins((rules::plugin, wire::plugin));
    }
}
