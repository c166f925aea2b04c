//! What a script's players do and are told. It takes effect in the next tick.

use pulsegate_wire::inputs::TypedInput;
use pulsegate_wire::protocol::account::Identity;
use pulsegate_wire::protocol::{AccountId, Answer, Command, Envelope, Event, Header, LOBBY, Refusal, UnitId, decode};
use pulsegate_wire::snapshot::Frame;

use super::Game;
use crate::world::{Item, Note, Person, RoomMessage};

pub(super) fn person(player: u32) -> Person {
    Person { account: account(player), name: format!("Player {player}") }
}

pub(super) fn account(player: u32) -> AccountId {
    player + 1
}

impl Game {
    /// Gives the player's controls for the next tick, without lag. Panics if they have no seat.
    pub fn input(&mut self, player: u32, controls: u32) -> &mut Self {
        self.lagged_input(player, controls, 0)
    }

    /// An input from a player who was seeing the room `lag` ticks ago.
    pub fn lagged_input(&mut self, player: u32, controls: u32, lag: u8) -> &mut Self {
        self.item(&Item::Input { seat: self.seat(player), skipped: 0, controls: controls.into(), lag })
    }

    /// Like [`Game::input`], for the mode's typed input. It is quantised as a client's is.
    pub fn send_input<I: TypedInput>(&mut self, player: u32, input: I) -> &mut Self {
        self.send_lagged_input(player, input, 0)
    }

    /// A typed input from a player who was seeing the room `lag` ticks before the tick that applies it.
    pub fn send_lagged_input<I: TypedInput>(&mut self, player: u32, input: I, lag: u8) -> &mut Self {
        I::check(self.shard.room(self.area).expect("the room").input_fields())
            .unwrap_or_else(|wrong| panic!("{wrong}"));
        self.item(&Item::Input { seat: self.seat(player), skipped: 0, controls: input.pack(), lag })
    }

    /// Sends a request without running a tick. Gives its number, for [`Game::answer`] and [`Game::send_as`].
    pub fn send<C: Command>(&mut self, player: u32, command: &C) -> u32 {
        self.last_number += 1;
        self.send_as(player, self.last_number, command);
        self.last_number
    }

    /// Like [`Game::send`] with a request number of your choice, as to test a request that is sent twice.
    pub fn send_as<C: Command>(&mut self, player: u32, number: u32, command: &C) -> &mut Self {
        self.item(&Item::Request { seat: self.seat(player), envelope: &Envelope::request(self.area, number, command) })
    }

    /// The newest answer to a request.
    pub fn answer<C: Command>(&self, number: u32) -> Option<Result<C::Reply, Refusal>> {
        let told =
            self.told.iter().rfind(|told| decode::<Header>(&told.envelope).is_ok_and(|head| head.id == number))?;
        Some(decode::<Envelope<Answer<C::Reply>>>(&told.envelope).expect("the command's reply").message.into())
    }

    /// Sends a request, runs one tick and gives the answer.
    pub fn request<C: Command>(&mut self, player: u32, command: &C) -> Result<C::Reply, Refusal> {
        let number = self.send(player, command);
        self.run_ticks(1).answer::<C>(number).expect("every request is answered")
    }

    /// Every event of one type that the player has been sent.
    pub fn events<E: Event>(&self, player: u32) -> Vec<E> {
        let theirs = self.told.iter().filter(|told| told.account == account(player));
        let envelopes = theirs.filter_map(|told| decode::<Envelope<E>>(&told.envelope).ok());
        envelopes.filter(Envelope::is_event::<E>).map(|envelope| envelope.message).collect()
    }

    /// Adds a player to a drop-in room and connects them. They have a seat after the next tick, or after two if
    /// the mode admits players.
    pub fn join(&mut self, player: u32) -> &mut Self {
        self.roster.push(person(player));
        self.send_roster().connect(player)
    }

    /// For good.
    pub fn leave(&mut self, player: u32) -> &mut Self {
        self.roster.retain(|person| person.account != account(player));
        self.send_roster()
    }

    /// Opens the player's link. After [`Game::disconnect`], it resumes the same session.
    pub fn connect(&mut self, player: u32) -> &mut Self {
        let Person { account, name } = person(player);
        let who = Identity { id: account, name, guest: false, session: 1 };
        self.item(&Item::Note(Note::Connected { who, greeting: 0 }))
    }

    /// The player keeps the seat.
    pub fn disconnect(&mut self, player: u32) -> &mut Self {
        self.item(&Item::Note(Note::Disconnected { account: account(player), quit: false }))
    }

    /// Queues any item for the next tick, for what the other calls cannot say.
    pub fn item(&mut self, item: &Item) -> &mut Self {
        item.encode(&mut self.items);
        self
    }

    pub(super) fn send_roster(&mut self) -> &mut Self {
        self.last_number += 1;
        let (sequence, message) = (self.last_number.into(), RoomMessage::Roster(self.roster.clone()));
        self.item(&Item::Note(Note::RoomMessage { from: LOBBY, sequence, message }))
    }

    /// The player's own unit. Panics if they have no seat.
    pub fn seat(&self, player: u32) -> UnitId {
        let found = self.shard.seats(self.area).find(|(_, seat)| seat.account() == Some(account(player)));
        found.unwrap_or_else(|| panic!("player {player} has no seat")).0
    }

    /// All that the player's client holds.
    pub fn frame(&self, player: u32) -> Frame {
        self.shard.frame(self.area, Some(self.seat(player))).expect("a seat sees its room")
    }

    /// All that a spectator's client holds: only the rows that are shown to everyone.
    pub fn spectator_frame(&self) -> Frame {
        self.shard.frame(self.area, None).expect("the room")
    }

    /// All that a viewer of the match's replay can see: every row that any seat could.
    pub fn all_seeing_frame(&self) -> Frame {
        self.shard.frame(self.area, crate::world::Viewer::Replay(None)).expect("the room")
    }

    /// The bytes that the player would be sent now, against the snapshot of tick `baseline`, under incarnation 0.
    pub fn snapshot(&mut self, player: u32, baseline: Option<u32>) -> Vec<u8> {
        let (seat, mut bytes) = (self.seat(player), Vec::new());
        self.shard.snapshot(self.area, seat, baseline, &mut bytes);
        bytes
    }
}
