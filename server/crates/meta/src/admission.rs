//! Letting players into a mode's rooms, each with a loadout made from their records and their choice.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::{Component, EntityWorldMut};
use pulsegate_base::effect;
use pulsegate_store::store::Sql;
use pulsegate_wire::misfit::Misfit;
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::player_data::{Choose, GetChoice};
use pulsegate_wire::protocol::{AccountId, Refusal, decode, encode};
use pulsegate_wire::schema::Probe;
use rusqlite::params;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_json::Value;

use crate::limits::{RECORD_DEPTH_MAX, ROOM_MESSAGE_BYTES_MAX, at_most};
use crate::records::depth;
use crate::{Meta, RoomInfo, Tx};

/// Encoded loadouts, by whose they are.
pub type Loadouts = BTreeMap<AccountId, ByteBuf>;

/// Without a choice, it takes the default.
type AdmitHandler = Arc<dyn Fn(&mut Tx, AccountId, Option<&Value>) -> Result<Vec<u8>, Refusal> + Send + Sync>;

/// How one mode admits players.
#[derive(Clone)]
pub struct Admission {
    admit: AdmitHandler,
    /// Gives a choice as its type has read it.
    normalise: fn(Option<&Value>) -> serde_json::Result<Value>,
    /// Puts an encoded loadout on a seat.
    pub equip: fn(&mut EntityWorldMut, &[u8]) -> Result<(), Refusal>,
}

/// A running room's write for someone whom the lobby has sent it. The reply is their loadout.
#[derive(Debug, Serialize, Deserialize)]
pub struct Admit {
    /// The newcomer.
    pub account: AccountId,
}
effect!(Admit, "admit", ByteBuf);

/// The lobby's write for a match that is about to open. It admits all or none.
#[derive(Debug, Serialize, Deserialize)]
pub struct AdmitLineup {
    /// The match, as far as it is known.
    pub room: RoomInfo,
    /// Its people.
    pub accounts: Vec<AccountId>,
}
effect!(AdmitLineup, "admit_lineup", Result<Loadouts, NotAdmitted>);

/// The lobby's question whether it is worth sending these people. It changes nothing.
#[derive(Debug, Serialize, Deserialize)]
pub struct CheckAdmission(pub AdmitLineup);
effect!(CheckAdmission, "check_admission", Result<(), NotAdmitted>, writes: false);

/// The first whom a mode has refused, and why.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NotAdmitted(pub AccountId, pub Refusal);

pub(crate) fn plugin(meta: &mut Meta) {
    meta.handle(choose).handle(|tx, me, GetChoice { mode }| {
        let (admission, stored) = (tx.admission(&mode)?, tx.stored_choice(me, &mode)?);
        let choice = (admission.normalise)(stored.as_ref()).or_else(|_| (admission.normalise)(None));
        Ok(Choose { mode, choice: choice.unwrap_or_default() })
    });
    meta.on_effect(|tx, Admit { account }| tx.admit(account))
        .on_effect(|tx, lineup: AdmitLineup| tx.first_outcome(|tx| Ok(tx.admit_all(lineup))).flatten())
        .on_effect(|tx, CheckAdmission(lineup)| Ok(tx.admit_all(lineup).map(drop)));
}

impl Meta {
    /// Decides whether a player may take a seat in this mode's rooms, and with what. `C` is what the player has last
    /// sent with `choose`, or its default. The loadout `L` is on the seat when the room hears of it, and is all that
    /// the room and its replay get: save it like any component. Bots have none.
    ///
    /// What the handler changes, such as an entry fee, is kept once for each seat. It also runs to try out a choice or
    /// a request to play, and then nothing is kept. Adding it changes the mode's rules. Panics outside `Mode::meta`.
    pub fn admit<C, L>(
        &mut self,
        handler: impl Fn(&mut Tx, AccountId, C) -> Result<L, Refusal> + Send + Sync + 'static,
    ) -> &mut Self
    where
        C: Default + Serialize + DeserializeOwned,
        L: Component + Serialize + DeserializeOwned,
    {
        let mode = self.mode.expect("only a mode admits players: call `admit` in `Mode::meta`");
        let admission = Admission {
            admit: Arc::new(move |tx, me, choice| {
                // A choice that an older build has stored must not shut its player out.
                let choice = choice.and_then(|choice| C::deserialize(choice).ok()).unwrap_or_default();
                let loadout = encode(&handler(tx, me, choice)?);
                decode::<L>(&loadout).map(|_| loadout)
            }),
            normalise: |choice| serde_json::to_value(choice.map_or_else(|| Ok(C::default()), C::deserialize)?),
            equip: |seat, loadout| decode::<L>(loadout).map(|loadout| _ = seat.insert(loadout)),
        };
        assert!(self.admissions.insert(mode, admission).is_none(), "{mode} admits players twice");
        self.declaring().choice = Some(Probe::of::<C>());
        self
    }

    /// `None` for a mode that seats anyone, without a loadout.
    pub fn admission(&self, mode: &str) -> Option<&Admission> {
        self.admissions.get(mode)
    }
}

impl RoomInfo {
    /// A public room of this mode and map, that has yet to open.
    pub fn new(mode: impl Into<String>, map: impl Into<String>) -> Self {
        Self { mode: mode.into(), map: map.into(), ..Self::default() }
    }
}

impl<'a> Tx<'a> {
    fn admission(&self, mode: &str) -> Result<&'a Admission, Refusal> {
        self.meta().admission(mode).ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "No such mode takes a choice."))
    }

    fn stored_choice(&self, account: AccountId, mode: &str) -> Result<Option<Value>, Refusal> {
        let sql = "SELECT choice FROM choices WHERE account = ? AND mode = ?";
        let text = self.sql(|db| db.row(sql, params![account, mode], |row| row.get::<_, String>(0)))?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()))
    }

    /// To the room of this transaction.
    fn admit(&mut self, account: AccountId) -> Result<ByteBuf, Refusal> {
        let mode = self.room.as_ref().expect("admission is to a room").mode.clone();
        self.require(account)?;
        let choice = self.stored_choice(account, &mode)?;
        let loadout = (self.admission(&mode)?.admit)(self, account, choice.as_ref())?;
        at_most(loadout.len(), ROOM_MESSAGE_BYTES_MAX, "bytes in a loadout").map(|()| loadout.into())
    }

    fn admit_all(&mut self, AdmitLineup { room, accounts }: AdmitLineup) -> Result<Loadouts, NotAdmitted> {
        self.room = Some(room);
        let mut latest = 0;
        let all = self.attempt(|tx| {
            let admit = |account| {
                latest = account;
                Ok((account, tx.attempt(|tx| tx.admit(account))?))
            };
            accounts.into_iter().map(admit).collect()
        });
        all.map_err(|refusal| NotAdmitted(latest, refusal))
    }
}

fn choose(tx: &mut Tx, me: AccountId, Choose { mode, choice }: Choose) -> Result<Empty, Refusal> {
    let choice = (tx.admission(&mode)?.normalise)(Some(&choice));
    let misfit = |error: serde_json::Error| format!("That is no choice of this mode: {}.", Misfit::new(error));
    let choice = choice.map_err(|error| Refusal::new(Refusal::MALFORMED, misfit(error)))?;
    at_most(depth(&choice), RECORD_DEPTH_MAX, "levels in a choice")?;
    tx.sql(|db| db.run("REPLACE INTO choices VALUES (?, ?, ?)", params![me, mode, choice.to_string()]))?;
    tx.room = Some(RoomInfo::new(mode, ""));
    tx.rehearse(|tx| tx.admit(me)).map(|_| Empty {})
}
