import { Correction } from "../../../net/correction.js";
import { POSITION_SCALE, drift, thrust } from "./rules.js";

/** @import { Universe } from "../universe.js" */
/** @import { Motion } from "./rules.js" */

/** The player's ship in one zone, run ahead of the server by the inputs that it has not yet applied. */
export class Prediction {
  /** After the newest input. @type {Motion} */
  motion = { at: { x: 0, y: 0 }, velocity: { x: 0, y: 0 } };
  /** How many snapshots were compared with the prediction, and how many differed. */
  corrections = { compared: 0, count: 0 };
  #previous = this.motion.at;
  #correction = new Correction();
  #universe;
  #star;

  /** @param {Universe} universe @param {number} star @param {AbortSignal} signal */
  constructor(universe, star, signal) {
    this.#universe = universe;
    this.#star = star;
    this.motion = this.#fromServer() ?? this.motion;
    this.rest();
    universe.room.on("frame", () => this.#reconcile(), signal);
  }

  get isMoving() {
    return this.motion.velocity.x !== 0 || this.motion.velocity.y !== 0;
  }

  /** A tick without an input. */
  rest() {
    this.#previous = this.motion.at;
  }

  /** @param {number} controls */
  apply(controls) {
    [this.#previous, this.motion] = [this.motion.at, this.#step(this.motion, controls)];
  }

  /** In zone units. @param {number} share How much of the newest input's tick has passed. @param {number} now */
  sighting(share, now) {
    const { at, velocity } = this.motion;
    const drawn = this.#correction.between(this.#previous, at, share, now);
    const [x, y, vx, vy] = [drawn.x, drawn.y, velocity.x, velocity.y].map((parts) => parts / POSITION_SCALE);
    return { x, y, vx, vy };
  }

  /** @param {Motion} motion @param {number} controls */
  #step(motion, controls) {
    const { chart, ship, room } = this.#universe;
    return drift(motion, thrust(controls, ship?.speed ?? 0), chart.stars[this.#star]?.radius ?? 0, room.tickRate);
  }

  #fromServer() {
    const row = this.#universe.rows("vessel").get(this.#universe.shipUnit ?? 0);
    if (row?.star !== this.#star) return undefined;
    const start = { at: { x: row.x, y: row.y }, velocity: { x: row.vx, y: row.vy } };
    return this.#universe.room.pending.reduce((motion, { controls }) => this.#step(motion, controls), start);
  }

  #reconcile() {
    const motion = this.#fromServer();
    if (!motion) return;
    const shift = { x: motion.at.x - this.motion.at.x, y: motion.at.y - this.motion.at.y };
    [this.motion, this.#previous] = [motion, { x: this.#previous.x + shift.x, y: this.#previous.y + shift.y }];
    this.#correction.hide(shift, performance.now());
    this.corrections.compared++;
    this.corrections.count += Number(shift.x !== 0 || shift.y !== 0);
  }
}
