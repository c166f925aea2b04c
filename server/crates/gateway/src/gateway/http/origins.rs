//! Which pages may call, and where to send someone who has left out the `s` of `https`.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::{Authority, PathAndQuery};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::Exposure;
use super::peer::Peer;
use super::refusals::{NEEDS_TLS, Refused};

impl Exposure {
    /// Browsers name the calling page's origin; other clients send none.
    pub(super) fn admits_origin(&self, peer: &Peer, headers: &HeaderMap) -> bool {
        let Some(origin) = headers.get(header::ORIGIN) else { return true };
        let origin = origin.to_str().unwrap_or_default().to_lowercase();
        if self.public_url.as_ref() == Some(&origin) {
            return true;
        }
        let Some(((scheme, authority), host)) = origin.split_once("://").zip(host(headers)) else { return false };
        // Without a certificate or a proxy to vouch for it, a name may be a stranger's that now points here.
        let is_ours = if peer.is_encrypted { scheme == "https" } else { peer.line.is_proxy || is_local(host.host()) };
        is_ours && host == authority
    }

    /// Whether a request has come unencrypted past the proxy that was to encrypt it.
    pub(super) fn is_past_the_proxy(&self, peer: &Peer) -> bool {
        !self.proxies.0.is_empty() && !peer.line.is_proxy && !peer.is_encrypted
    }

    pub(super) fn point_to_the_proxy(&self) -> Refused {
        let url = self.public_url.as_deref().unwrap_or("its public address");
        Refused::new(NEEDS_TLS, format!("This server takes plain HTTP only from its proxy. Use {url}"))
    }

    /// Whether the settings say that requests are passed on to this server, perhaps from its own machine.
    pub(super) fn has_a_proxy(&self) -> bool {
        !self.proxies.0.is_empty() || (self.tls.is_none() && self.public_url.is_some())
    }

    /// The answer to plain HTTP at the TLS port. A call is not redirected: its sender would go on leaking passwords.
    pub(super) fn point_to_https(&self, request: &Request) -> Response {
        let asked = host(request.headers()).map(|host| format!("https://{host}"));
        let url = self.public_url.clone().or(asked);
        let reason = format!("This server speaks HTTPS. Use {}", url.as_deref().unwrap_or("https://"));
        match url.filter(|_| request.method().is_safe()) {
            Some(url) => {
                let path = request.uri().path_and_query().map(PathAndQuery::as_str);
                let location = url + path.filter(|path| path.starts_with('/')).unwrap_or("/");
                (StatusCode::TEMPORARY_REDIRECT, [(header::LOCATION, location)], reason + "\n").into_response()
            }
            None => Refused::new(NEEDS_TLS, reason).into_response(),
        }
    }
}

fn host(headers: &HeaderMap) -> Option<Authority> {
    headers.get(header::HOST)?.as_bytes().try_into().ok()
}

/// Whether no DNS server has a say in where this host is.
fn is_local(host: &str) -> bool {
    host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || host.rsplit('.').next().is_some_and(|top| top.eq_ignore_ascii_case("localhost"))
}
