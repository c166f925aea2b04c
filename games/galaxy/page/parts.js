// What the galaxy's screens are built from.

import { h } from "../../shell/dom.js";
import { actionButton, field, form, openDialog } from "../../shell/widgets.js";
import { count } from "./words.js";

/** @import { Child } from "../../shell/dom.js" */
/** @import { Scope } from "./scope.js" */
/** @import { Mode } from "./types.js" */
/** @import { Universe } from "./universe.js" */
/** @typedef {(universe: Universe, scope: Scope) => HTMLElement} View */

const AMOUNT_MAX = 1_000_000;

/** @param {string} title @param {Child[]} content */
export const card = (title, ...content) =>
  h("section", { class: "panel stack", "aria-label": title }, h("h3", {}, title), ...content);

export const scrollToTop = () => document.querySelector(".galaxy .screen")?.scrollTo(0, 0);

/** @param {Child[]} content */
export const note = (...content) => h("p", { class: "muted" }, ...content);

/** Side by side where there is room. @param {Child[][]} each */
export const columns = (...each) =>
  h("div", { class: "columns" }, ...each.map((cards) => h("div", { class: "stack" }, ...cards)));

/** @param {Child[]} content */
export const fields = (...content) => h("div", { class: "fields" }, ...content);

/** @param {string} label @param {Child[]} value */
export const figure = (label, ...value) => h("div", { class: "figure" }, h("small", {}, label), ...value);

/** A line of a list. @param {Child} title @param {Child[]} details @param {Child[]} actions */
export const entry = (title, details, ...actions) =>
  h("li", {}, h("div", {}, h("b", {}, title), ...details.map((it) => it && h("small", {}, it))), ...actions);

/** @param {string} empty What it says while it has no lines. */
export const list = (empty) => h("ul", { class: "list", "data-empty": empty });

/** @param {Child[]} cells */
export const line = (...cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));

/** @param {string[]} headings @param {Element} body */
export const table = (headings, body) =>
  h("table", { class: "table" }, h("thead", {}, h("tr", {}, ...headings.map((it) => h("th", {}, it)))), body);

/** @param {string} label @param {string} name @param {number} value */
export const amountField = (label, name, value, min = 1, max = AMOUNT_MAX) =>
  field(label, { name, type: "number", min: `${min}`, max: `${max}`, value: `${value}` });

/** @param {Child} label @param {() => unknown} onclick */
export const button = (label, onclick, classes = "") =>
  h("button", { type: "button", class: `button ${classes}`, onclick }, label);

/**
 * A labelled list of options that may change. It keeps its choice for as long as that is among them.
 * @param {Scope} scope @param {string} label @param {string} name
 * @param {() => [value: number, text: string][]} options @param {number} [first]
 */
export function picker(scope, label, name, options, first) {
  const select = h("select", { name, required: true, "aria-label": label });
  /** @param {[number, string][]} all */
  const render = (all) => {
    const chosen = select.value || `${first}`;
    return all.map(([value, text]) => h("option", { value: `${value}`, selected: `${value}` === chosen }, text));
  };
  scope.part(options, render, select);
  return { select, element: h("label", { class: "labelled" }, label, select) };
}

/** Chooses the star that a screen is about. @param {Universe} universe @param {Scope} scope @param {string} label @param {number} star @param {() => [number, string][]} options */
export function placePicker(universe, scope, label, star, options) {
  const { select, element } = picker(scope, label, "star", options, star);
  select.addEventListener("change", () => (universe.chosen = Number(select.value)));
  return element;
}

/** A form whose fields are all numbers. @template Values @param {string} label @param {(values: Values) => unknown} submit @param {Child[]} content */
export function numberForm(label, submit, ...content) {
  const numbers = (/** @type {Record<string, string>} */ values) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
  return form(label, (values) => submit(/** @type {Values} */ (numbers(values))), ...content);
}

/**
 * A line for each unit of a kind.
 * @template {keyof Mode["rows"]} Kind
 * @param {Universe} universe @param {Scope} scope @param {Kind} kind @param {string} empty
 * @param {(row: () => Mode["rows"][Kind], unit: number, scope: Scope) => Child} render
 * @param {(row: Mode["rows"][Kind]) => unknown} [wanted]
 */
export const unitList = (universe, scope, kind, empty, render, wanted) =>
  scope.part(
    () => universe.units(kind, wanted),
    (units, inner) => units.map((unit) => render(() => universe.row(kind, unit), unit, inner)),
    list(empty),
  );

/** It goes when what it is about does. @param {Scope} scope @param {string} title @param {Child[]} content */
export function scopedDialog(scope, title, ...content) {
  const dialog = openDialog(title, ...content);
  dialog.classList.add("galaxy-dialog");
  scope.signal.addEventListener("abort", () => dialog.close());
  return dialog;
}

/** @param {Universe} universe @param {number} unit */
export const cancelButton = (universe, unit) => actionButton("Cancel", () => universe.room.request("cancel", { unit }));

/** @param {Universe} universe @param {Scope} scope @param {() => Map<number, number>} stock */
export function goodsGrid(universe, scope, stock) {
  /** @type {(goods: readonly number[], inner: Scope) => Child[]} */
  const render = (goods, inner) =>
    goods.length === 0
      ? [note("Empty.")]
      : goods.map((good) =>
          figure(
            universe.goodName(good),
            inner.text(() => count(stock().get(good))),
          ),
        );
  return scope.part(() => [...stock().keys()], render, h("div", { class: "tiles" }));
}
