import { DRIVE, FIRE as TRIGGER, OFFSETS } from "../../../controls/bits.js";
import { isForGame } from "../../../controls/keyboard.js";
import { Pad } from "../../../controls/pad.js";
import { Predictor } from "../../../net/predictor.js";
import { Controls } from "../schema.js";
import { POSITION_SCALE, drift, thrust } from "./rules.js";

/** @import { Universe } from "../universe.js" */
/** @import { Point } from "../types.js" */
/** @typedef {import("../schema.js").VesselRow} Sighting In zone units. */

const { UP, DOWN, LEFT, RIGHT, FIRE, MINE } = Controls;

/** A course ends this near its goal on both axes, in zone units. */
const ARRIVED_UNITS = 40;
/** A ship that stops thrusting drifts as far as it would fly in this time. */
const COAST_SECONDS = 0.4;

/** @param {Sighting} row @returns {Sighting} */
function inZoneUnits(row) {
  const [x, y, vx, vy] = [row.x, row.y, row.vx, row.vy].map((parts) => parts / POSITION_SCALE);
  return { ...row, x, y, vx, vy };
}

/** A zone's vessels at the playhead, and the player's own as predicted. @param {Universe} universe @param {number} star @param {number} now */
export function sightings({ timeline, helm, shipUnit }, star, now) {
  timeline.advance(now);
  const vessels = timeline.rows("vessel", (from, to) => from.star !== to.star, ["x", "y", "vx", "vy"]);
  /** @type {Map<number, Sighting>} */
  const seen = new Map();
  for (const [unit, row] of vessels) if (row.star === star) seen.set(unit, inZoneUnits(row));
  const own = helm?.vessel;
  return own && shipUnit ? seen.set(shipUnit, own) : seen;
}

/** Turns the pad, a set course and the mining switch into the inputs of one flight in one zone. */
export class Helm {
  mines = false;
  /** Where the ship is flying by itself, until the player steers. @type {Point | undefined} */
  course;
  #universe;
  #pad;
  #sent = 0;

  /** @param {Universe} universe @param {number} star @param {AbortSignal} signal */
  constructor(universe, star, signal) {
    this.#universe = universe;
    const { room } = universe;
    this.predictor = new Predictor(
      room,
      {
        read(frame) {
          const row = frame.rows("vessel").get(universe.shipUnit ?? 0);
          return row?.star === star ? { at: { x: row.x, y: row.y }, velocity: { x: row.vx, y: row.vy } } : undefined;
        },
        step(motion, controls) {
          const radius = universe.chart.stars[star]?.radius ?? 0;
          return drift(motion, thrust(controls, universe.ship?.speed ?? 0), radius, room.tickRate);
        },
        place: (motion) => motion.at,
      },
      signal,
    );
    this.#pad = new Pad((now) => this.#steer(now), signal);
    this.element = this.#pad.element;
    addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /** The player's ship, where it is predicted to be. @returns {Sighting | undefined} */
  get vessel() {
    const row = this.#universe.rows("vessel").get(this.#universe.shipUnit ?? 0);
    const [at, velocity] = [this.predictor.place(performance.now()), this.predictor.state?.velocity];
    return row && at && velocity && inZoneUnits({ ...row, x: at.x, y: at.y, vx: velocity.x, vy: velocity.y });
  }

  get isMoving() {
    const velocity = this.predictor.state?.velocity;
    return Boolean(velocity?.x || velocity?.y);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.code === "KeyE" && !event.repeat && isForGame(event)) this.mines = !this.mines;
  }

  /** @param {number} now */
  #steer(now) {
    const read = () => {
      const [before, controls] = [this.#sent, this.#read()];
      this.#sent = controls;
      // At rest, one empty input lets go of the controls. More would only lengthen the journal.
      return controls || before || this.isMoving ? controls : undefined;
    };
    this.predictor.steer(now, read, Math.round(this.#universe.timeline.tick));
  }

  #read() {
    const pressed = this.#pad.read();
    if (pressed & DRIVE) this.course = undefined;
    if (this.mines && this.#universe.cargo >= this.#universe.rules.hold) this.mines = false;
    const [x, y] = pressed & DRIVE ? OFFSETS[pressed % OFFSETS.length] : this.#followCourse();
    const way = (x < 0 ? LEFT : x > 0 ? RIGHT : 0) | (y < 0 ? UP : y > 0 ? DOWN : 0);
    return way | (pressed & TRIGGER ? FIRE : 0) | (this.mines ? MINE : 0);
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
