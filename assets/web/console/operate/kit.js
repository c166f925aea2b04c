// What the operator's screens are made of.

import { Refusal } from "../../net/protocol.js";
import { fill, h } from "../../shell/dom.js";
import { field, openDialog } from "../../shell/widgets.js";
import { call, poll } from "../api.js";
import { notice } from "../parts.js";

/** @import { Child } from "../../shell/dom.js" */

const WORDS_MAX = 300;

/**
 * Like `fill`, but keeps what has not changed, so that nothing goes from under a finger, the focus or a selection.
 * A button that looks the same keeps its handler.
 * @param {Node} parent @param {Child[]} children
 */
export function update(parent, ...children) {
  const [old, fresh] = [[...parent.childNodes], [...h("div", {}, ...children).childNodes]];
  fresh.forEach((node, at) => {
    if (!old[at]) parent.appendChild(node);
    else if (old[at].isEqualNode(node)) return;
    else if (node.nodeName === "BUTTON" || !old[at].cloneNode().isEqualNode(node.cloneNode()))
      old[at].replaceWith(node);
    else update(old[at], ...node.childNodes);
  });
  old.slice(fresh.length).forEach((node) => node.remove());
}

/**
 * An element that follows a call's answer, or shows its refusal. `refresh` asks again at once.
 * @param {() => [path: string, body?: object]} question @param {(answer: any) => Child[]} draw @param {AbortSignal} signal
 */
export function live(question, draw, signal) {
  const element = h("div", { class: "stack" });
  let asked = 0;
  const refresh = async () => {
    const own = ++asked;
    const children = await call(...question()).then(draw, (error) => {
      if (!(error instanceof Refusal)) throw error;
      return [h("div", { class: "refused" }, notice("warn", error.message))];
    });
    if (own === asked) update(element, ...children);
  };
  poll(refresh, signal);
  return { element, refresh };
}

/**
 * A screen that is drawn anew for each value of the address's last part.
 * @param {(part: string, signal: AbortSignal) => Child[]} draw
 */
export const routed = (draw) => (/** @type {AbortSignal} */ signal) => {
  const element = sheet();
  let leaving = new AbortController();
  const route = () => {
    leaving.abort();
    leaving = new AbortController();
    fill(element, ...draw(location.hash.split("/")[2] ?? "", AbortSignal.any([signal, leaving.signal])));
    element.scrollIntoView();
  };
  addEventListener("hashchange", route, { signal });
  route();
  return element;
};

/**
 * A screen that shows a list, or the one of its entries whose number the address gives.
 * @param {(signal: AbortSignal) => Child[]} all @param {(id: number, signal: AbortSignal) => Child[]} one
 */
export const listOrEntry = (all, one) =>
  routed((id, signal) => (/^\d+$/.test(id) ? one(Number(id), signal) : all(signal)));

/** @param {Child[]} content */
export const sheet = (...content) => h("div", { class: "sheet stack operate" }, ...content);

/** @param {Child} title @param {Child} about @param {Child[]} actions */
export const heading = (title, about, ...actions) =>
  h(
    "div",
    { class: "heading" },
    h("div", {}, h("h2", {}, title), h("p", { class: "muted" }, about)),
    h("div", { class: "row actions" }, ...actions),
  );

/** @param {string} title @param {Child[]} content */
export const panel = (title, ...content) =>
  h("section", { class: "panel stack", "aria-label": title }, h("h3", {}, title), ...content);

/** @param {string} empty What it says without rows. @param {HTMLElement[]} rows */
export const list = (empty, rows) => h("ul", { class: "list", "data-empty": empty }, ...rows);

/** @param {Child} title @param {Child} about @param {Child[]} aside */
export const listRow = (title, about, ...aside) =>
  h("li", {}, h("div", {}, h("b", {}, title), h("small", {}, about)), h("div", { class: "row aside" }, ...aside));

/** @param {[label: string, value: Child][]} pairs */
export const facts = (pairs) =>
  h("dl", { class: "facts" }, ...pairs.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))));

/** @param {string} text @param {"good" | "warn" | "bad" | "plain"} tone */
export const badge = (text, tone) => h("span", { class: `badge ${tone}` }, text);

/** @param {number} account @param {string} name */
export const playerLink = (account, name) => h("a", { href: `#/players/${account}` }, h("bdi", {}, name));

/** @param {number} area */
export const roomLink = (area, text = `Room ${area}`) => h("a", { href: `#/rooms/${area}` }, text);

/** @param {string} path @param {string} title */
export const backLink = (path, title) => h("a", { class: "back", href: `#/${path}` }, `‹ ${title}`);

/** @param {number} unixSeconds */
export const dateText = (unixSeconds) =>
  new Date(unixSeconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** In the largest unit that it fills exactly, or twice. @param {number} seconds */
export function spanText(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, length] = units.find(([, each]) => seconds === each || seconds >= 2 * each) ?? ["second", 1];
  return Math.round(seconds / length).toLocaleString("en", { style: "unit", unit, unitDisplay: "long" });
}

/** Words that players will read. @param {string} label @param {string} name @param {string} [value] */
export const wordsField = (label, name, value) =>
  field(label, { name, value, maxlength: `${WORDS_MAX}`, autocomplete: "off" });

/** @param {string} label @param {string} name @param {unknown} value */
export function jsonField(label, name, value) {
  const box = h("textarea", { name, class: "json", rows: "10", spellcheck: "false" }, JSON.stringify(value, null, 2));
  return h("label", { class: "labelled" }, label, box);
}

/** What was typed into a `jsonField`. @param {string} text */
export function readJson(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal("malformed", `This is not JSON. ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {string} title @param {string} about @param {string} secret */
export function showSecret(title, about, secret) {
  const text = h("code", { class: "secret", "aria-label": title }, secret);
  openDialog(title, h("p", { class: "muted" }, about), text).classList.add("asking");
}
