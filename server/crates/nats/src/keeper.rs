//! The task that keeps one match's log for the node that owns the match.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, ensure};
use pulsegate_data::Files;
use pulsegate_host::cluster::{Found, Heard, LobbyKey, Piece};
use pulsegate_wire::protocol::{AreaId, encode};
use pulsegate_wire::unpack::unpack;
use pulsegate_world::journal::{LogSpan, Replay, Summary};
use pulsegate_world::world::{ModeEntry, Spec};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;

use super::log::{Head, Kind, Log, Writer};
use super::machine::{Machine, ROUND};

/// What one room keeps while NATS is away: about a quarter of an hour of ten tanks. Past it, its replay gets a gap.
const UNLOGGED_BYTES_MAX: usize = 2 << 20;
/// JetStream acknowledges before it syncs, by default for two minutes. So this much of a log may be needed again.
const UNSYNCED_SECONDS: u32 = 130;
const UNSYNCED_BYTES_MAX: usize = 1 << 20;

pub enum Chore {
    Append { step: u64, pieces: Vec<Piece>, data: Option<(u64, Files)> },
    End(Option<Summary>),
}

pub struct Keeper {
    machine: Machine,
    lobby: LobbyKey,
    area: AreaId,
    log: Log,
    /// The connection over which the log is known to end with this keeper's last append.
    sure_over: Option<u64>,
    /// The end of the room's history, as of that append.
    logged: Vec<LogSpan>,
    /// What was logged before this keeper began, while that is being read.
    earlier: Option<oneshot::Receiver<Vec<LogSpan>>>,
    unlogged: Vec<Piece>,
    /// Of the newest append that has not been confirmed.
    step: Option<u64>,
    data: Option<(u64, Files)>,
    end: Option<Option<Summary>>,
    has_ended: bool,
}

impl Keeper {
    pub fn new(machine: &Machine, lobby: LobbyKey, writer: Writer, area: AreaId) -> Self {
        let (machine, log) = (machine.clone(), Log::of_room(machine, lobby, area, writer));
        let (sure_over, logged, earlier, unlogged, step, data, end, has_ended) = Default::default();
        Self { machine, lobby, area, log, sure_over, logged, earlier, unlogged, step, data, end, has_ended }
    }

    /// Takes the room from whoever had it. Gives what the host is to hear.
    pub async fn claim(&mut self, mode: &ModeEntry, spec: Spec, version: u64, tick_rate: u32) -> anyhow::Result<Heard> {
        let (area, term, connection) = (self.area, self.log.writer.term, self.machine.bus.connection());
        let head = self.log.seek_head().await?;
        if head.as_ref().is_some_and(|head| head.has_ended) {
            return Ok(Heard::Sealed(area));
        }
        ensure!(head.is_none_or(|head| term == 0 || head.writer.term <= term), "a later order has overtaken this one");
        let before = self.log.clone();
        self.log.append(Kind::Claim, &[]).await?;
        let history = history(&before, |kind, _| kind == Kind::Checkpoint).await?;
        let version = history.last().map_or(version, |last| last.checkpoint.data);
        let data = self.machine.fetch_data(self.lobby, mode, version, tick_rate).await?;
        ensure!(connection == self.machine.bus.connection(), "NATS has been away, and may have lost some of the log");
        let found = if history.is_empty() {
            Found::Nothing(spec, data?)
        } else {
            self.machine.board.adoptions.inc();
            self.recall(before);
            self.logged.clone_from(&history);
            Found::Play(history, data.inspect_err(|error| tracing::warn!("{error:#}")).ok())
        };
        self.sure_over = Some(connection);
        Ok(Heard::Claimed { area, term, sequence: self.log.sequence, found })
    }

    /// Reads what JetStream may not have synced yet, beside the appends, so that play need not wait for it.
    fn recall(&mut self, log: Log) {
        let ((read, earlier), bus) = (oneshot::channel(), self.machine.bus.clone());
        self.earlier = Some(earlier);
        self.machine.spawn(async move {
            let is_synced = |kind, age: Duration| kind == Kind::Checkpoint && age.as_secs() > UNSYNCED_SECONDS.into();
            while !read.is_closed() {
                match history(&log, is_synced).await {
                    Ok(history) => return drop(read.send(history)),
                    Err(_) => bus.sleep(ROUND).await,
                }
            }
        });
    }

    /// Ends when the room is no longer this node's. After the log's end, it watches that NATS does not lose that.
    pub async fn keep(mut self, mut chores: UnboundedReceiver<Chore>) {
        let mut failures = 0;
        loop {
            if self.has_ended {
                self.machine.bus.sleep(ROUND).await;
                self.sure_over = None;
            } else if self.step.is_none() && self.end.is_none() {
                let Some(chore) = chores.recv().await else { return };
                self.take(chore);
            }
            std::iter::from_fn(|| chores.try_recv().ok()).for_each(|chore| self.take(chore));
            match self.write().await {
                Ok(None) => failures = 0,
                Ok(Some(last_word)) => return self.machine.tell(last_word).await,
                Err(error) => {
                    (self.sure_over, failures) = (None, failures + 1);
                    // The first is how a node finds that it has been fenced. An outage is logged once for all rooms.
                    if failures == 2 && self.machine.bus.check_connected().is_ok() {
                        tracing::warn!("match {} goes on unprotected, as its log fails: {error:#}", self.area);
                    }
                    if failures > 1 {
                        self.machine.bus.sleep(ROUND).await;
                    }
                }
            }
        }
    }

    fn take(&mut self, chore: Chore) {
        match chore {
            Chore::End(summary) => self.end = Some(summary),
            Chore::Append { step, pieces, data } => {
                let has_checkpoint = pieces.iter().any(Piece::is_span);
                if has_checkpoint && self.unlogged.iter().map(Piece::size_bytes).sum::<usize>() > UNLOGGED_BYTES_MAX {
                    self.unlogged.clear();
                }
                self.unlogged.extend(pieces);
                (self.step, self.data) = (Some(step), data);
            }
        }
    }

    /// Gives the keeper's last word, if it has come to that.
    async fn write(&mut self) -> anyhow::Result<Option<Heard>> {
        let (area, connection) = (self.area, self.machine.bus.connection());
        if self.sure_over != Some(connection) {
            if let Some(last_word) = self.find_head().await? {
                return Ok(Some(last_word));
            }
            self.sure_over = Some(connection);
        }
        if self.step.is_some() || !self.unlogged.is_empty() {
            self.append_unlogged().await?;
        }
        if let Some(step) = self.step.take() {
            self.machine.tell(Heard::Logged { area, step, sequence: self.log.sequence }).await;
        }
        if let Some(summary) = self.end.clone().filter(|_| !self.has_ended) {
            let replay = match summary {
                Some(summary) => self.replay(summary).await?,
                None => Vec::new(),
            };
            ensure!(connection == self.machine.bus.connection(), "NATS has been away while the log was read");
            self.log.append(Kind::End, &replay).await?;
            self.has_ended = true;
            self.machine.tell(Heard::Sealed(area)).await;
        }
        Ok(None)
    }

    /// Finds out whose the log is, and mends it if it has gone back.
    async fn find_head(&mut self) -> anyhow::Result<Option<Heard>> {
        let (expected, writer) = (self.log.sequence, self.log.writer);
        let head = self.log.seek_head().await?;
        // An append may have arrived though its answer has not.
        let is_intact = head.as_ref().is_some_and(|head| head.writer == writer) && self.log.sequence >= expected;
        match head {
            Some(head) if writer.yields_to(head.writer) => {
                self.machine.board.fenced.inc();
                return Ok(Some(Heard::Fenced(self.area)));
            }
            Some(Head { has_ended: true, .. }) if is_intact && self.end.is_none() => {
                return Ok(Some(Heard::Sealed(self.area)));
            }
            Some(Head { has_ended: true, .. }) if is_intact => {
                self.step = None;
                self.unlogged.drain(..).for_each(|piece| piece.append_to(&mut self.logged));
                if !std::mem::replace(&mut self.has_ended, true) {
                    self.machine.tell(Heard::Sealed(self.area)).await;
                }
            }
            Some(_) if expected == 0 && self.logged.is_empty() && self.earlier.is_none() => {
                self.recall(self.log.clone());
            }
            _ if is_intact => {}
            _ => {
                self.take_earlier();
                if !self.logged.is_empty() {
                    tracing::warn!("NATS has lost the end of the log of match {}, which is written again", self.area);
                }
                self.has_ended = false;
                self.unlogged.splice(..0, self.logged.drain(..).map(|span| Piece::LogSpan(span.into())));
            }
        }
        Ok(None)
    }

    fn take_earlier(&mut self) {
        let has_logged = !self.logged.is_empty();
        if let Some(Ok(earlier)) = self.earlier.as_mut().filter(|_| has_logged).map(oneshot::Receiver::try_recv) {
            std::mem::replace(&mut self.logged, earlier).into_iter().for_each(|span| span.append_to(&mut self.logged));
        }
    }

    async fn append_unlogged(&mut self) -> anyhow::Result<()> {
        let kind = if self.unlogged.iter().any(Piece::is_span) { Kind::Checkpoint } else { Kind::Ticks };
        if let Some((version, files)) = self.data.as_ref().filter(|_| kind == Kind::Checkpoint) {
            self.machine.share_data(self.lobby, *version, files).await?;
        }
        self.log.append(kind, &encode(&self.unlogged)).await?;
        self.unlogged.drain(..).for_each(|piece| piece.append_to(&mut self.logged));
        self.take_earlier();
        while let [first, .., last] = &self.logged[..]
            && (last.last_tick() - first.last_tick() > UNSYNCED_SECONDS * last.checkpoint.tick_rate
                || self.logged.iter().map(LogSpan::size_bytes).sum::<usize>() > UNSYNCED_BYTES_MAX)
        {
            self.logged.remove(0);
        }
        Ok(())
    }

    /// From the log, since the match may have begun on other nodes.
    async fn replay(&self, summary: Summary) -> anyhow::Result<Vec<u8>> {
        let (spans, mut data) = (history(&self.log, |_, _| false).await?, BTreeMap::from_iter(self.data.clone()));
        for version in spans.iter().map(|span| span.checkpoint.data) {
            if !data.contains_key(&version) {
                data.extend(self.machine.fetch_files(self.lobby, version).await?.map(|files| (version, files)));
            }
        }
        self.machine.compute(move || Replay { summary, data, spans }.encode()).await
    }
}

/// The spans from the newest record that `is_enough` accepts by its kind and age.
async fn history(log: &Log, is_enough: impl Fn(Kind, Duration) -> bool) -> anyhow::Result<Vec<LogSpan>> {
    let mut history = Vec::new();
    for (kind, record) in log.read(is_enough).await? {
        if matches!(kind, Kind::Ticks | Kind::Checkpoint) {
            let pieces: Vec<Piece> = unpack(&record).context("its log is damaged")?;
            pieces.into_iter().for_each(|piece| piece.append_to(&mut history));
        }
    }
    Ok(history)
}
