import { FIRE, stepOf } from "../../controls/bits.js";
import { Predictor } from "../../net/predictor.js";
import { isPlaced, placeOf } from "./shapes.js";

/** @import { InputField } from "../../net/protocol.js" */
/** @import { Room } from "../../net/room.js" */
/** @import { Extras } from "./mode.js" */

/** Sends one input a tick, and with a mode's `predict` runs the player's own row ahead of the server. */
export class Pilot {
  #room;
  #predictor;

  /** @param {Room} room @param {Extras["predict"]} predict */
  constructor(room, predict) {
    this.#room = room;
    const seat = room.seat ?? -1;
    this.#predictor = new Predictor(room, {
      read(frame) {
        const kind = room.layout.find((each) => isPlaced(each) && frame.rows(each.name).has(seat));
        return predict && kind && frame.rows(kind.name).get(seat);
      },
      step: (row, controls) => ({ ...row, ...predict?.(row, controls, room) }),
      place: placeOf,
    });
  }

  /** @param {number} now @param {() => number} readControls @param {number} shownTick */
  steer(now, readControls, shownTick) {
    const fields = this.#room.inputFields;
    const read = fields ? () => typedInput(fields, readControls()) : readControls;
    this.#predictor.steer(now, read, Math.round(shownTick));
  }

  /** The seat's first row with a place, after every input that is on its way. */
  ahead() {
    return this.#predictor.state;
  }

  /** Where to draw it. @param {number} now */
  place(now) {
    return this.ahead() && { row: this.ahead(), ...this.#predictor.place(now) };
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
