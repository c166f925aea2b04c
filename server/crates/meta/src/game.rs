//! A running meta game: the handle through which any thread runs a transaction.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use pulsegate_base::clock::Now;
use pulsegate_store::store::{Store, StoreError};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use crate::{Meta, Table, Tx};

/// One version of the designers' data.
pub trait LiveTables: Send + Sync {
    /// The table, or the mode's data, that has this type.
    fn get(&self, of_type: TypeId) -> Option<Table>;
    /// The level from which each hero can be picked, by code.
    fn hero_levels(&self) -> BTreeMap<u32, u32>;
}

/// What committed transactions have left for the host to pass on.
#[derive(Debug, Default)]
pub struct Outbox {
    /// Envelopes, in order, for those of the accounts that are online.
    pub events: Vec<(AccountId, Vec<u8>)>,
    /// Those whose profile shows another wallet now.
    pub wallets_changed: Vec<AccountId>,
    /// Those who may pick another hero now.
    pub heroes_changed: Vec<AccountId>,
}

/// Runs a [`Meta`]'s handlers on a [`Store`]. Clones share the live tables and the [`Outbox`].
#[derive(Clone)]
pub struct MetaGame(Arc<Shared>);

struct Shared {
    meta: Arc<Meta>,
    tables: Mutex<Arc<dyn LiveTables>>,
    outbox: Mutex<Outbox>,
    seed: [u8; 32],
    streams: AtomicU64,
}

impl MetaGame {
    /// `seed` decides every random number, so a server's must be secret.
    pub fn new(meta: Arc<Meta>, tables: Arc<dyn LiveTables>, seed: [u8; 32]) -> Self {
        Self(Arc::new(Shared { meta, tables: tables.into(), outbox: Mutex::default(), seed, streams: 0.into() }))
    }

    /// What the build has registered.
    pub fn meta(&self) -> &Meta {
        &self.0.meta
    }

    /// Transactions that begin from now on read these.
    pub fn set_tables(&self, tables: Arc<dyn LiveTables>) {
        *self.0.tables.lock().unwrap() = tables;
    }

    /// Empties the outbox.
    pub fn take_outbox(&self) -> Outbox {
        std::mem::take(&mut self.0.outbox.lock().unwrap())
    }

    /// Runs `work` in a transaction, or as a part of the one that is open. A refusal or a panic undoes all that it
    /// did, and nothing else. The outer error means that the database has failed, and that a later try may work.
    pub fn transact<T>(
        &self,
        store: &mut Store,
        now: Now,
        work: impl FnOnce(&mut Tx) -> Result<T, Refusal>,
    ) -> Result<Result<T, Refusal>, StoreError> {
        store.transaction(|store| {
            let (outcome, committed) = store.with_db(|db| {
                let mut tx = Tx::new(self, db, now);
                let outcome = tx.attempt(work);
                Ok((outcome, tx.finish()?))
            })?;
            store.after_commit(committed);
            Ok(outcome)
        })
    }

    /// Like [`MetaGame::transact`], but keeps nothing of what `work` does. So long as that only reads, it works while
    /// the database takes no writes.
    pub fn read<T>(
        &self,
        store: &mut Store,
        now: Now,
        work: impl FnOnce(&mut Tx) -> Result<T, Refusal>,
    ) -> Result<Result<T, Refusal>, StoreError> {
        store.with_db(|db| {
            let mut tx = Tx::new(self, db, now);
            let outcome = tx.rehearse(work);
            tx.finish().map(|_| outcome)
        })
    }

    /// Runs the periodic hooks that have come due in these seconds since the start, each once and on its own.
    pub fn do_chores(&self, store: &mut Store, now: Now, seconds: std::ops::Range<u64>) -> Result<(), StoreError> {
        for (period, chore) in &self.meta().chores {
            if seconds.start.next_multiple_of((*period).into()) < seconds.end
                && let Err(refusal) = self.transact(store, now, |tx| chore(tx))?
            {
                tracing::warn!("a periodic hook was refused: {refusal}");
            }
        }
        Ok(())
    }

    pub(crate) fn tables(&self) -> Arc<dyn LiveTables> {
        self.0.tables.lock().unwrap().clone()
    }

    pub(crate) fn new_stream(&self) -> ChaCha20Rng {
        let mut stream = ChaCha20Rng::from_seed(self.0.seed);
        stream.set_stream(self.0.streams.fetch_add(1, Ordering::Relaxed));
        stream
    }

    pub(crate) fn post(&self, mut more: Outbox) {
        let outbox = &mut *self.0.outbox.lock().unwrap();
        outbox.events.append(&mut more.events);
        outbox.wallets_changed.append(&mut more.wallets_changed);
        outbox.heroes_changed.append(&mut more.heroes_changed);
    }
}
