import { STEERING } from "../../controls/keyboard.js";
import { fill, h } from "../../shell/dom.js";
import { Table } from "./table.js";

/** @import { App } from "../../shell/app.js" */
/** @import { Game } from "../index.js" */
/** @import { Room } from "./battle.js" */

/**
 * The guild gem battle.
 * @implements {Game}
 */
export class GemGame {
  element = h("div", { class: "gems" });
  /** @type {Table | undefined} */
  table;
  #app;

  /** @param {App} app @param {AbortSignal} signal */
  constructor(app, signal) {
    this.#app = app;
    addEventListener("keydown", (event) => this.#press(event), { signal });
    // A card that kept the focus after a click would take the space bar for itself.
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {Room} room */
  enter(room) {
    this.table = new Table(this.#app, room);
    this.element.classList.toggle("watching", room.seat === undefined);
    fill(this.element, this.table.element);
  }

  /** @param {number} now */
  draw(now) {
    this.table?.draw(now);
  }

  /** @param {KeyboardEvent} event */
  #press({ code, repeat, target, ctrlKey, altKey, metaKey }) {
    const { table } = this;
    if (!table?.battle?.me || target !== document.body || ctrlKey || altKey || metaKey) return;
    const step = STEERING[code];
    if (step) table.hand.moveCursor(step);
    if (repeat) return;
    if (code === "KeyE") table.hand.pick();
    if (code === "KeyQ") table.aimAtNext();
    if (code === "Space") table.cast();
    if (code === "Escape") table.hand.cancel();
  }
}
