use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pulsegate_base::clock::DAY_S;
use pulsegate_meta::{Period, Scoring};
use pulsegate_wire::protocol::boards::{BoardView, Prize};

use crate::{HOUR_S, MONDAY_S, Rig};

/// Account 1 leads with 5 and wins 100 coins. Account 2 has 3.
fn weekly() -> Rig {
    let mut rig = Rig::new(2, |meta| {
        let board = meta.board("b", Scoring::Sum, Period::Weekly);
        board.on_close(1, |tx, winner| tx.wallet(winner.account).earn("coins", 100, "won").map(drop));
    });
    rig.tx(|tx| tx.score("b", 1, 5).and(tx.score("b", 2, 3)));
    rig
}

fn scores(rig: &mut Rig, periods_ago: u8) -> Vec<(u32, i64)> {
    let page = rig.tx(|tx| tx.board("b", BoardView::Top, None, periods_ago));
    page.rows.iter().map(|row| (row.account, row.score)).collect()
}

#[test]
fn a_week_pays_once_at_its_end_and_is_deleted_four_weeks_later() {
    let mut rig = weekly();
    rig.run(5 * DAY_S - 1);
    assert_eq!((rig.coins(1), scores(&mut rig, 0).len()), (0, 2));
    rig.run(1);
    assert_eq!((rig.coins(1), rig.coins(2), scores(&mut rig, 0)), (100, 0, vec![]));
    rig.restart(0, 0);
    rig.run(27 * DAY_S);
    assert_eq!(scores(&mut rig, 4), [(1, 5), (2, 3)]);
    rig.run(DAY_S);
    assert_eq!((rig.coins(1), rig.count("board_periods"), rig.count("board_tallies")), (100, 0, 0));
}

#[test]
fn a_week_that_ended_while_the_server_was_down_pays_after_an_hour_or_at_the_operators_word() {
    for vouched in [false, true] {
        let mut rig = weekly();
        assert_eq!(rig.tx(|tx| tx.close_periods("b")), 0);
        rig.restart(20 * DAY_S, 0);
        rig.tx(|tx| tx.score("b", 2, 9));
        rig.run(HOUR_S - 60);
        assert_eq!((rig.coins(1), scores(&mut rig, 0)), (0, vec![(2, 9)]));
        assert_eq!(rig.tx(|tx| tx.unsettled_periods())[0].closes_in_s, Some(60));
        if vouched {
            assert_eq!(rig.tx(|tx| tx.close_periods("b")), 1);
        }
        rig.run(if vouched { 0 } else { 60 });
        assert_eq!((rig.coins(1), rig.coins(2), rig.tx(|tx| tx.unsettled_periods())), (100, 0, vec![]));
    }
}

#[test]
fn a_wrong_clock_that_is_set_right_pays_nothing_and_loses_no_score() {
    for error_s in [6 * DAY_S, 31 * DAY_S, 70 * 365 * DAY_S] {
        // A jump while the server runs is never believed. A start's reading is, in the end.
        for (at_start, wrong_s) in [(false, 5 * HOUR_S), (true, HOUR_S - 1)] {
            let mut rig = weekly();
            if at_start {
                rig.restart(0, error_s);
            }
            rig.error_s = error_s;
            rig.tx(|tx| tx.score("b", 2, 4));
            rig.run(wrong_s);
            rig.error_s = 0;
            rig.run(HOUR_S);
            assert_eq!((rig.coins(1), rig.coins(2), scores(&mut rig, 0)), (0, 0, vec![(2, 7), (1, 5)]), "{error_s}");
            rig.run(5 * DAY_S);
            assert_eq!((rig.coins(1), rig.coins(2)), (0, 100));
        }
    }
}

#[test]
fn a_clock_that_goes_back_opens_no_week_again() {
    for error_s in [-DAY_S, -31 * DAY_S, -MONDAY_S] {
        let mut rig = weekly();
        rig.run(5 * DAY_S);
        rig.restart(0, error_s);
        rig.tx(|tx| tx.score("b", 2, 4));
        rig.run(2 * HOUR_S);
        rig.error_s = 0;
        rig.run(2 * HOUR_S);
        assert_eq!((scores(&mut rig, 0), scores(&mut rig, 1)), (vec![(2, 4)], vec![(1, 5), (2, 3)]));
        assert_eq!((rig.coins(1), rig.coins(2)), (100, 0));
        rig.run(7 * DAY_S);
        assert_eq!((rig.coins(1), rig.coins(2)), (100, 100));
    }
}

#[test]
fn a_week_that_a_wrong_start_has_closed_early_is_not_paid_again_and_the_board_goes_on() {
    let mut rig = weekly();
    rig.restart(0, 365 * DAY_S);
    rig.run(HOUR_S);
    rig.restart(0, 0);
    rig.tx(|tx| tx.score("b", 2, 1));
    rig.run(6 * DAY_S);
    assert_eq!((rig.coins(1), rig.coins(2), scores(&mut rig, 0)), (100, 0, vec![(2, 1)]));
    rig.run(7 * DAY_S);
    assert_eq!((rig.coins(1), rig.coins(2)), (100, 100));
}

#[test]
fn a_long_list_of_winners_is_paid_in_rounds_and_one_that_fails_holds_up_nobody() {
    let has_bug = Arc::new(AtomicBool::new(true));
    let bug = has_bug.clone();
    let mut rig = Rig::new(700, |meta| {
        let prize = |through_rank, coins| Prize { through_rank, currencies: [("coins".into(), coins)].into() };
        let board = meta.board("b", Scoring::Best, Period::Season { starts_unix_s: MONDAY_S + HOUR_S, days: 3 });
        board.prizes(move |_| vec![prize(450, 1), prize(1, 50)]).on_close(u32::MAX, move |tx, winner| {
            assert!(winner.account != 2 || !bug.load(Ordering::Relaxed), "a bug in the game");
            tx.wallet(winner.account).earn("coins", winner.rank.into(), "rank").map(drop)
        });
    });
    // Three share each rank.
    rig.tx(|tx| (1..=700).try_for_each(|account| tx.score("b", account, -i64::from((account - 1) / 3))));
    rig.run(DAY_S + HOUR_S);
    rig.restart(0, 0);
    rig.chores(3);
    let unsettled = rig.tx(|tx| tx.unsettled_periods());
    assert_eq!((unsettled[0].unpaid, unsettled[0].problem.is_some(), rig.count("notices")), (1, true, 449));
    has_bug.store(false, Ordering::Relaxed);
    rig.run(600);
    for account in 1..=700 {
        let gifts =
            rig.tx(|tx| tx.inbox(account, None)).notices.into_iter().map(|it| it.gift.unwrap().currencies["coins"]);
        let prize = [(3, 50), (450, 1)].into_iter().find(|(through, _)| account <= *through).map(|(_, coins)| coins);
        assert_eq!(
            (rig.coins(account), Vec::from_iter(gifts)),
            (u64::from((account - 1) / 3 * 3 + 1), Vec::from_iter(prize))
        );
    }
}
