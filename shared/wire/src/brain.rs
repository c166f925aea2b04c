//! What a bot is: something that sees a decoded view and answers with controls.
//!
//! The same brain holds an empty seat inside the server, makes load over a socket and plays simulations.

use crate::inputs::{InputField, Packed, TypedInput, WrongInput};
use crate::protocol::{AreaId, Command, Envelope, UnitId, encode};
use crate::snapshot::Frame;

/// The most times a second that a brain is asked to think. Its controls are repeated each tick in between.
pub const THOUGHTS_PER_SECOND_MAX: u32 = 10;

/// Given the same start and frames, a brain must give the same controls. For a typed input, see [`TypedBrain`].
pub trait Brain: Send {
    /// Looks at the newest frame, and returns the controls to hold until the next thought.
    fn think(&mut self, frame: &Frame) -> u32;

    /// Takes the requests that the last thought has decided on. Their answers are not shown to the brain.
    fn orders(&mut self) -> Vec<Order> {
        Vec::new()
    }

    /// What the server and the client call in place of [`Brain::think`], since a typed input can exceed a word.
    fn think_packed(&mut self, frame: &Frame) -> Packed {
        self.think(frame).into()
    }

    /// Fails if it gives a typed input other than the one with these fields.
    fn check_input(&self, _declared: &[InputField]) -> Result<(), WrongInput> {
        Ok(())
    }
}

/// A brain for a mode with a typed input. Each is a [`Brain`] too.
pub trait TypedBrain: Send {
    /// What the mode declares with [`input!`](crate::input).
    type Input: TypedInput;

    /// Looks at the newest frame, and returns the input to hold until the next thought.
    fn decide(&mut self, frame: &Frame) -> Self::Input;

    /// Takes the requests that the last thought has decided on. Their answers are not shown to the brain.
    fn orders(&mut self) -> Vec<Order> {
        Vec::new()
    }
}

impl<B: TypedBrain> Brain for B {
    /// Only the lowest 32 bits.
    fn think(&mut self, frame: &Frame) -> u32 {
        self.think_packed(frame) as u32
    }

    fn orders(&mut self) -> Vec<Order> {
        TypedBrain::orders(self)
    }

    fn think_packed(&mut self, frame: &Frame) -> Packed {
        self.decide(frame).pack()
    }

    fn check_input(&self, declared: &[InputField]) -> Result<(), WrongInput> {
        B::Input::check(declared)
    }
}

/// The most orders that one thought may give. The rest are dropped.
pub const ORDERS_PER_THOUGHT_MAX: usize = 4;

/// A request to the brain's room.
#[derive(Debug, Clone, PartialEq)]
pub struct Order {
    /// The envelope's `type`: one of [`module`](crate::protocol::module).
    pub module: u8,
    /// The command's name within its module.
    pub command: &'static str,
    /// The command's fields, as a JSON object.
    pub message: serde_json::Value,
}

impl Order {
    /// The order that sends this command.
    pub fn new<C: Command>(command: &C) -> Self {
        Self { module: C::MODULE, command: C::NAME, message: serde_json::to_value(command).expect("plain data") }
    }

    /// Encodes it as request number `id` to the room `area`.
    pub fn envelope(&self, area: AreaId, id: u32) -> Vec<u8> {
        encode(&Envelope { module: self.module, area, command: self.command.into(), message: &self.message, id })
    }
}

/// What a brain is told when it takes a seat.
#[derive(Debug, Clone, Copy)]
pub struct Start<'a> {
    /// The unit that the brain plays.
    pub seat: UnitId,
    /// The mode's game data, as a player gets it on entering.
    pub briefing: &'a serde_json::Value,
    /// For all of the brain's random choices, so that a run can be repeated.
    pub seed: u64,
}

impl<'a> Start<'a> {
    /// The briefing as its type. Fails if it is another mode's.
    pub fn read_briefing<B: serde::Deserialize<'a>>(&self) -> Result<B, serde_json::Error> {
        B::deserialize(self.briefing)
    }
}

/// A brain that a mode offers, under the name that `--brain` takes. A mode's first brain holds its empty seats.
#[derive(Debug, Clone, Copy)]
pub struct BrainKind {
    /// What `--brain` calls it.
    pub name: &'static str,
    /// Fails if the briefing is not this mode's.
    pub make: fn(Start) -> Result<Box<dyn Brain>, serde_json::Error>,
}
