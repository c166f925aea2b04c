// The tank battle's rows and the rules that a client predicts. They must match `src/wire` to the unit.

import { DRIVE, OFFSETS } from "../../controls/bits.js";

/** @import { Briefing, CrewRow, RoundRow, Rules } from "./schema.js" */

/**
 * @typedef {import("./schema.js").Schema["tanks"]} Mode
 * @typedef {import("../../net/room.js").Room<Mode>} Room
 * @typedef {import("../../net/frame.js").Frame<Mode>} Frame
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { dir: number }} Heading
 * @typedef {Heading & { stride: number }} Pose
 * @typedef {(x: number, y: number) => boolean} Fits Whether a tank's centre can be there.
 */

export { Stage } from "./schema.js";
export const Tile = { GROUND: ".", BRICK: "#", STEEL: "@", WATER: "~", SPAWNS: "12" };

/** @param {Frame} frame */
export const roundOf = (frame) => /** @type {RoundRow} */ (frame.rows("round").get(0));

/** Odd numbers are team 0, even numbers team 1. @param {number} number */
export const teamOf = (number) => 1 - (number % 2);

/**
 * Whether a crew took its seat only when the round was over, so that the result is not theirs.
 * @param {CrewRow} crew @param {RoundRow} round @param {Rules} rules
 */
export const cameAfter = (crew, round, rules) =>
  crew.kills + crew.deaths === 0 && crew.spawn_tick > round.until_tick - rules.scoreboard_ticks;

const UNDAMAGED = new Int32Array();

/** An arena with the damage that its bricks have taken. */
export class Terrain {
  /** @param {Briefing} briefing @param {Frame} [frame] */
  constructor({ arena, rules }, frame) {
    this.arena = arena;
    this.rules = rules;
    this.width = arena.columns * arena.cell;
    this.height = arena.rows * arena.cell;
    /** By cell. @type {Int32Array} */
    this.hits = frame?.rows("walls").get(0)?.hits ?? UNDAMAGED;
  }

  /** A broken brick is ground. @param {number} cell */
  tile(cell) {
    const tile = this.arena.tiles[cell];
    return tile === Tile.BRICK && this.hits[cell] >= this.rules.brick_hits ? Tile.GROUND : tile;
  }

  /** Both edges belong to the field. @param {number} x @param {number} y */
  contains(x, y) {
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /** @param {number} x @param {number} y */
  cellAt(x, y) {
    const { cell, columns, rows } = this.arena;
    return Math.min(Math.floor(y / cell), rows - 1) * columns + Math.min(Math.floor(x / cell), columns - 1);
  }

  /** @param {number} cell @returns {Point} */
  centreOf(cell) {
    const { cell: side, columns } = this.arena;
    return { x: ((cell % columns) + 0.5) * side, y: (Math.floor(cell / columns) + 0.5) * side };
  }

  /** @param {number} x @param {number} y */
  stopsMissile(x, y) {
    return !this.contains(x, y) || isWall(this.tile(this.cellAt(x, y)));
  }

  /** Whether a tank's centre can be at this point. @param {number} x @param {number} y */
  fitsTank(x, y) {
    const radius = this.rules.tank_radius;
    const [left, top, right, bottom] = [x - radius, y - radius, x + radius, y + radius];
    if (!this.contains(left, top) || !this.contains(right, bottom)) return false;
    /** @type {(x: number, y: number) => boolean} */
    const free = (cornerX, cornerY) => {
      const tile = this.tile(this.cellAt(cornerX, cornerY));
      return !isWall(tile) && tile !== Tile.WATER;
    };
    return (
      radius === 0 || (free(left, top) && free(right - 1, top) && free(left, bottom - 1) && free(right - 1, bottom - 1))
    );
  }
}

/** @param {string | undefined} tile */
export const isWall = (tile) => tile === Tile.BRICK || tile === Tile.STEEL;

/**
 * Where one input takes a living tank. Other tanks block it as walls do, except for any that it overlaps already.
 * @param {Pose} pose @param {number} controls @param {Terrain} terrain @param {Point[]} [others]
 * @returns {Pose}
 */
export function drive(pose, controls, terrain, others = []) {
  if (!(controls & DRIVE)) return pose;
  const dir = controls & 7;
  const { tank_speed, tick_rate, tank_radius } = terrain.rules;
  /** @type {(other: Point, x: number, y: number) => boolean} */
  const overlaps = (other, x, y) => Math.max(Math.abs(other.x - x), Math.abs(other.y - y)) < 2 * tank_radius;
  const blockers = others.filter((other) => !overlaps(other, pose.x, pose.y));
  /** @type {Fits} */
  const fits = (x, y) => terrain.fitsTank(x, y) && !blockers.some((other) => overlaps(other, x, y));
  const travel = pose.stride + tank_speed;
  let at = [pose.x, pose.y];
  for (let units = Math.floor(travel / tick_rate); units > 0; units--) at = creep(at, OFFSETS[dir], tank_radius, fits);
  return { x: at[0], y: at[1], dir, stride: travel % tick_rate };
}

/**
 * Moves one unit on each axis. A tank that drives straight into the edge of a gap slides into the gap.
 * @param {number[]} from @param {number[]} offset @param {number} radius @param {Fits} fits
 */
function creep([x, y], [dx, dy], radius, fits) {
  if (dx !== 0 && dy !== 0) {
    const nextX = fits(x + dx, y) ? x + dx : x;
    return [nextX, fits(nextX, y + dy) ? y + dy : y];
  }
  if (fits(x + dx, y + dy)) return [x + dx, y + dy];
  for (let units = 1; units <= radius; units++) {
    for (const side of [-1, 1]) {
      const [asideX, asideY] = [side * Math.abs(dy), side * Math.abs(dx)];
      if (!fits(x + units * asideX + dx, y + units * asideY + dy)) continue;
      return fits(x + asideX, y + asideY) ? [x + asideX, y + asideY] : [x, y];
    }
  }
  return [x, y];
}

/**
 * How far a missile gets on each axis in `ticks` of flight, which may have a fraction.
 * @param {number} ticks @param {Rules} rules
 */
export const flightUnits = (ticks, rules) => Math.max(0, (rules.missile_speed * ticks) / rules.tick_rate);

/** @param {Heading} from @param {number} units @returns {Point} */
export const ahead = ({ x, y, dir }, units) => ({ x: x + OFFSETS[dir][0] * units, y: y + OFFSETS[dir][1] * units });

/** Field units to one unit of the art, in which a tank is 32 across. @param {Rules} rules */
export const artScale = (rules) => Math.max(rules.tank_radius, rules.hit_radius) / 16;
