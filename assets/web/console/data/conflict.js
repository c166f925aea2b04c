// What others have changed in a row that the user is editing.

import { h } from "../../shell/dom.js";
import { button, notice } from "../parts.js";
import { pathInWords } from "./form.js";
import { same } from "./merge.js";
import { isTable } from "./schema.js";

/** @import { Change } from "./merge.js" */

const HEADINGS = ["Field", "Before", "In the file now", "Yours"];

/** @param {unknown} value @returns {string} */
function inWords(value) {
  const inner = (/** @type {unknown} */ part) => (typeof part === "object" ? `(${inWords(part)})` : inWords(part));
  if (Array.isArray(value)) return value.map(inner).join(", ") || "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!isTable(value)) return `${value}`;
  const fields = Object.entries(value).sort(
    ([, one], [, other]) => +(typeof other === "string") - +(typeof one === "string"),
  );
  return fields.map(([name, part]) => `${name.replaceAll("_", " ")} ${inner(part)}`).join(", ");
}

/** @param {Change} change */
const isClash = ({ before, theirs, mine }) => !same(before, mine) && !same(theirs, mine);

/** @param {Change} change */
function row(change) {
  const { path, before, theirs, mine } = change;
  const word = (/** @type {string} */ text) => h("span", { class: "muted" }, text);
  const shown = (/** @type {unknown} */ value, absent = "removed") =>
    value === undefined ? word(absent) : h("code", {}, inWords(value));
  const cells = [shown(before, "not set"), shown(theirs), same(before, mine) ? word("unchanged") : shown(mine)];
  return h(
    "tr",
    { class: isClash(change) && "clash" },
    h("th", { scope: "row" }, pathInWords(path)),
    ...cells.map((cell, at) => h("td", {}, h("small", { "aria-hidden": "true" }, HEADINGS[at + 1]), cell)),
  );
}

/** @param {Change[]} changes @param {() => unknown} keep @param {() => unknown} drop */
export const conflictNotice = (changes, keep, drop) =>
  notice(
    "warn",
    "This was changed elsewhere while you edited it",
    h(
      "table",
      { class: "table conflict" },
      h("thead", {}, h("tr", {}, ...HEADINGS.map((heading) => h("th", {}, heading)))),
      h("tbody", {}, ...changes.map(row)),
    ),
    h(
      "p",
      {},
      changes.some(isClash)
        ? "You both changed what is marked in red, and there yours would replace theirs. The rest of both is kept."
        : "Your changes do not clash with these, so both can be kept.",
    ),
    h(
      "div",
      { class: "row choices" },
      button("Put my changes on top", keep, "primary"),
      button("Drop my changes", drop),
    ),
  );
