//! A game's calls to outside services. A transaction only writes one down, and a later one gets its outcome.

use std::collections::BTreeMap;
use std::sync::Arc;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use pulsegate_base::http::{BODY_BYTES_MAX, HttpResponse};
use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::Refusal;
use rusqlite::params;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::deliveries::backoff_s;
use super::endpoints::check_headers;
use super::{Json, malformed, read_stored};
use crate::{Meta, Tx};

/// For one endpoint.
const WAITING_CALLS_MAX: u32 = 10_000;
const TARGET_BYTES_MAX: usize = 4096;
const CONTEXT_BYTES_MAX: usize = 4096;
/// They take about two hours.
const USUAL_TRIES: u16 = 20;

type Outcome = Result<HttpResponse, Refusal>;
pub(super) type OnReply = Arc<dyn Fn(&mut Tx, Value, Outcome) -> Result<(), Refusal> + Send + Sync>;

/// A request to an endpoint that the operator has named, for [`Tx::call`].
#[derive(Clone)]
pub struct HttpCall {
    endpoint: String,
    head: Head,
    body: Vec<u8>,
}

/// All of a call but its body, as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Head {
    pub method: String,
    pub path: String,
    pub query: String,
    pub headers: BTreeMap<String, String>,
    tries_max: u16,
    then: Option<(String, Value)>,
}

impl HttpCall {
    /// `method` is `GET`, `POST`, `PUT`, `PATCH` or `DELETE`. `path` is added to the endpoint's address: it is empty, or
    /// begins with `/` and is made of letters, digits and `/-_.~:@`. Players' text belongs in the query or the body.
    pub fn new(method: &str, endpoint: &str, path: &str) -> Self {
        let (method, path, query, headers) = (method.into(), path.into(), String::new(), BTreeMap::new());
        let head = Head { method, path, query, headers, tries_max: USUAL_TRIES, then: None };
        Self { endpoint: endpoint.into(), head, body: Vec::new() }
    }

    /// A `POST` of JSON.
    pub fn post(endpoint: &str, path: &str, body: &impl Serialize) -> Self {
        Self::new("POST", endpoint, path).body("application/json", json!(body).to_string())
    }

    /// Up to 64 KiB.
    pub fn body(self, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self.header("content-type", content_type) }
    }

    /// Adds a parameter to the query, and escapes it.
    pub fn query(mut self, name: &str, value: &str) -> Self {
        const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
        let joint = if self.head.query.is_empty() { "" } else { "&" };
        let [name, value] = [name, value].map(|text| utf8_percent_encode(text, ESCAPED));
        self.head.query += &format!("{joint}{name}={value}");
        self
    }

    /// Sets a header. The endpoint's own headers come before it.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.head.headers.insert(name.to_ascii_lowercase(), value.into());
        self
    }

    /// Gives up after this many tries, and not after 20.
    pub fn tries(mut self, tries_max: u16) -> Self {
        self.head.tries_max = tries_max;
        self
    }

    /// Hands the outcome to the [`Meta::on_reply`] of this name, with `context`: up to 4 KiB of JSON.
    pub fn then(mut self, reply: &str, context: &impl Serialize) -> Self {
        self.head.then = Some((reply.into(), json!(context)));
        self
    }

    fn check(&self) -> Result<(), Refusal> {
        let Head { method, path, query, headers, then, .. } = &self.head;
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-_.~:@".contains(&byte);
        let stays_below = (path.is_empty() || path.starts_with('/')) && !path.split('/').any(|part| part == "..");
        if !["GET", "POST", "PUT", "PATCH", "DELETE"].contains(&method.as_str()) {
            return Err(malformed("A call's method is GET, POST, PUT, PATCH or DELETE."));
        }
        if !stays_below || !path.bytes().all(is_plain) {
            return Err(malformed(
                "A call's path begins with `/`, and has only letters, digits and `/-_.~:@`, and no `..`.",
            ));
        }
        let context_bytes = then.as_ref().map_or(0, |(_, context)| context.to_string().len());
        if path.len() + query.len() > TARGET_BYTES_MAX
            || self.body.len() > BODY_BYTES_MAX
            || context_bytes > CONTEXT_BYTES_MAX
        {
            let reason = format!(
                "A call has at most {TARGET_BYTES_MAX} bytes of path and query, {BODY_BYTES_MAX} of body and {CONTEXT_BYTES_MAX} of context."
            );
            return Err(Refusal::new(Refusal::TOO_BIG, reason));
        }
        check_headers(headers)
    }
}

impl Meta {
    /// Takes the outcome of each [`HttpCall::then`] of this name, once: the service's answer, whatever its status, or
    /// `unavailable` if it has given none. If this refuses or panics, that is undone and counts as a failed try.
    ///
    /// # Panics
    /// If the name has been declared before.
    pub fn on_reply<Context: DeserializeOwned>(
        &mut self,
        name: &'static str,
        take: impl Fn(&mut Tx, Context, Outcome) -> Result<(), Refusal> + Send + Sync + 'static,
    ) {
        let take: OnReply = Arc::new(move |tx, context, outcome| take(tx, read_stored(context)?, outcome));
        assert!(self.outside.replies.insert(name, take).is_none(), "two replies are named {name}");
    }

    fn reply_named(&self, name: &str) -> Result<&OnReply, Refusal> {
        let unknown = || Refusal::new(Refusal::NOT_FOUND, format!("No game here takes the reply {name}."));
        self.outside.replies.get(name).ok_or_else(unknown)
    }
}

impl Tx<'_> {
    /// Has the call made after this transaction is durable, and not at all if it is undone. It is tried again after no
    /// answer, or a status of 408, 429 or 5xx, always with the same `Idempotency-Key`. Refuses with `unavailable` if
    /// the operator has not set the endpoint, or 10,000 calls wait for it.
    pub fn call(&mut self, call: HttpCall) -> Result<(), Refusal> {
        call.check()?;
        let HttpCall { endpoint, head, body } = call;
        head.then.as_ref().map(|(name, _)| self.meta().reply_named(name)).transpose()?;
        let sql = "INSERT INTO calls (endpoint, head, body, due_run) SELECT name, ?2, ?3, ?4 FROM endpoints
                   WHERE name = ?1 AND (SELECT count(*) FROM calls WHERE endpoint = ?1) < ?5";
        let (head, run_s) = (json!(head).to_string(), self.now.run_s);
        let added = self.sql(|db| db.run(sql, params![endpoint, head, body, run_s, WAITING_CALLS_MAX]))? > 0;
        let reason = || format!("The service {endpoint} has not been set up, or is far behind. Try again later.");
        added.then_some(()).ok_or_else(|| Refusal::new(Refusal::UNAVAILABLE, reason()))
    }

    /// Gives why this try has failed, if it has. A call that has had its outcome is left alone.
    pub(super) fn settle_call(&mut self, id: i64, outcome: Outcome) -> Result<Option<String>, Refusal> {
        let sql = "SELECT endpoint, head, tries + 1 FROM calls WHERE id = ?";
        let found: Option<(String, Json<Head>, u32)> = self.sql(|db| db.row(sql, [id], |row| row.try_into()))?;
        let Some((endpoint, Json(head), tries)) = found else { return Ok(None) };
        let is_last = tries >= head.tries_max.into() || endpoint.is_empty();
        let mut failure = match &outcome {
            Ok(HttpResponse { status: status @ (408 | 429 | 500..), .. }) => Some(format!("It answered {status}.")),
            Ok(_) => None,
            Err(refusal) => Some(refusal.reason.clone()),
        };
        if let Some((name, context)) = head.then.filter(|_| failure.is_none() || is_last) {
            let taken = self.attempt(|tx| tx.meta().reply_named(&name)?(tx, context, outcome));
            failure = taken.err().map(|refusal| format!("The game did not take the reply: {refusal}")).or(failure);
        }
        if let Some(why) = failure.as_ref().filter(|_| is_last) {
            tracing::warn!("a call to {endpoint:?} is given up after {tries} tries: {why}");
        }
        let due_run = self.now.run_s + backoff_s(tries);
        self.sql(|db| match failure.is_none() || is_last {
            true => db.run("DELETE FROM calls WHERE id = ?", [id]),
            false => db.run("UPDATE calls SET tries = ?, due_run = ? WHERE id = ?", params![tries, due_run, id]),
        })?;
        Ok(failure)
    }
}
