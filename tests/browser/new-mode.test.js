// The template `hill`, which is built on the public API alone, and the steps that the manual takes from it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, openPlayer, slowLink, startServer } from "./kit/index.js";
import { inMatch, patientLobby, press } from "./kit/lobby.js";
import { compile, newGame, run } from "./kit/template.js";

/** Nobody wins, and nobody is shoved. */
const startHill = (t, rules = {}) =>
  startServer(t, {
    example: "hill",
    data: {
      ...patientLobby(),
      "hill/rules.toml": { team_seats: 1, win_seconds: 999, match_seconds: 999, shove_distance: 0, ...rules },
    },
  });

const climber = (player) => player.read(({ client: { room } }) => room.latest.rows("climber").get(room.seat));

async function startPractice(player, title) {
  await press(player.page.getByRole("article", { name: title }), "Practise");
  return inMatch(player);
}

test("a mode's own page is shown and predicts, and its match outlives a crash", async (t) => {
  const server = await startHill(t, { width: 4000 });
  const player = await openPlayer((await slowLink(t, server.url, { delayMs: 300 })).url);
  assert.equal(await player.page.getByRole("article").count(), 1);
  const area = await startPractice(player, "King of the hill");
  const ground = () => getComputedStyle(document.querySelector(".plain")).getPropertyValue("--field");
  assert.equal(await player.read(ground), "#17281d");

  await player.page.keyboard.down("KeyD");
  const isAhead = ({ client: { room }, stage }) =>
    stage.game.stay.pilot.ahead().x > room.latest.rows("climber").get(room.seat).x + 20;
  await player.until(isAhead);
  await player.page.keyboard.up("KeyD");
  await player.until(({ client: { room } }) => room.pending.every(({ controls }) => controls === 0));
  const before = await climber(player);
  assert.ok(before.x > 0);

  player.expectError(/ERR_|WebSocket/);
  await player.read(({ client }) => (globalThis.stayBefore = client.room) && true);
  await server.stop("SIGKILL");
  await server.start();
  await player.until(({ client }) => client.room !== globalThis.stayBefore && client.room?.latest !== undefined);
  assert.deepEqual([await inMatch(player), await climber(player)], [area, before]);
});

test("without its page it is played as plain shapes, with orders", async (t) => {
  const server = await startHill(t, { shove_seconds: 999 });
  const player = await openPlayer(`${server.url}#/friends`);
  await player.read(async (app) => (await import("/games/index.js")).MODES.delete("hill") && app.go(""));
  await startPractice(player, "Hill");
  await player.sees(/^16:\d\d$/);
  await player.page.keyboard.down("ArrowRight");
  await eventually(async () => (await climber(player)).x > 0, "the climber to move");
  await player.page.keyboard.press("Digit1");
  await player.click("Shove");
  await player.sees("You are still out of breath.");
});

test("two strangers are matched, and the match leaves a result and a replay", async (t) => {
  const server = await startHill(t, { match_seconds: 3 });
  const players = [await openPlayer(server.url), await openPlayer(server.url)];
  for (const player of players) await press(player.page.getByRole("article", { name: "King of the hill" }), "Play");
  for (const player of players) await player.sees("Draw");

  const folder = join(server.state, "replays");
  const find = async () => (await readdir(folder).catch(() => [])).find((name) => name.endsWith(".replay"));
  execFileSync(server.binary, ["replay", "verify", join(folder, await eventually(find, "the replay"))]);
  await players[0].click("Replay");
  await players[0].until(({ client }) => client.room?.playback && client.room.latest?.rows("climber").size === 2);
});

async function edit(file, change) {
  const before = await readFile(file, "utf8");
  assert.notEqual(change(before), before);
  await writeFile(file, change(before));
}

test("the manual's steps work on the crate that `pulsegate new` writes", async (t) => {
  const manual = await readFile(new URL("../../docs/developers/new-mode.md", import.meta.url), "utf8");
  const blocks = (kind) =>
    [...manual.matchAll(new RegExp(`^\`{3}${kind}\\n([^\`][^]*?)^\`{3}$`, "gm"))].map((it) => it[1]);
  const [wind, addRule, save, row, replicate] = blocks("rust");
  const folder = await newGame("my-game", "hill");
  const source = join(folder, "src/main.rs");
  const addToPlugin = (lines) => edit(source, (text) => text.replace(/fn plugin[^]*?\n(?= {4}})/, `$&${lines}`));
  const runTests = async () => run(await compile(folder, "my-game", "--test"));

  await edit(source, (text) => text.replace("#[require(Hill)]", "#[require(Hill, Wind)]") + wind);
  await addToPlugin(addRule);
  const { stdout } = await runTests().catch((failure) => failure);
  const withoutNumbers = (text) => text.replace(/\d+/g, "N");
  assert.ok(withoutNumbers(stdout).includes(withoutNumbers(blocks("text")[0])), stdout);

  await edit(source, (text) => text + row);
  await addToPlugin(save + replicate);
  assert.match((await runTests()).stdout, /3 passed; 0 failed/);

  const program = await compile(folder, "my-game");
  await run(program, ["simulate", "--mode", "my-game", "--check"], { cwd: folder });
  const server = await startServer(t, { example: program, dataFolder: join(folder, "assets/data") });
  const player = await openPlayer(server.url);
  await startPractice(player, "My game");
  await player.sees(/^Wind \d$/);
  await edit(join(folder, "assets/data/my-game/rules.toml"), (text) => text.replace("radius = 80", "radius = 150"));
  await player.until(({ client }) => client.room?.latest?.rows("hill").get(0).radius === 150);
});
