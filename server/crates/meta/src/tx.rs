//! One transaction: what a handler can read and change, and how that is undone.

use std::any::{TypeId, type_name};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use pulsegate_base::clock::Now;
use pulsegate_store::store::{Denied, Sql, StoreError};
use pulsegate_wire::protocol::player_data::WalletState;
use pulsegate_wire::protocol::{AccountId, Envelope, Event, LOBBY, MESSAGE_BYTES_MAX, Refusal};
use rand::RngExt;
use rand_chacha::ChaCha20Rng;
use rusqlite::Connection;

use crate::calls::AnswerKey;
use crate::limits::{EVENTS_PER_TRANSACTION_MAX, at_most};
use crate::records::{Opened, Place};
use crate::{LiveTables, Meta, MetaGame, Outbox, RoomInfo};

const DAY_SECONDS: i64 = 86_400;

/// What follows from a transaction once it is on the disk.
pub(crate) enum Consequence {
    Event(AccountId, Vec<u8>),
    WalletChanged(AccountId),
    HeroesChanged(AccountId),
    Run(Box<dyn FnOnce() + Send>),
}

/// A handler's view of all players' data. Its changes are kept together or not at all, and no other transaction runs
/// meanwhile. So keep a handler short, and let it wait for nothing.
pub struct Tx<'a> {
    game: &'a MetaGame,
    db: &'a Connection,
    pub(crate) now: Now,
    pub(crate) tables: Arc<dyn LiveTables>,
    pub(crate) room: Option<RoomInfo>,
    /// The effect that this carries out, if the lobby has sent it.
    pub(crate) answer_key: Option<AnswerKey>,
    pub(crate) records: BTreeMap<Place, Opened>,
    pub(crate) consequences: Vec<Consequence>,
    pub(crate) wallet_changes: usize,
    events: usize,
    /// A limit that was passed in a call that cannot refuse.
    excess: Option<Refusal>,
    random: Option<Box<ChaCha20Rng>>,
    /// The first error of the database. It fails the transaction, even if the handler goes on.
    failure: RefCell<Option<rusqlite::Error>>,
}

impl<'a> Tx<'a> {
    pub(crate) fn new(game: &'a MetaGame, db: &'a Connection, now: Now) -> Self {
        Self {
            game,
            db,
            now,
            tables: game.tables(),
            room: None,
            answer_key: None,
            records: BTreeMap::new(),
            consequences: Vec::new(),
            wallet_changes: 0,
            events: 0,
            excess: None,
            random: None,
            failure: RefCell::new(None),
        }
    }

    pub(crate) fn meta(&self) -> &'a Meta {
        self.game.meta()
    }

    /// The date, in seconds since 1970 UTC. It stands still during a transaction.
    pub fn unix_s(&self) -> i64 {
        self.now.unix_s
    }

    /// The date, in whole days since 1970. A day begins at midnight UTC.
    pub fn day(&self) -> i64 {
        self.unix_s().div_euclid(DAY_SECONDS)
    }

    /// A number from 0 up to but not including `bound`, which no client can foresee. Panics if `bound` is 0.
    pub fn roll(&mut self, bound: u32) -> u32 {
        self.rng().random_range(0..bound)
    }

    /// The generator behind [`Tx::roll`].
    pub fn rng(&mut self) -> &mut (impl rand::Rng + use<>) {
        &mut **self.random.get_or_insert_with(|| Box::new(self.game.new_stream()))
    }

    /// The designers' newest version of a mode's `Data`, or of a [`Meta::table`]. Panics if nothing has this type.
    pub fn data<T: Send + Sync + 'static>(&self) -> Arc<T> {
        let table = self.tables.get(TypeId::of::<T>()).and_then(|table| table.downcast().ok());
        table.unwrap_or_else(|| panic!("{} is neither a mode's data nor a table", type_name::<T>()))
    }

    /// The room that a player is being admitted to, or that has sent the effect. `None` in other handlers.
    pub fn room(&self) -> Option<&RoomInfo> {
        self.room.as_ref()
    }

    /// False for an account that never was, or has been deleted.
    pub fn exists(&self, account: AccountId) -> Result<bool, Refusal> {
        self.sql(|db| db.value("SELECT EXISTS (SELECT 1 FROM accounts WHERE id = ?)", [account]))
    }

    /// What an account is called now. `None` for one that never was, or has been deleted.
    pub fn name(&self, account: AccountId) -> Result<Option<String>, Refusal> {
        self.sql(|db| db.row("SELECT name FROM accounts WHERE id = ?", [account], |row| row.get(0)))
    }

    pub(crate) fn require(&self, account: AccountId) -> Result<(), Refusal> {
        self.exists(account)?.then_some(()).ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "There is no such player."))
    }

    /// Sends an event from area 0 once the transaction is on the disk. A player who is offline misses it.
    pub fn tell<E: Event>(&mut self, account: AccountId, event: &E) {
        self.send(account, Envelope::event(LOBBY, event));
    }

    fn send(&mut self, account: AccountId, envelope: Vec<u8>) {
        self.events += 1;
        let checked = at_most(self.events, EVENTS_PER_TRANSACTION_MAX, "events in a transaction")
            .and_then(|()| at_most(envelope.len(), MESSAGE_BYTES_MAX, "bytes in an event"));
        match checked {
            Ok(()) => self.consequences.push(Consequence::Event(account, envelope)),
            Err(refusal) => self.excess = Some(refusal),
        }
    }

    /// Runs `then` once the transaction is on the disk, or never. It runs on the store's thread, so it must be quick.
    /// A crash in between loses it.
    pub fn after_commit(&mut self, then: impl FnOnce() + Send + 'static) {
        self.consequences.push(Consequence::Run(Box::new(then)));
    }

    /// Runs a part that may fail alone: a refusal or a panic undoes what `work` has done, and nothing before it.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.part(true, work)
    }

    /// Gives what `work` gives, and undoes all that it has done.
    pub(crate) fn rehearse<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.part(false, work)
    }

    fn part<T>(&mut self, keep: bool, work: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let (mut work, mut value) = (Some(work), None);
        self.within_savepoint(keep, &mut |tx| work.take().expect("called once")(tx).map(|it| value = Some(it)))?;
        Ok(value.expect("it has succeeded"))
    }

    fn within_savepoint(
        &mut self,
        keep: bool,
        work: &mut dyn FnMut(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.write_records()?;
        self.sql(|db| db.run("SAVEPOINT part", []))?;
        let before = (self.consequences.len(), self.excess.clone());
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self).and_then(|()| self.write_records())));
        let outcome = outcome.unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            tracing::error!("a handler of the meta game has panicked: {}", message.unwrap_or("without a message"));
            Err(Refusal::new(Refusal::FAILED, "The server has met a bug. Nothing was changed."))
        });
        // Straight to the database, so that the savepoint ends after a failure too.
        let end = |tx: &Self, sql| tx.db.run(sql, []).map(drop).map_err(|error| tx.fail(error));
        if outcome.is_err() || !keep || self.failure.borrow().is_some() {
            self.records.clear();
            self.consequences.truncate(before.0);
            self.excess = before.1;
            _ = end(self, "ROLLBACK TO part");
        }
        end(self, "RELEASE part").and(outcome)
    }

    pub(crate) fn refuse_excess(&self) -> Result<(), Refusal> {
        self.excess.clone().map_or(Ok(()), Err)
    }

    /// An error fails the whole transaction, whatever the caller makes of the refusal.
    pub(crate) fn sql<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Refusal> {
        // After some errors SQLite has ended the transaction, and a later write would be committed by itself.
        if self.failure.borrow().is_some() {
            return Err(unavailable());
        }
        work(self.db).map_err(|error| self.fail(error))
    }

    /// For the store's functions that may refuse.
    pub(crate) fn refusable<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Denied>) -> Result<T, Refusal> {
        self.sql(|db| Denied::split(work(db)))?
    }

    fn fail(&self, error: rusqlite::Error) -> Refusal {
        self.failure.borrow_mut().get_or_insert(error);
        unavailable()
    }

    /// How many rows have been written so far, counting those that were undone.
    pub(crate) fn rows_written(&self) -> u64 {
        self.db.total_changes()
    }

    /// Gives what must be done after the commit.
    pub(crate) fn finish(mut self) -> rusqlite::Result<Box<dyn FnOnce() + Send>> {
        let (mut outbox, mut wallets, mut hooks) = (Outbox::default(), BTreeSet::new(), Vec::new());
        for consequence in std::mem::take(&mut self.consequences) {
            match consequence {
                Consequence::Event(account, envelope) => outbox.events.push((account, envelope)),
                Consequence::WalletChanged(account) => _ = wallets.insert(account),
                Consequence::HeroesChanged(account) => outbox.heroes_changed.push(account),
                Consequence::Run(hook) => hooks.push(hook),
            }
        }
        for account in wallets {
            let Ok(wallet) = self.wallet(account).balances() else { break };
            outbox.events.push((account, Envelope::event(LOBBY, &WalletState { wallet })));
            outbox.wallets_changed.push(account);
        }
        let game = self.game.clone();
        let committed = move || {
            game.post(outbox);
            hooks.into_iter().for_each(|hook| _ = catch_unwind(AssertUnwindSafe(hook)));
        };
        self.failure.into_inner().map_or(Ok(Box::new(committed)), Err)
    }
}

fn unavailable() -> Refusal {
    StoreError::Failed("a transaction has met an error".into()).into()
}
