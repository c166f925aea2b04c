//! A game's own routes, under `/hooks/`. The gateway only carries the requests: the logic knows which routes there are.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use pulsegate_base::http::{BODY_BYTES_MAX, HttpRequest, HttpResponse};
use pulsegate_wire::protocol::Refusal;
use serde::de::IgnoredAny;

use super::Shared;
use super::api::read_body;
use super::peer::Peer;
use super::refusals::Refused;

pub const PREFIX: &str = "/hooks/";

pub async fn call(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
) -> Result<impl IntoResponse, Refused> {
    let request = HttpRequest {
        method: request.method().to_string(),
        path: request.uri().path().strip_prefix(PREFIX).unwrap_or_default().into(),
        query: request.uri().query().unwrap_or_default().into(),
        headers: by_name(request.headers()),
        body: read_body(request, BODY_BYTES_MAX, &shared).await?.into(),
        from: peer.address,
    };
    peer.line.is_waiting.store(true, Ordering::Relaxed);
    let HttpResponse { status, body } = match shared.logic.hook(request).await {
        // The game's own fault, which a sender should try again.
        Err(bug) if bug.code == Refusal::FAILED => HttpResponse::new(500, serde_json::json!(bug).to_string()),
        outcome => outcome?,
    };
    // Never HTML, since a route may repeat what it was sent, and shares its origin with the console.
    let is_json = serde_json::from_slice::<IgnoredAny>(&body).is_ok();
    let content_type = if is_json { "application/json" } else { "text/plain; charset=utf-8" };
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    Ok((status, [(header::CONTENT_TYPE, content_type)], body))
}

fn by_name(headers: &HeaderMap) -> BTreeMap<String, String> {
    let joined = |name| {
        let values = headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        values.collect::<Vec<_>>().join(", ")
    };
    headers.keys().map(|name| (name.to_string(), joined(name))).collect()
}
