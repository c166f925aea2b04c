//! What a state folder has lost. The journal, the spare copies and the database each know how far the others had
//! come, so a start notices a file that is missing, damaged or old, and refuses until the operator accepts that.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, io};

use anyhow::{Context, ensure};
use pulsegate_store::store::{KnownRoom, Progress, Store, Witness};
use pulsegate_wire::protocol::AreaId;
use pulsegate_world::journal::{Disk, LogSpan, StoreMark, Tail, Writer, read_tail, spare};
use pulsegate_world::world::Lifetime;

use super::CannotOpen;

/// One thing that a state folder is known to have had, and now lacks. It displays as a line for the operator.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Loss {
    /// The database lacks commits that the journal has seen.
    Commits(u64),
    /// The journal lacks areas that it is known to have had.
    Journal,
    /// An area that is in neither the journal nor a spare copy.
    Room {
        /// The area that is gone.
        area: AreaId,
        /// Its mode's name, or a description if that is not known.
        mode: String,
    },
    /// An area that can be restored, but only to an earlier tick than it had reached.
    Play {
        /// The area that would go back.
        area: AreaId,
        /// Its mode's name.
        mode: String,
        /// At least this much game time is missing.
        seconds: u32,
    },
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Commits(count) => write!(
                f,
                "the database is behind the journal: it lacks its last {count} writes, which may hold accounts and \
                 results (was pulsegate.db-wal left out?)"
            ),
            Self::Journal => f.write_str(
                "the journal is missing, damaged or behind the database: the matches that were running are lost, with \
                 any results that were waiting",
            ),
            Self::Room { area, mode } => write!(f, "area {area} ({mode}) is in neither the journal nor a spare copy"),
            Self::Play { area, mode, seconds } => write!(f, "area {area} ({mode}) lacks at least its last {seconds} s"),
        }
    }
}

/// What a start would go on from, and what that lacks.
pub struct Survey {
    /// The journal's end, mended from the spare copies where they help.
    pub tail: Tail,
    /// Empty if nothing is missing.
    pub losses: Vec<Loss>,
}

impl Survey {
    /// Reads the journal and the spare copies, and compares them with the database's witness and progress.
    pub fn of(disk: &dyn Disk, witness: &Witness, (commits, _): Progress) -> io::Result<Self> {
        let (mut tail, mut losses) = (read_tail(disk)?, Vec::new());
        let reading = &mut tail.reading;

        let mut known = BTreeMap::new();
        for area in spare::areas(disk)? {
            known.insert(area, ("a persistent room", 0));
            if !reading.has_ended(area) {
                reading.mend_from_spare(disk, area)?;
            }
        }
        if reading.store.commits > commits {
            losses.push(Loss::Commits(reading.store.commits - commits));
        }
        known.extend(witness.rooms.iter().map(|room| (room.area, (room.mode.as_str(), room.tick))));
        let next_area = known.keys().map(|area| area + 1).fold(witness.next_area, AreaId::max);
        if next_area > reading.next_area {
            losses.push(Loss::Journal);
            reading.next_area = next_area;
        }
        for (area, (mode, tick)) in known.into_iter().filter(|(area, _)| !reading.has_ended(*area)) {
            match reading.live.get(&area).and_then(|history| history.last()) {
                None => losses.push(Loss::Room { area, mode: mode.into() }),
                Some(last) if last.last_tick() < tick => {
                    let seconds = (tick - last.last_tick()).div_ceil(last.checkpoint.tick_rate.max(1));
                    losses.push(Loss::Play { area, mode: mode.into(), seconds });
                }
                Some(_) => {}
            }
        }
        Ok(Self { tail, losses })
    }
}

/// What a host starts from.
pub fn read_without_losses(disk: &dyn Disk, store: &Store) -> Result<Tail, CannotOpen> {
    let Survey { tail, losses } = Survey::of(disk, &store.witness()?.unwrap_or_default(), store.progress())?;
    if losses.is_empty() { Ok(tail) } else { Err(CannotOpen::Lost(losses)) }
}

/// What the database may rely on once these spans are synced.
pub(super) fn witness_of<'a>(spans: impl Iterator<Item = &'a LogSpan>) -> Witness {
    let mut witness = Witness::default();
    for span in spans {
        witness.next_area = witness.next_area.max(span.area() + 1);
        let tick = match span.checkpoint.lifetime {
            Lifetime::Match => continue,
            // After a crash and an upgrade it goes back to its checkpoint.
            Lifetime::Lobby => 0,
            Lifetime::Persistent => span.last_tick(),
        };
        witness.rooms.push(KnownRoom { area: span.area(), mode: span.checkpoint.spec.mode.clone(), tick });
    }
    witness
}

/// Makes the folder of a stopped server start from what is left, and gives what was missing. Areas to `rewind` lose
/// the ticks since their last checkpoint, and those to `give_up` lose everything.
pub fn accept_losses(
    disk: Arc<dyn Disk>,
    store: &mut Store,
    rewind: &[AreaId],
    give_up: &[AreaId],
) -> anyhow::Result<Vec<Loss>> {
    let Survey { tail, losses } = Survey::of(&*disk, &store.witness()?.unwrap_or_default(), store.progress())?;
    let Tail { reading, last_segment, last_whole } = tail;
    let mut live: BTreeMap<AreaId, LogSpan> =
        reading.live.into_iter().filter_map(|(area, mut history)| Some((area, history.pop()?))).collect();
    for area in rewind {
        let span = live.get_mut(area).with_context(|| format!("there is no area {area}"))?;
        span.truncate(span.first_tick());
    }
    for area in give_up {
        ensure!(live.remove(area).is_some(), "there is no area {area}");
    }
    if losses.is_empty() && rewind.is_empty() && give_up.is_empty() {
        return Ok(losses);
    }

    let StoreMark { commits, last_id } = reading.store;
    // With a part of the journal gone, nothing tells whether the database is behind too.
    if !losses.is_empty() {
        store.skip_past((commits, last_id))?;
    }
    let mut journal = Writer::new(disk.clone(), u64::MAX, last_segment, last_whole);
    journal.store_mark(reading.store);
    let areas = live.values().map(|span| (span, reading.data.get(&span.checkpoint.data)));
    journal.begin_segment(rand::random(), reading.next_area, areas)?;
    journal.sync_job().expect("a segment has begun").run()?;
    for area in spare::areas(&*disk)?.into_iter().filter(|area| !live.contains_key(area)) {
        spare::set_aside(&*disk, area)?;
    }
    store.set_witness(&witness_of(live.values()))?;
    Ok(losses)
}
