//! The way from other threads to the host.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use pulsegate_shared::protocol::Refusal;

use crate::host::Host;
use crate::stream::Sends;

const ANSWER_WAIT: Duration = Duration::from_secs(2);

/// Something for the host to do before its next step. It delays that tick, so it must be brief.
pub type Task = Box<dyn FnOnce(&mut Host, &mut Sends) + Send>;

#[derive(Clone)]
pub struct HostLine(Sender<Task>);

impl HostLine {
    pub fn open() -> (Self, Receiver<Task>) {
        let (line, tasks) = channel();
        (Self(line), tasks)
    }

    pub fn tell(&self, task: impl FnOnce(&mut Host, &mut Sends) + Send + 'static) {
        _ = self.0.send(Box::new(task));
    }

    /// Waits for the next tick.
    pub fn ask<T: Send + 'static>(&self, look: impl FnOnce(&Host) -> T + Send + 'static) -> Result<T, Refusal> {
        let (answer, answered) = channel();
        self.tell(move |host, _| _ = answer.send(look(host)));
        answered.recv_timeout(ANSWER_WAIT).map_err(|_| Refusal::new(Refusal::UNAVAILABLE, "Ticks have stopped."))
    }
}
