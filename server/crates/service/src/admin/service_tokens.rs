//! Tokens for a studio's backends. Each has a name and the calls that it may make, and only its hash is kept.

use std::sync::{Arc, Mutex};

use pulsegate_base::secret::Secret;
use pulsegate_gateway::gateway::http::Role;
use pulsegate_meta::{ServiceToken, Tx};
use pulsegate_wire::protocol::Refusal;
use rand::RngExt;
use ring::digest::{SHA256, digest};
use serde::Deserialize;
use serde_json::{Value, json};

use super::calls::{act, look};
use super::console::{done, read};
use super::outside::Named;
use super::{MetaLine, Section};

const SCOPES_MAX: usize = 64;
/// No scope reaches these, or a token could make itself a stronger one.
const SECTION: &str = "tokens";

/// The database's tokens, in memory, so that checking one waits for nothing.
#[derive(Clone)]
pub struct ServiceTokens {
    line: MetaLine,
    known: Arc<Mutex<Vec<ServiceToken>>>,
    /// The calls that a scope can name.
    paths: Arc<[String]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Create {
    name: String,
    scopes: Vec<String>,
}

pub fn covers(scope: &str, path: &str) -> bool {
    let section = path.split_once('/').map(|(section, _)| section);
    section != Some(SECTION) && (scope == path || scope.strip_suffix("/*").is_some_and(|whole| Some(whole) == section))
}

impl ServiceTokens {
    pub fn open(line: &MetaLine, sections: &[Section]) -> Result<Self, Refusal> {
        let paths = sections.iter().flat_map(|it| it.calls.iter().map(|(call, _)| format!("{}/{call}", it.name)));
        let known = Arc::new(line.read(|tx| tx.service_tokens())?.into());
        Ok(Self { line: line.clone(), known, paths: paths.collect() })
    }

    /// Hashes are compared, so that the time it takes tells nothing of a token.
    pub fn find(&self, token: &str) -> Option<ServiceToken> {
        let hash = digest(&SHA256, &hex::decode(token).ok()?);
        self.known.lock().unwrap().iter().find(|known| known.hash == hash.as_ref()).cloned()
    }

    pub fn section(self) -> Section {
        let calls = vec![
            look("list", |it: &mut Self, _| Ok(json!({ "tokens": *it.known.lock().unwrap() }))),
            act("create", |it: &mut Self, body| it.create(read(body)?)),
            act("revoke", |it: &mut Self, body| {
                let Named { name } = read(body)?;
                it.change(move |tx| tx.remove_service_token(&name)).map(|()| done())
            }),
        ];
        Section::new(SECTION, Role::Operator, self, calls)
    }

    fn create(&self, Create { name, scopes }: Create) -> Result<Value, Refusal> {
        if !(1..=SCOPES_MAX).contains(&scopes.len()) {
            return Err(Refusal::new(Refusal::MALFORMED, format!("A token has 1 to {SCOPES_MAX} scopes.")));
        }
        if let Some(scope) = scopes.iter().find(|scope| !self.paths.iter().any(|path| covers(scope, path))) {
            let reason =
                format!("`{scope:.80}` covers no call that a service may make. Try `players/grant` or `feed/*`.");
            return Err(Refusal::new(Refusal::MALFORMED, reason));
        }
        let token: Secret = rand::rng().random();
        self.change(move |tx| tx.add_service_token(&name, digest(&SHA256, &token).as_ref(), &scopes))?;
        Ok(json!({ "token": hex::encode(token) }))
    }

    fn change(&self, work: impl FnOnce(&mut Tx) -> Result<(), Refusal> + Send + 'static) -> Result<(), Refusal> {
        let all = self.line.change(|tx| work(tx).and_then(|()| tx.service_tokens()))?;
        *self.known.lock().unwrap() = all;
        Ok(())
    }
}
