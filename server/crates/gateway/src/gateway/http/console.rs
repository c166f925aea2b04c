//! The calls under `/api/console/` and `/api/server/`. The gateway only carries them: the logic has the tokens and
//! knows what they allow.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use pulsegate_wire::protocol::Refusal;
use serde::{Deserialize, Serialize};

use super::api::read_body;
use super::logic::no_answer;
use super::peer::Peer;
use super::refusals::{FORBIDDEN, Refused};
use super::{Answer, Call, Shared};

pub const PREFIX: &str = "/api/console/";
/// The same calls for service tokens alone, so that a proxy can let services in and keep the console closed.
pub const SERVER_PREFIX: &str = "/api/server/";
/// Room for the largest map many times over.
const BODY_BYTES_MAX: usize = 1 << 20;

/// Whose token it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Holds `admin-token`, and may make every call.
    Operator,
    /// Holds `designer-token`, for game data, its versions and balance runs.
    Designer,
    /// Holds `metrics-token`, for reading metrics from another machine.
    Metrics,
    /// Holds a token that an operator has made for a backend, and may make the calls in its scopes.
    Service,
}

impl Role {
    /// In lower case, as in JSON and in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Operator => "operator",
            Self::Designer => "designer",
            Self::Metrics => "metrics",
            Self::Service => "service",
        }
    }
}

/// One console request on its way to the logic. It holds a token, so it has no `Debug`.
#[derive(Clone, Serialize, Deserialize)]
pub struct ConsoleCall {
    /// The bearer token as the caller sent it. The logic checks it.
    pub token: String,
    /// The caller's address, for the audit log.
    pub from: IpAddr,
    /// What follows `/api/console/` or `/api/server/`.
    pub path: String,
    /// Should be JSON.
    pub body: String,
}

pub async fn call(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
) -> Result<impl IntoResponse, Refused> {
    let token = bearer_token(request.headers()).ok_or_else(bad_token)?;
    // Before the body is read, so that only a token's holder can make the server hold a large one.
    let role = role_of(&shared, token.clone()).await?.ok_or_else(bad_token)?;
    let prefix = if role == Role::Service { SERVER_PREFIX } else { PREFIX };
    let wrong_path = || Refused::new(FORBIDDEN, format!("The {} token makes its calls under {prefix}.", role.name()));
    let path = request.uri().path().strip_prefix(prefix).ok_or_else(wrong_path)?.to_owned();
    let body = read_body(request, BODY_BYTES_MAX, &shared).await?;
    let body =
        String::from_utf8(body.into()).map_err(|_| Refused::new(Refusal::MALFORMED, "The body is not UTF-8."))?;
    let answer = shared.logic.console(ConsoleCall { token, from: peer.address, path, body }, role).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], answer))
}

/// The refusal for a console token that is missing or unknown.
pub fn bad_token() -> Refusal {
    Refusal::new(Refusal::BAD_TOKEN, "This needs the state folder's admin-token or designer-token, or a service token.")
}

pub(super) fn bearer_token(headers: &HeaderMap) -> Option<String> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
}

pub(super) async fn role_of(shared: &Shared, token: String) -> Result<Option<Role>, Refusal> {
    match shared.logic.probe(Call::Token(token)).await {
        Some(Answer::Token(role)) => Ok(role),
        _ => Err(no_answer()),
    }
}
