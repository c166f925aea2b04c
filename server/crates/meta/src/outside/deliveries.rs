//! What is due to be sent to endpoints, and what its outcome changes. The sending is the caller's, on other threads.
//!
//! Whatever is sent has been committed before, under an id that every repeat carries. So a crash at any point leads to
//! a repeat at worst, which the receiver can tell.

use std::collections::BTreeMap;

use pulsegate_base::http::{HttpResponse, sign};
use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::Refusal;
use rusqlite::{Row, params};
use serde_json::json;

use super::calls::Head;
use super::{Cursor, Endpoint, Json};
use crate::Tx;

const BATCH_EVENTS_MAX: u32 = 500;
/// For one endpoint, beside one batch of events.
const CALLS_IN_FLIGHT_MAX: usize = 8;
const BACKOFF_S_MAX: i64 = 600;
const ORPHANS_PER_ROUND_MAX: u32 = 100;

/// Names a delivery, and is the same in each of its tries.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeliveryId {
    endpoint: String,
    /// `None` for a batch of events.
    call: Option<i64>,
    key: String,
}

/// One signed HTTP request. It may hold secrets, so it has no `Debug`.
#[derive(Clone)]
pub struct Delivery {
    /// For [`Tx::delivered`].
    pub id: DeliveryId,
    /// In capitals.
    pub method: String,
    /// The whole address.
    pub url: String,
    /// As in [`Endpoint`].
    pub fingerprint: Option<String>,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    /// May be empty.
    pub body: Vec<u8>,
}

/// A row of `endpoints`.
struct Receiver {
    name: String,
    endpoint: Endpoint,
    secret: Vec<u8>,
    cursor: Cursor,
    batch: Option<(String, Cursor)>,
    batch_due_run: i64,
}

/// How long to wait after a failed try.
pub(super) fn backoff_s(tries: u32) -> i64 {
    (1 << tries.saturating_sub(1).min(30)).min(BACKOFF_S_MAX)
}

impl Receiver {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            name: row.get("name")?,
            endpoint: row.get::<_, Json<_>>("settings")?.0,
            secret: row.get("secret")?,
            cursor: row.get("cursor")?,
            batch: row.get::<_, Option<_>>("batch_id")?.zip(row.get("batch_end")?),
            batch_due_run: row.get("batch_due_run")?,
        })
    }

    /// A `POST` of JSON to the endpoint's own address, signed as the Standard Webhooks convention has it.
    fn delivery(&self, call: Option<i64>, key: String, body: Vec<u8>, unix_s: i64) -> Delivery {
        let signature = sign(&self.secret, &[format!("{key}.{unix_s}.").as_bytes(), &body].concat());
        let own = self.endpoint.headers.iter().map(|(name, value)| (name.to_ascii_lowercase(), value.clone()));
        let mut headers: BTreeMap<_, _> = own.collect();
        headers.insert("webhook-id".into(), key.clone());
        headers.insert("webhook-timestamp".into(), unix_s.to_string());
        headers.insert("webhook-signature".into(), format!("v1,{signature}"));
        let Endpoint { url, fingerprint, .. } = self.endpoint.clone();
        let id = DeliveryId { endpoint: self.name.clone(), call, key };
        Delivery { id, method: "POST".into(), url, fingerprint, headers, body }
    }

    fn due_batch(&self, tx: &mut Tx) -> Result<Option<Delivery>, Refusal> {
        let end = match &self.batch {
            Some((_, end)) => *end,
            None => tx.sql(Cursor::end)?,
        };
        if self.endpoint.events.is_empty() || self.batch_due_run > tx.now.run_s || end == self.cursor {
            return Ok(None);
        }
        let page = tx.feed_between(self.cursor, end, &self.endpoint.events, BATCH_EVENTS_MAX)?;
        let values = [&page.next.to_string(), &self.name];
        if page.events.is_empty() {
            let sql = "UPDATE endpoints SET cursor = ?, batch_id = NULL, batch_end = NULL WHERE name = ?";
            return tx.sql(|db| db.run(sql, values)).map(|_| None);
        }
        let key = match self.batch.clone().filter(|_| page.next == end) {
            Some((key, _)) => key,
            None => {
                let sql = "UPDATE endpoints SET batch_id = lower(hex(randomblob(16))), batch_end = ? WHERE name = ?
                           RETURNING batch_id";
                tx.sql(|db| db.value(sql, values))?
            }
        };
        let body = json!({ "events": page.events, "next": page.next }).to_string().into_bytes();
        let mut delivery = self.delivery(None, key, body, tx.unix_s());
        delivery.headers.insert("content-type".into(), "application/json".into());
        Ok(Some(delivery))
    }

    fn due_calls(&self, tx: &mut Tx, in_flight: &[i64]) -> Result<Vec<Delivery>, Refusal> {
        let now = tx.now;
        let read = |row: &Row| {
            let (id, key, Json(Head { method, path, query, headers, .. }), body): (_, String, _, _) = row.try_into()?;
            let mut delivery = self.delivery(Some(id), key.clone(), body, now.unix_s);
            for (name, value) in headers.into_iter().chain([("idempotency-key".into(), key)]) {
                delivery.headers.entry(name).or_insert(value);
            }
            Ok(Delivery { method, url: joined(&self.endpoint.url, &path, &query), ..delivery })
        };
        let sql = "SELECT id, key, head, body FROM calls WHERE endpoint = ? AND due_run <= ?
                   AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY due_run, id LIMIT ?";
        let count = CALLS_IN_FLIGHT_MAX.saturating_sub(in_flight.len()) as u32;
        tx.sql(|db| db.rows(sql, params![self.name, now.run_s, json!(in_flight).to_string(), count], read))
    }
}

fn joined(url: &str, path: &str, query: &str) -> String {
    let (base, own_query) = url.split_once('?').unwrap_or((url, ""));
    let base = if path.is_empty() { base } else { base.trim_end_matches('/') };
    let queries: Vec<_> = [own_query, query].into_iter().filter(|query| !query.is_empty()).collect();
    format!("{base}{path}{}{}", if queries.is_empty() { "" } else { "?" }, queries.join("&"))
}

impl Tx<'_> {
    /// For the server, and for tests that play an outside service: what to send once this transaction has been
    /// committed. Those that are `in_flight` are left out.
    pub fn due_deliveries(&mut self, in_flight: &[DeliveryId]) -> Result<Vec<Delivery>, Refusal> {
        let sql = "SELECT id FROM calls WHERE endpoint = '' LIMIT ?";
        for orphan in self.sql(|db| db.rows(sql, [ORPHANS_PER_ROUND_MAX], |row| row.get(0)))? {
            if !in_flight.iter().any(|id| id.call == Some(orphan)) {
                self.settle_call(orphan, Err(Refusal::new(Refusal::UNAVAILABLE, "The endpoint has been removed.")))?;
            }
        }
        let mut due = Vec::new();
        for receiver in self.sql(|db| db.rows("SELECT * FROM endpoints ORDER BY name", [], Receiver::read))? {
            let own: Vec<_> = in_flight.iter().filter(|id| id.endpoint == receiver.name).map(|id| id.call).collect();
            if !own.contains(&None) {
                due.extend(receiver.due_batch(self)?);
            }
            due.extend(receiver.due_calls(self, &Vec::from_iter(own.into_iter().flatten()))?);
        }
        Ok(due)
    }

    /// Takes the outcome of a delivery: its answer, or why there is none. A second success changes nothing.
    pub fn delivered(&mut self, id: &DeliveryId, outcome: Result<HttpResponse, String>) -> Result<(), Refusal> {
        let failure = match id.call {
            Some(call) => self.settle_call(call, outcome.map_err(|why| Refusal::new(Refusal::UNAVAILABLE, why)))?,
            None => self.settle_batch(id, outcome)?,
        };
        let sql = "UPDATE endpoints SET failures = iif(?1 IS NULL, 0, failures + 1), problem = ?1
                   WHERE name = ?2 AND coalesce(?1, problem) NOT NULL RETURNING failures";
        let failures = self.sql(|db| db.row(sql, params![failure, id.endpoint], |row| row.get::<_, u32>(0)))?;
        match (failures, failure) {
            (Some(1), Some(why)) => tracing::warn!("a delivery to the endpoint {} has failed: {why}", id.endpoint),
            (Some(0), _) => tracing::info!("the endpoint {} takes deliveries again", id.endpoint),
            _ => {}
        }
        Ok(())
    }

    fn settle_batch(
        &mut self,
        id: &DeliveryId,
        outcome: Result<HttpResponse, String>,
    ) -> Result<Option<String>, Refusal> {
        let failure = outcome.map_or_else(Some, |it| (!it.is_success()).then(|| format!("It answered {}.", it.status)));
        let run_s = self.now.run_s;
        self.sql(|db| {
            if failure.is_none() {
                let sql = "UPDATE endpoints SET cursor = batch_end, batch_id = NULL, batch_end = NULL, batch_tries = 0
                           WHERE batch_id = ?";
                return db.run(sql, [&id.key]);
            }
            let sql = "SELECT coalesce(max(batch_tries), 0) + 1 FROM endpoints WHERE batch_id = ?";
            let tries = db.value(sql, [&id.key])?;
            let sql = "UPDATE endpoints SET batch_tries = ?, batch_due_run = ? WHERE batch_id = ?";
            db.run(sql, params![tries, run_s + backoff_s(tries), id.key])
        })?;
        Ok(failure)
    }
}
