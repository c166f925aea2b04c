import { valueOf } from "./fields.js";

/** @import { Kind, ModeTypes } from "./protocol.js" */
/** @import { Row, View } from "./view.js" */

/**
 * Everything that one client sees of a room at one tick.
 * @template {ModeTypes} [Mode=any]
 */
export class Frame {
  #layout;
  /** @type {Map<string, Map<number, any>>} */
  #tables = new Map();

  /**
   * @param {Kind[]} layout
   * @param {number} tick
   * @param {number} lastInput The client's newest input that this tick includes.
   * @param {Map<number, View>} views By audience.
   */
  constructor(layout, tick, lastInput, views) {
    this.#layout = layout;
    this.tick = tick;
    this.lastInput = lastInput;
    this.views = views;
  }

  /**
   * The rows of one kind by unit id, as objects with the layout's field names. A row that its snapshot left alone is
   * the same object as in the baseline.
   * @template {keyof Mode["rows"] & string} Name
   * @param {Name} name
   * @returns {Map<number, Mode["rows"][Name]>}
   */
  rows(name) {
    let table = this.#tables.get(name);
    if (!table) {
      const at = this.#layout.findIndex((kind) => kind.name === name);
      table = new Map();
      for (const view of this.views.values()) {
        for (const row of view[at] ?? []) table.set(row.id, (row.record ??= recordOf(this.#layout[at], row)));
      }
      this.#tables.set(name, table);
    }
    return table;
  }
}

/** @param {Kind} kind @param {Row} row */
function recordOf(kind, row) {
  /** @type {Record<string, unknown>} */
  const record = {};
  let at = 0;
  for (const field of kind.fields) {
    record[field.name] = valueOf(field, row.words, at);
    at += field.len;
  }
  return record;
}
