//! Rows, and writing them back.

use std::fs;

use serde_json::{Value, json};

use super::game::{ASH, Game, SHOP};
use crate::write::UNDO_FILE;
use crate::{Files, SaveError, recover, save};

/// Makes an edit as the console sends it, by someone who has seen the row.
fn edit(game: &Game, table: &str, mut edit: Value) -> Result<String, SaveError> {
    let rows = game.catalog.table(table).unwrap().rows(&game.files()).unwrap();
    if edit["action"] != "add" && edit["seen"].is_null() {
        edit["seen"] = json!(rows.iter().find(|row| edit["id"] == row.id).unwrap().hash);
    }
    game.catalog.edit(&game.dir, table, serde_json::from_value(edit).unwrap())
}

#[test]
fn the_tables_are_what_the_modes_load() {
    let catalog = Game::new().catalog;
    let tables: Vec<_> = catalog.tables().iter().map(|table| (table.name.as_str(), table.keys.join(" "))).collect();
    let expected = [("spells", ""), ("town/shop", ""), ("town/shop.item", "name"), ("units", "code name")];
    assert_eq!(tables, expected.map(|(name, keys)| (name, keys.to_owned())));
    assert_eq!(catalog.table("Shop").unwrap().name, "town/shop");
    assert!(catalog.table("unit").unwrap_err().to_string().contains("did you mean `units`?"));
}

#[test]
fn an_edit_touches_only_its_values() {
    let game = Game::new();
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    game.write("units/ash.toml", as_saved(ASH));
    let fields = json!({ "hp": 7.5, "hp_growth": 2, "skills": ["jab", "hex"], "look": { "size": 4 }, "flies": true });
    edit(&game, "units", json!({ "action": "set", "id": "ash", "fields": fields })).unwrap();
    let expected = ASH.replace("1_000", "7.5").replace("'zap'", "\"hex\"").replace("= 3", "= 4");
    assert_eq!(game.text("units/ash.toml"), as_saved(&expected.replace("\n]\n", "\n]\nflies = true\n")));
}

#[test]
fn rows_come_and_go_in_every_layout() {
    let game = Game::new();
    let add = |id, template, fields| json!({ "action": "add", "id": id, "template": template, "fields": fields });
    edit(&game, "units", add("bo", "ash", json!({ "code": 3, "name": "Bo", "look": null }))).unwrap();
    let bo =
        "code = 3\nname = \"Bo\"\nhp = 1_000\nhp_growth = 2.0\nrole = 'carry'\nskills = [\n  'jab',\n  'zap',\n]\n";
    assert_eq!(game.text("units/bo.toml"), bo);
    edit(&game, "units", json!({ "action": "remove", "id": "bo" })).unwrap();
    assert_eq!(game.files().get("units/bo.toml"), None);

    assert_eq!(edit(&game, "item", add("", "0", json!({ "name": "Bow" }))).unwrap(), "2");
    edit(&game, "item", json!({ "action": "remove", "id": "0" })).unwrap();
    let shop = SHOP.replace("# Cheap.\n[[item]]\nname = 'Cap'\nprice = 5\n\n", "");
    assert_eq!(game.text("town/shop.toml"), shop + "\n[[item]]\nname = \"Bow\"\nprice = 5\n");

    let spells = game.text("spells.toml");
    edit(&game, "spells", add("hex", "jab", json!({ "cost": 4 }))).unwrap();
    let hex = "\n[hex]\ncost = 4\n\n[[hex.effects]]\nkind = 'stun'\nseconds = 0.5\n";
    assert_eq!(game.text("spells.toml"), spells.clone() + hex);
    edit(&game, "spells", json!({ "action": "remove", "id": "hex" })).unwrap();
    assert_eq!(game.text("spells.toml"), spells);
}

#[test]
fn a_removed_row_takes_only_its_own_comments() {
    let game = Game::new();
    let spell = |id: &str| format!("[{id}]\ncost = 1\neffects = []\n");
    let [jab, hex, zap] = ["jab", "hex", "zap"].map(spell);
    let header = "#:schema spells.json\n# All spells.\n";
    for (before, id, after) in [
        (format!("{header}\n# Quick.\n{jab}\n# Slow.\n{hex}"), "jab", format!("{header}\n# Slow.\n{hex}")),
        (format!("{header}{jab}\n# Slow.\n{hex}"), "jab", format!("{header}\n# Slow.\n{hex}")),
        (format!("{header}\njab = {{ cost = 1, effects = [] }}\n{hex}"), "jab", format!("{header}\n{hex}")),
        (format!("{jab}\n# -- Dark --\n\n# Slow.\n{hex}\n{zap}"), "hex", format!("{jab}\n# -- Dark --\n\n{zap}")),
        (format!("{jab}\n# -- Dark --\n\n{hex}"), "hex", format!("{jab}\n# -- Dark --\n\n")),
    ] {
        game.write("spells.toml", before);
        edit(&game, "spells", json!({ "action": "remove", "id": id })).unwrap();
        assert_eq!(game.text("spells.toml"), after);
    }
}

#[test]
fn a_copy_has_its_originals_line_ends_and_outlives_it() {
    let game = Game::new();
    game.write("units/ash.toml", ASH.replace('\n', "\r\n"));
    edit(&game, "units", json!({ "action": "add", "id": "bo", "template": "ash", "fields": { "code": 3 } })).unwrap();
    assert!(game.text("units/bo.toml").starts_with("code = 3\r\n"));
    let fields = json!({ "code": 4, "name": "Cy", "hp": 1, "hp_growth": 0, "role": "carry", "skills": [] });
    edit(&game, "units", json!({ "action": "add", "id": "cy", "template": "gone", "fields": fields })).unwrap();
    assert_eq!(game.catalog.table("units").unwrap().row(&game.files(), "cy").unwrap().unwrap().fields, fields);
}

#[test]
fn a_code_that_is_taken_is_a_fault_of_the_row_that_was_changed() {
    let game = Game::new();
    for (id, code, other) in [("abe", 1, "ash"), ("ash", 2, "abe")] {
        let refused = edit(&game, "units", json!({ "action": "set", "id": id, "fields": { "code": code } }));
        let Err(SaveError::Faulty(faults)) = refused else { panic!("{refused:?}") };
        let fault = super::only(faults);
        assert_eq!((fault.place.file, fault.place.field), (format!("units/{id}.toml"), Some("code".into())));
        assert_eq!(fault.message, format!("`units/{other}.toml` has this code too"));
    }
}

#[test]
fn a_faulty_or_blind_edit_writes_nothing() {
    let game = Game::new();
    let before = game.files();
    let faulty = edit(&game, "units", json!({ "action": "set", "id": "ash", "fields": { "hp": 0 } }));
    assert!(
        matches!(faulty, Err(SaveError::Faulty(faults)) if faults.iter().all(|f| f.place.field == Some("hp".into())))
    );
    let blind = edit(&game, "units", json!({ "action": "set", "id": "ash", "seen": "0", "fields": { "hp": 5 } }));
    assert!(matches!(blind, Err(SaveError::Unseen(_))));
    for id in ["abe", "../out", ""] {
        let added = edit(&game, "units", json!({ "action": "add", "id": id, "template": "ash", "fields": {} }));
        assert!(matches!(added, Err(SaveError::Faulty(_))), "{id}");
    }
    assert_eq!(game.files(), before);
}

fn with_two_changes(game: &Game) -> (Files, Files) {
    let (before, mut after) = (game.files(), game.files());
    after.insert("new.toml", "a = 1");
    after.insert("spells.toml", "b = 1");
    after.insert("units/ash.toml", "c = 1");
    (before, after)
}

#[test]
fn a_save_never_overwrites_what_it_has_not_seen() {
    let game = Game::new();
    let (before, after) = with_two_changes(&game);
    game.write("units/ash.toml", "theirs = 1");
    let theirs = game.files();
    assert!(matches!(save(&game.dir, &before, &after), Err(SaveError::Unseen(path)) if path == "units/ash.toml"));
    assert_eq!(game.files(), theirs);
}

#[test]
fn a_save_that_fails_at_its_last_file_is_undone() {
    let game = Game::new();
    let (before, after) = with_two_changes(&game);
    fs::create_dir(game.dir.join("units/.ash.toml.new")).unwrap();
    assert!(matches!(save(&game.dir, &before, &after), Err(SaveError::Disk { .. })));
    assert_eq!(game.files(), before);
}

#[test]
fn a_save_that_was_cut_off_is_not_data_and_can_be_undone() {
    let game = Game::new();
    let (before, after) = with_two_changes(&game);
    let steps =
        before.differences(&after).into_iter().map(|(path, old, new)| json!({ "path": path, "old": old, "new": new }));
    game.write(UNDO_FILE, steps.collect::<Value>().to_string());
    game.write("new.toml", "a = 1");
    game.write("spells.toml", "b = 1");
    game.write("units/.ash.toml.new", "c =");
    assert!(Files::read(&game.dir).unwrap_err().to_string().contains("data recover"));
    assert!(matches!(save(&game.dir, &before, &after), Err(SaveError::Busy)));
    assert!(recover(&game.dir).unwrap() && !recover(&game.dir).unwrap());
    assert!(!game.dir.join("units/.ash.toml.new").exists());
    assert_eq!(game.files(), before);
}

#[cfg(unix)]
#[test]
fn a_save_writes_through_a_link() {
    let game = Game::new();
    fs::rename(game.dir.join("spells.toml"), game.beside("real.toml")).unwrap();
    std::os::unix::fs::symlink(game.beside("real.toml"), game.dir.join("spells.toml")).unwrap();
    let (before, after) = with_two_changes(&game);
    save(&game.dir, &before, &after).unwrap();
    assert_eq!(fs::read_to_string(game.beside("real.toml")).unwrap(), "b = 1");
}
