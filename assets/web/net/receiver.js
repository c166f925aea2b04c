import { Malformed, Reader } from "./bytes.js";
import { Frame } from "./frame.js";
import { WORDS_MAX, decodeView } from "./view.js";

/** @import { Kind } from "./protocol.js" */
/** @typedef {"stale" | "no_baseline" | "mismatch"} Rejected */

const BASELINES_MAX = 64;

/** Decodes the snapshots of one stay in a room, and keeps the baselines that later ones may need. */
export class Receiver {
  #layout;
  #incarnation;
  /** @type {Frame[]} */
  #frames = [];
  #wantsWhole = true;

  /** @param {Kind[]} layout @param {number} incarnation */
  constructor(layout, incarnation) {
    this.#layout = layout;
    this.#incarnation = incarnation;
  }

  get latest() {
    return this.#frames.at(-1);
  }

  /** What to send in the next input frame. After a mismatch it asks for the whole view until that comes. */
  get ack() {
    return { incarnation: this.#incarnation, tick: this.#wantsWhole ? 0 : (this.latest?.tick ?? 0) };
  }

  /**
   * @param {Uint8Array} snapshot
   * @returns {Frame | Rejected} Bytes that cannot be read count as a mismatch.
   */
  receive(snapshot) {
    let frame;
    try {
      frame = this.#take(new Reader(snapshot));
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
    }
    frame ??= /** @type {const} */ ("mismatch");
    this.#wantsWhole ||= frame === "mismatch";
    return frame;
  }

  /** @param {Reader} reader @returns {Frame | Rejected} */
  #take(reader) {
    const [incarnation, tick, age, lastInput] = [reader.bits(16), reader.varint(), reader.varint(), reader.varint()];
    const newest = this.latest?.tick ?? 0;
    if (incarnation !== this.#incarnation || tick < newest || (tick === newest && !this.#wantsWhole)) return "stale";
    const usable = this.#wantsWhole ? [] : this.#frames;
    const baseline = usable.find((old) => tick - old.tick === age);
    if (age > 0 && !baseline) return "no_baseline";

    const [views, span, budget] = [new Map(), { tick, age }, { words: WORDS_MAX }];
    while (!reader.done) {
      const audience = reader.varint();
      const view = decodeView(new Reader(reader.block()), this.#layout, baseline?.views.get(audience), span, budget);
      if (typeof view === "string") return view;
      views.set(audience, view);
    }
    const frame = new Frame(this.#layout, tick, lastInput, views);
    // The server's baseline only moves forward.
    this.#frames = [...usable.filter((old) => old.tick >= (baseline?.tick ?? 0)).slice(-BASELINES_MAX), frame];
    this.#wantsWhole = false;
    return frame;
  }
}
