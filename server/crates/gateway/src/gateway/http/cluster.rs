//! What a cluster adds to HTTP: a node takes seat passes, from its lobby's pages too, and those pages may call it.

use axum::Json;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::account::{Identity, ShownPass, Ticket};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::Shared;
use super::api::Post;
use super::limits::Cost;
use super::logic::no_answer;
use super::refusals::Refused;

pub const SEAT_PATH: &str = "/api/seat";

/// Takes the verdict on a seat pass: whose it is, or why it is refused.
pub type OnAdmission = Box<dyn FnOnce(Result<Identity, Refusal>) + Send>;

/// Called on the HTTP thread, so no method may wait.
pub trait Cluster: Send + Sync {
    /// On the lobby.
    fn node_urls(&self) -> Vec<String>;
    /// On a node.
    fn lobby_url(&self) -> Option<String>;
    /// On a node: checks a seat pass. `reply` may be called later, on any thread.
    fn admit(&self, pass: &str, reply: OnAdmission);
}

pub async fn seat(post: Post) -> Result<Json<Ticket>, Refused> {
    let ShownPass { pass } = post.json()?;
    post.spend(Cost::Resume)?;
    let no_node = || Refusal::new(Refusal::NOT_FOUND, "This server is no room node, and takes no passes.");
    let (shared, (reply, admitted)) = (&post.shared, oneshot::channel());
    shared.logic.cluster().ok_or_else(no_node)?.admit(&pass, Box::new(|outcome| _ = reply.send(outcome)));
    let who = timeout(shared.limits.call_wait, admitted).await.ok().and_then(Result::ok).ok_or_else(no_answer)??;
    Ok(Json(shared.door.ticket(who, post.peer.address)?))
}

impl Shared {
    /// The origin of a request from one of the lobby's pages, for the two paths that a player needs on a node.
    pub(super) fn lobby_origin(&self, request: &Request) -> Option<HeaderValue> {
        let origin = request.headers().get(header::ORIGIN)?;
        let lobby = self.logic.cluster().filter(|_| [SEAT_PATH, "/ws"].contains(&request.uri().path()))?.lobby_url()?;
        // People open a lobby on loopback under either name.
        let alias = lobby.replace("//127.0.0.1:", "//localhost:");
        (*origin == lobby || *origin == alias).then(|| origin.clone())
    }

    /// What a page may connect to besides its own server, each after a space.
    pub(super) fn node_sources(&self, path: &str) -> String {
        let is_page = !path.starts_with("/api/") && (!path.contains('.') || path.ends_with(".html"));
        let urls = self.logic.cluster().filter(|_| is_page).map(Cluster::node_urls).unwrap_or_default();
        let is_plain = |url: &&String| url.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":/.-".contains(&byte));
        let after_http = urls.iter().filter(is_plain).filter_map(|url| url.strip_prefix("http"));
        after_http.map(|rest| format!(" http{rest} ws{rest}")).collect()
    }
}
