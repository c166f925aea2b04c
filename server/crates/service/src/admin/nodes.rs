//! The console's calls under `nodes/`, which a cluster's lobby passes on to a room node's own console.

use std::sync::Arc;

use pulsegate_gateway::gateway::http::Role;
use pulsegate_host::cluster::ConsoleLine;
use pulsegate_wire::protocol::Refusal;
use serde_json::{Map, Value};

use super::calls::{act, look};
use super::console::{failed, read};
use super::{HostLine, Section};

const STATUS: &str = "status/now";
const DRAIN: &str = "server/drain";
pub const ENTITIES: &str = "rooms/entities";
/// All that a node answers without a token of its own.
pub const OPEN_TO_LOBBY: [&str; 3] = [STATUS, DRAIN, ENTITIES];

#[derive(Clone)]
pub struct Nodes {
    pub host: HostLine,
    pub line: Arc<dyn ConsoleLine>,
}

impl Nodes {
    pub fn section(self) -> Section {
        let calls = vec![
            look("status", |it: &mut Self, body| it.pass_on(STATUS, read(body)?)),
            act("drain", |it: &mut Self, body| it.pass_on(DRAIN, read(body)?)),
        ];
        Section::new("nodes", Role::Operator, self, calls)
    }

    fn pass_on(&self, path: &str, mut fields: Map<String, Value>) -> Result<Value, Refusal> {
        let Some(Value::String(url)) = fields.remove("node") else {
            return Err(Refusal::new(Refusal::MALFORMED, "`node` is a room node's `url`, as `status/now` lists it."));
        };
        self.call(&url, path, &Value::from(fields).to_string())
    }

    pub fn call(&self, url: &str, path: &str, body: &str) -> Result<Value, Refusal> {
        let nodes = self.host.ask(|host| host.nodes())?.unwrap_or_default();
        let unknown = || Refusal::new(Refusal::NOT_FOUND, "The lobby hears no room node at that address.");
        let node = nodes.iter().find(|node| node.url == url).ok_or_else(unknown)?;
        serde_json::from_str(&self.line.call(node.id, path, body)?).map_err(failed)
    }
}
