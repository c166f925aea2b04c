// Screens are built once, and their figures are then kept current in place. The economy changes every cycle, and a
// rebuilt button would go from under a finger.

import { fill, h, setText } from "../../shell/dom.js";
import { attempt } from "../../shell/widgets.js";

/** @import { Child } from "../../shell/dom.js" */

const ASK_AGAIN_MS = 2500;

/** The living parts of one piece of the page, until its signal ends. */
export class Scope {
  /** @type {(() => void)[]} */
  #updates = [];

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
  }

  refresh() {
    for (const update of this.#updates) update();
  }

  /** Calls `update` now and at each refresh. @param {() => void} update */
  keep(update) {
    this.#updates.push(update);
    update();
  }

  /** @param {() => string} read @param {HTMLElement} element */
  text(read, element = h("span")) {
    this.keep(() => setText(element, read()));
    return element;
  }

  /** @param {string} label @param {() => number} share From 0 to 1. */
  meter(label, share, classes = "") {
    const element = h("progress", { "aria-label": label, class: classes });
    this.keep(() => (element.value = Math.min(1, share() || 0)));
    return element;
  }

  /**
   * Fills an element anew whenever `read` gives something else. By default it takes no box of its own.
   * @template const Value
   * @param {() => Value} read @param {(value: Value, scope: Scope) => Child | Child[]} render
   * @param {HTMLElement} element
   */
  part(read, render, element = h("div", { class: "live-part" })) {
    /** @type {{ key: string, scope: Scope, life: AbortController } | undefined} */
    let shown;
    this.signal.addEventListener("abort", () => shown?.life.abort());
    this.keep(() => {
      const value = read();
      const key = JSON.stringify([value]);
      if (key === shown?.key) return shown.scope.refresh();
      shown?.life.abort();
      const life = new AbortController();
      shown = { key, life, scope: new Scope(life.signal) };
      fill(element, ...[render(value, shown.scope)].flat());
    });
    return element;
  }

  /**
   * Keeps asking for something that snapshots do not hold. `problem` shows a refusal for as long as there is one.
   * @template Answer
   * @param {() => Promise<Answer>} ask
   */
  reading(ask) {
    const problem = h("p", { class: "problem", role: "alert" });
    let dueAt = 0;
    const reading = { answer: /** @type {Answer | undefined} */ (undefined), problem, again: () => (dueAt = 0) };
    const work = async () => {
      reading.answer = await ask();
      setText(problem, "");
    };
    this.keep(async () => {
      if (performance.now() < dueAt || document.hidden) return;
      dueAt = Infinity;
      await attempt(work, (reason) => setText(problem, reason));
      if (dueAt === Infinity) dueAt = performance.now() + ASK_AGAIN_MS;
    });
    return reading;
  }
}
