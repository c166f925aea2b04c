// A double click, a double tap or a repeated Enter acts once. The server can answer between the two halves, and by then
// another button may lie in the first one's place, so this watches the whole page and not each button.

const DOUBLE_MS = 500;
const DOUBLE_TAP_PIXELS = 24;
/** Someone who goes on pressing for this long means it. */
const INSISTING_MS = 1500;
/** Nobody can have aimed at a row that came under the pointer less than this long ago. */
const REACTION_MS = 400;

/** Guards every button and link, except those in or with `data-rapid`: skills, steppers and the like. */
export function ignoreDoublePresses() {
  /** The last press, until something else is done. @type {{ by: string, at: number, x: number, y: number } | undefined} */
  let last;
  let actedAt = -Infinity;
  /** Whether the press under way is to be ignored. */
  let repeated = false;
  const rows = new PressedRows();

  /** @type {<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => unknown) => void} */
  const on = (type, listener) => addEventListener(type, listener, { capture: true });
  /** @param {Event} event @param {string} by */
  const press = ({ timeStamp: at }, by, x = 0, y = 0) => {
    const near = last?.by === by && at - last.at < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PIXELS;
    last = { by, at, x, y };
    return near && at - actedAt < INSISTING_MS;
  };

  on("pointerdown", (event) => (repeated = press(event, event.pointerType, event.clientX, event.clientY)));
  // A mouse's clicks are counted by the system, at the speed that its user has set.
  on("mousedown", ({ detail, timeStamp }) => {
    if (last?.by === "mouse") repeated = detail > 1 && timeStamp - actedAt < INSISTING_MS;
  });
  on("keydown", (event) => {
    if (event.repeat) repeated = event.key === "Enter";
    else repeated = press(event, event.key) && (event.key === "Enter" || event.key === " ");
  });
  on("input", () => (last = undefined));
  on("pointermove", (event) => rows.follow(event));

  on("click", (event) => {
    if (!event.isTrusted) return;
    const target = /** @type {Element} */ (event.target);
    const isGuarded = target.closest("button, a") && !target.closest("[data-rapid]");
    if (isGuarded && (repeated || rows.hasJustMovedUnder(event))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      actedAt = last?.at ?? actedAt;
      if (isGuarded) rows.watch(event);
    }
    repeated = false;
  });
  // The second half would close a dialog that the first has opened, by landing beside it.
  on("cancel", (event) => repeated && event.preventDefault());
}

/** On a slow link, an answer can move a list's next row under the pointer just as the player presses again. */
class PressedRows {
  /** @type {{ row: Element, x: number, y: number, wentAt: number } | undefined} */
  #last;
  #observer = new MutationObserver(() => {
    if (!this.#last || this.#last.row.isConnected) return;
    this.#last.wentAt = performance.now();
    this.#observer.disconnect();
  });

  /** @param {MouseEvent} click */
  watch({ target, detail, clientX: x, clientY: y }) {
    const row = /** @type {Element} */ (target).closest("li");
    // A key's click has no place.
    this.#last = row && detail > 0 ? { row, x, y, wentAt: -Infinity } : undefined;
    if (this.#last) this.#observer.observe(document.body, { childList: true, subtree: true });
    else this.#observer.disconnect();
  }

  /** Whoever has moved away and back has aimed anew. @param {MouseEvent} move */
  follow({ clientX, clientY }) {
    if (this.#last && Math.hypot(clientX - this.#last.x, clientY - this.#last.y) >= DOUBLE_TAP_PIXELS) {
      this.#last = undefined;
      this.#observer.disconnect();
    }
  }

  /** @param {MouseEvent} click */
  hasJustMovedUnder({ target, clientX, clientY }) {
    if (!this.#last || !(/** @type {Element} */ (target).closest("li"))) return false;
    const { x, y, wentAt } = this.#last;
    return performance.now() - wentAt < REACTION_MS && Math.hypot(clientX - x, clientY - y) < DOUBLE_TAP_PIXELS;
  }
}
