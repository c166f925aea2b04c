// Typed inputs and rows of floats in the JavaScript client, against the vectors that the Rust types make.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DRIVE, FIRE } from "../../assets/web/controls/bits.js";
import { Pilot } from "../../assets/web/games/plain/pilot.js";
import { shapesOf } from "../../assets/web/games/plain/shapes.js";
import { Room, Timeline } from "../../assets/web/net/index.js";
import { vectors } from "./kit/vectors.js";

const stay = { mode: "test", map: "test", seat: 7, last_input: 0, tick_rate: 30, layout: [], briefing: null };

/** The vectors write as strings what JSON has no number for. */
const withNumbers = (value) => JSON.parse(JSON.stringify(value), (_, it) => (typeof it === "string" ? Number(it) : it));
const withStrings = (value) => JSON.parse(JSON.stringify(value, (_, it) => (typeof it === "bigint" ? `${it}` : it)));

function typedRoom(send = () => {}) {
  const { incarnation, input } = vectors("typed-inputs");
  return new Room(1, { ...stay, incarnation, input }, send);
}

/** A room that has had the first `count` snapshots, and its timeline. */
function shipRoom(count, input) {
  const { incarnation, layout, snapshots } = vectors("row-fields");
  const room = new Room(1, { ...stay, incarnation, layout, input }, () => {});
  const timeline = new Timeline(room);
  for (const { bytes } of snapshots.slice(0, count)) room.receive(Buffer.from(bytes, "hex"));
  return { room, timeline, ships: snapshots.map((snapshot) => snapshot.ship_7) };
}

test("a typed input is sent and predicted with the server's bits", () => {
  for (const { given, quantised, first_frame } of vectors("typed-inputs").inputs) {
    let sent;
    const room = typedRoom((frame) => (sent = Buffer.from(frame).toString("hex")));
    const input = room.addInput(withNumbers(given), 0);
    room.flush();
    assert.deepEqual([input.controls, room.pending, sent], [quantised, [input], first_frame]);
  }
});

test("a field that is left out is 0, and a slip is an error that takes no number", () => {
  const room = typedRoom();
  assert.throws(() => room.addInput({ stik: { x: 1, y: 0 } }, 0), /no field stik, only stick, aim/);
  assert.throws(() => room.addInput({ stick: [1, 0] }, 0), /stick is \{ x, y \}/);
  assert.throws(() => room.addInput({ aim: { x: 1, y: 0 } }, 0), /aim is no vector/);
  assert.throws(() => room.addInput(16, 0), /an object with stick, aim/);
  assert.throws(() => shipRoom(0).room.addInput({ fire: true }, 0), /is a number/);
  const { number, controls } = room.addInput({ fire: true }, 0);
  assert.deepEqual([number, controls], [1, { ...vectors("typed-inputs").inputs[0].quantised, fire: true }]);
});

test("rows give floats, vectors and 64-bit integers exactly", () => {
  for (let count = 1; count <= vectors("row-fields").snapshots.length; count++) {
    const { room, ships } = shipRoom(count);
    const ship = room.latest.rows("ship").get(7);
    assert.deepEqual([withStrings(ship), typeof ship.owner], [ships[count - 1], "bigint"]);
  }
});

test("the timeline interpolates floats, turns the short way and steps the rest", () => {
  const { timeline, ships } = shipRoom(4);
  const [from, to] = ships.slice(1);
  assert.ok(from.turn > 2.9 && to.turn < -3, "the ship passes the half turn");
  timeline.tick = 2.25;
  const ship = timeline.rows("ship").get(7);
  assert.deepEqual(ship.at, { x: from.at.x + (to.at.x - from.at.x) / 4, y: from.at.y });
  assert.ok(Math.abs(ship.turn - (from.turn + (to.turn + 2 * Math.PI - from.turn) / 4)) < 1e-9);
  assert.deepEqual([ship.tilt, ship.path, timeline.seenTick], [from.tilt, from.path, 2]);
  assert.deepEqual(timeline.rows("ship", () => true).get(7).at, from.at);
  timeline.tick = 9;
  assert.deepEqual([withStrings(timeline.rows("ship").get(7)), timeline.seenTick], [ships[3], 4]);
});

test("the plain page places a row by `at`, and steers and predicts a typed input with its pad", (t) => {
  t.mock.method(performance, "now", () => 0);
  const { room, timeline, ships } = shipRoom(1, vectors("typed-inputs").input);
  const [{ x, y }] = shapesOf(room.layout, timeline);
  assert.deepEqual({ x, y }, ships[0].at);
  const pilot = new Pilot(room, ({ at }, { stick }) => ({ at: { x: at.x + stick.x, y: at.y + stick.y } }));
  pilot.steer(room.tickMs, () => DRIVE | FIRE | 2, 1);
  const { stick, fire } = room.pending[0].controls;
  assert.deepEqual([stick, fire, pilot.ahead().at], [{ x: 1, y: 0 }, true, { x: x + 1, y }]);
});
