import { Metronome } from "./metronome.js";

/** @import { Frame } from "./frame.js" */
/** @import { Input } from "./inputs.js" */
/** @import { ModeTypes } from "./protocol.js" */
/** @import { Controls, Room } from "./room.js" */

/** @typedef {{ x: number, y: number, z?: number }} Place */

/**
 * What a game tells a `Predictor`.
 * @template State
 * @template {ModeTypes} Mode
 * @typedef {object} PredictionRules
 * @property {(frame: Frame<Mode>) => State | undefined} read The player's own state in a snapshot, if they have one.
 * @property {(state: State, controls: Mode["input"]) => State} step The state after one input, by the server's rule. It
 *   runs again for the same input at each snapshot, so it must change nothing.
 * @property {(state: State) => Place} place
 * @property {(before: State, after: State) => boolean} [jumps] Whether a correction is to be shown at once, as a respawn.
 */

/** The time in which a correction fades to about a third. */
const FADE_MS = 110;
const ZERO = { x: 0, y: 0, z: 0 };

/** `a + b × times`. @param {Place} a @param {Place} b @param {number} times */
const plus = (a, b, times) => ({ x: a.x + b.x * times, y: a.y + b.y * times, z: (a.z ?? 0) + (b.z ?? 0) * times });

/**
 * Client-side prediction with reconciliation. It sends one input a tick and applies it at once. At each snapshot it
 * starts again from the server's state, applies the inputs that the server has not, and hides the difference.
 * @template State
 * @template {ModeTypes} [Mode=any]
 */
export class Predictor {
  /** After the newest input. @type {State | undefined} */
  state;
  /** How many snapshots were compared with the prediction, how many differed, and by how far in all and at most. */
  corrections = { compared: 0, count: 0, total: 0, largest: 0 };
  #room;
  #rules;
  #metronome;
  /** How far the newest input has moved the state. */
  #stride = ZERO;
  /** From the state to where it was drawn, as of `#correctedAt`. */
  #offset = ZERO;
  #correctedAt = 0;

  /** @param {Room<Mode>} room @param {PredictionRules<State, Mode>} rules @param {AbortSignal} [signal] Stops it. */
  constructor(room, rules, signal) {
    this.#room = room;
    this.#rules = rules;
    this.#metronome = new Metronome(room.tickMs);
    if (room.latest) this.#reconcile(room.latest);
    room.on("frame", (frame) => this.#reconcile(frame), signal);
  }

  /**
   * Makes, applies and sends the inputs that are due. Call it at least once a tick.
   * @param {number} now As from `performance.now()`.
   * @param {() => Controls<Mode> | undefined} read One tick's controls, or nothing for a tick without an input.
   * @param {number} seenTick The room tick at which the player is seeing the others.
   * @param {(input: Input<Mode["input"]>) => void} [applied] Runs once for each input, as for the sound of a shot.
   */
  steer(now, read, seenTick, applied) {
    const [room, { step, place }] = [this.#room, this.#rules];
    const due = this.#metronome.take(now);
    for (let count = 0; count < due; count++) {
      const [controls, before] = [read(), this.state];
      this.#stride = ZERO;
      if (controls === undefined || !room.takesInput) continue;
      const input = room.addInput(controls, seenTick);
      if (before !== undefined) {
        this.state = step(before, input.controls);
        this.#stride = plus(place(this.state), place(before), -1);
      }
      applied?.(input);
    }
    if (due > 0 && room.pending.length > 0) room.flush();
  }

  /** How much of the newest input's tick has passed, from 0 to 1. @param {number} now */
  share(now) {
    return this.#room.takesInput ? this.#metronome.share(now) : 1;
  }

  /** Where to draw the player: between two inputs, with what is left of the corrections. @param {number} now */
  place(now) {
    if (this.state === undefined) return undefined;
    const onTheWay = plus(this.#rules.place(this.state), this.#stride, this.share(now) - 1);
    return plus(onTheWay, this.#offset, this.#left(now));
  }

  /** @param {number} now */
  #left(now) {
    return Math.exp(-Math.max(0, now - this.#correctedAt) / FADE_MS);
  }

  /** @param {Frame<Mode>} frame */
  #reconcile(frame) {
    const [{ read, step, place, jumps }, before, now] = [this.#rules, this.state, performance.now()];
    let state = read(frame);
    if (state !== undefined) for (const { controls } of this.#room.pending) state = step(state, controls);
    this.state = state;
    if (before === undefined || state === undefined || jumps?.(before, state)) {
      this.#stride = this.#offset = ZERO;
      return;
    }
    const error = plus(place(before), place(state), -1);
    [this.#offset, this.#correctedAt] = [plus(error, this.#offset, this.#left(now)), now];
    const [distance, { corrections }] = [Math.hypot(error.x, error.y, error.z), this];
    corrections.compared++;
    corrections.count += Number(distance > 0);
    corrections.total += distance;
    corrections.largest = Math.max(corrections.largest, distance);
  }
}
