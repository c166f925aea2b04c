// An input of several named fields, packed into the controls of an input frame.

import { TURN, angleStep, stepsOf, wrap } from "./quantise.js";

/** @import { InputField } from "./protocol.js" */

const AXES = ["x", "y", "z"];

/**
 * Rounds each field and brings it within its limits. One that is left out, or NaN, counts as 0.
 * @param {InputField[]} fields
 * @param {Record<string, any>} values Numbers, booleans, and `{ x, y }` or `{ x, y, z }` for vectors.
 * @returns {{ controls: Record<string, any>, packed: bigint }} What the server's rules will see, and what to send.
 * @throws {TypeError} If a name is not among the fields, or a vector and a number are mixed up.
 */
export function packInput(fields, values) {
  const names = fields.map(({ name }) => name);
  if (typeof values !== "object") throw new TypeError(`This mode's input is an object with ${names.join(", ")}.`);
  const unknown = Object.keys(values).find((name) => !names.includes(name));
  if (unknown) throw new TypeError(`This mode's input has no field ${unknown}, only ${names.join(", ")}.`);

  let [packed, at] = [0n, 0n];
  const put = (/** @type {InputField} */ field, /** @type {unknown} */ value) => {
    const word = Math.min(field.max, Math.max(field.min, wordOf(field, Number(value))));
    packed |= BigInt.asUintN(field.bits, BigInt(word)) << at;
    at += BigInt(field.bits);
    if (field.kind === "flag") return word === 1;
    return field.kind === "number" ? word : Math.fround(word * stepOf(field));
  };
  const entries = fields.map((field) => {
    const [value, axes] = [values[field.name] ?? undefined, AXES.slice(0, field.axes)];
    if (value !== undefined && (typeof value === "object" && "x" in value) !== field.axes > 1) {
      throw new TypeError(`The input's ${field.name} is ${field.axes > 1 ? `{ ${axes.join(", ")} }` : "no vector"}.`);
    }
    if (field.axes === 1) return [field.name, put(field, value)];
    return [field.name, Object.fromEntries(axes.map((axis) => [axis, put(field, value?.[axis])]))];
  });
  return { controls: Object.fromEntries(entries), packed };
}

/** @param {InputField} field */
const stepOf = (field) => (field.kind === "angle" ? angleStep(field.bits) : Math.fround(field.step ?? 1));

/** @param {InputField} field @param {number} value */
function wordOf(field, value) {
  if (field.kind === "flag") return value ? 1 : 0;
  if (field.kind === "angle") return wrap(stepsOf(Math.fround(value) % TURN, stepOf(field)), field.bits);
  return stepsOf(field.kind === "fixed" ? Math.fround(value) : value, stepOf(field));
}
