/** @typedef {{ x: number, y: number }} Offset */

/** The time in which a correction fades to about a third. */
const FADE_MS = 110;

/** Hides the jumps of a predicted place, by drawing it at an offset that fades. */
export class Correction {
  #offset = { x: 0, y: 0 };
  #at = 0;

  /** @param {Offset} shift How far the prediction has just jumped. @param {number} now */
  hide(shift, now) {
    const { x, y } = this.offset(now);
    [this.#offset, this.#at] = [{ x: x - shift.x, y: y - shift.y }, now];
  }

  /** @param {number} now @returns {Offset} */
  offset(now) {
    const left = Math.exp(-Math.max(0, now - this.#at) / FADE_MS);
    return { x: this.#offset.x * left, y: this.#offset.y * left };
  }

  /** Where to draw a step that is part of the way done. @param {Offset} from @param {Offset} to @param {number} share @param {number} now */
  between(from, to, share, now) {
    const { x, y } = this.offset(now);
    return { x: from.x + (to.x - from.x) * share + x, y: from.y + (to.y - from.y) * share + y };
  }
}
