// What the words of a row's fields stand for, and how two rows blend.

import { angleStep, turnBetween } from "./quantise.js";

/** @import { Field, Kind } from "./protocol.js" */

const WORDS = { word: 1, vec2: 2, vec3: 3, i64: 2, u64: 2 };

/** How many words one value takes. A field with another `len` is a list. @param {Field} field */
export const wordsPerValue = (field) => WORDS[field.shape ?? "word"];

/**
 * A number, a `{ x, y }` or `{ x, y, z }`, a BigInt for 64 bits, or a string. A list of small integers is an
 * `Int32Array`, and any other list an array.
 * @param {Field} field @param {Int32Array} words A whole row's. @param {number} at Where the field begins.
 * @returns {any}
 */
export function valueOf(field, words, at) {
  if (field.kind === "text") {
    const letters = words.subarray(at, at + field.len);
    return String.fromCodePoint(...(letters.includes(0) ? letters.subarray(0, letters.indexOf(0)) : letters));
  }
  // A `subarray` costs far more than all the rest of a row, so only lists and texts take one.
  if (!field.shape && !isFloat(field)) return field.kind === "list" ? words.subarray(at, at + field.len) : words[at];
  const size = wordsPerValue(field);
  if (field.kind !== "list" && field.len === size) return itemAt(field, words, at);
  return Array.from({ length: field.len / size }, (_, index) => itemAt(field, words, at + index * size));
}

/** @param {Field} field */
const isFloat = (field) => field.kind === "fixed" || field.kind === "angle";

/** @param {Field} field @param {Int32Array} words @param {number} at */
function itemAt(field, words, at) {
  if (!isFloat(field)) {
    const signed = (BigInt(words[at + 1]) << 32n) | BigInt(words[at] >>> 0);
    return field.shape === "u64" ? BigInt.asUintN(64, signed) : signed;
  }
  const step = field.angle_bits ? angleStep(field.angle_bits) : Math.fround(field.step ?? 0);
  const axis = (/** @type {number} */ index) => Math.fround(words[at + index] * step);
  if (field.shape === "vec2") return { x: axis(0), y: axis(1) };
  return field.shape === "vec3" ? { x: axis(0), y: axis(1), z: axis(2) } : axis(0);
}

/**
 * A row between two others. Floats and vectors are interpolated, and angles turn the short way. Lists, whose items
 * may have shifted, and all other fields stay as in `from`.
 * @param {Kind} kind @param {any} from @param {any} to @param {number} share 0 at `from` and 1 at `to`.
 * @param {PropertyKey[]} [integers] Integer fields to interpolate too.
 */
export function blendRows(kind, from, to, share, integers = []) {
  if (from === to) return from;
  const row = { ...from };
  for (const field of kind.fields) {
    if (!(isFloat(field) || integers.includes(field.name)) || field.len !== wordsPerValue(field)) continue;
    /** @type {(start: number, end: number) => number} */
    const mix =
      field.kind === "angle"
        ? (start, end) => turnBetween(0, start + turnBetween(start, end) * share)
        : (start, end) => start + (end - start) * share;
    const [start, end] = [from[field.name], to[field.name]];
    row[field.name] = field.shape
      ? Object.fromEntries(Object.keys(start).map((axis) => [axis, mix(start[axis], end[axis])]))
      : mix(start, end);
  }
  return row;
}
