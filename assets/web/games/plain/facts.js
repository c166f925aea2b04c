// The rows that are not shapes, as text.

import { clockText, fill, h, setText } from "../../shell/dom.js";
import { isPlaced } from "./shapes.js";

/** @import { Frame } from "../../net/frame.js" */
/** @import { Room } from "../../net/room.js" */

const LINES_MAX = 24;
const LIST_SHOWN_MAX = 8;

/** `time_left` as "Time left". @param {string} name */
export const labelOf = (name) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

/** @param {any} value @returns {string} */
function textOf(value) {
  if (typeof value !== "object") return `${typeof value === "number" ? Number(value.toFixed(3)) : value}`;
  if ("x" in value) return `(${Object.values(value).map(textOf).join(", ")})`;
  return [...value.slice(0, LIST_SHOWN_MAX)].map(textOf).join(" ");
}

/** The room's own rows as a headline, and under it those of units that have no place on the field. */
export class Facts {
  #headline = h("div", { class: "headline panel", role: "group", "aria-label": "Score" });
  #lines = h("pre", { class: "panel" });
  elements = [this.#headline, this.#lines];
  #shown = "";

  /** @param {Room} room @param {Frame} frame @param {boolean} all Whether to list every row. */
  update(room, frame, all) {
    const parts = headlineOf(room, frame);
    if (`${parts}` !== this.#shown) fill(this.#headline, ...parts.map(([kind, text]) => h("b", { class: kind }, text)));
    this.#shown = `${parts}`;

    const elsewhere = new Set([0, ...room.layout.filter(isPlaced).flatMap(({ name }) => [...frame.rows(name).keys()])]);
    const rows = room.layout.flatMap(({ name }) => [...frame.rows(name)].map(([id, row]) => ({ name, id, row })));
    const listed = rows.filter(({ id }) => all || !elsewhere.has(id)).slice(0, LINES_MAX);
    const fields = (/** @type {object} */ row) => Object.entries(row).map(([key, value]) => `${key} ${textOf(value)}`);
    setText(this.#lines, listed.map(({ name, id, row }) => `${name} ${id}: ${fields(row).join(" · ")}`).join("\n"));
  }
}

/**
 * A list named `scores` is a number for each team, and a tick that is still to come is a countdown. Lists arrive padded,
 * so `teams` beside it says how many count.
 * @param {Room} room @param {Frame} frame @returns {[kind: string, text: string][]}
 */
function headlineOf({ layout, tickRate }, frame) {
  const own = layout.filter((kind) => !isPlaced(kind) && frame.rows(kind.name).has(0));
  return own.flatMap((kind) =>
    kind.fields.flatMap(
      /** @returns {[string, string][]} */ (field) => {
        const row = frame.rows(kind.name).get(0);
        const value = row[field.name];
        if (field.name === "teams" && "scores" in row) return [];
        if (field.name === "scores" && field.kind === "list")
          return [...value].slice(0, row.teams).map((score, team) => [`score team-${team % 8}`, `${score}`]);
        if (field.kind !== "tick") return [["fact", `${labelOf(field.name)} ${textOf(value)}`]];
        return value > frame.tick ? [["clock", clockText(Math.ceil((value - frame.tick) / tickRate))]] : [];
      },
    ),
  );
}
