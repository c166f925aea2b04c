//! Boards, the inbox and the server API, on a database and a clock that the tests control.

mod boards;
mod inbox;
mod outside;
mod periods;
mod seeded;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pulsegate_base::clock::{Clock, DAY_S, Now};
use pulsegate_meta::{ClientRequest, LiveTables, Meta, MetaGame, Table, Tx};
use pulsegate_store::store::{Sql, Store};
use pulsegate_wire::protocol::{AccountId, Answer, Command, Envelope, LOBBY, Refusal, decode, encode};

/// 4 January 2027, at midnight.
const MONDAY_S: i64 = 1_799_020_800;
const HOUR_S: i64 = 3600;

struct NoTables;

impl LiveTables for NoTables {
    fn get(&self, _: TypeId) -> Option<Table> {
        None
    }

    fn hero_levels(&self) -> BTreeMap<u32, u32> {
        BTreeMap::new()
    }
}

/// A server's meta game, whose wall clock is `error_s` off. It starts on Wednesday, with accounts from 1 on.
struct Rig {
    store: Store,
    game: MetaGame,
    clock: Clock,
    at: Instant,
    true_s: i64,
    error_s: i64,
    requests: u32,
}

impl Rig {
    fn new(accounts: u32, plugin: impl FnOnce(&mut Meta)) -> Self {
        let (mut meta, at, true_s) = (Meta::new(), Instant::now(), MONDAY_S + 2 * DAY_S);
        plugin(meta.currency("coins"));
        let (store, game) = (Store::in_memory().unwrap(), MetaGame::new(meta.into(), Arc::new(NoTables), [0; 32]));
        let mut rig = Self { store, game, clock: Clock::start(None, at, true_s), at, true_s, error_s: 0, requests: 0 };
        rig.sql(&format!(
            "WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < {accounts})
             INSERT INTO accounts (id, name, created_at, signed_in_at) SELECT id, 'Player ' || id, 0, 0 FROM ids"
        ));
        rig
    }

    fn sql(&mut self, sql: &str) {
        self.store.with_db(|db| db.execute_batch(sql)).unwrap();
    }

    fn count(&mut self, table: &str) -> u32 {
        self.store.with_db(|db| db.value(&format!("SELECT count(*) FROM {table}"), [])).unwrap()
    }

    fn now(&mut self) -> Now {
        self.clock.read(self.at, self.true_s + self.error_s)
    }

    fn try_tx<T>(&mut self, work: impl FnOnce(&mut Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let now = self.now();
        self.game.transact(&mut self.store, now, work).unwrap()
    }

    #[track_caller]
    fn tx<T>(&mut self, work: impl FnOnce(&mut Tx) -> Result<T, Refusal>) -> T {
        self.try_tx(work).unwrap()
    }

    fn request<C: Command>(&mut self, account: AccountId, message: C) -> Result<C::Reply, Refusal> {
        self.requests += 1;
        let envelope =
            encode(&Envelope { module: C::MODULE, area: LOBBY, command: C::NAME.into(), message, id: self.requests });
        let (request, now) = (ClientRequest { account, session: 1, envelope }, self.now());
        let (answer, _) = self.game.answer_request(&mut self.store, now, &request);
        decode::<Envelope<Answer<C::Reply>>>(&answer).unwrap().message.into()
    }

    fn coins(&mut self, account: AccountId) -> u64 {
        self.tx(|tx| tx.wallet(account).balance("coins"))
    }

    fn chores(&mut self, rounds: u32) {
        let now = self.now();
        (0..rounds).for_each(|_| self.game.do_chores(&mut self.store, now, 0..1).unwrap());
    }

    /// Time passes with the server up, and no chore runs.
    fn wait(&mut self, seconds: i64) {
        for step in (0..seconds).step_by(60).map(|passed| (seconds - passed).min(60)) {
            (self.at, self.true_s) = (self.at + Duration::from_secs(step as u64), self.true_s + step);
            self.now();
        }
    }

    /// The same with a few rounds of chores before and after.
    fn run(&mut self, seconds: i64) {
        self.chores(3);
        self.wait(seconds);
        self.chores(3);
    }

    fn restart(&mut self, down_s: i64, error_s: i64) {
        let saved = self.now().to_save();
        (self.true_s, self.error_s) = (self.true_s + down_s, error_s);
        self.clock = Clock::start(Some(saved), self.at, self.true_s + error_s);
    }
}

#[track_caller]
fn code<T>(outcome: Result<T, Refusal>) -> String {
    outcome.err().expect("a refusal").code.into()
}
