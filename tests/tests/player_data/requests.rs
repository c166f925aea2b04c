//! A client's requests: durable, at most once, limited, and private.

use std::sync::Arc;

use pulsegate::host::{CannotOpen, Loss, accept_losses};
use pulsegate::journal::JOURNAL;
use pulsegate::store::Store;
use pulsegate_shared::protocol::player_data::{GetLedger, RecordChanged, WalletState};
use pulsegate_shared::protocol::profile::GetProfile;
use pulsegate_shared::protocol::{Envelope, LOBBY};
use pulsegate_tests::mine::{self, Buy, Crash, GOLD, Give, PRICE, WriteDiary};

use crate::{at_every_crash, code, gold, guest_with};

#[test]
fn a_purchase_counts_once_and_is_answered_whenever_the_server_goes_down() {
    at_every_crash(4, |crash| {
        let mut server = mine::setup().start();
        guest_with(&mut server, 10);
        server.run_seconds(1);
        let asked = server.players[0].connection.session.request(LOBBY, &Buy { number: 1 });
        crash(&mut server);
        assert_eq!((server.await_answer(&asked), gold(&mut server, 0)), (Ok(10 - PRICE), 10 - PRICE));
    });
}

#[test]
fn only_the_owners_are_told_and_only_their_own_profiles_show_wallets() {
    let mut server = mine::setup().start();
    _ = [10, 0, 0].map(|gold| guest_with(&mut server, gold));
    server.call(0, LOBBY, &Give { number: 1, to: 2, gold: 4 }).unwrap();
    server.call(0, LOBBY, &WriteDiary { text: "a secret".into() }).unwrap();
    server.run_seconds(1);
    let told = |player: usize| server.players[player].events::<WalletState>().last().map(|state| state.wallet[GOLD]);
    assert_eq!([0, 1, 2].map(told), [Some(6), Some(4), None]);
    assert_eq!([0, 1].map(|player| server.players[player].events::<RecordChanged>().len()), [1, 0]);
    let shown = |player: usize| server.players[player].session().lobby().profile.clone().unwrap().wallet.unwrap()[GOLD];
    assert_eq!([0, 1, 2].map(shown), [6, 4, 0]);
    let wallets = [0, 1].map(|asker| server.call(asker, LOBBY, &GetProfile { account: Some(1) }).unwrap().wallet);
    assert_eq!(wallets.map(|wallet| wallet.is_some()), [true, false]);
    let journal = server.disk.paths(JOURNAL).iter().flat_map(|path| server.disk.bytes(path)).collect::<Vec<_>>();
    assert!(!journal.windows(8).any(|bytes| bytes == b"a secret"));
}

#[test]
fn a_handler_s_bug_or_a_bad_message_costs_that_request_only() {
    let mut server = mine::setup().start();
    guest_with(&mut server, 10);
    let session = &mut server.players[0].connection.session;
    let (first, crash) = (session.request(LOBBY, &Buy { number: 1 }), session.request(LOBBY, &Crash {}));
    session.request_encoded(LOBBY, |id| {
        pulsegate_shared::protocol::encode(&Envelope { module: 1, area: LOBBY, command: "buy".into(), message: -1, id })
    });
    assert_eq!(server.call(0, LOBBY, &Buy { number: 2 }), Ok(4));
    assert_eq!((first.answer(), code(crash.answer().unwrap())), (Some(Ok(7)), "failed".into()));
    assert_eq!(server.host().gauges().refusals_total.keys().collect::<Vec<_>>(), ["failed", "malformed"]);
}

#[test]
fn a_client_that_does_not_wait_for_answers_is_refused_past_the_limit_and_no_tick_waits() {
    let mut server = mine::setup().start();
    guest_with(&mut server, 1000);
    server.setup.job_speed = 0.0;
    for id in 1..=40 {
        server.players[0].link.send_message(&Envelope::request(LOBBY, id, &Buy { number: id })).unwrap();
    }
    server.run_seconds(2);
    assert_eq!((server.host().gauges().refusals_total["too_fast"], gold(&mut server, 0)), (24, 1000));
    server.setup.job_speed = 1.0;
    server.run_seconds(1);
    assert_eq!(gold(&mut server, 0), 1000 - 16 * PRICE);
}

#[test]
fn a_store_that_is_away_is_never_said_to_have_refused_what_it_may_have_done() {
    let mut server = mine::setup().start();
    guest_with(&mut server, 100);
    server.set_store_down(true);
    let codes = Vec::from_iter((0..17).map(|number| code(server.call(0, LOBBY, &Buy { number }))));
    assert_eq!((&*codes[0], &*codes[16], gold(&mut server, 0)), ("outcome_unknown", "unavailable", 100));
}

#[test]
fn a_database_that_has_lost_a_purchase_is_noticed_and_repeats_no_ledger_id() {
    let mut server = mine::setup().start();
    guest_with(&mut server, 10);
    server.run_seconds(6);
    let folder = tempfile::tempdir().unwrap();
    server.store.backup_to(&folder.path().join("old")).unwrap();
    server.call(0, LOBBY, &Buy { number: 1 }).unwrap();
    let lost = server.call(0, LOBBY, &GetLedger::default()).unwrap().entries[0].id;
    server.run_seconds(1);
    server.cut_power();
    server.store = Store::open(&folder.path().join("old")).unwrap();
    assert!(
        matches!(server.try_restart(), Err(CannotOpen::Lost(losses)) if matches!(losses[..], [Loss::Commits(1..)]))
    );
    accept_losses(Arc::new(server.disk.clone()), &mut server.store, &[], &[]).unwrap();
    server.restart();
    assert_eq!(gold(&mut server, 0), 10);
    let next = server.transact(|tx| tx.wallet(1).earn(GOLD, 1, "").and_then(|_| tx.wallet(1).ledger(None, 1))).unwrap();
    assert!(next[0].id > lost);
}
