// Adding and removing rows.

import { h } from "../../shell/dom.js";
import { actionButton, field, form, openDialog } from "../../shell/widgets.js";
import { Refusal } from "../../net/protocol.js";
import { call } from "../api.js";
import { notice, placedFault } from "../parts.js";
import { Draft } from "./draft.js";
import { addressOf, drafts, known, labelOf } from "./tables.js";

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

/**
 * The copy is a draft, so that whatever must differ can be changed before it is saved.
 * @param {Table} table @param {Draft} original
 */
export function offerCopy(table, original) {
  const [rows, label] = [known.rows[table.name], ["name", "title"].find((name) => name in original.fields)];
  const idField = field(table.layout.kind === "folder" ? "File name" : "Key", {
    name: "id",
    pattern: "[a-z0-9_\\-]+",
    maxlength: `${ID_CHARS_MAX}`,
    title: "Lower-case letters, digits, - and _",
  });
  const suggest = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    idField.querySelector("input")?.setAttribute("value", idFrom(target.value));
  const copy = (/** @type {Record<string, string>} */ { name, id = `new-${drafts.size}` }) => {
    const isTaken = rows.some((row) => row.id === id) || drafts.get(addressOf(table, id))?.isChanged;
    if (isTaken) throw new Refusal("taken", `${id} exists already.`);
    const draft = new Draft(original.base, id);
    draft.fields = { ...original.fields, ...(label && { [label]: name }) };
    const codes = rows.map((row) => row.fields.code).filter(Number.isInteger);
    if (codes.length > 0) draft.fields.code = Math.max(...codes) + 1;
    drafts.set(addressOf(table, id), draft);
    dialog.close();
    location.hash = addressOf(table, id);
  };
  const nameField = label && field("Name", { name: "name", autofocus: true, oninput: suggest });
  const dialog = openDialog(
    `Copy ${labelOf(table, original.base)}`,
    form("Make the copy", copy, nameField, table.layout.kind !== "list" && idField),
  );
}

/** @param {Table} table @param {Draft} draft @param {() => unknown} removed */
export function offerRemoval(table, { base }, removed) {
  const problem = h("div", { class: "scrolling" });
  const remove = async () => {
    const edit = { action: "remove", id: base.id, seen: base.hash };
    /** @type {{ ok: boolean, unseen: boolean, faults: Fault[] }} */
    const { ok, unseen, faults } = await call("data/save", { table: table.name, edit });
    if (ok) return (dialog.close(), removed());
    const why = unseen ? "It has changed meanwhile, so look at it again" : "The data would have faults without it";
    return problem.replaceChildren(notice("bad", why, ...faults.map((fault) => placedFault(fault))));
  };
  const dialog = openDialog(
    `Delete ${labelOf(table, base)}`,
    h("p", { class: "muted" }, `This changes ${base.file}. Rolling back to a past version undoes it.`),
    problem,
    actionButton("Delete it", remove, "primary"),
  );
}
