//! The input frames that wait for a pulse, in one buffer and in order of arrival.

use pulsegate_base::stream::{Conn, Pulse};

use super::limits::WAITING_INPUT_FRAMES_MAX;

#[derive(Default)]
pub(super) struct WaitingInputs {
    frames: Pulse,
    /// By connection.
    counts: Vec<Count>,
}

/// A connection's frames in the buffer. The discarded ones come first.
#[derive(Clone, Copy, Default)]
struct Count {
    discarded: u32,
    wanted: u32,
}

impl WaitingInputs {
    /// Says how many older frames had to give way.
    pub fn add(&mut self, frames: &Pulse) -> usize {
        let mut stale = 0;
        for (conn, _) in frames.raw_items() {
            let count = self.count(conn);
            if count.wanted < WAITING_INPUT_FRAMES_MAX {
                count.wanted += 1;
            } else {
                count.discarded += 1;
                stale += 1;
            }
        }
        self.frames.0.extend_from_slice(&frames.0);
        stale
    }

    pub fn discard(&mut self, conn: Conn) {
        let count = self.count(conn);
        count.discarded += std::mem::take(&mut count.wanted);
    }

    /// Frees what has been discarded.
    pub fn tidy(&mut self) {
        self.fill(&mut Pulse::default(), 0, |_| true);
    }

    /// Moves the oldest frames into the pulse until it has `bytes_max`. Those of unknown connections are dropped.
    pub fn fill(&mut self, pulse: &mut Pulse, mut bytes_max: usize, is_known: impl Fn(Conn) -> bool) {
        let mut left_out = Vec::new();
        for (conn, item) in self.frames.raw_items() {
            let count = &mut self.counts[usize::from(conn)];
            if count.discarded > 0 {
                count.discarded -= 1;
            } else if pulse.0.len() + item.len() > bytes_max {
                // No later frame may overtake this one.
                bytes_max = 0;
                left_out.extend_from_slice(item);
            } else {
                count.wanted -= 1;
                if is_known(conn) {
                    pulse.0.extend_from_slice(item);
                }
            }
        }
        self.frames.0.clone_from(&left_out);
    }

    #[inline]
    fn count(&mut self, conn: Conn) -> &mut Count {
        if self.counts.len() <= conn.into() {
            self.counts.resize(usize::from(conn) + 1, Count::default());
        }
        &mut self.counts[usize::from(conn)]
    }
}
