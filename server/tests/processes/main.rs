//! The real binary, with real signals, sockets and files.

mod admin;
mod console;
mod fixtures;
mod galaxy;
mod hardships;
mod live_data;
mod monitoring;
mod new_game;
mod operating;
mod process;
mod public;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::Stdio;

use process::{Process, pulsegate, wait_until};
use pulsegate::store::Store;
use pulsegate_tests::set;
use serde_json::Value;
use tempfile::TempDir;

const FREE_PORTS: [&str; 4] = ["--http", "127.0.0.1:0", "--udp", "127.0.0.1:0"];

/// A folder whose `assets/data` has rounds of `seconds` on the map `open`.
fn folder(seconds: u32) -> TempDir {
    let (folder, mut files) = (TempDir::new().unwrap(), pulsegate::modes::built_in_data());
    set(&mut files, "tanks/maps/open.toml", "round_seconds", seconds);
    set(&mut files, "tanks/maps/open.toml", "scoreboard_seconds", 1);
    for (name, text) in files.iter() {
        let path = folder.path().join("assets/data").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, text)).unwrap();
    }
    folder
}

/// Returns once all are in play.
fn bots(folder: &Path, server: &Process, more: &[&str]) -> Process {
    let mut command = pulsegate(folder, &["bots", "--mode", "tanks", "--map", "open", "--brain", "wander", "--json"]);
    let mut bots =
        Process::spawn(command.args(["--server", &server.address("http")]).args(more).stderr(Stdio::piped()));
    let mut line = String::new();
    BufReader::new(bots.child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "playing\n");
    bots
}

fn report(mut bots: Process) -> Value {
    let mut text = String::new();
    assert!(bots.wait().success());
    bots.child.stdout.as_mut().unwrap().read_to_string(&mut text).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// Whether it has succeeded, and all that it has printed.
fn run(folder: &Path, arguments: &[&str]) -> (bool, String) {
    let output = pulsegate(folder, arguments).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn assert_verifies(folder: &Path, state: &str) {
    let (verified, output) = run(folder, &["replay", "verify", state]);
    assert!(verified, "{output}");
}

fn saved_results(state: &Path) -> usize {
    Store::open_existing(&state.join("pulsegate.db")).unwrap().latest_results(u32::MAX).unwrap().len()
}

#[test]
fn kills_under_load_lose_no_match() {
    let (kills, rooms, round_seconds): (u32, u32, u32) =
        if pulsegate_tests::is_long_run() { (20, 20, 20) } else { (4, 2, 8) };
    let (folder, players) = (folder(round_seconds), 10 * rooms);
    let common = ["--load-test", "--tick-rate", "10"];
    let mut server = Process::start(folder.path(), &[&FREE_PORTS[..], &common].concat());
    let (http, udp) = (server.address("http").replace("http://", ""), server.address("udp"));
    let bots =
        bots(folder.path(), &server, &["--players", &players.to_string(), "--matches", &(2 * rooms).to_string()]);
    for kill in 0..kills {
        drop(server);
        let shards = (1 + kill % 2).to_string();
        server = Process::start(
            folder.path(),
            &[&["--http", &http, "--udp", &udp, "--shards", &shards][..], &common].concat(),
        );
        // Every other kill falls while the players are still coming back.
        let wanted = if kill % 2 == 0 { 1.0 } else { players.into() };
        wait_until("the bots to be back", || server.metric("pulsegate_watchers") >= wanted);
    }
    let report = report(bots);
    assert_eq!([&report["matches_voided"], &report["view_mismatches"]], [0, 0], "{report}");
    assert!(report["resumes"].as_u64() >= Some((kills / 2 * players).into()), "{report}");
    server.signal("TERM");
    assert!(server.wait().success());
    let state = folder.path().join("state");
    // Area 1 is the galaxy.
    assert!((2..=rooms + 1).all(|area| {
        Store::open_existing(&state.join("pulsegate.db")).unwrap().result(area).unwrap().unwrap().result.players.len()
            == 10
    }));
    assert!(saved_results(&state) >= 2 * rooms as usize && !state.join("voided").exists());
    assert_verifies(folder.path(), "state");
}

#[test]
fn the_logic_is_killed_and_replaced_behind_the_gateway_and_nobody_is_disconnected() {
    let folder = folder(8);
    let mut logic = Process::start(folder.path(), &["logic", "--relay", "127.0.0.1:0"]);
    let relay = ["--relay".to_string(), logic.address("relay")];
    let gateway = Process::start(folder.path(), &[&["gateway", &relay[0], &relay[1]][..], &FREE_PORTS].concat());
    let is_well = || gateway.get("/healthz").0 == 200;
    wait_until("the two to meet", is_well);
    let swarms = ["udp", "ws"].map(|transport| {
        bots(folder.path(), &gateway, &["--players", "10", "--matches", "2", "--transport", transport])
    });
    logic.signal("STOP");
    wait_until("health to fail while ticks have stopped", || !is_well());
    logic.signal("CONT");
    for signal in ["KILL", "TERM", "KILL"] {
        logic.signal(signal);
        assert_eq!(logic.wait().success(), signal == "TERM");
        wait_until("health to fail", || gateway.get("/healthz").1.contains("the logic is away"));
        logic = Process::start(folder.path(), &["logic", &relay[0], &relay[1]]);
        wait_until("play to go on", || is_well() && gateway.metric("pulsegate_watchers") == 20.0);
    }
    for report in swarms.map(report) {
        assert_eq!(
            [&report["disconnects"], &report["matches_voided"], &report["view_mismatches"]],
            [0, 0, 0],
            "{report}"
        );
    }
    assert_verifies(folder.path(), "state/journal");
    let (shown, lobby) = run(folder.path(), &["replay", "show", "state", "--area", "0", "--tick", "5"]);
    assert!(shown && serde_json::from_str::<Value>(&lobby).unwrap()["tick"] == 5, "{lobby}");
    let version = serde_json::from_str::<Value>(&lobby).unwrap()["data_version"].as_str().unwrap().to_owned();
    let (_, verified) = run(folder.path(), &["replay", "verify", "state/journal"]);
    assert!(version.len() == 16 && verified.contains(&version), "{verified}");
    let (_, checked) = run(folder.path(), &["data", "check"]);
    assert!(checked.contains(&format!("{version} lobby\n")), "{checked}");
}

#[test]
fn a_backup_taken_while_serving_starts_with_its_matches_and_a_drain_ends_cleanly() {
    let folder = folder(5);
    let mut server = Process::start(folder.path(), &FREE_PORTS);
    let _bots = bots(folder.path(), &server, &["--players", "3", "--seconds", "170"]);
    wait_until("a result", || server.metric("pulsegate_results_total") >= 1.0);
    assert!(run(folder.path(), &["backup", "copy"]).0);
    assert!(run(folder.path(), &["backup", "copy"]).1.contains("exists already"));
    assert!(run(folder.path(), &["drain", "--reason", "Moving house."]).0);
    assert!(server.wait().success());
    assert!(run(folder.path(), &["drain"]).1.contains("no server is running"));

    assert!(saved_results(&folder.path().join("copy")) >= 1);
    assert_verifies(folder.path(), "copy");
    let restored = Process::start(folder.path(), &[&["--state", "copy"][..], &FREE_PORTS].concat());
    assert!(restored.metric("pulsegate_matches") >= 1.0);
}

#[test]
fn a_folder_in_use_or_from_a_newer_build_is_refused_untouched() {
    let folder = folder(5);
    let mut server = Process::start(folder.path(), &FREE_PORTS);
    let (started, output) = run(folder.path(), &FREE_PORTS);
    assert!(!started && output.contains("another Pulsegate server is using it"), "{output}");
    assert_eq!(server.get("/healthz").0, 200);
    server.signal("INT");
    assert!(server.wait().success());

    let newer = folder.path().join("newer");
    std::fs::create_dir(&newer).and_then(|()| std::fs::write(newer.join("format"), "99\n")).unwrap();
    let (started, output) = run(folder.path(), &[&["--state", "newer"][..], &FREE_PORTS].concat());
    assert!(!started && output.contains("format version 99"), "{output}");
    assert_eq!(std::fs::read_dir(newer).unwrap().count(), 1);
}

#[test]
fn with_the_database_locked_play_goes_on_sign_ins_are_refused_and_health_says_why() {
    let folder = folder(5);
    let server = Process::start(folder.path(), &FREE_PORTS);
    let bots = bots(folder.path(), &server, &["--players", "2", "--matches", "2"]);
    let intruder = rusqlite::Connection::open(folder.path().join("state/pulsegate.db")).unwrap();
    intruder.execute_batch("PRAGMA busy_timeout = 60000; BEGIN IMMEDIATE").unwrap();
    assert_eq!(report(bots)["disconnects"], 0);
    wait_until("health to name both problems", || {
        let (status, health) = server.get("/healthz");
        status == 503 && health.contains("locked") && health.contains("results wait")
    });
    let address = pulsegate_client::Server::new(&server.address("http")).unwrap();
    assert_eq!(pulsegate_client::Client::guest(&address, Default::default()).err().unwrap().code, "unavailable");
    drop(intruder);
    wait_until("the results to be saved", || server.get("/healthz").0 == 200);
    assert_eq!(saved_results(&folder.path().join("state")), 2);
}

#[test]
fn simulate_gives_the_same_matches_for_a_seed_and_replays_that_verify_until_they_are_cut() {
    let folder = folder(5);
    let simulate = |more: &[&str]| {
        run(
            folder.path(),
            &[&["simulate", "--mode", "tanks", "--map", "open", "--matches", "3", "--json"], more].concat(),
        )
    };
    let (succeeded, report) = simulate(&["--seed", "5", "--replays", "out"]);
    assert!(succeeded && simulate(&["--seed", "5"]).1 == report, "{report}");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!([&report["matches"], &report["ticks"], &report["timeouts"]], [3, 450, 3]);
    assert_verifies(folder.path(), "out");
    let path = folder.path().join("out/tanks-5-000002.replay");
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..600]).unwrap();
    let (verified, output) = run(folder.path(), &["replay", "verify", "out"]);
    assert!(!verified && output.contains("000002.replay: it is damaged: it is cut short"), "{output}");
}

#[test]
fn a_command_whose_reader_has_left_ends_without_a_word() {
    let (folder, (reader, writer)) = (tempfile::tempdir().unwrap(), std::io::pipe().unwrap());
    drop(reader);
    let arguments = ["galaxy", "generate", "--seed", "1", "--stars", "50", "--json"];
    let ended = pulsegate(folder.path(), &arguments).stdout(writer).output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(141), Vec::new()));
}
