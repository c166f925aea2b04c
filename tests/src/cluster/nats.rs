//! A NATS in memory, which loses calls and messages, delays them, and forgets its last seconds.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::ensure;
use pulsegate_nats::{Entry, Stored};
use pulsegate_shared::protocol::decode;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

/// How far back it can be taken.
pub const SECONDS_KEPT: usize = 14;
const BUCKET_AGE_MAX: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct SimNats(Arc<Mutex<Nats>>);

pub struct Nats {
    pub now: Duration,
    pub random: ChaCha8Rng,
    pub weather: Weather,
    pub is_up: bool,
    pub message_bytes_max: usize,
    /// How often it has started.
    pub(super) starts: u64,
    /// By subject: each message with when it arrives.
    pub(super) mail: BTreeMap<String, Vec<(Duration, Vec<u8>)>>,
    files: Files,
    /// As of each of the last seconds.
    past: VecDeque<Files>,
}

/// The chances, for each call, answer and message.
#[derive(Clone, Copy, Default)]
pub struct Weather {
    pub loss: f64,
    pub lateness: f64,
    pub duplication: f64,
}

/// With its time.
type Written = (Duration, Arc<[u8]>);

#[derive(Clone, Default)]
struct Files {
    is_prepared: bool,
    last_sequence: u64,
    logs: BTreeMap<String, BTreeMap<u64, Written>>,
    last_revision: u64,
    bucket: BTreeMap<String, (u64, Written)>,
}

/// Of a message in a log.
#[derive(Debug, PartialEq, Deserialize)]
struct Writer {
    owner: u64,
    term: u64,
}

impl SimNats {
    pub fn new(seed: u64) -> Self {
        let (now, weather, starts, mail, files, past) = Default::default();
        let (random, message_bytes_max) = (ChaCha8Rng::seed_from_u64(seed), 1 << 20);
        Self(Arc::new(Mutex::new(Nats {
            now,
            random,
            weather,
            is_up: true,
            message_bytes_max,
            starts,
            mail,
            files,
            past,
        })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Nats> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Nats {
    pub(crate) fn advance(&mut self, by: Duration) {
        let second = self.now.as_secs();
        self.now += by;
        if self.now.as_secs() > second {
            self.files.bucket.retain(|_, (_, (written, _))| self.now - *written < BUCKET_AGE_MAX);
            self.past.truncate(SECONDS_KEPT - 1);
            self.past.push_front(self.files.clone());
        }
    }

    /// It comes back without what it has acknowledged in its last seconds, or from `SECONDS_KEPT` on, with nothing.
    pub fn crash(&mut self, seconds_lost: usize) {
        if seconds_lost > 0 {
            self.past.drain(..self.past.len().min(seconds_lost));
            self.files = self.past.front().cloned().unwrap_or_default();
        }
        self.mail.clear();
        (self.is_up, self.starts) = (false, self.starts + 1);
    }

    /// The names of the matches' logs.
    pub fn room_logs(&self) -> Vec<String> {
        self.files.logs.keys().filter(|log| log.contains(".room.")).cloned().collect()
    }

    /// None if it is lost.
    pub(super) fn delay(&mut self) -> Option<Duration> {
        let is_late = self.random.random_bool(self.weather.lateness);
        let longest_ms = if self.random.random_ratio(1, 8) { 1500 } else { 200 };
        let delay = Duration::from_millis(if is_late { self.random.random_range(1..longest_ms) } else { 0 });
        (!self.random.random_bool(self.weather.loss)).then_some(delay)
    }

    pub(super) fn prepare(&mut self) {
        self.files.is_prepared = true;
    }

    fn files(&mut self) -> anyhow::Result<&mut Files> {
        ensure!(self.files.is_prepared, "there is no such stream");
        Ok(&mut self.files)
    }

    pub(super) fn append(&mut self, name: &str, payload: &[u8], after: u64) -> anyhow::Result<u64> {
        let head = self.read(name, None)?;
        ensure!(head.as_ref().map_or(0, |head| head.sequence) == after, "wrong last sequence");
        if let Some(head) = head {
            let [old, new] = [&head.payload[..], payload].map(|frame| decode::<Writer>(frame).expect("a frame"));
            assert!(new == old || new.term > old.term, "{name} has two owners: {new:?} writes after {old:?}");
        }
        self.files.last_sequence += 1;
        self.files.logs.entry(name.into()).or_default().insert(self.files.last_sequence, (self.now, payload.into()));
        Ok(self.files.last_sequence)
    }

    /// Without a sequence, the last.
    pub(super) fn read(&mut self, name: &str, sequence: Option<u64>) -> anyhow::Result<Option<Stored>> {
        let (now, log) = (self.now, self.files()?.logs.get(name));
        let found = log.and_then(|log| sequence.map_or(log.last_key_value(), |sequence| log.get_key_value(&sequence)));
        Ok(found.map(|(&sequence, (written, bytes))| Stored { sequence, payload: bytes.to_vec(), age: now - *written }))
    }

    pub(super) fn purge(&mut self, name: &str) -> anyhow::Result<()> {
        self.files()?.logs.remove(name);
        Ok(())
    }

    pub(super) fn put(&mut self, key: &str, value: &[u8], revision: Option<u64>) -> anyhow::Result<()> {
        let (now, files) = (self.now, self.files()?);
        let present = files.bucket.get(key).map_or(0, |(revision, _)| *revision);
        ensure!(revision.is_none_or(|revision| revision == present), "wrong last sequence");
        files.last_revision += 1;
        files.bucket.insert(key.into(), (files.last_revision, (now, value.into())));
        Ok(())
    }

    pub(super) fn entries(&mut self, only: Option<&str>) -> anyhow::Result<Vec<Entry>> {
        let wanted = self.files()?.bucket.iter().filter(|(key, _)| only.is_none_or(|only| only == *key));
        let entry = |(key, (revision, (_, value))): (&String, &(u64, Written))| Entry {
            key: key.clone(),
            revision: *revision,
            value: value.to_vec(),
        };
        Ok(wanted.map(entry).collect())
    }
}
