// How a ship moves, as `src/wire/flight.rs` has it. Places and velocities are whole numbers of parts.

import { Controls } from "../schema.js";

/** @import { Point } from "../types.js" */
/** @typedef {{ at: Point, velocity: Point }} Motion */

/** The parts of a zone unit. */
export const POSITION_SCALE = 256;
const { UP, DOWN, LEFT, RIGHT } = Controls;
const AGILITY = 3;

/** Towards zero. @param {number} dividend @param {number} divisor */
const divide = (dividend, divisor) => (dividend / divisor) | 0;

/** @param {Point} point */
const lengthOf = ({ x, y }) => Math.floor(Math.sqrt(x * x + y * y));

/** @param {Point} point @param {number} units */
function withLength(point, units) {
  const [from, to] = [Math.max(1, lengthOf(point)), units * POSITION_SCALE];
  return { x: divide(point.x * to, from), y: divide(point.y * to, from) };
}

/** The velocity that controls ask for. @param {number} pressed @param {number} speed */
export function thrust(pressed, speed) {
  /** @type {(less: number, more: number) => number} */
  const axis = (less, more) => (Math.sign(pressed & more) - Math.sign(pressed & less)) * POSITION_SCALE;
  return withLength({ x: axis(LEFT, RIGHT), y: axis(UP, DOWN) }, speed);
}

/** One step. @param {Motion} motion @param {Point} wanted @param {number} radius @param {number} tickRate @returns {Motion} */
export function drift(motion, wanted, radius, tickRate) {
  /** @type {(from: number, to: number) => number} */
  const ease = (from, to) => to - divide((to - from) * Math.max(0, tickRate - AGILITY), tickRate);
  const velocity = { x: ease(motion.velocity.x, wanted.x), y: ease(motion.velocity.y, wanted.y) };
  const at = { x: motion.at.x + divide(velocity.x, tickRate), y: motion.at.y + divide(velocity.y, tickRate) };
  return { at: lengthOf(at) <= radius * POSITION_SCALE ? at : withLength(at, radius), velocity };
}
