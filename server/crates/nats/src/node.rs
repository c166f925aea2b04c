//! A room node's tasks: following the lobby's entry, putting its own, and a keeper for each room.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use pulsegate_host::cluster::{Address, Advertisement, Heard, Heartbeat, LobbyKey, NodeId, Said, ToNode};
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::world::{Modes, Spec};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::broker::{Broker, LOBBY_KEY, ROUND, lobby_subject, node_subject};
use super::keeper::{Chore, Keeper};
use super::log::Log;

#[derive(Clone)]
pub struct Setup {
    pub id: NodeId,
    pub file: PathBuf,
    pub address: Address,
    pub modes: Modes,
    pub tick_rate: u32,
}

struct Node<'a> {
    broker: &'a Broker,
    setup: Setup,
    beats: watch::Sender<Option<Heartbeat>>,
    keepers: BTreeMap<AreaId, (UnboundedSender<Chore>, JoinHandle<()>)>,
}

pub async fn run(broker: &Broker, setup: Setup, mut said: UnboundedReceiver<Said>) {
    broker.board.notes().lobby = std::fs::read(&setup.file).ok().and_then(|text| serde_json::from_slice(&text).ok());
    let board = broker.board.clone();
    let if_from_ours = move |(lobby, message): (LobbyKey, ToNode)| {
        board.notes().lobby.as_ref().is_some_and(|ours| ours.key == lobby).then_some(Heard::FromLobby(message))
    };
    tokio::spawn(broker.clone().listen(node_subject(setup.id), if_from_ours));
    tokio::spawn(follow_lobby(broker.clone(), setup.clone()));
    let (beats, newest) = watch::channel(None);
    tokio::spawn(put_heartbeats(broker.clone(), newest));
    let mut node = Node { broker, setup, beats, keepers: BTreeMap::new() };
    while let Some(said) = said.recv().await {
        let lobby = broker.board.notes().lobby.as_ref().map(|lobby| lobby.key);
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
        remember(self.broker, &self.setup, advertisement);
    }

    /// Never waits, so what the host says cannot pile up.
    fn obey(&mut self, lobby: LobbyKey, said: Said) {
        let chore = |area, chore| {
            if let Some((chores, _)) = self.keepers.get(&area) {
                _ = chores.send(chore);
            }
        };
        match said {
            Said::ToLobby(message) => self.broker.send(lobby_subject(lobby), &(self.setup.id, message)),
            Said::Beat(beat) => {
                let (address, problem) = (self.setup.address.clone(), beat.problem.or(self.broker.board.problem()));
                self.beats.send_replace(Some(Heartbeat { lobby, address, problem, ..beat }));
                self.keepers.retain(|_, (_, task)| !task.is_finished());
            }
            Said::Claim { area, .. } if self.keepers.get(&area).is_some_and(|(_, task)| !task.is_finished()) => {}
            Said::Claim { area, spec, data } => self.start_keeper(lobby, area, Some((spec, data))),
            Said::Resume(area) => self.start_keeper(lobby, area, None),
            Said::Append { area, step, pieces, data } => chore(area, Chore::Append { step, pieces, data }),
            Said::End(area, summary) => chore(area, Chore::End(summary)),
            Said::Forget { area, purge } => {
                self.keepers.remove(&area).into_iter().for_each(|(_, task)| task.abort());
                if purge {
                    tokio::spawn(Log::of_room(self.broker, lobby, area, self.setup.id).purge());
                }
            }
            Said::Joined(_) | Said::ToNode(..) | Said::Data(_) | Said::Collect(_) | Said::Purge(_) => {}
        }
    }

    /// A claim that fails is given up. The lobby asks again.
    fn start_keeper(&mut self, lobby: LobbyKey, area: AreaId, claim: Option<(Spec, u64)>) {
        let (broker, Setup { id, modes, tick_rate, .. }) = (self.broker.clone(), self.setup.clone());
        let (give, chores) = unbounded_channel();
        let task = async move {
            let mut keeper = Keeper::new(&broker, lobby, id, area);
            if let Some((spec, version)) = claim {
                let Some(mode) = modes.get(&spec.mode) else { return };
                match keeper.claim(mode, spec, version, tick_rate).await {
                    Ok(claimed @ Heard::Claimed { .. }) => broker.tell(claimed).await,
                    Ok(ended) => return broker.tell(ended).await,
                    Err(error) => return tracing::warn!("match {area} could not be claimed: {error:#}"),
                }
            }
            keeper.keep(chores).await;
        };
        self.keepers.insert(area, (give, tokio::spawn(task)));
    }
}

fn remember(broker: &Broker, setup: &Setup, advertisement: Advertisement) {
    let text = serde_json::to_vec(&advertisement).expect("plain data");
    if let Err(error) = pulsegate_data::replace_file(&setup.file, &text) {
        tracing::error!("cannot write {}: {error}", setup.file.display());
    }
    broker.board.notes().lobby = Some(advertisement);
}

async fn put_heartbeats(broker: Broker, mut newest: watch::Receiver<Option<Heartbeat>>) {
    let mut was_failing = false;
    while newest.changed().await.is_ok() {
        let Some(beat) = newest.borrow_and_update().clone().filter(|_| broker.check_connected().is_ok()) else {
            continue;
        };
        let failure = broker.put(&format!("node.{:016x}", beat.node), &beat, None).await.err();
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

async fn follow_lobby(broker: Broker, setup: Setup) {
    let mut told = Told::default();
    loop {
        match look_at_lobby(&broker, &setup, &mut told).await {
            Ok(false) => {}
            outcome => broker.board.report(outcome.map(drop).map_err(|error| format!("{error:#}"))),
        }
        tokio::time::sleep(ROUND).await;
    }
}

/// False while the host is changing over to another lobby.
async fn look_at_lobby(broker: &Broker, setup: &Setup, told: &mut Told) -> anyhow::Result<bool> {
    broker.check_connected()?;
    let entry = broker.get(LOBBY_KEY).await.context("the cluster's bucket cannot be read (has its lobby started?)")?;
    let advertisement: Advertisement = entry.and_then(|entry| entry.read()).context("the cluster has no lobby")?;
    let Advertisement { key, tick_rate, .. } = advertisement;
    ensure!(tick_rate == setup.tick_rate, "the lobby runs at {tick_rate} ticks a second: use --tick-rate {tick_rate}");
    let is_weaker = advertisement.url.starts_with("https:") && !setup.address.url.starts_with("https:");
    ensure!(!is_weaker, "the lobby is reached over HTTPS, so this node must be too: see --public-url");
    match broker.board.lobby().filter(|ours| ours.key == key) {
        Some(ours) if ours == advertisement => {}
        Some(_) => remember(broker, setup, advertisement.clone()),
        None => {
            if told.new_lobby.replace(key) != Some(key) {
                broker.tell(Heard::NewLobby(advertisement)).await;
            }
            return Ok(false);
        }
    }
    if told.data != advertisement.data {
        let mut data = Vec::new();
        for (name, version) in &advertisement.data {
            let mode = setup.modes.get(name).with_context(|| format!("this build lacks the lobby's mode {name}"))?;
            data.push(broker.fetch_data(key, mode, *version, tick_rate).await??);
        }
        broker.tell(Heard::Data(data)).await;
        told.data = advertisement.data;
    }
    Ok(true)
}
