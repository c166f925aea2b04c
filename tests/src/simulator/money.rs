//! Players who pay in, buy, give, enter rooms and dig at random, and an audit of all their gold.

use std::cell::RefCell;
use std::collections::BTreeMap;

use pulsegate::meta::LedgerEntry;
use pulsegate_client::session::{Asked, Session};
use pulsegate_shared::protocol::matches::{Leave, Play};
use pulsegate_shared::protocol::queues::{self, JoinQueue, Loaded};
use pulsegate_shared::protocol::{AccountId, AreaId, Command, LOBBY, Refusal};
use rand::RngExt;

use super::{Activity, present};
use crate::TestServer;
use crate::mine::{self, Buy, Crash, Dig, FEE, GOLD, Give, Locker, NUGGET, PRICE, PRIZE, TopUp};

const PEOPLE: usize = 6;
const ACTS_PER_SECOND: usize = 4;
/// So few that players race for each.
const TOP_UP_KEYS: u32 = 60;
const TOP_UP: u64 = 20;

pub const MONEY: Activity =
    Activity { name: "money", modes: mine::modes, shorten: |_| {}, begin, meddle, trouble_seconds: 30, check: audit };

/// Three who only dig, two in matches and one in the vault, and so make a run cheap.
pub const DIGGERS: Activity = Activity {
    name: "diggers",
    begin: |server| {
        ACTS.take();
        for key in 0..3 {
            let player = server.guest();
            let session = &mut server.players[player].connection.session;
            session.request(LOBBY, &TopUp { key, gold: TOP_UP });
            session.request(LOBBY, &Buy { number: u32::MAX - key });
        }
        dig(server);
        server.run_seconds(2);
    },
    meddle: dig,
    trouble_seconds: 20,
    ..MONEY
};

fn dig(server: &mut TestServer) {
    for (player, mode) in server.players.iter_mut().zip(["pit", "vault", "pit"]) {
        let session = &mut player.connection.session;
        match session.visit().map(|visit| visit.area).or(session.room().map(|room| room.area())) {
            Some(area) => ACTS.with_borrow_mut(|acts| {
                let number = acts.len() as u32;
                acts.push(Act {
                    is_durable: mode == "vault",
                    ..ask(session, area, &Dig { number }, format!("dig {number}"))
                });
            }),
            None => _ = session.request(LOBBY, &Play { mode: mode.into(), map: None }),
        }
    }
}

/// A request that should leave this many ledger entries under this reason, and what its sender was told.
struct Act {
    reason: String,
    entries: usize,
    /// A match confirms before the journal's sync, so a power cut may take a confirmed order back.
    is_durable: bool,
    /// Other requests may have the same key.
    is_shared: bool,
    answer: Box<dyn Fn() -> Option<Result<(), Refusal>>>,
}

thread_local! {
    static ACTS: RefCell<Vec<Act>> = const { RefCell::new(Vec::new()) };
}

fn begin(server: &mut TestServer) {
    ACTS.take();
    (0..PEOPLE).for_each(|_| _ = server.guest());
}

fn ask<C: Command>(session: &mut Session, area: AreaId, command: &C, reason: String) -> Act {
    let asked: Asked<C> = session.request(area, command);
    let answer = Box::new(move || Some(asked.answer()?.map(drop)));
    Act { reason, entries: 1, is_durable: true, is_shared: false, answer }
}

fn meddle(server: &mut TestServer) {
    let (random, acts) = (&mut server.random, &mut ACTS.take());
    for player in (0..PEOPLE).cycle().take(PEOPLE * ACTS_PER_SECOND) {
        let (session, number) = (&mut server.players[player].connection.session, acts.len() as u32);
        if matches!(session.lobby().activity, Some(queues::Activity::Selecting(_))) {
            session.request(LOBBY, &Loaded {});
        }
        let room = session.room().map(|room| (room.area(), room.entered().mode == "vault"));
        let act = match (random.random_range(0..20), room) {
            (0..3, _) => {
                let key = random.random_range(0..TOP_UP_KEYS);
                Act { is_shared: true, ..ask(session, LOBBY, &TopUp { key, gold: TOP_UP }, format!("top-up {key}")) }
            }
            (3..8, _) => ask(session, LOBBY, &Buy { number }, format!("buy {number}")),
            (8..12, _) => {
                // The last is nobody's account.
                let (to, gold) = (random.random_range(1..=PEOPLE as AccountId + 1), random.random_range(1..30));
                Act { entries: 2, ..ask(session, LOBBY, &Give { number, to, gold }, format!("give {number}")) }
            }
            (12, _) => ask(session, LOBBY, &Crash {}, "crash".into()),
            (13..19, Some((area, is_durable))) => {
                Act { is_durable, ..ask(session, area, &Dig { number }, format!("dig {number}")) }
            }
            (_, Some(_)) => {
                session.request(LOBBY, &Leave {});
                continue;
            }
            (_, None) => {
                match String::from(["pit", "vault", "duel"][random.random_range(0..3)]) {
                    mode if mode == "duel" => {
                        _ = session.request(LOBBY, &JoinQueue { mode, queue: "ffa".into(), practice: false })
                    }
                    mode => _ = session.request(LOBBY, &Play { mode, map: None }),
                }
                continue;
            }
        };
        acts.push(act);
    }
    ACTS.set(std::mem::take(acts));
}

fn audit(server: &mut TestServer) {
    server.run_until("every request to be answered", 60, |server| {
        present(server).all(|player| player.session().unanswered_requests() == 0)
    });
    server.run_seconds(3);
    let mut by_reason: BTreeMap<String, Vec<LedgerEntry>> = BTreeMap::new();
    let mut held = 0;
    for account in 1..=server.players.len() as AccountId {
        let read = |tx: &mut pulsegate::meta::Tx| {
            Ok((
                tx.wallet(account).balance(GOLD)?,
                tx.wallet(account).ledger(None, usize::MAX)?,
                tx.get::<Locker>(account)?,
            ))
        };
        let (balance, ledger, locker) = server.transact(read).expect("an account");
        let sum = ledger.iter().rev().fold(0, |sum, entry| {
            assert_eq!(entry.balance.cast_signed(), sum + entry.change, "{entry:?}");
            sum + entry.change
        });
        assert_eq!(sum, balance.cast_signed(), "the wallet of {account} is not what its ledger says");
        let paid_for = ledger.iter().rev().filter_map(|entry| entry.reason.strip_prefix("buy ")?.parse().ok());
        assert_eq!(locker.bought, paid_for.collect::<Vec<u32>>(), "{account} has other things than they paid for");
        assert_eq!(locker.entries as usize, ledger.iter().filter(|entry| entry.reason == "fee").count());
        held += sum;
        ledger.into_iter().for_each(|entry| by_reason.entry(entry.reason.clone()).or_default().push(entry));
    }

    let count = |kind: &str| by_reason.keys().filter(|reason| reason.starts_with(kind)).count() as u64;
    let (fees, mut prizes) = (by_reason.get("fee").map_or(0, Vec::len) as u64, 0);
    for saved in server.store.latest_results(u32::MAX).expect("in memory") {
        let paid = by_reason.get(&format!("prize {}", saved.result.area)).into_iter().flatten();
        let mut owed: Vec<AccountId> = saved.result.players.iter().map(|player| player.account).collect();
        owed.sort_unstable();
        assert_eq!(Vec::from_iter(paid.map(|entry| entry.account)), owed, "the prizes of {}", saved.result.area);
        prizes += owed.len() as u64;
    }
    let minted = count("top-up") * TOP_UP + count("dig") * NUGGET + prizes * PRIZE;
    assert_eq!(held, (minted - count("buy") * PRICE - fees * FEE).cast_signed(), "gold has come or gone");
    assert!(count("top-up") > 0 && count("buy") > 0 && fees > 0, "the run was idle");

    for Act { reason, entries, is_durable, is_shared, answer } in ACTS.take() {
        let found = by_reason.get(&reason).map_or(0, Vec::len);
        let allowed = match answer() {
            Some(Ok(())) if is_durable => entries..=entries,
            // A room's order may be repeated into a room that is gone, or that has closed since.
            Some(Err(refusal))
                if !is_shared && !reason.starts_with("dig") && refusal.code != Refusal::OUTCOME_UNKNOWN =>
            {
                0..=0
            }
            _ => 0..=entries,
        };
        assert!(
            allowed.contains(&found) && found.is_multiple_of(entries),
            "`{reason}` has {found} entries, and was answered {:?}",
            answer()
        );
    }
}
