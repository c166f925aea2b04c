//! Long work in turns of a counted size. The work is an `async` function only so that it can stop and go on: nothing
//! wakes it, and it waits for nothing.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// Counts the steps of some work. A step is about as much as reading a layer at one place.
pub struct Pace {
    steps_per_turn: u64,
    spent: u64,
}

impl Pace {
    /// Ends each turn once it has had this many steps.
    pub fn new(steps_per_turn: u64) -> Self {
        Self { steps_per_turn, spent: 0 }
    }

    /// Ends the turn first, if that has had its steps.
    pub async fn spend(&mut self, steps: u64) {
        let mut rests = self.spent >= self.steps_per_turn;
        self.spent = steps + if rests { 0 } else { self.spent };
        poll_fn(|_| if std::mem::take(&mut rests) { Poll::Pending } else { Poll::Ready(()) }).await;
    }
}

/// Gives the outcome, if this turn has reached it.
pub fn take_turn<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => Some(outcome),
        Poll::Pending => None,
    }
}

/// Does all of the work in one turn, and gives its outcome.
pub fn at_once<T>(work: impl AsyncFnOnce(&mut Pace) -> T) -> T {
    let mut pace = Pace::new(u64::MAX);
    take_turn(std::pin::pin!(work(&mut pace))).expect("a turn without end")
}
