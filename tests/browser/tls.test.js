import assert from "node:assert/strict";
import { test } from "node:test";
import { newPlayer } from "./kit/player.js";
import { drive, ownTank, startTankServer } from "./kit/tanks.js";

test("a LAN game's address, typed without https, leads to play over wss", async (t) => {
  const { port } = new URL((await startTankServer(t, {}, ["--lan"])).url);
  const player = await newPlayer({ ignoreHTTPSErrors: true });
  const sockets = [];
  player.page.on("websocket", (socket) => sockets.push(socket.url()));
  await player.open(`http://127.0.0.1:${port}/`);
  assert.deepEqual(new Set(sockets), new Set([`wss://127.0.0.1:${port}/ws`]));
  await player.play();
  const start = await ownTank(player);
  assert.ok((await drive(player, "KeyS")).y > start.y);
});
