//! One player's inputs on their way into a room: each applied once, in order, and no faster than the room ticks.

use std::collections::VecDeque;

use pulsegate_wire::bytes::Malformed;
use pulsegate_wire::inputs::{INPUTS_PER_FRAME_MAX, Input, Packed};
use pulsegate_wire::protocol::UnitId;
use pulsegate_world::world::Item;

/// A tick without an input lets a later one take two. At most this many are owed.
const CREDIT_MAX: u32 = 4;
const PER_TICK_MAX: u32 = 3;
/// More waiting inputs than this are skipped, oldest first.
const BACKLOG_MAX: usize = 2;
/// A backlog that lasts this long is not jitter, and would be lag for good.
const BACKLOG_TICKS_MAX: u32 = 30;

#[derive(Debug, Default)]
pub struct InputQueue {
    waiting: VecDeque<Input<Packed>>,
    controls_max: Packed,
    newest: u32,
    applied: u32,
    credit: u32,
    backlog_ticks: u32,
}

impl InputQueue {
    /// For a mode whose controls have 1 to 128 `bits`.
    pub fn after(last_input: u32, bits: u32) -> Self {
        let controls_max = Packed::MAX >> (Packed::BITS - bits);
        Self { newest: last_input, applied: last_input, controls_max, ..Self::default() }
    }

    /// Stops at an input with more bits than the mode's, so that none can swell the journal.
    #[inline]
    pub fn receive(&mut self, inputs: &[Input<Packed>]) -> Result<(), Malformed> {
        for input in inputs {
            if input.number > self.newest {
                if input.controls > self.controls_max {
                    return Err(Malformed("controls"));
                }
                self.newest = input.number;
                if self.waiting.len() == INPUTS_PER_FRAME_MAX {
                    self.waiting.pop_front();
                }
                self.waiting.push_back(*input);
            }
        }
        Ok(())
    }

    /// Appends the seat's items for the room's tick `tick`.
    #[inline]
    pub fn take(&mut self, seat: UnitId, tick: u32, items: &mut Vec<u8>) {
        self.credit = (self.credit + 1).min(CREDIT_MAX);
        let allowed = self.credit.min(PER_TICK_MAX) as usize;
        let kept = allowed + if self.backlog_ticks < BACKLOG_TICKS_MAX { BACKLOG_MAX } else { 0 };
        while self.waiting.len() > kept {
            self.waiting.pop_front();
        }
        for _ in 0..allowed {
            let Some(Input { number, controls, seen_tick }) = self.waiting.pop_front() else { break };
            let skipped = number - std::mem::replace(&mut self.applied, number) - 1;
            let lag = tick.saturating_sub(seen_tick).min(u8::MAX.into()) as u8;
            Item::Input { seat, skipped, controls, lag }.encode(items);
            self.credit -= 1;
        }
        self.backlog_ticks = if self.waiting.is_empty() { 0 } else { self.backlog_ticks + 1 };
    }
}

#[cfg(test)]
mod tests {
    use pulsegate_wire::bytes::Reader;

    use super::*;

    /// Each input's controls are its number, so this gives the numbers that each tick applies.
    fn applied(arrivals: impl IntoIterator<Item = std::ops::RangeInclusive<u32>>) -> Vec<Vec<u32>> {
        let (mut queue, mut last) = (InputQueue::after(0, 32), 0);
        let tick = |numbers: std::ops::RangeInclusive<u32>| {
            let inputs = numbers.map(|number| Input { number, controls: number.into(), seen_tick: 0 });
            queue.receive(&inputs.collect::<Vec<_>>()).unwrap();
            let (mut items, mut numbers) = (Vec::new(), Vec::new());
            queue.take(1, 1, &mut items);
            let mut reader = Reader(&items);
            while let Ok(Item::Input { skipped, controls, .. }) = Item::decode(&mut reader) {
                last += skipped + 1;
                assert_eq!(Packed::from(last), controls, "the room counts to the input's number");
                numbers.push(last);
            }
            numbers
        };
        arrivals.into_iter().map(tick).collect()
    }

    #[test]
    fn repeated_inputs_count_once_and_late_ones_catch_up() {
        assert_eq!(applied([1..=1, 1..=1, 1..=1, 1..=4, 3..=5]), [vec![1], vec![], vec![], vec![2, 3, 4], vec![5]]);
    }

    #[test]
    fn controls_wider_than_the_modes_are_refused() {
        let takes = |bits, controls| InputQueue::after(0, bits).receive(&[Input { number: 1, controls, seen_tick: 0 }]);
        assert!(takes(32, u32::MAX.into()).is_ok() && takes(32, 1 << 32).is_err());
        assert!(takes(5, 31).is_ok() && takes(5, 32).is_err() && takes(128, Packed::MAX).is_ok());
    }

    #[test]
    fn sending_faster_gains_nothing() {
        let ticks = applied((0..100).map(|tick| tick * 8 + 1..=tick * 8 + 8));
        assert!(ticks.iter().all(|numbers| numbers.len() == 1));
    }

    #[test]
    fn a_stall_leaves_no_lasting_lag() {
        let ticks = applied((0..20).map(|_| 0..=0).chain((21..100).map(|newest| newest - 7..=newest)));
        assert_eq!(ticks.last().unwrap(), &[99]);
    }
}
