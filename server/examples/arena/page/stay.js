import { distance } from "/games/plane.js";
import { Timeline } from "/net/timeline.js";
import { Effects } from "./effects.js";
import { solids } from "./geometry.js";
import { pilotOf } from "./prediction.js";
import { BARREL, COLOURS, CRATE, FIGHTER, ITEM_COLOURS, MEDKIT } from "./types.js";

/** @import { Point } from "/games/plane.js" */
/** @import { Controls } from "./controls.js" */
/** @import { Hud } from "./hud.js" */
/** @import { BodyRow } from "./schema.js" */
/** @import { Frame, Room } from "./types.js" */

/** One stay in a room: its timeline, its prediction, and the effects that its snapshots give. */
export class Stay {
  effects = new Effects();
  /** The bodies as they were last drawn. @type {Map<number, BodyRow>} */
  bodies = new Map();
  shakenAt = -Infinity;
  /** @type {Frame | undefined} */
  #passed;

  /** @param {Room} room */
  constructor(room) {
    this.room = room;
    this.timeline = new Timeline(room);
    this.pilot = pilotOf(room);
    this.field = room.briefing;
  }

  /** Whose eyes the screen has. A watcher may have nobody's. @returns {number | undefined} */
  get seat() {
    return this.room.seat ?? this.room.following?.seat ?? undefined;
  }

  /** @param {number} id */
  colourOf(id) {
    return COLOURS[this.room.latest?.rows("score").get(id)?.team ?? 0];
  }

  /** @param {number} id @param {{ at: Point, turn: number, weapon: number }} shooter */
  showShot(id, shooter) {
    this.effects.shot(this.field, solids(this.field, this.bodies, id), shooter);
  }

  /** Shows what has happened since the frame before. @param {Frame} frame @param {Hud} hud @param {Controls} controls */
  pass(frame, hud, controls) {
    const [before, { effects, field, seat }] = [this.#passed, this];
    this.#passed = frame;
    if (!before || frame.tick > before.tick + this.room.tickRate) return;
    for (const [id, body] of frame.rows("body")) {
      const [old, at] = [before.rows("body").get(id), this.bodies.get(id)?.at ?? body.at];
      if (!old) continue;
      // The player's own shots were shown when they were predicted.
      if (body.fired_tick > old.fired_tick && id !== this.room.seat) this.showShot(id, { ...body, at });
      const change = body.hp - old.hp;
      if (change < 0 && id === seat) this.shakenAt = performance.now();
      if (body.kind === FIGHTER && change !== 0 && old.hp > 0) {
        effects.say(
          at,
          `${change > 0 ? "+" : ""}${change}`,
          change > 0 ? "#7be07f" : id === seat ? "#ff6b5e" : "#ffffff",
        );
      }
      const speed = (distance(old.at, body.at) * this.room.tickRate) / (frame.tick - before.tick);
      if (body.kind === FIGHTER && old.hp > 0 && speed > 2 * field.rules.speed) {
        effects.wake(at, this.colourOf(id), field.radius);
      }
      if (old.hp === 0 || body.hp > 0) continue;
      if (body.kind === CRATE) effects.burst(at, "#d9a05b");
      else if (body.kind === BARREL) effects.blast(at, "#ff9a3d", field.rules.blast_radius);
      else effects.blast(at, this.colourOf(id), 2.5);
    }
    for (const [id, score] of frame.rows("score")) {
      if (score.deaths <= (before.rows("score").get(id)?.deaths ?? Infinity)) continue;
      hud.report(score, frame.rows("score").get(score.killer));
      if (score.killer === seat && id !== seat) this.#tell("Frag!", "#ffb627");
    }
    const [had, has] = [before, frame].map((each) => each.rows("bag").get(this.room.seat ?? -1)?.items ?? []);
    const gained = [...has.keys()].filter((item) => has[item] > had[item]);
    const nameOf = (/** @type {number} */ item) => (item === MEDKIT ? "Medkit" : field.rules.weapons[item].name);
    const best = gained.at(-1);
    if (best !== undefined) {
      this.#tell(gained.map((item) => `+${has[item] - had[item]} ${nameOf(item)}`).join("  "), ITEM_COLOURS[best]);
      if (best !== MEDKIT && !this.pilot.state?.weapon) controls.weapon = best;
    }
    // When a weapon runs dry, the best that is left.
    if (controls.weapon > 0 && has[controls.weapon] === 0)
      controls.weapon = Math.max(0, [...has].findLastIndex(Boolean));
  }

  /** @param {string} text @param {string} colour */
  #tell(text, colour) {
    const at = this.bodies.get(this.seat ?? -1)?.at;
    if (at) this.effects.say(at, text, colour);
  }
}
