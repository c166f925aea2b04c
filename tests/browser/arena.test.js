// The template `arena`, as `pulsegate new` writes it.

import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { before, test } from "node:test";
import { eventually, openPlayer, slowLink, startServer } from "./kit/index.js";
import { inMatch, patientLobby, press } from "./kit/lobby.js";
import { compile, newGame, run } from "./kit/template.js";

/** An empty room, in which two players begin 10 metres apart. */
const BARE_MAP = "width = 20.0\nheight = 12.0\nspawns = [[-5, 0], [5, 0]]\ncrates = []\nbarrels = []\nwalls = []\n";

const ownBody = (player) => player.read(({ client: { room } }) => room.latest.rows("body").get(room.seat));
const card = (player, name) => player.page.getByRole("article", { name });

let program;
before(async () => (program = await compile(await newGame("brawl", "arena"), "brawl")));

test("it is predicted, is played with a mouse and with thumbs, outlives a crash, and replays", async (t) => {
  const lobby = patientLobby({ smaller_match_seconds: 1 });
  const data = { ...lobby, "brawl/map.toml": BARE_MAP, "brawl/rules.toml": { frags_to_win: 1 } };
  const server = await startServer(t, { example: program, data });
  const desktop = await openPlayer((await slowLink(t, server.url, { delayMs: 200 })).url);
  const phone = await openPlayer(server.url, { phone: true });
  for (const player of [desktop, phone]) await press(card(player, "Brawl"), "Play");
  const [area] = [await inMatch(desktop), await inMatch(phone)];
  const side = Math.sign((await ownBody(desktop)).at.x);
  assert.equal((await ownBody(phone)).at.x, -5 * side);

  // What is predicted for each input must be where the server then has the fighter, on the open floor and at a wall.
  await desktop.read(({ client: { room }, stage }) => {
    const [{ pilot }, predicted] = [stage.game.stay, new Map()];
    const steer = pilot.steer.bind(pilot);
    globalThis.misses = [];
    pilot.steer = (...args) => {
      const sent = room.lastInput;
      steer(...args);
      if (room.lastInput > sent && pilot.state) predicted.set(room.lastInput, pilot.state.at);
    };
    room.on("frame", (frame) => {
      const [guess, { at }] = [predicted.get(frame.lastInput), frame.rows("body").get(room.seat)];
      if (guess) globalThis.misses.push(Math.hypot(guess.x - at.x, guess.y - at.y));
    });
  });
  await desktop.page.keyboard.down("KeyS");
  await eventually(async () => (await ownBody(desktop)).at.y > 5.3, "the fighter to reach the wall");
  await desktop.page.keyboard.up("KeyS");
  const misses = (await desktop.read(() => globalThis.misses)).sort((a, b) => a - b);
  assert.ok(misses.length > 5 && misses[misses.length >> 1] < 0.03, `${misses}`);

  const thumbs = await phone.page.context().newCDPSession(phone.page);
  const touch = (type, ...touchPoints) => thumbs.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: 90, y: 400 });
  await touch("touchMove", { x: 90, y: 460 });
  await eventually(async () => (await ownBody(phone)).at.y > 5.3, "the thumb to move the fighter");
  await touch("touchEnd");
  await touch("touchStart", { x: 270, y: 400 });
  await touch("touchMove", { x: 270 + 60 * side, y: 400 });
  await eventually(async () => (await ownBody(desktop)).hp < 100, "the thumb's shot to hit");
  await touch("touchEnd");
  await phone.page.getByRole("button", { name: "Medkit" }).waitFor();

  const lastShot = await phone.read(({ client }) => client.room.lastInput);
  const tick = await phone.until(({ client: { room } }, n) => room.latest.lastInput > n && room.latest.tick, lastShot);
  await desktop.until(({ client }, least) => client.room.latest.tick >= least, tick);
  for (const player of [desktop, phone]) {
    player.expectError(/ERR_|WebSocket/);
    await player.read(({ client }) => (globalThis.stayBefore = client.room) && true);
  }
  const { hp } = await ownBody(desktop);
  await server.stop("SIGKILL");
  await server.start();
  for (const player of [desktop, phone]) {
    await player.until(({ client }) => client.room !== globalThis.stayBefore && client.room?.latest !== undefined);
  }
  assert.deepEqual([await inMatch(desktop), (await ownBody(desktop)).hp], [area, hp]);

  await desktop.page.mouse.move(400 - 200 * side, 250);
  await desktop.page.mouse.down();
  await desktop.sees("You win");
  await desktop.page.mouse.up();
  const replays = join(server.state, "replays");
  const find = async () => (await readdir(replays).catch(() => [])).find((name) => name.endsWith(".replay"));
  await run(program, ["replay", "verify", join(replays, await eventually(find, "the replay"))]);

  await phone.click("Replay");
  await phone.click("Pause");
  const bar = phone.page.getByRole("group", { name: "Replay" });
  const showsBags = ({ client: { room } }, count) => room.latest?.rows("bag").size === count;
  await phone.until(showsBags, 2);
  await bar.getByRole("combobox", { name: "View" }).selectOption({ index: 1 });
  await phone.until(showsBags, 1);
  assert.ok((await bar.boundingBox()).height < 70, "the controls take one row");
});

test("a newcomer takes a bot's place in a running match, and a spectator sees from any seat", async (t) => {
  const server = await startServer(t, {
    example: program,
    data: patientLobby({ smaller_match_seconds: 1, bots_seconds: 1 }),
  });
  const [first, second] = [await openPlayer(server.url), await openPlayer(server.url)];
  await press(card(first, "Brawl"), "Play");
  const area = await inMatch(first);
  await press(card(second, "Brawl"), "Play");
  assert.equal(await inMatch(second), area);
  await first.sees(await second.read(({ client }) => client.account.name));
  assert.equal(await first.page.getByRole("list", { name: "Scores" }).getByRole("listitem").count(), 8);
  const bagsSeen = ({ client: { room } }) => [...room.latest.rows("bag").keys()].map((seat) => seat === room.seat);
  assert.deepEqual(await second.read(bagsSeen), [true]);

  const spectator = await openPlayer(`${server.url}#/watch/${area}`);
  await spectator.page.getByRole("combobox", { name: "View" }).selectOption("Bot 8");
  await spectator.page.locator(".scores .own").getByText("Bot 8").waitFor();
  await spectator.until(({ client: { room } }) => room.latest.rows("body").has(room.following.seat));
  assert.deepEqual(await spectator.read(bagsSeen), []);
});

test("a kit from the shop is in the bag when the match begins", async (t) => {
  const server = await startServer(t, { example: program, data: patientLobby({}) });
  const player = await openPlayer(server.url);
  await press(card(player, "Brawl"), "Kits");
  const shop = player.page.getByRole("dialog", { name: "Kits" });
  assert(await shop.getByRole("button", { name: "Buy for 80" }).isDisabled());
  // The second click falls on "Put away".
  await shop.getByRole("button", { name: "Take" }).dblclick({ delay: 300 });
  await shop.getByText("Rookie (in use)").waitFor();
  await press(shop, "Close");
  await press(card(player, "Brawl"), "Practise");
  await inMatch(player);
  const bag = () => player.read(({ client: { room } }) => [...room.latest.rows("bag").get(room.seat).items]);
  await eventually(async () => (await bag())[1] >= 15, "the kit's shots");
});
