//! The task that keeps one room's log for the node that owns the room.

use std::collections::BTreeMap;

use anyhow::Context;
use pulsegate_data::Files;
use pulsegate_host::cluster::{Found, Heard, LobbyKey, NodeId, Piece};
use pulsegate_wire::protocol::{AreaId, encode};
use pulsegate_wire::unpack::unpack;
use pulsegate_world::journal::{LogSpan, Replay, Summary};
use pulsegate_world::world::{ModeEntry, Spec};
use tokio::sync::mpsc::UnboundedReceiver;

use super::log::{Kind, Log};
use super::machine::{Machine, ROUND};

/// What one room keeps while NATS is away: about a quarter of an hour of ten tanks. Past it, its replay gets a gap.
const UNLOGGED_BYTES_MAX: usize = 2 << 20;

pub enum Chore {
    Append { step: u64, pieces: Vec<Piece>, data: Option<(u64, Files)> },
    End(Option<Summary>),
}

pub struct Keeper {
    machine: Machine,
    lobby: LobbyKey,
    node: NodeId,
    area: AreaId,
    log: Log,
    /// Whether the log is known to end with this keeper's last append.
    is_sure: bool,
    /// The room's span as of that append. JetStream acknowledges before it syncs, so it may be needed again.
    logged: Option<LogSpan>,
    unlogged: Vec<Piece>,
    /// Of the newest append that has not been confirmed.
    step: Option<u64>,
    data: Option<(u64, Files)>,
    end: Option<Option<Summary>>,
}

impl Keeper {
    pub fn new(machine: &Machine, lobby: LobbyKey, node: NodeId, area: AreaId) -> Self {
        let (machine, log) = (machine.clone(), Log::of_room(machine, lobby, area, node));
        let (is_sure, logged, unlogged, step, data, end) = Default::default();
        Self { machine, lobby, node, area, log, is_sure, logged, unlogged, step, data, end }
    }

    /// Takes the room from whoever had it. Gives what the host is to hear.
    pub async fn claim(&mut self, mode: &ModeEntry, spec: Spec, version: u64, tick_rate: u32) -> anyhow::Result<Heard> {
        let area = self.area;
        if self.log.seek_head().await?.is_some_and(|head| head.has_ended) {
            return Ok(Heard::Sealed(area));
        }
        self.log.append(Kind::Claim, &[]).await?;
        let history = self.history(Some(Kind::Checkpoint)).await?;
        let version = history.last().map_or(version, |last| last.checkpoint.data);
        let data = self.machine.fetch_data(self.lobby, mode, version, tick_rate).await?;
        let found = if history.is_empty() {
            Found::Nothing(spec, data?)
        } else {
            self.machine.board.adoptions.inc();
            Found::Play(history, data.inspect_err(|error| tracing::warn!("{error:#}")).ok())
        };
        self.is_sure = true;
        Ok(Heard::Claimed { area, sequence: self.log.sequence, found })
    }

    /// Ends when the room is no longer this node's, or its log is complete.
    pub async fn keep(mut self, mut chores: UnboundedReceiver<Chore>) {
        let mut failures = 0;
        loop {
            if self.step.is_none() && self.end.is_none() {
                let Some(chore) = chores.recv().await else { return };
                self.take(chore);
            }
            std::iter::from_fn(|| chores.try_recv().ok()).for_each(|chore| self.take(chore));
            match self.write().await {
                Ok(None) => failures = 0,
                Ok(Some(last_word)) => return self.machine.tell(last_word).await,
                Err(error) => {
                    (self.is_sure, failures) = (false, failures + 1);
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

    async fn write(&mut self) -> anyhow::Result<Option<Heard>> {
        let area = self.area;
        if !self.is_sure {
            let expected = self.log.sequence;
            match self.log.seek_head().await? {
                Some(head) if head.owner != self.node => {
                    self.machine.board.fenced.inc();
                    return Ok(Some(Heard::Fenced(area)));
                }
                Some(head) if head.has_ended => return Ok(Some(Heard::Sealed(area))),
                // An append has arrived though its answer has not, or NATS has lost some that it had answered.
                _ if self.log.sequence != expected => {
                    self.unlogged.splice(..0, self.logged.take().map(|span| Piece::LogSpan(span.into())));
                }
                _ => {}
            }
            self.is_sure = true;
        }
        if self.step.is_some() || !self.unlogged.is_empty() {
            self.append_unlogged().await?;
        }
        if let Some(step) = self.step.take() {
            self.machine.tell(Heard::Logged { area, step, sequence: self.log.sequence }).await;
        }
        let Some(summary) = self.end.clone() else { return Ok(None) };
        let replay = match summary {
            Some(summary) => self.replay(summary).await?,
            None => Vec::new(),
        };
        self.log.append(Kind::End, &replay).await?;
        Ok(Some(Heard::Sealed(area)))
    }

    async fn append_unlogged(&mut self) -> anyhow::Result<()> {
        let kind = if self.unlogged.iter().any(Piece::is_span) { Kind::Checkpoint } else { Kind::Ticks };
        if let Some((version, files)) = self.data.as_ref().filter(|_| kind == Kind::Checkpoint) {
            self.machine.share_data(self.lobby, *version, files).await?;
        }
        self.log.append(kind, &encode(&self.unlogged)).await?;
        let mut history = Vec::from_iter(self.logged.take());
        self.unlogged.drain(..).for_each(|piece| piece.append_to(&mut history));
        self.logged = history.pop();
        Ok(())
    }

    async fn history(&self, since: Option<Kind>) -> anyhow::Result<Vec<LogSpan>> {
        let mut history = Vec::new();
        for (kind, record) in self.log.read(since).await? {
            if matches!(kind, Kind::Ticks | Kind::Checkpoint) {
                let pieces: Vec<Piece> = unpack(&record).context("its log is damaged")?;
                pieces.into_iter().for_each(|piece| piece.append_to(&mut history));
            }
        }
        Ok(history)
    }

    /// From the log, since the match may have begun on other nodes.
    async fn replay(&self, summary: Summary) -> anyhow::Result<Vec<u8>> {
        let (spans, mut data) = (self.history(None).await?, BTreeMap::from_iter(self.data.clone()));
        for version in spans.iter().map(|span| span.checkpoint.data) {
            if !data.contains_key(&version) {
                data.extend(self.machine.fetch_files(self.lobby, version).await?.map(|files| (version, files)));
            }
        }
        self.machine.compute(move || Replay { summary, data, spans }.encode()).await
    }
}
