//! What is made from the Rust types is still what they give. `PULSEGATE_REMAKE=1` makes it again.

mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use pulsegate::schema::{check_page, describe};
use pulsegate_tests::built_in;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

#[test]
fn the_pages_have_the_schema_of_their_mode() {
    let modes = built_in();
    for mode in modes.iter() {
        let folder = if mode.name == "lobby" { "assets/web/net".into() } else { format!("games/{}/page", mode.name) };
        check_page(&modes, mode.name, folder);
    }
}

/// The server's own are listed by hand, and a mode's events by `sends`.
#[test]
fn every_message_in_the_source_is_in_the_schema() {
    let modes = describe(&built_in(), &[]);
    let folders = ["shared/wire/src/protocol", "games/moba/src/wire", "games/gems/src/wire", "games/galaxy/src/wire"];
    let mut count = 0;
    for file in folders.iter().flat_map(|folder| fs::read_dir(in_project(folder)).unwrap()) {
        for line in fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            let Some((declares @ ("command" | "event"), rest)) = line.split_once("!(") else { continue };
            let name = rest.split('"').nth(1).unwrap();
            let mut listed =
                modes.iter().flat_map(|mode| if declares == "event" { &mode.events } else { &mode.requests });
            assert!(listed.any(|message| message.name == name), "the schema lacks {line}");
            count += 1;
        }
    }
    assert!(count > 80);
}
