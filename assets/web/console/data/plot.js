// A plot for each number that grows with the level: each field `x` that has a field `x_growth`.

import { h } from "../../shell/dom.js";
import { spoken } from "../parts.js";
import { known } from "./tables.js";

/**
 * @import { Draft, Fields } from "./draft.js"
 * @import { Table } from "./tables.js"
 */

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [280, 112, 40, 6, 18];
/** In a build that lacks the table which `x-levels` names. */
const USUAL_LEVELS = 20;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

const short = (/** @type {number} */ value) => `${Number(value.toFixed(1))}`;

/** Nothing for a table without levels. @param {Table} table @param {Draft} draft */
export function levelPlots({ name, schema }, draft) {
  if (!schema["x-levels"]) return [];
  const [rules, field] = schema["x-levels"];
  const levels = Math.max(2, Math.min(Number(known.rows[rules]?.[0]?.fields[field]) || USUAL_LEVELS, 100));
  const stats = Object.keys(schema.properties).filter((stat) => `${stat}_growth` in schema.properties);
  const key = (/** @type {string} */ kind, /** @type {string} */ text) => h("span", { class: kind }, text);
  return [
    h("h3", {}, "Stats by level"),
    h("p", { class: "legend" }, key("own", "This"), key("saved", "As saved"), key("band", `All ${name}`)),
    ...stats.map((stat) => plot(stat, levels, draft, known.rows[name])),
  ];
}

/** @param {string} stat @param {number} levels @param {Draft} draft @param {{ fields: Fields }[]} rows */
function plot(stat, levels, draft, rows) {
  const steps = Array.from({ length: levels }, (_, step) => step);
  /** Empty while either field is not a number. */
  const curve = (/** @type {Fields} */ fields) => {
    const [base, growth] = [fields[stat], fields[`${stat}_growth`]];
    return [base, growth].every(Number.isFinite) ? steps.map((step) => base + growth * step) : [];
  };
  const [own, saved] = [draft.fields, draft.base.fields].map(curve);
  const all = rows.map((row) => curve(row.fields)).filter((values) => values.length > 0);
  const [lows, highs] = [Math.min, Math.max].map((pick) =>
    all.length > 0 ? steps.map((step) => pick(...all.map((values) => values[step]))) : [],
  );
  const [least, most] = [Math.min(0, ...lows, ...own), Math.max(1, ...highs, ...own)];
  const x = (/** @type {number} */ step) => LEFT + (step / (levels - 1)) * (WIDTH - LEFT - 6);
  const y = (/** @type {number} */ value) => TOP + ((most - value) / (most - least)) * (HEIGHT - TOP - BOTTOM);
  const points = (/** @type {number[]} */ values) => values.map((value, step) => `${x(step)},${y(value)}`);
  const rule = (/** @type {number} */ value) => [
    svg("line", { x1: LEFT, x2: x(levels - 1), y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 6, y: y(value) + 3, "text-anchor": "end" }, `${Math.round(value)}`),
  ];
  const marked = steps.filter(
    (step) => step === 0 || step === levels - 1 || ((step + 1) % 5 === 0 && step < levels - 2),
  );
  const dot = (/** @type {number} */ value, /** @type {number} */ step) =>
    svg("circle", { cx: x(step), cy: y(value), r: 2.6 }, svg("title", {}, `Level ${step + 1}: ${short(value)}`));
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" },
    ...[least, (least + most) / 2, most].flatMap(rule),
    ...marked.map((step) => svg("text", { x: x(step), y: HEIGHT - 3, "text-anchor": "middle" }, `${step + 1}`)),
    svg("polygon", { class: "band", points: [...points(highs), ...points(lows).reverse()].join(" ") }),
    svg("polyline", { class: "saved", points: points(saved).join(" ") }),
    svg("polyline", { class: "own", points: points(own).join(" ") }),
    ...own.map(dot),
  );
  const span = own.length > 0 && h("small", {}, `${short(own[0])} to ${short(own[levels - 1])}`);
  return h("figure", {}, h("figcaption", {}, spoken(stat), " ", span), picture);
}
