import { Emitter } from "./emitter.js";
import { encodeInputFrame } from "./inputs.js";
import { Module } from "./protocol.js";
import { Receiver } from "./receiver.js";
import { packInput } from "./typed-input.js";

/** @import { Frame } from "./frame.js" */
/** @import { Input } from "./inputs.js" */
/** @import { Entered, Following, MessageOf, ModeTypes, Paused, Playback, RequestOf } from "./protocol.js" */

/** With this much play unacknowledged the server is not listening, and more would only have to be taken back. */
const UNACKNOWLEDGED_S_MAX = 1;

/**
 * @template {ModeTypes} Mode
 * @typedef {{ frame: Frame<Mode>, event: Mode["events"], mismatch: void }} RoomEvents
 */

/**
 * A field of a typed input can be left out.
 * @template {ModeTypes} Mode
 * @typedef {0 extends 1 & Mode["input"] ? number | Record<string, any> : Partial<Mode["input"]>} Controls
 */

/**
 * One stay in a room, from an `entered` event until the next one, a `left` or the end of the link.
 * @template {ModeTypes} [Mode=any]
 * @extends {Emitter<RoomEvents<Mode>>}
 */
export class Room extends Emitter {
  /** Inputs that no snapshot includes yet, oldest first. @type {Input<Mode["input"]>[]} */
  pending = [];
  /** Set while the room waits for its players after a restart. @type {Paused | undefined} */
  paused;
  /** Set if this is a replay. @type {Playback | undefined} */
  playback;
  /** For one without a seat: whose view they are shown. @type {Following | undefined} */
  following;
  open = true;
  #receiver;
  #send;
  #request;
  #makesInputs = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #ackTimer;

  /**
   * @param {number} area
   * @param {Entered} entered
   * @param {(frame: Uint8Array<ArrayBuffer>) => void} send
   * @param {(type: number, command: string, message?: any) => Promise<any>} request
   */
  constructor(area, entered, send, request) {
    super();
    this.area = area;
    /** @type {Mode["name"]} */
    this.mode = entered.mode;
    this.map = entered.map;
    /** The client's own unit. Spectators have none. */
    this.seat = entered.seat ?? undefined;
    this.layout = entered.layout;
    /** The fields of the mode's typed input. Without one, controls are a number. */
    this.inputFields = entered.input;
    /** @type {Mode["briefing"]} */
    this.briefing = entered.briefing;
    this.tickRate = entered.tick_rate;
    this.tickMs = 1000 / entered.tick_rate;
    /** The number of the newest input. */
    this.lastInput = entered.last_input;
    this.#receiver = new Receiver(entered.layout, entered.incarnation);
    this.#send = send;
    this.#request = request;
  }

  /** @returns {Frame<Mode> | undefined} */
  get latest() {
    return this.#receiver.latest;
  }

  /** Whether the server can be expected to apply another input. */
  get takesInput() {
    const running = this.open && this.latest !== undefined && !this.paused;
    return running && this.seat !== undefined && this.pending.length < UNACKNOWLEDGED_S_MAX * this.tickRate;
  }

  /**
   * One of the mode's own requests, to this room.
   * @template {RequestOf<Mode, typeof Module.FIGHT>["command"]} Command
   * @param {Command} command
   * @param {MessageOf<RequestOf<Mode, typeof Module.FIGHT, Command>>} message
   * @returns {Promise<RequestOf<Mode, typeof Module.FIGHT, Command>["reply"]>} Fails with a `Refusal`.
   */
  request(command, ...message) {
    return this.#request(Module.FIGHT, command, message[0]);
  }

  /** For the client: one of the mode's own events. @param {Mode["events"]} event */
  hear(event) {
    this.emit("event", event);
  }

  /**
   * Numbers one tick's controls, for the next `flush`.
   * @param {Controls<Mode>} controls One word, or the fields of the mode's typed input by name.
   * @param {number} seenTick The room tick at which the player is seeing the others.
   * @returns {Input<Mode["input"]>} With the controls as the server's rules will see them, to predict with.
   */
  addInput(controls, seenTick) {
    if (!this.inputFields && typeof controls === "object") throw new TypeError("This mode's input is a number.");
    const given = this.inputFields ? packInput(this.inputFields, /** @type {object} */ (controls)) : { controls };
    const input = { number: ++this.lastInput, ...given, seenTick };
    this.pending.push(input);
    this.#makesInputs = true;
    return input;
  }

  /** Sends an input frame. A player calls this once a tick; without that, snapshots are still acknowledged. */
  flush() {
    clearTimeout(this.#ackTimer);
    this.#ackTimer = undefined;
    if (this.open) this.#send(encodeInputFrame(this.#receiver.ack, this.pending));
  }

  /** For listeners that came late: a quiet room may send no other frame for long. */
  repeatLatest() {
    if (this.latest) this.emit("frame", this.latest);
  }

  /** @param {Uint8Array} snapshot */
  receive(snapshot) {
    const previous = this.latest;
    const frame = this.#receiver.receive(snapshot);
    if (frame === "mismatch") this.emit("mismatch", undefined);
    if (typeof frame !== "string") {
      if (previous && frame.tick > previous.tick) this.paused = undefined;
      this.pending = this.pending.filter((input) => input.number > frame.lastInput);
      // Inputs of the stay before can still be applied after `entered`.
      this.lastInput = Math.max(this.lastInput, frame.lastInput);
      this.emit("frame", frame);
    }
    // The next input will carry the ack. Without inputs, a short wait still lets a burst of snapshots share one.
    this.#ackTimer ??= setTimeout(() => this.flush(), this.tickMs * (this.#makesInputs ? 2 : 0.25));
  }
}
