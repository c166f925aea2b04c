//! A match may show the names of those who have left it, so it asks the store whether their accounts still exist.
//!
//! Asking works where being told would not: on a cluster's node, after a crash, and long after the person has left.

use pulsegate_wire::protocol::{AccountId, decode};
use serde::{Deserialize, Serialize};

use super::Person;

const ROLL_CALL_SECONDS: u32 = 10;
/// Past this, the earliest make way.
const PEOPLE_MAX: usize = 256;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Departed {
    living: Vec<Person>,
    pub deleted: Vec<Person>,
    /// Deleting an account gives up its seat, so the roll is called in the same tick.
    #[serde(skip)]
    has_news: bool,
}

/// The store reads it as a [`RollCall`](pulsegate_base::result::RollCall). The other field tells it from a mode's own.
#[derive(Serialize, Deserialize)]
pub(super) struct OwnRollCall {
    accounts: Vec<AccountId>,
    of_departed: bool,
}

impl OwnRollCall {
    pub fn is(question: &[u8]) -> bool {
        decode::<Self>(question).is_ok()
    }
}

impl Departed {
    pub fn add(&mut self, person: Person) {
        self.has_news = true;
        if !self.living.contains(&person) {
            push_within_limit(&mut self.living, person);
        }
    }

    #[inline]
    pub fn roll_call(&mut self, tick: u32, tick_rate: u32) -> Option<OwnRollCall> {
        let is_due = !self.living.is_empty()
            && (std::mem::take(&mut self.has_news) || tick.is_multiple_of(ROLL_CALL_SECONDS * tick_rate));
        is_due.then(|| OwnRollCall { accounts: self.living.iter().map(|it| it.account).collect(), of_departed: true })
    }

    /// Gives those who were not known to be deleted.
    pub fn mark_deleted(&mut self, accounts: &[AccountId]) -> Vec<Person> {
        let deleted: Vec<Person> = self.living.extract_if(.., |person| accounts.contains(&person.account)).collect();
        deleted.iter().for_each(|person| push_within_limit(&mut self.deleted, person.clone()));
        deleted
    }
}

fn push_within_limit(people: &mut Vec<Person>, person: Person) {
    people.push(person);
    people.drain(..people.len().saturating_sub(PEOPLE_MAX));
}
