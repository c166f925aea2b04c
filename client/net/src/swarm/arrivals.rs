//! Signs the swarm's players in as guests, a few at a time, while those who have arrived play.

use std::ops::Range;
use std::time::{Duration, Instant};

use pulsegate_wire::protocol::Refusal;

use super::{Plan, SwarmError};
use crate::net::Call;
use crate::{Client, Server};

/// Few enough that a resume does not wait long behind them.
const SIGN_INS_AT_ONCE_MAX: usize = 32;
const RETRY_WAIT: Duration = Duration::from_millis(500);

pub(super) struct Arrivals<'a> {
    server: &'a Server,
    plan: &'a Plan,
    not_begun: Range<usize>,
    to_retry: Vec<usize>,
    under_way: Vec<(usize, Call<Result<Client, Refusal>>)>,
    /// A server that has answered before is taken to be restarting, and any other not to be there.
    has_answered: bool,
    paused_until: Instant,
}

impl<'a> Arrivals<'a> {
    pub fn new(server: &'a Server, plan: &'a Plan) -> Self {
        Self {
            server,
            plan,
            not_begun: 0..plan.players,
            to_retry: Vec::new(),
            under_way: Vec::new(),
            has_answered: false,
            paused_until: Instant::now(),
        }
    }

    /// A player who has signed in since the last call, with their index. Never blocks.
    pub fn next(&mut self) -> Result<Option<(usize, Client)>, SwarmError> {
        while self.under_way.len() < SIGN_INS_AT_ONCE_MAX
            && Instant::now() >= self.paused_until
            && let Some(index) = self.to_retry.pop().or_else(|| self.not_begun.next())
        {
            let options = self.plan.options_of(index);
            self.under_way.push((index, self.server.in_background(move |server| Client::guest(server, options))));
        }
        let answered = self.under_way.iter().enumerate().find_map(|(at, (_, call))| Some((at, call.take()?)));
        let Some((at, answer)) = answered else { return Ok(None) };
        let (index, _) = self.under_way.swap_remove(at);
        match answer {
            Ok(client) => {
                self.has_answered = true;
                Ok(Some((index, client)))
            }
            Err(refusal) if refusal.code == Refusal::UNAVAILABLE && self.has_answered => {
                self.to_retry.push(index);
                self.paused_until = Instant::now() + RETRY_WAIT;
                Ok(None)
            }
            Err(refusal) => Err(SwarmError::SignIn(refusal)),
        }
    }
}
