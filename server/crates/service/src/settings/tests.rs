use clap::Parser;
use tempfile::TempDir;

use super::*;

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    settings: SettingsArgs,
}

/// Paths under the file's folder, and messages about it, come back with that folder as `/etc`.
fn resolve(flags: &str, environment: &[(&str, &str)], file: impl AsRef<[u8]>) -> Result<Settings, String> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(DEFAULT_FILE);
    std::fs::write(&path, file).unwrap();
    let flags = flags.replace("/etc", folder.path().to_str().unwrap());
    let args = Command::try_parse_from(["pulsegate"].into_iter().chain(flags.split_whitespace())).unwrap().settings;
    let environment = |name: &str| environment.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
    let short = |text: &str| text.replace(folder.path().to_str().unwrap(), "/etc");
    let settings = args.resolve_from(&environment, &path).map_err(|error| short(&error.to_string()))?;
    Ok(Settings { state: short(settings.state.to_str().unwrap()).into(), ..settings })
}

#[test]
fn the_defaults_listen_on_loopback_with_limits_on() {
    let expected = Settings {
        state: "./state".into(),
        data: None,
        http: ([127, 0, 0, 1], 8080).into(),
        udp: ([127, 0, 0, 1], 8081).into(),
        public_url: None,
        allow_origin: Vec::new(),
        public_udp: None,
        lan: false,
        tls_cert: None,
        tls_key: None,
        self_signed: None,
        behind_proxy: Vec::new(),
        shards: 1,
        lane: LaneKind::Laminar,
        tick_rate: 30,
        players_per_address: pulsegate_gateway::gateway::http::PLAYERS_PER_ADDRESS,
        load_test: false,
        journal_mb: 512,
        replays_mb: 1024,
        relay: ([127, 0, 0, 1], 8082).into(),
        relay_key: "./relay.key".into(),
        cluster: None,
        role: None,
        cluster_credentials: None,
        cluster_ca: None,
        cluster_cert: None,
        cluster_key: None,
        cluster_replicas: None,
        replace_lobby: None,
        worlds_on_nodes: false,
        log: "info".into(),
        log_format: LogFormat::Text,
        hang_seconds: 30,
    };
    assert_eq!(Settings::default(), expected);
    assert_eq!(SettingsArgs::default().resolve_from(&|_| None, Path::new("no such file")).unwrap(), expected);
}

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let environment = [("PULSEGATE_SHARDS", "3"), ("PULSEGATE_TICK_RATE", "20"), ("PULSEGATE_JOURNAL_MB", "")];
    let settings = resolve("--shards 2", &environment, "shards = 4\ntick_rate = 10\njournal_mb = 7").unwrap();
    assert_eq!((settings.shards, settings.tick_rate, settings.journal_mb, settings.replays_mb), (2, 20, 7, 1024));
}

#[test]
fn public_addresses_are_taken_as_people_write_them() {
    let url = |text: &str| resolve("", &[("PULSEGATE_PUBLIC_URL", text)], "").map(|it| it.public_url.unwrap());
    assert_eq!(url(" HTTPS://Play.Example.org:443/").unwrap(), "https://play.example.org");
    assert_eq!(url("http://[2001:db8:0::1]:443").unwrap(), "http://[2001:db8::1]:443");
    for wrong in ["example.org", "ws://a.test", "https://a.test/game", "http://me@a.test", "http://[::]", "http://a;b"]
    {
        assert!(url(wrong).unwrap_err().contains("without a path"), "{wrong}");
    }
    let udp = |text: &str| resolve("", &[("PULSEGATE_PUBLIC_UDP", text)], "").map(|it| it.public_udp.unwrap());
    for right in ["play.example.org:8081", "192.0.2.1:1", "[2001:db8::1]:8081"] {
        assert_eq!(udp(right).unwrap(), right);
    }
    for wrong in ["a.test", "a.test:0", "a.test:70000", "0.0.0.0:1", "2001:db8::1", "udp://a.test:1", ":1"] {
        assert!(udp(wrong).unwrap_err().contains("a host and a port"), "{wrong}");
    }
}

#[test]
fn listening_beyond_loopback_means_tls_unless_a_proxy_is_named() {
    for (flags, speaks_tls) in [
        ("", false),
        ("--http [::1]:1 --udp 0.0.0.0:1", false),
        ("--http [::ffff:127.0.0.1]:1", false),
        ("--http 0.0.0.0:1", true),
        ("--http [::]:1", true),
        ("--http 192.0.2.1:1", true),
        ("--lan", true),
        ("--tls-cert a --tls-key b", true),
        ("--http 0.0.0.0:1 --behind-proxy 10.0.0.0/8,::1", false),
        ("--behind-proxy 10.0.0.1 --tls-cert a --tls-key b", true),
    ] {
        assert_eq!(resolve(flags, &[], "").unwrap().speaks_tls(), speaks_tls, "{flags}");
    }
}

#[test]
fn lan_widens_loopback_and_keeps_the_ports() {
    let bound = |flags| resolve(flags, &[], "").map(|it| format!("{} {}", it.http, it.udp)).unwrap();
    assert_eq!(bound("--lan"), "0.0.0.0:8080 0.0.0.0:8081");
    assert_eq!(bound("--lan --http 192.0.2.1:1 --udp [::1]:2"), "192.0.2.1:1 [::]:2");
}

#[test]
fn network_settings_that_cannot_work_are_refused() {
    for (flags, fault) in [
        ("--tls-cert a", "give both"),
        ("--lan --behind-proxy 10.0.0.1", "exclude each other"),
        ("--lan --public-url http://a.test", "must begin with https://"),
        ("--cluster nats://127.0.0.1:4222 --role rooms --tls-cert a --tls-key b", "needs public_url"),
        ("--behind-proxy 0.0.0.0/0", "any client could claim"),
        ("--behind-proxy true", "addresses or ranges"),
    ] {
        assert!(resolve(flags, &[], "").unwrap_err().contains(fault), "{flags}");
    }
}

#[test]
fn either_lane_can_be_chosen() {
    for lane in LaneKind::ALL {
        assert_eq!(resolve(&format!("--lane {}", lane.name()), &[], "").unwrap().lane, lane);
    }
}

#[test]
fn the_load_test_switch_goes_both_ways() {
    assert!(resolve("--load-test", &[], "").unwrap().load_test);
    assert!(resolve("", &[("PULSEGATE_LOAD_TEST", "1")], "").unwrap().load_test);
    assert!(!resolve("--load-test=false", &[], "load_test = true").unwrap().load_test);
}

#[test]
fn a_path_in_the_file_starts_from_the_files_folder() {
    assert_eq!(resolve("", &[], "state = 'saves'").unwrap().state, Path::new("/etc/saves"));
    assert_eq!(resolve("--state saves", &[], "").unwrap().state, Path::new("saves"));
}

#[test]
fn every_fault_is_reported_with_its_place() {
    let file = "# Ours.\ntick-rate = 20\njournal_mb = -1\ncolour = 'red'\nrelay = '0.0.0.0:1'\n";
    let faults = resolve("--http 8080 --lane tcp", &[("PULSEGATE_TICK_RATE", "61"), ("PULSEGATE_LOG", "inof")], file);
    let faults = faults.unwrap_err();
    let expected = [
        "/etc/pulsegate.toml:4: colour: unknown setting; the settings are state, data,",
        "/etc/pulsegate.toml:2: tick-rate: unknown setting; did you mean tick_rate?",
        "--http: expected an IP address and a port",
        "--lane: expected laminar or renet",
        "PULSEGATE_TICK_RATE: expected a whole number from 10 to 60, not \"61\"",
        "/etc/pulsegate.toml:3: journal_mb: expected a whole number from 1 to",
        "/etc/pulsegate.toml:5: relay: expected a loopback address",
        "PULSEGATE_LOG: expected off, error,",
    ];
    assert_eq!(faults.lines().count(), expected.len(), "{faults}");
    assert!(faults.lines().zip(expected).all(|(line, start)| line.starts_with(start)), "{faults}");
}

#[test]
fn a_file_from_a_windows_editor_works_or_is_named() {
    let settings = resolve("", &[], "\u{FEFF}shards = 2\r\nhttp = \"localhost:0\"\r\n").unwrap();
    assert_eq!((settings.shards, settings.http), (2, ([127, 0, 0, 1], 0).into()));
    let utf16: Vec<_> = "\u{FEFF}shards = 2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(resolve("", &[], utf16).unwrap_err().contains("UTF-8"));
}

#[test]
fn a_missing_or_broken_file_is_named() {
    assert!(resolve("--config /etc/other.toml", &[], "").unwrap_err().starts_with("/etc/other.toml: "));
    assert!(resolve("", &[], "\nshards = ").unwrap_err().contains("line 2"));
    assert!(resolve("", &[], "[server]\nshards = 2").unwrap_err().contains("line 1: server is a section"));
}

#[test]
fn the_manual_lists_every_setting() {
    let manual = include_str!("../../../../../docs/operators/settings.md");
    for key in KEYS {
        assert!(manual.contains(&format!("| `{key}` |")), "{key}");
    }
}

#[test]
fn allowed_origins_are_spelled_as_browsers_do_however_they_are_given() {
    let expected = ["https://game.test", "https://*.itch.test:8443", "capacitor://localhost"];
    let flags = "--allow-origin HTTPS://Game.test:443/ https://*.itch.test:8443 --allow-origin capacitor://localhost";
    assert_eq!(resolve(flags, &[], "").unwrap().allow_origin, expected);
    assert_eq!(resolve("", &[], format!("allow_origin = {expected:?}")).unwrap().allow_origin, expected);
    assert_eq!(resolve("", &[("PULSEGATE_ALLOW_ORIGIN", &expected.join(", "))], "").unwrap().allow_origin, expected);
    for wrong in ["game.test", "https://game.test/play", "https://game*.test", "https://*", "*://game.test", "null"] {
        assert!(resolve(&format!("--allow-origin {wrong}"), &[], "").unwrap_err().contains("is no origin"), "{wrong}");
    }
}
