import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** A file of `tests/vectors`, which Rust has made. */
export function vectors(name) {
  const file = JSON.parse(readFileSync(new URL(`../../vectors/${name}.json`, import.meta.url), "utf8"));
  for (const [key, cases] of Object.entries(file)) assert.notEqual(cases.length, 0, `${name} has no ${key}`);
  return file;
}
