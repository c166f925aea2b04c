// Runs the player's own fighter ahead of the server, through the inputs that it has not applied yet.

import { between, distance } from "/games/plane.js";
import { Correction } from "/net/correction.js";
import { Metronome } from "/net/metronome.js";
import { along, capped, gapTo, heading, resized, solids } from "./geometry.js";

/** @import { Point } from "/games/plane.js" */
/** @import { Room } from "/net/room.js" */
/** @import { Solid } from "./geometry.js" */
/** @import { Field, Pad } from "./types.js" */

/**
 * @typedef {object} Own
 * @property {Point} at
 * @property {Point} velocity
 * @property {number} rest
 * @property {number[]} items
 * @property {number} reload
 * @property {number} weapon
 * @property {boolean} fires Whether the last input has fired.
 */

/** So that a dash does not pass the middle of a wall. */
const SUBSTEPS = 4;
/** A larger correction, in metres, is shown at once. */
const JUMP = 4;

/** `Motor::steer` and `Bag::fire` of `rules.rs`. @type {(own: Own, pad: Pad, room: Room, obstacles: Solid[]) => Own} */
function step(own, pad, { briefing, tickRate }, obstacles) {
  const { rules, radius } = /** @type {Field} */ (briefing);
  const ticks = (/** @type {number} */ ms) => Math.floor((ms * tickRate) / 1000);

  const wish = along({ x: 0, y: 0 }, capped(pad.stick, 1), rules.speed);
  let velocity = between(capped(own.velocity, rules.dash_speed), wish, Math.min(1, rules.grip / tickRate));
  let { at, rest, reload } = { at: own.at, rest: Math.max(0, own.rest - 1), reload: Math.max(0, own.reload - 1) };
  if (pad.dash && rest === 0) {
    velocity = resized(pad.stick.x || pad.stick.y ? pad.stick : heading(pad.aim), rules.dash_speed);
    rest = ticks(rules.dash_ms);
  }

  // Crates give way on the server, but here they stand. The next snapshot corrects that.
  for (let count = 0; count < SUBSTEPS; count++) {
    at = along(at, velocity, 1 / tickRate / SUBSTEPS);
    for (const obstacle of obstacles) {
      const { gap, away } = gapTo(obstacle, at);
      if (gap >= radius) continue;
      at = along(at, away, radius - gap);
      velocity = along(velocity, away, Math.max(0, -velocity.x * away.x - velocity.y * away.y));
    }
  }

  const items = [...own.items];
  const [weapon, fires] = [items[pad.weapon] > 0 ? pad.weapon : 0, Boolean(pad.fire) && reload === 0];
  if (fires) [items[weapon], reload] = [items[weapon] - Math.sign(weapon), ticks(rules.weapons[weapon].reload_ms)];
  return { at, velocity, rest, items, reload, weapon, fires };
}

/** Sends one input a tick, and reconciles the prediction with each snapshot. */
export class Pilot {
  /** After the newest input. Undefined while the fighter is down. @type {Own | undefined} */
  own;
  /** Its place before that input. */
  #before = { x: 0, y: 0 };
  /** @type {Solid[]} */
  #obstacles = [];
  #room;
  #metronome;
  #correction = new Correction();

  /** @param {Room} room */
  constructor(room) {
    this.#room = room;
    this.#metronome = new Metronome(room.tickMs);
    room.on("frame", () => this.#reconcile());
  }

  /** @param {number} now @param {() => Pad} read @param {number} seenTick @returns {Own[]} A state for each input. */
  steer(now, read, seenTick) {
    const room = this.#room;
    const states = [];
    const due = room.takesInput ? this.#metronome.take(now) : 0;
    for (let count = 0; count < due; count++) {
      // As the wire has rounded them, which is what the server will apply.
      const { controls } = room.addInput(read(), seenTick);
      if (!this.own) continue;
      this.#before = this.own.at;
      states.push((this.own = step(this.own, controls, room, this.#obstacles)));
    }
    if (due > 0) room.flush();
    return states;
  }

  /** Where to draw the fighter, between two inputs. @param {number} now */
  place(now) {
    return this.own && this.#correction.between(this.#before, this.own.at, this.#metronome.share(now), now);
  }

  #reconcile() {
    const [room, old] = [this.#room, this.own];
    const [body, motor, bag] = ["body", "motor", "bag"].map((kind) => room.latest?.rows(kind).get(room.seat ?? -1));
    this.own = undefined;
    if (!room.latest || !(body?.hp > 0) || !motor || !bag) return;
    this.#obstacles = solids(room.briefing, room.latest.rows("body"), room.seat);
    /** @type {Own} */
    let own = { at: body.at, weapon: body.weapon, ...motor, items: [...bag.items], reload: bag.reload, fires: false };
    for (const { controls } of room.pending) own = step(own, controls, room, this.#obstacles);
    this.own = own;

    if (old && distance(old.at, own.at) < JUMP) {
      const shift = along(own.at, old.at, -1);
      this.#correction.hide(shift, performance.now());
      this.#before = along(this.#before, shift, 1);
    } else [this.#before, this.#correction] = [own.at, new Correction()];
  }
}
