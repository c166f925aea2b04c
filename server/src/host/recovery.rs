//! Starting a host: every area in the journal's tail is run up to its last tick. A clean stop leaves none to run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pulsegate_shared::protocol::{AccountId, AreaId, LOBBY};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::area::{Area, Stage};
use super::durability::Durability;
use super::errands::{Courier, Outcome};
use super::theatre::Theatre;
use super::worker::Crew;
use super::{Config, Host};
use crate::journal::{Archive, Checkpoint, Disk, FileError, Stretch, Writer, read_tail};
use crate::offline::{Library, Rerun, Unrunnable};
use crate::stream::Sends;
use crate::world::{GameData, Lifetime, LiveRoom, News, Note, Spec};

/// How long a recovered room waits for its players.
pub const PAUSE_SECONDS_MAX: u32 = 10;
/// Names each area as its recovery begins, and is removed when all are through.
const ATTEMPTS: &str = "recovering";
/// An area whose recovery has ended the process this often is not tried again.
const STRIKES_MAX: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum CannotOpen {
    #[error("the journal cannot be read: {0}")]
    Journal(#[from] FileError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the saved rooms run at {0} ticks a second: start with --tick-rate {0}, or with another state folder")]
    TickRate(u32),
    #[error("this build has no lobby among its modes")]
    NoLobby,
}

/// An area that `rerun` holds, ready to go on.
struct Restored {
    /// The ticks that led to it.
    before: Stretch,
    checkpoint: Checkpoint,
    data: Arc<GameData>,
}

impl Host {
    pub fn open(config: Config, unix_ms: u64) -> Result<Self, CannotOpen> {
        let Config { modes, data, tick_rate, disk, .. } = config;
        let tail = read_tail(&*disk)?;
        let mut live = tail.reading.live;
        let other_rate = |history: &[Stretch]| {
            history.last().map(|last| last.checkpoint.tick_rate).filter(|rate| *rate != tick_rate)
        };
        if let Some(rate) = live.range(LOBBY + 1..).find_map(|(_, history)| other_rate(history)) {
            return Err(CannotOpen::TickRate(rate));
        }
        live.retain(|_, history| other_rate(history).is_none());
        let archive = Archive::new(disk.clone(), config.replays_bytes_max);
        let mut random = ChaCha20Rng::from_seed(config.entropy);
        let mut host = Self {
            next_area: tail.reading.next_area.max(config.last_saved_area.max(archive.last_area()?) + 1),
            crew: Crew::new(&modes, config.shards, random.random())?,
            theatre: Theatre::new(tick_rate),
            durability: Durability::new(Writer::new(
                disk.clone(),
                config.journal_bytes_max,
                tail.last_segment,
                tail.last_whole,
            )),
            courier: Courier::new(config.errands, archive),
            steps: 0,
            unix_s: (unix_ms / 1000) as i64,
            areas: BTreeMap::new(),
            links: Default::default(),
            blameless_panics: Vec::new(),
            counts: Default::default(),
            moderation: Default::default(),
            modes,
            data,
            tick_rate,
            random,
        };
        let rooms = host.recover_all(live, Library::new(&host.modes, tail.reading.data), &*disk);
        host.greet(rooms, unix_ms)?;
        host.begin_segment();
        // On a full disk this fails harmlessly, as did the writing.
        _ = disk.remove(ATTEMPTS);
        Ok(host)
    }

    fn recover_all(
        &mut self,
        live: BTreeMap<AreaId, Vec<Stretch>>,
        mut library: Library,
        disk: &dyn Disk,
    ) -> Vec<LiveRoom> {
        let known: BTreeSet<AreaId> = live.keys().copied().collect();
        self.courier.archive(move |archive| Outcome::Recorded(archive.set_aside_strays(|area| known.contains(&area))));
        // A line for each start, ending with the area that it did not get past.
        let earlier = String::from_utf8_lossy(&disk.read(ATTEMPTS, u64::MAX).unwrap_or_default()).into_owned();
        let attempts = disk.append(ATTEMPTS).and_then(|file| file.write(b"\n").map(|()| file));
        let (mut rerun, mut rooms) = (Rerun::new(&self.modes), Vec::new());
        for (id, history) in live {
            let name = format!(" {id}");
            let restored = if earlier.lines().filter(|line| line.ends_with(&name)).count() >= STRIKES_MAX {
                Err(format!("recovering it has ended the process {STRIKES_MAX} times"))
            } else {
                _ = attempts.as_ref().map(|file| file.write(name.as_bytes()));
                self.restore(&mut rerun, &mut library, &history).map_err(|why| why.to_string())
            };
            self.record_again(&history, &library);
            let last = history.into_iter().last().expect("a history has a stretch");
            match restored {
                Ok(restored) => rooms.push(self.adopt(restored, &rerun, &library)),
                Err(why) if id == LOBBY => tracing::error!("the lobby starts anew, as {why}"),
                Err(reason) => {
                    let (spec, files) = (last.checkpoint.spec.clone(), library.files(&last.checkpoint).cloned());
                    let stays = last.checkpoint.lifetime == Lifetime::Persistent;
                    rooms.extend(stays.then(|| LiveRoom { area: id, spec, closed: false, people: Vec::new() }));
                    self.areas.insert(id, Area::new(self.crew.place(id), Stage::Frozen { reason, files }, last, None));
                }
            }
        }
        rooms.retain(|room| room.area != LOBBY);
        rooms
    }

    /// Tries the newest checkpoint, then the one before it, and at last gives up the ticks since, if that may be.
    fn restore(&self, rerun: &mut Rerun, library: &mut Library, history: &[Stretch]) -> Result<Restored, Unrunnable> {
        let (last, earlier) = history.split_last().expect("a history has a stretch");
        let previous = earlier.last().filter(|previous| previous.checkpoint.data == last.checkpoint.data);
        let joined = previous.and_then(|previous| previous.joined(last));
        let mut attempt = |stretch: &Stretch| self.run_to_end(rerun, library, stretch.clone());
        let why = match attempt(last).or_else(|why| joined.as_ref().and_then(|joined| attempt(joined).ok()).ok_or(why))
        {
            Ok(restored) => return Ok(restored),
            Err(why) => why,
        };
        let mut shortened = last.clone();
        match (last.checkpoint.lifetime, &why) {
            (Lifetime::Match, Unrunnable::Panics { .. }) => return Err(why),
            // Nothing of a tick that panics has reached anyone.
            (_, Unrunnable::Panics { tick, .. }) if *tick == last.last_tick() => {
                shortened.truncate(tick.saturating_sub(1))
            }
            // Its ticks hold confirmed trades.
            (Lifetime::Persistent, _) => return Err(why),
            _ => shortened.truncate(last.first_tick()),
        }
        tracing::warn!("area {} goes back to tick {}, as {why}", last.area(), shortened.last_tick());
        attempt(&shortened)
    }

    fn run_to_end(&self, rerun: &mut Rerun, library: &mut Library, before: Stretch) -> Result<Restored, Unrunnable> {
        let (old, has_ticks) = (&before.checkpoint, before.last_tick() > before.first_tick());
        let current = self.current(&old.spec.mode);
        // A newer build may not read the data of an older one. Without ticks to run, its own will do.
        let data =
            library.data(old).or_else(|why| current.clone().map(|(_, data)| data).filter(|_| !has_ticks).ok_or(why))?;
        let mut checkpoint = old.next(before.last_tick(), rerun.finish(&before, &data)?);
        checkpoint.rules = current.expect("it has loaded").0.rules;
        checkpoint.data = data.version;
        checkpoint.continues = has_ticks
            || (old.continues && checkpoint.rules == old.rules && checkpoint.state.hash() == old.state.hash());
        Ok(Restored { before, checkpoint, data })
    }

    /// The crash may have come before the archive had these.
    fn record_again(&mut self, history: &[Stretch], library: &Library) {
        let recent = &history[history.len().saturating_sub(3)..];
        for pair in recent.windows(2).filter(|pair| pair[0].checkpoint.lifetime == Lifetime::Match) {
            let (old, new) = (&pair[0].checkpoint, &pair[1].checkpoint);
            self.courier.record(pair[0].clone(), library.files(old).filter(|_| old.data != new.data).cloned());
        }
    }

    fn adopt(&mut self, Restored { before, checkpoint, data }: Restored, rerun: &Rerun, library: &Library) -> LiveRoom {
        let (id, spec) = (checkpoint.area, checkpoint.spec.clone());
        let (room, seats) =
            (rerun.shard.room(id).expect("just restored"), || rerun.shard.seats(id).map(|(_, seat)| seat));
        let waiting: BTreeSet<AccountId> =
            seats().filter(|seat| !seat.away).filter_map(|seat| seat.account()).collect();
        let seconds = if id == LOBBY { 0 } else { PAUSE_SECONDS_MAX };
        let stage = Stage::Paused { waiting, until_step: u64::from(seconds * self.tick_rate) };
        if checkpoint.lifetime == Lifetime::Match {
            let old = &before.checkpoint;
            let files = library.files(old).filter(|_| old.data != checkpoint.data).cloned();
            self.courier.record(before, files);
        }
        let mut area = Area::new(self.crew.place(id), stage, Stretch::new(checkpoint), Some(data));
        area.has_result = room.is_finished();
        self.areas.insert(id, area);
        self.load(id);
        LiveRoom {
            area: id,
            spec,
            closed: room.is_closed(),
            people: seats().filter_map(|seat| seat.person()).collect(),
        }
    }

    /// Gives each area its first items.
    fn greet(&mut self, rooms: Vec<LiveRoom>, unix_ms: u64) -> Result<(), CannotOpen> {
        if !self.areas.contains_key(&LOBBY) {
            let lobby = self.modes.iter().find(|mode| mode.lifetime == Lifetime::Lobby).ok_or(CannotOpen::NoLobby)?;
            self.open_room(LOBBY, Spec::new(lobby.name, ""));
        }
        // Above any sequence number that an earlier run can have used, at a thousand effects a millisecond.
        self.areas.values_mut().for_each(|area| area.note(Note::Restored { sequence_floor: unix_ms << 10 }));
        let mut sends = Sends::default();
        // The lobby waits for nobody, and must hear who is away before anyone connects.
        self.areas.entry(LOBBY).and_modify(|lobby| lobby.wait(0, self.tick_rate, false, &mut sends));
        self.tell_lobby(News::Booted { offers: self.offers(), next_area: self.next_area, rooms });
        let reason =
            |area: &Area| if let Stage::Frozen { reason, .. } = &area.stage { Some(reason.clone()) } else { None };
        let lost: Vec<_> = self.areas.iter().filter_map(|(id, area)| Some((*id, reason(area)?))).collect();
        lost.into_iter().for_each(|(id, why)| self.give_up(id, &why, &mut sends));
        self.offer_to_running_rooms();
        Ok(())
    }
}
