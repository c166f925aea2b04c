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
    let mut watch = Watch::new(game.dir.clone(), game.files());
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
