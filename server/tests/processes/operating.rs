//! The operator's calls, with real players on the other end.

use std::fs;
use std::path::Path;

use pulsegate_client::connection::Ended;
use pulsegate_client::{Client, Options, Server};
use pulsegate_shared::protocol::account::Credentials;
use pulsegate_shared::protocol::chat::{Channel, Say};
use pulsegate_shared::protocol::login::Goodbye;
use pulsegate_shared::protocol::matches::{Announcement, Left, Play};
use pulsegate_shared::protocol::moderation::Moderated;
use pulsegate_shared::protocol::profile::Profile;
use pulsegate_shared::protocol::{AreaId, Event, LOBBY, Refusal};
use serde_json::{Value, json};

use crate::admin::Admin;
use crate::process::{Process, wait_until};
use crate::{FREE_PORTS, folder};

const PASSWORD: &str = "correct horse";

fn hear<E: Event>(client: &mut Client) -> E {
    let mut heard = None;
    wait_until(E::NAME, || {
        _ = client.tick();
        heard = std::iter::from_fn(|| client.session_mut().next_event()).find_map(|message| message.get());
        heard.is_some()
    });
    heard.expect("heard")
}

fn end_of(client: &mut Client) -> Ended {
    wait_until("the link to end", || client.tick().is_err());
    client.tick().unwrap_err()
}

fn login(server: &Server, password: &str) -> Result<Client, Refusal> {
    let mut client = Client::login(server, Options::default(), "Ada", password)?;
    hear::<Profile>(&mut client);
    Ok(client)
}

fn play(client: &mut Client) -> AreaId {
    let area = client.call(LOBBY, &Play { mode: "tanks".into(), map: Some("open".into()) }).unwrap().area;
    wait_until("a view", || client.tick().is_ok() && client.session().frame().is_some());
    area
}

fn say(client: &mut Client) -> Result<(), Refusal> {
    client.call(LOBBY, &Say { channel: Channel::Room, to: None, text: "hi".into() }).map(drop)
}

/// The logic, and the gateway before it.
fn two_processes(folder: &Path) -> (Process, Process) {
    let logic = Process::start(folder, &["logic", "--relay", "127.0.0.1:0", "--shards", "2"]);
    let gateway = Process::start(folder, &[&["gateway", "--relay", &logic.address("relay")][..], &FREE_PORTS].concat());
    wait_until("the two to meet", || gateway.get("/readyz").0 == 200);
    (logic, gateway)
}

/// The audit log, the oldest entry first.
fn audit(admin: &Admin, fields: &[&str]) -> Vec<String> {
    let entries = admin.call("audit/list", json!({}))["entries"].take();
    let line = |entry: &Value| fields.iter().filter_map(|field| entry[field].as_str()).collect::<Vec<_>>().join(" ");
    entries.as_array().unwrap().iter().rev().map(line).collect()
}

#[test]
fn behind_a_gateway_each_measure_reaches_the_player_outlasts_a_crash_and_is_in_the_audit_log() {
    let folder = folder(600);
    let (logic, gateway) = two_processes(folder.path());
    let (admin, server) = (Admin::new(folder.path(), &gateway), Server::new(&gateway.address("http")).unwrap());
    let credentials = Credentials { name: "Ada".into(), password: PASSWORD.into(), token: None };
    let mut ada = Client::register(&server, Options::default(), &credentials).unwrap();
    let (account, area) = (ada.connection().account().id, play(&mut ada));
    for query in ["ad", "DA", &account.to_string()] {
        let found = admin.call("players/find", json!({ "query": query }))["players"][0].take();
        assert_eq!([&found["name"], &found["online"], &found["area"]], [&json!("Ada"), &json!(true), &json!(area)]);
    }
    assert_eq!(admin.call("rooms/show", json!({ "area": area }))["people"][0]["account"], account);

    admin.call("server/announce", json!({ "text": "Cake at noon." }));
    assert_eq!(hear::<Announcement>(&mut ada).text, "Cake at noon.");
    admin.call("rooms/void", json!({ "area": area, "reason": "A broken map." }));
    assert!(hear::<Left>(&mut ada).reason.ends_with("counts for nobody. Reason: A broken map."));
    admin.call("players/mute", json!({ "account": account, "reason": "Spam.", "seconds": 604_000 }));
    assert_eq!(hear::<Moderated>(&mut ada).text, "You are muted for 7 days. Reason: Spam.");
    play(&mut ada);
    admin.call("players/kick", json!({ "account": account, "reason": "Idle." }));
    assert_eq!(hear::<Moderated>(&mut ada).text, "An operator has disconnected you. Reason: Idle.");
    assert_eq!(end_of(&mut ada), Ended::Goodbye(Goodbye::Removed));
    assert_eq!(admin.call("players/show", json!({ "account": account }))["player"]["area"], Value::Null);
    let mut ada = login(&server, PASSWORD).unwrap();
    admin.call("players/ban", json!({ "account": account, "reason": "Cheating." }));
    let ban = Refusal::new(Refusal::BANNED, "This account is banned until further notice. Reason: Cheating.");
    assert_eq!(hear::<Moderated>(&mut ada).text, ban.reason);
    assert_eq!(end_of(&mut ada), Ended::Goodbye(Goodbye::Removed));

    let relay = logic.address("relay");
    drop(logic);
    wait_until("readiness to fail", || gateway.get("/readyz").1.contains("the logic is away"));
    assert_eq!(gateway.metric("pulsegate_logic_up"), 0.0);
    wait_until("the gateway to be live by itself", || gateway.get("/livez").0 == 200);
    let mut logic = Process::start(folder.path(), &["logic", "--relay", &relay]);
    wait_until("the logic to be back", || gateway.get("/readyz").0 == 200);
    assert_eq!(login(&server, PASSWORD).err(), Some(ban.clone()));
    assert_eq!(Client::resume(&server, Options::default(), ada.connection().token()).err(), Some(ban));
    assert_eq!(login(&server, "not the password").err().unwrap().code, Refusal::WRONG_CREDENTIALS);
    assert_eq!(admin.call("players/sanctioned", json!({}))["players"][0]["sanctions"][1]["reason"], "Spam.");
    admin.call("players/unban", json!({ "account": account }));
    let mut ada = login(&server, PASSWORD).unwrap();
    play(&mut ada);
    assert_eq!(say(&mut ada).unwrap_err().code, Refusal::MUTED);
    admin.call("players/unmute", json!({ "account": account }));
    hear::<Moderated>(&mut ada);
    assert_eq!(say(&mut ada), Ok(()));

    let password = admin.call("players/reset_password", json!({ "account": account }))["password"].take();
    let password = password.as_str().unwrap();
    assert_eq!(end_of(&mut ada), Ended::Goodbye(Goodbye::SignedOut));
    assert_eq!(login(&server, PASSWORD).err().unwrap().code, Refusal::WRONG_CREDENTIALS);
    let old_token = Client::resume(&server, Options::default(), ada.connection().token());
    assert_eq!(old_token.err().unwrap().code, Refusal::BAD_TOKEN);
    let mut ada = login(&server, password).unwrap();

    admin.call("server/drain", json!({ "reason": "Moving house." }));
    assert_eq!(hear::<Announcement>(&mut ada).text, "Moving house.");
    wait_until("readiness to fail", || gateway.get("/readyz").1.contains("draining"));
    let measures =
        ["mute", "kick", "ban", "unban", "unmute", "reset_password"].map(|name| format!("players/{name} Ada"));
    let acts =
        ["server/announce".into(), "rooms/void".into()].into_iter().chain(measures).chain(["server/drain".into()]);
    let expected: Vec<String> = acts.map(|act: String| format!("operator 127.0.0.1 {act} done")).collect();
    assert_eq!(audit(&admin, &["actor", "address", "action", "name", "outcome"]), expected);
    assert!(!admin.call("audit/list", json!({ "account": account })).to_string().contains(password));
    ada.quit();
    assert!(logic.wait().success());
}

#[test]
fn a_designer_can_edit_data_and_nothing_else_and_a_replaced_token_is_void() {
    const DESIGN: &str = "tokens/me data/status data/tables data/rows data/row data/next_code data/check data/save galaxy/preview \
        versions/list versions/compare versions/roll_back versions/rooms \
        balance/status balance/start balance/stop balance/report";
    let folder = folder(5);
    let server = Process::start(folder.path(), &FREE_PORTS);
    let holder_of = |file: &str| {
        let (path, mut holder) = (folder.path().join("state").join(file), Admin::new(folder.path(), &server));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o777, 0o600);
        holder.token = fs::read_to_string(path).unwrap().trim().into();
        holder
    };
    let [admin, designer, scraper] = ["admin-token", "designer-token", "metrics-token"].map(holder_of);
    let calls: Vec<String> = serde_json::from_value(admin.call("tokens/me", json!({}))["calls"].take()).unwrap();
    let manuals =
        [include_str!("../../../docs/operators/console.md"), include_str!("../../../docs/designers/guide.md")].concat();
    for path in &calls {
        assert!(manuals.contains(&format!("`{path}`")), "{path} is in no manual");
        assert!(!admin.send(path, "0").1.to_string().contains("no such call"), "{path} is listed, and missing");
        assert_eq!(designer.send(path, "0").0 == 403, !DESIGN.split(' ').any(|open| open == path), "{path}");
        assert_eq!(scraper.send(path, "0").0, 403, "{path}");
    }
    for path in ["data/../players/online", "data/status/", "status/other", "/players/online"] {
        assert!([403, 404].contains(&designer.send(path, "{}").0), "{path}");
    }

    let seen = designer.call("data/row", json!({ "table": "heroes", "id": "cpp" }))["row"]["hash"].take();
    let edit =
        json!({ "table": "heroes", "edit": { "action": "set", "id": "cpp", "seen": seen, "fields": { "hp": 777 } } });
    assert_eq!(designer.call("data/save", edit.clone())["ok"], true);
    assert_eq!(admin.call("audit/list", json!({}))["entries"][0]["details"], edit);
    let log = audit(&admin, &["actor", "action", "outcome"]);
    assert_eq!(log.last().unwrap(), "designer data/save done");
    assert!(log.contains(&"designer players/ban The designer token may not make this call.".into()), "{log:?}");

    let new_token = admin.call("tokens/rotate", json!({ "role": "designer" }))["token"].take();
    assert_eq!(designer.send("data/status", "{}").0, 401);
    assert_eq!(holder_of("designer-token").token, new_token);
    assert_eq!(holder_of("designer-token").call("tokens/me", json!({}))["role"], "designer");
}

#[test]
fn the_galaxy_is_read_a_page_at_a_time_and_bad_calls_are_refused_with_the_reason() {
    let folder = folder(5);
    let server = Process::start(folder.path(), &[&["--shards", "2"][..], &FREE_PORTS].concat());
    let admin = Admin::new(folder.path(), &server);
    let look = |body: Value| admin.call("rooms/entities", body);
    wait_until("a galaxy", || admin.send("rooms/entities", r#"{"area":1,"count":2}"#).1["next"].is_number());
    assert_eq!(admin.call("rooms/list", json!({ "mode": "galaxy" }))["rooms"][0]["area"], 1);
    let ids = |page: &Value| page["entities"].as_array().unwrap().iter().map(|it| it["id"].clone()).collect::<Vec<_>>();
    let first = look(json!({ "area": 1, "count": 3 }));
    let second = look(json!({ "area": 1, "count": 3, "from": first["next"] }));
    assert_eq!([ids(&first), ids(&second)].concat(), ids(&look(json!({ "area": 1, "count": 6 }))));
    let room = &first["entities"][0]["components"]["room"];
    assert!(room["spec"]["mode"] == "galaxy" && room["seed"].is_null(), "{room}");
    let rooms = look(json!({ "area": 1, "with": "room" }));
    assert_eq!(ids(&rooms), [0]);
    wait_until("a sample", || admin.call("status/now", json!({}))["samples"][1]["persistent_rooms"] == 1);

    let guest = Client::guest(&Server::new(&server.address("http")).unwrap(), Options::default()).unwrap();
    assert_eq!(guest.connection().account().id, 1);
    for (path, body, status, reason) in [
        ("rooms/entities", json!({ "area": 1, "count": 201 }), 400, "1 to 200"),
        ("rooms/entities", json!({ "area": 1, "with": "wings" }), 404, "no such component"),
        ("rooms/entities", json!({ "area": 99 }), 404, "No such room"),
        ("rooms/void", json!({ "area": 1, "reason": "x" }), 404, "cannot be voided"),
        ("players/ban", json!({ "account": 99, "reason": "x" }), 404, "no such player"),
        ("players/ban", json!({ "account": 1, "reason": " " }), 400, "1 to 300"),
        ("players/ban", json!({ "account": 1, "reason": "x", "seconds": 0 }), 400, "from 1 to"),
        ("players/ban", json!({ "account": 1, "reason": "x", "minutes": 5 }), 400, "Unknown field `minutes`"),
        ("players/ban", json!([1, "x", null]), 400, "must be a JSON object"),
        ("players/unban", json!({ "account": 1 }), 400, "is not banned"),
        ("players/reset_password", json!({ "account": 1 }), 400, "no password"),
        ("server/announce", json!({ "text": "a\nb" }), 400, "control characters"),
    ] {
        let answer = admin.send(path, &body.to_string());
        assert!(answer.0 == status && answer.1.to_string().contains(reason), "{path}: {answer:?}");
    }

    let other_program = rusqlite::Connection::open(folder.path().join("state/pulsegate.db")).unwrap();
    let accounts_named = "SELECT group_concat(DISTINCT account) FROM audit";
    assert_eq!(other_program.query_one(accounts_named, [], |row| row.get(0)), Ok("1".to_string()));
    other_program.execute_batch("PRAGMA busy_timeout = 60000; BEGIN IMMEDIATE").unwrap();
    let (status, answer) = admin.send("server/drain", r#"{"reason":"Unrecorded."}"#);
    assert!(status == 503 && answer.to_string().contains("Nothing was done"), "{answer}");
}
