// A three-way merge of a row: field by field, a list element by element, and a text of several lines line by line.

import { isTable } from "./schema.js";

/**
 * @typedef {object} Change Something that the others have changed. A value that is not there is undefined.
 * @property {string[]} path Lists count as they were before, and what is new in one as it is in theirs.
 * @property {any} before
 * @property {any} theirs
 * @property {any} mine
 * @typedef {(change: Change) => void} Note
 */

/** @param {Record<string, any>[]} tables */
export const namesIn = (...tables) => [...new Set(tables.flatMap((table) => Object.keys(table)))];

/** @param {any} one @param {any} other @returns {boolean} */
export function same(one, other) {
  const isAlike = [one, other].every(isTable) || [one, other].every(Array.isArray);
  return isAlike ? namesIn(one, other).every((name) => same(one[name], other[name])) : one === other;
}

/**
 * Where both have changed a value, mine wins.
 * @param {any} before @param {any} mine @param {any} theirs @param {Note} [note] @param {string[]} [path] @returns {any}
 */
export function merge(before, mine, theirs, note = () => {}, path = []) {
  if (same(before, theirs)) return mine;
  const all = [before, mine, theirs];
  const byName = (/** @type {any[]} */ [old, own, other], /** @type {string} */ name, at = path) =>
    merge(old?.[name], own[name], other[name], note, [...at, name]);
  if ([before ?? {}, mine, theirs].every(isTable)) {
    const entries = namesIn(mine, theirs, before ?? {}).map((name) => [name, byName(all, name)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  // Plain values in a list of a fixed length stand for something by their place, such as a level.
  const isFixed = (/** @type {any[]} */ lists) =>
    lists.every((list) => Array.isArray(list) && list.length === lists[0].length && !list.some(isTable));
  // Names, such as a hero's skills, are still the same ones when they change places.
  const isNames = (/** @type {any[]} */ list) => typeof list[0] === "string" && new Set(list).size === list.length;
  if (isFixed(all) && !all.every(isNames)) return Object.keys(before).map((index) => byName(all, index));
  const lines = all.map((text) => typeof text === "string" && text.includes("\n") && text.split("\n"));
  if (isFixed(lines))
    return Object.keys(lines[0])
      .map((index) => byName(lines, index, [...path, "line"]))
      .join("\n");
  if ([before ?? [], mine ?? [], theirs].every(Array.isArray) && (before ?? mine)) {
    const merged = mergeLists(before ?? [], mine ?? [], theirs, note, path);
    return merged.length === 0 && !mine ? undefined : merged;
  }
  note({ path, before, theirs, mine });
  return same(before, mine) ? theirs : mine;
}

/** @param {any[]} before @param {any[]} mine @param {any[]} theirs @param {Note} note @param {string[]} path */
function mergeLists(before, mine, theirs, note, path) {
  // An element's key is its index in `before`, or else a text, which is the same for what both have added.
  const own = pairUp(before, mine).map((old, at) => old ?? `mine ${at}`);
  const twins = new Set(own.filter((key) => typeof key === "string"));
  const others = pairUp(before, theirs).map((old, at) => {
    const twin = old === undefined ? [...twins].find((key) => same(mine[own.indexOf(key)], theirs[at])) : undefined;
    return twin && twins.delete(twin) ? twin : (old ?? `theirs ${at}`);
  });

  const values = new Map();
  for (const key of new Set([...before.keys(), ...others, ...own])) {
    const [old, at] = typeof key === "number" ? [before[key], key] : [undefined, others.indexOf(key)];
    values.set(key, merge(old, mine[own.indexOf(key)], theirs[others.indexOf(key)], note, [...path, `${at}`]));
  }

  const kept = (/** @type {(number | string)[]} */ keys) => keys.filter((key) => typeof key === "number");
  const isMoved = (/** @type {(number | string)[]} */ keys) => kept(keys).some((key, at, all) => key < all[at - 1]);
  if (isMoved(others)) {
    const [old, other, my] = [[...before.keys()], others, own].map((keys) => kept(keys).map((key) => key + 1));
    note({ path: [...path, "order"], before: old, theirs: other, mine: isMoved(own) ? my : old });
  }
  const [order, rest] = isMoved(own) ? [[...own], others] : [[...others], own];
  rest.forEach((key, at) => {
    if (order.includes(key)) return;
    const next = rest.slice(at + 1).find((later) => order.includes(later));
    order.splice(next === undefined ? order.length : order.indexOf(next), 0, key);
  });
  return order.map((key) => values.get(key)).filter((value) => value !== undefined);
}

/**
 * For each element of `after`, the index of the one in `before` that it was made from, if any. Elements have no
 * ids, so the most alike are paired first, and of those the nearest.
 * @param {any[]} before @param {any[]} after @returns {(number | undefined)[]}
 */
function pairUp(before, after) {
  const pairs = before.flatMap((old, from) =>
    after.map((value, to) => ({ from, to, alike: likeness(old, value), apart: Math.abs(from - to) })),
  );
  const origins = after.map(() => /** @type {number | undefined} */ (undefined));
  const likely = pairs.filter(({ alike, apart }) => alike > 0 || apart === 0);
  for (const { from, to } of likely.sort((one, other) => other.alike - one.alike || one.apart - other.apart)) {
    if (origins[to] === undefined && !origins.includes(from)) origins[to] = from;
  }
  return origins;
}

/** From 0 to 1. A text says what a thing is, so it weighs more than a number. @param {any} one @param {any} other @returns {number} */
function likeness(one, other) {
  if (same(one, other)) return 1;
  if (typeof one !== "object" || typeof other !== "object") return 0;
  let [shared, whole] = [0, 0];
  for (const name of namesIn(one, other)) {
    const weight = typeof one[name] === "string" ? 3 : 1;
    [shared, whole] = [shared + weight * likeness(one[name], other[name]), whole + weight];
  }
  return shared / (whole || 1);
}
