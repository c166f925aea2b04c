//! A second copy of a guest's token, in a cookie. Safari deletes what a page has stored after a week without a visit,
//! but not a cookie that the server has set.
//!
//! The cookie signs nobody in. It only gives the token back, and only to the server's own pages.

use axum::Json;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::login::Empty;
use serde::{Deserialize, Serialize};

use super::api::Post;
use super::refusals::{CROSS_ORIGIN, Refused};

/// The most that browsers allow. The token's own life is in running time, and so may be longer than it says.
const LIFE_SECONDS: u32 = 400 * 24 * 3600;
const TOKEN_CHARS: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct Kept {
    token: Option<String>,
}

/// Sets the cookie, or without a token deletes it.
pub async fn keep(headers: HeaderMap, post: Post) -> Result<impl IntoResponse, Refused> {
    let ((name, scope), Kept { token }) = (cookie_for(&headers, &post)?, post.json()?);
    if token.as_deref().is_some_and(|token| !is_token(token)) {
        return Err(Refused::new(Refusal::MALFORMED, "That is not a token."));
    }
    let (token, seconds) = token.map_or((String::new(), 0), |token| (token, LIFE_SECONDS));
    let cookie = format!("{name}={token}; Max-Age={seconds}; {scope}; HttpOnly; SameSite=Strict");
    Ok(([(header::SET_COOKIE, cookie)], Json(Empty {})))
}

pub async fn kept(headers: HeaderMap, post: Post) -> Result<Json<Kept>, Refused> {
    let (name, _) = cookie_for(&headers, &post)?;
    let lists = headers.get_all(header::COOKIE).iter().flat_map(|list| list.as_bytes().split(|byte| *byte == b';'));
    let mut values = lists.filter_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(&name)?.strip_prefix('='));
    Ok(Json(Kept { token: values.find(|value| is_token(value)).map(Into::into) }))
}

/// The cookie's name and scope for the calling page, which must be the server's own whatever `allow_origin` says.
fn cookie_for(headers: &HeaderMap, post: &Post) -> Result<(String, &'static str), Refused> {
    let origin = headers.get(header::ORIGIN).and_then(|origin| origin.to_str().ok());
    let own = origin.filter(|_| post.shared.exposure.admits_origin(&post.peer, headers));
    let origin = own.ok_or_else(|| Refused::new(CROSS_ORIGIN, "Only the server's own pages may call this."))?;
    // All ports of a host share their cookies.
    let port: Option<u16> = origin.rsplit(':').next().and_then(|port| port.parse().ok());
    let name = port.map_or("pulsegate-guest".into(), |port| format!("pulsegate-guest-{port}"));
    // The prefix keeps neighbouring subdomains from setting it.
    Ok(if origin.starts_with("https:") { (format!("__Host-{name}"), "Path=/; Secure") } else { (name, "Path=/api") })
}

fn is_token(text: &str) -> bool {
    text.len() == TOKEN_CHARS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
