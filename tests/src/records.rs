//! Checks of what a [`TestServer`] has written, against itself and against what its players have seen.

use std::collections::BTreeMap;

use pulsegate::journal::{JOURNAL, LogSpan, REPLAYS, Reading, Replay};
use pulsegate::offline::{Library, Rerun, verify};
use pulsegate_shared::protocol::AreaId;

use crate::TestServer;
use crate::player::Seen;

impl TestServer {
    pub fn replays(&self) -> Vec<Replay> {
        let read = |path: String| Replay::decode(&self.disk.bytes(&path)).unwrap_or_else(|why| panic!("{path}: {why}"));
        self.disk.paths(REPLAYS).into_iter().map(read).collect()
    }

    pub fn journal(&self) -> Reading {
        let mut reading = Reading::default();
        for path in self.disk.paths(JOURNAL) {
            reading.add_segment(&self.disk.bytes(&path)).unwrap_or_else(|why| panic!("{path}: {why}"));
        }
        reading
    }

    /// Forgets what players have seen of ticks that a restart has taken back, and gives the most that a room has lost.
    pub fn ticks_taken_back(&mut self) -> u32 {
        let ticks: BTreeMap<AreaId, u32> = self.host().rooms().map(|room| (room.listing.area, room.tick)).collect();
        let ended: Vec<AreaId> = self.replays().iter().map(|replay| replay.summary.listing.area).collect();
        let mut most = 0;
        for player in &mut self.players {
            player.seen.retain(|seen| {
                let lost = ticks.get(&seen.area).map_or(0, |tick| seen.frame.tick.saturating_sub(*tick));
                most = most.max(lost);
                lost == 0 && (ticks.contains_key(&seen.area) || ended.contains(&seen.area))
            });
        }
        most
    }

    /// Verifies every replay and the whole journal. Every view that a player has held must be what running its room
    /// again shows at that tick. Gives how many views that is.
    pub fn check_records(&mut self) -> usize {
        let mut views: BTreeMap<(AreaId, u32), Vec<Seen>> = BTreeMap::new();
        for player in &mut self.players {
            assert_eq!(player.session().counts().view_mismatches, 0, "a client's checksum has differed");
            player.seen.drain(..).for_each(|seen| views.entry((seen.area, seen.frame.tick)).or_default().push(seen));
        }
        let (mut rerun, journal, mut checked) = (Rerun::new(&self.setup.modes), self.journal(), 0);
        let replays = self.replays();
        let mut data = journal.data;
        data.extend(replays.iter().flat_map(|replay| replay.data.clone()));
        let mut library = Library::new(&self.setup.modes, data);
        let histories = replays.iter().map(|replay| &replay.spans).chain(journal.live.values()).chain(&journal.gone);
        // What was played on a full disk was never written.
        let is_one_piece =
            |one: &LogSpan, next: &LogSpan| one.last_tick() == next.first_tick() || !self.disk.has_been_full();
        for history in histories.flat_map(|history| history.chunk_by(is_one_piece)) {
            let area = history[0].area();
            verify(&mut rerun, &mut library, history, u32::MAX)
                .unwrap_or_else(|why| panic!("area {area} does not verify: {why}"));
            if views.range((area, 0)..=(area, u32::MAX)).next().is_some() {
                checked +=
                    history.iter().map(|span| check_views(&mut rerun, &mut library, span, &mut views)).sum::<usize>();
            }
        }
        checked
    }
}

fn check_views(
    rerun: &mut Rerun,
    library: &mut Library,
    span: &LogSpan,
    views: &mut BTreeMap<(AreaId, u32), Vec<Seen>>,
) -> usize {
    rerun.load(&span.checkpoint, &library.data(&span.checkpoint).expect("verified")).expect("verified");
    let mut checked = 0;
    for (tick, items) in span.ticks() {
        rerun.step(items).expect("verified");
        for Seen { area, seat, frame } in views.remove(&(span.area(), tick)).unwrap_or_default() {
            assert!(
                rerun.shard.frame(area, seat) == Some(frame),
                "seat {seat:?} of area {area} had another view at tick {tick}"
            );
            checked += 1;
        }
    }
    checked
}
