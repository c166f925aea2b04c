// The way through a list that the server gives a page at a time.

import { h } from "../../shell/dom.js";
import { button } from "../parts.js";

export class Pager {
  /** Where each page began, up to the one on show. @type {(number | undefined)[]} */
  #starts = [undefined];
  /** @type {number | null} */
  #next = null;
  #turned;

  /** @param {() => unknown} turned */
  constructor(turned) {
    this.#turned = turned;
  }

  get start() {
    return this.#starts.at(-1);
  }

  /** @param {number} [start] */
  reset(start) {
    this.#starts = start ? [undefined, start] : [undefined];
    this.#turned();
  }

  /** Nothing if there is only one page. @param {number | null} next */
  buttons(next, labels = ["Previous", "Next"]) {
    this.#next = next;
    const turn = (/** @type {boolean} */ forward) => {
      if (forward && this.#next !== null) this.#starts.push(this.#next);
      else if (!forward && this.#starts.length > 1) this.#starts.pop();
      this.#next = null;
      this.#turned();
    };
    const [back, on] = labels.map((label, at) => button(label, () => turn(at === 1)));
    [back.disabled, on.disabled] = [this.#starts.length === 1, next === null];
    return !(back.disabled && on.disabled) && h("div", { class: "row pager" }, back, on);
  }
}
