//! Views that are too big for a datagram, on a slow and lossy link.

use std::time::Duration;

use pulsegate::prelude::*;
use pulsegate_shared::link::LaneKind;
use pulsegate_shared::link::lossy::Conditions;
use pulsegate_tests::steps::area_of;
use pulsegate_tests::swarm::{BodyRow, Spawn, Swarm};
use pulsegate_tests::{Setup, TestServer};

const SECONDS: u32 = 10;

/// One player among `count` moving bodies, at a round trip of 150 ms and 5% loss each way.
fn crowd<M: Mode>(count: i32, lane: LaneKind) -> TestServer {
    let network = Conditions { loss: 0.05, delay: Duration::from_millis(75), ..Conditions::default() };
    let mut server = Setup { network, lane, ..Setup::without_games(pulsegate::modes::lobby().with::<M>()) }.start();
    server.player_in("swarm", "field");
    server.call(0, area_of(&server, 0), &Spawn { count, apart: 3600 / count, side: 3 }).unwrap();
    server.run_seconds(3);
    server
}

/// Updates and bytes a second.
fn rates(server: &mut TestServer, mut each_tick: impl FnMut(&Frame)) -> (u64, u64) {
    let totals = |server: &TestServer| (server.players[0].session().counts().snapshots, server.players[0].bytes_down);
    let before = totals(server);
    for _ in 0..30 * SECONDS {
        server.run_ticks(1);
        each_tick(server.players[0].frame());
    }
    let after = totals(server);
    assert_eq!(server.players[0].session().counts().view_mismatches, 0);
    ((after.0 - before.0) / u64::from(SECONDS), (after.1 - before.1) / u64::from(SECONDS))
}

#[test]
fn three_hundred_and_a_thousand_moving_bodies_come_at_least_27_times_a_second() {
    let [laminar, renet] = LaneKind::ALL;
    for mut server in [
        crowd::<Swarm<false>>(300, laminar),
        crowd::<Swarm<true>>(300, renet),
        crowd::<Swarm<true, 400_000>>(1000, laminar),
    ] {
        let (updates, bytes) = rates(&mut server, |frame| {
            let ages: Vec<u32> = frame.rows::<BodyRow>().skip(1).map(|(_, body)| body.age).collect();
            assert!(ages.len() >= 300 && ages.iter().all(|age| *age == ages[0]), "some rows are behind");
        });
        assert!(updates >= 27 && bytes > 30 * 1200, "{updates} updates in {bytes} bytes");
        println!("{updates} updates in {bytes} bytes a second");
    }
}

#[test]
fn under_a_budget_the_nearest_stay_fresh_and_the_farthest_still_move() {
    const BUDGET: u32 = 15_000;
    let mut server = crowd::<Swarm<true, BUDGET>>(300, LaneKind::Renet);
    server.run_seconds(1);
    // A body's age counts ticks, so it tells how far behind its row is.
    let (mut worst, mut sums) = ([0; 300], [0; 300]);
    let (updates, bytes) = rates(&mut server, |frame| {
        let ages: Vec<u32> = frame.rows::<BodyRow>().skip(1).map(|(_, body)| body.age).collect();
        let newest = *ages.iter().max().unwrap();
        for (index, age) in <[u32; 300]>::try_from(ages).expect("every body is shown").into_iter().enumerate() {
            worst[index] = worst[index].max(newest - age);
            sums[index] += newest - age;
        }
    });
    assert!(updates >= 27 && bytes < u64::from(BUDGET) * 11 / 10, "{updates} updates in {bytes} bytes");
    assert_eq!(worst[..30], [0; 30]);
    assert!(worst.iter().all(|behind| *behind < 150), "{worst:?}");
    let [middle, far] = [100..150, 250..300].map(|bodies| sums[bodies].iter().sum::<u32>());
    assert!(0 < middle && middle < far * 2 / 3, "{middle} and {far}");
}

#[test]
fn rows_that_everyone_sees_keep_to_the_budget_by_coming_less_often() {
    let (updates, bytes) = rates(&mut crowd::<Swarm<false, 30_000>>(600, LaneKind::Renet), |_| {});
    // Parity adds a third.
    assert!(updates >= 7 && bytes < 30_000 * 3 / 2, "{updates} updates in {bytes} bytes");
}

#[test]
fn a_link_whose_acks_are_late_is_sent_less_until_it_is_well_again() {
    let mut server = crowd::<Swarm<false>>(600, LaneKind::Renet);
    let well = rates(&mut server, |_| {}).1;
    server.players[0].set_network(Conditions { delay: Duration::from_millis(500), ..Conditions::default() });
    server.run_seconds(4);
    assert!(rates(&mut server, |_| {}).1 < well / 4);
    server.players[0].set_network(Conditions::default());
    server.run_seconds(4);
    assert_eq!(rates(&mut server, |_| {}).0, 30);
}

#[test]
fn a_budget_beyond_what_datagrams_carry_still_gives_every_update() {
    let (updates, _) = rates(&mut crowd::<Swarm<true, 4_000_000>>(2000, LaneKind::Renet), |_| {});
    assert!(updates >= 25, "{updates} updates");
}
