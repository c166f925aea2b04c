// What the screens that deal in currencies share.

import { h } from "../shell/dom.js";
import { actionButton } from "../shell/widgets.js";

/** Such as "1,200 coins and 3 gems". @param {Record<string, number>} currencies @param {string[]} [items] */
export const amountsText = (currencies, items = []) =>
  new Intl.ListFormat("en").format([
    ...Object.entries(currencies).map(([currency, amount]) => `${amount.toLocaleString("en")} ${currency}`),
    ...items,
  ]);

export const coin = () => h("span", { class: "coin", "aria-hidden": "true" });

/** @param {number} unixSeconds */
export const whenText = (unixSeconds) =>
  new Date(unixSeconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * Buttons for a list that the server gives a page at a time, the newest first.
 * @param {(number | undefined)[]} starts Where each page began, up to the one on show. The buttons change it.
 * @param {number | false} next @param {() => unknown} refresh
 */
export function pageButtons(starts, next, refresh) {
  const turn = (/** @type {string} */ label, /** @type {() => unknown} */ move) =>
    actionButton(label, () => (move(), refresh()));
  const buttons = [
    starts.length > 1 && turn("Newer", () => starts.pop()),
    next !== false && turn("Older", () => starts.push(next)),
  ];
  return buttons.some(Boolean) && h("div", { class: "lobby-actions" }, ...buttons);
}
