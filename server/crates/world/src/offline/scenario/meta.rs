//! A meta game played by a script, on a database in memory and with a date that the script sets.

use std::collections::BTreeSet;

use pulsegate_base::call::{StoreCall, encode_call};
use pulsegate_base::clock::Now;
use pulsegate_base::result::MatchResult;
use pulsegate_data::Files;
use pulsegate_meta::{AdmitLineup, ClientRequest, FromRoom, Loadouts, MetaGame, NotAdmitted, Record, RoomInfo, Tx};
use pulsegate_store::store::{Sql, Store};
use pulsegate_wire::protocol::player_data::Choose;
use pulsegate_wire::protocol::{AccountId, Answer, AreaId, Command, Envelope, Event, LOBBY, Refusal, decode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::players::account;
use crate::world::{GameData, Modes};

/// 2027-01-15 08:00 UTC, a Friday.
const FIRST_UNIX_S: i64 = 1_800_000_000;
/// These have accounts from the start. Any other gets one when the script names them.
const FIRST_PLAYERS: u32 = 16;
const TICK_RATE: u32 = 30;
/// Results and effects that a script makes up come from here, far from its rooms.
const FIRST_MADE_UP_AREA: AreaId = 1 << 30;

/// Tests a build's records and handlers with no server. Players are numbered from 0; player `n` has account `n + 1`.
///
/// To play a room with it, see [`Scenario::start_with`](super::Scenario::start_with). The guide to player data has
/// examples.
pub struct MetaScenario {
    modes: Modes,
    files: Files,
    game: MetaGame,
    store: Store,
    unix_s: i64,
    /// How many seconds have passed, for the periodic hooks.
    seconds: u64,
    signed_up: BTreeSet<AccountId>,
    last_number: u32,
    told: Vec<(AccountId, Vec<u8>)>,
}

impl MetaScenario {
    /// With the built-in data, no records and empty wallets, on 2027-01-15 at 08:00 UTC.
    pub fn new(modes: &Modes) -> Self {
        Self::seeded(modes, 0)
    }

    /// Like [`MetaScenario::new`], with other random numbers. The same seed and script give the same outcome.
    pub fn seeded(modes: &Modes, seed: u64) -> Self {
        let files = modes.catalog(TICK_RATE).built_in().clone();
        let data = modes.load(&files, TICK_RATE).unwrap_or_else(|faults| panic!("{faults}"));
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut scenario = Self {
            game: modes.meta_game(&data, key),
            modes: modes.clone(),
            files,
            store: Store::in_memory().expect("a database in memory"),
            unix_s: FIRST_UNIX_S,
            seconds: 0,
            signed_up: BTreeSet::new(),
            last_number: 0,
            told: Vec::new(),
        };
        (0..FIRST_PLAYERS).for_each(|player| _ = scenario.account(player));
        scenario
    }

    /// Edits the data files, as a designer does while the server runs. Panics if they have faults.
    pub fn files(&mut self, edit: impl FnOnce(&mut Files)) -> &mut Self {
        edit(&mut self.files);
        let data = self.modes.load(&self.files, TICK_RATE).unwrap_or_else(|faults| panic!("{faults}"));
        self.game.set_tables(GameData::live_tables(&data));
        self
    }

    /// Goes on with the same database under another build, as to test a record's new fields and steps.
    pub fn upgrade(self, modes: &Modes) -> Self {
        let Self { modes, files, game, .. } = Self::new(modes);
        Self { modes, files, game, ..self }
    }

    /// A player's account, which is made if need be.
    pub fn account(&mut self, player: u32) -> AccountId {
        if self.signed_up.insert(account(player)) {
            let sql =
                "INSERT INTO accounts (id, name, created_at, signed_in_at) VALUES (?1, 'Player ' || (?1 - 1), ?2, ?2)";
            self.store.with_db(|db| db.run(sql, (account(player), self.unix_s))).expect("in memory");
        }
        account(player)
    }

    /// Deletes a player's account with all that is theirs.
    pub fn delete_account(&mut self, player: u32) -> &mut Self {
        let account = self.account(player);
        self.store.with_db(|db| db.run("DELETE FROM accounts WHERE id = ?", [account])).expect("in memory");
        self
    }

    /// Runs anything that a handler could, in a transaction of its own.
    pub fn transact<T>(&mut self, work: impl FnOnce(&mut Tx) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.run(|game, store, now| game.transact(store, now, work)).expect("in memory")
    }

    /// Lends the running meta game, its database and the time, for what the other calls cannot say.
    pub fn run<T>(&mut self, work: impl FnOnce(&MetaGame, &mut Store, Now) -> T) -> T {
        let mut now = Now::at(FIRST_UNIX_S + self.seconds.cast_signed());
        now.unix_s = self.unix_s;
        let outcome = work(&self.game, &mut self.store, now);
        self.told.append(&mut self.game.take_outbox().events);
        outcome
    }

    /// Replaces a player's record.
    #[track_caller]
    pub fn set<T: Record>(&mut self, player: u32, record: T) -> &mut Self {
        let account = self.account(player);
        self.transact(|tx| tx.get_mut(account).map(|old| *old = record)).expect("the record cannot be set");
        self
    }

    /// A player's record as it is now.
    #[track_caller]
    pub fn get<T: Record>(&mut self, player: u32) -> T {
        let account = self.account(player);
        self.transact(|tx| tx.get(account)).expect("the record cannot be read")
    }

    /// Adds to a player's wallet.
    #[track_caller]
    pub fn give(&mut self, player: u32, currency: &str, amount: u64) -> &mut Self {
        let account = self.account(player);
        self.transact(|tx| tx.wallet(account).earn(currency, amount, "scenario")).expect("it cannot be given");
        self
    }

    /// What a player has of a currency.
    #[track_caller]
    pub fn balance(&mut self, player: u32, currency: &str) -> u64 {
        let account = self.account(player);
        self.transact(|tx| tx.wallet(account).balance(currency)).expect("the wallet cannot be read")
    }

    /// Sets the date, in seconds since 1970 UTC, forward or back. No time passes, so no periodic hook runs.
    pub fn set_date(&mut self, unix_s: i64) -> &mut Self {
        self.unix_s = unix_s;
        self
    }

    /// Lets time pass. Each periodic hook that has come due runs once, at the end.
    pub fn pass_seconds(&mut self, seconds: u32) -> &mut Self {
        let passed = self.seconds..self.seconds + u64::from(seconds);
        (self.seconds, self.unix_s) = (passed.end, self.unix_s + i64::from(seconds));
        self.run(|game, store, now| game.do_chores(store, now, passed)).expect("in memory");
        self
    }

    /// Like [`MetaScenario::pass_seconds`], a day at a time.
    pub fn pass_days(&mut self, days: u32) -> &mut Self {
        (0..days).fold(self, |scenario, _| scenario.pass_seconds(86_400))
    }

    /// Sends a player's request to its handler, and gives the answer.
    pub fn request<C: Command>(&mut self, player: u32, command: &C) -> Result<C::Reply, Refusal> {
        self.last_number += 1;
        self.request_as(player, self.last_number, command)
    }

    /// Like [`MetaScenario::request`] with a request number of your choice, as to test one that is sent twice.
    pub fn request_as<C: Command>(&mut self, player: u32, number: u32, command: &C) -> Result<C::Reply, Refusal> {
        self.last_number = self.last_number.max(number);
        let (account, envelope) = (self.account(player), Envelope::request(LOBBY, number, command));
        let request = ClientRequest { account, session: 1, envelope };
        let (answer, _) = self.run(|game, store, now| game.answer_request(store, now, &request));
        decode::<Envelope<Answer<C::Reply>>>(&answer).expect("the command's reply").message.into()
    }

    /// Every event of one type that handlers have sent the player, the changes to their wallet and records included.
    pub fn events<E: Event>(&self, player: u32) -> Vec<E> {
        let theirs = self.told.iter().filter(|(to, _)| *to == account(player));
        let envelopes = theirs.filter_map(|(_, envelope)| decode::<Envelope<E>>(envelope).ok());
        envelopes.filter(Envelope::is_event::<E>).map(|envelope| envelope.message).collect()
    }

    /// Says what the player brings into a mode's rooms, as their client does with `choose`.
    pub fn choose(&mut self, player: u32, mode: &str, choice: &impl Serialize) -> Result<(), Refusal> {
        let choice = serde_json::to_value(choice).expect("a choice is JSON");
        self.request(player, &Choose { mode: mode.into(), choice }).map(drop)
    }

    /// Admits the player to a mode as if for a seat, and gives their loadout.
    pub fn admit<L: DeserializeOwned>(&mut self, player: u32, mode: &str) -> Result<L, Refusal> {
        let loadouts =
            self.admit_lineup(RoomInfo::new(mode, ""), vec![account(player)]).map_err(|refused| refused.1)?;
        Ok(decode(&loadouts[&account(player)]).expect("this mode's loadout"))
    }

    pub(super) fn admit_lineup(&mut self, room: RoomInfo, accounts: Vec<AccountId>) -> Result<Loadouts, NotAdmitted> {
        accounts.iter().for_each(|account| _ = self.account(account - 1));
        self.last_number += 1;
        let (asker, call) = ((LOBBY, self.last_number.into()), encode_call(&AdmitLineup { room, accounts }, &()));
        let reply = self.run(|game, store, now| game.answer(store, now, asker, &call, true)).expect("in memory");
        reply.and_then(|reply| decode(&reply)).expect("a lineup is admitted or not")
    }

    /// Saves a match's result, with all that it pays. Without an area, it gets one of its own.
    pub fn finish(&mut self, result: &MatchResult) -> &mut Self {
        result.players.iter().for_each(|player| _ = self.account(player.account - 1));
        let area = if result.area == 0 { self.made_up_area() } else { result.area };
        let result = MatchResult { area, ..result.clone() };
        self.run(|game, store, now| game.save_result(store, now, &result)).expect("in memory");
        self
    }

    /// Carries out an effect as if a room of this mode had written it.
    pub fn effect<C: StoreCall>(&mut self, mode: &str, effect: &C) -> Result<C::Reply, Refusal> {
        let (area, mut room) = (self.made_up_area(), RoomInfo::new(mode, ""));
        room.area = Some(area);
        let write = FromRoom { call: encode_call(effect, &room).into(), settled: 0 };
        self.take_write((area, 1), &write).map(|reply| decode(&reply).expect("the effect's reply"))
    }

    pub(super) fn take_write(&mut self, id: (AreaId, u64), write: &FromRoom) -> Result<ByteBuf, Refusal> {
        self.run(|game, store, now| game.take_write(store, now, id, write)).expect("in memory")
    }

    fn made_up_area(&mut self) -> AreaId {
        self.last_number += 1;
        FIRST_MADE_UP_AREA + self.last_number
    }

    /// The area after those of the rooms that it has served.
    pub(super) fn next_room(&mut self) -> AreaId {
        let sql = "SELECT 1 + coalesce(max(area), 0) FROM
                   (SELECT area FROM results UNION ALL SELECT area FROM room_writes) WHERE area < ?";
        self.store.with_db(|db| db.value(sql, [FIRST_MADE_UP_AREA])).expect("in memory")
    }
}
