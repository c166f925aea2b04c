//! Pages of other origins that may sign in and play.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::{Shared, console, monitoring};

/// How long a browser may remember a preflight's answer. Chromium allows no more.
const PREFLIGHT_SECONDS: &str = "7200";

/// The origins, besides the server's own, whose pages may sign in and play.
#[derive(Debug, Clone, Default)]
pub struct AllowedOrigins {
    /// Spelled as browsers spell them. A host may begin with `*.`, and `*` alone is any origin.
    pub patterns: Vec<String>,
    /// Whether any page that is served from loopback may, such as a dev server's.
    pub loopback: bool,
}

impl AllowedOrigins {
    fn has(&self, origin: &str) -> bool {
        let matches = |pattern: &String| match pattern.split_once('*') {
            Some((start, end)) => origin.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => origin == pattern,
        };
        self.patterns.iter().any(matches) || self.loopback && is_loopback(origin)
    }
}

fn is_loopback(origin: &str) -> bool {
    origin.parse::<Uri>().is_ok_and(|origin| {
        let host = origin.host().unwrap_or_default();
        let is_address = host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback());
        is_address || host.rsplit('.').next() == Some("localhost")
    })
}

/// Whether only the server's own pages may use a path, whatever is allowed.
pub fn is_for_operators(path: &str) -> bool {
    let prefixes = [console::PREFIX, "/console"];
    prefixes.iter().any(|prefix| path.starts_with(prefix)) || monitoring::PATHS.contains(&path)
}

impl Shared {
    /// The request's origin, if it is another that may use this path.
    pub(super) fn allowed_origin(&self, request: &Request) -> Option<HeaderValue> {
        let origin = request.headers().get(header::ORIGIN)?;
        let is_allowed = !is_for_operators(request.uri().path()) && self.exposure.origins.has(origin.to_str().ok()?);
        if is_allowed { Some(origin.clone()) } else { self.lobby_origin(request) }
    }
}

/// The answer to an allowed origin's preflight.
pub fn preflight(request: &Request) -> Option<Response> {
    let method =
        request.headers().get(header::ACCESS_CONTROL_REQUEST_METHOD).filter(|_| request.method() == "OPTIONS")?;
    let mut response = (StatusCode::NO_CONTENT, [(header::ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS)]).into_response();
    let asked = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS);
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_METHODS, method.clone());
    response.headers_mut().extend(asked.map(|asked| (header::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone())));
    Some(response)
}
