import { STEERING, isForGame } from "../../controls/keyboard.js";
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
  #press(event) {
    const [{ table }, { code, repeat }] = [this, event];
    if (!table?.battle?.me || table.battle.course.over || !isForGame(event)) return;
    // It would also press a button that the keyboard has focused.
    if (code === "Space") event.preventDefault();
    const step = STEERING[code];
    if (step) table.hand.moveCursor(step);
    if (repeat) return;
    if (code === "KeyE") table.hand.pick();
    if (code === "KeyQ") table.aimAtNext();
    if (code === "Space") table.cast();
    if (code === "Escape") table.hand.cancel();
  }
}
