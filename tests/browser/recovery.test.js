import assert from "node:assert/strict";
import { test } from "node:test";
import { DESK, openConsole } from "./kit/console.js";
import { openPlayer, slowLink, startServer } from "./kit/index.js";
import { drive, ownTank, startTankServer } from "./kit/tanks.js";
import { TOUR_DATA, befriend, editAndMute, practiseWithEdit, whisper } from "./kit/tour.js";

const CONNECTION_FAILED = /net::ERR_|WebSocket connection/;

test("after the server is killed, the match waits for its players and goes on", async (t) => {
  const server = await startTankServer(t);
  const [quick, late] = [await openPlayer(server.url), await openPlayer(server.url)];
  for (const player of [quick, late]) {
    player.expectError(CONNECTION_FAILED);
    await player.play();
  }
  const tanks = [await drive(quick, "KeyS"), await drive(late, "KeyS")];

  await late.page.route("**/api/resume", (route) => route.abort());
  await server.stop("SIGKILL");
  await quick.sees("Reconnecting");
  const lastSeen = await quick.read(({ stage }) => stage.room.latest.tick);
  await server.start();
  await quick.sees("Waiting for 1 player");
  await late.page.unrouteAll();

  assert.deepEqual([await ownTank(quick), await ownTank(late)], tanks);
  assert.ok((await quick.read(({ client }) => client.room.latest.tick)) >= lastSeen);
  await drive(quick, "KeyW");
  await quick.page.locator(".status.toast").waitFor({ state: "hidden" });
});

test("behind a gateway, the lobby, a match and the console outlast the logic's restart", async (t) => {
  const server = await startServer(t, { data: TOUR_DATA, split: true });
  const players = [await openPlayer(`${server.url}#/friends`), await openPlayer(`${server.url}#/friends`)];
  const operator = await openConsole(server, "", { token: "admin-token", ...DESK });
  await befriend(players);
  await practiseWithEdit(players[0], operator);

  for (const each of [...players, operator]) each.expectError(/status of 503/);
  await server.stop("SIGTERM");
  await players[0].sees("Waiting for the server");
  await server.start();
  await whisper(players, "still there?");
  await editAndMute(players[0], operator);
});

test("a dropped link is resumed, with the same tank", async (t) => {
  const link = await slowLink(t, (await startTankServer(t)).url, { delayMs: 0 });
  const player = await openPlayer(link.url);
  player.expectError(CONNECTION_FAILED);
  await player.play();
  const tank = await drive(player, "KeyS");

  const resumed = player.page.waitForEvent("websocket");
  link.cut();
  await resumed;
  assert.deepEqual(await ownTank(player), tank);
  await drive(player, "KeyW");
});

test("a server that stands still is said to, until it goes on", async (t) => {
  const server = await startTankServer(t);
  const player = await openPlayer(server.url);
  player.expectError(CONNECTION_FAILED);
  await player.play();
  server.signal("SIGSTOP");
  await player.sees("Waiting for the server");
  server.signal("SIGCONT");
  await player.page.locator(".status.toast").waitFor({ state: "hidden" });
  await drive(player, "KeyW");
});
