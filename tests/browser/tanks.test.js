import assert from "node:assert/strict";
import { test } from "node:test";
import { importPage } from "./kit/pages.js";

const { cameAfter } = await importPage("tanks", "rules.js");

test("a round's result is not that of someone who joins at its scoreboard", () => {
  const [round, rules] = [{ until_tick: 1150 }, { scoreboard_ticks: 150 }];
  const isLate = (spawn_tick, deaths) => cameAfter({ spawn_tick, deaths, kills: 0 }, round, rules);
  assert.deepEqual([isLate(1, 0), isLate(1000, 0), isLate(1001, 0)], [false, false, true]);
  assert.equal(isLate(1060, 1), false, "one who was destroyed at the end has played");
});
