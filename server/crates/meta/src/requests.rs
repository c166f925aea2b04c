//! Clients' requests. Each answer is stored with the changes that it confirms, so a repeat is answered and not
//! carried out, whatever has crashed in between.

use std::sync::Arc;

use pulsegate_base::clock::Now;
use pulsegate_store::store::{Sql, Store, StoreError};
use pulsegate_wire::protocol::{
    AccountId, Command, Envelope, Header, MESSAGE_BYTES_MAX, REQUESTS_IN_FLIGHT_MAX, Refusal, decode,
};
use pulsegate_wire::schema::Message;
use rusqlite::params;

use crate::limits::{KEPT_ANSWER_BYTES_MAX, at_most};
use crate::{Meta, MetaGame, Tx};

/// Takes a request's envelope, and gives its answer's.
pub(crate) type RequestHandler = Arc<dyn Fn(&mut Tx, AccountId, &[u8]) -> Result<Vec<u8>, Refusal> + Send + Sync>;

/// A request to area 0 for which [`Meta::handles`] holds.
#[derive(Debug, Clone)]
pub struct ClientRequest {
    /// Who has sent it.
    pub account: AccountId,
    /// The session within which its `id` counts.
    pub session: u32,
    /// In MessagePack. Its header can be read, and has an `id`.
    pub envelope: Vec<u8>,
}

impl ClientRequest {
    /// Its module, command and number.
    pub fn header(&self) -> Header<'_> {
        decode(&self.envelope).expect("the host has read the header")
    }
}

impl Meta {
    /// Answers each request of type `C` that a client sends to area 0. The handler gets the asker's account, runs at
    /// most once for a request, and is answered only when its changes are on the disk. A refusal or a panic undoes
    /// them all.
    pub fn handle<C: Command>(
        &mut self,
        handler: impl Fn(&mut Tx, AccountId, C) -> Result<C::Reply, Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        let handler = move |tx: &mut Tx, me, envelope: &[u8]| {
            let Envelope { module, area, command, message, id } = decode::<Envelope<C>>(envelope)?;
            let reply = handler(tx, me, message)?;
            Ok(Envelope { module, area, command, message: (), id }.answer(Ok(reply)))
        };
        let replaced = self.requests.entry(C::MODULE).or_default().insert(C::NAME, Arc::new(handler));
        assert!(replaced.is_none(), "{} has two handlers", C::NAME);
        self.declaring().requests.push(Message::request::<C>());
        self
    }

    /// Whether a request to area 0 is the meta game's, and not the lobby's.
    pub fn handles(&self, header: &Header) -> bool {
        self.handler(header).is_some()
    }

    fn handler(&self, header: &Header) -> Option<&RequestHandler> {
        self.requests.get(&header.module)?.get(&*header.command)
    }
}

impl MetaGame {
    /// Carries out a request, unless that has been done. Gives the answer's envelope, and the refusal if it is a new one.
    pub fn answer_request(&self, store: &mut Store, now: Now, request: &ClientRequest) -> (Vec<u8>, Option<Refusal>) {
        let header = request.header();
        let outcome = self.transact(store, now, |tx| tx.answer_request(request, &header));
        // A database that takes no writes can still say whether this is a repeat.
        let outcome = outcome.or_else(|error: StoreError| {
            let earlier = self.read(store, now, |tx| tx.earlier_answer(request, &header))?;
            Ok(earlier.and_then(|earlier| Ok((earlier.ok_or(error)?, None))))
        });
        let outcome = outcome.unwrap_or_else(|_: StoreError| Err(outcome_unknown()));
        outcome.unwrap_or_else(|refusal| (header.refuse(refusal.clone()), Some(refusal)))
    }
}

impl Tx<'_> {
    fn answer_request(
        &mut self,
        request: &ClientRequest,
        header: &Header,
    ) -> Result<(Vec<u8>, Option<Refusal>), Refusal> {
        if let Some(answer) = self.earlier_answer(request, header)? {
            return Ok((answer, None));
        }
        let unknown = || Refusal::new(Refusal::UNKNOWN_COMMAND, "This area has no such command.");
        let (handler, rows_before) = (self.meta().handler(header).ok_or_else(unknown)?, self.rows_written());
        self.require(request.account)?;
        let outcome = self.attempt(|tx| {
            let answer = handler(tx, request.account, &request.envelope)?;
            at_most(answer.len(), MESSAGE_BYTES_MAX, "bytes in an answer").map(|()| answer)
        });
        let (answer, refusal) = match outcome {
            // It has only read, so a repeat may just as well read again.
            Ok(answer) if self.rows_written() == rows_before && self.consequences.is_empty() => {
                return Ok((answer, None));
            }
            Ok(answer) => (answer, None),
            Err(refusal) => (header.refuse(refusal.clone()), Some(refusal)),
        };
        let kept = Some(&answer).filter(|answer| answer.len() <= KEPT_ANSWER_BYTES_MAX);
        let sql = "INSERT INTO requests VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT DO UPDATE SET session = ?3, number = ?4, answer = ?5";
        self.sql(|db| db.run(sql, params![request.account, slot(header), request.session, header.id, kept]))?;
        Ok((answer, refusal))
    }

    /// `None` if the request is new.
    fn earlier_answer(&self, request: &ClientRequest, header: &Header) -> Result<Option<Vec<u8>>, Refusal> {
        let sql = "SELECT session, number, answer FROM requests WHERE account = ? AND slot = ?";
        let row: Option<(u32, u32, Option<Vec<u8>>)> =
            self.sql(|db| db.row(sql, [request.account, slot(header)], |row| row.try_into()))?;
        match row {
            Some((session, id, Some(answer))) if (session, id) == (request.session, header.id) => Ok(Some(answer)),
            Some((session, id, _)) if (session, id) >= (request.session, header.id) => Err(outcome_unknown()),
            _ => Ok(None),
        }
    }
}

/// A client sends a request only once those this far behind it are answered.
fn slot(header: &Header) -> u32 {
    header.id % REQUESTS_IN_FLIGHT_MAX as u32
}

fn outcome_unknown() -> Refusal {
    Refusal::new(Refusal::OUTCOME_UNKNOWN, "This request may have come before, and its answer is not known.")
}
