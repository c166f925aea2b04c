//! Every path, what is checked before any of them, and the WebSocket upgrade.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Extension, Router};
use pulsegate_wire::protocol::Refusal;

use super::cross_origin::{is_for_operators, preflight};
use super::limits::Cost;
use super::peer::Peer;
use super::refusals::{CROSS_ORIGIN, Label, Refused, WRONG_METHOD};
use super::{Shared, api, cluster, console, files, hooks, kept_guest, monitoring};

/// A cluster's nodes are added at its end.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; connect-src 'self'";

pub fn router(shared: &Arc<Shared>) -> Router {
    Router::new()
        .route("/api/guest", post(api::guest))
        .route("/api/register", post(api::register))
        .route("/api/login", post(api::login))
        .route("/api/resume", post(api::resume))
        .route("/api/logout", post(api::logout))
        .route("/api/password", post(api::password))
        .route("/api/export", post(api::export))
        .route("/api/delete", post(api::delete))
        .route("/api/keep", post(kept_guest::keep))
        .route("/api/kept", post(kept_guest::kept))
        .route(&format!("{}{{*path}}", console::PREFIX), post(console::call))
        .route(&format!("{}{{*path}}", console::SERVER_PREFIX), post(console::call))
        .route(&format!("{}{{*path}}", hooks::PREFIX), any(hooks::call))
        .route(cluster::SEAT_PATH, post(cluster::seat))
        .route("/ws", get(websocket))
        .merge(monitoring::routes())
        .method_not_allowed_fallback(async |method: Method| wrong_method(&method))
        .fallback(files::serve)
        .layer(from_fn_with_state(Arc::clone(shared), guard))
        .with_state(Arc::clone(shared))
}

pub fn wrong_method(method: &Method) -> Refused {
    Refused::new(WRONG_METHOD, format!("This path does not take {:.20} requests.", method.as_str()))
}

impl Shared {
    pub(super) fn spend(&self, peer: &Peer, cost: Cost) -> Result<(), Refusal> {
        self.addresses.lock().unwrap().spend(peer.address, cost, Instant::now())
    }
}

async fn guard(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
    next: Next,
) -> Response {
    let asks = [header::UPGRADE, header::ACCESS_CONTROL_REQUEST_METHOD];
    let acts = !request.method().is_safe() || asks.iter().any(|name| request.headers().contains_key(name));
    let (allowed_origin, nodes) = (shared.allowed_origin(&request), shared.node_sources(request.uri().path()));
    let mut response = if let Err(refusal) = shared.spend(&peer, Cost::Request) {
        Refused(refusal).into_response()
    } else if shared.exposure.tls.is_some() && !peer.is_encrypted {
        shared.exposure.point_to_https(&request)
    } else if shared.exposure.is_past_the_proxy(&peer) && !monitoring::PATHS.contains(&request.uri().path()) {
        shared.exposure.point_to_the_proxy().into_response()
    } else if acts && allowed_origin.is_none() && !shared.exposure.admits_origin(&peer, request.headers()) {
        let own = "If this is the server's own page, it needs its origin as public_url.";
        let other = if is_for_operators(request.uri().path()) { "" } else { " If not, it needs it in allow_origin." };
        Refused::new(CROSS_ORIGIN, format!("This page may not call the server. {own}{other}")).into_response()
    } else if let Some(answer) = allowed_origin.as_ref().and_then(|_| preflight(&request)) {
        answer
    } else {
        next.run(request).await
    };
    peer.line.is_waiting.store(false, Ordering::Relaxed);
    if let Some(Label(label)) = response.extensions().get() {
        shared.refusals.add(label);
    }
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    let policy = HeaderValue::try_from(format!("{CONTENT_SECURITY_POLICY}{nodes}")).expect("plain characters");
    headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    headers.extend(allowed_origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

async fn websocket(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
) -> Result<Response, Refused> {
    shared.spend(&peer, Cost::Resume)?;
    let response = tungstenite::handshake::server::create_response_with_body(&request, Body::empty)
        .map_err(|error| Refused::new(Refusal::MALFORMED, format!("This path takes a WebSocket upgrade. {error}")))?;
    _ = peer.line.upgraded_for.set(peer.address);
    Ok(response)
}
