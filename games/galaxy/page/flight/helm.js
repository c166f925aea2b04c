import { DRIVE, FIRE as TRIGGER, OFFSETS } from "../../../controls/bits.js";
import { Pad } from "../../../controls/pad.js";
import { Metronome } from "../../../net/metronome.js";
import { Prediction } from "./prediction.js";
import { DOWN, FIRE, LEFT, MINE, POSITION_SCALE, RIGHT, UP } from "./rules.js";

/** @import { Point } from "../types.js" */
/** @import { Universe } from "../universe.js" */
/** @typedef {Point & { vx: number, vy: number, owner: number, hull: number, hull_max: number, target: number, mining: number }} Sighting */

/** A course ends this near its goal on both axes, in zone units. */
const ARRIVED_UNITS = 40;
/** A ship that stops thrusting drifts as far as it would fly in this time. */
const COAST_SECONDS = 0.4;

/** A vessel's row in zone units, part of the way from an earlier one. @param {any} row @param {any} before @param {number} share @returns {Sighting} */
function sighting(row, before, share) {
  const [x, y, vx, vy] = ["x", "y", "vx", "vy"].map(
    (it) => (before[it] + (row[it] - before[it]) * share) / POSITION_SCALE,
  );
  return { ...row, x, y, vx, vy };
}

/** A zone's vessels at the playhead, and the player's own as predicted. @param {Universe} universe @param {number} star @param {number} now */
export function sightings({ timeline, helm, shipUnit }, star, now) {
  timeline.advance(now);
  const { from, to, share } = timeline.around(timeline.tick);
  /** @type {Map<number, Sighting>} */
  const seen = new Map();
  for (const [unit, row] of to.rows("vessel")) {
    const before = from.rows("vessel").get(unit);
    if (row.star === star) seen.set(unit, sighting(row, before?.star === star ? before : row, Math.min(1, share)));
  }
  const own = helm?.vessel;
  return own && shipUnit ? seen.set(shipUnit, own) : seen;
}

/** Turns the pad, a set course and the mining switch into the inputs of one flight in one zone. */
export class Helm {
  mines = false;
  /** Where the ship is flying by itself, until the player steers. @type {Point | undefined} */
  course;
  #universe;
  #metronome;
  #pad;
  #sent = 0;

  /** @param {Universe} universe @param {number} star @param {AbortSignal} signal */
  constructor(universe, star, signal) {
    this.#universe = universe;
    this.prediction = new Prediction(universe, star, signal);
    this.#metronome = new Metronome(universe.room.tickMs);
    this.#pad = new Pad((now) => this.#steer(now), signal);
    this.element = this.#pad.element;
    addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /** The player's ship, where it is predicted to be. @returns {Sighting | undefined} */
  get vessel() {
    const row = this.#universe.rows("vessel").get(this.#universe.shipUnit ?? 0);
    const now = performance.now();
    return row && { ...row, ...this.prediction.sighting(this.#metronome.share(now), now) };
  }

  /** @param {KeyboardEvent} event */
  #press({ code, repeat, target, ctrlKey, metaKey }) {
    const isTyping = target instanceof Element && target.closest("dialog, input, select, textarea");
    if (code === "KeyE" && !repeat && !isTyping && !ctrlKey && !metaKey) this.mines = !this.mines;
  }

  /** @param {number} now */
  #steer(now) {
    const { room, timeline } = this.#universe;
    const due = room.takesInput ? this.#metronome.take(now) : 0;
    for (let count = 0; count < due; count++) {
      const controls = this.#read();
      // At rest, one empty input lets go of the controls. More would only lengthen the journal.
      if (controls || this.#sent || this.prediction.isMoving) {
        room.addInput(controls, Math.round(timeline.tick));
        this.prediction.apply(controls);
      } else this.prediction.rest();
      this.#sent = controls;
    }
    if (due > 0 && room.pending.length > 0) room.flush();
  }

  #read() {
    const pressed = this.#pad.read();
    if (pressed & DRIVE) this.course = undefined;
    if (this.mines && this.#universe.cargo >= this.#universe.rules.hold) this.mines = false;
    const [x, y] = pressed & DRIVE ? OFFSETS[pressed % OFFSETS.length] : this.#followCourse();
    const thrust = (x < 0 ? LEFT : x > 0 ? RIGHT : 0) | (y < 0 ? UP : y > 0 ? DOWN : 0);
    return thrust | (pressed & TRIGGER ? FIRE : 0) | (this.mines ? MINE : 0);
  }

  #followCourse() {
    const { course, vessel } = this;
    if (!course || !vessel) return [0, 0];
    const gaps = [course.x - vessel.x - vessel.vx * COAST_SECONDS, course.y - vessel.y - vessel.vy * COAST_SECONDS];
    const way = gaps.map((gap) => (Math.abs(gap) > ARRIVED_UNITS ? gap : 0));
    if (!way.some(Boolean)) this.course = undefined;
    return way;
  }
}
