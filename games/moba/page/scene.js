import { bearing, between, distance } from "../plane.js";
import { Kind, Shape, isStructure } from "./rules.js";

/** @import { Match } from "./match.js" */
/** @import { BodyRow, SpellRow, StrikeRow } from "./schema.js" */
/** @import { Frame, Point } from "./types.js" */

/** @typedef {Point & { row: SpellRow, angle: number, sinceTick: number }} Magic A spell as it is drawn. */
/** @typedef {Point & { unit: number, amount: number, kind: "hurt" | "dealt" | "healed" | "gold" | "level", atMs: number }} Floater */

export const FLOATER_MS = 1000;
const FLOATERS_MAX = 40;
/** Numbers that follow each other sooner are added up, since they would cover each other. */
const MERGE_MS = 450;
/** A move of more than this between two snapshots is not a walk. */
const JUMP_UNITS = 600;
const TRAIL_MS = 350;
/** Less is regeneration, as a share of full health. */
const HEAL_SHARE_MIN = 0.04;

/** A unit as it is drawn. Its times are the scene's. */
export class Figure {
  /** Where it looks, in radians. */
  angle;
  /** How far it has walked without a stop, for its gait. */
  walked = 0;
  hurtAtMs = -Infinity;
  diedAtMs = -Infinity;
  /** @type {StrikeRow | undefined} */
  strike;

  /** @param {Match} match @param {number} id @param {BodyRow} body */
  constructor(match, id, body) {
    this.id = id;
    this.body = body;
    this.x = body.x;
    this.y = body.y;
    this.side = match.sideOf(body.team);
    this.radius = match.briefing.units[body.kind].radius;
    this.ranges = match.rangesOf(id, body);
    this.angle = body.team === 0 ? 0 : Math.PI;
    /** Follows the health down, so that a bar shows what was just lost. */
    this.trailingHp = body.hp;
  }

  /** @param {Point} to */
  moveTo(to) {
    const step = distance(this, to);
    if (step > 0.4) [this.angle, this.walked] = [bearing(this, to), this.walked + step];
    else this.walked = 0;
    [this.x, this.y] = [to.x, to.y];
  }
}

/** The match at the playhead, between two snapshots. */
export class Scene {
  /** The last snapshot that the playhead has reached. @type {Frame | undefined} */
  frame;
  tick = 0;
  /** The playhead's time, which stands still in a paused replay. */
  ms = 0;
  /** @type {Map<number, Figure>} */
  figures = new Map();
  /** @type {Map<number, Magic>} */
  spells = new Map();
  /** @type {Floater[]} */
  floaters = [];
  /** The hero whose fights get numbers. @type {number | undefined} */
  focus;

  /** @param {Match} match */
  constructor(match) {
    this.match = match;
    this.focus = match.room.seat;
  }

  /** @param {number} now @param {Point | undefined} ownPlace Where the player's hero is predicted to be. */
  update(now, ownPlace) {
    const { timeline, room } = this.match;
    const reached = timeline.advance(now);
    const elapsedMs = Math.max(0, timeline.tick * room.tickMs - this.ms);
    [this.tick, this.ms] = [timeline.tick, timeline.tick * room.tickMs];
    for (const frame of reached) this.#reach(frame);
    if (!this.frame) return;

    const { from, to, share } = timeline.around(this.tick);
    /** @type {(kind: "body" | "spell", id: number, last: Point) => Point} */
    const blend = (kind, id, last) => {
      const [before, after] = [from.rows(kind).get(id), to.rows(kind).get(id)];
      return before && after && distance(before, after) < JUMP_UNITS
        ? between(before, after, Math.min(1, share))
        : last;
    };
    for (const figure of this.figures.values()) {
      const { id, body } = figure;
      const isOwn = id === room.seat && body.hp > 0;
      figure.moveTo((isOwn && ownPlace) || blend("body", id, body));
      figure.trailingHp = body.hp + Math.max(0, figure.trailingHp - body.hp) * Math.exp(-elapsedMs / TRAIL_MS);
      const target = figure.strike && this.figures.get(figure.strike.target);
      if (target && figure.walked === 0) figure.angle = bearing(figure, target);
    }
    for (const [id, magic] of this.spells) {
      const flies = magic.row.shape === Shape.PROJECTILE;
      const place = (!flies && this.figures.get(magic.row.on)) || blend("spell", id, magic.row);
      if (distance(magic, place) > 1) magic.angle = bearing(magic, place);
      [magic.x, magic.y] = [place.x, place.y];
    }
    this.floaters = this.floaters.filter(({ atMs }) => this.ms - atMs < FLOATER_MS).slice(-FLOATERS_MAX);
  }

  /**
   * The living unit that is nearest to a point, if the point is on it or within `slack` of it.
   * @param {Point} at @param {number} slack @param {(body: BodyRow) => boolean} wanted
   */
  pick(at, slack, wanted) {
    let [best, least] = [/** @type {Figure | undefined} */ (undefined), slack];
    for (const figure of this.figures.values()) {
      if (figure.body.hp === 0 || !wanted(figure.body)) continue;
      // Units stand up from their place, and a click means what is drawn.
      const middle = { x: figure.x, y: figure.y - figure.radius * (isStructure(figure.body.kind) ? 0.6 : 0.8) };
      const gap = distance(at, middle) - figure.radius * (figure.body.kind === Kind.HERO ? 1.5 : 1.2);
      if (gap < least) [best, least] = [figure, gap];
    }
    return best;
  }

  /** @param {Frame} frame */
  #reach(frame) {
    const [bodies, spells] = [frame.rows("body"), frame.rows("spell")];
    for (const id of this.figures.keys()) if (!bodies.has(id)) this.figures.delete(id);
    for (const [id, body] of bodies) {
      const figure = this.figures.get(id) ?? new Figure(this.match, id, body);
      this.figures.set(id, figure);
      if (body.hp !== figure.body.hp) this.#noteHealth(figure, body);
      figure.body = body;
    }
    for (const figure of this.figures.values()) figure.strike = frame.rows("strike").get(figure.id);

    for (const id of this.spells.keys()) if (!spells.has(id)) this.spells.delete(id);
    for (const [id, row] of spells) {
      const known = this.spells.get(id);
      const angle = bearing(bodies.get(row.caster) ?? row, row);
      if (known?.row.shape === row.shape) known.row = row;
      else this.spells.set(id, { x: row.x, y: row.y, row, angle, sinceTick: frame.tick });
    }
    if (this.frame) this.#noteGains(this.frame, frame);
    this.frame = frame;
  }

  /** @param {Figure} figure @param {BodyRow} body */
  #noteHealth(figure, body) {
    const lost = figure.body.hp - body.hp;
    if (body.hp === 0) figure.diedAtMs = this.ms;
    if (figure.body.hp === 0 || body.hp_max !== figure.body.hp_max) return;
    if (lost > 0) figure.hurtAtMs = this.ms;
    const focus = this.figures.get(this.focus ?? 0);
    if (figure === focus) {
      if (lost > 0) this.#float(figure, lost, "hurt");
      else if (-lost > body.hp_max * HEAL_SHARE_MIN) this.#float(figure, -lost, "healed");
    } else if (
      lost > 0 &&
      ((body.kind === Kind.HERO && figure.side !== focus?.side) || focus?.strike?.target === figure.id)
    ) {
      this.#float(figure, lost, "dealt");
    }
  }

  /** @param {Frame} before @param {Frame} after */
  #noteGains(before, after) {
    const figure = this.figures.get(this.focus ?? 0);
    if (!figure) return;
    const own = after.rows("own").get(figure.id);
    if (own?.bounty && own.bounty_tick !== before.rows("own").get(figure.id)?.bounty_tick) {
      this.#float(figure, own.bounty, "gold");
    }
    const [was, is] = [before, after].map((frame) => frame.rows("hero").get(figure.id)?.level);
    if (was && is && is > was) this.#float(figure, is, "level");
  }

  /** @param {Figure} figure @param {number} amount @param {Floater["kind"]} kind */
  #float({ id, x, y }, amount, kind) {
    const last = this.floaters.findLast((floater) => floater.unit === id && floater.kind === kind);
    if (!last || this.ms - last.atMs > MERGE_MS) this.floaters.push({ x, y, unit: id, amount, kind, atMs: this.ms });
    else last.amount = kind === "level" ? amount : last.amount + amount;
  }
}
