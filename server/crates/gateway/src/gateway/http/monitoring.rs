//! Health and metrics. Anyone may learn whether the server is well; only its own machine or a token learns more.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Version, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use prometheus_client::encoding::text::encode_registry;
use pulsegate_wire::protocol::Refusal;
use ring::digest::{SHA256, digest};
use serde_json::json;

use super::console::{bearer_token, role_of};
use super::peer::Peer;
use super::refusals::Refused;
use super::{Answer, Call, Role, Shared};

/// Probes and scrapers call a server directly, also one that is behind a proxy.
pub const PATHS: [&str; 4] = ["/livez", "/readyz", "/healthz", "/metrics"];
const END_OF_METRICS: &str = "# EOF\n";
const LOGIC_UP: &str = "# HELP pulsegate_logic_up Whether the logic has answered this scrape.\n\
    # TYPE pulsegate_logic_up gauge\npulsegate_logic_up";

pub fn routes() -> Router<Arc<Shared>> {
    let probe = |call: Call| {
        get(move |shared, reader, peer, version, headers| health(call.clone(), shared, reader, peer, version, headers))
    };
    Router::new()
        .route("/livez", probe(Call::Liveness))
        .route("/readyz", probe(Call::Readiness))
        .route("/healthz", probe(Call::Health))
        .route("/metrics", get(metrics))
        .layer(Extension(LastReader::default()))
}

/// The hash of the token that the logic last accepted here. It stays good while the logic is away, which is when
/// the gateway's metrics are needed most.
#[derive(Clone, Default)]
struct LastReader(Arc<Mutex<Vec<u8>>>);

impl LastReader {
    async fn admit(&self, shared: &Shared, peer: &Peer, version: Version, headers: &HeaderMap) -> Result<(), Refusal> {
        if !shared.exposure.has_a_proxy() && is_own_machine(peer.address, version, headers) {
            return Ok(());
        }
        let refusal = || Refusal::new(Refusal::BAD_TOKEN, "This needs the state folder's metrics-token.");
        let token = bearer_token(headers).ok_or_else(refusal)?;
        let hash = digest(&SHA256, token.as_bytes()).as_ref().to_vec();
        let role = role_of(shared, token).await;
        let mut last = self.0.lock().unwrap();
        match role {
            Ok(Some(Role::Metrics | Role::Operator)) => *last = hash,
            Ok(_) => {
                if *last == hash {
                    last.clear();
                }
                return Err(refusal());
            }
            Err(_) if *last == hash => {}
            Err(no_answer) => return Err(no_answer),
        }
        Ok(())
    }
}

/// A proxy that the settings do not mention connects from loopback too. It gives itself away by a public host, by a
/// header of its own or, as nginx does when told nothing, by HTTP/1.0.
fn is_own_machine(peer: IpAddr, version: Version, headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let names_loopback = host.is_some_and(|host| {
        host.host() == "localhost"
            || host.host().trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    });
    let is_forwarded = headers
        .keys()
        .map(|name| name.as_str())
        .any(|name| name.contains("forwarded") || ["via", "x-real-ip"].contains(&name));
    peer.is_loopback() && names_loopback && !is_forwarded && version != Version::HTTP_10
}

async fn health(
    call: Call,
    State(shared): State<Arc<Shared>>,
    Extension(reader): Extension<LastReader>,
    Extension(peer): Extension<Arc<Peer>>,
    version: Version,
    headers: HeaderMap,
) -> Response {
    let (answer, admitted) = tokio::join!(shared.logic.probe(call), reader.admit(&shared, &peer, version, &headers));
    let problems = match answer {
        Some(Answer::Health(problems)) => problems,
        _ => vec!["the logic does not answer".into()],
    };
    let ok = problems.is_empty();
    // A problem may quote a path or a panic.
    let body = if admitted.is_ok() { json!({ "ok": ok, "problems": problems }) } else { json!({ "ok": ok }) };
    (if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(body)).into_response()
}

async fn metrics(
    State(shared): State<Arc<Shared>>,
    Extension(reader): Extension<LastReader>,
    Extension(peer): Extension<Arc<Peer>>,
    version: Version,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refused> {
    reader.admit(&shared, &peer, version, &headers).await?;
    let logic = match shared.logic.probe(Call::Metrics).await {
        Some(Answer::Metrics(text)) => Some(text),
        _ => None,
    };
    let mut text = format!("{LOGIC_UP} {}\n", u8::from(logic.is_some()));
    encode_registry(&mut text, &shared.registry).expect("writing to a string cannot fail");
    text += logic.unwrap_or_default().trim_end_matches(END_OF_METRICS);
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text + END_OF_METRICS))
}
