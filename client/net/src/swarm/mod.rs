//! Many bots on one thread, each a real client with a socket of its own: what `pulsegate bots` runs.
//!
//! Sockets are read on a timer, never on arrival. On loopback, waking a reader is charged to the sender, and would
//! count against the server being measured.

mod arrivals;
mod census;
mod player;
mod report;
mod stopwatch;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use pulsegate_wire::brain::BrainKind;
use pulsegate_wire::protocol::matches::Parting;
use pulsegate_wire::protocol::{AreaId, Refusal};

use crate::bot::{Bot, BotError, Crowd, Wish};
use crate::connection::Ended;
use crate::session::TICK_RATE_DEFAULT;
use crate::{Options, Server};
use arrivals::Arrivals;
pub use census::RowReport;
use player::Player;
pub use report::Report;
use report::Window;

/// Players take their turns in this many groups, spread over the tick.
const GROUPS: usize = 10;
/// About this many players are probes: read at every group's turn, timed, and their views counted.
const PROBES: usize = 100;
/// How long the swarm waits without one more player getting into play.
const JOIN_STALL_MAX: Duration = Duration::from_secs(60);

/// What a swarm plays, over what kind of links, and for how long.
#[derive(Debug, Clone)]
pub struct Plan {
    /// How many clients to run, each as a new guest.
    pub players: usize,
    /// With `None` they stay in the lobby and do nothing.
    pub game: Option<(Wish, BrainKind)>,
    /// By mode, for the rooms that the game sends them on to.
    pub other_brains: Vec<(String, BrainKind)>,
    /// Each player's seed is derived from the one in here.
    pub options: Options,
    /// The players' one-way delays are spread evenly from that of `options` to this much more.
    pub delay_spread: Duration,
    /// Whether only the probes decode their views.
    pub skims: bool,
    /// Play that is not measured, between the last player's start and the window.
    pub warmup: Duration,
    /// When the run stops.
    pub until: Until,
}

impl Plan {
    /// The options of the player with this index, from 0, with a seed and a delay of its own. Deterministic.
    pub fn options_of(&self, player: usize) -> Options {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut options = self.options;
        options.seed = options.seed.wrapping_mul(GOLDEN_RATIO).wrapping_add(player as u64);
        // Neighbours share a room, and must not also share a delay.
        let share = (player as u64).wrapping_mul(GOLDEN_RATIO) as f64 / u64::MAX as f64;
        options.conditions.delay += self.delay_spread.mul_f64(share);
        options
    }
}

/// When a swarm stops and reports.
#[derive(Debug, Clone, Copy)]
pub enum Until {
    /// The window has been open for this long.
    Elapsed(Duration),
    /// This many matches have ended, finished or voided.
    Matches(usize),
}

/// Why a swarm stopped without a report.
#[derive(Debug, thiserror::Error)]
pub enum SwarmError {
    /// The server refused a guest, or could not be reached.
    #[error("a bot could not sign in: {0}")]
    SignIn(Refusal),
    /// A bot got no seat, or its brain does not fit the mode.
    #[error("a bot could not play: {0}")]
    Bot(BotError),
    /// A bot lost its session and cannot resume.
    #[error("a bot's session ended: {0}")]
    Ended(Ended),
    /// Bots stopped getting into play before all were in.
    #[error("only {in_play} of {players} bots got into play, and no more in {} seconds: {why}", JOIN_STALL_MAX.as_secs())]
    Stalled {
        /// How many had got into play.
        in_play: usize,
        /// How many were planned.
        players: usize,
        /// What held up the rest, in words.
        why: String,
    },
}

/// Plays the plan to its end. Calls `on_playing` when the window opens, from which rates are counted.
pub fn run(server: &Server, plan: &Plan, on_playing: impl FnOnce()) -> Result<Report, SwarmError> {
    let mut swarm = Swarm {
        plan,
        arrivals: Arrivals::new(server, plan),
        groups: Default::default(),
        endings: BTreeMap::new(),
        window: None,
        turn: 0,
        turn_at: Instant::now(),
    };
    let report = swarm.play(on_playing);
    swarm.groups.iter_mut().flatten().for_each(|player| player.client.quit());
    report
}

struct Swarm<'a> {
    plan: &'a Plan,
    arrivals: Arrivals<'a>,
    groups: [Vec<Player>; GROUPS],
    /// How each match ended. Every player in it is told, and it counts once.
    endings: BTreeMap<AreaId, Parting>,
    window: Option<Window>,
    turn: usize,
    turn_at: Instant,
}

impl Swarm<'_> {
    fn play(&mut self, on_playing: impl FnOnce()) -> Result<Report, SwarmError> {
        self.gather()?;
        self.play_for(self.plan.warmup)?;
        self.window = Some(Window::open(self.groups.iter().flatten()));
        on_playing();
        match self.plan.until {
            Until::Elapsed(length) => self.play_for(length)?,
            Until::Matches(matches) => {
                while self.endings.len() < matches {
                    self.take_turn()?;
                }
            }
        }
        Ok(self.window.take().expect("just opened").close(self.groups.iter().flatten(), &self.endings))
    }

    /// Returns once every player has been in play.
    fn gather(&mut self) -> Result<(), SwarmError> {
        let (mut in_play, mut progress_at, players) = (0, Instant::now(), self.plan.players);
        let mut name = None;
        while in_play < players {
            while let Some((index, client)) = self.arrivals.next()? {
                let name = *name.get_or_insert(client.connection().account().id);
                let bot = self.plan.game.clone().map(|(wish, brain)| {
                    Bot::new(wish, brain, self.plan.options_of(index).seed)
                        .with_brains(self.plan.other_brains.clone())
                        .in_crowd(Crowd { name, bots: players, index })
                });
                let group = &mut self.groups[index % GROUPS];
                let is_probe = group.len().is_multiple_of(players.div_ceil(PROBES));
                group.push(Player::new(client, bot, is_probe, self.plan.skims && !is_probe));
            }
            self.take_turn()?;
            let now_in_play = self.groups.iter().flatten().filter(|player| player.has_played).count();
            if now_in_play > in_play {
                (in_play, progress_at) = (now_in_play, Instant::now());
            } else if progress_at.elapsed() > JOIN_STALL_MAX {
                let waiting = self.groups.iter().flatten().find(|player| !player.has_played);
                let why = waiting.map_or("sign-ins go unanswered".into(), Player::obstacle);
                return Err(SwarmError::Stalled { in_play, players, why });
            }
        }
        Ok(())
    }

    fn play_for(&mut self, length: Duration) -> Result<(), SwarmError> {
        let start = Instant::now();
        while start.elapsed() < length {
            self.take_turn()?;
        }
        Ok(())
    }

    /// Waits for the next group's turn and plays it.
    fn take_turn(&mut self) -> Result<(), SwarmError> {
        let first = self.groups.iter().flatten().next();
        let tick = Duration::from_secs(1) / first.map_or(TICK_RATE_DEFAULT, |first| first.client.session().tick_rate());
        // After a stall, at most one tick is made up.
        self.turn_at = (self.turn_at + tick / GROUPS as u32).max(Instant::now() - tick);
        std::thread::sleep(self.turn_at.saturating_duration_since(Instant::now()));
        self.turn = (self.turn + 1) % GROUPS;

        // A simulated delay is only as exact as its queues are served.
        let is_delayed = !(self.plan.options.conditions.delay + self.plan.delay_spread).is_zero();
        let stride = if is_delayed { 1 } else { self.plan.players.div_ceil(PROBES) };
        for (number, group) in self.groups.iter_mut().enumerate() {
            if number == self.turn {
                group.iter_mut().try_for_each(|player| player.tick(&mut self.endings, self.window.as_mut()))?;
            } else {
                group.iter_mut().step_by(stride).try_for_each(|player| player.serve(self.window.as_mut()))?;
            }
        }
        Ok(())
    }
}
