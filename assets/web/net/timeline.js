import { blendRows } from "./fields.js";

/** @import { Frame } from "./frame.js" */
/** @import { ModeTypes } from "./protocol.js" */
/** @import { Room } from "./room.js" */

/** How long an arrival counts towards the estimate of the server's clock. */
const ARRIVALS_WINDOW_MS = 3000;
/** The share of snapshots that should be there by the time they are shown. */
const ON_TIME_SHARE = 0.9;
/** A longer buffer would hide more stalls, but lag compensation would not reach back that far. */
const JITTER_BUFFER_MS_MAX = 70;
const MARGIN_MS = 15;
/** How far the playhead may run past the newest snapshot of a live room. */
const OVERRUN_MS_MAX = 250;
/** The playhead closes a gap in about this long, while running no more than `SLEW_MAX` fast or slow. */
const SLEW_MS = 400;
const SLEW_MAX = 0.25;
const JUMP_MS = 700;
/** Bounds the frames kept while nothing is drawn, as in a hidden tab. */
const FRAMES_MAX = 64;

/**
 * Interpolation: turns snapshots that arrive unevenly into a playhead that moves evenly, a little behind them.
 * @template {ModeTypes} [Mode=any]
 */
export class Timeline {
  /** The room tick being shown, with its fraction. */
  tick = 0;
  #room;
  /** @type {Frame<Mode>[]} */
  #frames = [];
  /** @type {{ at: number, tick: number }[]} */
  #arrivals = [];
  #speed = 1;
  #advancedAt = 0;
  #passedTick = -1;

  /** @param {Room<Mode>} room */
  constructor(room) {
    this.#room = room;
    room.on("frame", (frame) => this.add(frame, performance.now()));
  }

  /** @param {Frame<Mode>} frame @param {number} now */
  add(frame, now) {
    if (this.#frames.length === 0) [this.tick, this.#advancedAt] = [frame.tick, now];
    this.#frames = [...this.#frames.filter((old) => old.tick < frame.tick).slice(-FRAMES_MAX), frame];
    this.#arrivals = this.#arrivals.filter(({ at }) => now - at < ARRIVALS_WINDOW_MS);
    this.#arrivals.push({ at: now, tick: frame.tick });
  }

  /**
   * Moves the playhead.
   * @param {number} now
   * @returns {Frame<Mode>[]} The frames that it has newly reached, in order.
   */
  advance(now) {
    const newest = this.#frames.at(-1);
    if (!newest) return [];
    const { playback, paused, tickMs } = this.#room;
    const speed = (playback?.speed_percent ?? 100) / 100;
    const still = paused !== undefined || playback?.paused;
    if (still || speed !== this.#speed) this.#arrivals = [];
    this.#speed = speed;

    // Read before the playhead moves, so that `around` can still look one step back.
    const oldestNeeded = this.#frames.findLastIndex((frame) => frame.tick <= Math.min(this.tick, this.#passedTick));
    this.#frames.splice(0, Math.max(0, oldestNeeded - 1));

    const ticksPerMs = speed / tickMs;
    const step = Math.max(0, now - this.#advancedAt) * ticksPerMs;
    this.#advancedAt = now;
    const gap = this.#arrivals.length > 0 ? this.#target(now, ticksPerMs) - (this.tick + step) : 0;
    const gapMs = gap / ticksPerMs;
    const slew = Math.min(SLEW_MAX, Math.max(-SLEW_MAX, gapMs / SLEW_MS));
    const tick = this.tick + step + (Math.abs(gapMs) > JUMP_MS ? gap : step * slew);
    const limit = newest.tick + (playback || still ? 0 : OVERRUN_MS_MAX / tickMs);
    this.tick = Math.max(this.#frames[0].tick, Math.min(tick, limit));

    const reached = this.#frames.filter((frame) => frame.tick > this.#passedTick && frame.tick <= this.tick);
    this.#passedTick = reached.at(-1)?.tick ?? this.#passedTick;
    return reached;
  }

  /**
   * The two frames to blend for a tick near the playhead. `share` is 0 at `from` and 1 at `to`; above 1, the tick is
   * past the newest snapshot. There must have been a frame.
   * @param {number} tick
   */
  around(tick) {
    const later = this.#frames.findIndex((frame) => frame.tick > tick);
    const at = later < 0 ? this.#frames.length - 1 : later;
    const [from, to] = [this.#frames[Math.max(0, at - 1)], this.#frames[at]];
    return { from, to, share: from === to ? 1 : (tick - from.tick) / (to.tick - from.tick) };
  }

  /** The whole tick nearest to what `rows` shows, for an input's `seenTick`. */
  get seenTick() {
    return Math.min(Math.round(this.tick), this.#frames.at(-1)?.tick ?? 0);
  }

  /**
   * The rows of one kind at the playhead, by unit id. Floats and vectors are interpolated, and angles turn the short
   * way. Other fields change, and rows come and go, when the playhead reaches their snapshot.
   * @template {keyof Mode["rows"] & string} Name
   * @param {Name} name
   * @param {(from: Mode["rows"][Name], to: Mode["rows"][Name]) => boolean} [jumps] Whether a change is a jump, such as
   *   a respawn, not to be blended.
   * @param {(keyof Mode["rows"][Name])[]} [integers] Integer fields to interpolate too, such as `x` and `y`.
   * @returns {Map<number, Mode["rows"][Name]>}
   */
  rows(name, jumps, integers) {
    const kind = this.#room.layout.find((each) => each.name === name);
    if (!kind || this.#frames.length === 0) return new Map();
    const { from, to, share } = this.around(this.tick);
    if (share >= 1) return to.rows(name);
    const rows = new Map(from.rows(name));
    for (const [id, row] of rows) {
      const next = to.rows(name).get(id);
      if (next && !jumps?.(row, next)) rows.set(id, blendRows(kind, row, next, share, integers));
    }
    return rows;
  }

  /** Where the playhead should be. @param {number} now @param {number} ticksPerMs */
  #target(now, ticksPerMs) {
    const clocks = this.#arrivals.map(({ at, tick }) => tick + (now - at) * ticksPerMs).sort((a, b) => b - a);
    const usual = clocks[Math.floor(clocks.length * ON_TIME_SHARE)];
    const buffered = Math.max(usual, clocks[0] - JITTER_BUFFER_MS_MAX * ticksPerMs);
    const ticksBetweenSnapshots = Math.max(1, this.#speed);
    return buffered - ticksBetweenSnapshots - MARGIN_MS * ticksPerMs;
  }
}
