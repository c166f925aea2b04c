//! Replays being watched. Each runs on a shard of its own and is sent as snapshots, so any client can show it.

use std::collections::BTreeMap;
use std::sync::Arc;

use pulsegate_base::stream::{Conn, Outgoing, Sends};
use pulsegate_wire::inputs::Ack;
use pulsegate_wire::protocol::matches::{Left, Parting, Playback, Steer};
use pulsegate_wire::protocol::{AccountId, AreaId, Envelope, Refusal, UnitId};
use pulsegate_world::journal::{Checkpoint, LogSpan, Replay};
use pulsegate_world::offline::{Library, Rerun, Unrunnable};
use pulsegate_world::world::{GameData, Holds, Modes, Person, Slot, Viewer, Watcher};

const VIEWERS_MAX: usize = 32;
/// While every place is taken, a newcomer gets that of a replay which has stood still this long, or else of the
/// viewer who has had one longest, once that is a whole turn or the newcomer has waited for one.
const STILL_SECONDS: u64 = 5;
const TURN_SECONDS: u64 = 60;
/// A replay that has stood still this long ends, and frees its memory.
const STILL_SECONDS_MAX: u64 = 600;
/// What all replays together may run in one of the server's ticks: their ticks times their units. Past it they play
/// slower.
const WORK_PER_STEP_MAX: u32 = 12_000;
/// A tick costs something however empty its room is.
const WORK_PER_TICK_MIN: u32 = 125;
const SPEED_PERCENT: std::ops::RangeInclusive<u32> = 25..=800;

/// A replay with its data loaded and its shard built, which takes too long for the tick's thread.
pub struct Screening {
    spans: Vec<(LogSpan, Arc<GameData>)>,
    rerun: Rerun,
    last_tick: u32,
    approximate: bool,
    /// Its players, and those of them whose names are not shown.
    people: Vec<Person>,
    deleted: Vec<Person>,
}

impl Screening {
    pub fn prepare(modes: &Modes, replay: Replay, people: Vec<Person>) -> Result<Self, Refusal> {
        let (mut library, rerun) = (Library::new(modes, replay.data), Rerun::new(modes));
        let approximate = replay.spans.iter().any(|span| rerun.check_rules(&span.checkpoint).is_err());
        let with_data = |span: LogSpan| library.data(&span.checkpoint).map(|data| (span, data));
        let spans = replay.spans.into_iter().map(with_data).collect::<Result<_, _>>();
        let spans =
            spans.map_err(|why| Refusal::new(Refusal::UNAVAILABLE, format!("That replay cannot be shown: {why}")))?;
        Ok(Self { spans, rerun, last_tick: replay.summary.last_tick.max(1), approximate, people, deleted: Vec::new() })
    }

    /// From the next checkpoint that is loaded. False if the account has no part in it.
    pub fn hide(&mut self, account: AccountId) -> bool {
        let before = self.deleted.len();
        self.deleted.extend(self.people.extract_if(.., |person| person.account == account));
        self.deleted.len() > before
    }

    fn opening(&self) -> &Checkpoint {
        &self.spans[0].0.checkpoint
    }
}

/// A replay and its viewer.
struct Showing {
    screening: Screening,
    account: AccountId,
    /// The replay player's steps at which the link got its place, and at which the replay last played.
    admitted_step: u64,
    played_step: u64,
    /// Which span the shard is in. None until the first is loaded, and after a seek.
    span: Option<usize>,
    target_tick: u32,
    /// Towards the next tick, in hundredths of a tick times the server's tick rate.
    progress: u32,
    playback: Playback,
    playback_changed: bool,
    incarnation: u16,
    /// None until the viewer has chosen whose view to see.
    followed: Option<Option<UnitId>>,
    /// Empty until the client has been told that it has entered.
    watcher: Vec<((), Watcher)>,
}

pub struct ReplayPlayer {
    tick_rate: u32,
    steps: u64,
    viewers: BTreeMap<Conn, Showing>,
    /// The step at which each link was first refused a place.
    waiting: BTreeMap<Conn, u64>,
    buffer: Vec<u8>,
}

impl ReplayPlayer {
    pub fn new(tick_rate: u32) -> Self {
        Self { tick_rate, steps: 0, viewers: BTreeMap::new(), waiting: BTreeMap::new(), buffer: Vec::new() }
    }

    pub fn viewers(&self) -> usize {
        self.viewers.len()
    }

    /// Gives the viewer who would have to make way, if any.
    pub fn check_room_for(&mut self, conn: Conn) -> Result<Option<Conn>, Refusal> {
        if self.viewers.len() < VIEWERS_MAX || self.viewers.contains_key(&conn) {
            return Ok(None);
        }
        // Or viewers could keep every turn short by stopping and starting again.
        let waited = self.steps - *self.waiting.entry(conn).or_insert(self.steps);
        let turn_seconds = if waited >= TURN_SECONDS * u64::from(self.tick_rate) { 0 } else { TURN_SECONDS };
        let longest = |step_of: fn(&Showing) -> u64, seconds: u64| {
            let (step, conn) = self.viewers.iter().map(|(conn, viewer)| (step_of(viewer), *conn)).min()?;
            (self.steps - step >= seconds * u64::from(self.tick_rate)).then_some(conn)
        };
        let found =
            longest(|it| it.played_step, STILL_SECONDS).or_else(|| longest(|it| it.admitted_step, turn_seconds));
        let reason = || format!("{VIEWERS_MAX} replays are being watched already. Try again in a minute.");
        found.map(Some).ok_or_else(|| Refusal::new(Refusal::FULL, reason()))
    }

    pub fn make_room_for(&mut self, conn: Conn, sends: &mut Sends) -> Result<(), Refusal> {
        if let Some((other, viewer)) = self.check_room_for(conn)?.and_then(|other| self.viewers.remove_entry(&other)) {
            viewer.send_away(other, Parting::Withdrew, "Others are waiting to watch a replay.".into(), sends);
        }
        Ok(())
    }

    pub fn admit(&mut self, conn: Conn, account: AccountId, incarnation: u16, screening: Screening) {
        let Screening { last_tick, approximate, .. } = screening;
        let playback = Playback { last_tick, paused: false, speed_percent: 100, approximate, team: None };
        let viewer = Showing {
            screening,
            account,
            // Another replay begins no new turn.
            admitted_step: self.viewers.get(&conn).map_or(self.steps, |viewer| viewer.admitted_step),
            played_step: self.steps,
            span: None,
            target_tick: 1,
            progress: 0,
            playback,
            playback_changed: true,
            incarnation,
            followed: None,
            watcher: Vec::new(),
        };
        self.waiting.remove(&conn);
        self.viewers.insert(conn, viewer);
    }

    pub fn leave(&mut self, conn: Conn) -> Option<AreaId> {
        self.waiting.remove(&conn);
        self.viewers.remove(&conn).map(|viewer| viewer.screening.opening().area)
    }

    /// Whoever sees the account's name enters again where they are, without it.
    pub fn hide(&mut self, account: AccountId, mut next_incarnation: impl FnMut(Conn) -> u16) {
        for (&conn, viewer) in &mut self.viewers {
            if viewer.screening.hide(account) {
                (viewer.span, viewer.incarnation, viewer.playback_changed) = (None, next_incarnation(conn), true);
                viewer.watcher.clear();
            }
        }
    }

    /// `incarnation` is for the stay that a seek or a change of team begins.
    pub fn steer(&mut self, conn: Conn, steer: &Steer, incarnation: u16) -> Result<(), Refusal> {
        let viewer =
            self.viewers.get_mut(&conn).ok_or(Refusal::new(Refusal::NOT_IN_ROOM, "You are not watching a replay."))?;
        let speed_percent = steer.speed_percent.unwrap_or(viewer.playback.speed_percent);
        if !SPEED_PERCENT.contains(&speed_percent) {
            return Err(Refusal::new(Refusal::MALFORMED, "The speed must be from 25 to 800 percent."));
        }
        let lineup = &viewer.screening.opening().spec.lineup;
        if steer.team.is_some_and(|team| lineup.iter().all(|slot| slot.team != team)) {
            return Err(Refusal::new(Refusal::NOT_FOUND, "This match has no such team."));
        }
        let (paused, team) = (steer.paused.unwrap_or(viewer.playback.paused), steer.team.or(viewer.playback.team));
        viewer.playback = Playback { paused, speed_percent, team, ..viewer.playback };
        viewer.playback_changed = true;
        if let Some(tick) = steer.seek_tick {
            (viewer.target_tick, viewer.span) = (tick.clamp(1, viewer.playback.last_tick), None);
        }
        if steer.team.is_some() {
            viewer.followed = None;
        }
        if steer.seek_tick.is_some() || steer.team.is_some() {
            viewer.incarnation = incarnation;
            viewer.watcher.clear();
        }
        Ok(())
    }

    /// Begins another stay, since a paused replay has no new tick to show it in. None if the link watches no replay.
    pub fn follow(&mut self, conn: Conn, seat: Option<UnitId>, incarnation: u16) -> Option<()> {
        let viewer = self.viewers.get_mut(&conn)?;
        (viewer.followed, viewer.incarnation, viewer.playback_changed) = (Some(seat), incarnation, true);
        viewer.watcher.clear();
        Some(())
    }

    pub fn step(&mut self, acks: &[Ack], sends: &mut Sends) {
        let share = WORK_PER_STEP_MAX / self.viewers.len().max(1) as u32;
        self.steps += 1;
        self.viewers.retain(|&conn, viewer| {
            if !viewer.playback.paused {
                viewer.played_step = self.steps;
            } else if self.steps - viewer.played_step >= STILL_SECONDS_MAX * u64::from(self.tick_rate) {
                viewer.send_away(conn, Parting::Withdrew, "The replay was paused for too long.".into(), sends);
                return false;
            }
            if let Err(why) = viewer.play(share, self.tick_rate) {
                viewer.send_away(conn, Parting::Voided, format!("The replay cannot go on: {why}"), sends);
                return false;
            }
            viewer.show(conn, acks[usize::from(conn)], &mut self.buffer, sends);
            true
        });
    }
}

impl Showing {
    fn send_away(&self, conn: Conn, why: Parting, reason: String, sends: &mut Sends) {
        let left = Left { why, next_round: false, reason };
        sends.push(conn, Outgoing::Message(&Envelope::event(self.screening.opening().area, &left)));
    }

    fn ticks_max(&self, work: u32) -> u32 {
        (work / WORK_PER_TICK_MIN.max(self.screening.rerun.shard.unit_count() as u32)).max(1)
    }

    fn play(&mut self, work: u32, server_tick_rate: u32) -> Result<(), Unrunnable> {
        if !self.playback.paused && !self.watcher.is_empty() {
            self.progress += self.playback.speed_percent * self.screening.opening().tick_rate;
            let due = (self.progress / (100 * server_tick_rate)).min(self.ticks_max(work));
            self.progress %= 100 * server_tick_rate;
            self.target_tick = (self.target_tick + due).min(self.playback.last_tick);
        }
        let mut ticks = 0;
        // A seek may land among many more units than there were.
        while ticks < self.ticks_max(work) && (self.span.is_none() || self.screening.rerun.tick() < self.target_tick) {
            self.advance()?;
            ticks += 1;
        }
        if self.target_tick == self.playback.last_tick {
            self.playback_changed |= !std::mem::replace(&mut self.playback.paused, true);
        }
        Ok(())
    }

    /// Runs one tick, or moves to the span that has it.
    fn advance(&mut self) -> Result<(), Unrunnable> {
        let Screening { spans, rerun, approximate, deleted, .. } = &mut self.screening;
        let load = |rerun: &mut Rerun, checkpoint: &Checkpoint, data: &GameData| {
            rerun.load(checkpoint, data).map(|()| rerun.shard.hide_names(checkpoint.area, deleted))
        };
        let Some(index) = self.span else {
            let index = spans.iter().rposition(|(span, _)| span.first_tick() <= self.target_tick).unwrap_or(0);
            self.span = Some(index);
            return load(rerun, &spans[index].0.checkpoint, &spans[index].1);
        };
        let (tick, (span, old_data)) = (rerun.tick() + 1, &spans[index]);
        let stepped = span.ticks().find(|(number, _)| *number == tick).map(|(_, items)| rerun.step(items).map(drop));
        let Some((next, data)) = spans.get(index + 1).filter(|_| !matches!(stepped, Some(Ok(())))) else {
            return stepped.unwrap_or(Err(Unrunnable::Gap { from: tick, to: self.playback.last_tick }));
        };
        self.span = Some(index + 1);
        self.target_tick = self.target_tick.max(next.first_tick());
        let follows = stepped.is_none() && next.checkpoint.continues && next.first_tick() == rerun.tick();
        if !follows || *approximate || data.version != old_data.version {
            load(rerun, &next.checkpoint, data)?;
        }
        Ok(())
    }

    fn show(&mut self, conn: Conn, ack: Ack, buffer: &mut Vec<u8>, sends: &mut Sends) {
        let (area, has_arrived) = (self.screening.opening().area, self.screening.rerun.tick() >= self.target_tick);
        if self.watcher.is_empty() {
            let entered = self.screening.rerun.shard.entered(area, None, self.incarnation);
            let Some(entered) = entered.filter(|_| self.span.is_some() && has_arrived) else { return };
            sends.push(conn, Outgoing::Message(&Envelope::event(area, &entered)));
            let seat = self.followed.unwrap_or_else(|| self.usual_seat());
            self.playback.team =
                seat.and_then(|seat| self.screening.rerun.shard.get::<Slot>(area, seat)).map(|it| it.team);
            self.watcher.push(((), Watcher::new(Viewer::Replay(seat), self.incarnation)));
        }
        if std::mem::take(&mut self.playback_changed) {
            sends.push(conn, Outgoing::Message(&Envelope::event(area, &self.playback)));
        }
        let watcher = &mut self.watcher[0].1;
        if let Some(following) = self.screening.rerun.shard.following(area, watcher) {
            sends.push(conn, Outgoing::Message(&Envelope::event(area, following)));
        }
        watcher.ack(ack);
        let send = |(): &(), bytes: &[u8]| sends.push(conn, Outgoing::Snapshot(bytes));
        self.screening.rerun.shard.snapshots(area, &mut self.watcher, buffer, send);
    }

    /// A match whose teams hold audiences is shown as one of its players saw it: one of the chosen team, and there the
    /// viewer, or else the first. Any other is shown whole.
    fn usual_seat(&self) -> Option<UnitId> {
        let (area, shard) = (self.screening.opening().area, &self.screening.rerun.shard);
        let slots = shard.seats(area).filter_map(|(seat, _)| Some((seat, shard.get::<Slot>(area, seat)?)));
        let slots = slots.filter(|(seat, _)| shard.get::<Holds>(area, *seat).is_some());
        let best =
            slots.min_by_key(|(_, slot)| (Some(slot.team) != self.playback.team, slot.account != Some(self.account)));
        best.map(|(seat, _)| seat)
    }
}
