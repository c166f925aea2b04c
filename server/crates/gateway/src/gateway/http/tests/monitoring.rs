use super::*;

/// As from this machine, unless `headers` say otherwise.
fn ask(site: &Site, path: &str, host: &str, headers: &str) -> Page {
    site.send_raw(format!("GET {path} HTTP/1.1\r\nhost: {host}\r\n{headers}\r\n")).page()
}

fn bearer(token: &str) -> String {
    format!("authorization: Bearer {token}\r\n")
}

#[test]
fn metrics_and_the_reasons_for_bad_health_are_for_this_machine_or_a_token() {
    let site = Site::new();
    site.logic.problems.lock().unwrap().push("/srv/state is full".into());
    for (host, headers, may_read) in [
        ("127.0.0.1:8080", "", true),
        ("[::1]:8080", "", true),
        ("localhost", "", true),
        ("game.test", "", false),
        ("localhost.game.test", "", false),
        ("localhost", "x-real-ip: 192.0.2.1\r\n", false),
        ("game.test", &bearer("unknown"), false),
        ("game.test", &bearer("designer"), false),
        ("game.test", &bearer("metrics"), true),
        ("game.test", &bearer("operator"), true),
    ] {
        assert_eq!(ask(&site, "/metrics", host, headers).status, if may_read { 200 } else { 401 }, "{host} {headers}");
        for path in ["/livez", "/readyz", "/healthz"] {
            let page = ask(&site, path, host, headers);
            assert_eq!((page.status, page.body.contains("/srv/state")), (503, may_read), "{path} {host} {headers}");
        }
    }
}

#[test]
fn a_scrapers_token_outlasts_the_logic_and_no_other_does() {
    let site = Site::with(Limits { probe_wait: Duration::from_millis(300), ..Limits::new(false) });
    let scrape = |token| ask(&site, "/metrics", "game.test", &bearer(token));
    wait_until(|| scrape("metrics").body.contains("pulsegate_logic_up 1\n"));
    site.logic.stall();
    assert!(scrape("metrics").body.contains("pulsegate_logic_up 0\n"));
    scrape("unknown").assert_refused(503, "unavailable");
}
