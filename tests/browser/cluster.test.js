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
  await player.page.locator(".status.toast").waitFor({ state: "hidden" });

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

test("on HTTPS, the lobby and the console reach a player on a room node, and drain it under them", async (t) => {
  const [as, trusting] = [await startNats(t), { ignoreHTTPSErrors: true }];
  const start = (role, data) => startServer(t, { data, args: as(role), https: true });
  const [lobby, ...nodes] = await Promise.all([start("lobby", TOUR_DATA), start("rooms"), start("rooms")]);
  const operator = await openConsole(lobby, "overview", { token: "admin-token", ...DESK, ...trusting });
  await part(operator, "Room nodes").getByText("Healthy").nth(1).waitFor();
  const players = await Promise.all(nodes.map(() => openPlayer(`${lobby.url}#/friends`, trusting)));
  await befriend(players);
  await practiseWithEdit(players[0], operator);
  await whisper(players, "good luck");

  const firstUrl = await players[0].read(nodeOf);
  assert.match(firstUrl, /^https:/);
  await operator.click("Overview", "link");
  await operator.click(firstUrl, "link");
  await operator.page.getByRole("heading", { name: "Room node", exact: true }).waitFor();
  await operator.sees("Up for");
  players[0].expectError(CONNECTION_FAILED);
  await operator.click("Drain");
  await press(operator.page.getByRole("dialog"), "Drain");
  await playsOn(players[0], nodes[nodes[0].url === firstUrl ? 1 : 0]);
  await editAndMute(players[0], operator);
});
