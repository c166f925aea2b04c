//! Watching a folder, and its past versions.

use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, UNIX_EPOCH};

use super::game::{ASH, Game};
use super::*;
use crate::history::{FOLDERS_MAX, VERSIONS_MAX};
use crate::watch::Watch;
use crate::{History, SaveError, Watcher, diff};

const PATH: &str = "units/ash.toml";

/// What some looks report: the unit's text, or the first fault. Four looks take 0.8 s.
fn looks(watch: &mut Watch, game: &Game, count: usize) -> Vec<Result<String, String>> {
    let reports = (0..count).filter_map(|_| watch.look(|files| game.catalog.check(files)));
    let message = |faults: Faults| faults.iter().next().unwrap().message.clone();
    reports.map(|report| report.map(|new| new.files.get(PATH).unwrap().to_owned()).map_err(message)).collect()
}

fn watched() -> (Game, Watch) {
    let game = Game::new();
    let mut watch = Watch::new(game.dir.clone(), None, game.files());
    assert_eq!(looks(&mut watch, &game, 4), []);
    (game, watch)
}

#[test]
fn every_way_of_saving_gives_one_whole_version() {
    let new = ASH.replace("1_000", "77");
    type Way<'a> = &'a dyn Fn(&Game, &mut Watch);
    let ways: [Way; 5] = [
        &|game, _| game.write(PATH, &new),
        &|game, _| game.write(PATH, format!("\u{feff}{}", new.replace('\n', "\r\n"))),
        &|game, watch| {
            game.write("units/ash.toml.tmp", &new);
            fs::rename(game.dir.join(PATH), game.dir.join("units/ash.toml~")).unwrap();
            assert_eq!(looks(watch, game, 2), []);
            fs::rename(game.dir.join("units/ash.toml.tmp"), game.dir.join(PATH)).unwrap();
        },
        &|game, watch| {
            // The first part is sound data too.
            game.write(PATH, new.split("[look]").next().unwrap());
            assert_eq!(looks(watch, game, 2), []);
            game.write(PATH, &new);
        },
        &|game, _| {
            let other = Game::new();
            other.write(PATH, &new);
            fs::rename(&game.dir, game.beside("old")).unwrap();
            fs::rename(&other.dir, &game.dir).unwrap();
        },
    ];
    for save in ways {
        let (game, mut watch) = watched();
        save(&game, &mut watch);
        assert_eq!(looks(&mut watch, &game, 3), [Ok(new.clone())]);
        assert_eq!(looks(&mut watch, &game, 4), []);
    }
}

#[test]
fn a_bad_save_is_reported_once_and_so_is_its_mending() {
    let cut = &ASH[..ASH.find(" # art").unwrap()];
    let sound_but_cut = &ASH[..ASH.find("\n\n[look]").unwrap()];
    let saves = [("", "this file is empty"), (cut, "`size` is missing"), (sound_but_cut, "this file seems cut off")];
    for (text, fault) in saves {
        let (game, mut watch) = watched();
        game.write(PATH, text);
        assert_eq!(looks(&mut watch, &game, 9), [Err(fault.to_owned())]);
        game.write(PATH, ASH);
        assert_eq!(looks(&mut watch, &game, 9), [Ok(ASH.to_owned())]);
    }
}

#[test]
fn the_thread_reports_what_was_saved_before_it_began() {
    let game = Game::new();
    let (in_use, catalog, (sender, reports)) = (game.files(), game.catalog.clone(), mpsc::channel());
    game.write(PATH, ASH.replace("1_000", "77"));
    let report = move |report| sender.send(report).unwrap();
    let watcher = Watcher::spawn(game.dir.clone(), in_use, None, move |files| catalog.check(files), report).unwrap();
    assert_eq!(reports.recv_timeout(Duration::from_secs(60)).unwrap().unwrap().files, game.files());
    drop(watcher);
    assert!(reports.recv().is_err());
}

#[test]
fn a_start_with_bad_files_takes_the_last_good_version() {
    let game = Game::new();
    let start = || History::of(&game.dir, &game.beside("past")).start(&game.dir, |files| game.catalog.check(files));
    let (history, first) = (History::of(&game.dir, &game.beside("past")), game.files());
    game.write(PATH, "");
    assert!(start().is_err());
    history.record(&first, UNIX_EPOCH).unwrap();
    game.write(PATH, ASH.replace("1_000", "77"));
    let second = start().unwrap();
    assert_eq!((&second.checked.files, second.faults), (&game.files(), None));
    history.record(&second.checked.files, UNIX_EPOCH).unwrap();
    game.write(PATH, "");
    let third = start().unwrap();
    assert_eq!(third.checked.files, second.checked.files);
    assert_eq!(only(third.faults.unwrap()).message, "this file is empty");
    let last_in = |dir: &Path| fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).max().unwrap();
    let newest = last_in(&last_in(&game.beside("past")));
    fs::write(newest, "damaged").unwrap();
    assert_eq!(start().unwrap().checked.files, first);
}

#[test]
fn each_of_the_latest_data_folders_has_a_history_of_its_own() {
    let game = Game::new();
    let history = |name: &str| History::of(&game.beside(name), &game.beside("past"));
    for number in 0..FOLDERS_MAX + 3 {
        assert_eq!(history(&number.to_string()).list().unwrap(), []);
        history(&number.to_string()).record(&game.files(), UNIX_EPOCH).unwrap();
        assert_eq!(history(&format!("./{number}/")).list().unwrap().len(), 1);
    }
    assert_eq!(fs::read_dir(game.beside("past")).unwrap().count(), FOLDERS_MAX);
}

#[test]
fn the_history_keeps_the_newest_versions_with_their_times() {
    let game = Game::new();
    let history = History::of(&game.dir, &game.beside("past"));
    let version = |number: u64| files(&[("a.toml", &format!("a = {number}"))]);
    for number in (1..=VERSIONS_MAX as u64 + 2).flat_map(|number| [number, number]) {
        history.record(&version(number), UNIX_EPOCH + Duration::from_secs(number * 10)).unwrap();
    }
    let past = history.list().unwrap();
    assert_eq!((past.len(), past[0].number, past[0].unix_seconds), (VERSIONS_MAX, 102, 1020));
    assert_eq!(history.files(3).unwrap(), version(3));
    assert!(history.files(2).is_err());
}

#[test]
fn a_roll_back_undoes_the_differences_that_were_shown() {
    let game = Game::new();
    let old = game.files();
    game.write(PATH, ASH.replace("1_000", "77"));
    fs::rename(game.dir.join("units/abe.toml"), game.dir.join("units/zoe.toml")).unwrap();
    let new = game.files();
    let changes: Vec<_> = diff(&old, &new).collect();
    assert_eq!(changes.iter().map(|file| file.change).collect::<Vec<_>>(), ["removed", "changed", "added"]);
    assert!(changes[1].lines.contains("\n-hp = 1_000   # at level 1\n+hp = 77   # at level 1\n"));
    assert!(matches!(game.catalog.restore(&game.dir, old.version(), &old), Err(SaveError::Unseen(_))));
    game.catalog.restore(&game.dir, new.version(), &old).unwrap();
    assert_eq!(game.files(), old);
}

#[test]
fn a_roll_back_to_a_file_with_no_final_newline_comes_into_use() {
    let game = Game::new();
    let (history, short) = (History::of(&game.dir, &game.beside("past")), ASH.trim_end());
    game.write(PATH, short);
    history.record(&game.files(), UNIX_EPOCH).unwrap();
    game.write(PATH, format!("{short}0\n"));
    history.record(&game.files(), UNIX_EPOCH).unwrap();
    let mut watch = Watch::new(game.dir.clone(), Some(history.clone()), game.files());
    game.catalog.restore(&game.dir, game.files().version(), &history.files(1).unwrap()).unwrap();
    assert_eq!(history.start(&game.dir, |files| game.catalog.check(files)).unwrap().faults, None);
    assert_eq!(looks(&mut watch, &game, 4), [Ok(short.to_owned())]);
    game.write(PATH, &ASH[..ASH.find("\n\n[look]").unwrap()]);
    assert_eq!(looks(&mut watch, &game, 4), [Err("this file seems cut off".to_owned())]);
}

#[test]
fn a_roll_back_brings_back_the_bytes_of_files_that_are_gone_or_not_utf8() {
    let game = Game::new();
    let (history, marked) =
        (History::of(&game.dir, &game.beside("past")), format!("\u{feff}{}", ASH.replace('\n', "\r\n")));
    history.record(&game.files(), UNIX_EPOCH).unwrap();
    let mut watch = Watch::new(game.dir.clone(), Some(history.clone()), game.files());
    game.write(PATH, &marked);
    assert_eq!((looks(&mut watch, &game, 4), history.list().unwrap().len()), (vec![], 1));
    let roll_back =
        || game.catalog.restore(&game.dir, Files::read_lossy(&game.dir).unwrap().version(), &history.files(1).unwrap());
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mishaps: [&dyn Fn(); 4] = [
        &|| fs::remove_file(game.dir.join(PATH)).unwrap(),
        &|| game.write(PATH, &utf16),
        &|| game.write("units/new.toml", b"name = 'Zo\xeb'"),
        &|| fs::remove_dir_all(&game.dir).and_then(|()| fs::create_dir(&game.dir)).unwrap(),
    ];
    for mishap in mishaps {
        mishap();
        roll_back().unwrap();
        assert_eq!((game.files(), game.text(PATH)), (history.files(1).unwrap(), marked.clone()));
    }

    // One that fails half-way puts back what it could not read, too.
    game.write("spells.toml", b"\xeb");
    game.write(PATH, "");
    fs::create_dir(game.dir.join("units/.ash.toml.new")).unwrap();
    assert!(matches!(roll_back(), Err(SaveError::Disk { .. })));
    assert_eq!(fs::read(game.dir.join("spells.toml")).unwrap(), b"\xeb");
}

#[test]
fn the_highest_code_outlasts_its_row_and_its_version() {
    let game = Game::new();
    let (history, units) = (History::of(&game.dir, &game.beside("past")), game.catalog.table("units").unwrap());
    for code in [7, 40, 3] {
        game.write(PATH, ASH.replace("code = 1", &format!("code = {code}")));
        history.record(&game.files(), UNIX_EPOCH).unwrap();
    }
    history.keep_codes(game.catalog.tables()).unwrap();
    for number in 0..VERSIONS_MAX {
        history.record(&files(&[(PATH, &format!("code = 1 # {number}"))]), UNIX_EPOCH).unwrap();
    }
    history.keep_codes(game.catalog.tables()).unwrap();
    assert_eq!((history.highest_code(units), units.highest_code(&game.files())), (Some(40), Some(3)));
}
