// Moving between rooms, in the game of `tests/src/realm.rs`, which has no page of its own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openPlayer, startServer } from "./kit/index.js";
import { press } from "./kit/lobby.js";
import { startNats } from "./kit/nats.js";

const go = (player, to) =>
  player.read(({ client }, land) => client.request(4, "go", { to: land, all: false }, client.room.area), to);

/** Waits until the stage shows this map, and gives the player's coins. */
async function coinsIn(player, land) {
  const coins = ({ stage: { room } }, wanted) =>
    room?.open && room.briefing.land === wanted && room.latest?.rows("purse").get(room.seat);
  return (await eventually(() => player.read(coins, land), land)).coins;
}

test("a page follows its player to a zone, to a dungeon on a node that dies, and home", async (t) => {
  const as = await startNats(t);
  const lobby = await startServer(t, { example: "realm", args: as("lobby") });
  const nodes = [];
  while (nodes.length < 2) {
    const node = await startServer(t, { example: "realm", args: as("rooms") });
    const policy = async () => (await fetch(lobby.url)).headers.get("content-security-policy");
    await eventually(async () => (await policy()).includes(node.url), "the lobby to hear the node");
    nodes.push(node);
  }
  const player = await openPlayer(lobby.url);
  player.expectError(/net::ERR_|WebSocket connection/);
  await press(player.page.getByRole("article"), "Play");
  assert.equal(await coinsIn(player, "town"), 3);
  await go(player, { mode: "realm", map: "forest" });
  assert.equal(await coinsIn(player, "forest"), 3);

  await go(player, { mode: "cave", map: "depths", instance: true });
  assert.equal(await coinsIn(player, "depths"), 3);
  const url = await player.read(({ client }) => client.visit.pass.node);
  await nodes.find((node) => node.url === url).stop("SIGKILL");
  // The other node takes the cave over, which then closes and sends its people home.
  assert.equal(await coinsIn(player, "town"), 3);
});
