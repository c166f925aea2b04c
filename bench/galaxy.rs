//! Times each tick of a big universe beside a tank match on the same shard, and fails if one is late: in play, at an
//! edit of the data, and from the fall of every colony to the next galaxy.
//!
//! `cargo run --release -p pulsegate-tests --example galaxy-bench -- [STARS] [CORPORATIONS] [SECONDS]`
//!
//! It runs the real gateway and host on a network and a disk in memory. A tick's time includes hashes, checkpoints and
//! the journal, and also what a real server leaves to others: its background jobs, and the work of nine clients.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use pulsegate::journal::JOURNAL;
use pulsegate_client::bot::Wish;
use pulsegate_shared::galaxy::{BannerRow, EpochRow, SettlementRow};
use pulsegate_tests::simulator::galaxy::{UNIVERSE, venturer};
use pulsegate_tests::{Setup, TestServer, set};

const TANK_PLAYERS: usize = 8;

fn main() -> ExitCode {
    let number = |text: String| text.parse::<std::num::NonZeroU32>().expect("a whole number above 0").get();
    let argument = |at, default| std::env::args().nth(at).map_or(default, number);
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
    let mut late = time("making the galaxy", &mut server, |_, second| second == 10);
    server.run_seconds(2 * seconds);
    server.edit_data(|files| *files = usual);

    venturer(&mut server);
    for _ in 0..TANK_PLAYERS {
        server.bot(Wish { mode: "tanks".into(), map: None }).expect("a guest");
    }
    server.run_until("everyone to play", 30, |server| server.players.iter().all(|player| player.area().is_some()));
    let frame = server.players[0].frame();
    let (traders, colonies) = (frame.rows::<BannerRow>().count(), frame.rows::<SettlementRow>().count());
    println!("{stars} stars, {traders} traders, {colonies} colonies, {TANK_PLAYERS} tank players");
    let before = journal_bytes(&server);
    late += time("play", &mut server, |_, second| second == seconds);
    println!("journal: {} kB written in {seconds} s", (journal_bytes(&server) - before) / 1000);

    server.edit_data(|files| set(files, "galaxy/items.toml", "price", 11));
    late += time("taking edited data", &mut server, |_, second| second == 2);
    server.edit_data(|files| set(files, "galaxy/items.toml", "code", 60));
    late += time("declining edited data", &mut server, |_, second| second == 2);
    server.edit_data(|files| {
        set(files, "galaxy/items.toml", "code", 1);
        set(files, UNIVERSE, "epoch_seconds", 10);
    });
    late += time("the end of the epoch, and a new galaxy", &mut server, |server, _| {
        matches!(server.players[0].frame().row(0), Some(EpochRow { number: 2.., stars: 1.., .. }))
    });
    if late == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn journal_bytes(server: &TestServer) -> usize {
    server.disk.paths(JOURNAL).iter().map(|path| server.disk.bytes(path).len()).sum()
}

/// Prints the times of the ticks until `is_over`, which is asked after each second. Gives how many were late.
fn time(what: &str, server: &mut TestServer, is_over: impl Fn(&TestServer, u32) -> bool) -> usize {
    let (tick_rate, mut times) = (server.setup.tick_rate, Vec::new());
    for second in 1.. {
        for _ in 0..tick_rate {
            let started = Instant::now();
            server.run_ticks(1);
            times.push(started.elapsed());
        }
        if is_over(server, second) {
            break;
        }
    }
    times.sort();
    let budget = Duration::from_secs(1) / tick_rate;
    let (ticks, late) = (times.len(), times.iter().filter(|time| **time > budget).count());
    let [median, high, worst] = [ticks / 2, ticks * 99 / 100, ticks - 1].map(|at| times[at]);
    println!("{what}: median {median:.2?}, 99% {high:.2?}, worst {worst:.2?}; {late} of {ticks} over {budget:.1?}");
    late
}
