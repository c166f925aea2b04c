//! The console's calls under `server/`, which concern every player.

use pulsegate_shared::protocol::Refusal;
use serde::Deserialize;
use serde_json::Value;

use super::console::{done, no_such_call, read, words};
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

impl Section for Server {
    fn call(&mut self, name: &str, body: &str) -> Result<Value, Refusal> {
        match name {
            "announce" => {
                let Announcement { text } = read(body)?;
                let text = if text.is_empty() { text } else { words("text", &text)? };
                self.0.act(move |host, _| host.announce(&text))?;
            }
            "drain" => {
                let reason = words("reason", &read::<Drain>(body)?.reason)?;
                self.0.act(move |host, _| host.drain(&reason))?;
            }
            _ => return Err(no_such_call()),
        }
        Ok(done())
    }
}
