// The tables and their rows as the folder last had them, and the changes that are not saved yet.

import { call } from "../api.js";
import { placedFault, spoken } from "../parts.js";

/**
 * @import { Draft } from "./draft.js"
 * @import { Fault } from "../parts.js"
 * @import { Status } from "../status.js"
 * @typedef {{ name: string, place: string, layout: { kind: string, field?: string | null }, schema: any, keys: string[] }} Table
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

export const unsavedRows = () => [...drafts.values()].filter((draft) => draft.isChanged).length;

addEventListener("beforeunload", (event) => {
  if (unsavedRows() > 0) event.preventDefault();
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

/** A row's dotted path in its file, with a dot at its end unless it is the whole file. @param {Table} table @param {string} id */
export const prefixOf = ({ layout: { kind, field } }, id) =>
  ["single", "folder"].includes(kind) ? "" : `${field ? `${field}.` : ""}${id}.`;

/** Whether a fault is in a row, as far as it tells. @param {Fault} fault @param {Table} table @param {{ id: string, file: string }} row */
export const isAbout = (fault, table, { id, file }) =>
  isIn(fault, file) && (fault.field === null || `${fault.field}.`.startsWith(prefixOf(table, id)));

/** With a link to the innermost row that it is about. @param {Fault} fault */
export function linkedFault(fault) {
  const rowIn = (/** @type {Table} */ table) => known.rows[table.name].find((row) => isAbout(fault, table, row));
  const table = fault.field === null ? known.tables.find(rowIn) : known.tables.findLast(rowIn);
  const row = table && rowIn(table);
  // A fault of a whole file is about no one of its rows.
  const isOnly = fault.field !== null || (table && prefixOf(table, "") === "");
  return placedFault(fault, row && isOnly ? { href: addressOf(table, row.id), label: labelOf(table, row) } : undefined);
}

/** @param {string} name */
export function references(name) {
  const table = known.tables.find((each) => each.name === name);
  return table ? known.rows[name].map((row) => [row.id, labelOf(table, row)]) : [];
}
