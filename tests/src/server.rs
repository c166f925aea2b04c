//! The real gateway, host and store, with players, on a fake clock. Everything follows from one seed.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pulsegate::accounts::{self, Change, Entry, HashCost, Reply, Request, Session};
use pulsegate::catalog::Files;
use pulsegate::clock::{Clock, Now};
use pulsegate::gateway::sockets::MemorySocket;
use pulsegate::gateway::{Gateway, Limits};
use pulsegate::host::{CannotOpen, Config, Host, read_without_losses};
use pulsegate::meta::Tx;
use pulsegate::modes::built_in;
use pulsegate::store::Store;
use pulsegate::stream::{Pulse, Sends};
use pulsegate::world::{GameData, Modes};
use pulsegate_client::bot::{Bot, Wish};
use pulsegate_client::session::Asked;
use pulsegate_shared::link::LaneKind;
use pulsegate_shared::link::lossy::Conditions;
use pulsegate_shared::protocol::account::{Resume, SignedIn};
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::protocol::{AreaId, Command, LOBBY, Refusal};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::cluster::{Joined, Membership};
use crate::jobs::Queues;
use crate::{Player, SimDisk};

const UNIX_MS_AT_START: u64 = 1_800_000_000_000;
const ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(std::net::Ipv4Addr::LOCALHOST), 1);

/// A restart takes any change that has been made to this.
#[derive(Clone)]
pub struct Setup {
    pub seed: u64,
    pub modes: Modes,
    pub files: Files,
    /// `files`, already loaded at `tick_rate`.
    pub data: Option<Vec<Arc<GameData>>>,
    pub tick_rate: u32,
    pub shards: usize,
    pub lane: LaneKind,
    /// Of each new player.
    pub network: Conditions,
    /// The chance that a background job which could be done before a tick is.
    pub job_speed: f64,
    pub journal_bytes_max: u64,
    pub replays_bytes_max: u64,
    /// With one it is a cluster's lobby. Without a membership, the test plays the nodes.
    pub cluster_key: Option<[u8; 32]>,
    pub membership: Option<Membership>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            seed: 0,
            modes: built_in(),
            files: pulsegate::modes::built_in_data(),
            data: None,
            tick_rate: 30,
            shards: 1,
            lane: LaneKind::Laminar,
            network: Conditions::default(),
            job_speed: 1.0,
            journal_bytes_max: 1 << 30,
            replays_bytes_max: 1 << 30,
            cluster_key: None,
            membership: None,
        }
    }
}

/// Changes the first `key = …` line of a data file.
pub fn set(files: &mut Files, path: &str, key: &str, value: impl std::fmt::Display) {
    let text = files.get(path).unwrap_or_else(|| panic!("there is no {path}"));
    let line = text
        .lines()
        .find(|line| line.starts_with(&format!("{key} =")))
        .unwrap_or_else(|| panic!("{path} has no {key}"));
    let changed = format!("\n{text}").replacen(&format!("\n{line}"), &format!("\n{key} = {value}"), 1);
    files.insert(path, &changed[1..]);
}

pub struct TestServer {
    pub setup: Setup,
    pub now: Instant,
    /// How far the wall clock is ahead.
    pub clock_error_s: i64,
    /// Where account calls come from.
    pub caller: IpAddr,
    pub disk: SimDisk,
    pub store: Store,
    pub gateway: Gateway,
    pub socket: MemorySocket,
    /// Numbered from 0.
    pub players: Vec<Player>,
    pub random: ChaCha8Rng,
    /// The other machines of its cluster, which tick with it.
    pub others: Vec<TestServer>,
    /// As by SIGSTOP.
    pub is_frozen: bool,
    pub(crate) joined: Option<Joined>,
    pub(crate) host: Option<Host>,
    /// False while the whole process is down, and not the logic alone.
    gateway_is_up: bool,
    /// What the host has to send with its next step.
    sends: Sends,
    queues: Queues,
    started: Instant,
    clock: Clock,
}

impl Setup {
    /// For modes that read no data but the lobby's, which start much sooner than the built-in games.
    pub fn without_games(modes: Modes) -> Self {
        const RULES: &str = "lobby/rules.toml";
        let mut files = Files::default();
        files.insert(RULES, pulsegate::modes::built_in_data().get(RULES).expect("the lobby's rules"));
        Self { modes, files, ..Self::default() }
    }

    pub fn start(self) -> TestServer {
        let (now, socket) = (Instant::now(), MemorySocket::new(ADDRESS));
        let mut server = TestServer {
            gateway: self.gateway(&socket, now),
            random: ChaCha8Rng::seed_from_u64(self.seed),
            setup: self,
            disk: SimDisk::default(),
            store: Store::in_memory().expect("a database"),
            players: Vec::new(),
            others: Vec::new(),
            is_frozen: false,
            joined: None,
            host: None,
            gateway_is_up: true,
            sends: Sends::default(),
            queues: Queues::default(),
            started: now,
            clock: Clock::start(None, now, (UNIX_MS_AT_START / 1000) as i64),
            clock_error_s: 0,
            caller: ADDRESS.ip(),
            socket,
            now,
        };
        if server.setup.membership.is_some() {
            server.disk.hold_reserve();
        }
        server.restart();
        server
    }

    fn gateway(&self, socket: &MemorySocket, now: Instant) -> Gateway {
        Gateway::new(socket.shares(1), self.lane, Limits::new(self.lane, false), now).expect("a gateway")
    }

    fn load(&self) -> Vec<Arc<GameData>> {
        let load = || self.modes.load(&self.files, self.tick_rate).unwrap_or_else(|faults| panic!("{faults}"));
        self.data.clone().unwrap_or_else(load)
    }
}

impl TestServer {
    /// Panics while the logic is down.
    pub fn host(&mut self) -> &mut Host {
        self.host.as_mut().expect("the logic is up")
    }

    /// For the host's methods that send.
    pub fn operate<T>(&mut self, act: impl FnOnce(&mut Host, &mut Sends) -> T) -> T {
        let now = self.time();
        self.host().set_time(now);
        act(self.host.as_mut().expect("the logic is up"), &mut self.sends)
    }

    pub fn is_up(&self) -> bool {
        self.host.is_some()
    }

    pub fn room_tick(&self, area: AreaId) -> Option<u32> {
        self.host.as_ref()?.rooms().find(|room| room.listing.area == area).map(|room| room.tick)
    }

    /// As if a designer had saved these changes.
    pub fn edit_data(&mut self, edit: impl FnOnce(&mut Files)) {
        edit(&mut self.setup.files);
        self.setup.data = None;
        let data = self.setup.load();
        self.host().offer_data(data);
    }

    /// Runs what a handler could, as the console does. Panics while the logic is down.
    pub fn transact<T>(&mut self, work: impl FnOnce(&mut Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let (game, now) = (self.host().meta_game(), self.time());
        game.transact(&mut self.store, now, work).expect("in memory")
    }

    /// While it is down, every job for it is refused.
    pub fn set_store_down(&mut self, down: bool) {
        self.queues.0.borrow_mut().store_is_down = down;
    }

    /// A new guest who has been welcomed.
    pub fn guest(&mut self) -> usize {
        let player = self.sign_in(&Request::Enter(Entry::Guest)).expect("a guest");
        self.run_until("a welcome", 30, |server| server.players[player].session().is_online());
        player
    }

    /// A new guest who is driving, or whatever the mode has.
    pub fn player_in(&mut self, mode: &str, map: &str) -> usize {
        let player = self.guest();
        self.call(player, LOBBY, &Play { mode: mode.into(), map: Some(map.into()) }).expect("a seat");
        self.run_until("a first view", 30, |server| server.players[player].area().is_some());
        player
    }

    /// A new guest that the mode's first brain plays, from match to match.
    pub fn bot(&mut self, wish: Wish) -> Result<usize, Refusal> {
        let (player, brain) =
            (self.sign_in(&Request::Enter(Entry::Guest))?, self.setup.modes.get(&wish.mode).expect("a mode").brains[0]);
        let others = self.setup.modes.iter().filter_map(|mode| Some((mode.name.into(), *mode.brains.first()?)));
        self.players[player].bot = Some(Bot::new(wish, brain, self.random.random()).with_brains(others.collect()));
        Ok(player)
    }

    /// Adds a player whose link is yet to open.
    pub fn sign_in(&mut self, request: &Request) -> Result<usize, Refusal> {
        let (number, signed_in) = (self.players.len(), self.enter(request)?);
        let address = SocketAddr::from(([127, 1, (number >> 8) as u8, number as u8], 1000));
        self.players.push(Player::new(&signed_in, address, self.random.random(), self.setup.network, self.now));
        Ok(number)
    }

    /// What HTTP does with an account call, both of its steps.
    pub fn account_call(&mut self, request: &Request) -> Result<Reply, Refusal> {
        if !self.is_up() || self.is_frozen {
            return Err(Refusal::new(Refusal::UNAVAILABLE, "The server is down."));
        }
        let now = self.time();
        let reply = accounts::answer(&mut self.store, request, self.caller, now, HashCost::TRIVIAL, &mut self.random)?;
        if let Some(Change::Deleted(account)) = reply.change() {
            self.operate(|host, sends| host.account_deleted(account, sends));
        }
        if let Reply::Entered(Session { probation: Some(probation), .. }) = &reply {
            self.operate(|host, sends| host.impose(probation.clone(), sends));
        }
        reply.signed_out().into_iter().for_each(|account| self.gateway.door().sign_out(account));
        if let Reply::Checked(next) = reply { self.account_call(&next) } else { Ok(reply) }
    }

    fn enter(&mut self, request: &Request) -> Result<SignedIn, Refusal> {
        let Reply::Entered(session) = self.account_call(request)? else { panic!("this call signs nobody in") };
        let ticket = self.gateway.door().ticket(session.account.clone(), ADDRESS.ip())?;
        Ok(SignedIn { account: session.account, token: session.token, ticket })
    }

    /// Sends a request and runs until it is answered.
    pub fn call<C: Command>(&mut self, player: usize, area: AreaId, command: &C) -> Result<C::Reply, Refusal> {
        let asked = self.players[player].connection.session.request(area, command);
        self.await_answer(&asked)
    }

    pub fn await_answer<C: Command>(&mut self, asked: &Asked<C>) -> Result<C::Reply, Refusal> {
        let mut answer = None;
        self.run_until(C::NAME, 60, |_| {
            answer = asked.answer();
            answer.is_some()
        });
        answer.expect("answered")
    }

    pub fn run_seconds(&mut self, seconds: u32) {
        self.run_ticks(seconds * self.setup.tick_rate);
    }

    pub fn run_ticks(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Gives the ticks that it took.
    #[track_caller]
    pub fn run_until(&mut self, what: &str, seconds_max: u32, mut done: impl FnMut(&mut Self) -> bool) -> u32 {
        let mut ticks = 0;
        while !done(self) {
            assert!(ticks < seconds_max * self.setup.tick_rate, "waited {seconds_max} s in vain for {what}");
            self.tick();
            ticks += 1;
        }
        ticks
    }

    fn tick(&mut self) {
        let length = Duration::from_secs(1) / self.setup.tick_rate;
        self.now += length;
        self.setup.membership.iter().for_each(|membership| membership.nats.lock().advance(length));
        let now = self.now;
        for player in 0..self.players.len() {
            if let Some(resume) = self.players[player].connection.resume_due(now) {
                self.resume(player, resume);
            }
            self.players[player].send(now, &self.socket);
            self.players[player].send_to_node(now, &mut self.others);
        }
        let mut from_nodes = Vec::new();
        for other in &mut self.others {
            other.now += length;
            other.step();
            from_nodes.extend(other.socket.take_sent());
        }
        self.players.iter_mut().for_each(|player| player.receive_from_node(now, &from_nodes));
        self.step();
        let by_ip: BTreeMap<_, _> = self.players.iter().map(|player| player.address.ip()).zip(0..).collect();
        for (to, datagram) in self.socket.take_sent() {
            by_ip
                .get(&to.ip())
                .into_iter()
                .for_each(|&player: &usize| self.players[player].down.send(now, (to, datagram.clone())));
        }
        self.players.iter_mut().for_each(|player| player.receive(now));
    }

    fn resume(&mut self, player: usize, resume: Resume) {
        let answer = self.enter(&Request::Enter(Entry::Resume(resume)));
        if let Some(ticket) = self.players[player].connection.resume_answered(self.now, answer) {
            self.players[player].open_link(&ticket, self.now);
        }
    }

    fn step(&mut self) {
        if self.is_frozen {
            return;
        }
        if self.gateway_is_up {
            self.gateway.drain(self.now);
        }
        let (unix_ms, time, mut pulse) = (self.unix_ms(), self.time(), Pulse::default());
        let Some(host) = &mut self.host else { return };
        self.queues.run(&mut self.store, || !self.disk.has_died() && self.random.random_bool(self.setup.job_speed));
        self.gateway.pulse(self.now, &mut pulse);
        host.set_time(time);
        self.joined.iter_mut().for_each(|joined| joined.before_step(host, &mut self.sends));
        host.step(&pulse, unix_ms, &mut self.sends);
        if self.disk.has_died() {
            return self.kill_logic();
        }
        self.joined.iter_mut().for_each(|joined| joined.after_step(host));
        self.gateway.deliver(self.now, &std::mem::take(&mut self.sends)).expect("whole items");
    }

    pub fn unix_ms(&self) -> u64 {
        (UNIX_MS_AT_START + (self.now - self.started).as_millis() as u64)
            .saturating_add_signed(self.clock_error_s * 1000)
    }

    /// What things expire by.
    pub fn time(&mut self) -> Now {
        self.clock.read(self.now, (self.unix_ms() / 1000) as i64)
    }

    /// `kill -9` of `pulsegate logic`: the links stay.
    pub fn kill_logic(&mut self) {
        let now = self.time();
        self.store.save_time(now).expect("in memory");
        (self.host, self.joined) = (None, None);
        self.sends.0.clear();
        self.queues.forget();
    }

    /// `kill -9` of the whole server.
    pub fn kill(&mut self) {
        self.kill_logic();
        self.gateway_is_up = false;
    }

    pub fn cut_power(&mut self) {
        self.kill();
        self.disk.cut_power(&mut self.random);
    }

    /// SIGTERM.
    pub fn stop(&mut self) -> std::io::Result<()> {
        self.gateway.stop(self.now);
        let stopped = self.host.take().expect("the logic is up").stop();
        self.queues.run(&mut self.store, || true);
        self.kill();
        stopped
    }

    /// Starts whatever is down.
    pub fn restart(&mut self) {
        self.disk.revive();
        self.try_restart().unwrap_or_else(|why| panic!("the server does not start: {why}"));
    }

    pub fn try_restart(&mut self) -> Result<(), CannotOpen> {
        let Setup { tick_rate, shards, journal_bytes_max, replays_bytes_max, .. } = self.setup;
        self.queues.forget();
        self.queues.run(&mut self.store, || false);
        let config = Config {
            modes: self.setup.modes.clone(),
            data: self.setup.load(),
            disk: Arc::new(self.disk.clone()),
            jobs: Box::new(self.queues.clone()),
            last_saved_area: self.store.last_area().expect("in memory"),
            tail: read_without_losses(&self.disk, &self.store)?,
            bots_at_work: Default::default(),
            entropy: self.random.random(),
            tick_rate,
            shards,
            journal_bytes_max,
            replays_bytes_max,
        };
        self.host = Some(Host::open(self.setup.role(), config, self.unix_ms())?);
        self.joined = self.setup.join(&self.disk);
        self.clock =
            Clock::start(self.store.saved_time().expect("in memory"), self.now, (self.unix_ms() / 1000) as i64);
        let sanctions = self.store.sanctions().expect("in memory");
        self.operate(|host, _| host.recall(sanctions));
        if !std::mem::replace(&mut self.gateway_is_up, true) {
            self.socket = MemorySocket::new(ADDRESS);
            self.gateway = self.setup.gateway(&self.socket, self.now);
        }
        self.gateway.logic_restarted();
        Ok(())
    }
}
