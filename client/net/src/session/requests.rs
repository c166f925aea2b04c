//! A session's requests: numbered, sent in order, and repeated on a new link until they are answered.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use pulsegate_wire::protocol::{Answer, Command, Envelope, REQUEST_BYTES_MAX, REQUESTS_IN_FLIGHT_MAX, Refusal, decode};

/// How many requests may be unanswered. One more is refused at once.
pub const REQUESTS_WAITING_MAX: usize = 256;

/// The answer's envelope, or why none will come.
type Outcome = Arc<OnceLock<Result<Vec<u8>, Refusal>>>;

/// Where a request's answer arrives. Dropping it does not take the request back.
#[derive(Debug)]
pub struct Asked<C> {
    outcome: Outcome,
    command: PhantomData<C>,
}

impl<C> Asked<C> {
    pub(super) fn new(outcome: Outcome) -> Self {
        Self { outcome, command: PhantomData }
    }

    /// The answer as it came, in MessagePack, or why none will come. `None` until then.
    pub fn envelope(&self) -> Option<&Result<Vec<u8>, Refusal>> {
        self.outcome.get()
    }
}

impl<C: Command> Asked<C> {
    /// `None` until it has come. [`Refusal::OUTCOME_UNKNOWN`] means that the request may have been carried out.
    pub fn answer(&self) -> Option<Result<C::Reply, Refusal>> {
        Some(match self.envelope()? {
            Ok(envelope) => decode::<Envelope<Answer<C::Reply>>>(envelope).and_then(|answer| answer.message.into()),
            Err(refusal) => Err(refusal.clone()),
        })
    }
}

#[derive(Debug)]
struct Request {
    id: u32,
    envelope: Vec<u8>,
    outcome: Outcome,
}

#[derive(Debug, Default)]
pub(super) struct Requests {
    /// In order of id.
    unanswered: VecDeque<Request>,
    last_id: u32,
    /// The last id sent since the latest welcome, and the last ever sent.
    sent_lately: u32,
    sent_ever: u32,
    closed: Option<Refusal>,
}

impl Requests {
    pub fn len(&self) -> usize {
        self.unanswered.len()
    }

    pub fn add(&mut self, encode: impl FnOnce(u32) -> Vec<u8>) -> Outcome {
        let id = self.last_id + 1;
        let envelope = encode(id);
        let refusal = if let Some(why) = &self.closed {
            why.clone()
        } else if envelope.len() > REQUEST_BYTES_MAX {
            Refusal::new(Refusal::TOO_BIG, format!("A request may be at most {REQUEST_BYTES_MAX} bytes long."))
        } else if self.len() == REQUESTS_WAITING_MAX {
            Refusal::new(Refusal::TOO_FAST, format!("{REQUESTS_WAITING_MAX} requests are waiting already."))
        } else {
            self.last_id = id;
            return self
                .unanswered
                .push_back_mut(Request { id, envelope, outcome: Outcome::default() })
                .outcome
                .clone();
        };
        Arc::new(Err(refusal).into())
    }

    pub fn next_to_send(&mut self) -> Option<Vec<u8>> {
        let window_end = self.unanswered.front()?.id + REQUESTS_IN_FLIGHT_MAX as u32;
        let next =
            self.unanswered.iter().find(|next| next.id > self.sent_lately).filter(|next| next.id < window_end)?;
        self.sent_lately = next.id;
        self.sent_ever = self.sent_ever.max(next.id);
        Some(next.envelope.clone())
    }

    /// A request that was sent twice may be answered twice.
    pub fn settle(&mut self, id: u32, answer: Vec<u8>) {
        let position = self.unanswered.iter().position(|request| request.id == id);
        if let Some(request) = position.and_then(|position| self.unanswered.remove(position)) {
            request.outcome.get_or_init(|| Ok(answer));
        }
    }

    /// After a welcome. A server that has forgotten the session would carry out a repeated request again.
    pub fn start_over(&mut self, resumed: bool) {
        self.sent_lately = 0;
        if !resumed {
            self.give_up_on_sent();
        }
    }

    pub fn close(&mut self, why: Refusal) {
        self.abandon(&why);
        self.closed = Some(why);
    }

    /// Those that were never sent are refused with `why`. Later ones are numbered on from them.
    pub fn abandon(&mut self, why: &Refusal) {
        self.give_up_on_sent();
        for request in self.unanswered.drain(..) {
            request.outcome.get_or_init(|| Err(why.clone()));
        }
    }

    fn give_up_on_sent(&mut self) {
        while let Some(request) = self.unanswered.pop_front_if(|request| request.id <= self.sent_ever) {
            let reason = "The connection was lost before the server answered.";
            request.outcome.get_or_init(|| Err(Refusal::new(Refusal::OUTCOME_UNKNOWN, reason)));
        }
    }
}
