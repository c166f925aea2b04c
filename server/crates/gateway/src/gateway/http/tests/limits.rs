use std::path::Path;
use std::time::Instant;

use super::super::limits::{Addresses, Cost};
use super::*;

const BRIEF: Duration = Duration::from_millis(100);

fn per_address(change: impl FnOnce(&mut PerAddress)) -> Limits {
    let mut limits = Limits::new(false);
    change(limits.per_address.as_mut().unwrap());
    limits
}

#[test]
fn as_many_as_the_setting_says_can_load_the_page_twice_and_sign_in_at_once() {
    let (router, now, files) = ([192, 0, 2, 1].into(), Instant::now(), page_files());
    for players in [10, PLAYERS_PER_ADDRESS, 2000] {
        let limits = Limits::new(false).with_players_per_address(players);
        let mut addresses = Addresses::new(limits.per_address);
        for _ in 0..players {
            (0..7).for_each(|_| addresses.connect(router, now).unwrap());
            for (cost, count) in [(Cost::Request, 2 * (files + 5)), (Cost::SignIn, 3), (Cost::Resume, 10)] {
                (0..count).for_each(|_| addresses.spend(router, cost, now).unwrap());
            }
        }
        assert!(addresses.connect(router, now).is_err() && limits.connections_max > 10 * players as usize);
    }
    assert!(Limits::new(true).with_players_per_address(10).per_address.is_none());
}

#[test]
fn a_school_of_250_registers_and_logs_in_at_once() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = Site::with(Limits { call_wait: Duration::from_secs(60), ..Limits::new(false) });
    for call in ["register", "login"] {
        site.logic.stall();
        let visits: Vec<_> =
            (0..250).map(|pupil| site.begin(call, credentials(&format!("Pupil {pupil}"), PASSWORD))).collect();
        // The others wait at the gateway, and leave the hashing threads' queue to other addresses.
        site.logic.await_stalled(32);
        site.logic.go_on();
        visits.into_iter().for_each(|mut visit| drop(visit.page().ok()));
    }
}

#[test]
fn an_allowance_returns_with_time_and_covers_a_whole_ipv6_network() {
    let (mut addresses, now) = (Addresses::new(Limits::new(false).per_address), Instant::now());
    let mut spend_all = |from: &str, now| {
        (0..9000).take_while(|_| addresses.spend(from.parse().unwrap(), Cost::SignIn, now).is_ok()).count()
    };
    assert_eq!(["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"].map(|from| spend_all(from, now)), [1200, 0, 1200]);
    assert_eq!(["192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"].map(|from| spend_all(from, now)), [1200, 0, 1200]);
    assert_eq!(spend_all("2001:db8::1", now + Duration::from_secs(5)), 10);
}

#[test]
fn too_many_sign_ins_leave_resumes_and_pages_alone() {
    let site = Site::with(per_address(|limits| limits.sign_ins = Rate { burst: 1, every: Duration::from_secs(3600) }));
    let guest = site.post("guest", json!({})).ok();
    site.post("guest", json!({})).assert_refused(429, "too_fast");
    site.post("login", credentials("Ada", PASSWORD)).assert_refused(429, "too_fast");
    site.post("resume", json!({ "token": guest["token"] })).ok();
    assert_eq!(site.get("/").status, 200);
}

#[test]
fn a_load_test_lets_a_crowd_in_from_one_address_and_it_waits_its_turn() {
    const CROWD: usize = 250;
    let site = Site::with(Limits { pending_calls_max: 16, ..Limits::new(true) });
    site.logic.stall();
    let visits: Vec<_> = (0..CROWD).map(|_| site.begin("guest", json!({}))).collect();
    site.logic.await_stalled(16);
    site.logic.go_on();
    visits.into_iter().for_each(|mut visit| drop(visit.page().ok()));
    assert_eq!(site.door.tickets.lock().unwrap().len(), CROWD);
}

#[test]
fn an_addresss_connections_past_its_limit_are_refused_until_one_closes() {
    let site = Site::with(per_address(|limits| limits.connections_max = 2));
    let (first, _second) = (site.send_raw(""), site.send_raw(""));
    site.send_raw("").page().assert_refused(429, "too_fast");
    first.hang_up();
    wait_until(|| site.get("/healthz").status == 200);
}

#[test]
fn an_address_cannot_open_connections_without_end() {
    let site = Site::with(per_address(|limits| limits.connects = Rate { burst: 1, every: Duration::from_secs(3600) }));
    site.get("/healthz").ok();
    site.send_raw("").page().assert_refused(429, "too_fast");
}

#[test]
fn on_a_full_server_the_oldest_idler_gives_way_and_a_waiting_call_does_not() {
    let hour = Duration::from_secs(3600);
    let site = Site::with(Limits { connections_max: 3, read_wait: hour, call_wait: hour, ..Limits::new(true) });
    site.logic.stall();
    let mut calls = vec![site.begin("guest", json!({}))];
    site.logic.await_stalled(1);
    for idler in [site.send_raw(""), site.send_raw("")] {
        calls.push(site.begin("guest", json!({})));
        site.logic.await_stalled(calls.len());
        assert_eq!(idler.rest(), "");
    }
    site.send_raw("").page().assert_refused(503, "unavailable");
    site.logic.go_on();
    calls.iter_mut().for_each(|call| drop(call.page().ok()));
    site.get("/healthz").ok();
}

#[test]
fn silent_slow_and_idle_connections_are_closed() {
    let site = Site::with(Limits { read_wait: BRIEF, ..Limits::new(false) });
    assert_eq!(site.send_raw("").rest(), "");
    assert_eq!(site.send_raw("GET / HTTP/1.1\r\nhost").rest(), "");
    site.send_raw("POST /api/login HTTP/1.1\r\ncontent-length: 9\r\n\r\n{").page().assert_refused(408, "too_slow");
    assert!(site.send("GET /healthz", "", "").rest().starts_with("HTTP/1.1 200"));
}

#[test]
fn a_connection_past_its_life_ends_after_its_answer() {
    let site = Site::with(Limits { connection_life: Duration::from_secs(1), ..Limits::new(false) });
    site.logic.stall();
    let busy = site.begin("guest", json!({}));
    site.logic.await_stalled(1);
    assert_eq!(site.send_raw("").rest(), "");
    site.logic.go_on();
    let answer = busy.rest();
    assert!(answer.starts_with("HTTP/1.1 200") && answer.contains("connection: close"), "{answer}");
}

#[test]
fn garbage_and_huge_heads_are_refused() {
    let site = Site::new();
    assert_eq!(site.send_raw(b"\x16\x03\x01\x02\x00\x01\r\n\r\n").page().status, 400);
    assert_eq!(site.send("GET /", &format!("cookie: {}\r\n", "x".repeat(100_000)), "").page().status, 431);
    site.get("/healthz").ok();
}

#[test]
fn stopping_closes_idle_connections() {
    let site = Site::new();
    let mut idle = site.send("GET /healthz", "", "");
    idle.page().ok();
    site.server.stop();
    assert_eq!(idle.rest(), "");
}

/// The shell's, and those of the built-in games.
fn page_files() -> usize {
    fn count(path: &Path) -> usize {
        path.read_dir()
            .map_or(usize::from(path.is_file()), |entries| entries.map(|entry| count(&entry.unwrap().path())).sum())
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let games = root.join("games").read_dir().unwrap().map(|game| game.unwrap().path().join("page"));
    games.chain([root.join("assets/web")]).map(|folder| count(&folder)).sum()
}
