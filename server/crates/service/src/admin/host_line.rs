//! The way from other threads to the host.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use pulsegate_base::stream::Sends;
use pulsegate_host::host::Host;
use pulsegate_wire::protocol::Refusal;

pub const ANSWER_WAIT: Duration = Duration::from_secs(5);

/// Something for the host to do before its next step. It delays that tick, so it must be brief.
pub type Task = Box<dyn FnOnce(&mut Host, &mut Sends) + Send>;

/// Queues tasks for the tick's thread, which alone may touch the host.
#[derive(Clone)]
pub struct HostLine(Sender<Task>);

impl HostLine {
    /// Gives the line and its other end, whose tasks the host's owner runs before each step.
    pub fn open() -> (Self, Receiver<Task>) {
        let (line, tasks) = channel();
        (Self(line), tasks)
    }

    /// Queues a task and does not wait. If the host has stopped, it never runs.
    pub fn tell(&self, task: impl FnOnce(&mut Host, &mut Sends) + Send + 'static) {
        _ = self.0.send(Box::new(task));
    }

    /// Waits for the next tick.
    pub fn ask<T: Send + 'static>(&self, look: impl FnOnce(&Host) -> T + Send + 'static) -> Result<T, Refusal> {
        self.act(|host, _| look(host))
    }

    /// Waits for the next tick. If that is refused, `work` never runs.
    pub fn act<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Host, &mut Sends) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let ((answer, answered), claimed) = (channel(), Arc::new(AtomicBool::new(false)));
        let claimed_by_host = claimed.clone();
        self.tell(move |host, sends| {
            if !claimed_by_host.swap(true, Ordering::Relaxed) {
                _ = answer.send(work(host, sends));
            }
        });
        let late = || claimed.swap(true, Ordering::Relaxed).then(|| answered.recv().ok()).flatten();
        answered.recv_timeout(ANSWER_WAIT).ok().or_else(late).ok_or_else(ticks_have_stopped)
    }
}

pub fn ticks_have_stopped() -> Refusal {
    Refusal::new(Refusal::UNAVAILABLE, "Ticks have stopped.")
}
