// One row: its form, its faults as they arise, and saving it.

import { fill, h } from "../../shell/dom.js";
import { attempt, toast } from "../../shell/widgets.js";
import { call } from "../api.js";
import { ask, button, counted, notice, withCode } from "../parts.js";
import { conflictNotice } from "./conflict.js";
import { offerCopy, offerRemoval } from "./dialogs.js";
import { Draft } from "./draft.js";
import { rowForm, showFaults } from "./form.js";
import { same } from "./merge.js";
import { levelPlots } from "./plot.js";
import { previewOf } from "./previews.js";
import { helpOf } from "./schema.js";
import { addressOf, drafts, isAbout, known, labelOf, linkedFault, loadTables, prefixOf, references } from "./tables.js";

/**
 * @import { Fault } from "../parts.js"
 * @import { Preview } from "./previews.js"
 * @import { Table } from "./tables.js"
 * @typedef {{ ok: boolean, id?: string, unseen?: boolean, faults?: Fault[] }} Verdict
 */

/** The pause in typing after which a change is checked. */
const CHECK_DELAY_MS = 250;
/** Of one save, while others keep changing the rest of its file. */
const TRIES_MAX = 3;

export class Inspector {
  #heading = h("div");
  #state = h("span", { class: "muted state" });
  #save = h("button", { class: "button primary" }, "Save");
  #revert = button("Revert", () => this.#offerRevert());
  #copy = button("Copy", () => this.#draft && offerCopy(this.#table, this.#draft));
  #delete = button("Delete", () => this.#draft && offerRemoval(this.#table, this.#draft, () => this.#removed()));
  #notices = h("div", { class: "stack" });
  #form = h("fieldset", { class: "panel" });
  #plots = h("aside", { class: "panel plots" });
  element = h(
    "form",
    {
      class: "inspector stack",
      hidden: true,
      onsubmit: (event) => (event.preventDefault(), attempt(() => this.#inTurn(() => this.#submit()))),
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
  #isSaving = false;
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
    const { row, faults } = await call("data/row", { table: this.#table.name, id: this.#id });
    const [draft, shown] = [this.#draft, this.#draft?.fields];
    this.#unreadable = row || draft?.newId !== undefined ? undefined : faults;
    if (row && draft) draft.follow(row);
    else if (row) drafts.set(this.address, new Draft(row));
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

  /** @returns {Promise<unknown>} */
  async #submit(tries = TRIES_MAX) {
    const [draft, fields] = [this.#draft, this.#draft?.fields];
    if (!draft?.isChanged || draft.incoming || this.#unreadable || !fields) return undefined;
    if (tries === 0) return toast("Not saved, because its file keeps changing. Try again.", "error");
    this.#showSaving(true);
    /** @type {Verdict} */
    const verdict = await call("data/save", { table: this.#table.name, edit: draft.edit }).finally(() =>
      this.#showSaving(false),
    );
    [this.#verdict, this.#faults] = [verdict, verdict.faults ?? []];
    if (verdict.ok) {
      const [isNew, id, file] = [draft.newId !== undefined, verdict.id ?? "", this.#file(draft)];
      toast(`Saved ${file}.`);
      draft.saved({ id, file, hash: "", fields });
      if (isNew) await loadTables();
      if (id !== this.#id) return this.#leave(id);
    }
    await this.#read();
    if (verdict.unseen) return this.#submit(tries - 1);
    return this.element.querySelector(".fault")?.scrollIntoView({ block: "center" });
  }

  /** @param {boolean} isSaving */
  #showSaving(isSaving) {
    this.#isSaving = isSaving;
    this.#draw();
  }

  #edited() {
    this.#verdict = undefined;
    clearTimeout(this.#checkTimer);
    this.#checkTimer = setTimeout(() => attempt(() => this.#inTurn(() => this.#check())), CHECK_DELAY_MS);
    this.#draw();
  }

  #offerRevert() {
    const about =
      this.#draft?.newId === undefined ? "The row will be as in its file." : "This row has never been saved.";
    ask({ title: "Drop your changes", submit: "Drop them", about, grave: true }, async () => void this.#dropChanges());
  }

  /** For a row that was deleted while it was being edited. @param {Draft} draft */
  #addAgain(draft) {
    [draft.newId, draft.incoming, this.#unreadable] = [this.#id, undefined, undefined];
    this.#edited();
  }

  #dropChanges() {
    if (this.#draft?.newId !== undefined) return this.#leave(this.#draft.base.id);
    this.#draft?.dropChanges();
    this.#faults = [];
    this.#drawForm();
    return this.#draw();
  }

  async #removed() {
    drafts.delete(this.address);
    await loadTables();
    this.#leave();
  }

  /** Goes to this row of the table, or else to its first, unless the user has gone elsewhere. @param {string} [id] */
  #leave(id) {
    drafts.delete(this.address);
    const rows = known.rows[this.#table.name];
    const row = rows.find((each) => each.id === id) ?? rows[0];
    if (!this.element.isConnected) return;
    location.replace(row ? addressOf(this.#table, row.id) : "#/data");
    // In a list, the next row has taken this one's address.
    if (location.hash === this.address) attempt(() => this.refresh());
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
    const about = h(
      "p",
      { class: "muted" },
      h("code", {}, file),
      " ",
      h("span", {}, ...withCode(helpOf(table.schema))),
    );
    fill(this.#heading, h("h2", {}, labelOf(table, { id: this.#id, fields: draft?.fields ?? {} })), about);

    // A list's new row will be its last.
    const id = isNew && table.layout.kind === "list" ? `${known.rows[table.name].length}` : this.#id;
    const isOwn = (/** @type {Fault} */ fault) => isAbout(fault, table, { id: id, file });
    const fieldOf = (/** @type {Fault} */ fault) =>
      (isOwn(fault) && fault.field?.slice(prefixOf(table, id).length)) || "";
    const others = showFaults(
      this.#form,
      (isChanged ? this.#faults : (known.status?.faults ?? [])).map((fault) => [fieldOf(fault), fault]),
    );
    const keep = () => (draft?.keepChanges(), this.#drawForm(), this.#edited());
    fill(
      this.#notices,
      this.#unreadable && this.#absence(this.#unreadable),
      !this.#unreadable && draft?.incoming && conflictNotice(draft.changesElsewhere, keep, () => this.#dropChanges()),
      isChanged &&
        others.length > 0 &&
        notice("bad", "These faults keep it from being saved", ...others.map(linkedFault)),
    );
    if (draft && this.#preview) this.#preview.show(draft.fields);
    else if (!this.#preview) fill(this.#plots, ...(draft ? levelPlots(table, draft) : []));

    this.#state.textContent = isChanged ? this.#stateText() : "";
    this.#save.disabled = isLocked || !isChanged || draft?.incoming !== undefined;
    this.#revert.disabled = !isChanged || this.#isSaving;
    this.#copy.hidden = isLocked || table.layout.kind === "single";
    this.#delete.hidden = this.#copy.hidden || isNew;
    [this.#form.disabled, this.#form.hidden, this.element.hidden] = [isLocked, !draft, false];
    this.#changed();
  }

  /** It stays in view, so it also says why Save is off. */
  #stateText() {
    if (this.#isSaving) return "Saving…";
    if (this.#draft?.incoming) return "Changed elsewhere: see the top";
    if (this.#unreadable || !this.#verdict || this.#verdict.unseen) return "Not saved";
    return this.#faults.length > 0 ? counted(this.#faults.length, "fault") : "Valid, not saved";
  }

  /** @param {Fault[]} faults */
  #absence(faults) {
    const draft = this.#draft;
    if (faults.length > 0)
      return notice("bad", "This cannot be edited until the faults above are mended in a text editor, or rolled back");
    if (!draft) return notice("bad", "This row does not exist");
    const again = button(draft.isChanged ? "Add it again with my changes" : "Add it again", () =>
      this.#addAgain(draft),
    );
    return notice(
      "warn",
      "This row has been deleted elsewhere",
      this.#table.layout.kind !== "single" && h("div", {}, again),
    );
  }
}
