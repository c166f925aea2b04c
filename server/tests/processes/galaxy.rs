//! The galaxy's commands, and an epoch under real kills.

use std::collections::BTreeSet;
use std::process::Stdio;

use pulsegate::journal::{Folder, read_tail};
use pulsegate_tests::set;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Process, pulsegate, wait_until};
use crate::{FREE_PORTS, assert_verifies, folder, run, saved_results};

const GENERATE: [&str; 6] = ["galaxy", "generate", "--seed", "7", "--stars", "300"];

/// Its sprint has epochs of 10 seconds. A sprint checks each second that money and goods are conserved.
fn short_sprint() -> TempDir {
    const SPRINT: &str = "galaxy/maps/sprint.toml";
    let (folder, mut files) = (folder(10), pulsegate::modes::built_in_data());
    set(&mut files, SPRINT, "epoch_seconds", 10);
    set(&mut files, SPRINT, "cycle_seconds", 0.2);
    std::fs::write(folder.path().join("assets/data").join(SPRINT), files.get(SPRINT).unwrap()).unwrap();
    folder
}

#[test]
fn generate_prints_a_galaxy_or_draws_it_or_says_why_not() {
    let folder = TempDir::new().unwrap();
    let generate = |more: &[&str]| run(folder.path(), &[&GENERATE[..], more].concat());
    let (succeeded, printed) = generate(&["--json"]);
    assert!(succeeded && printed == generate(&["--json"]).1 && printed != generate(&["--json", "--arms", "2"]).1);
    let report: Value = serde_json::from_str(&printed).unwrap();
    let [stars, links]: [Vec<(i64, i64)>; 2] =
        ["stars", "links"].map(|name| serde_json::from_value(report[name].clone()).unwrap());
    let linked: BTreeSet<i64> = links.iter().flat_map(|&(one, other)| [one, other]).collect();
    assert_eq!((stars.len(), linked, &report["min_distance"]), (300, (0..300).collect(), &json!(25)));

    assert!(generate(&["--svg", "iron.svg", "--layer", "iron"]).0);
    let picture = std::fs::read_to_string(folder.path().join("iron.svg")).unwrap();
    assert!(picture.starts_with("<svg") && picture.contains("300 stars") && picture.contains("iron"));

    for (flags, reason) in [
        (&["--radius", "50", "--svg", "none.svg"][..], "300 stars cannot fit 25 apart"),
        (&["--svg", "none.svg", "--layer", "gold"], "there is no layer `gold`"),
        (&["--twist", "NaN"], "it is not from -100 to 100"),
    ] {
        let (succeeded, printed) = generate(flags);
        assert!(!succeeded && printed.contains(reason) && !folder.path().join("none.svg").exists(), "{printed}");
    }
}

#[test]
fn simulate_counts_epochs_as_neither_wins_nor_draws() {
    let folder = short_sprint();
    let (succeeded, printed) = run(folder.path(), &["simulate", "--mode", "galaxy", "--replays", "replays", "--json"]);
    assert!(succeeded, "{printed}");
    let report: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!([&report["matches"], &report["wins"], &report["draws"]], [&json!(1), &json!([]), &json!(0)]);
    assert_verifies(folder.path(), "replays/galaxy-0-000001.replay");
}

#[test]
fn an_epoch_adds_up_and_reaches_its_reset_while_the_server_is_killed_again_and_again() {
    let (folder, common) = (short_sprint(), ["--load-test", "--tick-rate", "10"]);
    let mut server = Process::start(folder.path(), &[&FREE_PORTS[..], &common].concat());
    let (http, udp) = (server.address("http").replace("http://", ""), server.address("udp"));
    let mut bots = pulsegate(folder.path(), &["bots", "--mode", "galaxy", "--map", "sprint", "--players", "3"]);
    let _bots =
        Process::spawn(bots.args(["--seconds", "600", "--server", &server.address("http")]).stderr(Stdio::null()));
    let (state, mut kills) = (folder.path().join("state"), 0);
    // Area 1 is the universe. The sprint's first epoch is its result.
    let sprint_tick = || {
        let journal = read_tail(&Folder(state.clone())).ok()?;
        journal.reading.live.get(&2)?.last().map(|span| span.last_tick())
    };
    while saved_results(&state) == 0 {
        wait_until("the sprint to go on", || sprint_tick() > Some(25 * (kills + 1)) || saved_results(&state) > 0);
        drop(server);
        server = Process::start(folder.path(), &[&["--http", &http, "--udp", &udp][..], &common].concat());
        kills += 1;
    }
    server.signal("TERM");
    assert!(server.wait().success() && kills >= 2 && saved_results(&state) == 1, "{kills} kills");
    assert_verifies(folder.path(), "state");
    let (_, shown) = run(folder.path(), &["replay", "show", "state", "--area", "2"]);
    assert!(shown.contains("galaxy.hall_of_fame") && shown.contains("Venture "), "{shown}");
}
