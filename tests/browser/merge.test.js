import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../../assets/web/console/data/draft.js";
import { merge } from "../../assets/web/console/data/merge.js";

const slow = { kind: "slow", percent: 30, seconds: 2 };
const stun = { kind: "stun", seconds: 2 };
const hit = { kind: "damage", amount: [10, 20, 30] };
const heal = { kind: "heal", amount: 5 };
const [slower, longer] = [
  { ...slow, percent: 50 },
  { ...stun, seconds: 3 },
];

test("changes to different parts of a list are both kept, whoever made which", () => {
  // prettier-ignore
  const cases = {
    "two elements": [[slow, stun], [slower, stun], [slow, longer], [slower, longer]],
    "one element": [[slow], [slower], [{ ...slow, seconds: 9 }], [{ ...slower, seconds: 9 }]],
    "two levels": [[hit], [{ ...hit, amount: [20, 30, 30] }], [{ ...hit, amount: [10, 20, 99] }], [{ ...hit, amount: [20, 30, 99] }]],
    "a removal": [[slow, stun, hit], [stun, hit], [slow, longer, hit], [longer, hit]],
    "a removal beside an edit": [[slow, stun], [longer], [slow, stun, heal], [longer, heal]],
    "two removals": [[slow, stun, hit], [stun, hit], [slow, stun], [stun]],
    "an insertion": [[slow, stun], [heal, slow, stun], [slow, longer], [heal, slow, longer]],
    "the same addition": [[slow], [slow, heal], [slower, heal], [slower, heal]],
    "a move": [[slow, stun], [stun, slow], [slower, stun], [stun, slower]],
    "one of two twins": [[stun, stun], [stun, longer], [stun, stun, heal], [stun, longer, heal]],
    "names": [["a", "b"], ["b"], ["a", "b", "c"], ["b", "c"]],
    "a name replaced in a new order": [["a", "b", "c"], ["b", "a", "c"], ["x", "b", "c"], ["b", "x", "c"]],
    "the lines of a map": ["..\n..\n", "#.\n..\n", "..\n.#\n", "#.\n.#\n"],
    "a new section": [{}, { look: { size: 1 } }, { look: { hue: 2 } }, { look: { size: 1, hue: 2 } }],
  };
  for (const [name, [before, one, other, both]] of Object.entries(cases)) {
    assert.deepEqual([merge(before, one, other), merge(before, other, one)], [both, both], name);
    assert.deepEqual([merge(before, before, one), merge(before, one, one)], [one, one], name);
  }
  assert.deepEqual(merge([slow], [slow, stun], [slow, heal]), [slow, heal, stun]);
});

test("where both changed one thing mine wins, and each of their changes is listed by its own path", () => {
  const draft = new Draft({ fields: { range: 1, effects: [slow, stun, hit] } });
  draft.fields = { range: 1, effects: [slower, longer] };
  draft.follow({ fields: { effects: [{ ...slow, percent: 40 }, { ...hit, amount: [10, 20, 99] }, heal] } });
  assert.deepEqual(
    draft.changesElsewhere.map(({ path, before, theirs, mine }) => [path.join("."), before, theirs, mine]),
    [
      ["range", 1, undefined, 1],
      ["effects.0.percent", 30, 40, 50],
      ["effects.1", stun, undefined, longer],
      ["effects.2", hit, { ...hit, amount: [10, 20, 99] }, undefined],
      ["effects.2", undefined, heal, undefined],
    ],
  );
  draft.keepChanges();
  assert.deepEqual(draft.fields, { effects: [slower, heal, longer] });
});

test("a copy takes nothing that its original has gained since", () => {
  const draft = new Draft({ id: "go", fields: { hp: 1 } }, "ada", ["hp", "mana"]);
  assert.deepEqual(draft.edit.fields, { hp: 1, mana: null });
});
