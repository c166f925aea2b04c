use std::collections::BTreeMap;
use std::time::Instant;

use pulsegate_base::result::{MatchResult, Participant};
use pulsegate_meta::{Period, SCORE_MAX, Scoring};
use pulsegate_wire::protocol::AccountId;
use pulsegate_wire::protocol::boards::{BoardPage, BoardRow, BoardView, GetBoard};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Rig, code};

fn look(rig: &mut Rig, viewer: AccountId, view: BoardView) -> BoardPage {
    rig.request(viewer, GetBoard { board: "b".into(), view, periods_ago: 0 }).unwrap()
}

fn plain(rows: &[BoardRow]) -> Vec<(u32, AccountId, i64)> {
    rows.iter().map(|row| (row.rank, row.account, row.score)).collect()
}

#[test]
fn every_view_agrees_with_a_sorted_list_whatever_the_scoring_and_the_order() {
    const PLAYERS: u32 = 90;
    let kinds = [Scoring::Sum, Scoring::Best, Scoring::Latest].into_iter().flat_map(|it| [(it, 1), (it, -1)]);
    for (seed, (scoring, sign)) in (0..).zip(kinds) {
        let mut rig = Rig::new(PLAYERS, |meta| {
            let board = meta.board("b", scoring, Period::Forever);
            _ = (sign == 1).then(|| board.lowest_first());
        });
        let (mut random, mut scores) = (ChaCha8Rng::seed_from_u64(seed), BTreeMap::<AccountId, i64>::new());
        for _ in 0..400 {
            let (account, reach) =
                (random.random_range(1..=PLAYERS), [2, 300, 70_000, SCORE_MAX][random.random_range(0..4)]);
            let score = random.random_range(-reach..=reach);
            rig.tx(|tx| tx.score("b", account, score));
            let kept = scores.get(&account).map_or(score, |old| match scoring {
                Scoring::Sum => (old + score).clamp(-SCORE_MAX, SCORE_MAX),
                Scoring::Best => (old * sign).min(score * sign) * sign,
                Scoring::Latest => score,
            });
            scores.insert(account, kept);
        }
        rig.sql("DELETE FROM accounts WHERE id % 9 = 0");
        scores.retain(|account, _| account % 9 != 0);
        let sorted = |among: &dyn Fn(AccountId) -> bool| {
            let scores = Vec::from_iter(scores.iter().filter(|(account, _)| among(**account)));
            let rank = |own: i64| 1 + scores.iter().filter(|(_, other)| **other * sign < own * sign).count() as u32;
            let mut rows = Vec::from_iter(scores.iter().map(|&(account, score)| (rank(*score), *account, *score)));
            rows.sort();
            rows
        };
        let all = sorted(&|_| true);
        for (at, own) in all.iter().enumerate() {
            let (page, first) = (look(&mut rig, own.1, BoardView::AroundMe), at.saturating_sub(10).min(all.len() - 21));
            assert_eq!(
                (plain(&page.rows), plain(page.mine.as_slice())),
                (all[first..][..21].to_vec(), vec![*own]),
                "{seed}"
            );
        }
        let top = look(&mut rig, 1, BoardView::Top);
        assert_eq!((plain(&top.rows), top.total as usize, top.ends_unix_s), (all[..50].to_vec(), all.len(), None));
        rig.sql("INSERT INTO contacts SELECT 1, id, iif(id < 20, 'friend', 'asked') FROM accounts WHERE id > 1");
        assert_eq!(plain(&look(&mut rig, 1, BoardView::Friends).rows), sorted(&|account| account < 20));
        rig.sql("DELETE FROM accounts");
        assert_eq!(rig.count("board_tallies"), 0);
    }
}

#[test]
fn a_stat_counts_once_and_only_from_public_play_in_the_declaring_mode() {
    let mut rig = Rig::new(3, |meta| {
        meta.add_plugin(Some("duel"), |meta| _ = meta.board("b", Scoring::Sum, Period::Daily).stat("kills"));
    });
    let part = |account, kills, idle| Participant {
        account,
        idle,
        stats: [("kills".into(), kills)].into(),
        ..Default::default()
    };
    for (area, mode, private) in
        [(1, "duel", false), (1, "duel", false), (2, "duel", true), (3, "race", false), (4, "duel", false)]
    {
        let players = vec![part(1, 5, false), part(2, 9, true), part(3, 0, false), part(77, 1, false)];
        let (result, now) =
            (MatchResult { area, mode: mode.into(), private, players, ..Default::default() }, rig.now());
        rig.game.save_result(&mut rig.store, now, &result).unwrap();
    }
    assert_eq!(plain(&look(&mut rig, 2, BoardView::AroundMe).rows), [(1, 1, 10)]);
    assert_eq!(rig.tx(|tx| tx.export(1))["boards"][0]["score"], 10);

    assert_eq!(code(rig.try_tx(|tx| tx.score("other", 1, 1))), "not_found");
    assert_eq!(code(rig.try_tx(|tx| tx.score("b", 77, 1))), "not_found");
    assert_eq!(code(rig.try_tx(|tx| tx.score("b", 1, i64::MIN))), "too_big");
    assert_eq!(code(rig.request(1, GetBoard { board: "b".into(), view: BoardView::Top, periods_ago: 5 })), "not_found");
    assert_eq!([(); 2].map(|()| rig.tx(|tx| tx.remove_score("b", 1, 0))), [true, false]);
}

#[test]
#[ignore = "a benchmark: it prints what a board costs by its length"]
fn cost_by_length() {
    for entries in [10_000, 1_000_000] {
        let mut rig = Rig::new(entries, |meta| _ = meta.board("b", Scoring::Sum, Period::Weekly));
        rig.tx(|tx| tx.score("b", 1, 1));
        // Half are tied at a few low scores, and the others are spread over a million.
        rig.sql("INSERT INTO board_entries SELECT id, 1, -iif(id % 2, id % 5, id * 7919 % 1000003) FROM accounts WHERE id > 1");
        rig.sql("INSERT INTO contacts SELECT 1, id, 'friend' FROM accounts WHERE id > 1 ORDER BY id * 7919 % 1000003 LIMIT 200");
        let mut time = |what: &str, work: &dyn Fn(&mut Rig, AccountId)| {
            let mut times = Vec::from_iter((0..1000).map(|turn| {
                let started = Instant::now();
                work(&mut rig, 1 + turn * 7919 % entries);
                started.elapsed()
            }));
            times.sort();
            println!("{entries} entries, {what}: a median of {} µs", times[500].as_micros());
        };
        time("top", &|rig, viewer| _ = rig.tx(|tx| tx.board("b", BoardView::Top, Some(viewer), 0)));
        time("around me", &|rig, viewer| _ = rig.tx(|tx| tx.board("b", BoardView::AroundMe, Some(viewer), 0)));
        time("200 friends", &|rig, _| _ = rig.tx(|tx| tx.board("b", BoardView::Friends, Some(1), 0)));
        time("a score", &|rig, account| rig.tx(|tx| tx.score("b", account, 3)));
    }
}
