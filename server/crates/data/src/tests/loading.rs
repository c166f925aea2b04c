//! Several files, and what a loader does between them.

use serde::Serialize;

use super::*;
use crate::Overrides;

const HERO: &str = "name = 'Ash'\nhp = 100";

fn faults_of(texts: &[(&str, &str)]) -> Faults {
    let files = files(texts);
    let mut loader = Loader::new(&files, 30);
    loader.table::<Hero>("game/boss.toml");
    loader.folder::<Hero>("game/heroes");
    loader.finish().unwrap_err()
}

#[test]
fn a_syntax_error_hides_no_other_file() {
    let faults = faults_of(&[("game/boss.toml", "[["), ("game/heroes/a.toml", "hp = 0"), ("game/heroes/b.toml", HERO)]);
    let places: Vec<_> = faults.iter().map(|fault| (fault.place.file.as_str(), fault.place.line)).collect();
    assert_eq!(places, [("game/boss.toml", Some(1)), ("game/heroes/a.toml", None), ("game/heroes/a.toml", Some(1))]);
}

#[test]
fn a_misnamed_file_is_one_fault() {
    let cases = [
        ("game/heroes/a.toml", "game/bos.toml", "game/boss.toml"),
        ("game/heroes/a.toml", "game/Boss.TOML", "game/boss.toml"),
        ("game/heroes/a.toml", "game/boss.toml.txt", "game/boss.toml"),
        ("game/boss.toml", "game/heros/a.toml", "game/heroes/a.toml"),
    ];
    for (sound, stray, meant) in cases {
        let fault = only(faults_of(&[(sound, HERO), (stray, HERO)]));
        assert_eq!((fault.place.file.as_str(), fault.hint), (stray, Some(format!("did you mean `{meant}`?"))));
    }
}

#[test]
fn missing_and_stray_files_are_named() {
    let faults = faults_of(&[("notes.toml", "")]);
    let named: Vec<_> = faults.iter().map(|fault| format!("{}: {}", fault.place.file, fault.message)).collect();
    let expected = [
        "game/boss.toml: this file is missing",
        "game/heroes/: this folder needs a .toml file",
        "notes.toml: the game does not read this file",
    ];
    assert_eq!(named, expected);
}

#[test]
fn each_mode_is_told_the_files_that_it_read() {
    let all = files(&[("a/x.toml", HERO), ("b.toml", HERO), ("c.toml", HERO)]);
    let mut loader = Loader::new(&all, 30);
    loader.folder::<Hero>("a");
    loader.table::<Hero>("c.toml");
    assert_eq!(loader.take_used(), files(&[("a/x.toml", HERO), ("c.toml", HERO)]));
    loader.table::<Hero>("b.toml");
    loader.table::<Hero>("c.toml");
    assert_eq!(loader.take_used(), files(&[("b.toml", HERO), ("c.toml", HERO)]));
    assert_eq!(loader.finish(), Ok(()));
}

#[test]
fn sound_fields_stay_readable_and_have_places() {
    let files = files(&[("a.toml", "hp = 0\nname = '''\nab\ncd'''\ntags = [\n\"x\\ty\"]")]);
    let table = Loader::new(&files, 30).table::<Hero>("a.toml");
    assert_eq!((table.field::<u32>("hp"), table.sets("hp"), table.sets("gold")), (None, true, false));
    assert_eq!(table.field::<String>("name").unwrap(), "ab\ncd");
    let place = table.at_text("name", 4..5);
    assert_eq!((place.line, place.column, place.value.as_deref()), (Some(4), Some(2), Some("d")));
    assert_eq!(table.at_text("tags.0", 2..3), table.at("tags.0"));
    assert_eq!(table.at("tags.0").line, Some(6));
}

#[test]
fn overrides_change_only_what_they_set() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    struct Pair {
        a: u8,
        b: u8,
    }
    let files = files(&[("good.toml", "b = 5"), ("bad.toml", "a = 300")]);
    let mut loader = Loader::new(&files, 30);
    let good = loader.table::<Overrides<Pair>>("good.toml").whole.unwrap();
    assert_eq!(good.apply(&Pair { a: 1, b: 2 }).unwrap(), Pair { a: 1, b: 5 });
    loader.table::<Overrides<Pair>>("bad.toml");
    assert_eq!(only(loader.finish().unwrap_err()).message, "`a` is out of range");
}

#[test]
fn seconds_become_ticks() {
    let files = Files::default();
    assert_eq!([0.0, 0.001, 0.5, 0.52].map(|seconds| Loader::new(&files, 30).ticks(seconds)), [0, 1, 15, 16]);
    assert_eq!(Loader::new(&files, 13).ticks_within(0.2), 2);
    assert_eq!(Loader::new(&files, 50).ticks_within(0.58), 29);
}
