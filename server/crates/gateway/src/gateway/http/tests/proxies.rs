use super::*;

fn behind(ranges: &str, limits: Limits) -> Site {
    let proxies = Proxies(ranges.split(',').map(|range| range.parse().unwrap()).collect());
    Site::exposed(limits, Exposure { proxies, ..Exposure::default() })
}

fn forwarded(lists: &str) -> String {
    lists.split('|').map(|list| format!("x-forwarded-for: {list}\r\n")).collect()
}

fn address_seen(site: &Site, headers: &str) -> String {
    site.send("POST /api/guest", headers, "").page().ok();
    site.door.ticketed_from.lock().unwrap().pop().unwrap().to_string()
}

#[test]
fn the_sender_is_the_last_address_that_is_no_proxys() {
    let site = behind("127.0.0.1/32,10.0.0.0/8", Limits::new(false));
    for (lists, sender) in [
        ("192.0.2.1", "192.0.2.1"),
        ("198.51.100.9, 192.0.2.1", "192.0.2.1"),
        ("198.51.100.9|192.0.2.1,10.0.0.7", "192.0.2.1"),
        ("nonsense é, 192.0.2.1:4711", "192.0.2.1"),
        ("[2001:db8::1]:4711", "2001:db8::1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("198.51.100.9, unknown, 10.0.0.7", "10.0.0.7"),
        ("", "127.0.0.1"),
    ] {
        assert_eq!(address_seen(&site, &forwarded(lists)), sender, "{lists}");
    }
    assert_eq!(address_seen(&site, "forwarded: for=192.0.2.1\r\nx-real-ip: 192.0.2.1\r\n"), "127.0.0.1");
}

#[test]
fn the_header_is_ignored_from_anyone_else() {
    assert_eq!(address_seen(&Site::new(), &forwarded("192.0.2.1")), "127.0.0.1");
}

#[test]
fn past_the_proxy_plain_http_gets_health_and_nothing_else() {
    let site = behind("10.0.0.0/8", Limits::new(false));
    for line in ["POST /api/register", "POST /api/guest", "POST /api/console/status/now", "GET /", "GET /ws"] {
        let body = credentials("Ada", PASSWORD).to_string();
        site.send(line, &forwarded("10.0.0.1"), &body).page().assert_refused(400, "needs_tls");
    }
    assert_eq!(site.get("/readyz").ok(), json!({ "ok": true }));
    assert_eq!(site.send("GET /metrics", "authorization: Bearer metrics\r\n", "").page().status, 200);
}

#[test]
fn a_proxy_that_adds_no_header_does_not_open_the_metrics() {
    let public_url = Some("https://play.test".into());
    let named = Site::exposed(Limits::new(false), Exposure { public_url, ..Exposure::default() });
    for (site, version) in [(behind("127.0.0.1/32", Limits::new(false)), "1.1"), (named, "1.1"), (Site::new(), "1.0")] {
        let ask = |path| site.send_raw(format!("GET {path} HTTP/{version}\r\nhost: 127.0.0.1:8080\r\n\r\n")).page();
        ask("/metrics").assert_refused(401, "bad_token");
        assert_eq!(ask("/healthz").ok(), json!({ "ok": true }));
    }
}

#[test]
fn a_stranger_behind_the_same_proxy_cannot_lock_the_owner_out() {
    let site = behind("127.0.0.1/32", Limits::new(false));
    site.post("register", credentials("Ada", PASSWORD)).ok();
    let login = |from, password| {
        site.send("POST /api/login", &forwarded(from), &credentials("Ada", password).to_string()).page()
    };
    (0..10).for_each(|_| login("192.0.2.66", "wrong").assert_refused(401, "wrong_credentials"));
    login("192.0.2.1, 192.0.2.66", "wrong").assert_refused(429, "too_fast");
    login("192.0.2.1", PASSWORD).ok();
}

#[test]
fn a_proxy_has_no_limit_on_connections_and_its_websockets_are_their_players() {
    let mut limits = Limits::new(false);
    limits.per_address.as_mut().unwrap().connections_max = 1;
    let site = behind("127.0.0.1/32", limits);
    let _idle = site.send_raw("");
    let headers = forwarded("192.0.2.1") + "origin: https://game.test\r\n" + UPGRADE;
    assert_eq!(site.send("GET /ws", &headers, "").page().status, 101);
    wait_until(|| !site.door.sockets.lock().unwrap().is_empty());
    assert_eq!(site.door.sockets.lock().unwrap()[0].from.to_string(), "192.0.2.1");
}
