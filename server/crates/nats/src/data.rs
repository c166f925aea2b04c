//! Versions of the game data, each in a log of its own. Whoever uses one sees to it that it is there.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use pulsegate_data::Files;
use pulsegate_host::cluster::LobbyKey;
use pulsegate_wire::protocol::encode;
use pulsegate_wire::unpack::unpack;
use pulsegate_world::world::{GameData, ModeEntry};
use tokio::sync::Mutex;

use super::log::{Kind, Log};
use super::machine::Machine;
use super::streams::LOG_AGE_MAX;

/// So that a stream that was emptied or made anew soon has the data again.
const CHECK_INTERVAL: Duration = Duration::from_secs(10);
const LOADED_MAX: usize = 32;

/// Its locks are held across calls, so that many rooms that want one version ask for it once.
#[derive(Default)]
pub struct Stock {
    /// By lobby and version: over which connection it was last seen in NATS, and when.
    seen: Mutex<BTreeMap<(String, u64), (u64, Duration)>>,
    loaded: Mutex<VecDeque<Arc<GameData>>>,
}

impl Machine {
    pub async fn share_data(&self, lobby: LobbyKey, version: u64, files: &Files) -> anyhow::Result<()> {
        let (mut seen, connection) = (self.stock.seen.lock().await, self.bus.connection());
        seen.retain(|_, (over, when)| *over == connection && self.bus.now() - *when < CHECK_INTERVAL);
        if seen.contains_key(&(lobby.name(), version)) {
            return Ok(());
        }
        let mut log = Log::of_data(self, lobby, version);
        if !log.seek_head().await?.is_some_and(|head| head.has_ended && head.age < LOG_AGE_MAX / 2) {
            log.append(Kind::End, &encode(files)).await?;
        }
        seen.insert((lobby.name(), version), (connection, self.bus.now()));
        Ok(())
    }

    pub async fn fetch_files(&self, lobby: LobbyKey, version: u64) -> anyhow::Result<Option<Files>> {
        let mut log = Log::of_data(self, lobby, version);
        log.seek_head().await?;
        Ok(log.read(|kind, _| kind == Kind::End).await?.pop().map(|(_, files)| unpack(&files)).transpose()?)
    }

    /// The outer error is NATS's. The inner one says that the version is not there, or not for this build.
    pub async fn fetch_data(
        &self,
        lobby: LobbyKey,
        mode: &ModeEntry,
        version: u64,
        tick_rate: u32,
    ) -> anyhow::Result<anyhow::Result<Arc<GameData>>> {
        let mut loaded = self.stock.loaded.lock().await;
        if let Some(data) = loaded.iter().find(|data| data.version == version && data.offer.mode.name == mode.name) {
            return Ok(Ok(data.clone()));
        }
        let (files, entry) = (self.fetch_files(lobby, version).await?, mode.clone());
        let load = move || anyhow::Ok(entry.load(&files.context("it is not in JetStream")?, tick_rate)?);
        let data = self.compute(load).await?;
        if let Ok(data) = &data {
            loaded.truncate(LOADED_MAX - 1);
            loaded.push_front(data.clone());
        }
        Ok(data.with_context(|| format!("the game data {version:016x} of {} cannot be used", mode.name)))
    }
}
