//! Runs the shards: completes the gateway's pulses, journals them, steps the worlds and carries out their effects.
//!
//! A host has no clock and waits for nothing but its journal's write. All slower work is handed to [`BackgroundJobs`].

mod access;
mod area;
mod cluster;
mod durability;
mod effects;
mod ending;
mod inputs;
mod jobs;
mod links;
mod losses;
mod meta;
mod moderation;
mod oversight;
mod panic_recovery;
mod recovery;
mod reload;
mod replay_player;
mod restoring;
mod safeguards;
mod seating;
mod status;
mod watching;
mod worker;

use std::collections::BTreeMap;
use std::sync::Arc;

use pulsegate_base::stream::{Pulse, Sends};
use pulsegate_data::Files;
use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::{AccountId, AreaId, LOBBY};
use pulsegate_world::journal::{CHECKPOINT_SECONDS, Disk, HashGroup, LogSpan, Tail};
use pulsegate_world::offline::BotsAtWork;
use pulsegate_world::world::{GameData, Lifetime, Modes, News, Note};
use rand_chacha::ChaCha20Rng;

use area::{Area, AreaState};
use cluster::Part;
pub use cluster::{NodeStatus, Role};
use durability::Durability;
use jobs::JobQueue;
pub use jobs::{BackgroundJobs, Done, Job, Owed, StoreJob};
use links::Links;
pub use losses::{Loss, Survey, accept_losses, read_without_losses};
pub use oversight::Whereabouts;
pub use recovery::{CannotOpen, PAUSE_SECONDS_MAX};
use replay_player::ReplayPlayer;
use seating::Seating;
pub use status::{Gauges, RoomStatus};
use worker::{Report, ShardPool};

/// A persistent room may be huge, so it is checkpointed less often: this long for each megabyte that it has begun.
const PERSISTENT_CHECKPOINT_SECONDS: u32 = 60;
/// Bounds the ticks that recovery must run again.
const PERSISTENT_CHECKPOINT_SECONDS_MAX: u32 = 180;

/// What [`Host::open`] needs.
pub struct Config {
    /// Every mode of this build, the lobby among them.
    pub modes: Modes,
    /// From [`Modes::load`].
    pub data: Vec<Arc<GameData>>,
    /// Ticks a second. Saved rooms must have run at the same rate.
    pub tick_rate: u32,
    /// How many threads run rooms.
    pub shards: usize,
    /// The size that old journal files are pruned to.
    pub journal_bytes_max: u64,
    /// The size that old replays are pruned to.
    pub replays_bytes_max: u64,
    /// Holds the journal, the spare copies and the replays.
    pub disk: Arc<dyn Disk>,
    /// Runs whatever would make a tick wait.
    pub jobs: Box<dyn BackgroundJobs>,
    /// The highest area that the store knows.
    pub last_saved_area: AreaId,
    /// From [`read_without_losses`].
    pub tail: Tail,
    /// Where the shards note whose brains are running, so that another thread can name one that hangs.
    pub bots_at_work: BotsAtWork,
    /// Where every room's seed comes from. It must be secret.
    pub entropy: [u8; 32],
}

/// Holds a server's areas and their journal, and takes one step for each of the gateway's pulses.
pub struct Host {
    modes: Modes,
    data: Vec<Arc<GameData>>,
    tick_rate: u32,
    /// How many steps this host has taken.
    steps: u64,
    unix_ms: u64,
    unix_s: i64,
    random: ChaCha20Rng,
    areas: BTreeMap<AreaId, Area>,
    next_area: AreaId,
    shard_pool: ShardPool,
    links: Links,
    seating: Seating,
    replay_player: ReplayPlayer,
    watching: watching::Watching,
    durability: Durability,
    job_queue: JobQueue,
    part: Box<dyn Part>,
    /// For the connection to the cluster.
    said: Vec<crate::cluster::Said>,
    /// The steps at which a shard has panicked lately with no room to blame.
    blameless_panics: Vec<u64>,
    /// The step at which the lobby was last told to open the persistent rooms.
    worlds_asked_step: Option<u64>,
    counts: status::Counts,
    moderation: moderation::Moderation,
    meta: meta::MetaWork,
}

impl Host {
    /// Runs one tick, and appends to `sends`.
    pub fn step(&mut self, pulse: &Pulse, unix_ms: u64, sends: &mut Sends) {
        self.steps += 1;
        (self.unix_ms, self.unix_s) = (unix_ms, (unix_ms / 1000) as i64);
        let second_begins = self.steps.is_multiple_of(self.tick_rate.into());
        self.take_done(sends);
        self.take_pulse(pulse, sends);
        self.obey_part(sends);
        self.dismiss_the_expelled(sends);
        self.serve_meta_game(second_begins, sends);
        if second_begins {
            self.retry_what_failed();
            self.review_sanctions(sends);
        }
        if let Some(hash_group) = HashGroup::at(self.steps, self.tick_rate) {
            self.ask_for_checkpoints(hash_group);
        }
        self.complete_pulses(second_begins, sends);
        self.write_journal();
        self.shard_pool.run(self.links.acks());
        for shard in 0..self.shard_pool.len() {
            let mut report = std::mem::take(&mut self.shard_pool.turn(shard).report);
            self.take_report(shard, &mut report, sends);
            self.shard_pool.turn(shard).report = report;
        }
        self.replay_player.step(self.links.acks(), sends);
        self.obey_part(sends);
        self.with_part(|part, view| part.end_step(view));
        self.obey_part(sends);
        self.renew_safeguards_if_due();
        self.sync_if_due();
    }

    /// Gives each area that takes this tick its items.
    fn complete_pulses(&mut self, second_begins: bool, sends: &mut Sends) {
        for (&id, area) in &mut self.areas {
            if matches!(area.stage, AreaState::Paused { .. }) {
                let told = if second_begins { self.seating.audience(id) } else { &[] };
                area.wait(self.steps, self.tick_rate, told, sends);
            }
            match area.stage {
                AreaState::Running => self.seating.take_inputs(id, area.span.last_tick() + 1, &mut area.inbox),
                AreaState::Closed { .. } if !area.inbox.is_empty() => {}
                _ => continue,
            }
            self.durability.has_play |= id != LOBBY || !area.inbox.is_empty();
            self.shard_pool.turn(area.shard).pulses.push(id, &area.inbox);
            area.span.push(&area.inbox);
            area.stepped = self.steps;
            area.inbox.clear();
        }
    }

    /// Rooms take turns, so that each second checkpoints a tenth of them.
    fn ask_for_checkpoints(&mut self, hash_group: HashGroup) {
        let second = self.steps / u64::from(self.tick_rate);
        (0..self.shard_pool.len()).for_each(|shard| self.shard_pool.turn(shard).settles = Some(hash_group));
        for (&id, area) in self.areas.iter().filter(|(_, area)| area.stage == AreaState::Running) {
            let persistent = area.lifetime() == Lifetime::Persistent;
            let megabytes = 1 + (area.span.checkpoint.state.0.len() >> 20) as u32;
            let by_size = (megabytes * PERSISTENT_CHECKPOINT_SECONDS).min(PERSISTENT_CHECKPOINT_SECONDS_MAX);
            let every = if persistent { by_size } else { CHECKPOINT_SECONDS };
            if HashGroup::of(id) == hash_group && (second + u64::from(id)).is_multiple_of(every.into()) {
                self.shard_pool.turn(area.shard).checkpoints.push((id, None));
            }
        }
    }

    fn take_report(&mut self, shard: usize, report: &mut Report, sends: &mut Sends) {
        if let Some(message) = report.panic.take() {
            return self.rebuild_shard(shard, &message, sends);
        }
        for (area, why) in std::mem::take(&mut report.unloadable) {
            self.give_up(area, &format!("it cannot be loaded: {why}"), sends);
        }
        self.take_output(std::mem::take(&mut report.output), sends);
        for (id, items) in pulsegate_world::world::RoomPulses::parse(&report.bot_items.0) {
            self.areas.entry(id).and_modify(|area| area.inbox.extend_from_slice(items));
        }
        for (mode, why) in report.bot_faults.drain(..) {
            self.report_bots(mode, why);
        }
        for entered in report.entered.drain(..) {
            self.seating.enter(entered, sends);
        }
        sends.0.extend_from_slice(&report.snapshots.0);
        self.take_hashes(&mut report.hashes);
        for saved in report.saved.drain(..) {
            self.take_saved(saved);
        }
    }

    /// Makes `next` the area's span. The one that it follows goes to the match's recording.
    fn begin_span(&mut self, id: AreaId, next: LogSpan, data: Option<Arc<GameData>>) {
        let Some(area) = self.areas.get_mut(&id) else { return };
        let finished = std::mem::replace(&mut area.span, next);
        let old_files = data.and_then(|data| area.data.replace(data)).map(|old| old.files.clone());
        self.durability.journal.span(&area.span, area.files());
        (self.durability.unsynced_checkpoint, self.durability.has_play) = (Some(self.steps), true);
        self.record(finished, old_files);
    }

    /// Takes a span that another has followed. A match keeps it for its replay.
    fn record(&mut self, span: LogSpan, files: Option<Files>) {
        if !self.part.takes_span(&span) && span.checkpoint.lifetime == Lifetime::Match {
            self.job_queue.record(span, files);
        }
    }

    fn note(&mut self, area: AreaId, note: Note) {
        if !self.part.takes_note(area, &note) {
            self.areas.entry(area).and_modify(|area| area.note(note));
        }
    }

    fn tell_lobby(&mut self, news: News) {
        self.note(LOBBY, Note::News(news));
    }

    /// Opens each persistent mode's room, unless it is there from before.
    pub fn open_worlds(&mut self) {
        self.worlds_asked_step = Some(self.steps).filter(|_| self.part.has_lobby());
        self.tell_lobby(News::OpenWorlds);
    }

    /// No new match starts from now on. Players are shown the reason.
    pub fn drain(&mut self, reason: &str) {
        self.counts.draining = true;
        self.tell_lobby(News::Draining { reason: reason.into() });
    }

    /// Whether it is draining, and every match has ended and been put away.
    pub fn is_drained(&self) -> bool {
        let lobby_has_heard = self.areas.get(&LOBBY).is_none_or(|lobby| lobby.inbox.is_empty());
        let has_matches = self.areas.values().any(|area| area.lifetime() == Lifetime::Match);
        self.counts.draining && lobby_has_heard && !has_matches && !self.part.is_busy()
    }

    /// Has the lobby pass an operator's message on to the players.
    pub fn announce(&mut self, text: &str) {
        self.tell_lobby(News::Announcement(text.into()));
    }

    /// Signs the account out, hides it in replays, and tells the lobby and the persistent rooms.
    pub fn account_deleted(&mut self, account: AccountId, sends: &mut Sends) {
        self.dismiss(account, Goodbye::SignedOut, sends);
        self.hide_in_replays(account);
        self.part.account_deleted(account);
        for area in self.areas.values_mut().filter(|area| area.lifetime() != Lifetime::Match) {
            area.note(Note::News(News::AccountDeleted(account)));
        }
    }

    /// Checkpoints every room, so that the next start has no ticks to run again, whatever build it is. The background
    /// jobs that are under way should be left to finish. If this fails it can be called again, but no step may follow.
    pub fn stop(&mut self) -> std::io::Result<()> {
        for (&id, area) in self.areas.iter().filter(|(_, area)| area.is_loaded()) {
            self.shard_pool.turn(area.shard).checkpoints.push((id, None));
        }
        self.shard_pool.run(self.links.acks());
        for shard in 0..self.shard_pool.len() {
            for saved in std::mem::take(&mut self.shard_pool.turn(shard).report.saved) {
                self.take_saved(saved);
            }
        }
        self.save_all_now().or_else(|_| {
            self.durability.journal.release_reserve()?;
            self.save_all_now()
        })?;
        self.job_queue.archive(|archive| jobs::Outcome::Recorded(archive.catch_up()));
        self.renew_safeguards_now();
        Ok(())
    }
}
