// What the HUD's pieces share.

import { fill, h, setText } from "../../../shell/dom.js";

/** @import { Child } from "../../../shell/dom.js" */

/** A tooltip covers part of the fight, so it waits until it is clearly wanted. */
const HOVER_MS = 150;
/** A finger that rests this long on something reads it, and does not press it. */
export const READ_MS = 450;

/** An element whose children are built again only when what they show has changed. */
export class Slot {
  #shown = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** @param {unknown} key All that the children depend on. @param {() => Child[]} build */
  show(key, build) {
    const text = JSON.stringify(key) ?? "none";
    if (text !== this.#shown) fill(this.element, ...build());
    this.#shown = text;
  }
}

/** Sets the style sheet's `--share`, to a hundredth. @param {HTMLElement} element @param {number} share */
export function setShare(element, share) {
  const text = Math.min(1, Math.max(0, share || 0)).toFixed(2);
  if (element.style.getPropertyValue("--share") !== text) element.style.setProperty("--share", text);
}

/** A bar with a text on it. */
export class Gauge {
  #text = h("span");

  /** @param {string} kind */
  constructor(kind) {
    this.element = h("div", { class: `gauge ${kind}` }, this.#text);
  }

  /** @param {number} share @param {string} text */
  show(share, text) {
    setShare(this.element, share);
    setText(this.#text, text);
  }
}

/** Explains whatever is pointed at, or held under a finger. */
export class Tooltip {
  #slot = new Slot(h("div", { class: "tip panel", role: "tooltip", hidden: true }));
  element = this.#slot.element;
  /** @type {{ anchor: Element, from: number, lines: () => (string | false | undefined)[] } | undefined} */
  #source;

  /**
   * @param {HTMLElement} anchor
   * @param {() => (string | false | undefined)[]} lines A title, facts in brief, what it does, and remarks.
   */
  explain(anchor, lines) {
    anchor.addEventListener("pointerenter", ({ pointerType }) => {
      this.#source = { anchor, lines, from: performance.now() + (pointerType === "mouse" ? HOVER_MS : READ_MS) };
    });
    let readsFrom = Infinity;
    anchor.addEventListener("pointerdown", ({ pointerType, timeStamp }) => {
      readsFrom = pointerType === "mouse" ? Infinity : timeStamp + READ_MS;
    });
    /** @param {MouseEvent} event */
    const unlessRead = (event) => event.detail > 0 && event.timeStamp >= readsFrom && event.stopPropagation();
    anchor.addEventListener("click", unlessRead, { capture: true });
    anchor.addEventListener("pointerleave", () => (this.#source = undefined));
    return anchor;
  }

  /** @param {boolean} allowed @param {number} now */
  update(allowed, now) {
    const source = this.#source;
    const lines = allowed && source?.anchor.isConnected && now >= source.from ? source.lines() : [];
    this.element.hidden = lines.length === 0;
    this.#slot.show(lines, () => lines.map((line) => h("p", { hidden: !line }, line)));
  }
}
