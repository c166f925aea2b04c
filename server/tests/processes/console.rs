//! The console's API, and `pulsegate balance`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::admin::Admin;
use crate::process::{Process, pulsegate, wait_until};
use crate::{FREE_PORTS, folder, run};

fn set_hp(admin: &Admin, seen: &Value, hp: i32) -> Value {
    let edit = json!({ "action": "set", "id": "cpp", "seen": seen, "fields": { "hp": hp } });
    admin.call("data/save", json!({ "table": "heroes", "edit": edit }))
}

#[test]
fn behind_a_gateway_a_hero_is_edited_compared_and_rolled_back_and_nothing_unseen_is_lost() {
    let folder = folder(5);
    let logic = Process::start(folder.path(), &["logic", "--relay", "127.0.0.1:0"]);
    let relay = logic.address("relay");
    let gateway = Process::start(folder.path(), &[&["gateway", "--relay", &relay][..], &FREE_PORTS].concat());
    wait_until("the two to meet", || gateway.get("/healthz").0 == 200);
    let (admin, path) = (Admin::new(folder.path(), &gateway), folder.path().join("assets/data/heroes/cpp.toml"));
    let (original, text) = (fs::read_to_string(&path).unwrap(), || fs::read_to_string(&path).unwrap());
    let seen = admin.call("data/row", json!({ "table": "heroes", "id": "cpp" }))["row"]["hash"].take();

    let refused = set_hp(&admin, &seen, -5);
    assert_eq!((&refused["faults"][0]["field"], text()), (&json!("hp"), original.clone()));
    assert_eq!(set_hp(&admin, &seen, 777)["ok"], true);
    assert_eq!(set_hp(&admin, &seen, 888)["unseen"], true);
    admin.await_live();
    assert_eq!(admin.call("data/rows", json!({}))["heroes"][0]["fields"]["hp"], 777);
    assert_eq!(admin.call("versions/list", json!({}))["versions"][0]["number"], 2);
    let change = admin.call("versions/compare", json!({ "from": 1, "to": 2 }));
    assert!(change["files"][0]["lines"].as_str().unwrap().contains("\n+hp = 777\n"), "{change}");
    assert_eq!(admin.call("versions/rooms", json!({}))["rooms"][0]["has_newest"], true);

    let look = || admin.call("versions/compare", json!({ "to": 1 }))["from"].take();
    let (earlier, commented) = (look(), text() + "# By hand.\n");
    fs::write(&path, &commented).unwrap();
    assert_eq!(admin.call("versions/roll_back", json!({ "to": 1, "seen": earlier }))["unseen"], true);
    assert_eq!(text(), commented);
    assert_eq!(admin.call("versions/roll_back", json!({ "to": 1, "seen": look() }))["ok"], true);
    assert_eq!(text(), original);
}

#[test]
fn the_console_needs_the_token_and_names_what_is_wrong_with_a_call() {
    let folder = TempDir::new().unwrap();
    let server = Process::start(folder.path(), &FREE_PORTS);
    let mut admin = Admin::new(folder.path(), &server);
    let copy = json!({ "table": "heroes", "edit": { "action": "add", "id": "x", "template": "cpp", "fields": {} } });
    for (path, body, status, reason) in [
        ("data/nothing", "{}", 404, "no such call"),
        ("nothing", "{}", 404, "no such call"),
        ("data/row", "{", 400, "not JSON"),
        ("balance/start", r#"{"mode":"gems","matches":-1}"#, 400, "`matches` must be a whole number from 0 to"),
        ("data/row", r#"{"table":"villains","id":""}"#, 404, "no such table"),
        ("data/row", &" ".repeat((1 << 20) + 1), 413, "1048576 bytes"),
        ("data/save", &copy.to_string(), 400, "pulsegate data init"),
        ("balance/start", r#"{"mode":"tanks","matches":1}"#, 400, "not a mode with heroes"),
        ("balance/report", "{}", 404, "no report"),
    ] {
        let answer = admin.send(path, body);
        assert!(answer.0 == status && answer.1.to_string().contains(reason), "{path}: {answer:?}");
    }
    for token in [String::new(), "0".repeat(64), admin.token[..62].into()] {
        admin.token = token;
        assert_eq!(admin.send("data/status", "{}").0, 401);
    }
    assert_eq!(server.get("/console").0, 200);
    #[cfg(unix)]
    {
        let file = fs::metadata(folder.path().join("state/admin-token")).unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file) & 0o777, 0o600);
    }
}

#[test]
fn balance_writes_one_page_and_compares_two_folders() {
    let folder = folder(5);
    assert!(run(folder.path(), &["data", "init", "old"]).0);
    let arguments = ["balance", "--mode", "gems", "--matches", "3", "--against", "old", "--json"];
    let report: Value = serde_json::from_slice(&pulsegate(folder.path(), &arguments).output().unwrap().stdout).unwrap();
    assert_eq!([&report["matches"], &report["heroes"][0]["change"]["value"]], [&json!(3), &json!(0.0)], "{report}");
    let page = fs::read_to_string(folder.path().join("balance.html")).unwrap();
    assert!(
        ["These are bots' results", "Match-ups", "Match lengths", "<style>"].iter().all(|part| page.contains(part))
    );
    let (succeeded, output) = run(folder.path(), &["balance", "-o", "missing/page.html"]);
    assert!(!succeeded && output.contains("cannot write missing/page.html"), "{output}");
}
