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
    SetPassword {
        /// Shows whose password it is, and that the change is allowed.
        proof: Proof,
        /// The new password's Argon2id hash.
        password_hash: String,
    },
    /// Answered with [`Reply::Deleted`].
    Delete(Proof),
}

/// A request with a password in the clear, which costs a slow hash. It changes nothing itself.
#[derive(Clone, Serialize, Deserialize)]
pub enum Check {
    /// Checks a new name and password, and leads to [`Entry::Register`].
    Registration(Credentials),
    /// Verifies a name and password, and leads to [`Entry::Login`].
    Login(Credentials),
    /// Verifies the old password and hashes the new one, and leads to [`Request::SetPassword`].
    PasswordChange(PasswordChange),
    /// Verifies the right to delete an account, and leads to [`Request::Delete`].
    Deletion(Deletion),
}

/// A right to a session.
#[derive(Clone, Serialize, Deserialize)]
pub enum Entry {
    /// Makes a new account with no password, to which its token is the only way back.
    Guest,
    /// Makes a registered account, or turns a guest's into one.
    Register {
        /// The name that the player has chosen.
        name: String,
        /// The Argon2id hash of the chosen password.
        password_hash: String,
        /// The token of the guest whose account is to be kept. `None` for a new account.
        guest_token: Option<String>,
    },
    /// Signs in to a registered account whose password has been verified.
    Login {
        /// The name that the player signs in with.
        name: String,
        /// The stored hash that the password matched. If it has changed since, the login is refused.
        verified_hash: String,
    },
    /// Signs in with a token from an earlier session.
    Resume(Resume),
}

/// A token whose holder knew the password. Void once the password has changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Proof {
    token: String,
    /// `None` for a guest.
    verified_hash: Option<String>,
}

/// The answer to a [`Request`] that was not refused.
#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    /// The request to make next, if the client still waits.
    Checked(Request),
    /// The player is signed in.
    Entered(Session),
    /// Tokens were revoked. With the account, if its live session's was among them.
    Revoked(Option<AccountId>),
    /// This account is gone, and its link must end.
    Deleted(AccountId),
}

/// What a sign-in gives.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    /// Who has signed in.
    pub account: Identity,
    /// The secret with which the client signs in again, without a password.
    pub token: String,
    /// Whether the account was a guest's until this session.
    pub renamed: bool,
    /// What signing in from this address has brought the account. The host must have it before the link opens.
    pub probation: Option<Sanction>,
}

/// What those who remember accounts must be told.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// A guest has registered, and goes by this name now.
    Renamed(Identity),
    /// The account is gone for good.
    Deleted(AccountId),
}

impl Reply {
    /// What the host must hear of this reply. `None` unless an account was renamed or deleted.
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

/// The account whose token this is, unless the token has expired or the account is banned.
pub fn owner_of(store: &Store, token: &str, now: Now) -> Result<AccountId, Refusal> {
    sessions::valid(store, token, now).map(|row| row.owner.id)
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
