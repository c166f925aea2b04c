// A gem room's rows, as `shared/src/gems/rows.rs` describes them, put together by team.

/** @import { Frame } from "../../net/frame.js" */
/** @import { Room } from "../../net/room.js" */

/**
 * @typedef {"red" | "yellow" | "green" | "blue" | "purple" | "orange" | "white"} Colour
 * @typedef {object} Rules
 * @property {number} columns
 * @property {number} rows
 * @property {Colour[]} colours
 * @property {number} line_min
 * @property {number} bomb_line
 * @property {number} star_line
 * @property {number} bonus_percent
 * @property {number} turn_ticks
 * @property {number} battle_ticks
 *
 * @typedef {{ id: number, cell: number, colour: number, special: number }} Gem
 *
 * @typedef {object} Fighter
 * @property {number} seat
 * @property {{ team: number, name: string, bot: number, away: number }} player
 * @property {{ name: string, colour: number, attack: number, defence: number, health_max: number, skill: string,
 *   effect: number, power: number, charge_max: number }} hero
 * @property {{ health: number, shield: number, charge: number, attacks: number, casts: number }} vitals
 * @property {{ lines: number, gems: number, longest: number, damage: number }} tally
 *
 * @typedef {object} Team
 * @property {number} number
 * @property {Fighter[]} fighters The leader first.
 * @property {Gem[]} gems By cell.
 * @property {number} version Of its board.
 * @property {number[]} played The line that led to this board.
 * @property {boolean} reshuffled
 * @property {number[]} drawn The line being drawn, which only its own players are sent.
 * @property {number[] | undefined} weights Its pool rule, which only its own players are sent.
 * @property {{ seat: number, opens_tick: number, ends_tick: number }} turn
 * @property {number} target
 *
 * @typedef {object} Battle
 * @property {[Team, Team]} teams The viewer's own first.
 * @property {Fighter | undefined} me
 * @property {{ starts_tick: number, until_tick: number, over: number, winner: number, timed_out: number }} course
 */

export const Special = { PLAIN: 0, BOMB: 1, STAR: 2 };
export const Effect = { STRIKE: 0, BLAST: 1, DRAIN: 2, HEAL: 3, SHIELD: 4 };

/** @param {Frame} frame @param {Room} room @returns {Battle | undefined} */
export function readBattle(frame, room) {
  const course = frame.rows("battle").get(0);
  if (!course) return undefined;
  /** @type {(kind: string, unit: number) => any} */
  const row = (kind, unit) => frame.rows(kind).get(unit);
  /** @type {(holder?: { line: Int32Array, length: number }) => number[]} */
  const lineOf = (holder) => (holder ? [...holder.line.subarray(0, holder.length)] : []);
  const fighters = [...frame.rows("player")].map(([seat, player]) => {
    return { seat, player, hero: row("hero", seat), vitals: row("vitals", seat), tally: row("tally", seat) };
  });
  const gems = [...frame.rows("gem")].map(([id, gem]) => ({ id, ...gem })).sort((a, b) => a.cell - b.cell);

  /** @param {number} number @returns {Team} */
  function team(number) {
    const unit = course.teams[number];
    const board = row("board", unit);
    const pool = row("pool", unit);
    return {
      number,
      fighters: fighters.filter(({ player }) => player.team === number),
      gems: gems.filter((gem) => gem.team === number),
      version: board.version,
      played: lineOf(board),
      reshuffled: Boolean(board.reshuffled),
      drawn: lineOf(row("trace", unit)),
      weights: pool && [...pool.weights].filter(Boolean),
      turn: row("turn", unit),
      target: row("aim", unit).target,
    };
  }
  const me = fighters.find(({ seat }) => seat === room.seat);
  const own = me?.player.team ?? room.playback?.team ?? 0;
  return { teams: [team(own), team(1 - own)], me, course };
}

/** Bots all have one name, so they go by their hero's. @param {Fighter} fighter */
export const nameOf = ({ player, hero }) => (player.bot ? hero.name : player.name);

/** The room's tick between snapshots, of which a quiet room sends none. */
export class Clock {
  tick = 0;
  #room;
  #readAt = performance.now();

  /** @param {Room} room */
  constructor(room) {
    this.#room = room;
    room.on("frame", (frame) => ([this.tick, this.#readAt] = [frame.tick, performance.now()]));
  }

  /** @param {number} now */
  advance(now) {
    const { open, paused, playback, tickMs } = this.#room;
    const speed = !open || paused || playback?.paused ? 0 : (playback?.speed_percent ?? 100) / 100;
    this.tick += (Math.max(0, now - this.#readAt) * speed) / tickMs;
    this.#readAt = now;
  }

  /** @param {number} tick */
  secondsUntil(tick) {
    return Math.max(0, (tick - this.tick) / this.#room.tickRate);
  }
}
