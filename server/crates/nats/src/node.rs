//! A room node's tasks: following the lobby's entry, putting its own, and a keeper for each room.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use pulsegate_host::cluster::{Address, Advertisement, Heard, Heartbeat, LobbyKey, NodeId, Said, ToNode};
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::journal::Disk;
use pulsegate_world::world::{Modes, Spec};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;

use super::keeper::{Chore, Keeper};
use super::log::{Log, Writer};
use super::machine::{LOBBY_KEY, Machine, ROUND, Task, lobby_subject, node_subject};

/// In this file a node remembers its lobby, for a start while that is away.
const LAST_LOBBY: &str = "cluster-lobby";

#[derive(Clone)]
pub struct Setup {
    pub id: NodeId,
    pub disk: Arc<dyn Disk>,
    pub address: Address,
    pub modes: Modes,
    pub tick_rate: u32,
}

struct Node<'a> {
    machine: &'a Machine,
    setup: Setup,
    beats: watch::Sender<Option<Heartbeat>>,
    keepers: BTreeMap<AreaId, (UnboundedSender<Chore>, Task)>,
}

pub async fn run(machine: &Machine, setup: Setup, mut said: UnboundedReceiver<Said>) {
    machine.board.notes().lobby =
        setup.disk.read(LAST_LOBBY, u64::MAX).ok().and_then(|text| serde_json::from_slice(&text).ok());
    let board = machine.board.clone();
    let if_from_ours = move |(lobby, message): (LobbyKey, ToNode)| {
        board.notes().lobby.as_ref().is_some_and(|ours| ours.key == lobby).then_some(Heard::FromLobby(message))
    };
    machine.spawn(machine.clone().listen(node_subject(setup.id), if_from_ours));
    machine.spawn(follow_lobby(machine.clone(), setup.clone()));
    let (beats, newest) = watch::channel(None);
    machine.spawn(put_heartbeats(machine.clone(), newest));
    let mut node = Node { machine, setup, beats, keepers: BTreeMap::new() };
    while let Some(said) = said.recv().await {
        let lobby = machine.board.notes().lobby.as_ref().map(|lobby| lobby.key);
        match (said, lobby) {
            (Said::Joined(advertisement), _) => node.join(advertisement),
            (said, Some(lobby)) => node.obey(lobby, said),
            (_, None) => {}
        }
    }
}

impl Node<'_> {
    fn join(&mut self, advertisement: Advertisement) {
        tracing::info!("this is node {:016x} of the lobby at {}", self.setup.id, advertisement.url);
        std::mem::take(&mut self.keepers).values().for_each(|(_, task)| task.abort());
        remember(self.machine, &self.setup, advertisement);
    }

    /// Never waits, so what the host says cannot pile up.
    fn obey(&mut self, lobby: LobbyKey, said: Said) {
        let chore = |area, chore| {
            if let Some((chores, _)) = self.keepers.get(&area) {
                _ = chores.send(chore);
            }
        };
        match said {
            Said::ToLobby(message) => self.machine.send(lobby_subject(lobby), &(self.setup.id, message)),
            Said::Beat(beat) => {
                let (address, problem) = (self.setup.address.clone(), beat.problem.or(self.machine.board.problem()));
                self.beats.send_replace(Some(Heartbeat { lobby, address, problem, ..beat }));
                self.keepers.retain(|_, (_, task)| !task.is_finished());
            }
            Said::Claim { area, .. } if self.keepers.get(&area).is_some_and(|(_, task)| !task.is_finished()) => {}
            Said::Claim { area, spec, data, term } => self.start_keeper(lobby, area, term, Some((spec, data))),
            Said::Resume { area, term } => self.start_keeper(lobby, area, term, None),
            Said::Append { area, step, pieces, data } => chore(area, Chore::Append { step, pieces, data }),
            Said::End(area, summary) => chore(area, Chore::End(summary)),
            Said::Forget { area, purge } => {
                self.keepers.remove(&area).into_iter().for_each(|(_, task)| task.abort());
                if purge {
                    self.machine.spawn(Log::of_room(self.machine, lobby, area, Writer::default()).purge());
                }
            }
            Said::Joined(_) | Said::ToNode(..) | Said::Data(_) | Said::Collect(_) | Said::Purge(_) => {}
        }
    }

    /// A claim that fails is given up. The lobby asks again.
    fn start_keeper(&mut self, lobby: LobbyKey, area: AreaId, term: u64, claim: Option<(Spec, u64)>) {
        let (machine, Setup { id, modes, tick_rate, .. }) = (self.machine.clone(), self.setup.clone());
        let (give, chores) = unbounded_channel();
        let task = async move {
            let mut keeper = Keeper::new(&machine, lobby, Writer { node: id, term }, area);
            if let Some((spec, version)) = claim {
                let Some(mode) = modes.get(&spec.mode) else { return };
                match keeper.claim(mode, spec, version, tick_rate).await {
                    Ok(claimed @ Heard::Claimed { .. }) => machine.tell(claimed).await,
                    Ok(ended) => return machine.tell(ended).await,
                    Err(error) => return tracing::warn!("match {area} could not be claimed: {error:#}"),
                }
            }
            keeper.keep(chores).await;
        };
        self.keepers.insert(area, (give, self.machine.spawn(task)));
    }
}

fn remember(machine: &Machine, setup: &Setup, advertisement: Advertisement) {
    let text = serde_json::to_vec(&advertisement).expect("plain data");
    if let Err(error) = setup.disk.replace(LAST_LOBBY, "cluster-lobby.new", &text) {
        tracing::error!("cannot write {LAST_LOBBY}: {error}");
    }
    machine.board.notes().lobby = Some(advertisement);
}

async fn put_heartbeats(machine: Machine, mut newest: watch::Receiver<Option<Heartbeat>>) {
    let mut was_failing = false;
    while newest.changed().await.is_ok() {
        let Some(beat) = newest.borrow_and_update().clone().filter(|_| machine.bus.check_connected().is_ok()) else {
            continue;
        };
        let failure = machine.put(&format!("node.{:016x}", beat.node), &beat, None).await.err();
        if let Some(error) = failure.as_ref().filter(|_| !was_failing) {
            tracing::warn!("this node's heartbeat cannot be put in the bucket: {error:#}");
        }
        was_failing = failure.is_some();
    }
}

/// What the host has last been told of the lobby.
#[derive(Default)]
struct Told {
    new_lobby: Option<LobbyKey>,
    data: Vec<(String, u64)>,
}

async fn follow_lobby(machine: Machine, setup: Setup) {
    let mut told = Told::default();
    loop {
        match look_at_lobby(&machine, &setup, &mut told).await {
            Ok(false) => {}
            outcome => machine.board.report(outcome.map(drop).map_err(|error| format!("{error:#}"))),
        }
        machine.bus.sleep(ROUND).await;
    }
}

/// False while the host is changing over to another lobby.
async fn look_at_lobby(machine: &Machine, setup: &Setup, told: &mut Told) -> anyhow::Result<bool> {
    machine.bus.check_connected()?;
    let entry =
        machine.bus.get(LOBBY_KEY).await.context("the cluster's bucket cannot be read (has its lobby started?)")?;
    let advertisement: Advertisement = entry.and_then(|entry| entry.read()).context("the cluster has no lobby")?;
    let Advertisement { key, tick_rate, .. } = advertisement;
    ensure!(tick_rate == setup.tick_rate, "the lobby runs at {tick_rate} ticks a second: use --tick-rate {tick_rate}");
    let is_weaker = advertisement.url.starts_with("https:") && !setup.address.url.starts_with("https:");
    ensure!(!is_weaker, "the lobby is reached over HTTPS, so this node must be too: see --public-url");
    match machine.board.lobby() {
        Some(ours) if ours == advertisement => {}
        Some(ours) if ours.key == key => remember(machine, setup, advertisement.clone()),
        Some(ours) if advertisement.replaces != Some(ours.key.name()) => bail!(
            "this node belongs to the lobby {} at {}, and NATS serves another. To join that, stop this node and remove \
             its file {LAST_LOBBY}",
            ours.key.name(),
            ours.url
        ),
        _ => {
            if told.new_lobby.replace(key) != Some(key) {
                machine.tell(Heard::NewLobby(advertisement)).await;
            }
            return Ok(false);
        }
    }
    if told.data != advertisement.data {
        let mut data = Vec::new();
        for (name, version) in &advertisement.data {
            let mode = setup.modes.get(name).with_context(|| format!("this build lacks the lobby's mode {name}"))?;
            data.push(machine.fetch_data(key, mode, *version, tick_rate).await??);
        }
        machine.tell(Heard::Data(data)).await;
        told.data = advertisement.data;
    }
    machine.bus.check_appends().await?;
    Ok(true)
}
