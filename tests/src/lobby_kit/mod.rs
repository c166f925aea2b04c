//! The lobby with a store, the Rust client's sessions and rooms of sketched modes, on no clock and no sockets.
//!
//! Beside the lobby runs a twin that is reloaded from a checkpoint every few ticks, in reverse order, and must say
//! and do exactly the same. So every scenario also shows that nothing unsaved changes a result.

pub mod modes;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pulsegate::accounts::{self, Entry, HashCost, Reply};
use pulsegate::catalog::Files;
use pulsegate::clock::Now;
use pulsegate::meta::MetaGame;
use pulsegate::store::Store;
use pulsegate::world::{
    Effect, GameData, Item, LiveRoom, Modes, News, Note, Output, RoomPulses, Shard, Slot, Spec, State, Told, Unit,
    Units,
};
use pulsegate_client::session::{Message, Session};
use pulsegate_shared::protocol::account::{Deletion, Identity};
use pulsegate_shared::protocol::login::QueueOffer;
use pulsegate_shared::protocol::matches::{FreeToLeave, PlayerLeft};
use pulsegate_shared::protocol::{AccountId, AreaId, Command, Envelope, Event, Header, LOBBY, Refusal, UnitId, decode};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub const TICK_RATE: u32 = 10;
const RULES_PATH: &str = "lobby/rules.toml";
const TWIN_RELOAD_TICKS: u32 = 7;
/// As often as a server at its usual rate hashes.
const SETTLE_TICKS: u32 = 30;

/// Players are named by their accounts, which count from 1.
pub struct LobbyKit {
    pub store: Store,
    /// While set, the store's answers are lost and the lobby is told that it failed.
    pub store_is_down: bool,
    /// Every room that was opened.
    pub opened: Vec<(AreaId, Spec)>,
    /// How long the shard took over the last tick.
    pub step_time: Duration,
    modes: Modes,
    meta: MetaGame,
    data: Vec<Arc<GameData>>,
    shard: Shard,
    twin: Option<Shard>,
    players: Vec<Player>,
    /// Those whose sessions may have something to send.
    speaking: BTreeSet<AccountId>,
    items: BTreeMap<AreaId, Vec<u8>>,
    ticks: u32,
    rng: ChaCha8Rng,
}

struct Player {
    who: Identity,
    token: String,
    session: Session,
    events: Vec<Message>,
    linked: bool,
}

impl LobbyKit {
    /// With this many guests online, under the built-in rules.
    pub fn new(players: u32) -> Self {
        Self::with(Store::in_memory().unwrap(), &[], players)
    }

    /// `edits` replace text in the lobby's rules.
    pub fn with(store: Store, edits: &[(&str, &str)], players: u32) -> Self {
        let (modes, mut files) = (modes::all(), Files::default());
        let edit = |text: String, (old, new): &(&str, &str)| {
            assert!(text.contains(old), "the rules have no {old}");
            text.replace(old, new)
        };
        files.insert(
            RULES_PATH,
            edits.iter().fold(pulsegate::modes::built_in_data().get(RULES_PATH).unwrap().into(), edit),
        );
        let data = modes.load(&files, TICK_RATE).unwrap_or_else(|faults| panic!("{faults}"));
        let mut lobby_kit = Self {
            meta: modes.meta_game(&data, [0; 32]),
            store,
            store_is_down: false,
            opened: Vec::new(),
            step_time: Duration::ZERO,
            data,
            shard: Shard::new(&modes),
            twin: Some(Shard::new(&modes)),
            modes,
            players: Vec::new(),
            speaking: BTreeSet::new(),
            items: BTreeMap::new(),
            ticks: 0,
            rng: ChaCha8Rng::seed_from_u64(1),
        };
        lobby_kit.open(LOBBY, Spec::new("lobby", ""));
        lobby_kit.boot();
        (0..players).for_each(|_| _ = lobby_kit.sign_in(Entry::Guest));
        lobby_kit.run_ticks(3);
        lobby_kit
    }

    /// For benchmarks: runs no twin and keeps no events.
    pub fn unchecked(mut self) -> Self {
        self.twin = None;
        self
    }

    pub fn sign_in(&mut self, entry: Entry) -> AccountId {
        let Reply::Entered(session) = self.call(accounts::Request::Enter(entry)) else { panic!("no session") };
        self.admit(session.account, session.token)
    }

    /// Connects the next account, which the store has already.
    pub fn admit(&mut self, who: Identity, token: String) -> AccountId {
        let account = self.players.len() as u32 + 1;
        assert_eq!(who.id, account);
        self.players.push(Player { who, token, session: Session::default(), events: Vec::new(), linked: false });
        self.connect(account);
        account
    }

    /// A guest takes a name, and comes back with the session that this begins.
    pub fn register(&mut self, account: AccountId, name: &str) -> &mut Self {
        let guest_token = Some(self.player(account).token.clone());
        let entry = Entry::Register { name: name.into(), password_hash: "a hash".into(), guest_token };
        let Reply::Entered(session) = self.call(accounts::Request::Enter(entry)) else { panic!("no session") };
        self.disconnect(account);
        let player = &mut self.players[account as usize - 1];
        (player.who, player.token, player.session) = (session.account, session.token, Session::default());
        self.connect(account).run_ticks(4)
    }

    /// The titles of a player's notices, the newest first.
    pub fn inbox(&mut self, account: AccountId) -> Vec<String> {
        self.run_ticks(1);
        let inbox = self.meta.read(&mut self.store, Now::at(0), |tx| tx.inbox(account, None)).unwrap().unwrap();
        inbox.notices.into_iter().map(|notice| notice.title).collect()
    }

    pub fn delete_account(&mut self, account: AccountId) {
        let deletion = Deletion { token: self.player(account).token.clone(), password: None };
        let Reply::Checked(delete) = self.call(accounts::Request::Check(accounts::Check::Deletion(deletion))) else {
            panic!("not checked")
        };
        self.call(delete);
        self.news(News::AccountDeleted(account)).disconnect(account);
    }

    fn call(&mut self, request: accounts::Request) -> Reply {
        let (from, now) = ([192, 0, 2, 1].into(), Now::at(0));
        accounts::answer(&mut self.store, &request, from, now, HashCost::TRIVIAL, &mut self.rng).unwrap()
    }

    fn player(&self, account: AccountId) -> &Player {
        &self.players[account as usize - 1]
    }

    pub fn name(&self, account: AccountId) -> String {
        self.player(account).who.name.clone()
    }

    pub fn session(&self, account: AccountId) -> &Session {
        &self.player(account).session
    }

    pub fn session_mut(&mut self, account: AccountId) -> &mut Session {
        self.speaking.insert(account);
        &mut self.players[account as usize - 1].session
    }

    pub fn connect(&mut self, account: AccountId) -> &mut Self {
        self.players[account as usize - 1].linked = true;
        self.note(LOBBY, Note::Connected { who: self.player(account).who.clone(), greeting: self.ticks })
    }

    pub fn disconnect(&mut self, account: AccountId) -> &mut Self {
        self.unlink(account).note(LOBBY, Note::Disconnected { account, quit: false })
    }

    pub fn quit(&mut self, account: AccountId) -> &mut Self {
        self.unlink(account).note(LOBBY, Note::Disconnected { account, quit: true })
    }

    fn unlink(&mut self, account: AccountId) -> &mut Self {
        self.players[account as usize - 1].linked = false;
        self.session_mut(account).lose_link();
        self
    }

    pub fn news(&mut self, news: News) -> &mut Self {
        self.note(LOBBY, Note::News(news))
    }

    /// Adds a queue to a mode, as an edit of its data would.
    pub fn offer_queue(&mut self, mode: &str, queue: QueueOffer) -> &mut Self {
        let mut offers: Vec<_> = self.data[1..].iter().map(|data| data.offer.clone()).collect();
        offers.iter_mut().find(|offer| offer.mode.name == mode).expect("a mode").mode.queues.push(queue);
        self.news(News::Offers(offers)).run_ticks(1)
    }

    fn note(&mut self, area: AreaId, note: Note) -> &mut Self {
        Item::Note(note).encode(self.items.entry(area).or_default());
        self
    }

    /// Runs until the lobby has answered.
    pub fn ask<C: Command>(&mut self, account: AccountId, command: C) -> Result<C::Reply, Refusal> {
        let asked = self.session_mut(account).request(LOBBY, &command);
        let mut answers = std::iter::repeat_with(|| self.step()).take(5).map(|()| asked.answer());
        answers.find_map(|answer| answer).expect("an answer")
    }

    #[track_caller]
    pub fn ok<C: Command>(&mut self, account: AccountId, command: C) -> C::Reply {
        self.ask(account, command).expect(C::NAME)
    }

    /// The code with which a request is refused.
    #[track_caller]
    pub fn refusal<C: Command>(&mut self, account: AccountId, command: C) -> String {
        self.ask(account, command).err().expect("a refusal").code.into()
    }

    /// Has these players enter their room, and give an order there each second.
    pub fn play(&mut self, area: AreaId, accounts: &[AccountId], seconds: u32) -> &mut Self {
        for &account in accounts {
            self.note(area, Note::Connected { who: self.player(account).who.clone(), greeting: 0 });
        }
        let envelope = Envelope::request(area, 0, &modes::Act {});
        for _ in 0..seconds {
            for (seat, held) in self.shard.seats(area) {
                if held.account().is_some_and(|account| accounts.contains(&account)) {
                    Item::Request { seat, envelope: &envelope }.encode(self.items.entry(area).or_default());
                }
            }
            self.run_seconds(1);
        }
        self
    }

    /// Ends the match in a room, and runs until its players have heard.
    pub fn end_match(&mut self, area: AreaId, winner: Option<u8>) {
        self.run_ticks(3);
        let seat = self.shard.seats(area).next().expect("a seat").0;
        let envelope = Envelope::request(area, 0, &modes::End { winner });
        Item::Request { seat, envelope: &envelope }.encode(self.items.entry(area).or_default());
        self.run_ticks(5);
    }

    /// Gives an order in a room from a player's seat, and runs until everyone has heard what came of it.
    pub fn order<C: Command>(&mut self, area: AreaId, account: AccountId, command: C) -> &mut Self {
        let seat = self.run_ticks(3).shard.seats(area).find(|(_, seat)| seat.account() == Some(account));
        let (seat, envelope) = (seat.expect("a seat").0, Envelope::request(area, 0, &command));
        Item::Request { seat, envelope: &envelope }.encode(self.items.entry(area).or_default());
        self.run_ticks(8)
    }

    /// Each seat of a made match as the room has it: who holds it, and its slot.
    pub fn seats(&self, area: AreaId) -> Vec<(Option<AccountId>, Slot)> {
        let slot = |seat| self.shard.get::<Slot>(area, seat).expect("a made match").clone();
        self.shard.seats(area).map(|(seat, held)| (held.account(), slot(seat))).collect()
    }

    /// Gives what sets a room back to this moment, as when another node adopts it without its last ticks.
    pub fn rewinder(&mut self, area: AreaId) -> impl FnOnce(&mut Self) + use<> {
        self.shard.settle();
        let (state, mode) = (self.shard.state(area).unwrap(), self.shard.room(area).unwrap().spec().mode.clone());
        move |lobby| {
            lobby.load(&state, &mode);
            lobby.note(area, Note::Restored { sequence_floor: 1 << 20 }).news(News::Moved { area }).run_ticks(3);
        }
    }

    /// Every event of one type that the player has been sent.
    pub fn events<E: Event>(&self, account: AccountId) -> Vec<E> {
        self.player(account).events.iter().filter_map(|event| event.read().unwrap()).collect()
    }

    /// The people in each open room, as the rooms themselves have it.
    pub fn rooms(&self) -> BTreeMap<AreaId, Vec<AccountId>> {
        let people = |area| self.shard.seats(area).filter_map(|(_, seat)| seat.account()).collect();
        self.shard.areas().filter(|area| *area != LOBBY).map(|area| (area, people(area))).collect()
    }

    /// The entities of the lobby and of every room, the lobby's own included.
    pub fn unit_count(&self) -> usize {
        self.shard.unit_count()
    }

    pub fn run_seconds(&mut self, seconds: u32) -> &mut Self {
        self.run_ticks(seconds * TICK_RATE)
    }

    pub fn run_ticks(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.step());
        self
    }

    /// Runs until the next tick is one that begins a round of the queue and hashes the state.
    pub fn run_to_eve_of_round(&mut self) -> &mut Self {
        self.run_ticks(SETTLE_TICKS - 1 - self.ticks % SETTLE_TICKS)
    }

    /// Loads everything from its checkpoint into a new shard, as a server does. Nobody has a link afterwards.
    pub fn restart(&mut self) -> &mut Self {
        self.shard.settle();
        let old = std::mem::replace(&mut self.shard, Shard::new(&self.modes));
        old.areas().for_each(|area| self.load(&old.state(area).unwrap(), &old.room(area).unwrap().spec().mode));
        (1..=self.players.len() as u32).for_each(|account| _ = self.unlink(account));
        self.items.clear();
        self.boot();
        self.run_ticks(1)
    }

    fn boot(&mut self) {
        let live = |area| {
            let (room, people) = (self.shard.room(area).unwrap(), self.shard.seats(area));
            let people = people.filter_map(|(_, seat)| seat.person()).collect();
            LiveRoom { area, spec: room.spec().clone(), closed: room.is_closed(), people }
        };
        let rooms = self.shard.areas().skip(1).map(live).collect();
        let offers = self.data[1..].iter().map(|data| data.offer.clone()).collect();
        self.news(News::Booted { offers, next_area: self.opened.last().map_or(1, |(area, _)| area + 1), rooms });
    }

    fn open(&mut self, area: AreaId, spec: Spec) {
        self.load(&State::opening(area, spec.clone(), TICK_RATE, [7; 32]), &spec.mode);
    }

    fn load(&mut self, state: &State, mode: &str) {
        let data = self.data.iter().find(|data| data.offer.mode.name == mode).unwrap();
        if let (LOBBY, Some(twin)) = (self.shard.load(state, data).unwrap(), &mut self.twin) {
            twin.load(state, data).unwrap();
        }
    }

    fn step(&mut self) {
        self.ticks += 1;
        std::mem::take(&mut self.speaking).into_iter().for_each(|account| self.take_requests(account));
        let mut pulses = RoomPulses::default();
        self.shard.areas().for_each(|area| pulses.push(area, &self.items.remove(&area).unwrap_or_default()));
        let start = Instant::now();
        let output = self.shard.step(&pulses);
        if self.ticks.is_multiple_of(SETTLE_TICKS) {
            self.shard.settle();
        }
        self.step_time = start.elapsed();
        self.compare_twin(&pulses, &output);
        for told in output.told {
            let player = &mut self.players[told.account as usize - 1];
            if player.linked {
                player.session.receive_envelope(told.envelope);
                assert_eq!(player.session.counts().unreadable_messages, 0);
                let events: Vec<Message> = std::iter::from_fn(|| player.session.next_event()).collect();
                player.events.extend(events.into_iter().filter(|_| self.twin.is_some()));
                self.speaking.insert(told.account);
            }
        }
        output.effects.into_iter().for_each(|(area, sequence, effect)| self.carry_out(area, sequence, effect));
        for (area, _) in output.closed.into_iter().filter(|(_, answered)| *answered) {
            self.shard.unload(area);
            self.news(News::Gone { area, voided: None });
        }
    }

    fn take_requests(&mut self, account: AccountId) {
        while let Some(envelope) = self.players[account as usize - 1].session.next_envelope() {
            if decode::<Header>(&envelope).unwrap().id != 0 {
                let seat = self.lobby_seat(account);
                Item::Request { seat, envelope: &envelope }.encode(self.items.entry(LOBBY).or_default());
            }
        }
    }

    fn lobby_seat(&self, account: AccountId) -> UnitId {
        let (world, hall) = self.shard.world(LOBBY).unwrap();
        let seat = world.get::<Units>(hall).unwrap().seat_of(account).expect("a member");
        world.get::<Unit>(seat).unwrap().id
    }

    fn compare_twin(&mut self, pulses: &RoomPulses, output: &Output) {
        let Some(twin) = &mut self.twin else { return };
        // The twin has no matches, which are what sends these.
        let is_lobbys = |told: &&Told| {
            let header = decode::<Header>(&told.envelope).unwrap();
            !header.is_event::<PlayerLeft>() && !header.is_event::<FreeToLeave>()
        };
        assert!(twin.step(pulses).told.iter().eq(output.told.iter().filter(is_lobbys)), "the twin says something else");
        if self.ticks.is_multiple_of(TWIN_RELOAD_TICKS) {
            self.shard.settle();
            twin.settle();
            assert_eq!(twin.hash(LOBBY), self.shard.hash(LOBBY), "the twin has another state");
            twin.load_in_order(&self.shard.state(LOBBY).unwrap(), &self.data[0], |units| units.reverse()).unwrap();
        }
    }

    fn carry_out(&mut self, area: AreaId, sequence: u64, effect: Effect) {
        match effect {
            Effect::Open { area, spec } if self.opened.last().is_none_or(|(last, _)| *last < area) => {
                self.opened.push((area, spec.clone()));
                self.open(area, spec);
            }
            Effect::Open { .. } => {}
            Effect::Send { to, message } => _ = self.note(to, Note::RoomMessage { from: area, sequence, message }),
            Effect::Save(result) => {
                self.meta.save_result(&mut self.store, Now::at(self.ticks.into()), &result).unwrap();
                self.news(News::Saved(result));
            }
            Effect::Write(write) => {
                let reply = self.meta.take_write(&mut self.store, Now::at(0), (area, sequence), &write).unwrap();
                self.note(area, Note::Replied { sequence, reply });
                return;
            }
            Effect::Ask { question, writes } => {
                let reply = match self.store_is_down {
                    true => Err(Refusal::new(Refusal::UNAVAILABLE, "The database is down.")),
                    false => {
                        self.meta.answer(&mut self.store, Now::at(0), (area, sequence), &question, writes).unwrap()
                    }
                };
                self.note(area, Note::Replied { sequence, reply });
                return;
            }
        }
        self.note(area, Note::Answered { sequence });
    }
}
