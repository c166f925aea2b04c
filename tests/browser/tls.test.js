import assert from "node:assert/strict";
import { test } from "node:test";
import { DESK, openConsole } from "./kit/console.js";
import { newPlayer } from "./kit/player.js";
import { drive, ownTank, startTankServer } from "./kit/tanks.js";
import { TOUR_DATA, befriend, editAndMute, practiseWithEdit } from "./kit/tour.js";

/** As a player does by accepting the browser's warning. */
const TRUSTING = { ignoreHTTPSErrors: true };

test("a LAN game's address, typed without https, leads to play over wss, the lobby and the console", async (t) => {
  const server = await startTankServer(t, {}, ["--lan"], TOUR_DATA);
  const host = `127.0.0.1:${new URL(server.url).port}`;
  const [player, friend] = [await newPlayer(TRUSTING), await newPlayer(TRUSTING)];
  const sockets = [];
  player.page.on("websocket", (socket) => sockets.push(socket.url()));
  await player.open(`http://${host}/`);
  assert.deepEqual(new Set(sockets), new Set([`wss://${host}/ws`]));
  await player.play();
  const start = await ownTank(player);
  assert.ok((await drive(player, "KeyS")).y > start.y);
  await player.click("Leave");

  await befriend([player, await friend.open(`https://${host}/#/friends`)]);
  const typed = { url: `http://${host}`, state: server.state };
  const operator = await openConsole(typed, "", { token: "admin-token", ...DESK, ...TRUSTING });
  assert.equal(new URL(operator.page.url()).protocol, "https:");
  await practiseWithEdit(player, operator);
  await player.open();
  await editAndMute(player, operator);
});
