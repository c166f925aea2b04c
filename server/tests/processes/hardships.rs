//! What an operating system and an operator do to a server: logs that fail, hang-ups, and files that go.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Command;

use pulsegate_client::{Client, Options, Server};
use pulsegate_shared::protocol::AccountId;
use serde_json::json;
use tempfile::TempDir;

use crate::admin::Admin;
use crate::process::{Process, pulsegate, wait_until};
use crate::{FREE_PORTS, run};

fn address(server: &Process) -> Server {
    Server::new(&server.address("http")).unwrap()
}

/// Its id and token.
fn new_guest(server: &Process) -> (AccountId, String) {
    let guest = Client::guest(&address(server), Options::default()).unwrap();
    (guest.connection().account().id, guest.connection().token().into())
}

fn see_ticks(server: &Process) {
    let before = server.metric("pulsegate_tick_seconds_count");
    wait_until("ticks", || server.metric("pulsegate_tick_seconds_count") > before + 5.0);
}

fn stop(mut server: Process) {
    server.signal("TERM");
    assert!(server.wait().success());
}

fn remove_files(folder: &Path, prefix: &str) {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let doomed: Vec<_> = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix)).collect();
    assert!(!doomed.is_empty());
    doomed.iter().for_each(|entry| fs::remove_file(entry.path()).unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_on_a_full_disk_or_a_closed_pipe_stops_nothing() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    for log in [std::process::Stdio::from(full), std::io::pipe().unwrap().1.into()] {
        let folder = TempDir::new().unwrap();
        let server = Process::start_with(pulsegate(folder.path(), &FREE_PORTS).stderr(log));
        Admin::new(folder.path(), &server).call("server/announce", json!({ "text": "This is logged." }));
        see_ticks(&server);
        stop(server);
    }
}

#[test]
fn a_log_that_nobody_reads_holds_up_no_tick_and_its_lines_come_later() {
    let (folder, (reader, writer)) = (TempDir::new().unwrap(), std::io::pipe().unwrap());
    let server = Process::start_with(pulsegate(folder.path(), &FREE_PORTS).stderr(writer));
    let admin = Admin::new(folder.path(), &server);
    // Twice what a pipe holds.
    for _ in 0..120 {
        admin.call("server/announce", json!({ "text": "\u{1f600}".repeat(280) }));
    }
    see_ticks(&server);
    server.signal("TERM");
    assert_eq!(BufReader::new(reader).lines().filter(|line| line.as_ref().unwrap().contains("announce")).count(), 120);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_stops_the_server_cleanly_unless_it_runs_under_nohup() {
    let folder = TempDir::new().unwrap();
    let mut nohup = Command::new("nohup");
    let server = Process::start_with(nohup.arg(env!("CARGO_BIN_EXE_pulsegate")).args(FREE_PORTS).current_dir(&folder));
    server.signal("HUP");
    see_ticks(&server);
    stop(server);

    // This test may run under nohup itself.
    let mut plain = Command::new("env");
    plain.args(["--default-signal=HUP", env!("CARGO_BIN_EXE_pulsegate")]);
    let mut server = Process::start_with(plain.args(FREE_PORTS).current_dir(&folder));
    server.signal("HUP");
    assert!(server.wait().success());
}

#[test]
fn the_journal_and_the_database_are_written_anew_when_they_are_removed_under_a_running_server() {
    let folder = TempDir::new().unwrap();
    let (state, server) = (folder.path().join("state"), Process::start(folder.path(), &FREE_PORTS));
    wait_until("a galaxy", || server.metric("pulsegate_persistent_rooms") == 1.0);
    let (_, token) = new_guest(&server);

    server.signal("STOP");
    remove_files(&state.join("journal"), "");
    let (copied, output) = run(folder.path(), &["backup", "copy"]);
    assert!(!copied && output.contains("the journal is missing") && !folder.path().join("copy").exists(), "{output}");
    fs::remove_dir_all(&state).unwrap();
    server.signal("CONT");
    wait_until("a backup", || run(folder.path(), &["backup", "copy"]).0);
    assert!(run(folder.path(), &FREE_PORTS).1.contains("another Pulsegate server is using it"));
    remove_files(&state, "pulsegate.db");
    stop(server);

    for state in ["state", "copy"] {
        let server = Process::start(folder.path(), &[&["--state", state][..], &FREE_PORTS].concat());
        assert_eq!(server.metric("pulsegate_persistent_rooms"), 1.0);
        assert!(Client::resume(&address(&server), Options::default(), &token).is_ok(), "{state}");
    }
}

#[test]
fn after_a_kill_a_database_without_its_log_is_refused_and_once_that_is_accepted_no_id_comes_again() {
    let folder = TempDir::new().unwrap();
    stop(Process::start(folder.path(), &FREE_PORTS));
    let server = Process::start(folder.path(), &FREE_PORTS);
    let (forgotten, _) = new_guest(&server);
    see_ticks(&server);
    assert!(run(folder.path(), &["accept-loss"]).1.contains("another Pulsegate server is using it"));
    drop(server);
    remove_files(&folder.path().join("state"), "pulsegate.db-wal");

    let (started, output) = run(folder.path(), &FREE_PORTS);
    assert!(!started && output.contains("database is behind") && output.contains("accept-loss"), "{output}");
    assert_eq!(run(folder.path(), &FREE_PORTS).1, output, "a refused start writes nothing");
    assert!(run(folder.path(), &["accept-loss"]).1.starts_with("accepted: the database is behind"));
    assert!(new_guest(&Process::start(folder.path(), &FREE_PORTS)).0 > forgotten);
}
