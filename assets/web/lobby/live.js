// Parts of a screen that follow the lobby. Each is rebuilt only when what it shows has changed, so that nothing goes
// from under a finger or the focus because something else did.

import { everyFrame, fill, h, setText } from "../shell/dom.js";
import { actionButton, attempt } from "../shell/widgets.js";

/** @import { App } from "../shell/app.js" */
/** @import { Attributes, Child } from "../shell/dom.js" */

/**
 * Calls `changed` now, and whenever `read` gives something else.
 * @template const Value
 * @param {App} app @param {AbortSignal | undefined} signal @param {() => Value} read
 * @param {(value: Value, signal: AbortSignal) => void} changed Its signal ends with the value.
 */
export function follow(app, signal, read, changed) {
  /** @type {string | undefined} */
  let shown;
  let current = new AbortController();
  const look = () => {
    // An outer part may have been rebuilt for this very change.
    if (signal?.aborted) return;
    const value = read();
    const key = JSON.stringify([value]);
    if (key === shown) return;
    shown = key;
    current.abort();
    current = new AbortController();
    changed(value, current.signal);
  };
  signal?.addEventListener("abort", () => current.abort());
  app.lobby.on("changed", look, signal);
  look();
}

/**
 * Replaces an element's children, and keeps the keyboard's place among them: on the same button if that is still there,
 * and otherwise on the row that has taken its place, where a further Enter does nothing.
 * @param {Element} element @param {Child | Child[]} content
 */
function redraw(element, content) {
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll("li, button, a")]);
  const words = (/** @type {Element} */ control) => `${control.textContent} ${control.closest("li")?.textContent}`;
  const focused = element.querySelector(":is(li, button, a):focus-visible");
  const at = controls().findIndex((control) => control === focused);
  fill(element, ...[content].flat());
  if (!focused) return;
  const same = controls().find((control) => words(control) === words(focused));
  const heir = same ?? (controls()[at] ?? controls().at(-1))?.closest("li");
  if (heir?.matches("li")) heir.tabIndex = -1;
  heir?.focus({ preventScroll: true });
}

/**
 * Shows `render` of what `read` gives. It takes no box of its own.
 * @template const Value
 * @param {App} app @param {AbortSignal | undefined} signal @param {() => Value} read
 * @param {(value: Value, signal: AbortSignal) => Child | Child[]} render
 */
export function live(app, signal, read, render) {
  const element = h("div", { class: "live-part" });
  follow(app, signal, read, (value, until) => redraw(element, render(value, until)));
  return element;
}

/**
 * A list with a row for each of the distinct items that `read` gives.
 * @template Item
 * @param {App} app @param {AbortSignal | undefined} signal @param {Attributes} attributes
 * @param {() => Item[]} read @param {(item: Item) => Element} render
 */
export function liveList(app, signal, attributes, read, render) {
  const element = h("ul", { class: "list", ...attributes });
  /** @type {Map<string, Element>} */
  let rows = new Map();
  follow(app, signal, read, (items) => {
    const before = rows;
    rows = new Map();
    for (const item of items) {
      const key = JSON.stringify(item);
      rows.set(key, before.get(key) ?? render(item));
    }
    for (const [key, row] of before) if (!rows.has(key)) row.remove();
    let next = element.firstElementChild;
    for (const row of rows.values()) {
      if (row === next) next = row.nextElementSibling;
      else element.insertBefore(row, next);
    }
  });
  return element;
}

/**
 * Shows `render` of the server's answer, or its refusal, and asks again when the answer may be stale.
 * @template Answer
 * @param {App} app @param {AbortSignal} signal @param {() => Promise<Answer>} ask
 * @param {(answer: Answer) => Child | Child[]} render
 */
export function answered(app, signal, ask, render) {
  const element = h("div", { class: "live-part" }, h("p", { class: "muted" }, "Loading…"));
  let asked = 0;
  let shown = "";
  const refresh = () => {
    const turn = ++asked;
    /** @param {unknown} value @param {() => Child | Child[]} content */
    const show = (value, content) => {
      const key = JSON.stringify(value);
      if (turn !== asked || signal.aborted || key === shown) return;
      shown = key;
      redraw(element, content());
    };
    return attempt(
      () => ask().then((answer) => show(answer, () => render(answer))),
      (reason) =>
        show(reason, () => [h("p", { class: "problem", role: "alert" }, reason), actionButton("Try again", refresh)]),
    );
  };
  app.lobby.on("stale", refresh, signal);
  void refresh();
  return { element, refresh };
}

/** Keeps an element's text current. @param {HTMLElement} element @param {AbortSignal} signal @param {() => string} text */
export function ticking(element, signal, text) {
  const draw = () => setText(element, text());
  draw();
  everyFrame(draw, signal);
  return element;
}
