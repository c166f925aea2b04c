//! The browser client, built into the binary.

use axum::extract::Request;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use pulsegate_shared::protocol::Refusal;

use super::refusals::Refused;
use super::routes::wrong_method;

#[derive(rust_embed::Embed)]
#[folder = "../assets/web"]
pub struct Web;

pub async fn serve(request: Request) -> Result<Response, Refused> {
    let path = request.uri().path().trim_matches('/');
    let index = format!("{path}/index.html");
    let file = Web::get(path).or_else(|| Web::get(index.trim_start_matches('/')));
    let file = file.ok_or_else(|| Refused::new(Refusal::NOT_FOUND, "There is nothing at this path."))?;
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return Ok(([(header::ALLOW, "GET,HEAD")], wrong_method(request.method())).into_response());
    }

    let etag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..16]));
    // Browsers ask each time, so that a page never mixes the modules of two builds.
    let caching = [(header::ETAG, etag.as_str()), (header::CACHE_CONTROL, "no-cache")];
    let held = request.headers().get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    if held.is_some_and(|tags| tags.contains(&etag)) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = file.metadata.mimetype();
    let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
    Ok((caching, [(header::CONTENT_TYPE, format!("{kind}{charset}"))], file.data).into_response())
}
