//! Data that passes the check must play, even at the limits of its schemas.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Once;

use pulsegate::catalog::internals::{Shape, assign, join, name_in, number, tag_of, to_json};
use pulsegate::catalog::{Catalog, Files};
use pulsegate::modes::built_in;
use pulsegate::offline::{Exhibition, Game};
use pulsegate_client::bot::Wish;
use pulsegate_shared::galaxy::EpochRow;
use pulsegate_tests::Setup;
use pulsegate_tests::simulator::for_seeds;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use toml_edit::DocumentMut;

const SEEDS: u64 = 3;
const TICKS: u32 = 1200;
/// Of the further seeds, one in this many plays that many times as long, to reach the later game.
const LONG_PLAY: u32 = 8;

/// One field at one of its limits.
struct Change {
    file: String,
    field: String,
    value: Value,
}

/// For each field of a value, the limits that its schema allows. A field comes after those inside it.
fn limits(value: &Value, mut shape: Shape, path: &str, found: &mut Vec<(String, Vec<Value>)>) {
    let mut own = Vec::new();
    while let Some(variants) = shape.take_choice() {
        own.extend(variants.iter().flat_map(Shape::names).map(Value::from));
        let tag = tag_of(&variants);
        let is_it = |variant: &Shape| match (value, variant.kind()) {
            (Value::Object(_), Some("object")) => {
                tag.is_none_or(|tag| variant.field(tag).is_some_and(|it| it.get("const") == Some(&value[tag])))
            }
            (Value::Array(_), kind) => kind == Some("array"),
            (_, kind) => !value.is_string() && !value.is_object() && matches!(kind, Some("integer" | "number")),
        };
        let Some(variant) = variants.into_iter().find(is_it) else { return found.push((path.into(), own)) };
        shape.merge(variant);
    }
    let ends = |(least, most): (Option<f64>, Option<f64>)| least.into_iter().chain(most);
    match (value, shape.kind()) {
        (Value::Object(fields), _) => {
            let unset = shape.fields().map(|(name, _)| name).filter(|name| !fields.contains_key(*name));
            for name in fields.keys().map(String::as_str).chain(unset) {
                if let Some(field) = shape.field(name).or_else(|| shape.entry()) {
                    limits(&value[name], field, &join(path, name), found);
                }
            }
            own.extend(shape.entry().map(|_| json!({})));
        }
        (Value::Array(items), _) => {
            (0..).zip(items).for_each(|(index, item)| limits(item, shape.item(index), &join(path, index), found));
            let (least, most) = shape.length();
            own.extend(
                ends((least.or(Some(0.0)), most)).map(|it| items.iter().cycle().take(it as usize).cloned().collect()),
            );
        }
        (_, Some("integer" | "number")) => own.extend(ends(shape.range()).map(number)),
        (_, Some("boolean")) => own.extend([true, false].map(Value::from)),
        (_, Some("string")) => {
            own.extend(shape.names().into_iter().map(Value::from));
            own.extend(ends(shape.length()).map(|chars| Value::from("語".repeat(chars as usize))));
        }
        _ => {}
    }
    found.push((path.into(), own));
}

fn changed(files: &Files, changes: &[Change]) -> Files {
    let mut after = files.clone();
    for changes in changes.chunk_by(|one, other| one.file == other.file) {
        let mut document: DocumentMut = files.get(&changes[0].file).unwrap().parse().unwrap();
        let mut values = to_json(document.as_item());
        for change in changes {
            *change.field.split('.').fold(&mut values, |value, step| match step.parse::<usize>() {
                Ok(index) => &mut value[index],
                Err(_) => &mut value[step],
            }) = change.value.clone();
        }
        assign(document.as_item_mut(), &values);
        after.insert(&changes[0].file, document.to_string());
    }
    after
}

/// The built-in data with few or many fields at their limits. What the check refuses is taken back until it passes.
fn at_the_limits(catalog: &Catalog, random: &mut ChaCha8Rng) -> Files {
    let (files, share) = (catalog.built_in(), *[0.03, 0.1, 0.3, 0.9].choose(random).unwrap());
    let mut changes = Vec::new();
    for (file, text) in files.iter() {
        let (_, schema) =
            catalog.schemas.iter().find(|(place, _)| *place == file || name_in(place, file).is_some()).unwrap();
        let (values, mut found) = (to_json(text.parse::<DocumentMut>().unwrap().as_item()), Vec::new());
        limits(&values, Shape::root(schema.as_value()), "", &mut found);
        for (field, values) in found.into_iter().filter(|(field, _)| !field.is_empty()) {
            if let Some(value) = values.choose(random).filter(|_| random.random_bool(share)) {
                changes.push(Change { file: file.into(), field, value: value.clone() });
            }
        }
    }
    loop {
        let after = changed(files, &changes);
        let Err(faults) = catalog.check(&after) else {
            changes.iter().for_each(|it| println!("{}: {} = {}", it.file, it.field, it.value));
            return after;
        };
        // A fault names one of the fields that clash. If that is as it was, the nearest changes are to blame.
        let nearness = |change: &Change| {
            let each = faults.iter().map(|fault| {
                let is_inside = |field: &String| format!("{}.", change.field).starts_with(&format!("{field}."));
                let is_here = fault.place.file == change.file;
                u8::from(is_here) + u8::from(is_here && fault.place.field.as_ref().is_some_and(is_inside))
            });
            each.max()
        };
        let nearest = changes.iter().map(nearness).max().expect("the built-in data passes");
        changes.retain(|change| nearness(change) != nearest || nearest != Some(2) && random.random_bool(0.7));
    }
}

/// Fails on any panic, also one that the server would survive, such as a bot's.
fn without_panics(play: impl FnOnce()) {
    thread_local!(static PANICS: Cell<u32> = const { Cell::new(0) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICS.set(PANICS.get() + 1);
            report(panic);
        }));
    });
    PANICS.set(0);
    play();
    assert_eq!(PANICS.get(), 0, "a panic has been caught");
}

/// Bots play one of the mode's maps or queues from the moment that it `is_ready`.
fn plays(mode: &str, is_ready: impl Fn(&Game) -> bool) {
    let modes = built_in().only(mode);
    let catalogs: BTreeMap<u32, Catalog> = [10, 30, 60].map(|tick_rate| (tick_rate, modes.catalog(tick_rate))).into();
    for_seeds(mode, SEEDS, |seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let tick_rate = *[10, 10, 30, 60].choose(&mut random).unwrap();
        let data = modes.load(&at_the_limits(&catalogs[&tick_rate], &mut random), tick_rate).unwrap();
        let offer = &data[0].offer.mode;
        let map = offer.maps.choose(&mut random).filter(|_| offer.queues.is_empty()).map(|map| &*map.name);
        let exhibition = Exhibition::new(&modes, &data, tick_rate, mode, map).unwrap();
        let scenario = exhibition.scenarios().choose(&mut random).unwrap().clone().seed(seed);
        without_panics(|| {
            let mut game = scenario.start();
            game.run_until(20_000, &is_ready);
            let ticks = if (seed + 1).is_multiple_of(LONG_PLAY.into()) { LONG_PLAY * TICKS } else { TICKS };
            let last_tick = game.tick() + ticks;
            game.run_until(ticks, |game| game.is_closed() || game.tick() == last_tick);
        });
    });
}

#[test]
fn tanks_at_the_limits() {
    plays("tanks", |_| true);
}

#[test]
fn gems_at_the_limits() {
    plays("gems", |_| true);
}

#[test]
fn moba_at_the_limits() {
    plays("moba", |_| true);
}

#[test]
fn galaxy_at_the_limits() {
    plays("galaxy", |game| game.spectator_frame().row::<EpochRow>(0).is_some_and(|epoch| epoch.stars > 0));
}

#[test]
fn lobby_at_the_limits() {
    let catalog = built_in().only("lobby").catalog(10);
    for_seeds("lobby", SEEDS, |seed| {
        let mut setup = Setup { tick_rate: 10, ..Setup::default() };
        let files = at_the_limits(&catalog, &mut ChaCha8Rng::seed_from_u64(seed));
        files.iter().for_each(|(path, text)| setup.files.insert(path, text));
        without_panics(|| {
            let mut server = setup.start();
            (0..2).for_each(|_| _ = server.bot(Wish { mode: "gems".into(), map: None }).unwrap());
            server.run_until("a match", 120, |server| server.players.iter().all(|player| player.area().is_some()));
            server.run_seconds(5);
        });
    });
}
