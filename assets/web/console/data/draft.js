// A row as the user has changed it, beside the row as its file last had it.

import { merge, namesIn, same } from "./merge.js";

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {{ id: string, file: string, hash: string, fields: Fields }} Row
 */

export class Draft {
  /** The row as its file has it now, while the user has still to look at how that differs. @type {Row | undefined} */
  incoming;

  /**
   * @param {Row} base
   * @param {string} [newId] For a row that is still to be added, as a copy of `base`.
   * @param {string[]} [names] All that its table's rows may have, so that a copy gets none that `base` gains later.
   */
  constructor(base, newId, names = []) {
    this.names = names;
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
    if (newId !== undefined)
      return { action: "add", id: newId, template: base.id, fields: patch([...this.names, ...names]) };
    const changed = names.filter((name) => !same(base.fields[name], fields[name]));
    return { action: "set", id: base.id, seen: base.hash, fields: patch(changed) };
  }

  /** Takes the row as its file has it now, unless that would mix it unseen with the user's changes. @param {Row} row */
  follow(row) {
    this.incoming = undefined;
    // A copy that is in the file has been saved, though the answer was lost.
    if (this.newId !== undefined) return void (same(row.fields, this.fields) && this.saved(row));
    if (same(row.fields, this.base.fields) || same(row.fields, this.fields)) this.base = row;
    else if (this.isChanged) this.incoming = row;
    else [this.base, this.fields] = [row, row.fields];
  }

  /** What was typed since `row` was sent stays a change. @param {Row} row */
  saved(row) {
    [this.base, this.newId] = [row, undefined];
  }

  get changesElsewhere() {
    /** @type {import("./merge.js").Change[]} */
    const changes = [];
    merge(this.base.fields, this.fields, (this.incoming ?? this.base).fields, (change) => changes.push(change));
    return changes;
  }

  keepChanges() {
    const row = this.incoming ?? this.base;
    [this.fields, this.base, this.incoming] = [merge(this.base.fields, this.fields, row.fields), row, undefined];
  }

  dropChanges() {
    const row = this.incoming ?? this.base;
    [this.fields, this.base, this.incoming] = [row.fields, row, undefined];
  }
}
