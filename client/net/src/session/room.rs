//! One stay in a room, from an `entered` event until the next one, a `left` or the end of the link.

use pulsegate_wire::inputs::{Input, InputFrame, Packed, TypedInput, WrongInput, can_pack, repack};
use pulsegate_wire::protocol::matches::{Entered, Paused, Playback};
use pulsegate_wire::protocol::{AreaId, UnitId};
use pulsegate_wire::snapshot::{Frame, Receiver, Rejected};

/// With this much play unacknowledged the server is not listening, and more would only have to be taken back.
const UNACKNOWLEDGED_SECONDS_MAX: u32 = 1;

/// The client's side of a room: its seat, the briefing, the newest frame and the unconfirmed inputs.
#[derive(Debug)]
pub struct Room {
    area: AreaId,
    stay: u64,
    entered: Box<Entered>,
    receiver: Receiver,
    paused: Option<Paused>,
    pub(super) playback: Option<Playback>,
    last_input: u32,
    pending: Vec<Input>,
    /// The same inputs whole, where `pending` has their lowest words. Empty unless the mode's input is typed.
    packed: Vec<Input<Packed>>,
    owes_ack: bool,
    skims: bool,
    input_frame: Vec<u8>,
    input_frame_is_due: bool,
}

impl Room {
    pub(super) fn new(area: AreaId, stay: u64, entered: Entered) -> Self {
        Self {
            area,
            stay,
            receiver: Receiver::new(entered.layout.clone(), entered.incarnation),
            paused: None,
            playback: None,
            last_input: entered.last_input,
            entered: Box::new(entered),
            pending: Vec::new(),
            packed: Vec::new(),
            owes_ack: true,
            skims: false,
            input_frame: Vec::new(),
            input_frame_is_due: false,
        }
    }

    /// The id to which requests for this room are addressed.
    pub fn area(&self) -> AreaId {
        self.area
    }

    /// Counts the session's `entered` events, from 1. When it changes, all that was held of the room is void.
    pub fn stay(&self) -> u64 {
        self.stay
    }

    /// The mode, the map and the briefing.
    pub fn entered(&self) -> &Entered {
        &self.entered
    }

    /// The client's own unit. Spectators have none.
    pub fn seat(&self) -> Option<UnitId> {
        self.entered.seat
    }

    /// The newest decoded view.
    pub fn frame(&self) -> Option<&Frame> {
        self.receiver.latest()
    }

    /// Set while the room waits for its players after a restart.
    pub fn paused(&self) -> Option<&Paused> {
        self.paused.as_ref()
    }

    /// How fast the room's ticks pass: not at all in a pause, and in a replay at its speed.
    pub fn ticks_per_second(&self) -> f64 {
        let percent = self.playback.as_ref().map_or(100, |replay| if replay.paused { 0 } else { replay.speed_percent });
        if self.paused.is_some() { 0.0 } else { f64::from(self.entered.tick_rate) * f64::from(percent) / 100.0 }
    }

    /// The inputs that no snapshot includes yet, oldest first.
    pub fn pending(&self) -> &[Input] {
        &self.pending
    }

    /// Like [`Room::pending`], for a typed input, with the values that the server's rules will see.
    pub fn pending_as<I: TypedInput>(&self) -> Result<impl Iterator<Item = Input<I>>, WrongInput> {
        self.check_input::<I>()?;
        Ok(self.packed.iter().map(|input| self.unpack(*input)))
    }

    fn check_input<I: TypedInput>(&self) -> Result<(), WrongInput> {
        let declared = &self.entered.input;
        let shares_a_field = declared.iter().any(|field| I::FIELDS.iter().any(|own| own.name == field.name));
        if shares_a_field && can_pack(declared) { Ok(()) } else { I::check(declared) }
    }

    fn unpack<I: TypedInput>(&self, input: Input<Packed>) -> Input<I> {
        input.map(|packed| I::unpack_from(packed, &self.entered.input))
    }

    /// Like [`Room::pending`], with a typed input's fields side by side. Empty if the controls are one word.
    pub fn pending_packed(&self) -> &[Input<Packed>] {
        &self.packed
    }

    /// Whether the server can be expected to apply another input.
    pub fn takes_input(&self) -> bool {
        let backlog_max = UNACKNOWLEDGED_SECONDS_MAX * self.entered.tick_rate;
        self.seat().is_some()
            && self.frame().is_some()
            && self.paused.is_none()
            && self.pending.len() < backlog_max as usize
    }

    /// Numbers one tick's controls for a player who sees the newest view. `None` unless the room takes input.
    pub fn input(&mut self, controls: u32) -> Option<Input> {
        self.input_seeing(controls, self.frame()?.tick)
    }

    /// The same for a player who sees the others as they were at `seen_tick`.
    pub fn input_seeing(&mut self, controls: u32, seen_tick: u32) -> Option<Input> {
        self.add_input(controls.into(), seen_tick).map(|input| input.map(|_| controls))
    }

    /// Like [`Room::input`], for a typed input. Gives it back as the server's rules will see it. Fields are bound by
    /// name, and those that `I` lacks are sent as zero. Fails if it has none of the mode's.
    pub fn send_input<I: TypedInput>(&mut self, input: I) -> Result<Option<Input<I>>, WrongInput> {
        self.send_input_seeing(input, self.frame().map_or(0, |frame| frame.tick))
    }

    /// The same for a player who sees the others as they were at `seen_tick`.
    pub fn send_input_seeing<I: TypedInput>(
        &mut self,
        input: I,
        seen_tick: u32,
    ) -> Result<Option<Input<I>>, WrongInput> {
        self.check_input::<I>()?;
        let packed = repack(input.pack(), I::FIELDS, &self.entered.input);
        Ok(self.add_input(packed, seen_tick).map(|input| self.unpack(input)))
    }

    /// Like [`Room::input_seeing`], for controls that are packed as [`Entered::input`] says.
    pub fn add_input(&mut self, controls: Packed, seen_tick: u32) -> Option<Input<Packed>> {
        let number = self.last_input.checked_add(1).filter(|_| self.takes_input())?;
        self.last_input = number;
        let input = Input { number, controls, seen_tick };
        self.pending.push(input.map(|controls| controls as u32));
        if !self.entered.input.is_empty() {
            self.packed.push(input);
        }
        Some(input)
    }

    /// For the rest of this stay, snapshots are acknowledged and not decoded.
    pub(crate) fn skim(&mut self) {
        self.skims = true;
    }

    pub(super) fn pause(&mut self, paused: Paused) {
        self.paused = Some(paused);
    }

    pub(super) fn receive(&mut self, snapshot: &[u8]) -> Result<&Frame, Rejected> {
        // Also for one that is not taken: the server may be repeating itself because an ack was lost.
        self.owes_ack = true;
        let previous_tick = self.frame().map(|frame| frame.tick);
        let frame = if self.skims { self.receiver.skim(snapshot)? } else { self.receiver.receive(snapshot)? };
        if previous_tick.is_some_and(|tick| tick < frame.tick) {
            self.paused = None;
        }
        self.pending.retain(|input| input.number > frame.last_input);
        self.packed.retain(|input| input.number > frame.last_input);
        // Inputs of the stay before can still be applied after `entered`.
        self.last_input = self.last_input.max(frame.last_input);
        Ok(frame)
    }

    pub(super) fn tick(&mut self) {
        self.input_frame_is_due |= self.owes_ack || !self.pending.is_empty();
    }

    pub(super) fn next_input_frame(&mut self) -> Option<&[u8]> {
        if !std::mem::take(&mut self.input_frame_is_due) {
            return None;
        }
        self.owes_ack = false;
        self.input_frame.clear();
        if self.packed.is_empty() {
            InputFrame::encode(self.receiver.ack(), &self.pending, &mut self.input_frame);
        } else {
            InputFrame::encode(self.receiver.ack(), &self.packed, &mut self.input_frame);
        }
        Some(&self.input_frame)
    }
}
