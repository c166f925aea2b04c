//! The slow half of registering and logging in: Argon2id, with no store at hand.

use std::ops::RangeInclusive;

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use pulsegate_shared::protocol::account::Credentials;
use pulsegate_shared::protocol::{AccountId, Refusal};
use unicode_normalization::UnicodeNormalization;

use super::{Entry, Reply, names};

const PASSWORD_CHARS: RangeInclusive<usize> = 8..=256;

pub fn check_registration(credentials: &Credentials) -> Result<Reply, Refusal> {
    let name = names::checked(&credentials.name)?;
    let password = normalised(credentials);
    if !PASSWORD_CHARS.contains(&password.chars().count()) {
        let reason = format!("A password has {} to {} characters.", PASSWORD_CHARS.start(), PASSWORD_CHARS.end());
        return Err(Refusal::new(Refusal::BAD_PASSWORD, reason));
    }
    let password_hash = hash(&password)?;
    Ok(Reply::Checked(Entry::Register { name, password_hash, guest_token: credentials.token.clone() }))
}

/// `registered` is the account of that name and its password's hash.
pub fn check_login(credentials: &Credentials, registered: Option<(AccountId, String)>) -> Result<Reply, Refusal> {
    let password = normalised(credentials);
    let wrong = || Refusal::new(Refusal::WRONG_CREDENTIALS, "The name or the password is wrong.");
    let Some((account, stored)) = registered else {
        // An unknown name takes as long as a wrong password.
        std::hint::black_box(hash(&password)?);
        return Err(wrong());
    };
    Argon2::default().verify_password(password.as_bytes(), stored.as_str()).map_err(|_| wrong())?;
    Ok(Reply::Checked(Entry::Login(account)))
}

/// Keyboards differ in how they encode the same characters.
fn normalised(credentials: &Credentials) -> String {
    credentials.password.nfkc().collect()
}

fn hash(password: &str) -> Result<String, Refusal> {
    Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()).map_err(|error| {
        tracing::error!("a password could not be hashed: {error}");
        Refusal::new(Refusal::UNAVAILABLE, "The server cannot check passwords right now. Try again shortly.")
    })
}
