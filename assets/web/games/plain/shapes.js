// Reads a picture out of any layout, by the names of its fields.

/** @import { Frame } from "../../net/frame.js" */
/** @import { Kind } from "../../net/protocol.js" */
/** @import { Timeline } from "../../net/timeline.js" */

/**
 * @typedef {object} Shape
 * @property {number} id
 * @property {number} sides 0 for a disc.
 * @property {number} colour An index into any palette.
 * @property {number} x
 * @property {number} y
 * @property {number | undefined} radius
 * @property {string | undefined} name
 */

const SIDES = [0, 4, 3, 6, 5];
const FACTS_MAX = 24;
const LIST_SHOWN_MAX = 8;

/** @param {Kind} kind */
const isPlaced = (kind) => ["x", "y"].every((axis) => kind.fields.some((field) => field.name === axis));

/**
 * A shape for each row with an `x` and a `y`, at the playhead. Any row of its unit may give `radius`, `team` and `name`.
 * @param {Kind[]} layout @param {Timeline} timeline
 * @returns {Shape[]}
 */
export function shapesOf(layout, timeline) {
  const { from, to, share } = timeline.around(timeline.tick);
  /** @type {(id: number, field: string) => any} */
  const lookUp = (id, field) =>
    layout.map((kind) => to.rows(kind.name).get(id)?.[field]).find((value) => value !== undefined);
  return layout.filter(isPlaced).flatMap((kind, at) =>
    [...to.rows(kind.name)].map(([id, row]) => {
      const before = from.rows(kind.name).get(id) ?? row;
      const [x, y] = ["x", "y"].map((axis) => before[axis] + (row[axis] - before[axis]) * Math.min(1, share));
      const [radius, team, name] = ["radius", "team", "name"].map((field) => lookUp(id, field));
      return { id, sides: SIDES[at % SIDES.length], colour: team ?? at + 2, x, y, radius, name };
    }),
  );
}

/**
 * Rows as lines of text: those of units that have no place on the field, or all of them.
 * @param {Kind[]} layout @param {Frame} frame @param {boolean} all
 */
export function factsOf(layout, frame, all) {
  const placed = new Set(layout.filter(isPlaced).flatMap((kind) => [...frame.rows(kind.name).keys()]));
  const rows = layout.flatMap(({ name }) => [...frame.rows(name)].map(([id, row]) => ({ name, id, row })));
  /** @type {(entry: [string, unknown]) => string} */
  const text = ([field, value]) =>
    `${field} ${value instanceof Int32Array ? value.subarray(0, LIST_SHOWN_MAX) : value}`;
  return rows
    .filter(({ id }) => all || !placed.has(id))
    .slice(0, FACTS_MAX)
    .map(({ name, id, row }) => `${name} ${id}: ${Object.entries(row).map(text).join(" · ")}`);
}
