// Runs the player's own fighter ahead of the server, through the inputs that it has not applied yet.

import { between, distance } from "/games/plane.js";
import { Predictor } from "/net/predictor.js";
import { along, capped, gapTo, heading, resized, solids } from "./geometry.js";

/** @import { Point } from "/games/plane.js" */
/** @import { Solid } from "./geometry.js" */
/** @import { Pad } from "./schema.js" */
/** @import { Frame, Room } from "./types.js" */

/**
 * @typedef {object} Own
 * @property {Point} at
 * @property {Point} velocity
 * @property {number} rest
 * @property {number[]} items
 * @property {number} reload
 * @property {number} weapon
 * @property {boolean} fires Whether the last input has fired.
 * @property {Solid[]} obstacles As in the newest snapshot.
 */

/** So that a dash does not pass the middle of a wall. */
const SUBSTEPS = 4;
/** A larger correction, in metres, is shown at once. */
const JUMP = 4;

/** `Motor::steer` and `Bag::fire` of `rules.rs`. @type {(own: Own, pad: Pad, room: Room) => Own} */
function step(own, pad, { briefing, tickRate }) {
  const { rules, radius } = briefing;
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
    for (const obstacle of own.obstacles) {
      const { gap, away } = gapTo(obstacle, at);
      if (gap >= radius) continue;
      at = along(at, away, radius - gap);
      velocity = along(velocity, away, Math.max(0, -velocity.x * away.x - velocity.y * away.y));
    }
  }

  const items = [...own.items];
  const [weapon, fires] = [items[pad.weapon] > 0 ? pad.weapon : 0, Boolean(pad.fire) && reload === 0];
  if (fires) [items[weapon], reload] = [items[weapon] - Math.sign(weapon), ticks(rules.weapons[weapon].reload_ms)];
  return { ...own, at, velocity, rest, items, reload, weapon, fires };
}

/** The fighter as the server has it, unless it is down. @param {Frame} frame @param {Room} room @returns {Own | undefined} */
function read(frame, { seat = -1, briefing }) {
  const [body, motor, bag] = [frame.rows("body").get(seat), frame.rows("motor").get(seat), frame.rows("bag").get(seat)];
  if (!body?.hp || !motor || !bag) return undefined;
  const [{ at, weapon }, obstacles] = [body, solids(briefing, frame.rows("body"), seat)];
  return { at, weapon, ...motor, items: [...bag.items], reload: bag.reload, fires: false, obstacles };
}

/** Sends one input a tick, and reconciles the prediction with each snapshot. @param {Room} room */
export const pilotOf = (room) =>
  new Predictor(room, {
    read: (frame) => read(frame, room),
    step: (own, pad) => step(own, pad, room),
    place: (own) => own.at,
    jumps: (before, after) => distance(before.at, after.at) >= JUMP,
  });
