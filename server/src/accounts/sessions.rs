//! Beginning, resuming and ending sessions, and the tokens that stand for them.

use pulsegate_shared::protocol::account::{Logout, Resume};
use pulsegate_shared::protocol::{AccountId, Refusal};
use rand::CryptoRng;
use ring::digest::{Digest, SHA256, digest};

use super::{Entry, Proof, Reply, Session, wrong_credentials, wrong_password};
use crate::names;
use crate::store::{Store, StoreError, TokenRow};

pub const DAY_S: i64 = 24 * 60 * 60;
pub const TOKEN_LIFE_S: i64 = 30 * DAY_S;
pub const TOKENS_PER_ACCOUNT_MAX: u32 = 16;
/// Keeps one call of [`expire`] from holding up the store.
pub const EXPIRED_PER_CALL_MAX: u32 = 1000;

pub fn enter(store: &mut Store, entry: &Entry, unix_s: i64, rng: &mut impl CryptoRng) -> Result<Session, Refusal> {
    let mut new_token = || hex::encode(rand::RngExt::random::<[u8; 32]>(rng));
    let session = match entry {
        Entry::Guest => store.transaction(|store| {
            let id = store.add_guest(names::for_guest, unix_s)?;
            begin(store, id, new_token(), unix_s)
        }),
        Entry::Register { name, password_hash, guest_token } => {
            let guest = guest_token.as_ref().map(|token| guest_behind(store, token, unix_s)).transpose()?;
            let key = names::key(name);
            if store.registered(&key)?.is_some() {
                return Err(Refusal::new(Refusal::NAME_TAKEN, "That name is taken."));
            }
            store.transaction(|store| {
                let id = guest.map_or_else(|| store.add_guest(names::for_guest, unix_s), Ok)?;
                store.set_credentials(id, name, &key, password_hash)?;
                // A guest's token was never behind a password.
                store.revoke_tokens(id, 0)?;
                Ok(Session { renamed: guest.is_some(), ..begin(store, id, new_token(), unix_s)? })
            })
        }
        Entry::Login { name, verified_hash } => {
            // The password may have changed, or the account gone, while it was being checked.
            let unchanged = store.registered(&names::key(name))?.filter(|(_, hash)| hash == verified_hash);
            let (id, _) = unchanged.ok_or_else(wrong_credentials)?;
            store.refuse_if_banned(id, unix_s)?;
            begin(store, id, new_token(), unix_s)
        }
        Entry::Resume(Resume { token, session: None }) => {
            let id = valid(store, token, unix_s)?.owner.id;
            begin(store, id, token.clone(), unix_s)
        }
        Entry::Resume(Resume { token, session: Some(session) }) => return go_on(store, token, *session, unix_s),
    };
    Ok(session?)
}

pub fn log_out(store: &mut Store, logout: &Logout, unix_s: i64) -> Result<Reply, Refusal> {
    let TokenRow { owner, session, .. } = valid(store, &logout.token, unix_s)?;
    if owner.guest {
        store.delete_account(owner.id)?;
        return Ok(Reply::Deleted(owner.id));
    }
    if logout.everywhere {
        store.revoke_tokens(owner.id, 0)?;
    } else {
        store.revoke_token(hash(&logout.token).as_ref())?;
    }
    Ok(Reply::Revoked((logout.everywhere || session == owner.session).then_some(owner.id)))
}

pub fn set_password(store: &mut Store, proof: &Proof, password_hash: &str, unix_s: i64) -> Result<Reply, Refusal> {
    let TokenRow { owner, session, .. } = proven(store, proof, unix_s)?;
    store.transaction(|store| {
        store.set_password(owner.id, password_hash)?;
        store.revoke_other_tokens(owner.id, hash(&proof.token).as_ref())
    })?;
    Ok(Reply::Revoked((session != owner.session).then_some(owner.id)))
}

pub fn delete(store: &mut Store, proof: &Proof, unix_s: i64) -> Result<Reply, Refusal> {
    let id = proven(store, proof, unix_s)?.owner.id;
    store.delete_account(id)?;
    Ok(Reply::Deleted(id))
}

/// Removes up to a thousand expired tokens, and deletes and returns the guests that they belonged to: a guest has one
/// token and no other way in. To be called every few seconds. Writes nothing if nothing has expired.
pub fn expire(store: &mut Store, unix_s: i64) -> Result<Vec<AccountId>, StoreError> {
    let expired = store.expired_tokens(unix_s, EXPIRED_PER_CALL_MAX)?;
    if !expired.is_empty() {
        store.transaction(|store| {
            expired.iter().try_for_each(|(hash, owner)| match owner.guest {
                true => store.delete_account(owner.id),
                false => store.revoke_token(hash),
            })
        })?;
    }
    Ok(expired.into_iter().filter(|(_, owner)| owner.guest).map(|(_, owner)| owner.id).collect())
}

fn begin(store: &mut Store, id: AccountId, token: String, unix_s: i64) -> Result<Session, StoreError> {
    store.transaction(|store| {
        let account = store.begin_session(id, hash(&token).as_ref(), unix_s, unix_s + TOKEN_LIFE_S)?;
        store.revoke_tokens(id, TOKENS_PER_ACCOUNT_MAX)?;
        Ok(Session { account, token, renamed: false })
    })
}

fn go_on(store: &mut Store, token: &str, session: u32, unix_s: i64) -> Result<Session, Refusal> {
    let row = valid(store, token, unix_s)?;
    if session != row.owner.session || session != row.session {
        return Err(Refusal::new(Refusal::SUPERSEDED, "This account has signed in somewhere else."));
    }
    if row.expires_unix_s + DAY_S <= unix_s + TOKEN_LIFE_S {
        // Players must get back to their match even when nothing can be written; the next resume tries again.
        _ = store.renew_token(hash(token).as_ref(), unix_s + TOKEN_LIFE_S);
    }
    Ok(Session { account: row.owner, token: token.into(), renamed: false })
}

fn guest_behind(store: &Store, token: &str, unix_s: i64) -> Result<AccountId, Refusal> {
    let owner = valid(store, token, unix_s)?.owner;
    let registered =
        || Refusal::new(Refusal::BAD_TOKEN, "That token is not a guest's: its account has a name already.");
    owner.guest.then_some(owner.id).ok_or_else(registered)
}

fn proven(store: &Store, proof: &Proof, unix_s: i64) -> Result<TokenRow, Refusal> {
    let row = valid(store, &proof.token, unix_s)?;
    (row.password_hash == proof.verified_hash).then_some(row).ok_or_else(wrong_password)
}

pub fn valid(store: &Store, token: &str, unix_s: i64) -> Result<TokenRow, Refusal> {
    let row = store.token(hash(token).as_ref())?.filter(|row| unix_s < row.expires_unix_s);
    let row =
        row.ok_or_else(|| Refusal::new(Refusal::BAD_TOKEN, "This sign-in has expired or was ended. Sign in again."))?;
    store.refuse_if_banned(row.owner.id, unix_s).map(|()| row)
}

/// A token is 256 random bits, so a fast hash is enough.
fn hash(token: &str) -> Digest {
    digest(&SHA256, token.as_bytes())
}
