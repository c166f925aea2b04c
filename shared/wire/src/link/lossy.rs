//! One direction of a bad network, driven by a seed and a given time. For tests, simulations and load bots.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The default is a perfect link.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Conditions {
    /// The share of packets lost, from 0 to 1. At 1 it is an outage.
    pub loss: f64,
    /// The share of the others that arrive twice, from 0 to 1.
    pub duplication: f64,
    /// One way.
    pub delay: Duration,
    /// Each packet takes up to this much longer, which reorders them.
    pub jitter: Duration,
}

/// Holds packets back, and loses, repeats and reorders them as its [`Conditions`] say.
pub struct LossyLink<T = Vec<u8>> {
    /// May be changed at any time. Packets on their way are not affected.
    pub conditions: Conditions,
    random: ChaCha8Rng,
    /// By arrival, then by order of sending.
    on_the_way: BTreeMap<(Instant, u64), T>,
    sent: u64,
}

impl<T: Clone> LossyLink<T> {
    /// An empty link. The same seed and the same calls give the same losses and delays.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self { conditions, random: ChaCha8Rng::seed_from_u64(seed), on_the_way: BTreeMap::new(), sent: 0 }
    }

    /// Puts a packet on its way, to arrive once, twice or never.
    pub fn send(&mut self, now: Instant, packet: T) {
        if self.random.random::<f64>() < self.conditions.loss {
            return;
        }
        if self.random.random::<f64>() < self.conditions.duplication {
            self.schedule(now, packet.clone());
        }
        self.schedule(now, packet);
    }

    /// The next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Instant) -> Option<T> {
        self.on_the_way.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }

    /// When [`LossyLink::receive`] next has a packet. `None` if none is on its way.
    pub fn next_arrival(&self) -> Option<Instant> {
        self.on_the_way.keys().next().map(|(arrival, _)| *arrival)
    }

    fn schedule(&mut self, now: Instant, packet: T) {
        let arrival = now + self.conditions.delay + self.conditions.jitter.mul_f64(self.random.random());
        self.on_the_way.insert((arrival, self.sent), packet);
        self.sent += 1;
    }
}
