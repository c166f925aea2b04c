//! What is sent to whom, and when nothing is.

use crate::wire::{PoolRow, Trace, TraceRow};

use super::*;

#[test]
fn teammates_see_a_line_as_it_is_drawn_and_enemies_are_sent_nothing() {
    let mut game = three_a_side();
    game.paint(0, REDS_ON_TOP).run_ticks(1);
    let (baseline, team) = (game.tick(), game.team_unit(0));
    for cells in [&[3][..], &[3, 4, 5], &[3, 4], &[]] {
        game.request(0, &Trace { board: 0, cells: cells.into() }).unwrap();
        let trace: TraceRow = game.frame(2).row(team).unwrap();
        assert!(trace.line[..trace.length.into()].iter().map(|cell| i32::from(*cell)).eq(cells.iter().copied()));
        assert!(game.snapshot(3, Some(baseline)).is_empty());
        assert_eq!(game.spectator_frame().row::<TraceRow>(team), None);
    }
    game.check();
}

#[test]
fn allies_get_the_pool_rule_of_their_leader_s_hero_and_nobody_else_does() {
    let game = three_a_side();
    let pools = |player| game.frame(player).rows::<PoolRow>().map(|(_, pool)| pool.weights).collect::<Vec<_>>();
    assert_eq!(pools(2), [[37, 10, 3, 10, 10, 0, 0]]);
    assert_eq!(pools(4), [[10, 10, 10, 16, 10, 0, 0]]);
    assert_eq!(game.spectator_frame().rows::<PoolRow>().count(), 0);
}

#[test]
fn an_enemy_s_bytes_are_the_same_whatever_the_pool_rule() {
    let bytes = |pool: &str| {
        let edit = |files: &mut Files| replace(files, "heroes/h1.toml", "red = 37, green = 3", pool);
        let mut game = scenario([&[STRIKER], &[HEALER]]).files(edit).start();
        // The gems that a pool has given are for all to see.
        game.paint(0, REDS_ON_TOP).paint(1, REDS_ON_TOP).run_ticks(1);
        (game.briefing().clone(), game.snapshot(1, None), game.snapshot(0, None))
    };
    let (one, other) = (bytes("red = 37"), bytes("blue = 90"));
    assert_eq!((one.0, one.1), (other.0, other.1));
    assert_ne!(one.2, other.2);
}

#[test]
fn all_that_a_client_holds_leaves_the_coming_gems_open() {
    let course = |seed| {
        let mut game = scenario([&[HEALER], &[HEALER]]).seed(seed).start();
        game.paint(0, REDS_ON_TOP).paint(1, REDS_ON_TOP).run_ticks(COUNTDOWN_TICKS);
        let known = (game.briefing().clone(), game.snapshot(0, None));
        game.play(0, &[0, 1, 2, 3, 4]);
        (known, game.board(0))
    };
    let (one, other) = (course(1), course(2));
    assert_eq!(one.0, other.0);
    assert_ne!(one.1, other.1);
}

#[test]
fn a_quiet_room_sends_no_snapshots() {
    let mut game = three_a_side();
    let baseline = game.tick();
    game.run_ticks(TURN_TICKS - 1);
    assert!((0..6).all(|player| game.snapshot(player, Some(baseline)).is_empty()));
    assert!(!game.run_ticks(1).snapshot(0, Some(baseline)).is_empty());
}

#[test]
fn a_whole_view_fits_in_a_datagram() {
    assert!(three_a_side().snapshot(0, None).len() <= pulsegate_wire::protocol::DATAGRAM_SNAPSHOT_BYTES_MAX);
}
