import { FIRE } from "../../controls/bits.js";
import { Correction } from "../../net/correction.js";
import { Metronome } from "../../net/metronome.js";
import { Prediction, SHOT_SLACK_INPUTS } from "./prediction.js";

/** @import { Room } from "../../net/room.js" */
/** @import { Point } from "./rules.js" */

/** Turns the controls into one input a tick, and says where the player's own tank is between ticks. */
export class Pilot {
  #room;
  #metronome;
  #correction = new Correction();
  #firedByInput = -Infinity;

  /** @param {Room} room @param {number} seat */
  constructor(room, seat) {
    this.#room = room;
    this.#metronome = new Metronome(room.tickMs);
    this.seat = seat;
    this.prediction = new Prediction(room.briefing, seat);
    room.on("frame", (frame) =>
      this.#correction.hide(this.prediction.reconcile(frame, room.pending), performance.now()),
    );
  }

  /**
   * Runs the ticks that are due.
   * @param {number} now
   * @param {() => number} readControls
   * @param {number} shownTick The room tick at which the others are drawn now.
   */
  advance(now, readControls, shownTick) {
    const [room, prediction] = [this.#room, this.prediction];
    const due = this.#metronome.take(now);
    if (due === 0) return;
    for (let count = 0; count < due; count++) {
      let controls = readControls();
      prediction.previous = prediction.pose;
      if (!room.takesInput) continue;
      // The server may finish reloading a little later than predicted, and must not miss a tap that was shown to fire.
      const slack = Math.min(SHOT_SLACK_INPUTS, room.briefing.rules.reload_ticks / 2);
      if (room.lastInput + 1 - this.#firedByInput < slack) controls |= FIRE;
      // The input's step is drawn over the coming tick, and so are the others.
      const input = room.addInput(controls, Math.round(shownTick) + 1);
      prediction.apply(input);
      if (prediction.lastShotInput === input.number) this.#firedByInput = input.number;
    }
    room.flush();
  }

  /** The number of the input being drawn, with its fraction. @param {number} now */
  clock(now) {
    return this.#room.lastInput - 1 + (this.#room.takesInput ? this.#metronome.share(now) : 1);
  }

  /** @param {number} now @returns {Point} */
  position(now) {
    const { previous, pose } = this.prediction;
    return this.#correction.between(previous, pose, this.#metronome.share(now), now);
  }
}
