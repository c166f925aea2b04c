/** After a stall of more than this, the missed ticks are not made up. */
const CATCH_UP_TICKS_MAX = 4;

/** The client's own ticks, on each of which a player makes one input. */
export class Metronome {
  #tickMs;
  #tickedAt = performance.now();

  /** @param {number} tickMs */
  constructor(tickMs) {
    this.#tickMs = tickMs;
  }

  /** How many ticks have come due since the last call. @param {number} now */
  take(now) {
    const due = Math.max(0, Math.floor((now - this.#tickedAt) / this.#tickMs));
    this.#tickedAt += due * this.#tickMs;
    return Math.min(due, CATCH_UP_TICKS_MAX);
  }

  /** How much of the present tick has passed, from 0 to 1. @param {number} now */
  share(now) {
    return Math.min(1, Math.max(0, (now - this.#tickedAt) / this.#tickMs));
  }
}
