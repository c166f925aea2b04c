//! The slow half of whatever needs a password: Argon2id.

use std::ops::RangeInclusive;

use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};
use pulsegate_base::clock::Now;
use pulsegate_base::names;
use pulsegate_wire::protocol::Refusal;
use pulsegate_wire::protocol::account::{Credentials, Deletion, PasswordChange};
use rand::{CryptoRng, RngExt};
use unicode_normalization::UnicodeNormalization;

use super::{Check, Entry, Proof, Reply, Request, sessions, wrong_credentials, wrong_password};
use crate::store::Store;

const PASSWORD_CHARS: RangeInclusive<usize> = 8..=256;

/// What a new hash costs. A stored hash names its own cost, and is verified at that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HashCost {
    memory_kib: u32,
    passes: u32,
}

impl HashCost {
    /// What a server uses: 19 MiB of memory and two passes.
    pub const STANDARD: Self = Self { memory_kib: 19 * 1024, passes: 2 };
    /// Protects nothing: for tests and simulations.
    pub const TRIVIAL: Self = Self { memory_kib: Params::MIN_M_COST, passes: 1 };

    /// Hashes with a new salt from `rng`, slowly and on this thread. The text holds the salt and the cost too.
    pub fn hash(self, password: &str, rng: &mut impl CryptoRng) -> Result<String, Refusal> {
        let params = Params::new(self.memory_kib, self.passes, 1, None).expect("both costs are valid");
        let salt: [u8; 16] = rng.random();
        let hash = Argon2::from(params).hash_password_with_salt(normalised(password).as_bytes(), &salt);
        hash.map(|hash| hash.to_string()).map_err(|error| {
            tracing::error!("a password could not be hashed: {error}");
            Refusal::new(Refusal::UNAVAILABLE, "The server cannot check passwords right now. Try again shortly.")
        })
    }
}

impl Check {
    /// The hash that the password must match. Guests and unknown names have none.
    pub(super) fn stored_hash(&self, store: &Store, now: Now) -> Result<Option<String>, Refusal> {
        match self {
            Self::Registration(_) => Ok(None),
            Self::Login(credentials) => Ok(store.registered(&names::key(&credentials.name))?.map(|(_, hash)| hash)),
            Self::PasswordChange(PasswordChange { token, .. }) | Self::Deletion(Deletion { token, .. }) => {
                Ok(store.password_hash(sessions::valid(store, token, now)?.owner.id)?)
            }
        }
    }

    /// Needs no store, so that it can run on any thread.
    pub(super) fn run(
        &self,
        stored_hash: Option<String>,
        cost: HashCost,
        rng: &mut impl CryptoRng,
    ) -> Result<Reply, Refusal> {
        let next = match self {
            Self::Registration(Credentials { name, password, token }) => Request::Enter(Entry::Register {
                name: names::checked(name)?,
                password_hash: cost.hash(acceptable(password)?, rng)?,
                guest_token: token.clone(),
            }),
            Self::Login(Credentials { name, password, .. }) => {
                if stored_hash.is_none() {
                    // An unknown name takes as long as a wrong password.
                    std::hint::black_box(cost.hash(password, rng)?);
                }
                let verified_hash = stored_hash.filter(|hash| matches(password, hash)).ok_or_else(wrong_credentials)?;
                Request::Enter(Entry::Login { name: name.clone(), verified_hash })
            }
            Self::PasswordChange(_) if stored_hash.is_none() => {
                return Err(Refusal::new(Refusal::BAD_PASSWORD, "A guest has no password to change. Register first."));
            }
            Self::PasswordChange(PasswordChange { token, password, new_password }) => {
                let new_password = acceptable(new_password)?;
                let proof = prove(token, password, stored_hash)?;
                Request::SetPassword { proof, password_hash: cost.hash(new_password, rng)? }
            }
            Self::Deletion(Deletion { token, password }) => {
                Request::Delete(prove(token, password.as_deref().unwrap_or_default(), stored_hash)?)
            }
        };
        Ok(Reply::Checked(next))
    }
}

fn prove(token: &str, password: &str, stored_hash: Option<String>) -> Result<Proof, Refusal> {
    let is_right = stored_hash.as_ref().is_none_or(|hash| matches(password, hash));
    is_right.then(|| Proof { token: token.into(), verified_hash: stored_hash }).ok_or_else(wrong_password)
}

fn matches(password: &str, hash: &str) -> bool {
    Argon2::default().verify_password(normalised(password).as_bytes(), hash).is_ok()
}

fn acceptable(password: &str) -> Result<&str, Refusal> {
    if !PASSWORD_CHARS.contains(&normalised(password).chars().count()) {
        let reason = format!("A password has {} to {} characters.", PASSWORD_CHARS.start(), PASSWORD_CHARS.end());
        return Err(Refusal::new(Refusal::BAD_PASSWORD, reason));
    }
    Ok(password)
}

/// Keyboards differ in how they encode the same characters.
fn normalised(password: &str) -> String {
    password.nfkc().collect()
}
