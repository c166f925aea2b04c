//! Requests, idempotency keys, the date, random numbers and periodic hooks.

use std::sync::atomic::{AtomicU32, Ordering};

use pulsegate::meta::limits::EVENTS_PER_TRANSACTION_MAX;
use pulsegate::prelude::*;
use pulsegate_wire::protocol::player_data::{RecordChanged, WalletState};

use crate::{GOLD, Locker, code, item, scenario, shop};

#[test]
fn a_purchase_changes_wallet_and_record_and_tells_only_their_owner() {
    let mut meta = scenario(|_| {});
    assert_eq!(meta.give(0, GOLD, 100).request(0, &item("hat")), Ok(70));
    assert_eq!(meta.get::<Locker>(0).owned, ["hat".to_owned()].into());
    assert_eq!(
        meta.events::<RecordChanged>(0),
        [RecordChanged { name: "locker".into(), value: json!({ "owned": ["hat"] }) }]
    );
    assert_eq!(meta.events::<WalletState>(0).last().unwrap().wallet[GOLD], 70);
    assert!(meta.events::<WalletState>(1).is_empty() && meta.get::<Locker>(1).owned.is_empty());
}

#[test]
fn a_refusal_or_a_panic_undoes_everything_and_tells_nobody() {
    let mut meta = scenario(|_| {});
    meta.give(0, GOLD, 100).request(0, &item("hat")).unwrap();
    let told = meta.events::<WalletState>(0).len();
    assert_eq!(code(meta.request(0, &item("hat"))), "owned");
    assert_eq!(code(meta.request(0, &item("bomb"))), "failed");
    assert_eq!((meta.balance(0, GOLD), meta.get::<Locker>(0).owned.len()), (70, 1));
    assert_eq!((meta.events::<WalletState>(0).len(), meta.events::<RecordChanged>(0).len()), (told, 1));
    assert_eq!(meta.transact(|tx| tx.wallet(1).ledger(None, 9)).unwrap().len(), 2);
    assert_eq!(meta.request(0, &item("cap")), Ok(40));
}

#[test]
fn a_repeated_request_gets_its_first_answer_or_none_but_is_never_carried_out() {
    let mut meta = scenario(|_| {});
    assert_eq!(code(meta.request_as(0, 1, &item("hat"))), "not_enough");
    meta.give(0, GOLD, 1000);
    assert_eq!(code(meta.request_as(0, 1, &item("hat"))), "not_enough");
    assert_eq!([2, 2].map(|number| meta.request_as(0, number, &item("hat"))), [Ok(970), Ok(970)]);
    assert_eq!(meta.request_as(0, 18, &item("cap")), Ok(940));
    assert_eq!(code(meta.request_as(0, 2, &item("wig"))), "outcome_unknown");
    assert_eq!(meta.balance(0, GOLD), 940);
}

#[test]
fn a_key_is_used_up_by_its_first_success_only() {
    let mut meta = scenario(|_| {});
    let mut pay = |key: &str, account| meta.transact(|tx| tx.once(key, |tx| tx.wallet(account).earn(GOLD, 5, "paid")));
    assert_eq!(code(pay("a", 999)), "not_found");
    assert_eq!([pay("a", 1), pay("a", 1), pay("b", 1), pay("a", 1)], [Ok(5), Ok(5), Ok(10), Ok(5)]);
    assert_eq!([code(pay("", 1)), code(pay(&"k".repeat(513), 1))], ["malformed", "too_big"]);
}

#[test]
fn an_attempt_fails_alone_and_what_follows_a_commit_waits_for_it() {
    static RAN: AtomicU32 = AtomicU32::new(0);
    let mut meta = scenario(|_| {});
    let outcome = meta.transact(|tx| {
        tx.get_mut::<Locker>(1)?.owned.insert("before".into());
        tx.after_commit(|| _ = RAN.fetch_add(1, Ordering::Relaxed));
        let failed = tx.attempt(|tx| {
            tx.get_mut::<Locker>(1)?.owned.insert("within".into());
            tx.after_commit(|| _ = RAN.fetch_add(10, Ordering::Relaxed));
            tx.wallet(1).spend(GOLD, 1, "")
        });
        Ok((failed.is_err(), RAN.load(Ordering::Relaxed)))
    });
    assert_eq!((outcome, RAN.load(Ordering::Relaxed)), (Ok((true, 0)), 1));
    assert_eq!(meta.get::<Locker>(0).owned, ["before".to_owned()].into());
}

#[test]
fn a_failed_attempt_clears_its_own_passed_limit_and_no_earlier_one() {
    let pass_limit = |tx: &mut Tx| {
        (0..=EVENTS_PER_TRANSACTION_MAX).for_each(|_| tx.tell(1, &WalletState { wallet: Default::default() }));
    };
    let mut meta = scenario(|_| {});
    let earlier = meta.transact(|tx| {
        tx.wallet(1).earn(GOLD, 5, "")?;
        pass_limit(tx);
        assert!(tx.attempt(|tx| tx.wallet(1).spend(GOLD, 6, "")).is_err());
        Ok(())
    });
    assert_eq!((code(earlier), meta.balance(0, GOLD)), ("too_big".into(), 0));
    let own = meta.transact(|tx| {
        let failed = tx.attempt(|tx| {
            pass_limit(tx);
            Ok(())
        });
        Ok((code(failed), tx.wallet(1).earn(GOLD, 5, "")?))
    });
    assert_eq!((own, meta.events::<WalletState>(0).len()), (Ok(("too_big".into(), 5)), 1));
}

#[test]
fn a_day_that_a_scenario_lets_pass_pays_its_board() {
    let mut meta = scenario(|meta| {
        let board = meta.board("laps", Scoring::Best, Period::Daily);
        board.on_close(1, |tx, winner| tx.wallet(winner.account).earn(GOLD, 5, "won").map(drop));
    });
    meta.transact(|tx| tx.score("laps", 1, 3)).unwrap();
    assert_eq!([1, 2].map(|days| meta.pass_days(days).balance(0, GOLD)), [5, 5]);
}

#[test]
fn periodic_hooks_see_the_date_and_one_that_fails_stops_no_other() {
    let mut meta = scenario(|meta| {
        meta.every(60, |_| panic!("a bug"));
        meta.every(60, |tx| tx.once(&format!("wage/{}", tx.day()), |tx| tx.wallet(1).earn(GOLD, 1, "wage")).map(drop));
    });
    assert_eq!(meta.pass_seconds(1).balance(0, GOLD), 1);
    assert_eq!(meta.pass_seconds(3600).balance(0, GOLD), 1);
    assert_eq!(meta.pass_days(3).balance(0, GOLD), 4);
    assert_eq!(meta.set_date(-1).transact(|tx| Ok((tx.unix_s(), tx.day()))), Ok((-1, -1)));
}

#[test]
fn random_numbers_follow_from_the_seed_and_differ_between_transactions() {
    let rolls = |seed| {
        let mut meta = MetaScenario::seeded(&Modes::default().with_meta(shop), seed);
        [(); 2].map(|()| meta.transact(|tx| Ok([tx.roll(u32::MAX), tx.roll(u32::MAX)])).unwrap())
    };
    let [[first, second], [third, _]] = rolls(1);
    assert!(rolls(1) == rolls(1) && rolls(1) != rolls(2) && first != second && first != third);
}

#[test]
#[should_panic(expected = "buy has two handlers")]
fn a_command_has_one_handler() {
    scenario(|meta| _ = meta.handle(crate::buy));
}
