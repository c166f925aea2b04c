//! The calls under `/api/`.

use std::sync::Arc;

use axum::Json;
use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, Request as HttpRequest};
use pulsegate_shared::protocol::account::{Credentials, SignedIn};
use pulsegate_shared::protocol::login::Empty;
use pulsegate_shared::protocol::{REQUEST_BYTES_MAX, Refusal};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::Shared;
use super::connections::Peer;
use super::limits::Cost;
use super::logic::no_answer;
use super::refusals::{Refused, TOO_SLOW};
use crate::accounts::{Entry, Reply, Request, Session};

type Outcome<T> = Result<Json<T>, Refused>;

pub async fn guest(post: Post) -> Outcome<SignedIn> {
    post.spend(Cost::SignIn)?;
    post.shared.door.room_for_newcomer(post.peer.address)?;
    post.enter(Entry::Guest).await
}

pub async fn register(post: Post) -> Outcome<SignedIn> {
    let credentials: Credentials = post.json()?;
    post.spend(Cost::SignIn)?;
    if credentials.token.is_none() {
        post.shared.door.room_for_newcomer(post.peer.address)?;
    }
    post.check_and_enter(Request::CheckRegistration(credentials)).await
}

pub async fn login(post: Post) -> Outcome<SignedIn> {
    let credentials = post.json()?;
    post.spend(Cost::SignIn)?;
    post.check_and_enter(Request::CheckLogin(credentials)).await
}

pub async fn resume(post: Post) -> Outcome<SignedIn> {
    let resume = post.json()?;
    post.spend(Cost::Resume)?;
    post.enter(Entry::Resume(resume)).await
}

pub async fn logout(post: Post) -> Outcome<Empty> {
    let request = Request::Logout(post.json()?);
    post.spend(Cost::Resume)?;
    // A task of its own: once the token is revoked the link must end, whether or not the caller still waits.
    let shared = Arc::clone(&post.shared);
    let task = tokio::spawn(async move {
        if let Reply::LoggedOut(Some(account)) = shared.logic.account_however_late(request).await? {
            shared.door.sign_out(account);
        }
        Ok(Json(Empty {}))
    });
    Ok(post.shared.logic.in_time(async { task.await.map_err(|_| no_answer())? }).await?)
}

/// A call whose body has arrived, within the limits.
pub struct Post {
    shared: Arc<Shared>,
    peer: Arc<Peer>,
    body: Bytes,
}

impl FromRequest<Arc<Shared>> for Post {
    type Rejection = Refused;

    async fn from_request(request: HttpRequest, shared: &Arc<Shared>) -> Result<Self, Refused> {
        let peer = Arc::clone(request.extensions().get().expect("every connection adds its peer"));
        let body = timeout(shared.limits.read_wait, to_bytes(request.into_body(), REQUEST_BYTES_MAX))
            .await
            .map_err(|_| Refused::new(TOO_SLOW, "The request's body did not arrive in time."))?
            .map_err(|error| match error.into_inner().is::<http_body_util::LengthLimitError>() {
                true => Refused::new(Refusal::TOO_BIG, format!("A body may have {REQUEST_BYTES_MAX} bytes at most.")),
                false => Refused::new(Refusal::MALFORMED, "The request's body was cut short or badly framed."),
            })?;
        Ok(Self { shared: Arc::clone(shared), peer, body })
    }
}

impl Post {
    /// Ignores the content type, which people leave out with curl, and the byte order mark that editors add to files.
    fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_json::from_slice(self.body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.body)).map_err(|error| {
            Refusal::new(Refusal::MALFORMED, format!("The body is not the JSON that this call takes: {error}"))
        })
    }

    fn spend(&self, cost: Cost) -> Result<(), Refusal> {
        self.shared.spend(&self.peer, cost)
    }

    async fn check_and_enter(&self, check: Request) -> Outcome<SignedIn> {
        let Reply::Checked(entry) = self.shared.logic.account(check).await? else { return Err(no_answer().into()) };
        self.enter(entry).await
    }

    async fn enter(&self, entry: Entry) -> Outcome<SignedIn> {
        let Reply::Entered(Session { account, token }) = self.shared.logic.account(Request::Enter(entry)).await? else {
            return Err(no_answer().into());
        };
        let ticket = self.shared.door.ticket(account.clone(), self.peer.address)?;
        Ok(Json(SignedIn { account, token, ticket }))
    }
}
