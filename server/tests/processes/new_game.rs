//! `pulsegate new`. `tests/browser/new-mode.test.js` compiles and plays what it writes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::process::pulsegate;

fn new(folder: &Path, arguments: &[&str]) -> Result<(), String> {
    let output = pulsegate(folder, &["new"]).args(arguments).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

fn text(folder: &Path, path: &str) -> String {
    fs::read_to_string(folder.join(path)).unwrap_or_else(|why| panic!("{path}: {why}"))
}

/// The names of all that Cargo would compile for a package.
fn packages(folder: &Path) -> Vec<String> {
    let tree = ["tree", "--offline", "--prefix=none", "--edges=normal,build"];
    let output = Command::new(env!("CARGO")).args(tree).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(|line| line.split(' ').next().unwrap().into()).collect()
}

#[test]
fn the_crate_and_its_mode_are_named_after_the_folder() {
    let folder = TempDir::new().unwrap();
    let names = [("my games/Bo's Duel (2)", "bos-duel-2"), ("snake_case/", "snake_case"), ("match", "match")];
    for (dir, name) in names.into_iter().chain([("tanks", "tanks"), ("ring", "ring"), ("hill", "hill"), ("std", "std")])
    {
        new(folder.path(), &[dir]).unwrap();
        let game = folder.path().join(dir);
        assert_eq!(packages(&game)[0], name);
        let source = text(&game, "src/main.rs");
        assert!(source.contains(&format!("const NAME: &str = \"{name}\";")));
        assert!(source.contains(&format!("files!(\"../assets/data/{name}\")")));
        assert!(text(&game, "src/page/mode.js").contains(&format!("plainMode(\"{name}\"")));
        assert!(text(&game, &format!("assets/data/{name}/rules.toml")).contains("hill_radius"));
    }
}

#[test]
fn it_compiles_no_built_in_game_and_neither_it_nor_the_default_build_has_rapier() {
    let folder = TempDir::new().unwrap();
    new(folder.path(), &["duel"]).unwrap();
    let data = fs::read_dir(folder.path().join("duel/assets/data")).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(data.collect::<BTreeSet<_>>(), [".schemas", "duel", "lobby"].map(Into::into).into());
    let needed = packages(&folder.path().join("duel"));
    assert!(needed.contains(&"pulsegate-world".into()));
    for unwanted in ["pulsegate-tanks", "pulsegate-moba", "pulsegate-gems", "pulsegate-galaxy", "rapier2d"] {
        assert!(!needed.contains(&unwanted.into()), "{unwanted}");
    }
    assert!(!packages(env!("CARGO_MANIFEST_DIR").as_ref()).contains(&"rapier2d".into()));
}

#[test]
fn a_name_that_cannot_work_is_refused_and_another_can_be_given() {
    let folder = TempDir::new().unwrap();
    for dir in ["2048", "café", "!?", "build", "lobby", "plain", "pulsegate", "pulsegate-world", &"x".repeat(33)] {
        let why = new(folder.path(), &[dir]).unwrap_err();
        assert!(why.contains("cannot be named") && why.contains("--name"), "{why}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    new(folder.path(), &["2048", "--name", "tiles"]).unwrap();
    assert_eq!(packages(&folder.path().join("2048"))[0], "tiles");
}

#[test]
fn a_folder_must_be_empty_but_for_git() {
    let folder = TempDir::new().unwrap();
    let game = folder.path().join("duel");
    fs::create_dir_all(game.join(".git")).unwrap();
    new(&game, &["."]).unwrap();
    assert_eq!(packages(&game)[0], "duel");

    fs::write(game.join("src/main.rs"), "my work").unwrap();
    assert!(new(folder.path(), &["duel"]).unwrap_err().contains("is not empty"));
    assert!(new(&game, &["src/main.rs"]).unwrap_err().contains("cannot use"));
    assert_eq!(text(&game, "src/main.rs"), "my work");
}

#[test]
fn it_depends_on_the_checkout_that_is_named() {
    let folder = TempDir::new().unwrap();
    assert!(new(folder.path(), &["duel", "--path", "."]).unwrap_err().contains("is not a checkout"));

    let checkout = folder.path().join("an \"odd\" clone");
    for part in ["server/crates/world", "server/examples/hill", "assets/data/lobby", "assets/data/.schemas"] {
        fs::create_dir_all(checkout.join(part)).unwrap();
    }
    fs::write(checkout.join("server/examples/hill/main.rs"), "// \"hill\"").unwrap();
    fs::write(checkout.join("Cargo.lock"), "version = 4").unwrap();
    new(&checkout, &["../duel", "--path", "."]).unwrap();
    let game = folder.path().join("duel");
    assert!(text(&game, "Cargo.toml").contains(r#"path = '../an "odd" clone/server'"#));
    assert_eq!([text(&game, "src/main.rs"), text(&game, "Cargo.lock")], ["// \"duel\"", "version = 4"]);

    assert!(new(&checkout, &["games/duel", "--path", "."]).unwrap_err().contains("put the game elsewhere"));
}
