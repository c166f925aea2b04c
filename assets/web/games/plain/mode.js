import { h } from "../../shell/dom.js";
import { labelOf } from "./facts.js";
import { PlainGame } from "./game.js";

/** @import { Room } from "../../net/room.js" */

/**
 * What a mode's own page may add to the plain shapes. `docs/developers/new-mode.md` has an example.
 * @typedef {object} Extras
 * @property {string} [title]
 * @property {string} [goal]
 * @property {string} [trigger] An order that the space bar and the right thumb give.
 * @property {(row: any, controls: any, room: Room) => object} [predict] The fields of the player's own row that
 *   one input changes.
 * @property {Record<string, (pen: CanvasRenderingContext2D, row: any) => void>} [paint] By kind of row, in place of
 *   its shape. The pen is in the field's units.
 */

/** @param {string} name @param {Extras} [extras] @returns {import("../index.js").Mode} */
export function plainMode(name, extras = {}) {
  return {
    title: extras.title ?? labelOf(name),
    goal: extras.goal ?? "This game has no art of its own, so it is drawn as plain shapes. Yours has the white ring.",
    controls: [
      { action: "Move", keys: ["W A S D", "↑ ← ↓ →"], touch: "Drag on the left" },
      { action: labelOf(extras.trigger ?? "act"), keys: ["Space"], touch: "Press on the right" },
      { action: "Give an order", keys: ["1 … 9"], touch: "Tap its button" },
      { action: "Show every row", keys: ["Tab"], touch: "" },
    ],
    cover: () => h("div", { class: "plain-cover" }, h("i"), h("i"), h("i")),
    start: (_, signal) => new PlainGame(extras, signal),
  };
}
