import { clamp, distance, towards } from "../plane.js";
import { Doing, Ending, Flag, contestOf, isOpen } from "./rules.js";

/** @import { Match } from "./match.js" */
/** @import { Champion, Point } from "./types.js" */

/**
 * An order that no snapshot shows yet.
 * @typedef {{ at: number, path: Point[], state: "sent" | "answered" | "refused" }} Intent
 */

/** Without news for this long, the hero waits rather than walk on into the unknown. */
const SILENCE_MS_MAX = 500;
/** Guessing further ahead would be wrong more often than right. */
const LEAD_MS_MAX = 400;
/** The time in which most of a wrong guess is made good. */
const MEND_MS = 90;
/** Further than any dash goes between two frames: a recall or a respawn. */
const JUMP_UNITS = 700;
const PROBE_UNITS = 25;

/**
 * Where the player's hero will be when an order given now reaches the server: the newest snapshot's place, walked on
 * along its route and then along the orders that are still on their way.
 */
export class Prediction {
  #match;
  /** @type {Intent[]} */
  #intents = [];
  #arrivedAt = 0;
  /** @type {{ at: number, place: Point } | undefined} */
  #shown;

  /** @param {Match} match */
  constructor(match) {
    this.#match = match;
    match.room.on("frame", () => {
      this.#arrivedAt = performance.now();
      this.#intents = this.#intents.filter(({ state }) => state === "sent");
    });
  }

  /**
   * Sets off at once.
   * @param {Point | undefined} goal Without one, the hero stops.
   * @param {Promise<boolean>} accepted
   */
  expect(goal, accepted) {
    /** @type {Intent} */
    const intent = { at: performance.now(), path: goal ? [goal] : [], state: "sent" };
    this.#intents.push(intent);
    void accepted.then((yes) => (intent.state = yes ? "answered" : "refused"));
  }

  /** Where to draw the hero. @param {Champion} me @param {number} pingMs @param {number} now */
  place(me, pingMs, now) {
    const place = this.#guess(me, pingMs, now);
    if (this.#shown) {
      // What the newest knowledge says of the last frame, against what was drawn in it.
      const [drawn, known] = [this.#shown.place, this.#guess(me, pingMs, this.#shown.at)];
      const kept = distance(drawn, known) > JUMP_UNITS ? 0 : Math.exp((this.#shown.at - now) / MEND_MS);
      place.x += (drawn.x - known.x) * kept;
      place.y += (drawn.y - known.y) * kept;
    }
    this.#shown = { at: now, place };
    return place;
  }

  /** @param {Champion} me @param {number} pingMs @param {number} now @returns {Point} */
  #guess(me, pingMs, now) {
    const { latest, paused, tickMs } = this.#match.room;
    let place = { x: me.body.x, y: me.body.y };
    const over = !latest || contestOf(latest).ending !== Ending.NONE;
    if (over || paused || me.body.hp === 0 || me.body.flags & Flag.STUNNED) return place;

    // An order waits half a tick on average, and then takes a whole step at once.
    const leadMs = clamp(pingMs - tickMs / 2, 0, LEAD_MS_MAX);
    let [time, path] = [this.#arrivedAt - leadMs, this.#routeOf(me)];
    const end = Math.min(now, this.#arrivedAt + SILENCE_MS_MAX);
    const walkUntil = (/** @type {number} */ until) => {
      place = this.#walk(place, path, (Math.max(0, until - time) * me.stats.move_speed) / 1000);
      time = Math.max(time, until);
    };
    for (const intent of this.#intents) {
      if (intent.state === "refused" || intent.at > end) continue;
      walkUntil(intent.at);
      path = intent.path;
    }
    walkUntil(end);
    return place;
  }

  /** A chase's route leads to the target, but the hero stops in range of it. @param {Champion} me */
  #routeOf({ route, task, body, stats }) {
    const { room, briefing } = this.#match;
    const { count, points } = route;
    const target = task.doing === Doing.ATTACKING || task.doing === Doing.ATTACK_MOVING ? task.target : 0;
    const prey = room.latest && room.latest.rows("body").get(target);
    if (prey && count === 1) return [towards(prey, body, stats.attack_range + briefing.units[prey.kind].radius)];
    return Array.from({ length: count }, (_, at) => ({ x: points[2 * at], y: points[2 * at + 1] }));
  }

  /** Stops at a wall: the way around it comes from the server. @param {Point} from @param {Point[]} path @param {number} length */
  #walk(from, path, length) {
    const { map } = this.#match.briefing;
    let place = from;
    for (const next of path) {
      for (let left = distance(place, next); left > 0 && length > 0;) {
        const step = Math.min(left, length, PROBE_UNITS);
        const to = towards(place, next, step);
        if (!isOpen(map, Math.floor(to.x / map.cell), Math.floor(to.y / map.cell))) return place;
        [place, left, length] = [to, left - step, length - step];
      }
    }
    return place;
  }
}
