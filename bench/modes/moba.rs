//! 5v5 MOBA matches in mid-game, with snapshots against a baseline 200 ms old.

use std::time::{Duration, Instant};

use pulsegate::catalog::Files;
use pulsegate::offline::{Library, Rerun, Scenario, verify};
use pulsegate::world::Slot;
use pulsegate_shared::moba::MODE;

use crate::crowd::{Crowd, Measured, TICK_RATE};

const MAP: &str = "mainframe";
const SEATS: u32 = 10;
const WARM_UP_SECONDS: u32 = 240;
/// Two waves.
const MEASURED_SECONDS: u32 = 60;

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1000))]
    matches: u32,
}

pub fn run(Options { matches }: Options) {
    let (usual, match_ticks) =
        (mid_game(matches, &pulsegate::modes::built_in_data()), matches * MEASURED_SECONDS * TICK_RATE);
    let (tick, units) = (usual.mean() / matches, usual.unit_ticks as f64 / f64::from(match_ticks));
    let [rules, snapshots, saving] =
        [usual.rules, usual.snapshots, usual.saving].map(|time: Duration| time / match_ticks);
    println!("{matches} matches of {units:.0} units");
    println!(
        "a match's tick: {tick:.1?} (rules and views {rules:.1?}, snapshots {snapshots:.1?}, saving {saving:.1?})"
    );
    println!("a player-tick: {:.2?}", tick / SEATS);
    println!(
        "snapshots: {} bytes a second for each player",
        usual.snapshot_bytes / (matches * SEATS * MEASURED_SECONDS) as usize
    );

    let few = matches.div_ceil(10);
    let crowded = mid_game(few, &crowded_files());
    let more_units = crowded.unit_ticks as f64 / f64::from(few * MEASURED_SECONDS * TICK_RATE) / units;
    println!("{more_units:.1} times the units: {:.1} times the time", (crowded.mean() / few).div_duration_f64(tick));
    println!("replay: verifies at {:.0} times real time", replay_speed());
}

fn mid_game(matches: u32, files: &Files) -> Measured {
    let mut crowd = Crowd::new(MODE, files, matches);
    crowd.baseline_age_ticks = 6;
    crowd.run(WARM_UP_SECONDS);
    crowd.run(MEASURED_SECONDS)
}

/// With waves so large that a match has about ten times the units.
fn crowded_files() -> Files {
    let mut files = pulsegate::modes::built_in_data();
    let rules = files.get("moba/rules.toml").expect("built in").to_owned();
    let rules = rules.replace("wave_melee = 3", "wave_melee = 60").replace("wave_ranged = 2", "wave_ranged = 40");
    files.insert("moba/rules.toml", rules.replace("wave_seconds = 30", "wave_seconds = 20"));
    // Such waves would end the match before it is measured.
    let units = files.get("moba/units.toml").expect("built in").to_owned();
    files.insert(
        "moba/units.toml",
        units.replace("hp = 5000\n", "hp = 100000\n").replace("defense = 50", "defense = 500"),
    );
    files
}

/// Of a whole match.
fn replay_speed() -> f64 {
    let modes = pulsegate::modes::built_in();
    let scenario = Scenario::new(&modes, MODE).map(MAP).bots_play();
    let mut game = (0..SEATS).fold(scenario, |scenario, seat| scenario.slot(Slot::bot(seat as u8 % 2))).start();
    let ticks = game.run_until(u32::MAX, |game| game.result().is_some());
    let (replay, began) = (game.replay(), Instant::now());
    let mut library = Library::new(&modes, replay.data);
    verify(&mut Rerun::new(&modes), &mut library, &replay.spans, u32::MAX).expect("it replays");
    f64::from(ticks) / f64::from(TICK_RATE) / began.elapsed().as_secs_f64()
}
