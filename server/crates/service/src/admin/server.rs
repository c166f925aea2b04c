//! The console's calls under `server/`, which concern every player.

use pulsegate_gateway::gateway::http::Role;
use pulsegate_wire::protocol::Refusal;
use serde::Deserialize;
use serde_json::Value;

use super::calls::act;
use super::console::{done, read, words};
use super::{HostLine, Section};

pub struct Server(pub HostLine);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Announcement {
    /// An empty one takes the last off the screens.
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Drain {
    reason: String,
}

impl Server {
    pub fn section(self) -> Section {
        let calls = vec![
            act("announce", |it: &mut Self, body| it.announce(read(body)?)),
            act("drain", |it: &mut Self, body| it.drain(read(body)?)),
        ];
        Section::new("server", Role::Operator, self, calls)
    }

    fn announce(&self, Announcement { text }: Announcement) -> Result<Value, Refusal> {
        let text = if text.is_empty() { text } else { words("text", &text)? };
        self.0.act(move |host, _| host.announce(&text)).map(|()| done())
    }

    fn drain(&self, Drain { reason }: Drain) -> Result<Value, Refusal> {
        let reason = words("reason", &reason)?;
        self.0.act(move |host, _| host.drain(&reason)).map(|()| done())
    }
}
