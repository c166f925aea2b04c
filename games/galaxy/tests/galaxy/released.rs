//! The galaxy in the state folder that the first release wrote.

use std::collections::BTreeMap;

use pulsegate::journal::{Checkpoint, LogSpan, Reading};
use pulsegate::offline::{Library, Rerun};
use pulsegate::world::{Effect, State};
use pulsegate_shared::bytes::Reader;

use super::*;

fn journal() -> (Vec<LogSpan>, Library) {
    let mut journal = Reading::default();
    journal.add_segment(include_bytes!("../../../../tests/fixtures/format-1/journal/0000000001.journal")).unwrap();
    let spans = journal.live.into_values().find(|spans| spans[0].checkpoint.spec.mode == MODE).unwrap();
    (spans, Library::new(&built_in(), journal.data))
}

/// The galaxy's own saved components, by unit and name.
fn components(state: &State) -> BTreeMap<(UnitId, String), Vec<u8>> {
    let (mut reader, mut all) = (Reader(&state.0), BTreeMap::new());
    while !reader.is_empty() {
        let (unit, name) = (reader.varint().unwrap(), String::from_utf8(reader.block().unwrap().into()).unwrap());
        all.insert((unit, name), reader.block().unwrap().to_vec());
    }
    all.retain(|(_, name), _| name.starts_with("galaxy."));
    all
}

#[test]
fn after_a_crash_its_inputs_lead_to_the_very_state_that_the_release_saved() {
    let ((spans, mut library), mut rerun) = (journal(), Rerun::new(&built_in()));
    let ticks = spans.last().unwrap().first_tick() - spans[0].first_tick();
    assert!(ticks >= 100, "{ticks}");
    for [span, next] in spans.array_windows() {
        let found = components(&rerun.finish(span, &library.data(&span.checkpoint).unwrap()).unwrap());
        let saved = components(&next.checkpoint.state);
        let differing: Vec<_> = saved.keys().chain(found.keys()).filter(|it| found.get(it) != saved.get(it)).collect();
        assert!(differing.is_empty(), "at tick {}: {differing:?}", next.checkpoint.tick);
    }
}

#[test]
fn it_loads_whole_and_carries_on_to_the_next_epoch() {
    let ((spans, mut library), mut rerun) = (journal(), Rerun::new(&built_in()));
    let last = &spans.last().unwrap().checkpoint;
    let mut files = library.files(last).unwrap().clone();
    rerun.load(last, &library.data(last).unwrap()).unwrap();
    assert!(components(&rerun.state().unwrap()) == components(&last.state));

    set(&mut files, UNIVERSE, "epoch_seconds", last.tick / last.tick_rate + 20);
    // As a server carries it on: under its own rules.
    let mode = built_in().get(MODE).unwrap().clone();
    let upgraded = Checkpoint { rules: mode.rules.clone(), ..last.clone() };
    rerun.load(&upgraded, &mode.load(&files, last.tick_rate).unwrap()).unwrap();
    let mut written = Vec::new();
    while rerun.shard.frame(last.area, None).unwrap().row::<EpochRow>(0).unwrap().number == 1 {
        written.extend(rerun.step(&[]).unwrap().effects);
        let (world, room) = rerun.shard.world(last.area).unwrap();
        audit(world, room).unwrap();
        assert!(rerun.tick() < last.tick + 1000);
    }
    let state = components(&rerun.state().unwrap());
    let names_it = |bytes: &[u8]| bytes.windows(9).any(|name| name == b"Old Money");
    assert!(names_it(&state[&(0, "galaxy.hall_of_fame".into())]));
    assert!(written.iter().any(|(.., effect)| matches!(effect, Effect::Write(write) if names_it(&write.call))));
}
