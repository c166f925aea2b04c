//! HTTP as a game sees it: a request to one of its routes, and an answer, its own or an outside service's.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};

use base64::prelude::{BASE64_STANDARD, Engine};
use pulsegate_wire::lenient_json::not_json;
use pulsegate_wire::misfit::Misfit;
use pulsegate_wire::protocol::Refusal;
use ring::hmac;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The largest body of a request or an answer, to a game's route or to an outside service.
pub const BODY_BYTES_MAX: usize = 64 * 1024;

/// A request under `/hooks/`. Anyone can send one. Its headers may hold secrets, so it has no `Debug`.
#[derive(Clone, Serialize, Deserialize)]
pub struct HttpRequest {
    /// In capitals, such as `POST`.
    pub method: String,
    /// What follows `/hooks/`, which names the route.
    pub path: String,
    /// What follows the `?`, as it was sent.
    pub query: String,
    /// By their names in lower case. A header that came several times has its values joined by `, `.
    pub headers: BTreeMap<String, String>,
    /// Exactly the bytes that were sent, for checking a signature.
    #[serde(with = "serde_bytes")]
    pub body: Vec<u8>,
    /// The sender's address.
    pub from: IpAddr,
}

impl HttpRequest {
    /// For tests: a `POST` from loopback to the route `path`.
    pub fn post(path: &str, body: impl Into<Vec<u8>>) -> Self {
        let (method, from) = ("POST".into(), Ipv4Addr::LOCALHOST.into());
        Self { method, path: path.into(), query: String::new(), headers: BTreeMap::new(), body: body.into(), from }
    }

    /// For tests: the same with one more header.
    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.to_ascii_lowercase(), value.into());
        self
    }

    /// A header's value, whatever the case of its name. Refuses with `malformed` if it is missing.
    pub fn header(&self, name: &str) -> Result<&str, Refusal> {
        let missing = || Refusal::new(Refusal::MALFORMED, format!("This needs the header {name}."));
        self.headers.get(&name.to_ascii_lowercase()).map(String::as_str).ok_or_else(missing)
    }

    /// The header `Idempotency-Key`, for `Tx::once`.
    pub fn idempotency_key(&self) -> Result<&str, Refusal> {
        self.header("Idempotency-Key")
    }

    /// Reads the body, or refuses with `malformed`.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        read_json(&self.body)
    }
}

/// An HTTP answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HttpResponse {
    /// Such as 200.
    pub status: u16,
    /// At most [`BODY_BYTES_MAX`]. A route's is sent as `application/json` if it is JSON, and otherwise as plain text.
    #[serde(with = "serde_bytes")]
    pub body: Vec<u8>,
}

impl HttpResponse {
    /// Status 200, with `value` as JSON.
    pub fn ok(value: &serde_json::Value) -> Self {
        Self::new(200, value.to_string())
    }

    /// Any status, with any body.
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, body: body.into() }
    }

    /// Whether the status is from 200 to 299.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Reads the body, or refuses with `malformed`.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        read_json(&self.body)
    }
}

fn read_json<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| match serde_json::from_slice::<serde_json::Value>(body) {
        Ok(value) => Misfit::read::<T>(&value).err().unwrap_or_else(|| Misfit::new(error)).into(),
        Err(error) => not_json(error).into(),
    })
}

/// The HMAC-SHA256 of `message`, in base64.
pub fn sign(secret: &[u8], message: &[u8]) -> String {
    BASE64_STANDARD.encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret), message))
}

/// Refuses with `forbidden` unless `signature` is the HMAC-SHA256 of `message`, in hexadecimal or in base64. The time
/// that it takes tells nothing of the right signature.
pub fn verify(secret: &[u8], message: &[u8], signature: &str) -> Result<(), Refusal> {
    let tag = hex::decode(signature).ok().or_else(|| BASE64_STANDARD.decode(signature).ok()).unwrap_or_default();
    hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, secret), message, &tag)
        .map_err(|_| Refusal::new("forbidden", "The signature is wrong."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_is_taken_in_either_spelling_and_only_for_its_message_and_secret() {
        // printf 'paid' | openssl dgst -sha256 -hmac 'secret'
        let hexadecimal = "0e170eaf8c178b1864e376fb76e78e55dcbb513b01223da8004bd183256ee99a";
        for signature in [hexadecimal, &hexadecimal.to_uppercase(), &sign(b"secret", b"paid")] {
            assert_eq!(verify(b"secret", b"paid", signature), Ok(()));
            assert!(verify(b"secret", b"paid ", signature).is_err() && verify(b"other", b"paid", signature).is_err());
        }
        assert!(["", &hexadecimal[..32], "?"].iter().all(|signature| verify(b"secret", b"paid", signature).is_err()));
    }
}
