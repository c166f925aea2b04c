//! The calls under `/api/console/`. The gateway only carries them: the logic has the token and knows what they mean.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header;
use axum::response::IntoResponse;
use pulsegate_shared::protocol::Refusal;

use super::api::read_body;
use super::logic::no_answer;
use super::refusals::Refused;
use super::{Answer, Call, Shared};

pub const PREFIX: &str = "/api/console/";
/// Room for the largest map many times over.
const BODY_BYTES_MAX: usize = 1 << 20;

pub async fn call(State(shared): State<Arc<Shared>>, request: Request) -> Result<impl IntoResponse, Refused> {
    // Before the body is read, so that only an admin can make the server hold a large one.
    admit(&shared, bearer_token(&request)).await?;
    let path = request.uri().path().trim_start_matches(PREFIX).to_owned();
    let body = read_body(request, BODY_BYTES_MAX, &shared).await?;
    let body =
        String::from_utf8(body.into()).map_err(|_| Refused::new(Refusal::MALFORMED, "The body is not UTF-8."))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], shared.logic.console(path, body).await?))
}

fn bearer_token(request: &Request) -> Option<String> {
    let (scheme, token) = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
}

async fn admit(shared: &Shared, token: Option<String>) -> Result<(), Refusal> {
    let refusal = || {
        Refusal::new(Refusal::BAD_TOKEN, "This needs the admin token, from the file admin-token in the state folder.")
    };
    match shared.logic.probe(Call::AdminToken(token.ok_or_else(refusal)?)).await {
        Some(Answer::AdminToken(is_right)) => is_right.then_some(()).ok_or_else(refusal),
        _ => Err(no_answer()),
    }
}
