//! The way from the console's threads to the store.

use std::sync::mpsc::channel;

use pulsegate_store::store::{Busy, Store, StoreError, StoreThread};
use pulsegate_wire::protocol::Refusal;

/// Waits for the outcome, however long: a write must not happen after its caller has given it up.
pub fn ask<T: Send + 'static>(
    store: &StoreThread,
    work: impl FnOnce(&mut Store) -> Result<T, StoreError> + Send + 'static,
) -> Result<T, Refusal> {
    let (answer, answered) = channel();
    _ = store.submit(Box::new(move |store| _ = answer.send(work(store))));
    let outcome = answered.recv().map_err(|_| Busy.to_string()).and_then(|done| done.map_err(|why| why.to_string()));
    outcome.map_err(|why| Refusal::new(Refusal::UNAVAILABLE, format!("Nothing was done, because {why}.")))
}
