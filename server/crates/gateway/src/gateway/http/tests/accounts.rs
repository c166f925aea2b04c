use super::*;

#[test]
fn an_account_lives_from_guest_to_deletion() {
    let site = Site::new();
    let guest = site.send("POST /api/guest", "", "").page();
    assert_eq!(guest.header("cache-control"), Some("no-store"));
    assert_eq!((&guest.ok()["account"]["guest"], &guest.ok()["ticket"]["link"]), (&json!(true), &json!(1)));

    let member =
        site.post("register", json!({ "name": "Ada", "password": PASSWORD, "token": guest.ok()["token"] })).ok();
    assert_eq!(member["account"], json!({ "id": 1, "name": "Ada", "guest": false, "session": 2 }));
    site.post("register", credentials("ADA", PASSWORD)).assert_refused(409, "name_taken");
    let resume = json!({ "token": member["token"], "session": 2 });
    assert_eq!(site.post("resume", resume.clone()).ok()["account"], member["account"]);

    let token = &site.post("login", credentials("ada", PASSWORD)).ok()["token"];
    site.post("resume", resume.clone()).assert_refused(409, "superseded");
    let change = json!({ "token": token, "password": PASSWORD, "new_password": "battery staple" });
    assert_eq!(site.post("password", change).ok(), json!({}));
    site.post("resume", resume).assert_refused(401, "bad_token");
    assert!(site.door.signed_out.lock().unwrap().is_empty());

    site.post("delete", json!({ "token": token })).assert_refused(401, "wrong_credentials");
    site.post("delete", json!({ "token": token, "password": "battery staple" })).ok();
    assert_eq!(*site.door.signed_out.lock().unwrap(), [1]);
    site.post("login", credentials("Ada", "battery staple")).assert_refused(401, "wrong_credentials");
}

#[test]
fn leaving_in_mid_login_displaces_nobody() {
    let site = Site::new();
    let member = site.post("register", credentials("Ada", PASSWORD)).ok();
    site.logic.stall();
    let leaving = site.begin("login", credentials("Ada", PASSWORD));
    site.logic.await_stalled(1);
    leaving.hang_up();

    let (call, reply) = site.logic.stalled.lock().unwrap().take().unwrap().remove(0);
    let (answer, answered) = std::sync::mpsc::channel();
    site.logic.call(call, Box::new(move |checked| answer.send(checked).unwrap()));
    reply(answered.recv().unwrap());
    site.get("/healthz").ok();
    site.post("resume", json!({ "token": member["token"], "session": 1 })).ok();
    assert_eq!(site.door.tickets.lock().unwrap().iter().map(|who| who.session).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn a_logout_ends_the_link_even_if_its_caller_has_left() {
    let site = Site::new();
    let member = site.post("register", credentials("Ada", PASSWORD)).ok();
    site.logic.stall();
    let leaving = site.begin("logout", json!({ "token": member["token"] }));
    site.logic.await_stalled(1);
    leaving.hang_up();
    site.logic.go_on();
    wait_until(|| *site.door.signed_out.lock().unwrap() == [1]);
}

#[test]
fn a_full_server_creates_no_accounts() {
    let site = Site::new();
    *site.door.refusal.lock().unwrap() = Some(Refusal::new(Refusal::FULL, "Full."));
    site.post("guest", json!({})).assert_refused(429, "full");
    site.post("register", credentials("Ada", PASSWORD)).assert_refused(429, "full");
    *site.door.refusal.lock().unwrap() = None;
    assert_eq!(site.post("guest", json!({})).ok()["account"]["id"], 1);
}

#[test]
fn bad_bodies_are_refused_with_a_reason_and_counted() {
    let site = Site::new();
    let post = |body: &str| site.send("POST /api/register", "", body).page();
    for body in ["", "name=Ada", "{\"name\":\"Ada\"}", "{\"name\":1,\"password\":2}", &"[".repeat(4000)] {
        post(body).assert_refused(400, "malformed");
    }
    post(&" ".repeat(100_000)).assert_refused(413, "too_big");
    site.post("register", credentials("A", PASSWORD)).assert_refused(400, "bad_name");
    post(&format!("\u{FEFF}{}\r\n", credentials("Ada", PASSWORD))).ok();
    assert!(site.get("/metrics").body.contains("pulsegate_http_refusals_total{code=\"malformed\"} 5\n"));
}

#[test]
fn a_logic_that_is_away_or_stuck_gets_a_503() {
    let site = Site::with(Limits { call_wait: Duration::from_millis(50), ..Limits::new(false) });
    site.logic.stall();
    let stuck = site.post("guest", json!({}));
    stuck.assert_refused(503, "unavailable");
    assert_eq!(stuck.header("retry-after"), Some("1"));

    let site = Site::new();
    for _ in 0..20 {
        site.logic.stall();
        let mut visit = site.begin("login", credentials("Ada", PASSWORD));
        site.logic.await_stalled(1);
        site.logic.stalled.lock().unwrap().take();
        // Nor do these count as wrong guesses.
        visit.page().assert_refused(503, "unavailable");
    }
}

#[test]
fn a_guests_token_is_kept_in_a_cookie_for_the_servers_own_pages_alone() {
    let origins = super::super::AllowedOrigins { patterns: vec!["*".into()], loopback: true };
    let public_url = Some("https://game.test".into());
    let site = Site::exposed(Limits::new(false), Exposure { origins, public_url, ..Exposure::default() });
    let token = site.post("guest", json!({})).ok()["token"].as_str().unwrap().to_owned();
    let cookie = format!("__Host-pulsegate-guest={token}");
    let call = |call: &str, origin: &str, body: Value| {
        let headers = format!("{origin}cookie: other=1; {cookie}\r\n");
        site.send(&format!("POST /api/{call}"), &headers, &body.to_string()).page()
    };
    let (own, attributes) = ("origin: https://game.test\r\n", "Path=/; Secure; HttpOnly; SameSite=Strict");
    let set = call("keep", own, json!({ "token": token }));
    assert_eq!(set.header("set-cookie").unwrap(), format!("{cookie}; Max-Age=34560000; {attributes}"));
    assert_eq!(call("kept", own, json!({})).ok()["token"], token);
    let cleared = call("keep", own, json!({}));
    assert_eq!(cleared.header("set-cookie").unwrap(), format!("__Host-pulsegate-guest=; Max-Age=0; {attributes}"));

    call("keep", own, json!({ "token": "a; Domain=test" })).assert_refused(400, "malformed");
    call("resume", own, json!({})).assert_refused(400, "malformed");
    for origin in ["", "origin: https://studio.game.test\r\n", "origin: http://localhost:5173\r\n"] {
        call("keep", origin, json!({ "token": token })).assert_refused(403, "cross_origin");
        call("kept", origin, json!({})).assert_refused(403, "cross_origin");
    }
}
