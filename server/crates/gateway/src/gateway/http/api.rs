//! The calls under `/api/`.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use axum::Json;
use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, Request as HttpRequest};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use pulsegate_store::accounts::{Check, Entry, Reply, Request, Session};
use pulsegate_wire::protocol::account::{Credentials, SignedIn};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{REQUEST_BYTES_MAX, Refusal};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::Shared;
use super::guesses::Guess;
use super::limits::Cost;
use super::logic::no_answer;
use super::peer::Peer;
use super::refusals::{Refused, TOO_SLOW};

type Outcome<T> = Result<Json<T>, Refused>;

pub async fn guest(post: Post) -> Outcome<SignedIn> {
    post.spend(Cost::SignIn)?;
    post.shared.door.room_for_newcomer(post.peer.address)?;
    post.enter(Request::Enter(Entry::Guest)).await
}

pub async fn register(post: Post) -> Outcome<SignedIn> {
    let credentials: Credentials = post.json()?;
    if credentials.token.is_none() {
        post.shared.door.room_for_newcomer(post.peer.address)?;
    }
    post.enter(post.check(Check::Registration(credentials)).await?).await
}

pub async fn login(post: Post) -> Outcome<SignedIn> {
    post.enter(post.check(Check::Login(post.json()?)).await?).await
}

pub async fn resume(post: Post) -> Outcome<SignedIn> {
    let resume = post.json()?;
    post.spend(Cost::Resume)?;
    post.enter(Request::Enter(Entry::Resume(resume))).await
}

pub async fn logout(post: Post) -> Outcome<Empty> {
    let request = Request::Logout(post.json()?);
    post.spend(Cost::Resume)?;
    post.revoke(request).await
}

pub async fn password(post: Post) -> Outcome<Empty> {
    post.revoke(post.check(Check::PasswordChange(post.json()?)).await?).await
}

pub async fn delete(post: Post) -> Outcome<Empty> {
    post.revoke(post.check(Check::Deletion(post.json()?)).await?).await
}

pub async fn export(post: Post) -> Result<impl IntoResponse, Refused> {
    let export = post.json()?;
    post.spend(Cost::SignIn)?;
    Ok(([(CONTENT_TYPE, "application/json")], post.shared.logic.export(export).await?))
}

/// A call whose body has arrived, within the limits.
pub struct Post {
    pub(super) shared: Arc<Shared>,
    pub(super) peer: Arc<Peer>,
    body: Bytes,
}

impl FromRequest<Arc<Shared>> for Post {
    type Rejection = Refused;

    async fn from_request(request: HttpRequest, shared: &Arc<Shared>) -> Result<Self, Refused> {
        let peer: Arc<Peer> = Arc::clone(request.extensions().get().expect("every connection adds its peer"));
        let body = read_body(request, REQUEST_BYTES_MAX, shared).await?;
        peer.line.is_waiting.store(true, Ordering::Relaxed);
        Ok(Self { shared: Arc::clone(shared), peer, body })
    }
}

pub async fn read_body(request: HttpRequest, bytes_max: usize, shared: &Shared) -> Result<Bytes, Refused> {
    timeout(shared.limits.read_wait, to_bytes(request.into_body(), bytes_max))
        .await
        .map_err(|_| Refused::new(TOO_SLOW, "The request's body did not arrive in time."))?
        .map_err(|error| match error.into_inner().is::<http_body_util::LengthLimitError>() {
            true => Refused::new(Refusal::TOO_BIG, format!("A body may have {bytes_max} bytes at most.")),
            false => Refused::new(Refusal::MALFORMED, "The request's body was cut short or badly framed."),
        })
}

impl Post {
    /// Ignores the content type, which people leave out with curl, and the byte order mark that editors add to files.
    pub(super) fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        pulsegate_wire::lenient_json::parse(self.body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&self.body))
            .map_err(Refusal::from)
    }

    pub(super) fn spend(&self, cost: Cost) -> Result<(), Refusal> {
        self.shared.spend(&self.peer, cost)
    }

    /// The request that the password gives a right to.
    async fn check(&self, check: Check) -> Result<Request, Refusal> {
        self.spend(Cost::SignIn)?;
        let guess = timeout(self.shared.limits.call_wait, self.turn_for(&check)).await.map_err(|_| no_answer())??;
        let mut open = OpenGuess { shared: Arc::clone(&self.shared), guess: Some(guess) };
        let settle = move |outcome: &Result<Reply, Refusal>| {
            open.settle(outcome.as_ref().is_err_and(|refusal| refusal.code == Refusal::WRONG_CREDENTIALS));
        };
        match self.shared.logic.account_then(Request::Check(check), self.peer.address, settle).await? {
            Reply::Checked(next) => Ok(next),
            _ => Err(no_answer()),
        }
    }

    async fn turn_for(&self, check: &Check) -> Result<Guess, Refusal> {
        loop {
            let settled = self.shared.guess_settled.notified();
            if let Some(guess) = self.shared.guesses.lock().unwrap().begin(check, self.peer.address, Instant::now())? {
                return Ok(guess);
            }
            settled.await;
        }
    }

    async fn enter(&self, request: Request) -> Outcome<SignedIn> {
        let Reply::Entered(Session { account, token, .. }) =
            self.shared.logic.account(request, self.peer.address).await?
        else {
            return Err(no_answer().into());
        };
        let ticket = self.shared.door.ticket(account.clone(), self.peer.address)?;
        Ok(Json(SignedIn { account, token, ticket }))
    }

    /// A link whose token is revoked must end, even if the caller has hung up.
    async fn revoke(&self, request: Request) -> Outcome<Empty> {
        let door = Arc::clone(&self.shared.door);
        let sign_out = move |outcome: &Result<Reply, Refusal>| {
            if let Some(account) = outcome.as_ref().ok().and_then(Reply::signed_out) {
                door.sign_out(account);
            }
        };
        self.shared.logic.account_then(request, self.peer.address, sign_out).await?;
        Ok(Json(Empty {}))
    }
}

/// Takes back a guess that never reached the logic.
struct OpenGuess {
    shared: Arc<Shared>,
    guess: Option<Guess>,
}

impl OpenGuess {
    fn settle(&mut self, was_wrong: bool) {
        if let Some(guess) = self.guess.take() {
            self.shared.guesses.lock().unwrap().settle(guess, was_wrong, Instant::now());
            self.shared.guess_settled.notify_waiters();
        }
    }
}

impl Drop for OpenGuess {
    fn drop(&mut self) {
        self.settle(false);
    }
}
