import assert from "node:assert/strict";
import { test } from "node:test";
import WebSocket from "ws";
import { Client } from "../../assets/web/net/client.js";
import { encodeInputFrame } from "../../assets/web/net/inputs.js";
import { PlayerData } from "../../assets/web/net/player-data.js";
import { Module } from "../../assets/web/net/protocol.js";
import { Receiver } from "../../assets/web/net/receiver.js";
import { eventually } from "./kit/index.js";
import { startTankServer } from "./kit/tanks.js";

const bytes = (hex) => Uint8Array.from(hex.split(" "), (byte) => parseInt(byte, 16));

test("the examples in docs/developers/protocol.md are right", () => {
  const inputs = [
    { number: 5, controls: 10, seenTick: 297 },
    { number: 6, controls: 26, seenTick: 298 },
  ];
  assert.deepEqual(encodeInputFrame({ incarnation: 258, tick: 300 }, inputs), bytes("02 01 ac 02 05 0a 06 1a 04"));

  const layout = [{ name: "flag", fields: [{ name: "x", kind: "number", bits: 5, len: 1 }] }];
  const frame = new Receiver(layout, 1).receive(bytes("01 00 0a 00 00 00 03 2c 75 03"));
  assert.deepEqual([frame.tick, ...frame.rows("flag")], [10, [3, { x: 7 }]]);
});

test("the page's connection code runs in Node", async (t) => {
  const client = new Client((await startTankServer(t)).url, { WebSocket });
  t.after(() => client.close());
  await client.guest();
  await assert.rejects(client.request(Module.MATCH, "play", { mode: "chess" }), { code: "not_found" });
  // More than may be in flight at once.
  await Promise.all(Array.from({ length: 20 }, () => client.request(Module.LOGIN, "ping")));

  await client.request(Module.MATCH, "play", { mode: "tanks" });
  const room = await eventually(() => client.room?.latest && client.room);
  assert.equal(room.latest.rows("crew").get(room.seat).name, client.account.name);
  const { number } = room.addInput(0, room.latest.tick);
  room.flush();
  await eventually(() => room.latest.lastInput === number);
  assert.equal(client.viewMismatches, 0);
});

test("an event that has overtaken an answer is not undone by it", async () => {
  const data = new PlayerData(async () => ({ records: { a: 1, b: 1 }, wallet: { coins: 1 }, waiting: 1 }));
  data.load();
  data.note({ type: Module.USER, area: 0, command: "wallet", message: { wallet: { coins: 2 } } });
  data.note({ type: Module.USER, area: 0, command: "record", message: { name: "a", value: 2 } });
  await data.loaded;
  assert.deepEqual([data.records, data.wallet, data.inboxWaiting], [{ a: 2, b: 1 }, { coins: 2 }, 1]);
});
