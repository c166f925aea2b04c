//! A server's address, and the HTTP calls that lead to a link.

use std::fmt::Display;
use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use pulsegate_wire::protocol::account::SignedIn;
use pulsegate_wire::protocol::{PROTOCOL_VERSION, Refusal};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::http::Uri;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Connector, TcpConnector};

use super::CALL_WAIT;
use super::https::Https;
use super::node::Nodes;
use super::tls::{Fingerprint, Tls};
use super::workers::{Call, Workers};

/// Far more than any answer of a Pulsegate server.
const ANSWER_BYTES_MAX: u64 = 64 * 1024;

/// Cheap to clone. Clients made from one `Server` share its HTTP connections and threads.
#[derive(Clone)]
pub struct Server {
    host_and_port: String,
    tls: Option<Tls>,
    agent: ureq::Agent,
    workers: Workers,
    pub(super) nodes: Nodes,
}

impl Server {
    /// Takes the address that the server prints, such as `http://127.0.0.1:8080`. Without a scheme it means
    /// `https://`, unless it is a loopback address. Over `https://`, it trusts the system's root certificates.
    pub fn new(url: &str) -> Result<Self, Refusal> {
        Self::at(url, None)
    }

    /// A server over `https://` that must show this very certificate, whoever has signed it.
    pub fn pinned(url: &str, fingerprint: Fingerprint) -> Result<Self, Refusal> {
        Self::at(url, Some(fingerprint))
    }

    fn at(url: &str, pinned: Option<Fingerprint>) -> Result<Self, Refusal> {
        let wrong = |why| Refusal::new(Refusal::MALFORMED, format!("{url:?} is not a server's address: {why}."));
        let example = "write it like http://127.0.0.1:8080";
        let uri: Uri = url.trim().parse().map_err(|_| wrong(example))?;
        let host = uri.host().filter(|host| !host.is_empty()).ok_or_else(|| wrong(example))?;
        let tls = match (uri.scheme_str(), pinned) {
            (Some("http"), None) => None,
            (None, None) if is_loopback(host) => None,
            (Some("https") | None, _) => Some(Tls::new(host, pinned).ok_or_else(|| wrong(example))?),
            (Some("http"), Some(_)) => return Err(wrong("a fingerprint needs https://")),
            _ => return Err(wrong("this client speaks http:// and https://")),
        };
        let port = match uri.authority().and_then(|authority| authority.as_str().strip_prefix(host)) {
            Some("") if tls.is_some() => 443,
            Some("") => 80,
            _ => uri.port_u16().ok_or_else(|| wrong(example))?,
        };
        // A link cannot pass through a proxy, so neither does the call for its ticket.
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let config = config.timeout_global(Some(CALL_WAIT)).build();
        let agent = match tls.clone() {
            Some(tls) => ureq::Agent::with_parts(
                config,
                ().chain(TcpConnector::default()).chain(Https(tls)),
                DefaultResolver::default(),
            ),
            None => config.new_agent(),
        };
        Ok(Self {
            host_and_port: format!("{host}:{port}"),
            tls,
            agent,
            workers: Workers::default(),
            nodes: Nodes::default(),
        })
    }

    /// Posts to `/api/{call}` and waits. Getting no proper answer is [`Refusal::UNAVAILABLE`].
    pub fn post<R: DeserializeOwned>(&self, call: &str, body: &impl Serialize) -> Result<R, Refusal> {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        let request = self.agent.post(format!("{scheme}://{}/api/{call}", self.host_and_port));
        let mut response = request.send_json(body).map_err(|error| self.unreachable(error.into_io()))?;
        let status = response.status();
        let answer = response.body_mut().with_config().limit(ANSWER_BYTES_MAX).read_to_vec();
        let answer = answer.map_err(|error| self.unreachable(error))?;
        let foreign = |_| self.unreachable(format_args!("its answer ({status}) is not a Pulsegate server's"));
        if status.is_success() {
            serde_json::from_slice(&answer).map_err(foreign)
        } else {
            Err(serde_json::from_slice(&answer).map_err(foreign)?)
        }
    }

    /// For other requests to this host. It trusts what the client does, and uses no proxy and follows no redirect.
    pub fn agent(&self) -> &ureq::Agent {
        &self.agent
    }

    pub(super) fn sign_in(&self, call: &str, body: &impl Serialize) -> Result<SignedIn, Refusal> {
        let signed_in: SignedIn = self.post(call, body)?;
        match signed_in.ticket.protocol {
            PROTOCOL_VERSION => Ok(signed_in),
            theirs => Err(Refusal::new(
                Refusal::WRONG_PROTOCOL,
                format!("The server speaks protocol {theirs}, and this client speaks {PROTOCOL_VERSION}."),
            )),
        }
    }

    pub(crate) fn in_background<T: Send + 'static>(&self, job: impl FnOnce(&Self) -> T + Send + 'static) -> Call<T> {
        let server = self.clone();
        self.workers.run(move || job(&server))
    }

    pub(super) fn host_and_port(&self) -> &str {
        &self.host_and_port
    }

    pub(super) fn tls(&self) -> Option<&Tls> {
        self.tls.as_ref()
    }

    pub(super) fn addresses(&self) -> io::Result<impl Iterator<Item = SocketAddr>> {
        self.host_and_port.to_socket_addrs()
    }

    pub(super) fn unreachable(&self, cause: impl Display) -> Refusal {
        Refusal::new(Refusal::UNAVAILABLE, format!("Cannot reach the server at {}: {cause}", self.host_and_port))
    }
}

/// Whether the host of a URL is this machine.
pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_a_scheme_only_loopback_is_plain() {
        let is_plain = |url| Server::new(url).unwrap().tls.is_none();
        assert!(
            ["localhost:8080", "LOCALHOST", "127.0.0.2:1", "[::1]:8080", "http://play.test"].into_iter().all(is_plain)
        );
        let remote = ["play.test", "play.test:80", "192.0.2.1:8080", "[2001:db8::1]:8080", "localhost.play.test"];
        assert!(!remote.into_iter().any(is_plain));
        assert_eq!(Server::new("play.test").unwrap().host_and_port, "play.test:443");
    }

    #[test]
    fn addresses_are_taken_as_people_write_them() {
        let read = |url| Server::new(url).map(|server| server.host_and_port).map_err(|refusal| refusal.reason);
        for url in ["http://127.0.0.1:8080", "http://127.0.0.1:8080/", " 127.0.0.1:8080\n", "HTTP://127.0.0.1:8080"] {
            assert_eq!(read(url).as_deref(), Ok("127.0.0.1:8080"), "{url}");
        }
        assert_eq!(read("http://[::1]").as_deref(), Ok("[::1]:80"));
        assert_eq!(read("https://localhost").as_deref(), Ok("localhost:443"));
        assert!(read("ws://localhost").unwrap_err().contains("http:// and https://"));
        let pinned = |url| Server::pinned(url, Fingerprint::of(b"")).map(|server| server.tls.is_some());
        assert_eq!(pinned("[::1]:8080"), Ok(true));
        assert!(pinned("http://localhost").unwrap_err().reason.contains("needs https://"));
        for url in ["", "/play", "http://", "http://localhost:99999", "two words"] {
            assert!(read(url).unwrap_err().contains("write it like"), "{url}");
        }
    }
}
