// Adding and removing rows.

import { h } from "../../shell/dom.js";
import { field, form, openDialog, toast } from "../../shell/widgets.js";
import { Refusal } from "../../net/protocol.js";
import { call } from "../api.js";
import { notice } from "../parts.js";
import { Draft } from "./draft.js";
import { same } from "./merge.js";
import { resolve } from "./schema.js";
import { addressOf, drafts, known, labelOf, linkedFault } from "./tables.js";

/**
 * @import { Fault } from "../parts.js"
 * @import { Table } from "./tables.js"
 */

const ID_CHARS_MAX = 32;

/** @param {string} name */
const idFrom = (name) =>
  (
    name
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  )
    .join("-")
    .slice(0, ID_CHARS_MAX);

/** One that no row has or has had, and no unsaved copy either. Null for a table without codes. @param {Table} table */
async function nextCode(table) {
  const { code } = await call("data/next_code", { table: table.name });
  const unsaved = [...drafts].filter(([address]) => address.startsWith(addressOf(table, "")));
  return code && Math.max(code, ...unsaved.map(([, { fields }]) => fields.code + 1).filter(Number.isInteger));
}

/**
 * The copy is a draft, so that whatever must differ can be changed before it is saved.
 * @param {Table} table @param {Draft} original
 */
export function offerCopy(table, original) {
  const label = ["name", "title"].find((name) => name in original.fields);
  const idField = field(table.layout.kind === "folder" ? "File name" : "Key", {
    name: "id",
    pattern: "[a-z0-9_\\-]+",
    maxlength: `${ID_CHARS_MAX}`,
    title: "Lower-case letters, digits, - and _",
  });
  const suggest = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    idField.querySelector("input")?.setAttribute("value", idFrom(target.value));
  const copy = async (/** @type {Record<string, string>} */ { name, id = `new-${Date.now()}` }) => {
    const code = await nextCode(table);
    if (!dialog.open) return;
    const isTaken = known.rows[table.name].some((row) => row.id === id) || drafts.get(addressOf(table, id))?.isChanged;
    if (isTaken) throw new Refusal("taken", `${id} exists already.`);
    const draft = new Draft(original.base, id, Object.keys(resolve(table.schema, table.schema).properties));
    draft.fields = { ...original.fields, ...(label && { [label]: name }), ...(code && { code }) };
    drafts.set(addressOf(table, id), draft);
    dialog.close();
    location.hash = addressOf(table, id);
  };
  const nameField = label && field("Name", { name: "name", autofocus: true, oninput: suggest });
  const dialog = openDialog(
    `Copy ${labelOf(table, { id: original.newId ?? original.base.id, fields: original.fields })}`,
    form("Make the copy", copy, nameField, table.layout.kind !== "list" && idField),
  );
}

/** @param {Table} table @param {Draft} draft @param {() => unknown} removed */
export function offerRemoval(table, { base }, removed) {
  const problem = h("div", {
    class: "scrolling stack",
    onclick: ({ target }) => target.closest("a[href]") && dialog.close(),
  });
  const refuse = (/** @type {string} */ why, /** @type {Fault[]} */ faults) =>
    problem.replaceChildren(notice("bad", why, ...faults.map(linkedFault)));
  const done = () => (dialog.close(), toast(`Deleted ${labelOf(table, base)}.`), removed());
  const remove = async () => {
    // The hash is its file's, which other rows change too. And the answer to an earlier try may have been lost.
    const { row, faults: unreadable } = await call("data/row", { table: table.name, id: base.id });
    if (!row) return unreadable.length > 0 ? refuse("Mend these faults first", unreadable) : done();
    if (!same(row.fields, base.fields))
      return refuse("It has changed meanwhile, so close this and look at it again", []);
    const edit = { action: "remove", id: base.id, seen: row.hash };
    /** @type {{ ok: boolean, unseen: boolean, faults: Fault[] }} */
    const { ok, unseen, faults } = await call("data/save", { table: table.name, edit });
    if (ok) return done();
    return refuse(
      unseen ? "Its file has just changed, so try again" : "It cannot be deleted until these are changed",
      faults,
    );
  };
  const dialog = openDialog(
    `Delete ${labelOf(table, base)}`,
    form(
      "Delete it",
      remove,
      h("p", { class: "muted" }, `This changes ${base.file}. Rolling back to a past version undoes it.`),
      problem,
    ),
  );
  dialog.classList.add("asking", "grave");
}
