//! Slows the guessing of passwords.
//!
//! Only an address's own wrong guesses ever refuse it, so a stranger elsewhere cannot lock an owner out. When an
//! account is guessed at from many addresses, each of them just runs out sooner.
//!
//! A password that is still being checked refuses nobody. It holds back those that its being wrong would refuse, so
//! that sending many at once gains nothing.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use pulsegate_base::names::key as name_key;
use pulsegate_store::accounts::Check;
use pulsegate_wire::protocol::Refusal;

use super::Rate;
use super::limits::{SWEEP_INTERVAL, household};

/// Wrong guesses at one account from one address.
const AT_ACCOUNT_FROM_ADDRESS: Rate = Rate { burst: 10, every: Duration::from_secs(60) };
/// Wrong guesses at one account from anywhere. Past this, the account is besieged.
const AT_ACCOUNT: Rate = Rate { burst: 20, every: Duration::from_secs(60) };
/// What one guess at a besieged account counts as.
const BESIEGED_WEIGHT: u32 = 5;
/// A tally lasts only while wrong guesses feed it, and the hashing threads are too slow to feed this many.
const TALLIES_MAX: usize = 1 << 18;
/// Enough to keep the hashing threads busy, and too few for one address to fill their queue.
const OPEN_PER_ADDRESS_MAX: u32 = 32;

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
    /// The weight of the guesses that are being checked.
    open: HashMap<Tally, u32>,
    next_sweep: Option<Instant>,
}

/// A password that is being hashed.
pub struct Guess {
    /// Each with its weight, and the rate that a wrong guess is charged at.
    tallies: Vec<(Tally, u32, Option<Rate>)>,
    account: Option<Tally>,
}

impl Guesses {
    pub fn new(per_address: Option<Rate>) -> Self {
        Self {
            per_address,
            hasher: RandomState::new(),
            rested_at: HashMap::new(),
            open: HashMap::new(),
            next_sweep: None,
        }
    }

    /// `None` if it must wait until another guess is settled. A guess is to be paired with [`Guesses::settle`].
    pub fn begin(&mut self, check: &Check, from: IpAddr, now: Instant) -> Result<Option<Guess>, Refusal> {
        let target = match check {
            Check::Registration(_) => None,
            Check::Login(credentials) => Some(self.hasher.hash_one(("name", name_key(&credentials.name)))),
            Check::PasswordChange(change) => Some(self.hasher.hash_one(("token", &change.token))),
            Check::Deletion(deletion) => Some(self.hasher.hash_one(("token", &deletion.token))),
        };
        self.make_room(now)?;
        let from = household(from);
        let mut tallies = vec![(Tally::Address(from), 1, self.per_address.filter(|_| target.is_some()))];
        if let Some(target) = target {
            let is_besieged = self.could_spend(Tally::Account(target), AT_ACCOUNT, 1, now).is_err();
            let weight = if is_besieged { BESIEGED_WEIGHT } else { 1 };
            tallies.push((Tally::Both(target, from), weight, Some(AT_ACCOUNT_FROM_ADDRESS)));
        }
        let open = |tally| self.open.get(&tally).copied().unwrap_or(0);
        let mut must_wait = self.per_address.is_some() && open(Tally::Address(from)) >= OPEN_PER_ADDRESS_MAX;
        for &(tally, weight, rate) in &tallies {
            let Some(rate) = rate else { continue };
            if let Err(wait) = self.could_spend(tally, rate, weight, now) {
                let reason = format!("Too many wrong passwords. Try again in {} s.", wait.as_millis().div_ceil(1000));
                return Err(Refusal::new(Refusal::TOO_FAST, reason));
            }
            must_wait |= self.could_spend(tally, rate, weight + open(tally), now).is_err();
        }
        if must_wait {
            return Ok(None);
        }
        tallies.iter().for_each(|(tally, weight, _)| *self.open.entry(*tally).or_default() += weight);
        Ok(Some(Guess { tallies, account: target.map(Tally::Account) }))
    }

    pub fn settle(&mut self, guess: Guess, was_wrong: bool, now: Instant) {
        for (tally, weight, rate) in guess.tallies {
            match self.open[&tally] - weight {
                0 => self.open.remove(&tally),
                rest => self.open.insert(tally, rest),
            };
            if let Some(rate) = rate.filter(|_| was_wrong) {
                let rested_at = self.rested_at.entry(tally).or_insert(now);
                *rested_at = now.max(*rested_at) + rate.every * weight;
            }
        }
        if let Some(account) = guess.account.filter(|_| was_wrong) {
            // This tally refuses nobody: it only stays full.
            _ = AT_ACCOUNT.spend(1, self.rested_at.entry(account).or_insert(now), now);
        }
    }

    fn could_spend(&self, tally: Tally, rate: Rate, count: u32, now: Instant) -> Result<(), Duration> {
        rate.spend(count, &mut self.rested_at.get(&tally).copied().unwrap_or(now), now)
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
