import { Timeline } from "../../net/timeline.js";
import { distance } from "../plane.js";
import { Kind, NEUTRAL, pointOf } from "./rules.js";

/** @import { BodyRow, HeroInfo, HeroRow, PlayerRow } from "./schema.js" */
/** @import { Champion, Frame, Mode, Room } from "./types.js" */

/** One stay in a MOBA room: its briefing and rows, read from the viewer's side. */
export class Match {
  /** Whose sight this is: the player's team, or the one that a replay was sent for. @type {number | undefined} */
  team;
  /** Each hero's level and items when it was last seen. @type {Map<number, HeroRow>} */
  lastSeen = new Map();
  /** @type {Map<number, HeroInfo>} */
  #heroes = new Map();

  /** @param {Room} room */
  constructor(room) {
    this.room = room;
    this.briefing = room.briefing;
    this.timeline = new Timeline(room);
    this.items = new Map(this.briefing.items.map((item) => [item.code, item]));
    const byCode = new Map(this.briefing.heroes.map((hero) => [hero.code, hero]));
    room.on("frame", (frame) => {
      for (const [id, progress] of frame.rows("hero")) this.lastSeen.set(id, progress);
      for (const [id, player] of frame.rows("player")) {
        this.#heroes.set(id, /** @type {HeroInfo} */ (byCode.get(player.hero)));
        if (frame.rows("own").has(id)) this.team ??= player.team;
      }
    });
  }

  /** Whether nothing is hidden from the viewer, as after the match. */
  get seesAll() {
    return Boolean(this.room.following?.may_see_all && this.room.following.seat === null);
  }

  /** The player's own hero in the newest snapshot. */
  get me() {
    return this.champion(this.room.seat);
  }

  /** A hero of the viewer's team in the newest snapshot. @param {number | undefined} id @returns {Champion | undefined} */
  champion(id) {
    const frame = this.room.latest;
    if (id === undefined || !frame?.rows("own").has(id)) return undefined;
    /** @template {keyof Mode["rows"]} Name @param {Name} kind */
    const row = (kind) => /** @type {Mode["rows"][Name]} */ (frame.rows(kind).get(id));
    const [body, player, progress, own] = [row("body"), row("player"), row("hero"), row("own")];
    const [stats, task, route] = [row("stats"), row("task"), row("route")];
    return { id, hero: this.heroOf(id), body, player, progress, own, stats, task, route };
  }

  /** @param {number} id Of a hero's unit. */
  heroOf(id) {
    return /** @type {HeroInfo} */ (this.#heroes.get(id));
  }

  /** Bots' own names don't tell them apart. @param {number} id @param {PlayerRow} player */
  nameOf(id, player) {
    return player.bot ? `${this.heroOf(id).name} bot` : player.name;
  }

  /** An index into `SIDES`: the viewer's team is always the blue one. @param {number} team */
  sideOf(team) {
    return team === NEUTRAL ? NEUTRAL : team ^ (this.team ?? 0);
  }

  /** Its ranges, without items and skills. @param {number} id @param {BodyRow} body */
  rangesOf(id, body) {
    return body.kind === Kind.HERO ? this.heroOf(id) : this.briefing.units[body.kind];
  }

  /** @param {Champion} champion */
  canShop({ body }) {
    const { map, rules } = this.briefing;
    return body.hp === 0 || distance(body, pointOf(map.fountains[body.team])) <= rules.fountain_radius;
  }

  /** @param {Frame} frame @param {number} tick */
  secondsUntil(frame, tick) {
    return Math.max(0, tick - frame.tick) / this.room.tickRate;
  }
}
