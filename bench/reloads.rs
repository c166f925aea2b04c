//! What a new version of the game data costs the tick, with a practice room open: `cargo run --example reload-bench`.

use std::time::{Duration, Instant};

use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::queues::{JoinQueue, Loaded, Pick, Ready};
use pulsegate_tests::{Setup, TestServer, set};

/// The best counts, as other programs only ever add time.
const REPEATS: u32 = 5;
const HERO: &str = "heroes/cpp.toml";

fn main() {
    println!("heroes  check, off the tick  longest tick  without a reload");
    for heroes in [10, 200, 2000] {
        let mut server = practice_room(heroes);
        let (mut check, mut longest, mut usual) = (Duration::MAX, Duration::MAX, Duration::MAX);
        for repeat in 0..REPEATS {
            usual = usual.min(longest_tick(&mut server));
            set(&mut server.setup.files, HERO, "hp", 900 + repeat);
            let (data, checking) = timed(|| server.setup.modes.load(&server.setup.files, server.setup.tick_rate));
            // A server's watcher holds on to the old version too, and frees it off the tick.
            let data = data.expect("sound data");
            let _retired = server.setup.data.replace(data.clone());
            let ((), offering) = timed(|| server.host().offer_data(data));
            (check, longest) = (check.min(checking), longest.min(offering + longest_tick(&mut server)));
        }
        println!("{heroes:6}  {check:19.1?}  {longest:12.1?}  {usual:16.1?}");
    }
}

fn practice_room(heroes: u32) -> TestServer {
    let mut setup = Setup::default();
    for code in 11..=heroes {
        let (path, text) = (format!("heroes/hero-{code}.toml"), setup.files.get(HERO).expect("built in").to_owned());
        setup.files.insert(&path, text);
        set(&mut setup.files, &path, "code", code);
        set(&mut setup.files, &path, "name", format!("'Hero {code}'"));
    }
    let mut server = setup.start();
    let player = server.guest();
    let queue = JoinQueue { mode: "moba".into(), queue: "1v1".into(), practice: true };
    server.call(player, LOBBY, &queue).expect("a select");
    server.call(player, LOBBY, &Pick { hero: 1 }).expect("a pick");
    server.call(player, LOBBY, &Ready {}).expect("a pick");
    server.call(player, LOBBY, &Loaded {}).expect("a room");
    server.run_seconds(1);
    server
}

/// Of the next second's.
fn longest_tick(server: &mut TestServer) -> Duration {
    (0..server.setup.tick_rate).map(|_| timed(|| server.run_ticks(1)).1).max().expect("a tick")
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}
