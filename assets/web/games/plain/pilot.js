import { FIRE, stepOf } from "../../controls/bits.js";
import { Metronome } from "../../net/metronome.js";
import { between } from "../plane.js";
import { isPlaced, placeOf } from "./shapes.js";

/** @import { InputField } from "../../net/protocol.js" */
/** @import { Room } from "../../net/room.js" */
/** @import { Extras } from "./mode.js" */

/** Sends one input a tick, and with a mode's `predict` runs the player's own row ahead of the server. */
export class Pilot {
  #room;
  #predict;
  #metronome;
  /** The own row before the newest input. @type {any} */
  #previous;

  /** @param {Room} room @param {Extras["predict"]} predict */
  constructor(room, predict) {
    this.#room = room;
    this.#predict = predict;
    this.#metronome = new Metronome(room.tickMs);
  }

  /** @param {number} now @param {() => number} readControls @param {number} shownTick */
  steer(now, readControls, shownTick) {
    const inputs = this.#room.takesInput ? this.#metronome.take(now) : 0;
    for (let count = 0; count < inputs; count++) {
      this.#previous = this.ahead();
      const [pad, fields] = [readControls(), this.#room.inputFields];
      this.#room.addInput(fields ? typedInput(fields, pad) : pad, Math.round(shownTick));
    }
    if (inputs > 0) this.#room.flush();
  }

  /** The seat's first row with a place, after every input that is on its way. It starts from the server's word each time. */
  ahead() {
    const [room, predict] = [this.#room, this.#predict];
    const { latest, seat } = room;
    if (!predict || !latest || seat === undefined) return undefined;
    const kind = room.layout.find((each) => isPlaced(each) && latest.rows(each.name).has(seat))?.name;
    if (!kind) return undefined;
    const step = (/** @type {any} */ row, /** @type {any} */ controls) => ({
      ...row,
      ...predict(row, controls, room),
    });
    return room.pending.map(({ controls }) => controls).reduce(step, latest.rows(kind).get(seat));
  }

  /** Where to draw it, between two inputs. @param {number} now */
  place(now) {
    const row = this.ahead();
    if (!row) return undefined;
    const [from, share] = [this.#previous ?? row, this.#room.takesInput ? this.#metronome.share(now) : 1];
    return { row, ...between(placeOf(from), placeOf(row), share) };
  }
}

/**
 * The pad as a typed input: its direction is the first two-axis `Fixed` field, and its trigger the first flag.
 * @param {InputField[]} fields @param {number} pad
 */
function typedInput(fields, pad) {
  const stick = fields.find(({ kind, axes }) => kind === "fixed" && axes === 2);
  const trigger = fields.find(({ kind }) => kind === "flag");
  const [x, y] = stepOf(pad);
  const length = Math.hypot(x, y) || 1;
  return {
    ...(stick && { [stick.name]: { x: x / length, y: y / length } }),
    ...(trigger && { [trigger.name]: (pad & FIRE) !== 0 }),
  };
}
