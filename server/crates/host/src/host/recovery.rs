//! Starting a host: every area in the journal's tail is run up to its last tick. A clean stop leaves none to run.

use std::collections::{BTreeMap, BTreeSet};

use pulsegate_base::stream::Sends;
use pulsegate_data::Files;
use pulsegate_wire::protocol::{AreaId, LOBBY};
use pulsegate_world::journal::{Archive, Disk, LogSpan, Placement, Writer};
use pulsegate_world::offline::Library;
use pulsegate_world::world::{Lifetime, LiveRoom, News, Note, Spec};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::area::{Area, AreaState};
use super::cluster::{Home, Role};
use super::durability::Durability;
use super::jobs::{JobQueue, Outcome};
use super::meta::MetaWork;
use super::replay_player::ReplayPlayer;
use super::restoring::{Restored, Restorer};
use super::worker::ShardPool;
use super::{Config, Host, Loss};

/// How long a recovered room waits for its players.
pub const PAUSE_SECONDS_MAX: u32 = 10;
/// Names each area as its recovery begins, and is removed when all are through.
const ATTEMPTS: &str = "recovering";
/// An area whose recovery has ended the process this often is not tried again.
const STRIKES_MAX: usize = 3;

/// Why a host will not start on a state folder. The messages are for the operator.
#[derive(Debug, thiserror::Error)]
pub enum CannotOpen {
    /// The folder's files could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The database could not be opened or used.
    #[error(transparent)]
    Store(#[from] pulsegate_store::store::StoreError),
    /// Something is missing, and the operator has not accepted that.
    #[error(
    "it has lost something:\n{}Restore the missing files or a backup. To go on without them, run `pulsegate accept-loss` on this folder",
    .0.iter().map(|loss| format!("  - {loss}\n")).collect::<String>()
)]
    Lost(Vec<Loss>),
    /// The lobby could not be restored, for the reason given.
    #[error(
        "its lobby cannot be restored, as {0}. To go on with an empty lobby, run `pulsegate accept-loss --give-up 0` on this folder"
    )]
    Lobby(String),
    /// The saved rooms run at this tick rate, which is not the configured one.
    #[error("the saved rooms run at {0} ticks a second: start with --tick-rate {0}, or with another state folder")]
    TickRate(u32),
    /// None of the modes given is the lobby.
    #[error("this build has no lobby among its modes")]
    NoLobby,
    /// A room node was started on a folder that holds a lobby.
    #[error("it holds a lobby, and a room node needs a state folder of its own")]
    NotANode,
}

impl Host {
    /// Restores every area in the journal's tail, which can take a while. `unix_ms` is the time now.
    pub fn open(role: Role, config: Config, unix_ms: u64) -> Result<Self, CannotOpen> {
        let Config { modes, data, tick_rate, disk, tail, .. } = config;
        let (live, mut files) = (tail.reading.live, tail.reading.data);
        // In case the journal's copy is damaged.
        files.extend(data.iter().map(|data| (data.version, data.files.clone())));
        let mut random = ChaCha20Rng::from_seed(config.entropy);
        let part = role.part(|| random.random());
        if !part.has_lobby() && live.contains_key(&LOBBY) {
            return Err(CannotOpen::NotANode);
        }
        let other_rate = |history: &[LogSpan]| {
            history.last().map(|last| last.checkpoint.tick_rate).filter(|rate| *rate != tick_rate)
        };
        if let Some(rate) = live.range(LOBBY + 1..).find_map(|(_, history)| other_rate(history)) {
            return Err(CannotOpen::TickRate(rate));
        }

        let archive = Archive::new(disk.clone(), config.replays_bytes_max);
        let mut meta_random = random.clone();
        meta_random.set_stream(1);
        let meta_seed = meta_random.random();
        let mut host = Self {
            next_area: tail.reading.next_area.max(config.last_saved_area.max(archive.last_area()?) + 1),
            shard_pool: ShardPool::new(&modes, config.shards, random.random(), &config.bots_at_work)?,
            replay_player: ReplayPlayer::new(tick_rate),
            watching: Default::default(),
            durability: Durability::new(Writer::new(
                disk.clone(),
                config.journal_bytes_max,
                tail.last_segment,
                tail.last_whole,
            )),
            job_queue: JobQueue::new(config.jobs, archive),
            steps: 0,
            unix_s: (unix_ms / 1000) as i64,
            areas: BTreeMap::new(),
            links: Default::default(),
            blameless_panics: Vec::new(),
            counts: Default::default(),
            worlds_asked_step: None,
            moderation: Default::default(),
            meta: MetaWork::new(modes.meta_game(&data, meta_seed)),
            seating: Default::default(),
            said: Vec::new(),
            part,
            unix_ms,
            modes,
            data,
            tick_rate,
            random,
        };
        host.durability.journal.store_mark(host.job_queue.store_mark());
        let greeted = host
            .recover_all(live, tail.reading.placements, Library::new(&host.modes, files), &*disk)
            .and_then(|rooms| host.greet(rooms));
        if greeted.is_ok() {
            host.begin_segment();
        }
        // On a full disk this fails harmlessly, as did the writing.
        _ = disk.remove(ATTEMPTS);
        greeted?;
        Ok(host)
    }

    fn recover_all(
        &mut self,
        live: BTreeMap<AreaId, Vec<LogSpan>>,
        mut placements: BTreeMap<AreaId, Placement>,
        mut library: Library,
        disk: &dyn Disk,
    ) -> Result<Vec<LiveRoom>, CannotOpen> {
        let known: BTreeSet<AreaId> = live.keys().copied().collect();
        self.job_queue
            .archive(move |archive| Outcome::Recorded(archive.set_aside_strays(|area| known.contains(&area))));
        // A line for each start, ending with the area that it did not get past.
        let earlier = String::from_utf8_lossy(&disk.read(ATTEMPTS, u64::MAX).unwrap_or_default()).into_owned();
        let attempts = disk.append(ATTEMPTS).and_then(|file| file.write(b"\n").map(|()| file));
        let (mut restorer, mut rooms) = (Restorer::new(&self.modes, self.data.clone()), Vec::new());
        for (id, mut history) in live {
            let last = history.last().expect("a history has a span");
            match self.part.recover(last, placements.remove(&id)) {
                Home::Here => {}
                Home::Nowhere => continue,
                Home::Away => {
                    let area = Area::away(last.clone(), library.files(&last.checkpoint).cloned());
                    let (spec, people) = (last.checkpoint.spec.clone(), area.people.clone());
                    rooms.push(LiveRoom { area: id, spec, closed: false, people });
                    self.areas.insert(id, area);
                    continue;
                }
            }
            let name = format!(" {id}");
            let is_struck_out = earlier.lines().filter(|line| line.ends_with(&name)).count() >= STRIKES_MAX;
            if let Some(last) = history.last_mut().filter(|_| is_struck_out && id == LOBBY) {
                tracing::error!(
                    "the lobby goes back to its checkpoint, as recovering it has ended the process {STRIKES_MAX} times"
                );
                last.truncate(last.first_tick());
            }
            let restored = if is_struck_out && id != LOBBY {
                Err(format!("recovering it has ended the process {STRIKES_MAX} times"))
            } else {
                _ = attempts.as_ref().map(|file| file.write(name.as_bytes()));
                restorer.restore(&history, &mut |checkpoint| library.data(checkpoint)).map_err(|why| why.to_string())
            };
            self.record_again(&history, &library);
            let last = history.into_iter().last().expect("a history has a span");
            match restored {
                Ok(mut restored) => {
                    if restored.checkpoint.tick_rate != self.tick_rate {
                        self.change_tick_rate(&mut restored)?;
                    }
                    let (old, seconds) = (&restored.before.checkpoint, if id == LOBBY { 0 } else { PAUSE_SECONDS_MAX });
                    let old_files = library.files(old).filter(|_| old.data != restored.checkpoint.data).cloned();
                    rooms.push(self.adopt(restored, seconds, old_files));
                }
                Err(why) if id == LOBBY => return Err(CannotOpen::Lobby(why)),
                Err(reason) => {
                    let (spec, files) = (last.checkpoint.spec.clone(), library.files(&last.checkpoint).cloned());
                    let stays = last.checkpoint.lifetime == Lifetime::Persistent;
                    rooms.extend(stays.then(|| LiveRoom { area: id, spec, closed: false, people: Vec::new() }));
                    self.areas.insert(
                        id,
                        Area::new(self.shard_pool.place(id), AreaState::Frozen { reason, files }, last, None),
                    );
                }
            }
        }
        rooms.retain(|room| room.area != LOBBY);
        Ok(rooms)
    }

    /// For the lobby, whose deadlines are short: those that are running keep their count of ticks.
    fn change_tick_rate(&self, Restored { checkpoint, data, .. }: &mut Restored) -> Result<(), CannotOpen> {
        *data = self.current(&checkpoint.spec.mode).ok_or(CannotOpen::NoLobby)?.1;
        checkpoint.state = checkpoint.state.at_tick_rate(self.tick_rate);
        (checkpoint.tick_rate, checkpoint.data, checkpoint.continues) = (self.tick_rate, data.version, false);
        Ok(())
    }

    /// The crash may have come before the archive had these.
    fn record_again(&mut self, history: &[LogSpan], library: &Library) {
        let recent = &history[history.len().saturating_sub(3)..];
        for pair in recent.windows(2).filter(|pair| pair[0].checkpoint.lifetime == Lifetime::Match) {
            let (old, new) = (&pair[0].checkpoint, &pair[1].checkpoint);
            self.record(pair[0].clone(), library.files(old).filter(|_| old.data != new.data).cloned());
        }
    }

    /// `old_files` are the data of the ticks that led to it, if it goes on with other data.
    pub(super) fn adopt(&mut self, restored: Restored, pause_seconds: u32, old_files: Option<Files>) -> LiveRoom {
        let Restored { before, checkpoint, data, people, present, is_finished, is_closed } = restored;
        let (id, spec) = (checkpoint.area, checkpoint.spec.clone());
        let until_step = self.steps + u64::from(pause_seconds * self.tick_rate);
        self.record(before, old_files);
        let stage = AreaState::Paused { waiting: present, until_step };
        let mut area = Area::new(self.shard_pool.place(id), stage, LogSpan::new(checkpoint), Some(data));
        area.has_result = is_finished;
        self.areas.insert(id, area);
        self.load(id);
        LiveRoom { area: id, spec, closed: is_closed, people }
    }

    /// Above any sequence number that an earlier run can have used, at a thousand effects a millisecond.
    pub(super) fn restored_note(&self) -> Note {
        Note::Restored { sequence_floor: self.unix_ms << 10 }
    }

    /// Gives each area its first items.
    fn greet(&mut self, rooms: Vec<LiveRoom>) -> Result<(), CannotOpen> {
        if !self.areas.contains_key(&LOBBY) && self.part.has_lobby() {
            let lobby = self.modes.iter().find(|mode| mode.lifetime == Lifetime::Lobby).ok_or(CannotOpen::NoLobby)?;
            self.open_room(LOBBY, Spec::new(lobby.name, ""));
        }
        let restored = self.restored_note();
        self.areas.values_mut().for_each(|area| area.note(restored.clone()));
        let mut sends = Sends::default();
        // The lobby waits for nobody, and must hear who is away before anyone connects.
        self.areas.entry(LOBBY).and_modify(|lobby| lobby.wait(0, self.tick_rate, &[], &mut sends));
        self.tell_lobby(News::Booted { offers: self.offers(), next_area: self.next_area, rooms });
        let reason =
            |area: &Area| if let AreaState::Frozen { reason, .. } = &area.stage { Some(reason.clone()) } else { None };
        let lost: Vec<_> = self.areas.iter().filter_map(|(id, area)| Some((*id, reason(area)?))).collect();
        lost.into_iter().for_each(|(id, why)| self.give_up(id, &why, &mut sends));
        self.part.data_changed(&self.data);
        self.obey_part(&mut sends);
        // A node's own data only stands in until it has the lobby's.
        if self.part.has_lobby() {
            self.offer_to_running_rooms();
        }
        Ok(())
    }
}
