import { DRIVE, FIRE, OFFSETS } from "./bits.js";

/** By physical key, so that the cluster is the same on any layout. @type {Record<string, number[] | undefined>} */
export const STEERING = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

/** Two keys are never let go at quite the same time, and a tank that stops should keep its diagonal aim. */
const DIAGONAL_GRACE_MS = 50;

/** Whether a key is the game's, and not a dialog's, a field's or the browser's. @param {KeyboardEvent} event */
export function isForGame({ target, ctrlKey, altKey, metaKey }) {
  const typing = target instanceof Element && target.closest("dialog[open], input, select, textarea");
  return !typing && !ctrlKey && !altKey && !metaKey;
}

/** The keys of the eight-way pad. */
export class Keyboard {
  /** A spectator's keys are left to the page, except for Tab. Shift+Tab always moves the focus. */
  drives = true;
  /** In the order pressed. @type {Set<string>} */
  #held = new Set();
  /** Pressed since the last read, even if let go again. @type {Set<string>} */
  #tapped = new Set();
  #released = { code: "", at: -Infinity };

  /** @param {AbortSignal} signal Stops listening. */
  constructor(signal) {
    addEventListener("keydown", (event) => this.#press(event), { signal });
    addEventListener("keyup", ({ code }) => this.#release(code), { signal });
    // The key's release would go to another window.
    for (const type of ["blur", "visibilitychange", "contextmenu"]) {
      addEventListener(type, () => this.#held.clear(), { signal });
    }
  }

  get showsScores() {
    return this.#held.has("Tab");
  }

  /** One tick's controls. */
  read() {
    const codes = [...this.#held, ...this.#tapped];
    this.#tapped.clear();
    const steers = codes.some((code) => STEERING[code]);
    if (steers && performance.now() - this.#released.at < DIAGONAL_GRACE_MS) codes.unshift(this.#released.code);
    // Of two opposite keys, the later wins.
    const [dx, dy] = [0, 1].map((axis) => codes.map((code) => STEERING[code]?.[axis]).findLast(Boolean) ?? 0);
    const dir = OFFSETS.findIndex(([x, y]) => x === dx && y === dy);
    return (dir < 0 ? 0 : DRIVE | dir) | (codes.includes("Space") ? FIRE : 0);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    // macOS reports no releases while Command is down.
    if (event.metaKey) this.#held.clear();
    if (!isForGame(event)) return;
    const driving = this.drives && (STEERING[event.code] || event.code === "Space");
    if (!driving && (event.code !== "Tab" || event.shiftKey)) return;
    event.preventDefault();
    this.#held.add(event.code);
    if (event.repeat) return;
    this.#tapped.add(event.code);
    if (STEERING[event.code]) this.#released.at = -Infinity;
  }

  /** @param {string} code */
  #release(code) {
    if (this.#held.delete(code) && STEERING[code]) this.#released = { code, at: performance.now() };
  }
}
