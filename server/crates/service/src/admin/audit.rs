//! The audit log: an action is written down before it is carried out. Also the console's call that reads it.

use std::net::IpAddr;

use pulsegate_base::clock::unix_ms;
use pulsegate_gateway::gateway::http::Role;
use pulsegate_meta::Endpoint;
use pulsegate_store::store::{Act, AuditFilter, StoreThread};
use pulsegate_wire::protocol::Refusal;
use serde_json::{Value, json};

use super::Section;
use super::calls::look;
use super::console::read;
use super::store_line::ask;

const DETAILS_BYTES_MAX: usize = 4096;
const OUTCOME_CHARS_MAX: usize = 300;
const ENTRIES_MAX: usize = 100;
pub const DONE: &str = "done";
/// A field with one of these in its name is left out.
const SECRET_FIELDS: [&str; 4] = ["password", "token", "secret", "headers"];

#[derive(Clone)]
pub struct Audit(pub StoreThread);

/// `body` is what the actor sent.
pub fn act(actor: &str, address: Option<IpAddr>, action: &str, body: &str) -> Act {
    let mut details = serde_json::from_str::<Value>(body).unwrap_or_default();
    if let Value::Object(fields) = &mut details {
        fields.retain(|name, _| !SECRET_FIELDS.iter().any(|secret| name.contains(secret)));
        if let Some(Value::String(url)) = fields.get_mut("url") {
            *url = Endpoint::origin_of(url);
        }
    }
    let account = details["account"].as_u64().and_then(|account| account.try_into().ok());
    for depth in (0..5).rev() {
        if details.to_string().len() > DETAILS_BYTES_MAX {
            abridge(&mut details, depth);
        }
    }
    let address = address.map(|address| address.to_string());
    let unix_s = (unix_ms() / 1000) as i64;
    Act { unix_s, actor: actor.into(), address, action: action.into(), account, details, outcome: None }
}

/// Leaves out what is large from `depth` on down, so that a whole map's edit still names its table and row.
fn abridge(value: &mut Value, depth: u32) {
    match value {
        Value::Object(fields) if depth > 0 => fields.values_mut().for_each(|field| abridge(field, depth - 1)),
        _ if value.to_string().len() > DETAILS_BYTES_MAX / 16 => *value = "…".into(),
        _ => {}
    }
}

impl Audit {
    pub fn section(self) -> Section {
        let calls = vec![look("list", |it: &mut Self, body| it.list(read(body)?))];
        Section::new("audit", Role::Operator, self, calls)
    }

    /// What cannot be written down is not done.
    pub fn around(&self, act: Act, work: impl FnOnce() -> Result<Value, Refusal>) -> Result<Value, Refusal> {
        let (begun, now) = (act.clone(), self.0.now());
        let id = ask(&self.0, move |store| store.record_act(&begun, now))?;
        let result = work();
        let outcome: String = match &result {
            Ok(answer) if answer["ok"] == false => "The data has faults, or has changed meanwhile.".into(),
            Ok(_) => DONE.into(),
            Err(refusal) => refusal.reason.chars().take(OUTCOME_CHARS_MAX).collect(),
        };
        log(&act, &outcome);
        // The action stands all the same, and the store's health says why its entry has no outcome.
        _ = ask(&self.0, move |store| store.record_outcome(id, &outcome));
        result
    }

    /// For what has happened already. Never waits.
    pub fn note(&self, act: Act, outcome: &str) {
        log(&act, outcome);
        let (act, now) = (Act { outcome: Some(outcome.into()), ..act }, self.0.now());
        _ = self.0.submit_grouped(move |store| store.record_act(&act, now), drop);
    }

    fn list(&self, filter: AuditFilter) -> Result<Value, Refusal> {
        let mut entries = ask(&self.0, move |store| store.audit(filter, ENTRIES_MAX as u32 + 1))?;
        let more = entries.len() > ENTRIES_MAX;
        entries.truncate(ENTRIES_MAX);
        Ok(json!({ "entries": entries, "more": more }))
    }
}

fn log(Act { actor, address, action, details, .. }: &Act, outcome: &str) {
    tracing::info!(target: "pulsegate::admin::audit", actor, address, action, %details, outcome, "audit");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_small_names_its_subject_and_holds_no_secret() {
        let details = |body: Value| act("operator", None, "", &body.to_string()).details;
        let edit =
            |grid: &str| json!({ "table": "maps", "edit": { "id": "open", "fields": { "grid": grid, "seats": 4 } } });
        assert_eq!(details(edit(&"#".repeat(100_000))), edit("…"));
        assert_eq!(details((0..5000).map(|key| (key.to_string(), key)).collect()), "…");
        assert_eq!(details(json!({ "account": 7, "new_password": "hunter22" })), json!({ "account": 7 }));
        let endpoint = json!({ "url": "https://a:b@shop.test:8/key?key", "headers": { "a": "key" }, "secret": "key" });
        assert_eq!(details(endpoint), json!({ "url": "https://shop.test:8" }));
    }
}
