//! Files that are removed, damaged or old.

use std::sync::Arc;

use pulsegate::host::{CannotOpen, Loss, accept_losses};
use pulsegate::journal::spare::SPARES;
use pulsegate::journal::{Disk, JOURNAL, RESERVE, VOIDED};
use pulsegate::modes::lobby;
use pulsegate::store::Store;
use pulsegate::world::Modes;
use pulsegate_shared::protocol::{AreaId, LOBBY};
use pulsegate_tests::steps::{area_of, result_count, short_rounds, sum_seen};
use pulsegate_tests::toy::{Add, Poison, Toy};
use pulsegate_tests::{Setup, TestServer};

fn modes() -> Modes {
    lobby().with::<Toy<1, true>>()
}

/// A persistent room whose sum is 1 in its spare copy, and 3 by a tick that the database knows of.
fn played() -> (TestServer, AreaId) {
    let mut server = Setup { tick_rate: 10, ..Setup::without_games(modes()) }.start();
    server.player_in("toy", "a");
    let area = area_of(&server, 0);
    server.call(0, area, &Add(1)).unwrap();
    server.run_seconds(130);
    server.call(0, area, &Add(2)).unwrap();
    server.run_seconds(6);
    (server, area)
}

fn remove_all(server: &TestServer, folder: &str) {
    server.disk.paths(folder).iter().for_each(|path| server.disk.remove(path).unwrap());
}

#[track_caller]
fn refusal(server: &mut TestServer) -> Vec<Loss> {
    let error = server.try_restart().unwrap_err();
    assert!(error.to_string().contains("`pulsegate accept-loss`"), "{error}");
    let CannotOpen::Lost(losses) = error else { panic!("{error}") };
    losses
}

fn accept(server: &mut TestServer, rewind: &[AreaId], give_up: &[AreaId]) -> Vec<Loss> {
    accept_losses(Arc::new(server.disk.clone()), &mut server.store, rewind, give_up).unwrap()
}

fn sum_after_a_start(server: &mut TestServer) -> u32 {
    server.restart();
    let newcomer = server.player_in("toy", "a");
    assert_eq!(server.host().problems(), [""; 0]);
    sum_seen(server, newcomer)
}

#[test]
fn a_journal_that_is_removed_or_emptied_while_serving_is_written_anew_before_anything_is_confirmed() {
    for removes in [true, false] {
        let (mut server, area) = played();
        for path in server.disk.paths(JOURNAL) {
            if removes { server.disk.remove(&path).unwrap() } else { server.disk.edit(&path, Vec::clear) }
        }
        assert_eq!(server.call(0, area, &Add(4)), Ok(7));
        server.cut_power();
        assert_eq!(sum_after_a_start(&mut server), 7);
    }
}

#[test]
fn a_clean_stop_saves_everything_whatever_has_happened_to_the_files() {
    let (mut server, _) = played();
    server.disk.paths(JOURNAL).iter().for_each(|path| server.disk.edit(path, |bytes| bytes.fill(7)));
    remove_all(&server, SPARES);
    server.stop().unwrap();
    assert_eq!(sum_after_a_start(&mut server), 3);
}

#[test]
fn without_its_journal_a_start_is_refused_until_the_loss_is_accepted_and_then_takes_the_spare_copies() {
    for (stops, sum) in [(true, 3), (false, 1)] {
        let (mut server, area) = played();
        if stops {
            server.stop().unwrap()
        } else {
            server.kill()
        }
        remove_all(&server, JOURNAL);
        let losses = refusal(&mut server);
        assert_eq!(refusal(&mut server), losses, "a refused start changes nothing");
        match &losses[..] {
            [Loss::Journal] => assert!(stops),
            [Loss::Journal, Loss::Play { area: behind, seconds: 6..=66, .. }] => assert!(!stops && *behind == area),
            _ => panic!("{losses:?}"),
        }
        assert_eq!((accept(&mut server, &[], &[]), accept(&mut server, &[], &[])), (losses, vec![]));
        assert_eq!(sum_after_a_start(&mut server), sum);
    }
}

#[test]
fn a_room_that_is_nowhere_is_named_and_its_area_is_not_used_again() {
    let (mut server, area) = played();
    server.stop().unwrap();
    [JOURNAL, SPARES].iter().for_each(|folder| remove_all(&server, folder));
    assert!(refusal(&mut server).contains(&Loss::Room { area, mode: "toy".into() }));
    accept(&mut server, &[], &[]);
    assert_eq!((sum_after_a_start(&mut server), area_of(&server, 1)), (0, area + 1));
}

#[test]
fn an_older_journal_is_noticed() {
    let (mut server, area) = played();
    server.kill();
    server.disk.edit(&server.disk.paths(JOURNAL)[0], |bytes| bytes.truncate(bytes.len() * 19 / 20));
    assert!(matches!(refusal(&mut server)[..], [Loss::Play { area: behind, .. }] if behind == area));
}

#[test]
fn after_a_clean_stop_no_damaged_spot_costs_anything_and_after_a_crash_at_most_the_play_since_the_spare_copy() {
    for stops in [true, false] {
        let (mut server, area) = played();
        if stops {
            server.stop().unwrap()
        } else {
            server.kill()
        }
        let (disk, witness) = (server.disk.clone(), server.store.witness().unwrap().unwrap());
        for path in [JOURNAL, SPARES].into_iter().flat_map(|folder| disk.paths(folder)) {
            let length = disk.bytes(&path).len();
            for spot in [0, 9, 13].into_iter().chain((16..length).step_by(length / 20)) {
                server.disk = disk.copy();
                server.store.set_witness(&witness).unwrap();
                server
                    .disk
                    .edit(&path, |bytes| bytes[spot..length.min(spot + 3)].iter_mut().for_each(|byte| *byte ^= 85));
                let is_refused = server.try_restart().is_err();
                if is_refused {
                    accept(&mut server, &[], &[]);
                    server.restart();
                }
                let (tick, problems) = (server.room_tick(area).unwrap(), server.host().problems());
                let least = if is_refused { witness.rooms[1].tick - 700 } else { witness.rooms[1].tick };
                assert!(
                    tick >= least && problems.is_empty() && !(stops && is_refused),
                    "{path}, {spot}: {tick} {problems:?}"
                );
                server.kill();
            }
        }
    }
}

#[test]
fn a_database_that_is_behind_is_refused_and_afterwards_repeats_no_id() {
    for loses_the_journal_too in [false, true] {
        let (mut server, _) = played();
        let folder = tempfile::tempdir().unwrap();
        server.store.backup_to(&folder.path().join("old")).unwrap();
        let forgotten = server.guest();
        let last_id = server.players[forgotten].connection.account().id;
        server.kill();
        server.store = Store::open(&folder.path().join("old")).unwrap();
        assert!(matches!(refusal(&mut server)[..], [Loss::Commits(1..)]));
        if loses_the_journal_too {
            remove_all(&server, JOURNAL);
        }
        accept(&mut server, &[], &[]);
        assert_eq!(sum_after_a_start(&mut server), if loses_the_journal_too { 1 } else { 3 });
        assert!(server.players.last().unwrap().connection.account().id > last_id);
    }
}

#[test]
fn a_power_cut_is_never_taken_for_a_loss() {
    // Each opens the room in another step, one of them the step of a witness.
    for step in 48..52 {
        for (seed, ticks_later) in (0..4).flat_map(|seed| (1..5).map(move |ticks| (seed, ticks))) {
            let mut server = Setup { seed, tick_rate: 10, ..Setup::without_games(modes()) }.start();
            server.run_ticks(step);
            server.host().open_worlds();
            server.run_ticks(ticks_later);
            server.cut_power();
            assert!(server.try_restart().is_ok(), "{step}, {seed}, {ticks_later}");
        }
    }
}

#[test]
fn the_reserve_comes_back() {
    let (mut server, _) = played();
    server.disk.remove(RESERVE).unwrap();
    server.run_until("a new reserve", 61, |server| server.disk.size(RESERVE).is_ok_and(|size| size >= 4 << 20));
}

#[test]
fn a_frozen_room_can_be_taken_back_to_its_checkpoint_or_given_up() {
    for gives_up in [false, true] {
        let (mut server, area) = played();
        server.call(0, area, &Poison(5)).unwrap();
        server.run_seconds(6);
        assert!(server.host().problems()[0].contains("is frozen"));
        server.stop().unwrap();
        if gives_up {
            accept(&mut server, &[], &[area])
        } else {
            accept(&mut server, &[area], &[])
        };
        assert_eq!(sum_after_a_start(&mut server), if gives_up { 0 } else { 1 });
        assert_eq!(server.disk.paths(VOIDED).len(), usize::from(gives_up), "its spare copy is kept");
    }
}

#[test]
fn a_lobby_that_cannot_be_read_is_refused_until_it_is_given_up() {
    use pulsegate::prelude::*;
    saved! {
        struct Number { value: u32 }
        struct Text { value: String }
    }
    type Hall = <pulsegate::lobby::Lobby as Mode>::Setup;
    let number = |app: &mut App| _ = app.save::<Number>("extra").register_required_components::<Hall, Number>();
    let text = |app: &mut App| _ = app.save::<Text>("extra");
    let with = |plugin| modes().extend::<pulsegate::lobby::Lobby>("extra", plugin);
    let mut server = Setup::without_games(with(number)).start();
    server.run_seconds(1);
    server.stop().unwrap();
    server.setup.modes = with(text);
    for _ in 0..4 {
        let error = server.try_restart().unwrap_err().to_string();
        assert!(error.contains("component `extra` cannot be read") && error.contains("--give-up 0"), "{error}");
    }
    accept(&mut server, &[], &[LOBBY]);
    assert_eq!(sum_after_a_start(&mut server), 0);
}

#[test]
fn a_stop_on_a_full_disk_saves_the_results_that_wait() {
    let mut server = short_rounds(5).start();
    server.player_in("tanks", "river");
    server.run_seconds(1);
    server.disk.set_full(true);
    server.run_seconds(19);
    assert_eq!(result_count(&server), 0);
    server.stop().unwrap();
    server.disk.set_full(false);
    server.restart();
    server.run_seconds(2);
    assert_eq!(result_count(&server), 3);
}
