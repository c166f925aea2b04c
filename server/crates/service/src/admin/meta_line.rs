//! The way from other threads to the meta game.

use pulsegate_base::http::{HttpRequest, HttpResponse};
use pulsegate_meta::{MetaGame, Tx};
use pulsegate_store::store::{Store, StoreThread};
use pulsegate_wire::protocol::Refusal;

use super::store_line::ask;

/// Runs transactions on the store's thread.
#[derive(Clone)]
pub struct MetaLine {
    /// The handlers and the live tables.
    pub game: MetaGame,
    /// Where they run.
    pub store: StoreThread,
}

impl MetaLine {
    /// Waits until what `work` has done is on the disk, or undone.
    pub fn change<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let Self { game, store: thread } = self.clone();
        ask(&self.store, move |store| game.transact(store, thread.now(), work))?
    }

    /// Like [`MetaLine::change`], but keeps nothing, so it works while the database takes no writes.
    pub fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let Self { game, store: thread } = self.clone();
        ask(&self.store, move |store| game.read(store, thread.now(), work))?
    }

    /// Runs a game's route. Never waits: if the store's queue is full, `reply` is dropped.
    pub fn serve(&self, request: HttpRequest, reply: impl FnOnce(Result<HttpResponse, Refusal>) + Send + 'static) {
        if let Err(unknown) = self.game.meta().check_route(&request.path) {
            return reply(Err(unknown));
        }
        let Self { game, store: thread } = self.clone();
        let work = move |store: &mut Store| game.transact(store, thread.now(), |tx| tx.serve(&request));
        _ = self.store.submit_grouped(work, move |outcome| reply(outcome.unwrap_or_else(|error| Err(error.into()))));
    }
}
