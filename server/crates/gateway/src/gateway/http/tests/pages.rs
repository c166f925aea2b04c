use super::*;

#[test]
fn the_client_is_served_under_a_content_security_policy_and_revalidated() {
    let site = Site::new();
    let index = site.get("/?from=friend");
    assert_eq!((index.status, index.header("content-type")), (200, Some("text/html; charset=utf-8")));
    assert_eq!(index.body, include_str!("../../../../../../../assets/web/index.html"));
    assert!(index.header("content-security-policy").unwrap().starts_with("default-src 'none'; script-src 'self';"));
    assert_eq!(index.header("x-content-type-options"), Some("nosniff"));
    assert_eq!(site.get("/main.js").header("content-type"), Some("text/javascript; charset=utf-8"));
    let held = format!("if-none-match: {}\r\n", index.header("etag").unwrap());
    assert_eq!(["GET /", "GET /main.js"].map(|line| site.send(line, &held, "").page().status), [304, 200]);
}

#[test]
fn unknown_paths_and_methods_are_refused() {
    let site = Site::new();
    for path in ["/missing.js", "/api/missing", "/../../Cargo.toml", "/%2e%2e/data/tanks/rules.toml"] {
        site.get(path).assert_refused(404, "not_found");
    }
    site.get("/api/guest").assert_refused(405, "wrong_method");
    site.send("POST /", "", "").page().assert_refused(405, "wrong_method");
}

#[test]
fn pages_of_other_sites_can_neither_call_nor_connect() {
    let site = Site::new();
    for origin in ["https://other.test", "http://game.test:81", "http://game.test.other.test", "null"] {
        let origin = format!("origin: {origin}\r\n");
        site.send("POST /api/guest", &origin, "").page().assert_refused(403, "cross_origin");
        site.send("GET /ws", &(origin + UPGRADE), "").page().assert_refused(403, "cross_origin");
    }
}

#[test]
fn allowed_origins_sign_in_and_connect_after_a_preflight_but_never_reach_the_console() {
    let patterns = vec!["https://studio.test".into(), "https://*.itch.test".into()];
    let origins = super::super::AllowedOrigins { patterns, loopback: true };
    let site = Site::exposed(Limits::new(false), Exposure { origins, ..Exposure::default() });
    let allowed = ["https://studio.test", "https://html.itch.test", "http://localhost:5173", "http://[::1]:3000"];
    let others =
        ["http://studio.test", "https://studio.test:8", "https://xitch.test", "http://localhost.other.test", "null"];
    for origin in allowed.into_iter().chain(others) {
        let (from, is_allowed) = (format!("origin: {origin}\r\n"), allowed.contains(&origin));
        let asking =
            format!("{from}access-control-request-method: POST\r\naccess-control-request-headers: content-type\r\n");
        let [preflight, guest] = [("OPTIONS /api/guest", &asking), ("POST /api/guest", &from)]
            .map(|(line, headers)| site.send(line, headers, "").page());
        assert_eq!([preflight.status, guest.status], if is_allowed { [204, 200] } else { [403, 403] }, "{origin}");
        assert_eq!(preflight.header("access-control-allow-headers"), is_allowed.then_some("content-type"));
        for answer in [preflight, guest] {
            assert_eq!(answer.header("access-control-allow-origin"), is_allowed.then_some(origin));
        }
        assert_eq!(
            site.send("GET /ws", &(from.clone() + UPGRADE), "").page().status,
            if is_allowed { 101 } else { 403 }
        );
        let console = site.send(&format!("POST {}rooms", super::super::console::PREFIX), &from, "{}").page();
        console.assert_refused(403, "cross_origin");
        assert_eq!(console.header("access-control-allow-origin"), None);
    }
}

#[test]
fn a_name_that_nobody_vouches_for_cannot_be_pointed_at_a_plain_server() {
    let public_url = Some("https://play.test".into());
    let site = Site::exposed(Limits::new(false), Exposure { public_url, ..Exposure::default() });
    for (origin, host, status) in [
        ("http://LOCALHOST:8080", "localhost:8080", 200),
        ("http://127.0.0.1:8080", "127.0.0.1:8080", 200),
        ("http://[::1]:8080", "[::1]:8080", 200),
        ("https://play.test", "127.0.0.1:8080", 200),
        ("http://localhost:3000", "localhost:8080", 403),
        ("http://rebound.test:8080", "rebound.test:8080", 403),
        ("http://localhost.rebound.test", "localhost.rebound.test", 403),
    ] {
        let call = format!("POST /api/guest HTTP/1.1\r\nhost: {host}\r\norigin: {origin}\r\n\r\n");
        assert_eq!(site.send_raw(call).page().status, status, "{origin}");
    }
}

#[test]
fn an_upgraded_socket_goes_to_the_door_with_what_came_behind_the_request() {
    let site = Site::new();
    site.get("/ws").assert_refused(400, "malformed");
    let mut visit = site.send_raw(format!("GET /ws HTTP/1.1\r\nhost: game.test\r\n{UPGRADE}\r\nearly"));
    let page = visit.page();
    assert_eq!((page.status, page.header("sec-websocket-accept")), (101, Some("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")));
    wait_until(|| !site.door.sockets.lock().unwrap().is_empty());
    let Arrival { mut stream, already_read, .. } = site.door.sockets.lock().unwrap().remove(0);
    assert_eq!(already_read, b"early");
    assert_eq!(stream.read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    stream.write_all(b"from the door").unwrap();
    drop(stream);
    assert_eq!(visit.rest(), "from the door");
}

#[test]
fn health_and_metrics_pass_on_the_logics() {
    let site = Site::new();
    assert_eq!(site.get("/healthz").ok(), json!({ "ok": true, "problems": [] }));
    site.logic.problems.lock().unwrap().push("the disk is full".into());
    let sick = site.get("/healthz");
    assert_eq!((sick.status, &*sick.body), (503, r#"{"ok":false,"problems":["the disk is full"]}"#));
    let metrics = site.get("/metrics").body;
    assert!(metrics.ends_with("rooms 3\n# EOF\n") && metrics.matches("# EOF").count() == 1, "{metrics}");
}

#[test]
fn a_stuck_logic_fails_health_and_leaves_the_gateways_metrics() {
    let site = Site::with(Limits { probe_wait: Duration::from_millis(50), ..Limits::new(false) });
    site.logic.stall();
    let sick = site.get("/healthz");
    assert!(sick.status == 503 && sick.body.contains("the logic does not answer"));
    site.get("/missing");
    assert!(site.get("/metrics").body.ends_with("pulsegate_http_refusals_total{code=\"not_found\"} 1\n# EOF\n"));
}
