//! Beginning, resuming and ending sessions, and the tokens that stand for them.

use std::net::IpAddr;

use pulsegate_base::clock::{DAY_S, Now};
use pulsegate_base::names;
use pulsegate_wire::protocol::account::{Logout, Resume};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rand::CryptoRng;
use ring::digest::{Digest, SHA256, digest};

use super::{Entry, Proof, Reply, Session, wrong_credentials, wrong_password};
use crate::store::{Store, StoreError, TokenRow};

/// In running time.
pub const TOKEN_LIFE_S: i64 = 30 * DAY_S;
pub const TOKENS_PER_ACCOUNT_MAX: u32 = 16;
/// Keeps one call of [`expire`] from holding up the store.
pub const EXPIRED_PER_CALL_MAX: u32 = 1000;

pub fn enter(
    store: &mut Store,
    entry: &Entry,
    from: IpAddr,
    now: Now,
    rng: &mut impl CryptoRng,
) -> Result<Session, Refusal> {
    let session = session_for(store, entry, now, rng)?;
    let probation = match store.sight(session.account.id, from, now) {
        // Players must get back to their match even when nothing can be written; the next resume tries again.
        Err(_) if matches!(entry, Entry::Resume(Resume { session: Some(_), .. })) => None,
        sighted => sighted?,
    };
    Ok(Session { probation, ..session })
}

fn session_for(store: &mut Store, entry: &Entry, now: Now, rng: &mut impl CryptoRng) -> Result<Session, Refusal> {
    let mut new_token = || hex::encode(rand::RngExt::random::<[u8; 32]>(rng));
    let session = match entry {
        Entry::Guest => store.transaction(|store| {
            let id = store.add_guest(names::for_guest, now.unix_s)?;
            begin(store, id, new_token(), now)
        }),
        Entry::Register { name, password_hash, guest_token } => {
            let guest = guest_token.as_ref().map(|token| guest_behind(store, token, now)).transpose()?;
            let key = names::key(name);
            if store.registered(&key)?.is_some() {
                return Err(Refusal::new(Refusal::NAME_TAKEN, "That name is taken."));
            }
            store.transaction(|store| {
                let id = guest.map_or_else(|| store.add_guest(names::for_guest, now.unix_s), Ok)?;
                store.set_credentials(id, name, &key, password_hash)?;
                // A guest's token was never behind a password.
                store.revoke_tokens(id, 0)?;
                Ok(Session { renamed: guest.is_some(), ..begin(store, id, new_token(), now)? })
            })
        }
        Entry::Login { name, verified_hash } => {
            // The password may have changed, or the account gone, while it was being checked.
            let unchanged = store.registered(&names::key(name))?.filter(|(_, hash)| hash == verified_hash);
            let (id, _) = unchanged.ok_or_else(wrong_credentials)?;
            store.refuse_if_banned(id, now)?;
            begin(store, id, new_token(), now)
        }
        Entry::Resume(Resume { token, session: None }) => {
            let id = valid(store, token, now)?.owner.id;
            begin(store, id, token.clone(), now)
        }
        Entry::Resume(Resume { token, session: Some(session) }) => return go_on(store, token, *session, now),
    };
    Ok(session?)
}

pub fn log_out(store: &mut Store, logout: &Logout, now: Now) -> Result<Reply, Refusal> {
    let TokenRow { owner, session, .. } = valid(store, &logout.token, now)?;
    if owner.guest {
        store.delete_account(owner.id, now)?;
        return Ok(Reply::Deleted(owner.id));
    }
    if logout.everywhere {
        store.revoke_tokens(owner.id, 0)?;
    } else {
        store.revoke_token(hash(&logout.token).as_ref())?;
    }
    Ok(Reply::Revoked((logout.everywhere || session == owner.session).then_some(owner.id)))
}

pub fn set_password(store: &mut Store, proof: &Proof, password_hash: &str, now: Now) -> Result<Reply, Refusal> {
    let TokenRow { owner, session, .. } = proven(store, proof, now)?;
    store.transaction(|store| {
        store.set_password(owner.id, password_hash)?;
        store.revoke_other_tokens(owner.id, hash(&proof.token).as_ref())
    })?;
    Ok(Reply::Revoked((session != owner.session).then_some(owner.id)))
}

pub fn delete(store: &mut Store, proof: &Proof, now: Now) -> Result<Reply, Refusal> {
    let id = proven(store, proof, now)?.owner.id;
    store.delete_account(id, now)?;
    Ok(Reply::Deleted(id))
}

/// Removes up to a thousand expired tokens, and deletes and returns the guests that they belonged to: a guest has one
/// token and no other way in. Also forgets old addresses and served sanctions. To be called every few seconds.
pub fn expire(store: &mut Store, now: Now) -> Result<Vec<AccountId>, StoreError> {
    let expired = store.expired_tokens(now, EXPIRED_PER_CALL_MAX)?;
    store.transaction(|store| {
        store.save_time(now)?;
        store.forget_addresses(now)?;
        store.forget_sanctions(now)?;
        expired.iter().try_for_each(|(hash, owner)| match owner.guest {
            true => store.delete_account(owner.id, now),
            false => store.revoke_token(hash),
        })
    })?;
    Ok(expired.into_iter().filter(|(_, owner)| owner.guest).map(|(_, owner)| owner.id).collect())
}

/// Being online counts as using one's token, however old the link is. To be called several times a day.
pub fn keep_alive(store: &mut Store, online: &[AccountId], now: Now) -> Result<(), StoreError> {
    store.transaction(|store| {
        online.iter().try_for_each(|&id| {
            store.renew_live_token(id, renewal_due_run_s(now), now.run_s + TOKEN_LIFE_S)?;
            store.renew_sighting(id, now)
        })
    })
}

/// A token is renewed at most once a day: when it expires by this time.
fn renewal_due_run_s(now: Now) -> i64 {
    now.run_s + TOKEN_LIFE_S - DAY_S
}

fn begin(store: &mut Store, id: AccountId, token: String, now: Now) -> Result<Session, StoreError> {
    store.transaction(|store| {
        let account = store.begin_session(id, hash(&token).as_ref(), now.unix_s, now.run_s + TOKEN_LIFE_S)?;
        store.revoke_tokens(id, TOKENS_PER_ACCOUNT_MAX)?;
        Ok(Session { account, token, renamed: false, probation: None })
    })
}

fn go_on(store: &mut Store, token: &str, session: u32, now: Now) -> Result<Session, Refusal> {
    let row = valid(store, token, now)?;
    if session != row.owner.session || session != row.session {
        return Err(Refusal::new(Refusal::SUPERSEDED, "This account has signed in somewhere else."));
    }
    if row.expires_run_s <= renewal_due_run_s(now) {
        // A resume must work on a full disk.
        _ = store.renew_token(hash(token).as_ref(), now.run_s + TOKEN_LIFE_S);
    }
    Ok(Session { account: row.owner, token: token.into(), renamed: false, probation: None })
}

fn guest_behind(store: &Store, token: &str, now: Now) -> Result<AccountId, Refusal> {
    let owner = valid(store, token, now)?.owner;
    let registered =
        || Refusal::new(Refusal::BAD_TOKEN, "That token is not a guest's: its account has a name already.");
    owner.guest.then_some(owner.id).ok_or_else(registered)
}

fn proven(store: &Store, proof: &Proof, now: Now) -> Result<TokenRow, Refusal> {
    let row = valid(store, &proof.token, now)?;
    (store.password_hash(row.owner.id)? == proof.verified_hash).then_some(row).ok_or_else(wrong_password)
}

pub fn valid(store: &Store, token: &str, now: Now) -> Result<TokenRow, Refusal> {
    let row = store.token(hash(token).as_ref())?.filter(|row| now.run_s < row.expires_run_s);
    let row =
        row.ok_or_else(|| Refusal::new(Refusal::BAD_TOKEN, "This sign-in has expired or was ended. Sign in again."))?;
    store.refuse_if_banned(row.owner.id, now).map(|()| row)
}

/// A token is 256 random bits, so a fast hash is enough.
fn hash(token: &str) -> Digest {
    digest(&SHA256, token.as_bytes())
}
