//! The logic side of a server, which alone opens the state folder: the host, the store and the accounts.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::Context;
use pulsegate_base::clock::unix_ms;
use pulsegate_base::stream::{Pulse, Sends};
use pulsegate_data::Watcher;
use pulsegate_gateway::gateway::http::{self, Answer, Call, OnAnswer};
use pulsegate_host::cluster::{Address, Board, Transport};
use pulsegate_host::host::{Config, Host, Role, read_without_losses};
use pulsegate_store::accounts::{self, Change, HashCost, Reply, Session};
use pulsegate_store::store::{Store, StoreThread};
use pulsegate_world::journal::Folder;
use pulsegate_world::offline::BotsAtWork;
use pulsegate_world::world::{DataSource, Modes};

use super::cluster::ClusterCalls;
use super::deliveries::Deliveries;
use super::jobs::Threads;
use super::joining::join;
use super::status::Status;
use super::watchdog::Watchdog;
use super::{DRAIN, StateFolder, hung_bots, upgrade};
use crate::admin::{self, Console, HostLine, LiveData, MetaLine, Task};
use crate::settings::{ClusterRole, Settings};

const CHORES_EVERY: Duration = Duration::from_secs(1);
/// Often enough to keep up with a hundred addresses that make guests as fast as they may.
const EXPIRY_EVERY_CHORES: u64 = 5;
const KEEP_ALIVE_EVERY_CHORES: u64 = 3600;

/// The half of a server that runs the game and owns the state folder. It takes one step for each pulse.
pub struct Logic {
    host: Host,
    tasks: Receiver<Task>,
    handler: Arc<CallHandler>,
    cluster: Option<Box<dyn Transport>>,
    watchdog: Watchdog,
    /// Dropping it ends the chores.
    _chores: Sender<()>,
    _watcher: Option<Watcher>,
    state: Arc<StateFolder>,
}

/// Answers calls at once, or on the thread of the store or the console.
struct CallHandler {
    accounts: accounts::Service,
    store: StoreThread,
    status: Arc<Status>,
    host: HostLine,
    console: Console,
    meta: MetaLine,
    deliveries: Deliveries,
    live: Arc<LiveData>,
    cluster: Option<ClusterCalls>,
}

impl Logic {
    /// Recovers whatever the state folder holds. A cluster's other machines are told `address`.
    pub fn open(modes: &Modes, settings: &Settings, address: Address) -> anyhow::Result<Self> {
        let started = Instant::now();
        let DataSource(data_folder) = DataSource::choose(settings.data.as_deref(), modes);
        // A node gets its game data from its lobby.
        let is_node = settings.role == Some(ClusterRole::Rooms);
        let live = LiveData::load(modes, settings.tick_rate, data_folder.filter(|_| !is_node), &settings.state)?;
        let cannot_start = || format!("cannot start from {}", settings.state.display());
        upgrade::check(&settings.state, modes, settings.tick_rate).with_context(cannot_start)?;
        let state = Arc::new(StateFolder::open(&settings.state)?);
        let board = Arc::<Board>::default();
        let (role, joined) = join(modes, settings, state.path(), address, board.clone())?;
        let (cluster, console_line) = joined.unzip();
        let own_node = if let Role::Rooms(node) = role { Some(node) } else { None };
        let store = state.open_store()?;
        let folder = Arc::new(Folder(state.path().into()));
        // Before the store writes anything, which would hide that it is behind.
        let tail = read_without_losses(&*folder, &store).with_context(cannot_start)?;
        let last_saved_area = store.last_area()?;
        let sanctions = store.sanctions()?;
        let store = StoreThread::start(store)?;
        let bots_at_work = BotsAtWork::default();
        let hung = hung_bots::recall(&folder, modes)?;
        let config = Config {
            modes: hung.iter().fold(modes.clone(), |modes, name| modes.without_bots(name)),
            data: live.in_use().data,
            tick_rate: settings.tick_rate,
            shards: settings.shards,
            journal_bytes_max: settings.journal_mb << 20,
            replays_bytes_max: settings.replays_mb << 20,
            disk: folder.clone(),
            jobs: Box::new(Threads::start(store.clone())?),
            last_saved_area,
            tail,
            bots_at_work: bots_at_work.clone(),
            entropy: rand::random(),
        };
        let watchdog = Watchdog::start(settings.hang_seconds, move || hung_bots::record(&folder, &bots_at_work))?;
        let opened = watchdog.guard(|| Host::open(role, config, unix_ms()));
        let mut host = opened.with_context(cannot_start)?;
        host.set_time(store.now());
        host.recall(sanctions);
        for mode in hung {
            host.report_bots(mode, "one has hung the server; they play again after a clean stop".into());
        }
        if let rooms @ 1.. = host.rooms().count() - usize::from(!is_node) {
            tracing::info!("recovered {rooms} rooms in {} ms", started.elapsed().as_millis());
        }
        let (to_host, tasks) = HostLine::open();
        let offers = to_host.clone();
        let watcher = live.watch(move |data| offers.tell(|host, _| host.offer_data(data)))?;
        let for_http = cluster.is_some().then(|| ClusterCalls { board, is_node, host: to_host.clone() });
        let status = Arc::new(Status::new(&host, &store, settings.tick_rate, for_http.clone()));
        let mut sections = admin::sections(modes, &live, &to_host, &store, console_line.clone().filter(|_| !is_node));
        sections.push(status.clone().section());
        let meta = MetaLine { game: host.meta_game(), store: store.clone() };
        if !is_node {
            sections.extend(admin::meta_sections(&meta));
        }
        let console = Console::start(state.path(), &meta, sections)?;
        let deliveries = Deliveries::start(meta.clone())?;
        host.open_worlds();
        let accounts = accounts::Service::start(store.clone(), HashCost::STANDARD)?;
        let handler = Arc::new(CallHandler {
            accounts,
            store,
            status,
            host: to_host,
            console,
            meta,
            deliveries,
            live,
            cluster: for_http,
        });
        if let Some((line, node)) = console_line.zip(own_node) {
            let handler = handler.clone();
            line.serve(node, Box::new(move |path, body, reply| handler.console.call_from_lobby(path, body, reply)));
        }
        let (chores, stopped) = channel();
        let (chore_handler, chore_state) = (handler.clone(), state.clone());
        std::thread::Builder::new()
            .name("chores".into())
            .spawn(move || chore_handler.do_chores(&chore_state, &stopped))?;
        Ok(Self { host, tasks, handler, cluster, watchdog, _chores: chores, _watcher: watcher, state })
    }

    /// For HTTP, or for the relay.
    pub fn handler(&self) -> Arc<dyn http::Logic> {
        self.handler.clone()
    }

    /// Replaces `sends`.
    pub fn step(&mut self, pulse: &Pulse, sends: &mut Sends) {
        let started = Instant::now();
        sends.0.clear();
        self.host.set_time(self.handler.store.now());
        self.tasks.try_iter().for_each(|task| task(&mut self.host, sends));
        self.cluster.iter_mut().flat_map(|cluster| cluster.heard()).for_each(|heard| self.host.hear(heard, sends));
        self.watchdog.guard(|| self.host.step(pulse, unix_ms(), sends));
        self.cluster.iter().for_each(|cluster| self.host.said().for_each(|said| cluster.say(said)));
        self.handler.status.after_tick(&self.host, started.elapsed(), pulse, sends);
    }

    /// The gateway has gone, and every link with it.
    pub fn forget_links(&mut self) {
        self.host.forget_links();
    }

    /// Whether a drain was asked for and has finished, so that the process may stop.
    pub fn is_drained(&self) -> bool {
        self.host.is_drained()
    }

    /// Checkpoints everything and waits until it is on the disk, however long the disk refuses.
    pub fn stop(mut self) -> anyhow::Result<()> {
        // First, so that no call waits for a tick.
        drop(self.tasks);
        for attempt in 0u64.. {
            let Err(error) = self.host.stop() else { break };
            if attempt.is_multiple_of(10) {
                let state = self.state.path().display();
                tracing::error!("cannot save to {state}: {error}. Trying on; a second signal gives up what is unsaved");
            }
            std::thread::sleep(Duration::from_secs(1));
        }
        drop(self.host);
        self.handler.deliveries.stop();
        self.handler.console.stop();
        self.handler.store.stop();
        Ok(hung_bots::forget(&Folder(self.state.path().into()))?)
    }
}

impl CallHandler {
    fn do_chores(&self, state: &StateFolder, stopped: &Receiver<()>) {
        let drain_file = &state.path().join(DRAIN);
        for round in 0.. {
            if stopped.recv_timeout(CHORES_EVERY) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            if let Err(error) = state.mend() {
                tracing::error!("the state folder's lock or format is gone, and cannot be made again: {error}");
            }
            if let Ok(reason) = std::fs::read_to_string(drain_file) {
                self.console.note_command("server/drain", &serde_json::json!({ "reason": reason }));
                _ = std::fs::remove_file(drain_file);
                self.host.tell(move |host, _| host.drain(&reason));
            }
            if round % EXPIRY_EVERY_CHORES == 0 {
                let (to_host, now) = (self.host.clone(), self.store.now());
                let expire = move |store: &mut Store| {
                    for account in accounts::expire(store, now).unwrap_or_default() {
                        to_host.tell(move |host, sends| host.account_deleted(account, sends));
                    }
                };
                _ = self.store.submit(Box::new(expire));
            }
            if round % KEEP_ALIVE_EVERY_CHORES == 0 {
                let store = self.store.clone();
                self.host.tell(move |host, _| {
                    let (online, now) = (Vec::from_iter(host.online()), store.now());
                    _ = store.submit(Box::new(move |store| _ = accounts::keep_alive(store, &online, now)));
                });
            }
        }
    }
}

impl http::Logic for CallHandler {
    fn cluster(&self) -> Option<&dyn http::Cluster> {
        Some(self.cluster.as_ref()?)
    }

    fn call(&self, call: Call, reply: OnAnswer) {
        match call {
            Call::Account(..) if let Some(why) = self.cluster.as_ref().and_then(ClusterCalls::wrong_door) => {
                reply(Answer::Account(Err(why)));
            }
            Call::Account(request, from) => {
                let to_host = self.host.clone();
                self.accounts.call(request, from, move |outcome| {
                    // A new name reaches the lobby with the account's next link.
                    if let Some(Change::Deleted(account)) = outcome.as_ref().ok().and_then(Reply::change) {
                        to_host.tell(move |host, sends| host.account_deleted(account, sends));
                    }
                    if let Ok(Reply::Entered(Session { probation: Some(probation), .. })) = &outcome {
                        let probation = probation.clone();
                        to_host.tell(move |host, sends| host.impose(probation, sends));
                    }
                    reply(Answer::Account(outcome));
                });
            }
            Call::Export(export) => {
                let (game, now) = (self.meta.game.clone(), self.store.now());
                _ = self.store.submit(Box::new(move |store| reply(Answer::Export(game.export(store, now, &export)))));
            }
            Call::Health => reply(Answer::Health(self.status.problems())),
            Call::Readiness => reply(Answer::Health(self.status.obstacles())),
            // The side that keeps the beat answers this.
            Call::Liveness => {}
            Call::Metrics => {
                let data_faults = self.live.in_use().faults.map_or(0, |faults| faults.len());
                let cluster = self.cluster.as_ref().map(|cluster| cluster.board.metrics()).unwrap_or_default();
                reply(Answer::Metrics(cluster + &self.deliveries.metrics() + &self.status.metrics(data_faults)));
            }
            Call::Token(token) => reply(Answer::Token(self.console.role_of(&token))),
            Call::Console(call) => self.console.call(call, reply),
            Call::Hook(request) => match self.cluster.as_ref().and_then(ClusterCalls::wrong_door) {
                Some(why) => reply(Answer::Hook(Err(why))),
                None => self.meta.serve(request, |outcome| reply(Answer::Hook(outcome))),
            },
        }
    }
}
