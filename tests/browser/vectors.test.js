// The page's code against the files in tests/vectors, which the Rust types make.

import assert from "node:assert/strict";
import { createCipheriv, createDecipheriv } from "node:crypto";
import { test } from "node:test";
import { decode } from "@msgpack/msgpack";
import { distance } from "../../assets/web/games/plane.js";
import { encodeInputFrame } from "../../assets/web/net/inputs.js";
import * as protocol from "../../assets/web/net/protocol.js";
import { Receiver } from "../../assets/web/net/receiver.js";
import { Requests } from "../../assets/web/net/requests.js";
import { Room } from "../../assets/web/net/room.js";
import { importPage } from "./kit/pages.js";
import { vectors } from "./kit/vectors.js";

const { Controls } = await importPage("galaxy", "schema.js");
const flight = await importPage("galaxy", "flight/rules.js");
const { Prediction } = await importPage("moba", "prediction.js");
const { Ending, pointOf } = await importPage("moba", "rules.js");
const { Terrain, ahead, drive, flightUnits } = await importPage("tanks", "rules.js");

const bytes = (hex) => Buffer.from(hex, "hex");
const envelope = (wanted) => vectors("envelopes").envelopes.find(({ name }) => name === wanted).json;

test("the protocol's constants", () => {
  const { protocol: version, requests_in_flight_max, modules, goodbyes } = vectors("envelopes");
  assert.deepEqual([protocol.PROTOCOL_VERSION, protocol.REQUESTS_IN_FLIGHT_MAX], [version, requests_in_flight_max]);
  for (const [name, type] of Object.entries(modules)) assert.equal(protocol.Module[name.toUpperCase()], type, name);
  for (const { name, close_code, resume } of goodbyes) {
    assert.equal(protocol.Goodbye[name.toUpperCase()], close_code, name);
    assert.equal(protocol.FINAL_GOODBYES.get(close_code), resume ? undefined : name);
  }
});

test("an envelope's MessagePack and JSON say the same", () => {
  for (const { name, json, message_pack } of vectors("envelopes").envelopes) {
    assert.deepEqual(decode(bytes(message_pack)), json, name);
  }
});

test("requests are numbered, and settled by their answers", async () => {
  const [requests, sent] = [new Requests(), []];
  requests.attach(false, (request) => sent.push(request));
  const expected = [envelope("wrong request"), envelope("request")];
  const [wrong, right] = expected.map((request) => requests.add({ ...request, id: undefined }));
  assert.deepEqual(sent, expected);
  for (const name of ["answer", "refusal"]) requests.settle(envelope(name));
  await assert.rejects(wrong, { code: "not_found", message: "There is no such mode." });
  assert.deepEqual(await right, { area: 300 });
});

test("input frames", () => {
  for (const { name, ack, inputs, bytes: expected } of vectors("input-frames").frames) {
    const made = inputs.map(({ number, controls, seen_tick }) => ({ number, controls, seenTick: seen_tick }));
    assert.equal(Buffer.from(encodeInputFrame(ack, made)).toString("hex"), expected, name);
  }
});

/** A frame as the vectors write it. */
function shown(frame, layout) {
  const plain = (_, value) => (value instanceof Int32Array ? [...value] : value);
  const rows = Object.fromEntries(layout.map(({ name }) => [name, Object.fromEntries(frame.rows(name))]));
  return { tick: frame.tick, last_input: frame.lastInput, rows: JSON.parse(JSON.stringify(rows, plain)) };
}

test("snapshots and deltas, and those that are rejected", () => {
  const { layout, incarnation, snapshots } = vectors("snapshots");
  const receiver = new Receiver(layout, incarnation);
  for (const snapshot of snapshots) {
    const frame = receiver.receive(bytes(snapshot.bytes));
    assert.deepEqual(typeof frame === "string" ? frame : shown(frame, layout), snapshot.outcome, snapshot.name);
    assert.deepEqual(receiver.ack, { incarnation, tick: snapshot.then_ack_tick }, snapshot.name);
  }
});

test("a few bytes cannot unfold into more words than a snapshot may hold", () => {
  const { incarnation, huge } = vectors("snapshots");
  for (const { layout, bytes: hex, is_taken } of huge) {
    assert.equal(new Receiver(layout, incarnation).receive(bytes(hex)) !== "mismatch", is_taken, hex);
  }
});

test("a room reads snapshots by the layout that it was entered with", () => {
  const { area, message } = envelope("entered");
  const whole = vectors("snapshots").snapshots.find(({ name }) => name === "whole");
  const room = new Room(area, message, () => {});
  room.receive(bytes(whole.bytes));
  assert.deepEqual(shown(room.latest, room.layout), whole.outcome);
  assert.deepEqual([room.seat, room.addInput(0, 3).number], [4, 13]);
});

test("datagrams are sealed and laid out as docs/developers/link.md says", () => {
  const file = vectors("datagrams");
  const counters = {};
  for (const { lane, way, name, datagram, payload, message, unreliable } of file.datagrams) {
    const [key, sealed, header] = [bytes(file[`${way}_key`]), bytes(datagram), Buffer.alloc(12)];
    header.writeUInt32LE(file.link);
    header.writeUInt32LE((counters[lane + way] = (counters[lane + way] ?? -1) + 1), 4);
    const cipher = createCipheriv("aes-128-gcm", key, header);
    const made = [header.subarray(0, 8), cipher.update(bytes(payload)), cipher.final(), cipher.getAuthTag()];
    assert.deepEqual(Buffer.concat(made), sealed, name);

    const decipher = createDecipheriv("aes-128-gcm", key, header).setAuthTag(sealed.subarray(-16));
    const plain = Buffer.concat([decipher.update(sealed.subarray(8, -16)), decipher.final()]);
    const flags = plain[0];
    if (flags > 7) continue;
    let [at, onLane] = [1 + (flags & 1 ? 2 : 0) + (flags & 2 ? 2 : 0), ""];
    for (let length = flags & 4; length > 0; at += 2 + length) {
      length = plain.readUInt16LE(at);
      onLane += plain.toString("hex", at + 2, at + 2 + length);
    }
    assert.equal(plain.toString("hex", at), unreliable, name);
    const prefix = Buffer.alloc(4);
    prefix.writeUInt32LE(2 * bytes(message).length);
    assert.ok(message === "" || onLane.includes(prefix.toString("hex") + message), name);
  }
});

test("tanks and missiles move to the unit", () => {
  const { trips, trips_among_tanks } = vectors("tanks");
  for (const { briefing, hits, others, start, steps, missiles } of [...trips, ...trips_among_tanks]) {
    const terrain = new Terrain(briefing, { rows: () => new Map([[0, { hits: Int32Array.from(hits) }]]) });
    let pose = start;
    for (const [step, [controls, x, y, dir, stride]] of steps.entries()) {
      pose = drive(pose, controls, terrain, others.map(pointOf));
      assert.deepEqual({ step, ...pose }, { step, x, y, dir, stride });
    }
    for (const { dir, ticks, at } of missiles) {
      assert.deepEqual(ahead({ ...start, dir }, Math.floor(flightUnits(ticks, briefing.rules))), pointOf(at));
    }
  }
});

test("a MOBA hero is predicted up to half a second ahead, within the rounding of its rows", async (t) => {
  const { tick_rate, walks } = vectors("moba-walking");
  const tickMs = 1000 / tick_rate;
  const latest = { rows: (kind) => new Map(kind === "match" ? [[0, { ending: Ending.NONE }]] : []) };
  t.mock.method(performance, "now", () => 0);
  for (const { name, map, move_speed, to, ticks } of walks) {
    // Before the server has the order, only a straight way can be foreseen.
    const first = ticks[1].route.join() === to.join() ? 0 : 1;
    for (let from = first; from < ticks.length; from++) {
      const { at, route } = ticks[from];
      const body = { ...pointOf(at), hp: 1, flags: 0 };
      const me = { body, stats: { move_speed }, task: {}, route: { count: route.length / 2, points: route } };
      for (let lead = 1; lead <= tick_rate / 2; lead++) {
        const prediction = new Prediction({ room: { latest, tickMs, on() {} }, briefing: { map } });
        if (from === 0) prediction.expect(pointOf(to), Promise.resolve(true));
        const truth = pointOf((ticks[from + lead] ?? ticks.at(-1)).at);
        const error = distance(prediction.place(me, tickMs / 2, lead * tickMs), truth);
        assert.ok(error < 2, `${name}: ${lead} ticks after tick ${from}, it is off by ${error}`);
      }
    }
  }
});

test("a ship flies as the server has it, to the part", () => {
  const { position_scale, controls, flights } = vectors("galaxy-flight");
  assert.equal(flight.POSITION_SCALE, position_scale);
  for (const [name, bit] of Object.entries(controls)) assert.equal(Controls[name], bit, name);
  for (const { from, speed, radius, tick_rate, steps } of flights) {
    let motion = { at: from, velocity: { x: 0, y: 0 } };
    for (const [pressed, x, y, vx, vy] of steps) {
      motion = flight.drift(motion, flight.thrust(pressed, speed), radius, tick_rate);
      assert.deepEqual(motion, { at: { x, y }, velocity: { x: vx, y: vy } });
    }
  }
});
