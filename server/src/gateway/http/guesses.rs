//! Slows the guessing of passwords.
//!
//! Only an address's own wrong guesses ever refuse it, so a stranger elsewhere cannot lock an owner out. When an
//! account is guessed at from many addresses, each of them just runs out sooner.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use pulsegate_shared::protocol::Refusal;

use super::Rate;
use super::limits::{SWEEP_INTERVAL, household};
use crate::accounts::Check;
use crate::names::key as name_key;

/// Wrong guesses at one account from one address.
const AT_ACCOUNT_FROM_ADDRESS: Rate = Rate { burst: 10, every: Duration::from_secs(60) };
/// Wrong guesses at one account from anywhere. Past this, the account is besieged.
const AT_ACCOUNT: Rate = Rate { burst: 20, every: Duration::from_secs(60) };
/// What one guess at a besieged account counts as.
const BESIEGED_WEIGHT: u32 = 5;
/// A tally lasts only while wrong guesses feed it, and the hashing threads are too slow to feed this many.
const TALLIES_MAX: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tally {
    Address(IpAddr),
    Account(u64),
    Both(u64, IpAddr),
}

pub struct Guesses {
    per_address: Option<Rate>,
    /// Shortens names and tokens to a fixed size, and keeps tokens from being held here.
    hasher: RandomState,
    rested_at: HashMap<Tally, Instant>,
    next_sweep: Option<Instant>,
}

/// A guess that is being checked. It counts as wrong meanwhile, so that sending many at once gains nothing.
pub struct Guess {
    account: Tally,
    charges: Vec<(Tally, Duration)>,
}

impl Guesses {
    pub fn new(per_address: Option<Rate>) -> Self {
        Self { per_address, hasher: RandomState::new(), rested_at: HashMap::new(), next_sweep: None }
    }

    /// `None` if the check tries no password. A guess is to be paired with [`Guesses::settle`].
    pub fn begin(&mut self, check: &Check, from: IpAddr, now: Instant) -> Result<Option<Guess>, Refusal> {
        let target = match check {
            Check::Registration(_) => return Ok(None),
            Check::Login(credentials) => self.hasher.hash_one(("name", name_key(&credentials.name))),
            Check::PasswordChange(change) => self.hasher.hash_one(("token", &change.token)),
            Check::Deletion(deletion) => self.hasher.hash_one(("token", &deletion.token)),
        };
        self.make_room(now)?;
        let (account, from) = (Tally::Account(target), household(from));
        let besieged = AT_ACCOUNT.spend(1, &mut self.rested_at.get(&account).copied().unwrap_or(now), now).is_err();
        let weight = if besieged { BESIEGED_WEIGHT } else { 1 };
        let both = (Tally::Both(target, from), AT_ACCOUNT_FROM_ADDRESS, weight);
        let address = self.per_address.map(|rate| (Tally::Address(from), rate, 1));

        let mut guess = Guess { account, charges: Vec::new() };
        for (tally, rate, count) in address.into_iter().chain([both]) {
            if let Err(wait) = rate.spend(count, self.rested_at.entry(tally).or_insert(now), now) {
                self.settle(guess, false, now);
                let reason = format!("Too many wrong passwords. Try again in {} s.", wait.as_millis().div_ceil(1000));
                return Err(Refusal::new(Refusal::TOO_FAST, reason));
            }
            guess.charges.push((tally, rate.every * count));
        }
        Ok(Some(guess))
    }

    pub fn settle(&mut self, guess: Guess, was_wrong: bool, now: Instant) {
        if was_wrong {
            // This tally refuses nobody: it only stays full.
            _ = AT_ACCOUNT.spend(1, self.rested_at.entry(guess.account).or_insert(now), now);
            return;
        }
        for (tally, charge) in guess.charges {
            self.rested_at.entry(tally).and_modify(|at| *at = at.checked_sub(charge).unwrap_or(now));
        }
    }

    fn make_room(&mut self, now: Instant) -> Result<(), Refusal> {
        if self.next_sweep.is_none_or(|due| due <= now) {
            self.rested_at.retain(|_, at| *at > now);
            self.next_sweep = Some(now + SWEEP_INTERVAL);
        }
        if self.rested_at.len() >= TALLIES_MAX {
            return Err(Refusal::new(Refusal::UNAVAILABLE, "Too many passwords are being tried. Try again shortly."));
        }
        Ok(())
    }
}
