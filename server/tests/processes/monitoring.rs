//! Metrics, logs and liveness, as a supervisor meets them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::process::Command;

use pulsegate::settings::Settings;
use pulsegate_client::{Client, Options, Server};
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::{self, Envelope, LOBBY, encode};
use pulsegate_tests::toy::{Hang, SeatBot, Toy};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::admin::Admin;
use crate::process::{Process, pulsegate, wait_until};
use crate::{FREE_PORTS, run};

fn guest_of(server: &Process) -> Client {
    Client::guest(&Server::new(&server.address("http")).unwrap(), Options::default()).unwrap()
}

#[test]
fn every_metric_is_in_the_manual_and_no_caller_can_add_a_series() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &FREE_PORTS);
    let mut guest = guest_of(&server);
    let mut series_after = |names: std::ops::Range<u32>| {
        for name in names.map(|number| format!("made_up_{number}")) {
            assert_eq!(server.get(&format!("/{name}")).0, 404);
            let command = name.clone().into();
            guest
                .session_mut()
                .request_encoded(LOBBY, |id| encode(&Envelope { module: 1, area: LOBBY, command, message: (), id }));
            assert!(guest.call(LOBBY, &Play { mode: name, map: None }).is_err());
        }
        wait_until("the counts", || server.get("/metrics").1.contains("pulsegate_refusals_total{code=\"not_found\"}"));
        let text = server.get("/metrics").1;
        let series = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.rsplit_once(' '));
        (series.map(|(name, _)| name.to_owned()).collect::<BTreeSet<_>>(), text)
    };
    let ((few, _), (many, text)) = (series_after(0..1), series_after(1..20));
    assert!(!text.contains("made_up") && many.len() < few.len() + 5, "{:?}", many.difference(&few));
    let manual = include_str!("../../../docs/operators/monitoring.md");
    for (name, kind) in text.lines().filter_map(|line| line.strip_prefix("# TYPE pulsegate_")?.split_once(' ')) {
        let suffix =
            [("counter", "_total"), ("info", "_info")].iter().find(|(of, _)| *of == kind).map_or("", |it| it.1);
        assert!(manual.contains(&format!("`{name}{suffix}`")), "pulsegate_{name}{suffix} is not in the manual");
    }
}

#[test]
fn a_json_log_has_an_object_on_every_line_and_no_token() {
    let folder = TempDir::new().unwrap();
    let (path, arguments) = (folder.path().join("log"), [&["--log-format", "json"][..], &FREE_PORTS].concat());
    let mut server = Process::start_with(pulsegate(folder.path(), &arguments).stderr(File::create(&path).unwrap()));
    let admin = Admin::new(folder.path(), &server);
    let token = admin.call("tokens/rotate", json!({ "role": "metrics" }))["token"].take();
    let (_, second_server) = run(folder.path(), &arguments);
    assert!(run(folder.path(), &["drain", "--reason", "Two\n\"lines\""]).0 && server.wait().success());

    let log = fs::read_to_string(path).unwrap() + &second_server;
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
    assert!(
        lines.iter().all(|line| ["timestamp", "level", "message"].iter().all(|key| line[key].is_string())),
        "{log}"
    );
    assert!(lines.iter().any(|line| line["action"] == "server/drain" && line["actor"] == "command line"), "{log}");
    assert!(lines.last().unwrap()["message"].as_str().unwrap().contains("another Pulsegate server"), "{log}");
    assert!(!log.contains(&admin.token) && !log.contains(token.as_str().unwrap()));
}

/// No built-in game hangs, so a test starts itself again as the server, with a mode that does. In that process this
/// serves, and gives nothing.
fn toy_server(test: &'static str) -> Option<impl Fn(&str) -> Command> {
    const AS_SERVER: &str = "SERVE_THE_TOY_WITH_HANG_SECONDS";
    if let Ok(seconds) = std::env::var(AS_SERVER) {
        let any_port = "127.0.0.1:0".parse().unwrap();
        let settings =
            Settings { http: any_port, udp: any_port, hang_seconds: seconds.parse().unwrap(), ..Settings::default() };
        pulsegate::cli::serve::run(&pulsegate::modes::lobby().with::<Toy<1, false>>(), &settings).unwrap();
        return None;
    }
    let folder = TempDir::new().unwrap();
    let lobby_data = folder.path().join("assets/data/lobby");
    fs::create_dir_all(&lobby_data).unwrap();
    fs::write(lobby_data.join("rules.toml"), pulsegate::modes::built_in_data().get("lobby/rules.toml").unwrap())
        .unwrap();
    Some(move |hang_seconds: &str| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([test, "--quiet", "--nocapture"]);
        command.env(AS_SERVER, hang_seconds).current_dir(folder.path());
        command
    })
}

/// A new guest sends the request to a toy room, and does not wait for the answer.
fn ask_toy(server: &Process, request: &impl protocol::Command) -> Client {
    let mut guest = guest_of(server);
    let area = guest.call(LOBBY, &Play { mode: "toy".into(), map: Some("b".into()) }).unwrap().area;
    wait_until("a seat", || guest.tick().is_ok() && guest.session().frame().is_some());
    guest.session_mut().request(area, request);
    guest
}

#[test]
fn a_bot_that_never_returns_ends_the_process_once_and_its_match_goes_on_without_bots() {
    let Some(toy_server) = toy_server("a_bot_that_never_returns") else { return };
    let mut server = Process::start_with(&mut toy_server("2"));
    let mut guest = ask_toy(&server, &SeatBot {});
    wait_until("the process to end itself", || {
        _ = guest.tick();
        server.child.try_wait().unwrap().is_some()
    });
    let server = Process::start_with(&mut toy_server("0"));
    let (status, health) = server.get("/healthz");
    assert!(status == 503 && health.contains("bots of toy have stood idle"), "{health}");
    wait_until("ticks", || server.metric("pulsegate_tick_seconds_count") > 10.0);
    assert_eq!([server.metric("pulsegate_matches"), server.metric("pulsegate_matches_voided_total")], [1.0, 0.0]);
}

#[test]
fn a_rule_that_never_returns_fails_liveness_and_restarts_void_its_match() {
    let Some(toy_server) = toy_server("a_rule_that_never_returns") else { return };
    let ask_to_hang = |server: &Process| ask_toy(server, &Hang {});

    let server = Process::start_with(&mut toy_server("0"));
    assert_eq!(server.get("/livez").0, 200);
    let mut guest = ask_to_hang(&server);
    wait_until("liveness to fail", || {
        _ = guest.tick();
        server.get("/livez").0 == 503
    });
    assert!(server.get("/readyz").1.contains("ticks have stopped"));
    assert_eq!(server.metric("pulsegate_ready"), 0.0);
    drop(server);

    for _ in 0..3 {
        assert_eq!(Process::spawn(&mut toy_server("2")).wait().code(), Some(70));
    }
    let mut server = Process::start_with(&mut toy_server("3"));
    assert_eq!(server.metric("pulsegate_matches_voided_total"), 1.0);
    let mut guest = ask_to_hang(&server);
    wait_until("the process to end itself", || {
        _ = guest.tick();
        server.child.try_wait().unwrap().is_some()
    });
    assert_eq!(server.wait().code(), Some(70));
}
