import { FIRE } from "../../controls/bits.js";
import { Predictor } from "../../net/predictor.js";
import { Terrain, drive, roundOf } from "./rules.js";
import { Stage } from "./schema.js";
import { SHOT_SLACK_INPUTS, Shots } from "./shots.js";

/** @import { Frame, Point, Pose, Room } from "./rules.js" */

/**
 * `spawnTick` changes with each death. The `others` are taken to stand where the newest snapshot has them.
 * @typedef {Pose & { drives: boolean, spawnTick: number, terrain: Terrain, others: Point[] }} Own
 */

/** Turns the controls into inputs, and runs the player's own tank and missiles ahead of the server. */
export class Pilot {
  #room;
  #firedByInput = -Infinity;

  /** @param {Room} room @param {number} seat */
  constructor(room, seat) {
    this.#room = room;
    this.seat = seat;
    this.shots = new Shots(room.briefing.rules, seat);
    this.predictor = new Predictor(room, {
      read: (frame) => this.#read(frame),
      step: (own, controls) => (own.drives ? { ...own, ...drive(own, controls, own.terrain, own.others) } : own),
      place: (own) => own,
      jumps: (before, after) => !before.drives || before.spawnTick !== after.spawnTick,
    });
    room.on("frame", (frame) => this.shots.confirm(frame));
  }

  /**
   * Runs the ticks that are due.
   * @param {number} now
   * @param {() => number} readControls
   * @param {number} shownTick The room tick at which the others are drawn now.
   */
  advance(now, readControls, shownTick) {
    const [room, { predictor, shots }] = [this.#room, this];
    // The server may finish reloading a little later than predicted, and must not miss a tap that was shown to fire.
    const slack = Math.min(SHOT_SLACK_INPUTS, room.briefing.rules.reload_ticks / 2);
    const read = () => readControls() | (room.lastInput + 1 - this.#firedByInput < slack ? FIRE : 0);
    // The input's step is drawn over the coming tick, and so are the others.
    predictor.steer(now, read, Math.round(shownTick) + 1, (input) => {
      if (predictor.state?.drives) shots.apply(input, predictor.state);
      if (shots.lastInput === input.number) this.#firedByInput = input.number;
    });
  }

  /** The number of the input being drawn, with its fraction. @param {number} now */
  clock(now) {
    return this.#room.lastInput - 1 + this.predictor.share(now);
  }

  /** @param {Frame} frame @returns {Own | undefined} */
  #read(frame) {
    const [tank, crew] = [frame.rows("tank").get(this.seat), frame.rows("crew").get(this.seat)];
    if (!tank || !crew) return undefined;
    const drives = tank.hp > 0 && roundOf(frame).stage === Stage.PLAYING;
    const others = [...frame.rows("tank").values()].filter((other) => other !== tank && other.hp > 0);
    return { ...tank, drives, others, spawnTick: crew.spawn_tick, terrain: new Terrain(this.#room.briefing, frame) };
  }
}
