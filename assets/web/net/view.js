// Decodes one audience's view from its difference to an earlier one.

import { Malformed, unzigzag } from "./bytes.js";
import { wordsPerValue } from "./fields.js";
import { wrap } from "./quantise.js";

/** @import { Reader } from "./bytes.js" */
/** @import { Field, Kind } from "./protocol.js" */

/**
 * Rows and tables never change once decoded, so views share those that stayed the same.
 * @typedef {{ id: number, words: Int32Array, record?: object }} Row A `Frame` adds its `record`, the words by name.
 * @typedef {Row[][]} View A table for each kind of the layout, each in order of unit id.
 * @typedef {{ tick: number, age: number }} Span When a view is from, and how many ticks older its baseline is.
 */

/** For all tables of a snapshot together. Bounds what a few bytes can make a client allocate. */
export const WORDS_MAX = 1 << 22;
const LIST_SKIP_ORDER = 2;
const ID_STEP_ORDER = 2;

/**
 * @param {Reader} bits
 * @param {Kind[]} layout
 * @param {View | undefined} baseline
 * @param {Span} span
 * @param {{ words: number }} budget What the snapshot may still hold. The view's words are taken from it.
 * @returns {View | "no_baseline" | "mismatch"}
 */
export function decodeView(bits, layout, baseline, span, budget) {
  const before = bits.flag() ? baseline : layout.map(() => []);
  if (!before) return "no_baseline";
  const expected = bits.flag() ? bits.bits(32) : undefined;
  const view = layout.map((kind, at) => {
    const table = bits.flag() ? decodeTable(bits, kind, before[at], span) : before[at];
    budget.words -= table.length * (1 + (table[0]?.words.length ?? 0));
    if (budget.words < 0) throw new Malformed("row count");
    return table;
  });
  return expected === undefined || expected === checksum(view) ? view : "mismatch";
}

/** FNV-1a over each table's row count and words, a word at a time. @param {View} view */
function checksum(view) {
  /** @type {(sum: number, word: number) => number} */
  const mix = (sum, word) => Math.imul(sum ^ word, 16_777_619);
  let sum = 2_166_136_261;
  for (const table of view) {
    sum = mix(sum, table.length);
    for (const row of table) sum = row.words.reduce(mix, mix(sum, row.id));
  }
  return sum >>> 0;
}

/** @param {Reader} bits @param {Kind} kind @param {Row[]} before @param {Span} span */
function decodeTable(bits, kind, before, span) {
  const width = kind.fields.reduce((sum, field) => sum + field.len, 0);
  const counts = kind.fields.some((field) => field.kind === "counter");
  const aged = (/** @type {Row} */ old) => raised(kind, old.id, old.words.slice(), "counter", span.age);
  const rows = [];
  let skip = bits.golomb(0);
  for (const old of before) {
    if (skip > 0) {
      skip--;
      rows.push(counts ? aged(old) : old);
      continue;
    }
    if (bits.flag()) rows.push(decodeChanges(bits, kind, aged(old)));
    skip = bits.golomb(0);
  }
  const added = bits.golomb(0);
  if (skip > 0 || (rows.length + added) * (width + 1) > WORDS_MAX) throw new Malformed("row count");
  let id = before.at(-1)?.id ?? 0;
  for (let count = 0; count < added; count++) {
    id = (id + unzigzag(bits.golomb(ID_STEP_ORDER))) >>> 0;
    rows.push(decodeChanges(bits, kind, raised(kind, id, new Int32Array(width), "tick", span.tick)));
  }
  return rows.sort((a, b) => a.id - b.id);
}

/**
 * A row as it is expected to be: `words`, with `amount` added to its fields of one kind.
 * @param {Kind} kind @param {number} id @param {Int32Array} words @param {Field["kind"]} which @param {number} amount
 * @returns {Row}
 */
function raised(kind, id, words, which, amount) {
  let at = 0;
  for (const field of kind.fields) {
    for (let word = 0; field.kind === which && word < field.len; word++) words[at + word] += amount;
    at += field.len;
  }
  return { id, words, record: undefined };
}

/** @param {Reader} bits @param {Kind} kind @param {Row} row */
function decodeChanges(bits, kind, row) {
  let start = 0;
  for (const field of kind.fields) {
    if (field.len === wordsPerValue(field)) {
      for (let at = 0; at < field.len; at++) if (bits.flag()) decodeChange(bits, field, row.words, start + at);
    } else if (bits.flag()) {
      for (let at = bits.golomb(LIST_SKIP_ORDER); at !== field.len; at += 1 + bits.golomb(LIST_SKIP_ORDER)) {
        if (at > field.len) throw new Malformed("list position");
        decodeChange(bits, field, row.words, start + at);
      }
    }
    start += field.len;
  }
  return row;
}

/** @param {Reader} bits @param {Field} field @param {Int32Array} words @param {number} at */
function decodeChange(bits, field, words, at) {
  words[at] = wrap(words[at] + unzigzag(bits.golomb(field.bits) + 1), field.angle_bits ?? 0);
}
