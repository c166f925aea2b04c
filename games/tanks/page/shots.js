import { FIRE } from "../../controls/bits.js";

/** @import { Input } from "../../net/inputs.js" */
/** @import { Rules } from "./schema.js" */
/** @import { Frame, Heading } from "./rules.js" */

/**
 * One of the player's own missiles.
 * @typedef {Heading & { input: number, id?: number }} Shot `input` fired it; it has an `id` once the server shows it.
 */

/** By how many inputs the server's shot may differ from the predicted one, since it reloads by its own ticks. */
export const SHOT_SLACK_INPUTS = 4;

/** The player's own missiles, shown before the server has fired them. */
export class Shots {
  /** @type {Set<Shot>} */
  flying = new Set();
  lastInput = -Infinity;
  #reloadTicks;
  #seat;
  #newestMissile = -1;

  /** @param {Rules} rules @param {number} seat */
  constructor(rules, seat) {
    this.#reloadTicks = rules.reload_ticks;
    this.#seat = seat;
  }

  /** @param {Input<number>} input @param {Heading} from Where the input has left the tank. */
  apply({ number, controls }, { x, y, dir }) {
    if (!(controls & FIRE) || number < this.lastInput + this.#reloadTicks) return;
    this.lastInput = number;
    this.flying.add({ x, y, dir, input: number });
  }

  /** @param {Frame} frame */
  confirm(frame) {
    const number = frame.rows("crew").get(this.#seat)?.number;
    const missiles = frame.rows("missile");
    for (const [id, { x, y, dir, owner, launch_tick }] of missiles) {
      if (owner !== number || id <= this.#newestMissile) continue;
      this.#newestMissile = id;
      const input = frame.lastInput - (frame.tick - launch_tick);
      const near = (/** @type {Shot} */ shot) => Math.abs(shot.input - input) <= this.#reloadTicks / 2;
      const predicted = [...this.flying].find((shot) => shot.id === undefined && near(shot));
      if (!predicted || predicted.input === this.lastInput) this.lastInput = input;
      // A predicted shot keeps its time, so that it does not jump along its path.
      this.flying.add(Object.assign(predicted ?? { input }, { x, y, dir, id }));
    }
    for (const shot of this.flying) {
      const over = shot.id === undefined ? frame.lastInput > shot.input + SHOT_SLACK_INPUTS : !missiles.has(shot.id);
      if (over) this.flying.delete(shot);
    }
  }
}
