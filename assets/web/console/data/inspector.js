// One row: its form, its faults as they arise, and saving it.

import { fill, h } from "../../shell/dom.js";
import { attempt, toast } from "../../shell/widgets.js";
import { call } from "../api.js";
import { button, counted, notice, placedFault, spoken, table as grid, withCode } from "../parts.js";
import { offerCopy, offerRemoval } from "./dialogs.js";
import { Draft, same } from "./draft.js";
import { rowForm, showFaults } from "./form.js";
import { levelPlots } from "./plot.js";
import { previewOf } from "./previews.js";
import { helpOf } from "./schema.js";
import { addressOf, drafts, isIn, known, labelOf, loadTables, references } from "./tables.js";

/**
 * @import { Fault } from "../parts.js"
 * @import { Preview } from "./previews.js"
 * @import { Table } from "./tables.js"
 * @typedef {{ ok: boolean, id?: string, unseen?: boolean, faults?: Fault[] }} Verdict
 */

/** The pause in typing after which a change is checked. */
const CHECK_DELAY_MS = 250;

export class Inspector {
  #heading = h("div");
  #state = h("span", { class: "muted state" });
  #save = h("button", { class: "button primary" }, "Save");
  #revert = button("Revert", () => this.#dropChanges());
  #copy = button("Copy", () => this.#draft && offerCopy(this.#table, this.#draft));
  #delete = button("Delete", () => this.#draft && offerRemoval(this.#table, this.#draft, () => this.#leave()));
  #notices = h("div", { class: "stack" });
  #form = h("fieldset", { class: "panel" });
  #plots = h("aside", { class: "panel plots" });
  element = h(
    "form",
    {
      class: "inspector stack",
      hidden: true,
      onsubmit: (event) => (event.preventDefault(), attempt(() => this.#submit())),
    },
    h("div", { class: "heading" }, this.#heading, this.#state, this.#delete, this.#copy, this.#revert, this.#save),
    this.#notices,
    h("div", { class: "beside" }, this.#form, this.#plots),
  );
  /** @type {Table} */
  #table;
  /** @type {string} */
  #id;
  /** @type {() => void} */
  #changed;
  /** The row's dotted path in its file. */
  #path = "";
  /** Why the row cannot be read: no faults if it is gone. @type {Fault[] | undefined} */
  #unreadable;
  /** Of the changes. Undefined until the server has checked the latest. @type {Verdict | undefined} */
  #verdict;
  /** The faults of the last check stay in view while the next is under way. @type {Fault[]} */
  #faults = [];
  /** @type {Preview | undefined} */
  #preview;
  #checkTimer = 0;
  #drawnReferences = "";
  /** Calls go one by one, so that no answer overtakes another. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Table} table @param {string} id @param {() => void} changed Called when the list may be out of date. */
  constructor(table, id, changed) {
    [this.#table, this.#id, this.#changed] = [table, id, changed];
    this.address = addressOf(table, id);
    this.#preview = previewOf(table.name, id);
    if (this.#preview) fill(this.#plots, this.#preview.element);
  }

  get #draft() {
    return drafts.get(this.address);
  }

  /** @param {() => Promise<unknown>} work */
  #inTurn(work) {
    return (this.#queue = this.#queue.then(work, work));
  }

  /** Catches up with the row's file. */
  refresh() {
    return this.#inTurn(() => this.#read().then(() => this.#check()));
  }

  async #read() {
    const { row, path, faults } = await call("data/row", { table: this.#table.name, id: this.#id });
    const [draft, shown] = [this.#draft, this.#draft?.fields];
    this.#path = path ?? "";
    if (draft?.newId === undefined) {
      this.#unreadable = row ? undefined : faults;
      if (row && draft) draft.follow(row);
      else if (row) drafts.set(this.address, new Draft(row));
    }
    // Drawing it again would cost the user their place in a field.
    const offered = JSON.stringify(known.tables.map(({ name }) => references(name)));
    if (!same(shown, this.#draft?.fields) || offered !== this.#drawnReferences) this.#drawForm();
    this.#drawnReferences = offered;
    this.#draw();
  }

  async #check() {
    const [draft, fields] = [this.#draft, this.#draft?.fields];
    if (!draft?.isChanged || draft.incoming || this.#unreadable) return;
    const verdict = await call("data/check", { table: this.#table.name, edit: draft.edit });
    if (draft.fields !== fields) return;
    [this.#verdict, this.#faults] = [verdict, verdict.faults ?? []];
    this.#draw();
  }

  #submit() {
    return this.#inTurn(async () => {
      const [draft, fields] = [this.#draft, this.#draft?.fields];
      if (!draft?.isChanged || draft.incoming || !fields) return;
      /** @type {Verdict} */
      const verdict = await call("data/save", { table: this.#table.name, edit: draft.edit });
      [this.#verdict, this.#faults] = [verdict, verdict.faults ?? []];
      if (verdict.ok) {
        const isNew = draft.newId !== undefined;
        toast(`Saved ${this.#file(draft)}.`);
        // What was typed during the save stays a change.
        [draft.base, draft.newId] = [{ ...draft.base, fields }, undefined];
        if (isNew) await loadTables();
        if (verdict.id !== this.#id) return this.#leave(addressOf(this.#table, verdict.id ?? ""));
      }
      await this.#read();
      this.element.querySelector(".fault")?.scrollIntoView({ block: "center" });
    });
  }

  #edited() {
    this.#verdict = undefined;
    clearTimeout(this.#checkTimer);
    this.#checkTimer = setTimeout(() => attempt(() => this.#inTurn(() => this.#check())), CHECK_DELAY_MS);
    this.#draw();
  }

  #dropChanges() {
    if (this.#draft?.newId !== undefined) return this.#leave();
    this.#draft?.dropChanges();
    this.#faults = [];
    this.#drawForm();
    return this.#draw();
  }

  #leave(address = "#/data") {
    drafts.delete(this.address);
    location.hash = address;
  }

  /** @param {Draft} draft */
  #file({ base, newId }) {
    return newId !== undefined && this.#table.layout.kind === "folder"
      ? `${this.#table.place}${newId}.toml`
      : base.file;
  }

  #drawForm() {
    const [draft, focused] = [this.#draft, document.activeElement?.getAttribute("aria-label")];
    if (!draft) return;
    const redraw = () => (this.#drawForm(), this.#draw());
    const set = (/** @type {Record<string, any>} */ fields) => ((draft.fields = fields), this.#edited());
    fill(this.#form, rowForm({ root: this.#table.schema, references, redraw }, draft.fields, set));
    const again = focused && this.#form.querySelector(`[aria-label="${CSS.escape(focused)}"]`);
    if (again instanceof HTMLElement) again.focus();
  }

  #draw() {
    const [draft, table] = [this.#draft, this.#table];
    const isLocked = !draft || this.#unreadable !== undefined || known.status?.folder === null;
    const [isChanged, isNew] = [draft?.isChanged ?? false, draft?.newId !== undefined];
    const file = draft ? this.#file(draft) : table.place;
    const about = h("p", { class: "muted" }, h("code", {}, file), " ", ...withCode(helpOf(table.schema)));
    fill(this.#heading, h("h2", {}, labelOf(table, { id: this.#id, fields: draft?.fields ?? {} })), about);

    const saved = known.status?.faults.filter((fault) => isIn(fault, file)) ?? [];
    const prefix = this.#path && `${this.#path}.`;
    const fieldOf = (/** @type {Fault} */ fault) =>
      isIn(fault, file) && fault.field?.startsWith(prefix) ? fault.field.slice(prefix.length) : "";
    const others = showFaults(
      this.#form,
      (isChanged ? this.#faults : saved).map((fault) => [fieldOf(fault), fault]),
    );
    fill(
      this.#notices,
      this.#unreadable &&
        notice(
          "bad",
          this.#unreadable.length > 0 ? "Mend its file in a text editor, or roll back" : "This row does not exist",
        ),
      draft?.incoming && this.#conflict(draft),
      isChanged &&
        others.length > 0 &&
        notice("bad", "These faults keep it from being saved", ...others.map((fault) => placedFault(fault))),
    );
    if (draft && this.#preview) this.#preview.show(draft.fields);
    else if (!this.#preview) fill(this.#plots, ...(draft ? levelPlots(table, draft) : []));

    const checked = this.#faults.length > 0 ? counted(this.#faults.length, "fault") : "Valid, not saved";
    this.#state.textContent = !isChanged ? "" : this.#verdict && !this.#verdict.unseen ? checked : "Not saved";
    this.#save.disabled = isLocked || !isChanged || draft?.incoming !== undefined;
    this.#revert.disabled = !isChanged;
    this.#copy.hidden = this.#delete.hidden = isLocked || isNew || table.layout.kind === "single";
    [this.#form.disabled, this.#form.hidden, this.element.hidden] = [isLocked, !draft, false];
    this.#changed();
  }

  /** @param {Draft} draft */
  #conflict(draft) {
    const shown = (/** @type {unknown} */ value) => h("code", {}, JSON.stringify(value) ?? "not set");
    const rows = draft.changesElsewhere.map(({ name, values }) => [spoken(name), ...values.map(shown)]);
    const keep = () => (draft.keepChanges(), this.#drawForm(), this.#edited());
    return notice(
      "warn",
      "This was changed elsewhere while you edited it",
      grid(["Field", "Before", "In the file now", "Yours"], rows),
      h(
        "div",
        { class: "row" },
        button("Put my changes on top", keep),
        button("Drop my changes", () => this.#dropChanges()),
      ),
    );
  }
}
