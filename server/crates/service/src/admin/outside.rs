//! The console's calls on what ties the server to other services: the feed, endpoints and secrets.

use std::collections::BTreeMap;

use pulsegate_gateway::gateway::http::Role;
use pulsegate_meta::{Cursor, Endpoint, EventKind};
use pulsegate_net::is_loopback;
use pulsegate_wire::protocol::Refusal;
use serde::Deserialize;
use serde_json::{Value, json};
use ureq::http::Uri;

use super::calls::act;
use super::console::{done, read};
use super::player_data::{changes, reads};
use super::{MetaLine, Section};
use crate::service::connect;

const URL_BYTES_MAX: usize = 2048;
const USUAL_EVENTS: u32 = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub name: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReadFeed {
    after: Option<Cursor>,
    kinds: Option<Vec<EventKind>>,
    count: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetEndpoint {
    name: String,
    url: String,
    fingerprint: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[serde(default)]
    events: Vec<EventKind>,
    after: Option<Cursor>,
    /// Makes a new signing secret.
    #[serde(default)]
    rotate: bool,
    /// Allows `http://` to another machine.
    #[serde(default)]
    unencrypted: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetSecret {
    name: String,
    secret: String,
}

pub fn sections(line: &MetaLine) -> Vec<Section> {
    let feed = vec![reads("read", |tx, ReadFeed { after, kinds, count }| {
        let kinds = kinds.as_deref().unwrap_or(EventKind::ALL);
        Ok(json!(tx.feed(after.unwrap_or_default(), kinds, count.unwrap_or(USUAL_EVENTS))?))
    })];
    let endpoints = vec![
        reads("list", |tx, _: Value| Ok(json!({ "endpoints": tx.endpoints()? }))),
        act("set", |line: &mut MetaLine, body| set_endpoint(line, read(body)?)),
        changes("retry", |tx, Named { name }| tx.retry_endpoint(&name).map(|()| done())),
        changes("remove", |tx, Named { name }| tx.remove_endpoint(&name).map(|()| done())),
    ];
    let secrets = vec![
        reads("list", |tx, _: Value| Ok(json!({ "names": tx.secret_names()? }))),
        changes("set", |tx, SetSecret { name, secret }| tx.set_secret(&name, &secret).map(|()| done())),
        changes("remove", |tx, Named { name }| tx.remove_secret(&name).map(|()| done())),
    ];
    let all = [("feed", feed), ("endpoints", endpoints), ("secrets", secrets)];
    all.into_iter().map(|(name, calls)| Section::new(name, Role::Operator, line.clone(), calls)).collect()
}

fn set_endpoint(line: &MetaLine, request: SetEndpoint) -> Result<Value, Refusal> {
    let SetEndpoint { name, url, fingerprint, headers, events, after, rotate, unencrypted } = request;
    check_url(&url, unencrypted)?;
    connect(&url, fingerprint.as_deref())?;
    let endpoint = Endpoint { url, fingerprint, headers, events };
    let secret = line.change(move |tx| tx.set_endpoint(&name, &endpoint, after, rotate))?;
    Ok(json!({ "ok": true, "secret": secret }))
}

/// The refusals do not quote the address, since they go to the audit log.
fn check_url(url: &str, unencrypted: bool) -> Result<(), Refusal> {
    let refuse = |reason: &str| Err(Refusal::new(Refusal::MALFORMED, reason));
    let uri = url.parse::<Uri>().ok().filter(|_| url.len() <= URL_BYTES_MAX && !url.contains('#'));
    let parts = uri.as_ref().and_then(|uri| uri.scheme_str().zip(uri.authority()));
    match parts {
        Some((_, authority)) if authority.as_str().contains('@') => {
            refuse("Put credentials in `headers`, not in the address.")
        }
        Some(("http", authority)) if !unencrypted && !is_loopback(authority.host()) => {
            refuse("Beyond this machine, use https://, or say `\"unencrypted\": true`.")
        }
        Some(("http" | "https", _)) => Ok(()),
        _ => refuse(&format!("An address is like https://shop.example.org/events, in up to {URL_BYTES_MAX} bytes.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_encrypted_unless_it_is_this_machines_or_the_operator_says_so() {
        for url in ["https://shop.test/events?key=1", "http://127.0.0.1:9/a", "http://localhost", "http://[::1]:9"] {
            assert_eq!(check_url(url, false), Ok(()), "{url}");
        }
        for url in
            ["http://shop.test", "shop.test", "ftp://shop.test", "https://a:b@shop.test", "https://shop.test/#a", ""]
        {
            assert!(check_url(url, false).is_err(), "{url}");
        }
        assert_eq!(check_url("http://shop.test", true), Ok(()));
    }
}
