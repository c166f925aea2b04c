//! Runs a room again from its records, alone on a shard of its own. Its effects go nowhere.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use pulsegate_data::{Faults, Files};
use pulsegate_wire::protocol::AreaId;

use crate::journal::{Checkpoint, LogSpan};
use crate::world::{GameData, ModeEntry, Modes, Output, Room, RoomPulses, Shard, State, Unloadable};

/// Of all reruns in the process. It tells a long recovery from one that hangs.
pub static RERUN_STEPS: AtomicU64 = AtomicU64::new(0);

/// Why a room's records do not lead where they led before.
#[derive(Debug, thiserror::Error)]
pub enum Unrunnable {
    /// The mode's rules version has changed since the recording.
    #[error(
        "it was recorded by {build} under rules version {recorded}, and this build has {ours}: it needs that version"
    )]
    OtherRules {
        /// The rules version in the checkpoint.
        recorded: String,
        /// The build that wrote the checkpoint.
        build: String,
        /// The rules version of this build.
        ours: String,
    },
    /// The records lack the version of the game data that a checkpoint names.
    #[error("its game data is missing")]
    NoData,
    /// This build finds these faults in the recorded game data.
    #[error("its game data does not load in this build:\n{0}")]
    Data(Faults),
    /// A checkpoint's state cannot be loaded.
    #[error(transparent)]
    Unloadable(#[from] Unloadable),
    /// The rerun has diverged: the rules are not deterministic, or have changed under the same version.
    #[error("the hash at tick {tick} differs: recorded {recorded:016x}, found {found:016x}")]
    Differs {
        /// The tick after which the hashes were compared. The cause may be earlier.
        tick: u32,
        /// The state hash in the records.
        recorded: u64,
        /// The state hash of the rerun.
        found: u64,
    },
    /// Part of the history is lost.
    #[error("the ticks from {from} to {to} are missing")]
    Gap {
        /// Where the records break off.
        from: u32,
        /// Where they go on.
        to: u32,
    },
    /// The mode's code has panicked, in a rule or while loading.
    #[error("the rules panic at tick {tick}: {message}")]
    Panics {
        /// The room's tick at the panic.
        tick: u32,
        /// The panic's message.
        message: String,
    },
}

/// Gives a panic's message.
pub fn catching<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        text.unwrap_or("no message").into()
    })
}

/// The game data that some records carry, each version loaded once.
pub struct Library {
    modes: Modes,
    files: BTreeMap<u64, Files>,
    loaded: BTreeMap<(String, u64, u32), Arc<GameData>>,
}

impl Library {
    /// Takes the game data by version, as a replay or a journal holds it. Nothing is loaded until it is asked for.
    pub fn new(modes: &Modes, files: BTreeMap<u64, Files>) -> Self {
        Self { modes: modes.clone(), files, loaded: BTreeMap::new() }
    }

    /// The files of the version that the checkpoint names. `None` if the records lack it.
    pub fn files(&self, checkpoint: &Checkpoint) -> Option<&Files> {
        self.files.get(&checkpoint.data)
    }

    /// The checkpoint's game data, loaded once for each mode, version and tick rate.
    pub fn data(&mut self, checkpoint: &Checkpoint) -> Result<Arc<GameData>, Unrunnable> {
        let key = (checkpoint.spec.mode.clone(), checkpoint.data, checkpoint.tick_rate);
        if let Some(data) = self.loaded.get(&key) {
            return Ok(data.clone());
        }
        let mode = self.modes.get(&key.0).ok_or_else(|| Unloadable::Mode(key.0.clone()))?;
        let files = self.files(checkpoint).ok_or(Unrunnable::NoData)?;
        let loaded = catching(|| mode.load(files, checkpoint.tick_rate));
        let data = loaded
            .map_err(|message| Unrunnable::Panics { tick: checkpoint.tick, message })?
            .map_err(Unrunnable::Data)?;
        Ok(self.loaded.entry(key).or_insert(data).clone())
    }
}

/// One room being run again from its records, for verifying, seeking and watching replays.
pub struct Rerun {
    modes: Modes,
    /// Holds the room, for looking into it between ticks.
    pub shard: Shard,
    area: AreaId,
    tick: u32,
    pulses: RoomPulses,
}

impl Rerun {
    /// A rerun with no room loaded yet.
    pub fn new(modes: &Modes) -> Self {
        Self { modes: modes.clone(), shard: Shard::new(modes), area: 0, tick: 0, pulses: RoomPulses::default() }
    }

    /// The tick that the room has reached.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Fails unless this build's rules are those that ran the ticks after the checkpoint.
    pub fn check_rules(&self, checkpoint: &Checkpoint) -> Result<(), Unrunnable> {
        let Checkpoint { spec, rules, build, .. } = checkpoint;
        let ours = &self.modes.get(&spec.mode).ok_or_else(|| Unloadable::Mode(spec.mode.clone()))?.rules;
        if ours == rules {
            return Ok(());
        }
        Err(Unrunnable::OtherRules { recorded: rules.clone(), build: build.clone(), ours: ours.clone() })
    }

    /// Replaces the room that was loaded before.
    pub fn load(&mut self, checkpoint: &Checkpoint, data: &GameData) -> Result<(), Unrunnable> {
        let before = std::mem::replace(&mut self.area, checkpoint.area);
        self.tick = checkpoint.tick;
        self.guarded(|shard, _| {
            shard.unload(before);
            // A step that lists no room fills the views.
            shard.load(&checkpoint.state, data).map(|_| shard.step(&RoomPulses::default()))
        })??;
        if self.check_rules(checkpoint).is_err() {
            let (world, room) = self.shard.world_mut(checkpoint.area).expect("just loaded");
            world.get_mut::<Room>(room).expect("a room").older_rules = ModeEntry::version_in(&checkpoint.rules);
        }
        Ok(())
    }

    /// After a panic no room is loaded.
    pub fn step(&mut self, items: &[u8]) -> Result<Output, Unrunnable> {
        self.tick += 1;
        self.pulses.0.clear();
        self.pulses.push(self.area, items);
        self.guarded(Shard::step)
    }

    /// Runs the span's ticks that are still ahead, up to `last_tick`. Gives how many hashes have matched.
    pub fn run(&mut self, span: &LogSpan, last_tick: u32) -> Result<usize, Unrunnable> {
        let (start, mut matched) = (self.tick, 0);
        let mut hashes = span.hashes.iter().skip_while(|(tick, _)| *tick <= start).peekable();
        for (tick, items) in span.ticks().filter(|(tick, _)| (start + 1..=last_tick).contains(tick)) {
            self.step(items)?;
            while let Some(&(_, recorded)) = hashes.next_if(|(hashed, _)| *hashed == tick) {
                self.expect_hash(recorded)?;
                matched += 1;
            }
        }
        Ok(matched)
    }

    /// Fails with [`Unrunnable::Differs`] unless the room's state now has this hash.
    pub fn expect_hash(&mut self, recorded: u64) -> Result<(), Unrunnable> {
        self.guarded(|shard, _| shard.settle())?;
        match self.shard.hash(self.area).unwrap_or_default() {
            found if found == recorded => Ok(()),
            found => Err(Unrunnable::Differs { tick: self.tick, recorded, found }),
        }
    }

    /// The room's saved state now, as a checkpoint would hold it.
    pub fn state(&mut self) -> Result<State, Unrunnable> {
        self.guarded(|shard, _| shard.settle())?;
        Ok(self.shard.state(self.area).unwrap_or_default())
    }

    /// The state to which a whole span leads, if its rules are ours and its hashes hold, or if ours can stand in.
    pub fn finish(&mut self, span: &LogSpan, data: &GameData) -> Result<State, Unrunnable> {
        let checkpoint = &span.checkpoint;
        self.load(checkpoint, data)?;
        if let Err(why) = self.check_rules(checkpoint)
            && span.last_tick() > span.first_tick()
        {
            self.modes.get(&checkpoint.spec.mode).and_then(|mode| mode.recoverable(&checkpoint.rules)).ok_or(why)?;
            // Other rules save other fields, so the recorded hashes cannot hold.
            span.ticks().try_for_each(|(_, items)| self.step(items).map(drop))?;
        }
        self.run(span, u32::MAX)?;
        self.state()
    }

    fn guarded<T>(&mut self, work: impl FnOnce(&mut Shard, &RoomPulses) -> T) -> Result<T, Unrunnable> {
        RERUN_STEPS.fetch_add(1, Ordering::Relaxed);
        catching(|| work(&mut self.shard, &self.pulses)).map_err(|message| {
            self.shard = Shard::new(&self.modes);
            Unrunnable::Panics { tick: self.tick, message }
        })
    }
}
