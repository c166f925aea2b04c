//! What rooms and the lobby send to the store: results, writes and questions.

use std::sync::Arc;

use pulsegate_base::call::{StoreCall, decode_call, name_of_call};
use pulsegate_base::clock::Now;
use pulsegate_base::result::{MatchResult, RollCall};
use pulsegate_store::store::calls::{self, Change, Read};
use pulsegate_store::store::{Sql, Store, StoreError};
use pulsegate_wire::protocol::{AreaId, Refusal, decode, encode};
use rusqlite::params;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_64;

use crate::limits::{ROOM_MESSAGE_BYTES_MAX, at_most};
use crate::{Meta, MetaGame, Tx};

/// How many of the lobby's writes are remembered. Far more than can be unanswered at a crash.
const ANSWERS_KEPT: i64 = 65_536;

/// The asker's area, the effect's sequence number and a hash of the call.
pub(crate) type AnswerKey = (AreaId, i64, i64);
/// Takes an encoded call, and gives the encoded reply.
pub(crate) type CallHandler = Arc<dyn Fn(&mut Tx, &[u8]) -> Result<Vec<u8>, Refusal> + Send + Sync>;
/// The outer error is the database's, and the inner one the handler's.
type Replied = Result<Result<ByteBuf, Refusal>, StoreError>;

/// What a handler knows of a room, from [`Tx::room`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RoomInfo {
    /// The room's id. `None` while it has yet to open.
    pub area: Option<AreaId>,
    /// The mode's name.
    pub mode: String,
    /// The map's name. It is empty when a choice is tried out, or when the map has yet to be decided.
    pub map: String,
    /// Whether it is a practice match against bots.
    pub practice: bool,
    /// Whether only those with its code can join.
    pub private: bool,
}

/// A room's write, as it waits in that room's outbox.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FromRoom {
    /// The encoded [`StoreCall`], with the [`RoomInfo`] as its context.
    pub call: ByteBuf,
    /// The room has the replies to all of its writes with a lower sequence number than this.
    pub settled: u64,
}

/// The lobby's calls.
pub(crate) fn plugin(meta: &mut Meta) {
    fn read<C: Read>(tx: &mut Tx, call: C) -> Result<C::Reply, Refusal> {
        tx.refusable(|db| call.run(db))
    }
    meta.on_effect(read::<calls::Find>)
        .on_effect(read::<calls::FindDeleted>)
        .on_effect(read::<calls::ReadHistory>)
        .on_effect(read::<calls::ReadLeaderboard>)
        .on_effect(read::<calls::ListGuilds>)
        .on_effect(read::<calls::ReadGuild>)
        .on_effect(|tx, call: calls::SetAwards| tx.sql(|db| call.run(db)));
    meta.on_effect(|tx, call: calls::ReadProfile| {
        let is_own = call.asker == call.account;
        let mut profile = read(tx, call)?;
        profile.wallet = is_own.then(|| tx.wallet(profile.account).balances()).transpose()?;
        Ok(profile)
    });
    meta.on_effect(|tx, call: calls::ReadPlayers| read(tx, call).and_then(|players| tx.with_wallets(players)));
    meta.on_effect(|tx, notice: calls::SocialNotice| {
        tx.first_outcome(|tx| {
            tx.notify_socially(notice);
            Ok(())
        })?
    });
    meta.on_effect(|tx, change: Change| {
        let guild = tx.first_outcome(|tx| {
            let notices = tx.sql(|db| change.notices(db))?;
            let guild = tx.refusable(|db| change.apply(db, tx.unix_s()))?;
            notices.into_iter().for_each(|notice| tx.notify_socially(notice));
            Ok(guild)
        })?;
        let changed = guild.and_then(|guild| Ok((tx.refusable(|db| change.named(db, guild))?, guild)));
        Ok(changed.and_then(|(players, guild)| Ok((tx.with_wallets(players)?, guild))))
    });
}

impl Meta {
    /// Carries out each `C` that a room gives to `Room::write`, exactly once. The reply or the refusal goes back to
    /// the room, and so into its replay.
    pub fn on_effect<C: StoreCall>(
        &mut self,
        handler: impl Fn(&mut Tx, C) -> Result<C::Reply, Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        let handler = move |tx: &mut Tx, bytes: &[u8]| {
            let (call, IgnoredAny) = decode_call(bytes)?;
            Ok(encode(&handler(tx, call)?))
        };
        assert!(self.calls.insert(C::NAME, Arc::new(handler)).is_none(), "two effects are named {}", C::NAME);
        self
    }
}

impl MetaGame {
    /// Saves a result with all that it pays, in one transaction. False if its area has one already.
    pub fn save_result(&self, store: &mut Store, now: Now, result: &MatchResult) -> Result<bool, StoreError> {
        store.transaction(|store| {
            if !store.save_result(result, now.unix_s)? {
                return Ok(false);
            }
            let (mut result, accounts) = (result.clone(), result.players.iter().map(|player| player.account));
            let deleted = store.deleted_among(&Vec::from_iter(accounts))?;
            result.players.retain(|player| !deleted.contains(&player.account));
            for (mode, hook) in &self.meta().result_hooks {
                if mode.is_none_or(|mode| mode == result.mode)
                    && let Err(refusal) = self.transact(store, now, |tx| hook(tx, &result))?
                {
                    tracing::error!("a hook for the result of area {} was refused: {refusal}", result.area);
                }
            }
            Ok(true)
        })
    }

    /// Carries out a room's write. One that comes again gets its first reply and changes nothing.
    pub fn take_write(
        &self,
        store: &mut Store,
        now: Now,
        (area, sequence): (AreaId, u64),
        write: &FromRoom,
    ) -> Replied {
        let (sequence, settled) = (sequence.cast_signed(), write.settled.cast_signed());
        self.transact(store, now, |tx| {
            let sql = "SELECT reply FROM room_writes WHERE area = ? AND sequence = ?";
            if let Some(reply) = tx.sql(|db| db.row(sql, params![area, sequence], |row| row.get::<_, Vec<u8>>(0)))? {
                return decode(&reply);
            }
            let sql = "SELECT settled FROM room_writes WHERE area = ? ORDER BY sequence DESC LIMIT 1";
            if tx.sql(|db| db.row(sql, [area], |row| row.get::<_, i64>(0)))?.is_some_and(|settled| sequence < settled) {
                return Err(Refusal::new(Refusal::OUTCOME_UNKNOWN, "This was written before. Its reply is not kept."));
            }
            let reply = tx.attempt(|tx| {
                tx.room = Some(decode_call::<IgnoredAny, _>(&write.call)?.1);
                let reply = tx.run_call(&write.call)?;
                at_most(reply.len(), ROOM_MESSAGE_BYTES_MAX, "bytes in a reply to a room").map(|()| reply)
            });
            tx.sql(|db| {
                db.run("DELETE FROM room_writes WHERE area = ? AND sequence < ?", params![area, settled])?;
                db.run("INSERT INTO room_writes VALUES (?, ?, ?, ?)", params![area, sequence, settled, encode(&reply)])
            })?;
            Ok(reply)
        })
        .map(Result::flatten)
    }

    /// Answers a [`RollCall`], or a call of the lobby's. `asker` is an area and the sequence number of its effect.
    pub fn answer(&self, store: &mut Store, now: Now, asker: (AreaId, u64), call: &[u8], writes: bool) -> Replied {
        if let Ok(RollCall { accounts }) = decode(call) {
            return Ok(Ok(encode(&store.deleted_among(&accounts)?).into()));
        }
        let run = |tx: &mut Tx| {
            tx.answer_key = writes.then(|| (asker.0, asker.1.cast_signed(), xxh3_64(call).cast_signed()));
            tx.run_call(call)
        };
        if writes { self.transact(store, now, run) } else { self.read(store, now, run) }
    }
}

impl Tx<'_> {
    fn run_call(&mut self, call: &[u8]) -> Result<ByteBuf, Refusal> {
        let name = name_of_call(call).unwrap_or_default();
        let Some(handler) = self.meta().calls.get(&*name) else {
            tracing::error!("a room has sent the effect `{name}`, for which this build has no `on_effect`");
            return Err(Refusal::new(Refusal::UNKNOWN_COMMAND, "The store has no such handler."));
        };
        handler(self, call).map(Into::into)
    }

    /// For a write of the lobby's, which a recovery may send again: gives what `work` gave the first time.
    pub(crate) fn first_outcome<T: Serialize + DeserializeOwned>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<Result<T, Refusal>, Refusal> {
        let key = self.answer_key.expect("only the lobby sends this");
        let sql = "SELECT outcome FROM answered WHERE (area, sequence, question_hash) = (?, ?, ?)";
        if let Some(outcome) = self.sql(|db| db.row(sql, key, |row| row.get::<_, Vec<u8>>(0)))? {
            return decode(&outcome);
        }
        let outcome = self.attempt(work);
        self.sql(|db| {
            let sql = "INSERT INTO answered (area, sequence, question_hash, outcome) VALUES (?, ?, ?, ?)";
            db.run(sql, params![key.0, key.1, key.2, encode(&outcome)])?;
            db.run("DELETE FROM answered WHERE id <= ?", [db.last_insert_rowid() - ANSWERS_KEPT])
        })?;
        Ok(outcome)
    }

    fn with_wallets(&mut self, mut players: calls::PlayerRecords) -> Result<calls::PlayerRecords, Refusal> {
        for profile in players.players.iter_mut().filter_map(|(_, record)| record.profile.as_mut()) {
            profile.wallet = Some(self.wallet(profile.account).balances()?);
        }
        Ok(players)
    }
}
