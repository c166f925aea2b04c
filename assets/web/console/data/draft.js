// A row as the user has changed it, beside the row as its file last had it.

import { isTable } from "./schema.js";

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {{ id: string, file: string, hash: string, fields: Fields }} Row
 */

/** @param {Fields[]} tables */
const namesIn = (...tables) => [...new Set(tables.flatMap((table) => Object.keys(table)))];

/** @param {any} one @param {any} other @returns {boolean} */
export function same(one, other) {
  const isAlike = [one, other].every(isTable) || [one, other].every(Array.isArray);
  return isAlike ? namesIn(one, other).every((name) => same(one[name], other[name])) : one === other;
}

/** Where both have changed a value, mine wins. @param {any} base @param {any} mine @param {any} theirs @returns {any} */
function merge(base, mine, theirs) {
  if (same(base, mine)) return theirs;
  if (![base, mine, theirs].every(isTable)) return mine;
  const entries = namesIn(mine, theirs).map((name) => [name, merge(base[name], mine[name], theirs[name])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export class Draft {
  /** The row as its file has it now, while the user has still to look at how that differs. @type {Row | undefined} */
  incoming;

  /**
   * @param {Row} base
   * @param {string} [newId] For a row that is still to be added, as a copy of `base`.
   */
  constructor(base, newId) {
    this.base = base;
    this.newId = newId;
    this.fields = base.fields;
  }

  get isChanged() {
    return this.newId !== undefined || !same(this.base.fields, this.fields);
  }

  /** What the server is asked to check or save. */
  get edit() {
    const { base, fields, newId } = this;
    const names = namesIn(base.fields, fields);
    const patch = (/** @type {string[]} */ sent) =>
      Object.fromEntries(sent.map((name) => [name, fields[name] ?? null]));
    if (newId !== undefined) return { action: "add", id: newId, template: base.id, fields: patch(names) };
    const changed = names.filter((name) => !same(base.fields[name], fields[name]));
    return { action: "set", id: base.id, seen: base.hash, fields: patch(changed) };
  }

  /** Takes the row as its file has it now, unless that would mix it unseen with the user's changes. @param {Row} row */
  follow(row) {
    this.incoming = undefined;
    if (same(row.fields, this.base.fields) || same(row.fields, this.fields)) this.base = row;
    else if (this.isChanged) this.incoming = row;
    else [this.base, this.fields] = [row, row.fields];
  }

  /** Each field that was changed elsewhere, with its value before, theirs and mine. */
  get changesElsewhere() {
    const versions = [this.base.fields, this.incoming?.fields ?? this.base.fields, this.fields];
    const changed = namesIn(...versions).filter((name) => !same(versions[0][name], versions[1][name]));
    return changed.map((name) => ({ name, values: versions.map((fields) => fields[name]) }));
  }

  keepChanges() {
    const row = this.incoming ?? this.base;
    [this.fields, this.base, this.incoming] = [merge(this.base.fields, this.fields, row.fields), row, undefined];
  }

  dropChanges() {
    this.fields = this.base.fields;
    this.keepChanges();
  }
}
