use pulsegate::journal::Replay;
use pulsegate::modes::built_in;
use pulsegate::offline::{Library, Rerun, Scenario, Unrunnable, Verified, verify};
use pulsegate::world::{Item, RoomPulses, Shard};
use pulsegate_client::bot::Wish;
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::parties::OpenPrivate;
use pulsegate_tests::Setup;
use pulsegate_tests::steps::short_rounds;
use rand::SeedableRng;
use rand::seq::SliceRandom;

fn verified(replay: &Replay) -> Result<Verified, Unrunnable> {
    let modes = built_in();
    verify(&mut Rerun::new(&modes), &mut Library::new(&modes, replay.data.clone()), &replay.spans, u32::MAX)
}

fn played(area: u32, ticks: u32) -> Replay {
    let scenario = Scenario::new(&built_in(), "tanks").map("citadel").area(area).seed(area.into());
    scenario.bots_play().start().run_ticks(ticks).replay()
}

#[test]
fn matches_served_among_others_on_any_number_of_shards_replay_alone() {
    for shards in [1, 3] {
        let mut server = Setup { shards, ..short_rounds(12) }.start();
        (0..18).for_each(|_| _ = server.bot(Wish { mode: "tanks".into(), map: None }).unwrap());
        server.run_seconds(16);
        assert_eq!(server.host().rooms().map(|room| room.shard).max(), Some(shards - 1));
        let replays = server.replays();
        assert_eq!(replays.len(), 5);
        for replay in replays {
            let Verified { ticks, hashes } = verified(&replay).unwrap();
            assert!(ticks >= 13 * 30 && hashes >= 13);
        }
    }
}

#[test]
fn a_match_among_500_others_restored_in_shuffled_order_has_the_same_hashes() {
    let (replay, modes, mut random) = (played(250, 359), built_in(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let (span, mut shard) = (&replay.spans[1], Shard::new(&modes));
    let data = Library::new(&modes, replay.data.clone()).data(&span.checkpoint).unwrap();
    for area in 1..=501 {
        let other = pulsegate::world::State::opening(area, span.checkpoint.spec.clone(), 30, [area as u8; 32]);
        shard
            .load_in_order(if area == 250 { &span.checkpoint.state } else { &other }, &data, |units| {
                units.shuffle(&mut random)
            })
            .unwrap();
    }
    let mut hashes = Vec::new();
    for (tick, items) in span.ticks() {
        let mut pulses = RoomPulses::default();
        (1..=501).rev().for_each(|area| pulses.push(area, items));
        shard.step(&pulses);
        if tick.is_multiple_of(30) {
            shard.settle();
            hashes.push((tick, shard.hash(250).unwrap()));
        }
    }
    assert_eq!(hashes, span.hashes[..2]);
}

#[test]
fn a_changed_replay_is_caught_at_the_first_hash_that_differs() {
    let replay = played(1, 400);
    assert_eq!(verified(&Replay::decode(&replay.encode()).unwrap()).unwrap().ticks, 401);

    let mut forged = replay.clone();
    forged.spans[0].truncate(0);
    for (tick, items) in replay.spans[0].ticks() {
        let mut items = items.to_vec();
        if tick == 100 {
            Item::Input { seat: 1, skipped: 0, controls: 8, lag: 0 }.encode(&mut items);
        }
        forged.spans[0].push(&items);
    }
    forged.spans[0].hashes.clone_from(&replay.spans[0].hashes);
    assert!(matches!(verified(&forged), Err(Unrunnable::Differs { tick: 120, .. })));

    let mut forged = replay.clone();
    forged.data.values_mut().for_each(|files| pulsegate_tests::set(files, "tanks/rules.toml", "tank_speed", 151));
    assert!(matches!(verified(&forged), Err(Unrunnable::Differs { tick: 30, .. })));

    let mut forged = replay.clone();
    forged.spans[1].checkpoint.state = played(1, 300).spans[0].checkpoint.state.clone();
    assert!(matches!(verified(&forged), Err(Unrunnable::Differs { tick: 300, .. })));
}

#[test]
fn a_replay_with_any_byte_changed_or_cut_off_does_not_open() {
    let bytes = played(1, 40).encode();
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 0x10;
        assert!(Replay::decode(&changed).is_err() && Replay::decode(&bytes[..index]).is_err(), "byte {index}");
    }
}

#[test]
fn rooms_that_are_hashed_in_different_ticks_replay_and_outlast_a_crash() {
    let mut server = short_rounds(30).start();
    for _ in 0..24 {
        let player = server.guest();
        server.run_until("a profile", 5, |server| server.players[player].session().lobby().profile.is_some());
        server.call(player, LOBBY, &OpenPrivate { mode: "tanks".into(), queue: None, map: None }).unwrap();
    }
    server.run_seconds(11);
    server.kill();
    server.restart();
    server.run_until("every room's replay", 60, |server| server.replays().len() >= 24);
    let replays = server.replays();
    assert!(replays.iter().all(|replay| verified(replay).unwrap().hashes >= 30));
    assert_eq!(server.host().gauges().voided_total, 0);
}
