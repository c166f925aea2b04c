//! What holds of every board, whatever its size, its pool and its luck.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::rules::refill::{Piece, deal, play};
use crate::wire::{Cell, Colour};

fn rules(columns: u8, rows: u8, colours: usize, line_min: u8) -> Rules {
    static USUAL: std::sync::LazyLock<Rules> = std::sync::LazyLock::new(|| three_a_side().rules());
    Rules { columns, rows, colours: vec![Colour::Red; colours], line_min, ..USUAL.clone() }
}

/// Every path of the shortest length, found without the code under test.
fn lines(rules: &Rules, board: &[Piece]) -> Vec<Vec<Cell>> {
    let mut paths: Vec<Vec<Cell>> = (0..rules.cells()).map(|cell| vec![cell]).collect();
    for _ in 1..rules.line_min {
        let longer = |path: &Vec<Cell>| {
            onward(rules, board, path).into_iter().map(|next| [&path[..], &[next]].concat()).collect::<Vec<_>>()
        };
        paths = paths.iter().flat_map(longer).take(200).collect();
    }
    paths
}

fn onward(rules: &Rules, board: &[Piece], path: &[Cell]) -> Vec<Cell> {
    let (last, width) = (path[path.len() - 1], rules.columns);
    let touches =
        |cell: &Cell| (cell % width).abs_diff(last % width) <= 1 && (cell / width).abs_diff(last / width) <= 1;
    let matches = |cell: &Cell| board[usize::from(*cell)].gem.colour == board[usize::from(last)].gem.colour;
    (0..rules.cells()).filter(touches).filter(matches).filter(|cell| !path.contains(cell)).collect()
}

fn any_line_drawn_out(rules: &Rules, board: &[Piece], random: &mut ChaCha8Rng) -> Vec<Cell> {
    let mut line = lines(rules, board).choose(random).expect("the board is playable").clone();
    while let Some(next) = onward(rules, board, &line).choose(random) {
        line.push(*next);
    }
    line
}

fn number_new(board: &mut [Piece], last: &mut UnitId) {
    for piece in board.iter_mut().filter(|piece| piece.unit.is_none()) {
        *last += 1;
        piece.unit = Some(*last);
    }
}

proptest! {
    #[test]
    fn a_board_is_always_full_and_playable_and_its_gems_fall_in_order(
        (columns, rows, line_min) in (3..=9u8, 3..=9u8, 2..=5u8),
        weights in prop::collection::vec(1..=100u32, 2..=7),
        seed: u64,
    ) {
        prop_assume!(usize::from(columns * rows) > weights.len() * usize::from(line_min - 1));
        let rules = rules(columns, rows, weights.len(), line_min);
        let (mut random, mut last) = (ChaCha8Rng::seed_from_u64(seed), 0);
        let mut board = deal(&rules, &weights, &mut |bound| random.random_range(0..bound));
        for _ in 0..8 {
            number_new(&mut board, &mut last);
            let (before, line) = (board.clone(), any_line_drawn_out(&rules, &board, &mut random));
            let outcome = play(&rules, &mut board, &line, &weights, &mut |bound| random.random_range(0..bound));

            prop_assert_eq!(board.len(), usize::from(columns * rows));
            prop_assert!(board.iter().all(|piece| usize::from(piece.gem.colour) < weights.len()));
            prop_assert!(line.iter().all(|cell| outcome.destroyed.contains(&before[usize::from(*cell)])));
            let units = |pieces: &[Piece]| pieces.iter().filter_map(|piece| piece.unit).collect::<Vec<_>>();
            let mut accounted = [units(&board), units(&outcome.destroyed)].concat();
            accounted.sort();
            prop_assert!(accounted.into_iter().eq(BTreeSet::from_iter(units(&before))));
            for column in (0..usize::from(columns)).filter(|_| !outcome.reshuffled) {
                let down = |pieces: &[Piece]| pieces[column..].iter().step_by(columns.into()).copied().collect::<Vec<_>>();
                let kept: Vec<_> = down(&before).into_iter().filter(|piece| !outcome.destroyed.contains(piece)).collect();
                let mut now = down(&board);
                now.retain(|piece| piece.unit.is_some() || piece.gem.special == Special::Plain);
                prop_assert!(now.ends_with(&kept));
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]
    #[test]
    fn refills_follow_the_weights(weights in prop::collection::vec(1..=100u32, 5), seed: u64) {
        let (rules, mut random) = (rules(7, 6, 5, 3), ChaCha8Rng::seed_from_u64(seed));
        let mut board = deal(&rules, &weights, &mut |bound| random.random_range(0..bound));
        let mut drawn = [0.0; 5];
        while drawn.iter().sum::<f64>() < 5000.0 {
            number_new(&mut board, &mut 0);
            let line = any_line_drawn_out(&rules, &board, &mut random);
            play(&rules, &mut board, &line, &weights, &mut |bound| random.random_range(0..bound));
            for piece in board.iter().filter(|piece| piece.unit.is_none() && piece.gem.special == Special::Plain) {
                drawn[usize::from(piece.gem.colour)] += 1.0;
            }
        }
        let (draws, weight_sum) = (drawn.iter().sum::<f64>(), f64::from(weights.iter().sum::<u32>()));
        for (count, weight) in drawn.into_iter().zip(weights) {
            let share = f64::from(weight) / weight_sum;
            let deviation = (draws * share * (1.0 - share)).sqrt();
            prop_assert!((count - draws * share).abs() < 6.0 * deviation, "{count} of {draws} at a share of {share}");
        }
    }
}

#[test]
fn a_board_without_a_line_is_reshuffled_however_the_shuffle_falls() {
    let rules = rules(3, 3, 4, 3);
    let mut board: Vec<_> = (1..).zip(gems("rrr gbg ryr")).map(|(unit, gem)| Piece { unit: Some(unit), gem }).collect();
    // Refills red, yellow and red, then "shuffles" every gem onto its own cell.
    let mut refills = [0, 1, 0].into_iter();
    let outcome = play(&rules, &mut board, &[0, 1, 2], &[1; 4], &mut |bound| refills.next().unwrap_or(bound - 1));
    assert!(outcome.reshuffled && !lines(&rules, &board).is_empty());
    let mut colours: Vec<_> = board.iter().map(|piece| piece.gem.colour).collect();
    colours.sort();
    assert_eq!(colours, [0, 0, 0, 0, 1, 1, 2, 2, 3]);
}

#[test]
fn clients_are_told_of_a_reshuffle_and_get_a_playable_board() {
    let mut reshuffles = 0;
    for seed in 0..10 {
        let mut game = scenario([&[HEALER], &[HEALER]]).seed(seed).start();
        game.run_ticks(COUNTDOWN_TICKS).paint(0, "rrrypyp gbgbgbg ypypypy gbgbgbg ypypypy gbgbgbg").play(0, &[0, 1, 2]);
        reshuffles += u32::from(game.of_team::<BoardRow>(0).reshuffled);
        game.request(0, &game.any_link(0)).unwrap();
    }
    assert!(reshuffles > 0);
}

#[test]
fn a_room_refills_by_its_leader_s_pool() {
    let mut game = three_a_side();
    let mut counts = [0; 5];
    for _ in 0..12 {
        // A star in every column clears the board.
        game.paint(0, "+p+p+p+p+p+p+p gbgbgbg ypypypy gbgbgbg ypypypy gbgbgbg");
        (3..6).for_each(|enemy| game.set_vitals(enemy, |vitals| vitals.health = 5000));
        game.play(0, &[0, 1, 2]);
        game.board(0).iter().for_each(|gem| counts[usize::from(gem.colour)] += 1);
    }
    // Of 504 gems, weights of 37, 10, 3, 10 and 10 make 266 red and 22 green.
    assert!((230..300).contains(&counts[0]) && (8..38).contains(&counts[2]), "{counts:?}");
}
