// A row's form, made from its table's schema. The server does all the checking.

import { h } from "../../shell/dom.js";
import { button, faultNote, setOptions, spoken, withCode } from "../parts.js";
import { blank, entryOf, fieldsOf, helpOf, isTable, itemOf, resolve, tagOf, variantName, variantOf } from "./schema.js";

/**
 * @import { Fault } from "../parts.js"
 * @import { Schema } from "./schema.js"
 *
 * @typedef {object} Form
 * @property {Schema} root
 * @property {(table: string) => string[][]} references The id and the label of each of a table's rows.
 * @property {() => void} redraw For a change that adds or removes controls.
 *
 * @typedef {object} Slot A value's place in the row.
 * @property {Schema} shape
 * @property {string[]} path
 * @property {any} value
 * @property {(value: any) => void} set `undefined` leaves it out.
 * @property {boolean} [optional]
 */

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$/i;
/** A text that may be longer gets two columns, or a whole line. */
const [WORD_CHARS, SHORT_TEXT_CHARS] = [24, 60];
const BRIEFLY = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });

/** @param {Form} form @param {Record<string, any>} value @param {(value: Record<string, any>) => void} set */
export const rowForm = (form, value, set) =>
  control(form, { shape: resolve(form.root, form.root), path: [], value, set });

/** @param {Form} form @param {Slot} slot @returns {HTMLElement} */
function control(form, slot) {
  const { shape } = slot;
  if (shape.variants) return variants(form, slot);
  if (shape.type === "object") return fields(form, slot);
  if (shape.type === "array") return list(form, slot);
  if (shape.type === "boolean")
    return dropDown(
      slot,
      [
        ["true", "yes"],
        ["false", "no"],
      ],
      JSON.parse,
    );
  const references = shape["x-table"] ? form.references(shape["x-table"]) : [];
  if (references.length > 0) return dropDown(slot, references);
  if (shape.names)
    return dropDown(
      slot,
      shape.names.map((/** @type {string} */ name) => [name, name]),
    );
  return textBox(slot);
}

/** `effects.0.percent` as `Effects 1 percent`. @param {string[]} path */
export const pathInWords = (path) =>
  spoken(path.map((step) => (/^\d+$/.test(step) ? Number(step) + 1 : step)).join(" "));

/** How people and `showFaults` find a control. @param {string[]} path */
const naming = (path) => ({ "data-path": path.join("."), "aria-label": pathInWords(path) });

/** What is not a number stays text, so that the server's fault names it. @param {Slot} slot */
function textBox({ shape, path, value, set, optional }) {
  const text = typeof value === "object" ? JSON.stringify(value) : `${value ?? ""}`;
  const [isNumber, lines] = [shape.type !== "string", text.split("\n").length];
  const box =
    lines > 1
      ? h("textarea", { ...naming(path), rows: `${lines}`, wrap: "off", spellcheck: "false" })
      : h("input", { ...naming(path), autocomplete: "off", placeholder: optional && `${shape.default ?? "not set"}` });
  box.value = text;
  box.addEventListener("input", () => {
    const typed = isNumber ? box.value.trim() : box.value;
    if (typed === "" && optional) set(undefined);
    else set(isNumber && NUMBER.test(typed) ? Number(typed) : typed);
  });
  return box;
}

/** @param {Slot} slot @param {string[][]} options @param {(text: string) => unknown} parse */
function dropDown({ path, value, set, optional }, options, parse = String) {
  const chosen = `${value ?? ""}`;
  const unset = optional || chosen === "" ? [["", "not set"]] : [];
  const stray = [...unset, ...options].some(([each]) => each === chosen) ? [] : [[chosen, `${chosen} (unknown)`]];
  const select = setOptions(h("select", naming(path)), [...unset, ...stray, ...options], chosen);
  select.addEventListener("change", () => set(select.value === "" ? undefined : parse(select.value)));
  return select;
}

/** @param {Form} form @param {Slot} slot */
function variants(form, slot) {
  const { shape, path, value, set, optional } = slot;
  /** @type {Schema[]} */
  const all = shape.variants;
  const tag = tagOf(all);
  const current = variantOf(all, value) ?? (isCompact(all[0]) && !all[0].names ? all[0] : undefined);
  let latest = value;
  const choose = (/** @type {string | undefined} */ index) => {
    set(index === undefined ? undefined : blank(all[Number(index)], form.root, latest));
    form.redraw();
  };
  const chooser = dropDown(
    {
      shape,
      path: [...path, tag ?? "form"],
      value: current && all.indexOf(current),
      set: choose,
      optional: optional && !!tag,
    },
    all.map((variant, index) => [`${index}`, variantName(variant, tag)]),
  );
  if (!current || current.names) return chooser;
  const inner = { ...slot, shape: { ...current, tag }, set: (/** @type {any} */ next) => set((latest = next)) };
  if (current.type !== "object") return h("div", { class: "either" }, control(form, inner), chooser);
  const help = h("small", {}, ...withCode(helpOf(current)));
  return h("div", { class: "variant stack" }, h("div", { class: "row" }, chooser, help), control(form, inner));
}

/** A struct or a map. @param {Form} form @param {Slot} slot */
function fields(form, { shape, path, value, set, optional }) {
  let own = isTable(value) ? value : {};
  const put = (/** @type {string} */ name, /** @type {any} */ next) => {
    own = { ...own, [name]: next };
    if (next === undefined) delete own[name];
    set(optional && Object.keys(own).length === 0 ? undefined : own);
  };
  const [known, entry] = [fieldsOf(shape), entryOf(shape)];
  const slots = [...new Set([...known, ...Object.keys(own)])]
    .filter((name) => name !== shape.tag)
    .map((name) => ({
      shape: resolve(known.includes(name) ? shape.properties[name] : (entry ?? {}), form.root),
      path: [...path, name],
      value: own[name],
      set: (/** @type {any} */ next) => put(name, next),
      optional: known.includes(name) && !shape.required.includes(name),
    }));
  const isLast = (/** @type {Slot} */ slot) => Number(isGroup(form, slot.shape));
  const shown = slots
    .toSorted((one, other) => isLast(one) - isLast(other))
    .map((slot) => labelled(form, slot, !known.includes(slot.path[path.length])));
  if (!entry) return h("div", { class: "fields" }, ...shown);
  const label = { "aria-label": `New name in ${path.join(" ")}` };
  const references = shape["x-table"] ? form.references(shape["x-table"]) : [];
  const unused = references.filter(([id]) => !Object.hasOwn(own, id));
  const key =
    references.length > 0
      ? setOptions(h("select", label), [["", "choose"], ...unused], "")
      : h("input", { placeholder: "name", ...label });
  const add = () => {
    if (key.value === "" || Object.hasOwn(own, key.value)) return key.focus();
    put(key.value, blank(resolve(entry, form.root), form.root));
    return form.redraw();
  };
  return h("div", { class: "fields" }, ...shown, h("div", { class: "row whole" }, key, button("Add", add, "small")));
}

/** @param {Schema} shape */
const isCompact = (shape) => !shape.variants && shape.type !== "object" && shape.type !== "array";

/** Whether it has fields of its own. @param {Form} form @param {Schema} shape @returns {boolean} */
const isGroup = (form, shape) =>
  shape.type === "object" ||
  (shape.type === "array" && isGroup(form, resolve(itemOf(shape, 0), form.root))) ||
  (shape.variants?.some((/** @type {Schema} */ variant) => variant.type === "object") ?? false);

/** The class that gives a field its columns. @param {Slot} slot */
function widthOf({ shape, value }) {
  if (shape.type === "array" || shape.maxLength > SHORT_TEXT_CHARS || `${value}`.includes("\n")) return "whole";
  return Array.isArray(value) || shape.maxLength > WORD_CHARS ? "double" : "";
}

/** @param {Form} form @param {Slot} slot @param {boolean} removable */
function labelled(form, slot, removable) {
  const { shape, path, set } = slot;
  const { minimum, maximum } = shape.variants?.[0] ?? shape;
  const remove = () => (set(undefined), form.redraw());
  const title = h(
    "div",
    { class: "title" },
    spoken(path[path.length - 1]),
    [minimum, maximum].every(Number.isFinite) && h("small", {}, [minimum, maximum].map(BRIEFLY.format).join(" to ")),
    removable && button("Remove", remove, "small"),
  );
  const [help, inner] = [h("small", {}, ...withCode(helpOf(shape))), control(form, slot)];
  const [kind, ...parts] = isGroup(form, shape) ? ["whole group", help, inner] : [widthOf(slot), inner, help];
  return h(
    "div",
    { class: `field ${kind}`, "data-path": path.join(".") },
    title,
    h("div", { class: "faults" }),
    ...parts,
  );
}

/** @param {Form} form @param {Slot} slot */
function list(form, { shape, path, value, set, optional }) {
  let own = Array.isArray(value) ? value : [];
  const reshape = (/** @type {any[]} */ next) => {
    set(optional && next.length === 0 ? undefined : next);
    form.redraw();
  };
  const shapeAt = (/** @type {number} */ index) => ({
    "x-table": shape["x-table"],
    ...resolve(itemOf(shape, index), form.root),
  });
  const hasGroups = isGroup(form, shape);
  const items = own.map((item, index) => {
    const at = [...path, `${index}`];
    const put = (/** @type {any} */ next) => set((own = own.with(index, next ?? "")));
    const tool = (/** @type {string} */ sign, /** @type {string} */ verb, /** @type {() => any[]} */ change) =>
      h(
        "button",
        {
          type: "button",
          class: "tool",
          title: verb,
          "aria-label": `${verb}: ${naming(at)["aria-label"]}`,
          onclick: () => reshape(change()),
        },
        sign,
      );
    const tools = [
      hasGroups && index > 0 && tool("↑", "Move up", () => own.toSpliced(index - 1, 2, own[index], own[index - 1])),
      own.length > (shape.minItems ?? 0) && tool("×", "Remove", () => own.toSpliced(index, 1)),
    ];
    const inner = control(form, { shape: shapeAt(index), path: at, value: item, set: put });
    return h(
      "div",
      { class: "item", "data-path": at.join(".") },
      hasGroups && h("div", { class: "faults" }),
      inner,
      ...tools,
    );
  });
  const add = () => reshape([...own, blank(shapeAt(own.length), form.root)]);
  const label = `Add to ${naming(path)["aria-label"]}`;
  const adder =
    own.length < (shape.maxItems ?? Infinity) &&
    h("button", { type: "button", class: "button small", "aria-label": label, onclick: add }, "Add");
  return h("div", { class: hasGroups ? "items cards" : "items" }, ...items, adder);
}

/**
 * Puts each fault at its field, or else at the nearest one that holds it.
 * @param {HTMLElement} form @param {[field: string, fault: Fault][]} faults
 * @returns {Fault[]} Those that have no place in the form.
 */
export function showFaults(form, faults) {
  for (const old of form.querySelectorAll(".faults")) old.replaceChildren();
  for (const old of form.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
  const place = (/** @type {string} */ field, /** @type {Fault} */ fault) => {
    const steps = field.split(".");
    const paths = steps.map((_, cut) => steps.slice(0, steps.length - cut).join("."));
    const [innermost] = paths.flatMap((path) =>
      [...form.querySelectorAll(`[data-path="${CSS.escape(path)}"]`)].reverse(),
    );
    if (innermost?.matches("input, select, textarea")) innermost.setAttribute("aria-invalid", "true");
    const holder = innermost?.closest(":has(> .faults)")?.querySelector(":scope > .faults");
    // The usual hint is the field's help, which is there already.
    const help = holder?.parentElement?.querySelector(":scope > small")?.textContent.replaceAll("\n", " ");
    return holder?.appendChild(faultNote(fault.hint?.replaceAll("`", "") === help ? { ...fault, hint: null } : fault));
  };
  return faults.filter(([field, fault]) => !place(field, fault)).map(([, fault]) => fault);
}
