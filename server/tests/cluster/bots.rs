//! Real clients, played by bots on a thread of their own, and what they have seen.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use pulsegate::modes::built_in;
use pulsegate_client::bot::{Bot, Crowd, Wish};
use pulsegate_client::{Client, Options, Server, Transport};
use pulsegate_shared::protocol::AreaId;
use pulsegate_shared::protocol::matches::{Left, Parting};

use crate::process::wait_until;

pub const TICK_RATE: u32 = 30;

/// The newest view that a player has had.
#[derive(Debug, Clone)]
pub struct Sight {
    pub area: AreaId,
    pub node: String,
    pub tick: u32,
    pub at: Instant,
}

/// A player has followed a room to another node.
#[derive(Debug, Clone)]
pub struct Move {
    pub from: Sight,
    pub to: Sight,
    /// When the room took its first tick there.
    pub went_on_at: Option<Instant>,
}

#[derive(Default)]
pub struct Seen {
    pub sights: BTreeMap<usize, Sight>,
    pub played: BTreeSet<AreaId>,
    pub endings: Vec<(AreaId, Parting)>,
    /// By player and area, the latest.
    pub moves: BTreeMap<(usize, AreaId), Move>,
    pub view_mismatches: u64,
}

impl Seen {
    fn note(&mut self, player: usize, client: &Client) {
        let Some((visit, frame)) = client.session().visit().zip(client.session().frame()) else { return };
        let now = Sight { area: visit.area, node: visit.pass.node.clone(), tick: frame.tick, at: Instant::now() };
        if self
            .sights
            .get(&player)
            .is_some_and(|last| (last.area, &last.node, last.tick) == (now.area, &now.node, now.tick))
        {
            return;
        }
        self.played.insert(now.area);
        self.view_mismatches = self.view_mismatches.max(client.session().counts().view_mismatches);
        if let Some(from) =
            self.sights.insert(player, now.clone()).filter(|last| last.area == now.area && last.node != now.node)
        {
            self.moves.insert((player, now.area), Move { from, to: now, went_on_at: None });
        } else if let Some(moved) = self.moves.get_mut(&(player, now.area)) {
            moved.went_on_at.get_or_insert(now.at);
        }
    }

    pub fn has_ended(&self, area: AreaId) -> bool {
        self.endings.iter().any(|(ended, _)| *ended == area)
    }
}

pub struct Bots {
    seen: Arc<Mutex<Seen>>,
    stops: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Bots {
    /// Every other one plays over a WebSocket. Returns once all are in play.
    pub fn start(server: &Server, mode: &str, map: Option<&str>, count: usize) -> Self {
        let (wish, brain) =
            (Wish { mode: mode.into(), map: map.map(Into::into) }, built_in().get(mode).unwrap().brains[0]);
        let player = |index| {
            let transport = [Transport::Udp, Transport::WebSocket][index % 2];
            let bot = Bot::new(wish.clone(), brain, index as u64).in_crowd(Crowd { name: 1, bots: count, index });
            (Client::guest(server, Options { transport, ..Options::default() }).unwrap(), bot)
        };
        let mut players: Vec<_> = (0..count).map(player).collect();
        let (seen, stops) = (Arc::new(Mutex::new(Seen::default())), Arc::new(AtomicBool::new(false)));
        let (shared, stopped) = (seen.clone(), stops.clone());
        let play = move || {
            while !stopped.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_secs(1) / TICK_RATE);
                for (index, (client, bot)) in players.iter_mut().enumerate() {
                    client.receive(Instant::now()).expect("no session ends");
                    let mut seen = shared.lock().unwrap();
                    seen.note(index, client);
                    let ended = |event: &pulsegate_client::session::Message| {
                        seen.endings.extend(event.get::<Left>().map(|left| (event.area, left.why)));
                    };
                    bot.tick(client.session_mut(), ended).unwrap();
                    client.send(Instant::now());
                }
            }
        };
        let bots = Self { seen, stops, thread: Some(std::thread::spawn(play)) };
        bots.until("every bot to play", |seen| (seen.sights.len() == count).then_some(()));
        bots
    }

    pub fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap()
    }

    #[track_caller]
    pub fn until<T>(&self, what: &str, look: impl Fn(&Seen) -> Option<T>) -> T {
        let mut found = None;
        wait_until(what, || {
            assert!(!self.thread.as_ref().unwrap().is_finished(), "the bots have failed");
            found = look(&self.seen());
            found.is_some()
        });
        found.unwrap()
    }

    /// A running match that is this far, and has not moved yet.
    #[track_caller]
    pub fn match_at(&self, seconds: std::ops::Range<u32>) -> Sight {
        let asked = Instant::now();
        self.until("a match that is far enough", |seen| {
            let has_moved = |area| seen.moves.keys().any(|(_, moved)| *moved == area);
            let fits = |it: &&Sight| it.at > asked && seconds.contains(&(it.tick / TICK_RATE)) && !has_moved(it.area);
            seen.sights.values().find(fits).cloned()
        })
    }

    /// Until this match has been seen at this second of its own, or has ended.
    #[track_caller]
    pub fn await_second(&self, area: AreaId, second: u32) {
        let is_there = |sight: &Sight| sight.area == area && sight.tick >= second * TICK_RATE;
        self.until("the match to go on", |seen| {
            (seen.has_ended(area) || seen.sights.values().any(is_there)).then_some(())
        });
    }

    #[track_caller]
    pub fn await_end(&self, area: AreaId) {
        self.until("the match to end", |seen| seen.has_ended(area).then_some(()));
    }

    /// Until all of a match's players play on at another node. Prints how that went, and gives the ticks lost.
    #[track_caller]
    pub fn await_move(&self, what: &str, area: AreaId, players: usize, since: Instant) -> u32 {
        let moves = self.until(what, |seen| {
            let done = seen.moves.values().filter(|moved| moved.to.area == area && moved.went_on_at.is_some());
            Some(done.cloned().collect::<Vec<_>>()).filter(|moves| moves.len() == players)
        });
        let last_seen = moves.iter().map(|moved| moved.from.tick).max().unwrap();
        let lost_ticks = last_seen.saturating_sub(moves.iter().map(|moved| moved.to.tick).min().unwrap());
        let went_on_at = moves.iter().filter_map(|moved| moved.went_on_at).max().unwrap();
        let stood = moves.iter().map(|moved| went_on_at - moved.from.at).min().unwrap();
        println!(
            "{what}: play went on after {:.1?}, having stood for {stood:.1?}, {lost_ticks} ticks back",
            went_on_at - since
        );
        lost_ticks
    }

    /// Once the lobby has drained: every match that was played, each of which must have been played to its end.
    #[track_caller]
    pub fn finished(&self) -> BTreeSet<AreaId> {
        let seen = self.seen();
        assert!(seen.endings.iter().all(|(_, why)| *why == Parting::Finished), "{:?}", seen.endings);
        assert_eq!(seen.view_mismatches, 0);
        seen.played.clone()
    }
}

impl Drop for Bots {
    fn drop(&mut self) {
        self.stops.store(true, Ordering::Relaxed);
        _ = self.thread.take().unwrap().join();
    }
}
