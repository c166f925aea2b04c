// Every table's rows, by category, with a search.

import { fill, h } from "../../shell/dom.js";
import { spoken } from "../parts.js";
import { addressOf, drafts, isAbout, known, labelOf, titleOf } from "./tables.js";

/** @import { Brief, Table } from "./tables.js" */

/** For each table. The search finds the rest. */
const ROWS_SHOWN_MAX = 300;
/** A longer table starts folded. */
const ROWS_UNFOLDED_MAX = 12;

/** Without case or accents. @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export class RowList {
  #search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: () => this.draw() });
  #groups = h("div");
  /** The tables that the user has folded or unfolded. @type {Map<string, boolean>} */
  #unfolded = new Map();
  element = h("nav", { class: "side", "aria-label": "Rows" }, this.#search, this.#groups);
  /** The address of the row in the inspector. */
  current = "";

  draw() {
    /** @type {Map<string, HTMLElement[]>} */
    const categories = new Map();
    for (const table of known.tables) {
      const [[category], shown] = [table.name.split(/[/.]/), this.#table(table)];
      if (shown) categories.set(category, [...(categories.get(category) ?? []), shown]);
    }
    const groups = [...categories].flatMap(([category, tables]) => [h("h3", {}, spoken(category)), ...tables]);
    fill(this.#groups, ...groups, groups.length === 0 && h("p", { class: "muted" }, "Nothing has that name."));
  }

  revealCurrent() {
    this.#groups.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Table} table */
  #table(table) {
    const words = plain(this.#search.value).split(" ").filter(Boolean);
    const fits = (/** @type {Brief} */ row) => {
      const text = plain(`${table.name} ${row.id} ${labelOf(table, row)} ${row.fields.code ?? ""}`);
      return words.every((word) => text.includes(word));
    };
    // Copies, and rows that were deleted while they were being edited.
    const added = [...drafts].flatMap(([address, { base, newId, fields, isChanged }]) => {
      const id = newId ?? base.id;
      const isUnlisted =
        isChanged && address === addressOf(table, id) && !known.rows[table.name].some((row) => row.id === id);
      return isUnlisted ? [{ id, file: "", fields }] : [];
    });
    const rows = [...added, ...known.rows[table.name]].filter(fits);
    if (rows.length === 0) return undefined;
    if (table.layout.kind === "single") return this.#entry(table, rows[0], titleOf(table));
    const entries = rows.slice(0, ROWS_SHOWN_MAX).map((row) => this.#entry(table, row, labelOf(table, row)));
    const byDefault = rows.length <= ROWS_UNFOLDED_MAX || this.current.startsWith(addressOf(table, ""));
    const open = words.length > 0 || (this.#unfolded.get(table.name) ?? byDefault);
    const toggle = () => this.#unfolded.set(table.name, !details.open);
    /** @type {HTMLDetailsElement} */
    const details = h(
      "details",
      { open },
      h(
        "summary",
        { class: "entry", onclick: toggle },
        h("span", {}, titleOf(table)),
        h("small", {}, `${rows.length}`),
      ),
      ...entries,
      rows.length > entries.length &&
        h("p", { class: "muted" }, `Search for the other ${rows.length - entries.length}.`),
    );
    return details;
  }

  /** @param {Table} table @param {Brief} row @param {string} label */
  #entry(table, row, label) {
    const href = addressOf(table, row.id);
    return h(
      "a",
      { class: "entry", href, "aria-current": href === this.current && "true" },
      h("span", {}, label),
      drafts.get(href)?.isChanged && h("i", { class: "dot warn", title: "Not saved" }),
      known.status?.faults.some((fault) => isAbout(fault, table, row)) &&
        h("i", { class: "dot bad", title: "Has a fault" }),
    );
  }
}
