import { DRIVE, FIRE } from "./bits.js";
import { Keyboard } from "./keyboard.js";
import { Touch } from "./touch.js";

/** Often enough for the fastest tick rate, so that inputs leave evenly however seldom the screen is drawn. */
const POLL_MS = 8;

/** Eight directions and a trigger, from the keyboard or two thumbs. */
export class Pad {
  #keyboard;
  #touch = new Touch();
  element = this.#touch.element;

  /** @param {(now: number) => void} steer Called between frames too, to send the inputs that are due. @param {AbortSignal} signal */
  constructor(steer, signal) {
    this.#keyboard = new Keyboard(signal);
    const timer = setInterval(() => document.hidden || steer(performance.now()), POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** Off for a spectator. @param {boolean} on */
  set enabled(on) {
    this.#keyboard.drives = on;
    this.element.hidden = !on;
  }

  /** On the trigger. @param {string} text */
  set label(text) {
    this.#touch.trigger.textContent = text;
  }

  get showsScores() {
    return this.#keyboard.showsScores;
  }

  /** One tick's controls. */
  read() {
    const [keys, thumbs] = [this.#keyboard.read(), this.#touch.read()];
    return keys & DRIVE ? keys | (thumbs & FIRE) : keys | thumbs;
  }
}
