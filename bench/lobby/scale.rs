//! The real lobby and store, at one size and at ten times that.

use std::time::{Duration, Instant};

use pulsegate::store::calls::{Read, ReadLeaderboard};
use pulsegate::store::{Denied, Store};
use pulsegate_shared::protocol::account::Identity;
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::parties::{InviteToParty, JoinParty};
use pulsegate_shared::protocol::queues::{Activity, JoinQueue, WaitingFor};
use pulsegate_shared::protocol::{AccountId, LOBBY};
use pulsegate_tests::lobby_kit::LobbyKit;
use pulsegate_tests::lobby_kit::modes::{ARENA, HEROES};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

/// So that no deadline passes during a round.
const PATIENT: &[(&str, &str)] =
    &[("enter_seconds = 30", "enter_seconds = 300"), ("bots_seconds = 45", "bots_seconds = 3600")];
const READS: u32 = 500;

/// A database file with this many rated accounts.
fn database(accounts: u32) -> (TempDir, Store) {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(1));
    let path = folder.path().join("pulsegate.db");
    let store = Store::open(&path).unwrap();
    let mut db = rusqlite::Connection::open(&path).unwrap();
    let rows = db.transaction().unwrap();
    for id in 1..=accounts {
        let sql = "INSERT INTO accounts (id, name, created_at, signed_in_at) VALUES (?1, 'Player#' || ?1, 0, 0)";
        rows.prepare_cached(sql).unwrap().execute([id]).unwrap();
        let sql = "INSERT INTO standings VALUES (?1, ?2, ?3 / 60.0, 4, ?3, 2, 1, 1)";
        rows.prepare_cached(sql).unwrap().execute((HEROES, id, crate::draw_points(&mut rng))).unwrap();
    }
    rows.commit().unwrap();
    (folder, store)
}

fn online(players: u32) -> (TempDir, LobbyKit) {
    let (folder, store) = database(players);
    let mut lobby = LobbyKit::with(store, PATIENT, 0).unchecked();
    for id in 1..=players {
        lobby.admit(Identity { id, name: format!("Player#{id}"), guest: true, session: 1 }, String::new());
    }
    while lobby.run_ticks(1).session(players).lobby().profile.is_none() {}
    (folder, lobby)
}

/// The times of the ticks in which every ticket gets its first turn.
fn round(tickets: u32, party_size: usize, queue: &str) -> Vec<Duration> {
    let players = tickets * party_size as u32;
    let (_folder, mut lobby) = online(players);
    let leaders = || (1..=players).step_by(party_size);
    if party_size == 2 {
        leaders().for_each(|it| _ = lobby.session_mut(it).request(LOBBY, &InviteToParty { account: it + 1 }));
        lobby.run_ticks(1);
        for mate in leaders().map(|leader| leader + 1) {
            let party = lobby.session(mate).lobby().party.invitations[0].party;
            lobby.session_mut(mate).request(LOBBY, &JoinParty { party });
        }
    }
    lobby.run_ticks(1).run_to_eve_of_round();
    let join = JoinQueue { mode: HEROES.into(), queue: queue.into(), practice: false };
    leaders().for_each(|leader| _ = lobby.session_mut(leader).request(LOBBY, &join));
    // This tick takes in every request at once, which a gateway would spread over many, and is not timed.
    lobby.run_ticks(1);
    let awaits_turn = |lobby: &LobbyKit, account: AccountId| match &lobby.session(account).lobby().activity {
        Some(Activity::Queued(status)) => status.waiting_for == WaitingFor::Turn,
        Some(Activity::Selecting(_)) => false,
        other => panic!("{account} is {other:?}"),
    };
    let mut times = Vec::new();
    for leader in leaders() {
        while awaits_turn(&lobby, leader) {
            times.push(lobby.run_ticks(1).step_time);
        }
    }
    times
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub fn queues(tickets: u32) {
    println!("| Queue | Tickets | Ticks in a round | Slowest tick, ms | Round, ms | Times the smaller |");
    println!("|---|---|---|---|---|---|");
    for (title, party_size, queue) in [("Singles, 5v5", 1, "5v5"), ("Pairs, 3v3: no match", 2, "3v3")] {
        let mut smaller = None;
        for tickets in [tickets / 10, tickets] {
            let times = round(tickets, party_size, queue);
            let slowest = milliseconds(times.iter().max().copied().unwrap_or_default());
            let total = milliseconds(times.iter().sum());
            let growth = smaller.replace(total).map_or(String::new(), |smaller| format!("{:.1}", total / smaller));
            println!("| {title} | {tickets} | {} | {slowest:.2} | {total:.1} | {growth} |", times.len());
        }
    }
}

pub fn crowd(players: u32) {
    println!("\n| Players | Idle tick, µs | All send `play` in one tick, ms |\n|---|---|---|");
    for players in [players.div_ceil(10), players] {
        let (_folder, mut lobby) = online(players);
        lobby.run_to_eve_of_round().run_ticks(1);
        let idle = (0..300).map(|_| lobby.run_ticks(1).step_time).sum::<Duration>() / 300;
        let play = Play { mode: ARENA.into(), map: None };
        (1..=players).for_each(|account| _ = lobby.session_mut(account).request(LOBBY, &play));
        let storm = lobby.run_ticks(1).step_time;
        assert_eq!(lobby.rooms().len(), players.div_ceil(8) as usize);
        println!("| {players} | {:.1} | {:.1} |", milliseconds(idle) * 1e3, milliseconds(storm));
    }
}

pub fn leaderboards(profiles: u32) {
    println!("\n| Profiles | Top, µs | Around me, µs |\n|---|---|---|");
    for profiles in [profiles / 10, profiles] {
        let ((_folder, mut store), mut rng) = (database(profiles), ChaCha8Rng::seed_from_u64(2));
        let [top, around] = [false, true].map(|around| {
            let start = Instant::now();
            for _ in 0..READS {
                let question =
                    ReadLeaderboard { mode: Some(HEROES.into()), asker: rng.random_range(1..=profiles), around };
                store.with_db(|db| Denied::split(question.run(db))).unwrap().unwrap();
            }
            milliseconds(start.elapsed() / READS) * 1e3
        });
        println!("| {profiles} | {top:.0} | {around:.0} |");
    }
}
