//! Interpolation: turns snapshots that arrive unevenly into a playhead that moves evenly, a little behind them.

use std::collections::VecDeque;
use std::time::Instant;

use pulsegate_wire::snapshot::Frame;

use crate::session::Room;

/// How many arrivals the server's clock is estimated from, and how many frames are kept.
const HISTORY_MAX: usize = 64;
/// The share of snapshots that should be there by the time they are shown.
const ON_TIME_SHARE: f64 = 0.9;
/// A longer buffer would hide more stalls, but lag compensation would not reach back that far.
const JITTER_BUFFER_S_MAX: f64 = 0.07;
const MARGIN_S: f64 = 0.015;
/// The playhead closes a gap in about this long, while running no more than [`SLEW_MAX`] fast or slow.
const SLEW_S: f64 = 0.4;
const SLEW_MAX: f64 = 0.25;
/// A longer gap is jumped.
const JUMP_S: f64 = 0.7;

/// The two frames that the playhead lies between.
#[derive(Debug, Clone, Copy)]
pub struct Between<'a> {
    /// The newest that it has reached.
    pub before: &'a Frame,
    /// The next, or the same if none has come.
    pub after: &'a Frame,
    /// From 0 at `before` to 1 at `after`.
    pub share: f64,
}

impl Between<'_> {
    /// The room tick that is shown. Rounded, it is what an input gives as its seen tick.
    pub fn tick(&self) -> f64 {
        f64::from(self.before.tick) + f64::from(self.after.tick - self.before.tick) * self.share
    }
}

/// The playhead of one session. It starts over with each stay.
#[derive(Debug, Default)]
pub struct Timeline {
    stay: u64,
    tick: f64,
    ticks_per_second: f64,
    advanced_at: Option<Instant>,
    /// Oldest first. The playhead has reached only the first.
    frames: VecDeque<Frame>,
    /// For each recent snapshot, the tick that it would show by now if it had run on.
    clocks: VecDeque<f64>,
}

impl Timeline {
    /// Takes the room's newest frame, and moves the playhead. Call it after each `receive`.
    pub fn advance(&mut self, now: Instant, room: Option<&Room>) {
        let Some((room, newest)) = room.and_then(|room| Some((room, room.frame()?))) else {
            return *self = Self::default();
        };
        if self.stay != room.stay() {
            *self = Self { stay: room.stay(), tick: newest.tick.into(), ..Self::default() };
        }
        let rate = room.ticks_per_second();
        if std::mem::replace(&mut self.ticks_per_second, rate) != rate {
            self.clocks.clear();
        }
        let step = self.advanced_at.replace(now).map_or(0.0, |then| now.duration_since(then).as_secs_f64()) * rate;
        self.clocks.iter_mut().for_each(|clock| *clock += step);
        if self.frames.back().is_none_or(|last| last.tick < newest.tick) {
            self.frames.push_back(newest.clone());
            self.clocks.push_back(newest.tick.into());
            self.clocks.drain(..self.clocks.len().saturating_sub(HISTORY_MAX));
        }

        self.tick += step;
        if rate == 0.0 {
            self.tick = newest.tick.into();
        } else if let Some(target) = self.target(rate / f64::from(room.entered().tick_rate)) {
            let gap = target - self.tick;
            let slew = (gap / rate / SLEW_S).clamp(-SLEW_MAX, SLEW_MAX);
            self.tick += if gap.abs() > JUMP_S * rate { gap } else { step * slew };
        }
        let is_passed = |frames: &VecDeque<Frame>| frames.get(1).is_some_and(|next| f64::from(next.tick) <= self.tick);
        while self.frames.len() > HISTORY_MAX || is_passed(&self.frames) {
            self.frames.pop_front();
        }
    }

    /// What to draw. `None` without a frame. It never runs past the newest snapshot.
    pub fn between(&self) -> Option<Between<'_>> {
        let before = self.frames.front()?;
        let Some(after) = self.frames.get(1) else { return Some(Between { before, after: before, share: 0.0 }) };
        let share = (self.tick - f64::from(before.tick)) / f64::from(after.tick - before.tick);
        Some(Between { before, after, share: share.clamp(0.0, 1.0) })
    }

    /// Where the playhead should be.
    fn target(&self, speed: f64) -> Option<f64> {
        let mut clocks = Vec::from_iter(self.clocks.iter().copied());
        clocks.sort_by(|a, b| b.total_cmp(a));
        let usual = clocks.get((clocks.len() as f64 * ON_TIME_SHARE) as usize)?;
        let buffered = usual.max(clocks[0] - JITTER_BUFFER_S_MAX * self.ticks_per_second);
        Some(buffered - speed.max(1.0) - MARGIN_S * self.ticks_per_second)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::script::{entered, online, snapshot, tank};

    #[test]
    fn the_playhead_moves_evenly_behind_uneven_snapshots_and_starts_over_with_a_stay() {
        let (mut session, mut timeline, start) = (online(), Timeline::default(), Instant::now());
        session.receive_envelope(entered(5, 0, ()));
        let mut shown = Vec::new();
        // Three draws a tick. Every third snapshot comes two draws late.
        for draw in 6..600 {
            let tick: u32 = draw / 3;
            if draw % 3 == if tick.is_multiple_of(3) { 2 } else { 0 } {
                session.receive_snapshot(&snapshot(tick, &tank(0))).unwrap();
            }
            timeline.advance(start + Duration::from_secs(draw.into()) / 90, session.room());
            shown.push(timeline.between().unwrap().tick());
        }
        assert!(shown[300..].windows(2).all(|pair| (pair[1] - pair[0] - 1.0 / 3.0).abs() < 0.01), "{shown:?}");
        assert!((197.0..198.0).contains(shown.last().unwrap()), "{shown:?}");

        session.receive_envelope(entered(5, 0, ()));
        session.receive_snapshot(&snapshot(20, &tank(0))).unwrap();
        timeline.advance(start + Duration::from_secs(7), session.room());
        assert_eq!(timeline.between().unwrap().tick(), 20.0);
    }
}
