//! Who a player is: guests, registered accounts, tokens and sessions. `docs/operators/accounts.md` gives the rules.
//!
//! Whatever needs a password takes two requests. The slow one, [`Request::Check`], changes nothing and is answered with
//! the quick one that does. So a client that leaves during the wait has no effect on anybody.
//!
//! [`Service`] answers on the server's threads. [`answer`] does the same on the caller's, with the caller's clock.

mod passwords;
mod service;
mod sessions;
#[cfg(test)]
mod tests;

use std::net::IpAddr;

use pulsegate_base::clock::Now;
use pulsegate_wire::protocol::account::{Credentials, Deletion, Identity, Logout, PasswordChange, Resume};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rand::CryptoRng;
use serde::{Deserialize, Serialize};

use crate::store::{Sanction, Store, StoreError};
pub use passwords::HashCost;
pub use service::Service;
pub use sessions::{expire, keep_alive};

/// Trusted, so never to be read from a client as a whole. Types here hold secrets, so they have no `Debug`.
#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    /// Answered with [`Reply::Checked`].
    Check(Check),
    /// Answered with [`Reply::Entered`].
    Enter(Entry),
    /// Answered with [`Reply::Revoked`], or for a guest, who has no way back in, with [`Reply::Deleted`].
    Logout(Logout),
    /// Answered with [`Reply::Revoked`].
    SetPassword { proof: Proof, password_hash: String },
    /// Answered with [`Reply::Deleted`].
    Delete(Proof),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Check {
    Registration(Credentials),
    Login(Credentials),
    PasswordChange(PasswordChange),
    Deletion(Deletion),
}

/// A right to a session.
#[derive(Clone, Serialize, Deserialize)]
pub enum Entry {
    Guest,
    Register { name: String, password_hash: String, guest_token: Option<String> },
    Login { name: String, verified_hash: String },
    Resume(Resume),
}

/// A token whose holder knew the password. Void once the password has changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Proof {
    token: String,
    /// `None` for a guest.
    verified_hash: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    /// The request to make next, if the client still waits.
    Checked(Request),
    Entered(Session),
    /// Tokens were revoked. With the account, if its live session's was among them.
    Revoked(Option<AccountId>),
    Deleted(AccountId),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub account: Identity,
    pub token: String,
    /// Whether the account was a guest's until this session.
    pub renamed: bool,
    /// What signing in from this address has brought the account. The host must have it before the link opens.
    pub probation: Option<Sanction>,
}

/// What those who remember accounts must be told.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Renamed(Identity),
    Deleted(AccountId),
}

impl Reply {
    pub fn change(&self) -> Option<Change> {
        match self {
            Self::Entered(Session { account, renamed: true, .. }) => Some(Change::Renamed(account.clone())),
            Self::Deleted(account) => Some(Change::Deleted(*account)),
            _ => None,
        }
    }

    /// The account whose link must end.
    pub fn signed_out(&self) -> Option<AccountId> {
        match self {
            Self::Revoked(Some(account)) | Self::Deleted(account) => Some(*account),
            _ => None,
        }
    }
}

/// Carries out a request at once, password hashing included. `rng` makes the tokens and salts. Callers with
/// the same `from` count as sharing an address.
pub fn answer(
    store: &mut Store,
    request: &Request,
    from: IpAddr,
    now: Now,
    cost: HashCost,
    rng: &mut impl CryptoRng,
) -> Result<Reply, Refusal> {
    match request {
        Request::Check(check) => check.run(check.stored_hash(store, now)?, cost, rng),
        Request::Enter(entry) => sessions::enter(store, entry, from, now, rng).map(Reply::Entered),
        Request::Logout(logout) => sessions::log_out(store, logout, now),
        Request::SetPassword { proof, password_hash } => sessions::set_password(store, proof, password_hash, now),
        Request::Delete(proof) => sessions::delete(store, proof, now),
    }
}

fn wrong_credentials() -> Refusal {
    Refusal::new(Refusal::WRONG_CREDENTIALS, "The name or the password is wrong.")
}

fn wrong_password() -> Refusal {
    Refusal::new(Refusal::WRONG_CREDENTIALS, "The password is wrong.")
}

impl From<StoreError> for Refusal {
    /// Players learn nothing of the cause. The operator has it in health and in the log.
    fn from(error: StoreError) -> Self {
        tracing::debug!("refused a request: {error}");
        Self::new(Self::UNAVAILABLE, "The server cannot use its records right now. Try again shortly.")
    }
}
