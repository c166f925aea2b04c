//! Times each tick of a big universe beside a tank match on the same shard, and fails if one is late.
//!
//! `cargo run --release -p pulsegate-tests --example galaxy-bench -- [STARS] [CORPORATIONS] [SECONDS]`
//!
//! It runs the real gateway and host on a network and a disk in memory. A tick's time includes hashes, checkpoints and
//! the journal, and also what a real server leaves to others: its errands, and the work of nine clients.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use pulsegate::journal::JOURNAL;
use pulsegate_client::bot::Wish;
use pulsegate_shared::galaxy::{BannerRow, SettlementRow};
use pulsegate_tests::simulator::galaxy::{UNIVERSE, venturer};
use pulsegate_tests::{Setup, TestServer, set};

const TANK_PLAYERS: usize = 8;

fn main() -> ExitCode {
    let argument = |at, default| std::env::args().nth(at).map_or(default, |text| text.parse().expect("a whole number"));
    let (stars, corporations, seconds): (u32, u32, u32) = (argument(1, 10_000), argument(2, 1000), argument(3, 300));
    let mut setup = Setup { shards: 1, tick_rate: 30, ..Setup::default() };
    let usual = format!("stars = {stars}\n{}", setup.files.get(UNIVERSE).expect("built in"));
    setup.files.insert(UNIVERSE, usual);
    set(&mut setup.files, UNIVERSE, "bot_corporations", corporations);
    let usual = setup.files.clone();
    // Time runs faster at first, so that corporations have grown and price charts are full.
    set(&mut setup.files, UNIVERSE, "cycle_seconds", 1.5);
    set(&mut setup.files, UNIVERSE, "history_seconds", 5);
    let mut server = setup.start();
    server.host().open_worlds();
    println!("making the galaxy: worst tick {:.1?}", time(&mut server, 1).last().expect("ticks"));
    server.run_seconds(2 * seconds);
    server.edit_data(|files| *files = usual);
    println!("taking edited data: worst tick {:.1?}", time(&mut server, 2).last().expect("ticks"));

    venturer(&mut server);
    for _ in 0..TANK_PLAYERS {
        server.bot(Wish { mode: "tanks".into(), map: None }).expect("a guest");
    }
    server.run_until("everyone to play", 30, |server| server.players.iter().all(|player| player.area().is_some()));
    let (times, budget) = (time(&mut server, seconds), Duration::from_secs(1) / server.setup.tick_rate);
    let (frame, late) = (server.players[0].frame(), times.iter().filter(|time| **time > budget).count());
    let (traders, colonies) = (frame.rows::<BannerRow>().count(), frame.rows::<SettlementRow>().count());
    println!("{stars} stars, {traders} traders, {colonies} colonies, {TANK_PLAYERS} tank players, {seconds} s");
    let [median, high, worst] = [times.len() / 2, times.len() * 99 / 100, times.len() - 1].map(|at| times[at]);
    println!("tick: median {median:.2?}, 99% {high:.2?}, worst {worst:.2?}; {late} over {budget:.1?}");
    let journal_bytes: usize = server.disk.paths(JOURNAL).iter().map(|path| server.disk.bytes(path).len()).sum();
    println!("journal: {} kB", journal_bytes / 1000);
    if late == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Each tick's, from the shortest.
fn time(server: &mut TestServer, seconds: u32) -> Vec<Duration> {
    let ticks = 0..seconds.max(1) * server.setup.tick_rate;
    let timed = |_| {
        let started = Instant::now();
        server.run_ticks(1);
        started.elapsed()
    };
    let mut times: Vec<_> = ticks.map(timed).collect();
    times.sort();
    times
}
