// Enough of the server's physics to predict a walk and to draw a shot.

import { clamp } from "/games/plane.js";
import { CRATE } from "./types.js";

/** @import { Point } from "/games/plane.js" */
/** @import { BodyRow, Field } from "./schema.js" */

/** A box with half sizes and a turn, rounded by `round`. A disc is a box of no size. */
/** @typedef {Point & { halfX: number, halfY: number, round: number, turn: number }} Solid */

/** @type {(at: Point, way: Point, times: number) => Point} */
export const along = (at, way, times) => ({ x: at.x + way.x * times, y: at.y + way.y * times });

/** @param {number} angle */
export const heading = (angle) => ({ x: Math.cos(angle), y: Math.sin(angle) });

/** @type {(way: Point, length: number) => Point} */
export const resized = (way, length) => along({ x: 0, y: 0 }, way, length / (Math.hypot(way.x, way.y) || 1));

/** @type {(way: Point, most: number) => Point} */
export const capped = (way, most) => (Math.hypot(way.x, way.y) > most ? resized(way, most) : way);

/** @type {(way: Point, angle: number) => Point} */
function turned({ x, y }, angle) {
  const { x: cos, y: sin } = heading(angle);
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}

/**
 * All that stands in one unit's way.
 * @param {Field} field @param {Map<number, BodyRow>} bodies @param {number | undefined} own @returns {Solid[]}
 */
export function solids({ map, radius }, bodies, own) {
  const walls = map.walls.map(({ x, y, width, height }) => ({ x, y, halfX: width / 2, halfY: height / 2 }));
  const others = [...bodies].filter(([id, body]) => id !== own && body.hp > 0);
  return [
    ...others.map(([, { kind, at, turn }]) => {
      const half = kind === CRATE ? radius : 0;
      return { ...at, halfX: half, halfY: half, round: radius - half, turn };
    }),
    ...walls.map((wall) => ({ ...wall, round: 0, turn: 0 })),
  ];
}

/** How far a point is from a solid, and which way leads away from it. @param {Solid} solid @param {Point} at */
export function gapTo(solid, at) {
  const { x, y } = turned(along(at, solid, -1), -solid.turn);
  const out = { x: x - clamp(x, -solid.halfX, solid.halfX), y: y - clamp(y, -solid.halfY, solid.halfY) };
  return { gap: Math.hypot(out.x, out.y) - solid.round, away: turned(resized(out, 1), solid.turn) };
}

/** Where a shot ends. It goes in strides as long as the nearest solid is far. */
export function trace(/** @type {Solid[]} */ all, /** @type {Point} */ from, angle = 0, range = 0) {
  const way = heading(angle);
  for (let reach = 0; reach < range;) {
    const gap = Math.min(...all.map((solid) => gapTo(solid, along(from, way, reach)).gap));
    if (gap < 0.01) return { to: along(from, way, reach), hits: true };
    reach += Math.max(gap, 0.05);
  }
  return { to: along(from, way, range), hits: false };
}
