//! Saving game data under a running server.

use std::fs;
use std::io::Write;
use std::path::Path;

use pulsegate_client::{Client, Server};
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::profile::ListHeroes;

use crate::admin::Admin;
use crate::process::{Process, pulsegate};
use crate::{FREE_PORTS, folder, run};

const HERO: &str = "assets/data/heroes/cpp.toml";

fn hero_named(name: &str) -> String {
    let mut files = pulsegate::modes::built_in_data();
    pulsegate_tests::set(&mut files, "heroes/cpp.toml", "name", format!("{name:?}"));
    files.get("heroes/cpp.toml").unwrap().into()
}

/// The name that a player who arrives now is offered.
fn offered_name(server: &Process) -> String {
    let mut client = Client::guest(&Server::new(&server.address("http")).unwrap(), Default::default()).unwrap();
    client.call(LOBBY, &ListHeroes { mode: "gems".into() }).unwrap().heroes.swap_remove(0).name
}

#[test]
fn each_way_of_saving_reaches_the_players() {
    let folder = folder(5);
    let server = Process::start(folder.path(), &FREE_PORTS);
    let (admin, path) = (Admin::new(folder.path(), &server), folder.path().join(HERO));
    let in_two_writes = |text: &str| {
        let (first, second) = text.split_at(text.find("attack").unwrap());
        let mut file = fs::File::create(&path).unwrap();
        file.write_all(first.as_bytes()).unwrap();
        admin.await_fault("attack");
        file.write_all(second.as_bytes())
    };
    let by_rename = |text: &str| {
        let staged = path.with_extension("tmp");
        fs::write(&staged, text).and_then(|()| fs::rename(&staged, &path))
    };
    let as_a_new_folder = |text: &str| {
        let (new, data) = (crate::folder(5), folder.path().join("assets/data"));
        fs::write(new.path().join(HERO), text)?;
        fs::remove_dir_all(&data).and_then(|()| fs::rename(new.path().join("assets/data"), &data))
    };
    let saves = |way: &str, save: &dyn Fn(&str) -> std::io::Result<()>| {
        save(&hero_named(way)).unwrap();
        admin.await_live();
        assert_eq!(offered_name(&server), way);
    };
    saves("In place", &|text| fs::write(&path, text));
    saves("By rename", &by_rename);
    saves("In two writes", &in_two_writes);
    saves("With a mark", &|text| fs::write(&path, format!("\u{feff}{text}")));
    saves("With CRLF", &|text| fs::write(&path, text.replace('\n', "\r\n")));
    saves("As a new folder", &as_a_new_folder);
}

#[test]
fn bad_files_leave_the_last_good_data_in_use_even_after_a_restart() {
    let folder = folder(5);
    let (path, log) = (folder.path().join(HERO), folder.path().join("log"));
    let start = || Process::start_with(pulsegate(folder.path(), &FREE_PORTS).stderr(fs::File::create(&log).unwrap()));
    let server = start();
    let (admin, good) = (Admin::new(folder.path(), &server), hero_named("Good"));
    fs::write(&path, &good).unwrap();
    admin.await_live();
    let cut = &good[..good.find("\n\n[gems]").unwrap()];
    let misspelt = hero_named("Bad").replace("hp =", "hpp =");
    for (text, fault) in [("", "this file is empty"), (cut, "seems cut off"), (&misspelt, "did you mean `hp`?")] {
        fs::write(&path, text).unwrap();
        admin.await_fault(fault);
        assert_eq!(offered_name(&server), "Good");
        assert!(fs::read_to_string(&log).unwrap().contains(fault));
    }

    drop(server);
    let server = start();
    let restarted = Admin::new(folder.path(), &server);
    assert_eq!((offered_name(&server), &restarted.token), ("Good".into(), &admin.token));
    assert!(restarted.status()["faults"].to_string().contains("did you mean `hp`?"));
    assert!(server.metric("pulsegate_data_faults") >= 1.0);
    fs::write(&path, &good).unwrap();
    restarted.await_live();
    let log = fs::read_to_string(&log).unwrap();
    assert!(log.contains("did you mean `hp`?") && log.contains("admin-token") && !log.contains(&admin.token), "{log}");
}

#[test]
fn a_faulty_folder_that_was_never_served_fails_with_all_its_faults() {
    let (good, bad) = (folder(5), folder(5));
    fs::write(bad.path().join(HERO), "").unwrap();
    fs::write(bad.path().join("assets/data/tanks/rulez.toml"), "seats = 2\n").unwrap();
    let fails_in = |folder: &Path| {
        let data = bad.path().join("assets/data");
        let (started, output) = run(folder, &[&["--data", data.to_str().unwrap()][..], &FREE_PORTS].concat());
        assert!(!started && output.contains("cpp.toml") && output.contains("rulez.toml"), "{output}");
    };
    fails_in(bad.path());
    assert!(!bad.path().join("state").exists());
    drop(Process::start(good.path(), &FREE_PORTS));
    fails_in(good.path());
}
