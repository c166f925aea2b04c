// The tables and their rows as the folder last had them, and the changes that are not saved yet.

import { call } from "../api.js";
import { spoken } from "../parts.js";

/**
 * @import { Draft } from "./draft.js"
 * @import { Status } from "../status.js"
 * @typedef {{ name: string, place: string, layout: { kind: string }, schema: any, keys: string[] }} Table
 * @typedef {{ id: string, file: string, fields: Record<string, any> }} Brief A row's labels and plain numbers.
 */

export const known = {
  /** @type {Table[]} */
  tables: [],
  /** By table. @type {Record<string, Brief[]>} */
  rows: {},
  /** @type {Status | undefined} */
  status: undefined,
};

/** By their rows' addresses. They outlast a visit to another row or screen. @type {Map<string, Draft>} */
export const drafts = new Map();

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.isChanged)) event.preventDefault();
});

export async function loadTables() {
  const [{ tables }, rows] = await Promise.all([call("data/tables"), call("data/rows")]);
  Object.assign(known, { tables, rows });
}

/** @param {Table} table @param {string} id */
export const addressOf = (table, id) => `#/data/${encodeURIComponent(table.name)}/${encodeURIComponent(id)}`;

/** Without its category. @param {Table} table */
export const titleOf = (table) => spoken(table.name.split("/").at(-1) ?? "");

/** @param {Table} table @param {{ id: string, fields: Record<string, any> }} row */
export const labelOf = (table, { id, fields }) => `${fields.name || fields.title || id || spoken(table.name)}`;

/** A fault names its file from the data folder or from above it. @param {{ file: string }} fault @param {string} file */
export const isIn = (fault, file) => `/${fault.file.replaceAll("\\", "/")}`.endsWith(`/${file}`);

/** @param {string} name */
export function references(name) {
  const table = known.tables.find((each) => each.name === name);
  return table ? known.rows[name].map((row) => [row.id, labelOf(table, row)]) : [];
}
