// A gem room's rows, put together by team.

/** @import { BattleRow, GemRow, HeroRow, PlayerRow, TallyRow, TurnRow, VitalsRow } from "./schema.js" */

/**
 * @typedef {import("./schema.js").Schema["gems"]} Mode
 * @typedef {import("../../net/room.js").Room<Mode>} Room
 * @typedef {import("../../net/frame.js").Frame<Mode>} Frame
 * @typedef {Omit<GemRow, "team"> & { id: number }} Gem
 * @typedef {{ seat: number, player: PlayerRow, hero: HeroRow, vitals: VitalsRow, tally: TallyRow }} Fighter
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
 * @property {TurnRow} turn
 * @property {number} target
 *
 * @typedef {object} Battle
 * @property {[Team, Team]} teams The viewer's own first.
 * @property {Fighter | undefined} me
 * @property {BattleRow} course
 */

export { Effect, Special } from "./schema.js";

/** @param {Frame} frame @param {Room} room @returns {Battle | undefined} */
export function readBattle(frame, room) {
  const course = frame.rows("battle").get(0);
  if (!course) return undefined;
  /** One that every team or seat has. @template {keyof Mode["rows"]} Kind @param {Kind} kind @param {number} unit */
  const row = (kind, unit) => /** @type {Mode["rows"][Kind]} */ (frame.rows(kind).get(unit));
  /** @type {(holder?: { line: Int32Array, length: number }) => number[]} */
  const lineOf = (holder) => (holder ? [...holder.line.subarray(0, holder.length)] : []);
  const fighters = [...frame.rows("player")].map(([seat, player]) => {
    return { seat, player, hero: row("hero", seat), vitals: row("vitals", seat), tally: row("tally", seat) };
  });
  const gems = [...frame.rows("gem")].map(([id, gem]) => ({ id, ...gem })).sort((a, b) => a.cell - b.cell);

  /** @param {number} number @returns {Team} */
  const team = (number) => {
    const unit = course.teams[number];
    const board = row("board", unit);
    const pool = frame.rows("pool").get(unit);
    return {
      number,
      fighters: fighters.filter(({ player }) => player.team === number),
      gems: gems.filter((gem) => gem.team === number),
      version: board.version,
      played: lineOf(board),
      reshuffled: Boolean(board.reshuffled),
      drawn: lineOf(frame.rows("trace").get(unit)),
      weights: pool && [...pool.weights].filter(Boolean),
      turn: row("turn", unit),
      target: row("aim", unit).target,
    };
  };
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
