use crate::wire::{GemRow, Trace};

use super::*;

#[test]
fn the_room_opens_with_a_hero_for_each_player_and_an_entity_for_each_gem() {
    let mut game = scenario([&[STRIKER], &[HEALER]]).player(0, None).player(0, None).start();
    let codes: Vec<u32> = game.spectator_frame().rows::<HeroRow>().map(|(_, hero)| hero.code).collect();
    assert_eq!(codes[..2], [STRIKER, HEALER]);
    assert!(codes[2] != STRIKER && codes[3] != STRIKER && codes[2] != codes[3], "{codes:?}");
    let gems: Vec<_> = game.frame(0).rows::<GemRow>().collect();
    assert_eq!(gems.len(), 2 * 7 * 6);
    assert!(gems.iter().all(|(unit, _)| game.get::<Placed>(*unit).is_some()));
    assert_eq!(code(game.request(0, &game.any_link(0))), refused::NOT_STARTED);
    game.check();
}

#[test]
fn a_line_is_destroyed_the_rest_fall_and_both_teams_get_the_line_and_the_board() {
    let mut game = three_a_side();
    game.paint(0, "ypypypy gbgbgbg yrypypy gbrrgbg ypypypy rrrbgbg");
    let (before, others) = (game.get::<Board>(game.team_unit(0)).unwrap().gems.clone(), game.board(1));
    game.play(0, &[15, 23, 24]);
    for player in [0, 1, 3] {
        let frame = game.frame(player);
        let board: BoardRow = frame.row(game.team_unit(0)).unwrap();
        assert_eq!((board.version, &board.line[..board.length.into()]), (1, &[15, 23, 24][..]));
        assert_eq!(board_of(&frame, 0)[7..], gems("gpypgbg ybgbypy gbypgbg ypypypy rrrbgbg"));
        let cell_of = |old: usize| frame.row::<GemRow>(before[old]).map(|gem| gem.cell);
        assert_eq!([15, 8, 1, 17, 0].map(cell_of), [None, Some(15), Some(8), Some(24), Some(0)]);
        assert_eq!((frame.rows::<GemRow>().count(), board_of(&frame, 1)), (84, others.clone()));
    }
    game.check();
}

#[test]
fn a_bad_line_is_refused_with_its_reason_and_changes_nothing() {
    let mut game = three_a_side();
    game.paint(0, "rrrrrrr rbgbgbg ypypypy gbgbgbg ypypypy gbgbgbg").run_ticks(1);
    let before = game.frame(0).views;
    for (player, board, cells, expected) in [
        (0, 0, &[][..], refused::TOO_SHORT),
        (0, 0, &[0, 1], refused::TOO_SHORT),
        (0, 0, &[0, 1, 3], refused::BROKEN_LINE),
        (0, 0, &[5, 6, 7], refused::BROKEN_LINE),
        (0, 0, &[0, 1, 8], refused::MIXED_COLOURS),
        (0, 0, &[0, 1, 0], refused::REPEATED_GEM),
        (0, 0, &[0; 1000], refused::REPEATED_GEM),
        (0, 0, &[1, 0, -1], refused::OFF_BOARD),
        (0, 0, &[42, 41, 40], refused::OFF_BOARD),
        (0, 0, &[256, 257, 258], refused::OFF_BOARD),
        (1, 0, &[0, 1, 2], refused::OUT_OF_TURN),
        (0, 1, &[0, 1, 2], refused::OLD_BOARD),
    ] {
        assert_eq!(code(game.request(player, &Link { board, cells: cells.into() })), expected, "{cells:?}");
        if expected != refused::TOO_SHORT {
            assert_eq!(code(game.request(player, &Trace { board, cells: cells.into() })), expected, "{cells:?}");
        }
        assert_eq!(game.frame(0).views, before);
    }
    game.check();
}

#[test]
fn refused_lines_do_not_move_the_random_stream() {
    let refilled = |tries: usize| {
        let mut game = three_a_side();
        (0..tries).for_each(|_| _ = game.request(0, &game.link_of(0, &[0, 9, 30])).unwrap_err());
        game.request(0, &game.any_link(0)).unwrap();
        game.board(0)
    };
    assert_eq!(refilled(0), refilled(3));
}

#[test]
fn a_move_sent_twice_counts_once() {
    let mut game = begun([&[STRIKER], &[STRIKER]]);
    let link = game.paint(0, REDS_ON_TOP).link_of(0, &[0, 1, 2]);
    let number = game.send(0, &link);
    // The same line would be good again, and it is the same player's turn.
    game.run_ticks(FALL_TICKS + 1).paint(0, REDS_ON_TOP).send_as(0, number, &link).run_ticks(1);
    assert!(game.answer::<Link>(number).unwrap().is_ok());
    assert_eq!(code(game.request(0, &link)), refused::OLD_BOARD);
    assert_eq!((game.of_team::<BoardRow>(0).version, game.healths()), (1, vec![5000, 4760]));
}

#[test]
fn long_lines_leave_a_bomb_or_a_star_where_they_end() {
    let specials_after = |cells: &[i32]| {
        let mut game = three_a_side();
        game.paint(0, "rrrrrrr gbgbgrr ypypypy gbgbgbg ypypypy gbgbgbg").play(0, cells);
        (0..).zip(game.board(0)).filter(|(_, gem)| gem.special != Special::Plain).collect::<Vec<(u8, Gem)>>()
    };
    assert_eq!(specials_after(&[0, 1, 2, 3, 4]), []);
    assert_eq!(specials_after(&[0, 1, 2, 3, 4, 5]), [(5, gems("*r")[0])]);
    assert_eq!(specials_after(&[0, 1, 2, 3, 4, 12, 13, 6]), [(13, gems("*r")[0])]);
    assert_eq!(specials_after(&[0, 1, 2, 3, 4, 5, 6, 13, 12]), [(12, gems("+r")[0])]);
}

#[test]
fn special_gems_take_others_with_them_and_set_each_other_off() {
    let destroyed = |picture: &str| {
        let mut game = three_a_side();
        game.paint(0, picture).play(0, &[0, 1, 2]);
        game.check();
        game.of_player::<crate::wire::TallyRow>(0).gems
    };
    assert_eq!(destroyed("rr*rrrrr gbgbgbg ypypypy gbgbgbg ypypypy gbgbgbg"), 3 + 4);
    assert_eq!(destroyed("+rrrrrrr gbgbgbg ypypypy gbgbgbg ypypypy gbgbgbg"), 7 + 5);
    // The star's column holds a bomb, which takes the three gems to its right.
    assert_eq!(destroyed("+rrrrrrr gbgbgbg ypypypy *gbgbgbg ypypypy gbgbgbg"), 7 + 5 + 3);
}
