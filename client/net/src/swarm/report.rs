//! What a swarm saw.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Instant;

use pulsegate_wire::protocol::AreaId;
use pulsegate_wire::protocol::matches::Parting;
use serde::Serialize;

use super::census::{Census, RowReport};
use super::player::Player;
use super::stopwatch::Latencies;
use crate::Traffic;
use crate::session::TICK_RATE_DEFAULT;

/// Counts cover the whole run. Rates, times and rows cover the window, which is `seconds` long.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    /// How many bots ran.
    pub players: usize,
    /// The length of the measured window, which opens after the warm-up.
    pub seconds: f64,
    /// The rooms that the players were in at the end.
    pub rooms: usize,
    /// Matches played to their end, each counted once however many bots were in it.
    pub matches_finished: usize,
    /// Matches that the server called off, each counted once.
    pub matches_voided: usize,
    /// Outages that began, summed over the bots.
    pub disconnects: u64,
    /// Outages that ended with a welcome.
    pub resumes: u64,
    /// Snapshots that did not decode to the server's view. It should be 0.
    pub view_mismatches: u64,
    /// Below the server's tick rate, the bots themselves did not keep up.
    pub ticks_per_client_s: f64,
    /// Snapshots decoded a second, as a mean over the bots.
    pub snapshots_per_client_s: f64,
    /// The same rate, for the bot that decoded the fewest.
    pub slowest_client_snapshots_s: f64,
    /// Payload bytes a second that reached a bot's socket, before simulated loss.
    pub down_bytes_per_player_s: f64,
    /// Datagrams or WebSocket frames a second that reached a bot's socket, before simulated loss.
    pub down_packets_per_player_s: f64,
    /// `None` if no input was applied, as in a mode that is played by orders.
    pub input_to_snapshot_p99_ms: Option<f64>,
    /// The mean of the same time.
    pub input_lag_ticks: Option<f64>,
    /// What the probes' views held, by the name of each kind of row.
    pub rows: BTreeMap<String, RowReport>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "players            {} for {:.1} s", self.players, self.seconds)?;
        writeln!(out, "rooms at the end   {}", self.rooms)?;
        writeln!(out, "matches            {} finished, {} voided", self.matches_finished, self.matches_voided)?;
        writeln!(out, "disconnects        {}, of which {} resumed", self.disconnects, self.resumes)?;
        writeln!(out, "view mismatches    {}", self.view_mismatches)?;
        writeln!(out, "bot ticks          {:.1} per client and second", self.ticks_per_client_s)?;
        let (mean, slowest) = (self.snapshots_per_client_s, self.slowest_client_snapshots_s);
        writeln!(out, "snapshots          {mean:.1} per client and second, {slowest:.1} for the slowest")?;
        writeln!(out, "bytes down         {:.0} per player and second", self.down_bytes_per_player_s)?;
        match self.input_to_snapshot_p99_ms {
            Some(p99) => write!(out, "input to snapshot  {p99:.1} ms at the 99th percentile"),
            None => write!(out, "input to snapshot  no inputs were applied"),
        }
    }
}

/// The measured part of a run.
pub(super) struct Window {
    opened_at: Instant,
    /// Each player's snapshots and traffic until then.
    before: Vec<(u64, Traffic)>,
    pub ticks: u64,
    pub latencies: Latencies,
    pub census: Census,
}

impl Window {
    pub fn open<'a>(players: impl Iterator<Item = &'a Player>) -> Self {
        let before = players.map(|player| (player.client.session().counts().snapshots, player.client.traffic()));
        let (latencies, census) = Default::default();
        Self { before: before.collect(), opened_at: Instant::now(), ticks: 0, latencies, census }
    }

    /// Takes the same players, in the same order.
    pub fn close<'a>(self, players: impl Iterator<Item = &'a Player>, endings: &BTreeMap<AreaId, Parting>) -> Report {
        let seconds = self.opened_at.elapsed().as_secs_f64();
        let clients: Vec<_> = players.map(|player| &player.client).collect();
        let since = || clients.iter().zip(&self.before);
        let snapshots = || since().map(|(client, (before, _))| client.session().counts().snapshots - before);
        let rate = |sum: u64| sum as f64 / seconds / clients.len() as f64;
        let ended = |how| endings.values().filter(|why| **why == how).count();
        let rooms: BTreeSet<_> = clients.iter().filter_map(|client| Some(client.session().room()?.area())).collect();
        let tick_rate = clients.first().map_or(TICK_RATE_DEFAULT, |client| client.session().tick_rate());
        Report {
            players: clients.len(),
            seconds,
            rooms: rooms.len(),
            matches_finished: ended(Parting::Finished),
            matches_voided: ended(Parting::Voided),
            disconnects: clients.iter().map(|client| u64::from(client.connection().disconnects())).sum(),
            resumes: clients.iter().map(|client| u64::from(client.connection().resumes())).sum(),
            view_mismatches: clients.iter().map(|client| client.session().counts().view_mismatches).sum(),
            ticks_per_client_s: rate(self.ticks),
            snapshots_per_client_s: rate(snapshots().sum()),
            slowest_client_snapshots_s: snapshots().min().unwrap_or(0) as f64 / seconds,
            down_bytes_per_player_s: rate(since().map(|(client, (_, was))| client.traffic().bytes - was.bytes).sum()),
            down_packets_per_player_s: rate(
                since().map(|(client, (_, was))| client.traffic().packets - was.packets).sum(),
            ),
            input_to_snapshot_p99_ms: self.latencies.percentile(99).map(|time| time.as_micros() as f64 / 1000.0),
            input_lag_ticks: self.latencies.mean().map(|time| time.as_secs_f64() * f64::from(tick_rate)),
            rows: self.census.report(),
        }
    }
}
