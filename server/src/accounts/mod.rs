//! Who a player is: guests, registered accounts, tokens and sessions. `docs/accounts.md` gives the rules.
//!
//! Signing in with a password takes two requests. The slow one checks it and changes nothing; the quick one,
//! [`Request::Enter`], begins the session. So a client that leaves during the wait has no effect on anybody.
//!
//! [`Service`] answers on the server's threads. [`answer`] does the same on the caller's, with the caller's clock.

mod names;
mod passwords;
mod service;
mod sessions;

use pulsegate_shared::protocol::account::{Credentials, Identity, Logout, Resume};
use pulsegate_shared::protocol::{AccountId, Refusal};
use rand::CryptoRng;
use serde::{Deserialize, Serialize};
pub use service::Service;

use crate::store::{Store, StoreError};

/// Types here hold secrets, so they have no `Debug`.
#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    /// Answered with [`Reply::Checked`].
    CheckRegistration(Credentials),
    /// Answered with [`Reply::Checked`].
    CheckLogin(Credentials),
    /// Answered with [`Reply::Entered`].
    Enter(Entry),
    /// Answered with [`Reply::LoggedOut`].
    Logout(Logout),
}

/// A right to a session. It is trusted, so it must never be read from a client.
#[derive(Clone, Serialize, Deserialize)]
pub enum Entry {
    Guest,
    Register { name: String, password_hash: String, guest_token: Option<String> },
    Login(AccountId),
    Resume(Resume),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    Checked(Entry),
    Entered(Session),
    /// With the account, if its live session has lost its token.
    LoggedOut(Option<AccountId>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub account: Identity,
    pub token: String,
}

/// Carries out a request at once, password hashing included. `rng` makes the tokens.
pub fn answer(store: &mut Store, request: &Request, unix_s: i64, rng: &mut impl CryptoRng) -> Result<Reply, Refusal> {
    match request {
        Request::CheckRegistration(credentials) => passwords::check_registration(credentials),
        Request::CheckLogin(credentials) => {
            passwords::check_login(credentials, store.registered(&names::key(&credentials.name))?)
        }
        Request::Enter(entry) => sessions::enter(store, entry, unix_s, rng).map(Reply::Entered),
        Request::Logout(logout) => sessions::log_out(store, logout, unix_s).map(Reply::LoggedOut),
    }
}

impl From<StoreError> for Refusal {
    /// Players learn nothing of the cause. The operator has it in health and in the log.
    fn from(error: StoreError) -> Self {
        tracing::debug!("refused a request: {error}");
        Self::new(Self::UNAVAILABLE, "The server cannot use its records right now. Try again shortly.")
    }
}
