//! Refusals as HTTP answers, and their count.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;
use pulsegate_wire::protocol::Refusal;

pub const CROSS_ORIGIN: &str = "cross_origin";
pub const NEEDS_TLS: &str = "needs_tls";
/// A failed handshake: counted, but never sent.
pub const BAD_TLS: &str = "bad_tls";
/// The code for a valid token whose role may not make the call. It is sent with status 403.
pub const FORBIDDEN: &str = "forbidden";
pub const WRONG_METHOD: &str = "wrong_method";
pub const TOO_SLOW: &str = "too_slow";

/// Also the bound on the counter's labels: any other code counts as `other`.
const STATUSES: &[(&str, StatusCode)] = &[
    (Refusal::MALFORMED, StatusCode::BAD_REQUEST),
    (NEEDS_TLS, StatusCode::BAD_REQUEST),
    (Refusal::BAD_NAME, StatusCode::BAD_REQUEST),
    (Refusal::BAD_PASSWORD, StatusCode::BAD_REQUEST),
    (Refusal::WRONG_CREDENTIALS, StatusCode::UNAUTHORIZED),
    (Refusal::BAD_TOKEN, StatusCode::UNAUTHORIZED),
    (CROSS_ORIGIN, StatusCode::FORBIDDEN),
    (FORBIDDEN, StatusCode::FORBIDDEN),
    (Refusal::BANNED, StatusCode::FORBIDDEN),
    (Refusal::NOT_FOUND, StatusCode::NOT_FOUND),
    (WRONG_METHOD, StatusCode::METHOD_NOT_ALLOWED),
    (TOO_SLOW, StatusCode::REQUEST_TIMEOUT),
    (Refusal::NAME_TAKEN, StatusCode::CONFLICT),
    (Refusal::SUPERSEDED, StatusCode::CONFLICT),
    (Refusal::DRAINING, StatusCode::CONFLICT),
    (Refusal::TOO_BIG, StatusCode::PAYLOAD_TOO_LARGE),
    (Refusal::TOO_FAST, StatusCode::TOO_MANY_REQUESTS),
    (Refusal::FULL, StatusCode::TOO_MANY_REQUESTS),
    (Refusal::UNAVAILABLE, StatusCode::SERVICE_UNAVAILABLE),
];

pub struct Refused(pub Refusal);

/// Marks a response as a refusal, for the one place that counts them.
#[derive(Clone, Copy)]
pub struct Label(pub &'static str);

impl Refused {
    pub fn new(code: &'static str, reason: impl Into<String>) -> Self {
        Self(Refusal::new(code, reason))
    }

    pub fn label_and_status(&self) -> (&'static str, StatusCode) {
        STATUSES.iter().copied().find(|(code, _)| *code == self.0.code).unwrap_or(("other", StatusCode::BAD_REQUEST))
    }
}

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let (label, status) = self.label_and_status();
        let passing = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
        let retry = passing.then_some([(header::RETRY_AFTER, "1")]);
        (status, retry, axum::Extension(Label(label)), Json(self.0)).into_response()
    }
}

pub struct Counts(Family<[(&'static str, &'static str); 1], Counter>);

impl Counts {
    pub fn registered_in(registry: &mut Registry) -> Self {
        let family = Family::default();
        registry.register("pulsegate_http_refusals", "HTTP requests and connections that were refused", family.clone());
        Self(family)
    }

    pub fn add(&self, label: &'static str) {
        self.0.get_or_create(&[("code", label)]).inc();
    }
}
