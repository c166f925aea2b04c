//! Balances and the ledger.

use pulsegate::meta::limits::{BALANCE_MAX, EXPORT_ENTRIES_MAX};
use pulsegate::prelude::*;
use pulsegate_wire::protocol::player_data::{GetLedger, GetWallet};

use crate::{GOLD, code, item, scenario};

#[test]
fn a_wallet_neither_goes_below_zero_nor_overflows() {
    let mut meta = scenario(|_| {});
    meta.give(0, GOLD, BALANCE_MAX).give(1, GOLD, 5);
    for amount in [1, u64::MAX] {
        assert_eq!(code(meta.transact(|tx| tx.wallet(1).earn(GOLD, amount, ""))), "full");
    }
    for amount in [6, u64::MAX] {
        assert_eq!(code(meta.transact(|tx| tx.wallet(2).spend(GOLD, amount, ""))), "not_enough");
    }
    assert_eq!(code(meta.transact(|tx| tx.wallet(2).earn("glod", 1, ""))), "not_found");
    assert_eq!(code(meta.transact(|tx| tx.wallet(2).earn(GOLD, 1, &"x".repeat(257)))), "too_big");
    assert_eq!([0, 1].map(|player| meta.balance(player, GOLD)), [BALANCE_MAX, 5]);
}

#[test]
fn a_payment_that_cannot_arrive_takes_nothing_even_if_its_refusal_is_ignored() {
    let mut meta = scenario(|_| {});
    meta.give(0, GOLD, 10).give(1, GOLD, BALANCE_MAX).delete_account(2);
    let paid = meta.transact(|tx| Ok([2, 3, 1, 4].map(|to| tx.wallet(1).pay(to, GOLD, 4, "gift").is_ok())));
    assert_eq!(paid, Ok([false, false, true, true]));
    assert_eq!([0, 3].map(|player| meta.balance(player, GOLD)), [6, 4]);
}

#[test]
fn the_ledger_gives_each_change_with_its_reason_in_pages_and_keeps_the_newest() {
    let mut meta = scenario(|meta| _ = meta.currency("gems").keep_ledger(55));
    (0..60).for_each(|_| _ = meta.give(0, GOLD, 1));
    meta.give(0, GOLD, 0).request(0, &item("hat")).unwrap();
    let page = meta.request(0, &GetLedger::default()).unwrap();
    let newest = &page.entries[0];
    assert_eq!((newest.change, newest.balance, &*newest.reason, page.more), (-30, 30, "hat", true));
    let rest = GetLedger { before: Some(page.entries[49].id) };
    assert_eq!(meta.request(0, &rest).unwrap().entries.len(), 11);
    assert_eq!(meta.pass_seconds(1).request(0, &rest).unwrap().entries.len(), 5);
    assert_eq!(json!(meta.request(0, &GetWallet {}).unwrap().wallet), json!({ "gems": 0, "gold": 30 }));
    assert!(meta.request(1, &GetLedger::default()).unwrap().entries.is_empty());
}

#[test]
fn ids_that_a_restored_ledger_skips_do_not_count_as_entries() {
    let mut meta = scenario(|meta| _ = meta.keep_ledger(3));
    meta.give(0, GOLD, 1).give(0, GOLD, 2).run(|_, store, _| store.skip_past((99, 99))).unwrap();
    let changes = |meta: &mut MetaScenario| {
        let entries = meta.pass_seconds(1).pass_seconds(1).request(0, &GetLedger::default()).unwrap().entries;
        Vec::from_iter(entries.iter().map(|entry| (entry.change, entry.id > 1_000_000)))
    };
    assert_eq!(changes(meta.give(0, GOLD, 3)), [(3, true), (2, false), (1, false)]);
    assert_eq!(changes(meta.give(0, GOLD, 4).give(0, GOLD, 5).give(0, GOLD, 6)), [(6, true), (5, true), (4, true)]);
}

#[test]
fn an_export_has_everything_and_its_lists_go_on_in_pages() {
    let mut meta = scenario(|meta| _ = meta.on_export("extra", |_, account| Ok(json!(account))));
    meta.transact(|tx| (0..EXPORT_ENTRIES_MAX).try_for_each(|_| tx.wallet(1).earn(GOLD, 1, "").map(drop))).unwrap();
    meta.request(0, &item("hat")).unwrap();
    meta.finish(&MatchResult { players: vec![Participant { account: 1, ..Default::default() }], ..Default::default() });
    let export = meta.transact(|tx| tx.export(1)).unwrap();
    assert_eq!((&export["records"]["locker"]["owned"][0], &export["wallet"][GOLD]), (&json!("hat"), &json!(970)));
    assert_eq!((&export["account"]["name"], &export["extra"]), (&json!("Player 0"), &json!(1)));
    let lengths = |page: &serde_json::Value| ["ledger", "matches"].map(|list| page[list].as_array().unwrap().len());
    let rest = meta.transact(|tx| tx.export_lists(1, serde_json::from_value(export["next"].clone()).unwrap())).unwrap();
    assert_eq!((lengths(&export), lengths(&rest), rest["next"].is_null()), ([EXPORT_ENTRIES_MAX, 1], [1, 0], true));
}
