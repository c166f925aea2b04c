import { h } from "../../../shell/dom.js";
import { portrait } from "../art/heroes.js";

/** @import { Match } from "../match.js" */
/** @import { FeedRow } from "../schema.js" */
/** @import { Frame } from "../types.js" */

const LINE_S = 9;
const LINES_MAX = 4;

/** The latest deaths of heroes and structures. */
export class KillFeed {
  element = h("ul", { class: "deaths", "aria-label": "Kill feed" });
  /** By their number in the match. @type {Map<number, HTMLElement>} */
  #lines = new Map();
  #match;

  /** @param {Match} match */
  constructor(match) {
    this.#match = match;
  }

  /** @param {Frame} frame */
  update(frame) {
    const feed = frame.rows("feed").get(0);
    if (!feed) return;
    const indexOf = (/** @type {number} */ number) => number % feed.ticks.length;
    const isShown = (/** @type {number} */ number) =>
      number >= feed.count - LINES_MAX && frame.tick - feed.ticks[indexOf(number)] < LINE_S * this.#match.room.tickRate;
    for (const [number, line] of this.#lines) if (!isShown(number) && this.#lines.delete(number)) line.remove();
    for (let number = Math.max(0, feed.count - LINES_MAX); number < feed.count; number++) {
      if (!isShown(number) || this.#lines.has(number)) continue;
      const line = this.#line(frame, feed, indexOf(number));
      this.#lines.set(number, line);
      this.element.append(line);
    }
  }

  /** @param {Frame} frame @param {FeedRow} feed @param {number} at */
  #line(frame, { victims, killers, causes, helpers }, at) {
    const { briefing, room } = this.#match;
    const [players, fallen] = [frame.rows("player"), frame.rows("body").get(victims[at])];
    /** A hero, or else a unit of this kind. @type {(id: number, kind: number, team?: number) => HTMLElement} */
    const party = (id, kind, team) => {
      const player = players.get(id);
      const side = `side-${this.#match.sideOf(player?.team ?? team ?? 2)}`;
      const face = player && portrait(this.#match.heroOf(id));
      return h(
        "span",
        { class: side },
        face,
        h("bdi", {}, player ? this.#match.nameOf(id, player) : briefing.units[kind].name),
      );
    };
    const assists = [...players.keys()].filter((id) => helpers[at] & (1 << id));
    const isOwn = [victims[at], killers[at], ...assists].includes(room.seat ?? -1);
    return h(
      "li",
      { class: isOwn ? "own" : "" },
      party(killers[at], causes[at]),
      assists.length > 0 && h("small", {}, `+${assists.length}`),
      h("small", {}, players.has(victims[at]) ? "killed" : "destroyed"),
      party(victims[at], fallen?.kind ?? 0, fallen?.team),
    );
  }
}
