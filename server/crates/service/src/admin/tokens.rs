//! A token for each role, each in a file of the state folder. Also the console's call that replaces one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Context;
use pulsegate_base::secret;
use pulsegate_gateway::gateway::http::Role;
use pulsegate_wire::protocol::Refusal;
use ring::digest::{Digest, SHA256, digest};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Section;
use super::calls::act;
use super::console::{failed, read};

#[derive(Clone)]
pub struct Tokens {
    state: PathBuf,
    /// Hashes are compared, so that the time it takes tells nothing of a token.
    hashes: Arc<Mutex<Vec<(Role, Digest)>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rotation {
    role: Role,
}

impl Tokens {
    /// Makes those that the folder lacks.
    pub fn open(state: &Path) -> anyhow::Result<Self> {
        // The weakest first, so that a token that someone has copied into two files has the lesser rights.
        let hashes = [Role::Metrics, Role::Designer, Role::Operator].into_iter().map(|role| {
            let path = file(state, role)?;
            let token = secret::read_or_create(&path).with_context(|| format!("the token {}", path.display()))?;
            Ok((role, digest(&SHA256, &token)))
        });
        let hashes = Arc::new(Mutex::new(hashes.collect::<anyhow::Result<_>>()?));
        let path = file(state, Role::Operator)?;
        tracing::info!("to get into the console, open /console and paste the token from {}", path.display());
        Ok(Self { state: state.into(), hashes })
    }

    pub fn role_of(&self, token: &str) -> Option<Role> {
        let hash = digest(&SHA256, &hex::decode(token).ok()?);
        self.hashes.lock().unwrap().iter().find(|(_, known)| known.as_ref() == hash.as_ref()).map(|(role, _)| *role)
    }

    fn rotate(&self, Rotation { role }: Rotation) -> Result<Value, Refusal> {
        let path = file(&self.state, role)?;
        let token = secret::replace(&path).map_err(|why| failed(format!("Cannot write {}: {why}", path.display())))?;
        for (_, hash) in self.hashes.lock().unwrap().iter_mut().filter(|(held_by, _)| *held_by == role) {
            *hash = digest(&SHA256, &token);
        }
        Ok(json!({ "token": hex::encode(token) }))
    }

    pub fn section(self) -> Section {
        let calls = vec![act("rotate", |it: &mut Self, body| it.rotate(read(body)?))];
        Section::new("tokens", Role::Operator, self, calls)
    }
}

fn file(state: &Path, role: Role) -> Result<PathBuf, Refusal> {
    Ok(state.join(match role {
        Role::Operator => "admin-token",
        Role::Designer => "designer-token",
        Role::Metrics => "metrics-token",
        Role::Service => return Err(failed("To replace a service token, create another and revoke it.")),
    }))
}
