import { DRIVE, FIRE } from "../../controls/bits.js";
import { fill, h } from "../../shell/dom.js";
import { Stage, roundOf, teamOf } from "./rules.js";
import { TEAMS } from "./teams.js";

/** @import { Child } from "../../shell/dom.js" */
/** @import { Battle } from "./battle.js" */
/** @import { Frame } from "./rules.js" */

export const PRACTICE_MAP = "practice";
/** Long enough to have seen the tank answer. */
const DRIVEN_INPUTS = 20;

const touch = matchMedia("(pointer: coarse)");
const keys = (/** @type {string[]} */ ...names) => names.map((name) => h("kbd", {}, name));

/** Each is given the other team's name. @type {((enemy: string) => Child[])[]} */
const LESSONS = [
  () => [
    "Yours is the ringed tank. ",
    ...(touch.matches ? ["Drag on the left"] : ["Hold ", ...keys(..."WASD")]),
    " to drive.",
  ],
  () => [...(touch.matches ? ["Hold on the right"] : ["Hold ", ...keys("Space")]), " to fire the way you last drove."],
  (enemy) => [`Line up with one of ${enemy}'s tanks and destroy it. Bricks break, steel does not.`],
];

/** Teaches the controls one at a time, each until the player has used it. */
export class Coach {
  element = h("p", { class: "coach", role: "status", hidden: true });
  #drivenInputs = 0;
  #hasFired = false;
  #hasKilled = false;
  #shown = "";

  /** @param {number} controls Those of one input. */
  note(controls) {
    if (this.#drivenInputs < DRIVEN_INPUTS) this.#drivenInputs += Number((controls & DRIVE) !== 0);
    else this.#hasFired ||= (controls & FIRE) !== 0;
    return controls;
  }

  /** @param {Battle} battle @param {Frame} frame @param {boolean} isNewcomer */
  update({ room }, frame, isNewcomer) {
    const crew = room.seat === undefined ? undefined : frame.rows("crew").get(room.seat);
    this.#hasKilled ||= (crew?.kills ?? 0) > 0;
    const isWanted = (isNewcomer || room.map === PRACTICE_MAP) && !this.#hasKilled;
    this.element.hidden = !crew || !isWanted || roundOf(frame).stage !== Stage.PLAYING;
    if (!crew) return;
    const lesson = this.#drivenInputs < DRIVEN_INPUTS ? 0 : this.#hasFired ? 2 : 1;
    const enemy = TEAMS[1 - teamOf(crew.number)].name;
    if (this.#shown === `${lesson} ${enemy}`) return;
    this.#shown = `${lesson} ${enemy}`;
    fill(this.element, ...LESSONS[lesson](enemy));
  }
}
