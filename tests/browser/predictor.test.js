import assert from "node:assert/strict";
import { test } from "node:test";
import { Predictor, Room } from "../../assets/web/net/index.js";

const TICK_MS = 100;

/** A walker on a line, whose controls are its step. `confirm` is a snapshot that includes the inputs up to `lastInput`. */
function walker(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const clock = { now: 0 };
  t.mock.method(performance, "now", () => clock.now);
  const entered = { seat: 1, layout: [], last_input: 0, tick_rate: 1000 / TICK_MS, incarnation: 1 };
  const [room, server] = [new Room(1, entered, () => {}), { x: 0, tick: 0 }];
  const predictor = new Predictor(room, {
    read: () => server.x,
    step: (x, controls) => x + controls,
    place: (x) => ({ x, y: 0 }),
    jumps: (before, after) => Math.abs(after - before) > 100,
  });
  const confirm = (lastInput, x) => {
    server.x = x;
    room.receive(Uint8Array.of(1, 0, ++server.tick, 0, lastInput));
  };
  const walk = (ticks, step) => predictor.steer((clock.now += ticks * TICK_MS), () => step, server.tick);
  confirm(0, 0);
  return { room, predictor, confirm, walk, drawnAfter: (ms) => predictor.place(clock.now + ms).x };
}

test("an input shows at once, and a snapshot that agrees changes nothing", (t) => {
  const { predictor, confirm, walk, drawnAfter } = walker(t);
  walk(3, 10);
  assert.deepEqual([predictor.state, drawnAfter(0), drawnAfter(TICK_MS / 2)], [30, 20, 25]);
  confirm(1, 10);
  assert.deepEqual([predictor.state, drawnAfter(TICK_MS / 2), predictor.corrections.count], [30, 25, 0]);
});

test("a correction takes the server's word and fades in, unless it is a jump", (t) => {
  const { predictor, confirm, walk, drawnAfter } = walker(t);
  walk(3, 10);
  confirm(1, 4);
  assert.deepEqual([predictor.state, drawnAfter(0), predictor.corrections.largest], [24, 20, 6]);
  assert.ok(Math.abs(drawnAfter(2000) - 24) < 1e-6);
  confirm(2, 500);
  assert.deepEqual([predictor.state, drawnAfter(0)], [510, 510]);
});

test("it makes no input for a tick without controls, or while a second's worth is unconfirmed", (t) => {
  const { room, predictor, confirm, walk } = walker(t);
  walk(2, undefined);
  assert.equal(room.pending.length, 0);
  for (let count = 0; count < 15; count++) walk(1, 1);
  assert.deepEqual([room.pending.length, predictor.state], [10, 10]);
  confirm(10, undefined);
  assert.equal(predictor.place(0), undefined);
});
