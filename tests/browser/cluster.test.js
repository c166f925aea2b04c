import assert from "node:assert/strict";
import { test } from "node:test";
import { DESK, openConsole } from "./kit/console.js";
import { eventually, openPlayer, startServer } from "./kit/index.js";
import { part, press } from "./kit/lobby.js";
import { startNats } from "./kit/nats.js";
import { drive, ownTank, seesTank, startTankServer } from "./kit/tanks.js";
import { TOUR_DATA, befriend, editAndMute, practiseWithEdit, whisper } from "./kit/tour.js";

const CONNECTION_FAILED = /net::ERR_|WebSocket connection|404 \(Not Found\)/;

const nodeOf = ({ client }) => client.visit?.online && client.visit.pass.node;
const playsOn = (player, node) => eventually(async () => (await player.read(nodeOf)) === node.url, node.url);

async function startNode(t, as, lobby) {
  const node = await startServer(t, { args: as("rooms") });
  const policy = async () => (await fetch(lobby.url)).headers.get("content-security-policy");
  await eventually(async () => (await policy()).includes(node.url), "the lobby to hear the node");
  await eventually(async () => (await fetch(`${lobby.url}/healthz`)).ok, "the node to take matches");
  return node;
}

test("a page plays on a room node, follows its match to others and outlasts the lobby", async (t) => {
  const as = await startNats(t);
  const lobby = await startTankServer(t, {}, as("lobby"));
  const nodes = [await startNode(t, as, lobby), await startNode(t, as, lobby)];
  const [player, spectator] = [await openPlayer(lobby.url), await openPlayer(lobby.url)];
  for (const page of [player, spectator]) page.expectError(CONNECTION_FAILED);
  // A spectator's pass can reach a node before the lobby's word of it does, and is then shown again.
  spectator.expectError(/400 .*\/api\/seat/);
  await player.play();
  await spectator.click("Watch", "link");
  await spectator.click("Spectate");
  const { area, seat } = await drive(player, "KeyS");

  const firstUrl = await player.read(nodeOf);
  const [first, second] = nodes[0].url === firstUrl ? nodes : nodes.toReversed();
  await first.stop("SIGKILL");
  await playsOn(player, second);
  await seesTank(spectator, await drive(player, "KeyW"));
  await spectator.click("Leave");
  await spectator.until(({ client }) => !client.visit);

  await lobby.stop("SIGKILL");
  await player.sees("Your match goes on");
  await drive(player, "KeyS");
  await lobby.start();
  await player.page.getByRole("status").waitFor({ state: "hidden" });

  // The page's policy does not name a node that has joined since it was loaded.
  const third = await startNode(t, as, lobby);
  player.expectError(/Content Security Policy/);
  const reloaded = player.page.waitForEvent("load");
  await second.stop("SIGKILL");
  await reloaded;
  await player.attach();
  await playsOn(player, third);
  await drive(player, "KeyW");
  const tank = await ownTank(player);
  assert.deepEqual([tank.area, tank.seat], [area, seat]);

  const operator = await openConsole(lobby, "overview", { token: "admin-token", ...DESK });
  operator.expectError(CONNECTION_FAILED);
  await part(operator, "Room nodes")
    .getByRole("listitem")
    .filter({ hasText: `${third.url}1 room` })
    .waitFor();
  await operator.page.goto(`${lobby.url}/console#/rooms/${area}`);
  await operator.click("Void");
  await operator.page.getByRole("dialog").getByRole("textbox").fill("Enough.");
  await press(operator.page.getByRole("dialog"), "Void");
  await player.sees("Reason: Enough.");
});

test("the lobby and the console reach a player whose match is on a room node", async (t) => {
  const as = await startNats(t);
  const lobby = await startServer(t, { data: TOUR_DATA, args: as("lobby") });
  const node = await startNode(t, as, lobby);
  const players = [await openPlayer(`${lobby.url}#/friends`), await openPlayer(`${lobby.url}#/friends`)];
  const operator = await openConsole(lobby, "", { token: "admin-token", ...DESK });
  await befriend(players);
  await practiseWithEdit(players[0], operator);
  await playsOn(players[0], node);
  await whisper(players, "good luck");
  await editAndMute(players[0], operator);
});
