import assert from "node:assert/strict";
import { test } from "node:test";
import { importPage } from "./kit/pages.js";

const { lessonFor } = await importPage("moba", "hud/lessons.js");
const { Kind } = await importPage("moba", "rules.js");

const BRIEFING = {
  map: { fountains: [0, 8000].map((x) => [x, 0]) },
  rules: { rank_levels: [1, 3] },
  items: [{ price: 250 }],
  practice: true,
};

for (const touch of [false, true]) {
  test(`each lesson gives way to the next once it is followed, ${touch ? "by touch" : "by mouse and keys"}`, () => {
    const me = {
      id: 1,
      hero: { skills: [{ name: "Spark", aim: "point" }] },
      body: { x: 0, y: 0, team: 0, hp: 500, hp_max: 500 },
      own: { ranks: [0], points: 1, gold: 500 },
      progress: { level: 1, items: [0, 0], last_hits: 0 },
    };
    const rows = { body: new Map(), strike: new Map() };
    const player = { given: new Set(), atShop: true, touch };
    const meet = (id, kind) => rows.body.set(id, { x: 400, y: 0, team: 1, kind, hp: 100, hp_max: 100 });
    const steps = [
      [touch ? /tap a \+/ : /Shift\+Q/, () => Object.assign(me.own, { ranks: [1], points: 0 })],
      [touch ? /tap your gold/ : /press P/, () => (me.progress.items[0] = 1)],
      [/ground to walk.*right/, () => (player.given.add("move"), (player.atShop = false))],
      [/Follow your minions.*go easy/, () => meet(2, Kind.MELEE)],
      [/an enemy to attack/, () => player.given.add("attack")],
      [touch ? /Drag from Spark/ : /Hold Q to aim Spark/, () => player.given.add("cast")],
      [/bar turns gold/, () => ((me.progress.last_hits = 3), meet(3, Kind.OUTER_TOWER))],
      [/Attack the tower/, () => rows.strike.set(3, { target: me.id })],
      [/Back off/, () => (rows.body.clear(), (me.body.hp = 100))],
      [touch ? /hurt.*the house/ : /hurt.*press B/, () => ((me.body.hp = 500), (me.own.gold = 1500))],
      [/spend your gold/, () => player.given.add("recall")],
      [/^$/, () => {}],
    ];
    for (const [lesson, follow] of steps) {
      assert.match(lessonFor(BRIEFING, { rows: (kind) => rows[kind] }, me, player), lesson);
      follow();
    }
  });
}
