import { FIRE } from "../../controls/bits.js";
import { Stage, Terrain, crewsOf, drive, missilesOf, roundOf, tanksOf } from "./rules.js";

/** @import { Frame } from "../../net/frame.js" */
/** @import { Input } from "../../net/inputs.js" */
/** @import { Briefing, Heading, Point, Pose } from "./rules.js" */

/**
 * One of the player's own missiles.
 * @typedef {Heading & { input: number, id?: number }} Shot `input` fired it; it has an `id` once the server shows it.
 */

/** By how many inputs the server's shot may differ from the predicted one, since it reloads by its own ticks. */
export const SHOT_SLACK_INPUTS = 4;

/** The player's own tank and missiles, run ahead of the server by the inputs that it has not yet applied. */
export class Prediction {
  /** After the newest input. @type {Pose} */
  pose = { x: 0, y: 0, dir: 0, stride: 0 };
  /** Before the newest input. @type {Point} */
  previous = this.pose;
  /** Whether inputs move the tank. */
  active = false;
  /** Changes with each death. @type {number | undefined} */
  spawnTick;
  /** @type {Set<Shot>} */
  shots = new Set();
  lastShotInput = -Infinity;
  /** How many snapshots were compared with the prediction, how many differed, and by how many units in all and at most. */
  corrections = { compared: 0, count: 0, total: 0, largest: 0 };
  #briefing;
  #seat;
  #terrain;
  #newestMissile = -1;

  /** @param {Briefing} briefing @param {number} seat */
  constructor(briefing, seat) {
    this.#briefing = briefing;
    this.#seat = seat;
    this.#terrain = new Terrain(briefing);
  }

  /** @param {Input} input */
  apply({ number, controls }) {
    this.previous = this.pose;
    if (!this.active) return;
    this.pose = drive(this.pose, controls, this.#terrain);
    if (controls & FIRE && number >= this.lastShotInput + this.#briefing.rules.reload_ticks) {
      this.lastShotInput = number;
      this.shots.add({ x: this.pose.x, y: this.pose.y, dir: this.pose.dir, input: number });
    }
  }

  /**
   * Starts again from the server's word.
   * @param {Frame} frame
   * @param {Input[]} pending The inputs that the frame does not include.
   * @returns {Point} How far that moved the tank, unless it died or came back.
   */
  reconcile(frame, pending) {
    const [tank, crew] = [tanksOf(frame).get(this.#seat), crewsOf(frame).get(this.#seat)];
    const continues = this.active && crew?.spawn_tick === this.spawnTick;
    this.active = tank !== undefined && tank.hp > 0 && roundOf(frame).stage === Stage.PLAYING;
    if (!tank || !crew) return { x: 0, y: 0 };
    this.spawnTick = crew.spawn_tick;
    this.#terrain = new Terrain(this.#briefing, frame);
    this.#confirmShots(frame, crew.number);

    const [before, previous] = [this.pose, this.previous];
    /** @type {Pose} */
    const start = tank;
    this.pose = (this.active ? pending : []).reduce((at, input) => drive(at, input.controls, this.#terrain), start);
    this.previous = this.pose;
    if (!continues) return { x: 0, y: 0 };

    const shift = { x: this.pose.x - before.x, y: this.pose.y - before.y };
    this.previous = { x: previous.x + shift.x, y: previous.y + shift.y };
    if (this.active) this.#count(Math.hypot(shift.x, shift.y));
    return shift;
  }

  /** @param {Frame} frame @param {number} number */
  #confirmShots(frame, number) {
    const missiles = missilesOf(frame);
    for (const [id, { x, y, dir, owner, launch_tick }] of missiles) {
      if (owner !== number || id <= this.#newestMissile) continue;
      this.#newestMissile = id;
      const input = frame.lastInput - (frame.tick - launch_tick);
      const near = (/** @type {Shot} */ shot) => Math.abs(shot.input - input) <= this.#briefing.rules.reload_ticks / 2;
      const predicted = [...this.shots].find((shot) => shot.id === undefined && near(shot));
      if (!predicted || predicted.input === this.lastShotInput) this.lastShotInput = input;
      // A predicted shot keeps its time, so that it does not jump along its path.
      this.shots.add(Object.assign(predicted ?? { input }, { x, y, dir, id }));
    }
    for (const shot of this.shots) {
      const over = shot.id === undefined ? frame.lastInput > shot.input + SHOT_SLACK_INPUTS : !missiles.has(shot.id);
      if (over) this.shots.delete(shot);
    }
  }

  /** @param {number} units */
  #count(units) {
    this.corrections.compared++;
    this.corrections.count += Number(units > 0);
    this.corrections.total += units;
    this.corrections.largest = Math.max(this.corrections.largest, units);
  }
}
