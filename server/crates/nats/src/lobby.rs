//! The lobby's tasks: its entry in the bucket, the census of the nodes, and fetching replays.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::ensure;
use pulsegate_host::cluster::{Advertisement, Heard, Heartbeat, LEASE_MS, LOOK_GAP_MS_MAX, LobbyKey, Lookout, Said};
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::world::GameData;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::watch;

use super::Entry;
use super::log::{Log, Writer};
use super::machine::{LOBBY_KEY, Machine, ROUND, Task, lobby_subject, node_subject};

pub async fn run(machine: &Machine, advertisement: Advertisement, mut said: UnboundedReceiver<Said>) {
    let key = advertisement.key;
    machine.spawn(machine.clone().listen(lobby_subject(key), |(node, message)| Some(Heard::FromNode(node, message))));
    let (offer, data) = watch::channel(Vec::new());
    let rounds = Rounds { machine: machine.clone(), advertisement, data, lookout: Lookout::default(), rival: None };
    machine.spawn(rounds.run());
    let mut collecting: BTreeMap<AreaId, Task> = BTreeMap::new();
    while let Some(said) = said.recv().await {
        match said {
            Said::ToNode(node, message) => machine.send(node_subject(node), &(key, message)),
            Said::Data(data) => _ = offer.send_replace(data),
            Said::Collect(area) if collecting.get(&area).is_none_or(Task::is_finished) => {
                collecting.insert(area, machine.spawn(collect(machine.clone(), key, area)));
            }
            Said::Purge(area) => {
                collecting.remove(&area);
                machine.spawn(Log::of_room(machine, key, area, Writer::default()).purge());
            }
            _ => {}
        }
    }
}

/// If it fails, the host asks again.
async fn collect(machine: Machine, key: LobbyKey, area: AreaId) {
    match Log::of_room(&machine, key, area, Writer::default()).read_end().await {
        Ok(replay) => machine.tell(Heard::Collected(area, replay)).await,
        Err(error) => tracing::warn!("the replay of match {area} could not be fetched: {error:#}"),
    }
}

struct Rounds {
    machine: Machine,
    advertisement: Advertisement,
    data: watch::Receiver<Vec<Arc<GameData>>>,
    lookout: Lookout,
    /// Another lobby's last entry, which expires if that is away for long.
    rival: Option<Advertisement>,
}

impl Rounds {
    async fn run(mut self) {
        // The host's first word.
        _ = self.data.changed().await;
        loop {
            let outcome = self.round().await;
            self.machine.board.report(outcome.map_err(|error| format!("{error:#}")));
            self.machine.bus.sleep(ROUND).await;
        }
    }

    /// Fails with whatever keeps the cluster from running matches.
    async fn round(&mut self) -> anyhow::Result<()> {
        let (machine, key, connection) = (&self.machine, self.advertisement.key, self.machine.bus.connection());
        machine.bus.check_connected()?;
        let started = machine.bus.now();
        machine.bus.prepare().await?;
        let entries = machine.bus.entries().await?;
        ensure!(connection == machine.bus.connection(), "NATS cannot be reached");
        let revisions = entries.iter().map(|entry| (entry.key.as_str(), entry.revision));
        self.lookout.look(machine.bus.now().as_millis() as u64, connection, revisions);

        let entry = entries.iter().find(|entry| entry.key == LOBBY_KEY);
        let heartbeats = entries.iter().filter_map(|entry| Some((entry.key.as_str(), entry.read::<Heartbeat>()?)));
        let (ours, theirs): (Vec<_>, Vec<_>) = heartbeats.partition(|(_, beat)| beat.lobby == key);
        self.check_claim(entry.and_then(Entry::read), &ours, &theirs)?;
        let machine = &self.machine;
        let data = self.data.borrow().clone();
        for data in &data {
            machine.share_data(key, data.version, &data.files).await?;
        }
        self.advertisement.data = data.iter().map(|data| (data.offer.mode.name.clone(), data.version)).collect();
        machine.put(LOBBY_KEY, &self.advertisement, Some(entry.map_or(0, |entry| entry.revision))).await?;

        // Also of the silent, so that pages which are loaded meanwhile can reach them when they are back.
        machine.board.notes().node_urls = ours.iter().map(|(_, beat)| beat.address.url.clone()).collect();
        let census = self.lookout.census(ours.into_iter());
        machine.board.nodes.set(census.heartbeats().count() as i64);
        let has_node = census.least_loaded().is_some();
        let nodes_problem = census.heartbeats().find_map(|beat| Some(format!(": {}", beat.problem.as_ref()?)));
        machine.tell(Heard::Census(census)).await;
        ensure!(has_node, "no room node takes matches{}", nodes_problem.unwrap_or_default());
        let is_prompt = (machine.bus.now() - started + ROUND).as_millis() <= LOOK_GAP_MS_MAX.into();
        ensure!(is_prompt, "NATS answers too slowly to tell a dead node from a living one");
        Ok(())
    }

    /// Fails unless the cluster is this lobby's. Silence alone never makes it so, since the other may be restarting.
    fn check_claim(
        &mut self,
        entry: Option<Advertisement>,
        ours: &[(&str, Heartbeat)],
        theirs: &[(&str, Heartbeat)],
    ) -> anyhow::Result<()> {
        let Advertisement { key, replaces, .. } = &self.advertisement;
        if let Some(entry) = entry {
            self.rival = Some(entry).filter(|entry| entry.key != *key);
            if self.rival.is_none() {
                return Ok(());
            }
        }
        let (name, url) = match (&self.rival, theirs.first().filter(|_| ours.is_empty())) {
            (Some(rival), _) => (rival.key.name(), format!(", at {}", rival.url)),
            (None, Some((_, beat))) => (beat.lobby.name(), String::new()),
            (None, None) => return Ok(()),
        };
        // The other has found the bucket empty, while the nodes were out of reach, and none has joined it.
        let is_alive = |(key, _): &(&str, Heartbeat)| self.lookout.has_changed_within(key, LEASE_MS);
        let is_replaced = self.rival.as_ref().is_some_and(|rival| rival.replaces == Some(key.name()));
        if !is_replaced && ours.iter().any(is_alive) && !theirs.iter().any(is_alive) {
            return Ok(());
        }
        ensure!(
            replaces.as_ref() == Some(&name),
            "this NATS serves another lobby{url}. To take its nodes, which drop their rooms, stop it and start this \
             one with --replace-lobby {name}"
        );
        let is_silent = self.lookout.is_sure() && !self.lookout.has_changed_within(LOBBY_KEY, LEASE_MS);
        ensure!(is_silent, "this NATS serves another lobby{url}, until that has been silent for a lease");
        Ok(())
    }
}
