//! The browser client, built into the binary, with the pages that modes bring.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use pulsegate_wire::protocol::Refusal;
use xxhash_rust::xxh3::xxh3_128;

use super::Shared;
use super::refusals::Refused;
use super::routes::wrong_method;

/// Paths and contents.
type Embedded = &'static [(&'static str, &'static [u8])];

/// Every file that is served, by path.
pub struct Pages(BTreeMap<String, Page>);

struct Page {
    content: Bytes,
    etag: String,
}

impl Pages {
    /// Takes the page's shell, and each mode's name with the files that it brings.
    pub fn new<'a>(shell: Embedded, modes: impl IntoIterator<Item = (&'a str, Embedded)>) -> Self {
        let mut pages = Self(BTreeMap::new());
        shell.iter().for_each(|(path, content)| pages.insert(path, Cow::Borrowed(content)));
        let (mut imports, mut entries, mut sheets) = (String::new(), String::new(), String::new());
        for (number, (mode, files)) in modes.into_iter().enumerate() {
            for (path, content) in files {
                pages.insert(&format!("games/{mode}/{path}"), Cow::Borrowed(content));
                let address = serde_json::json!(format!("./{mode}/{path}"));
                if *path == "mode.js" {
                    imports += &format!("import mode{number} from {address};\n");
                    entries += &format!("[{}, mode{number}],", serde_json::json!(mode));
                } else if path.ends_with(".css") {
                    sheets += &format!("@import {address};\n");
                }
            }
        }
        pages.insert("games/brought.js", format!("{imports}export const BROUGHT = [{entries}];\n").into_bytes().into());
        pages.insert("games/brought.css", sheets.into_bytes().into());
        pages
    }

    fn insert(&mut self, path: &str, content: Cow<'static, [u8]>) {
        let etag = format!("\"{:032x}\"", xxh3_128(&content));
        self.0.insert(path.into(), Page { content: Bytes::from_owner(content), etag });
    }
}

pub(super) async fn serve(State(shared): State<Arc<Shared>>, request: Request) -> Result<Response, Refused> {
    let (Pages(pages), path) = (&shared.pages, request.uri().path().trim_matches('/'));
    let index = format!("{path}/index.html");
    let found = pages.get_key_value(path).or_else(|| pages.get_key_value(index.trim_start_matches('/')));
    let (path, Page { content, etag }) =
        found.ok_or_else(|| Refused::new(Refusal::NOT_FOUND, "There is nothing at this path."))?;
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return Ok(([(header::ALLOW, "GET,HEAD")], wrong_method(request.method())).into_response());
    }

    // Browsers ask each time, so that a page never mixes the modules of two builds.
    let caching = [(header::ETAG, etag.as_str()), (header::CACHE_CONTROL, "no-cache")];
    let held = request.headers().get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    if held.is_some_and(|tags| tags.contains(etag)) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
    let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
    Ok((caching, [(header::CONTENT_TYPE, format!("{kind}{charset}"))], content.clone()).into_response())
}
