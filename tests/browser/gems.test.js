import assert from "node:assert/strict";
import { test } from "node:test";
import { COLUMNS, battleOf, drag, placesOf, redLine } from "./kit/gems.js";
import { eventually, openPlayer, startServer } from "./kit/index.js";
import { heroTile, inMatch, patientLobby } from "./kit/lobby.js";

/** Nobody falls or runs out of time. C++ leads with a board of nearly all red gems, and one line charges its skill. */
function startGemServer(t, rules = {}) {
  const lasting = { countdown_seconds: 0.5, turn_seconds: 600, battle_seconds: 3600, health_percent: 10000 };
  const pool = { weight: 1, leader_colour_weight: 1 };
  return startServer(t, {
    data: { ...patientLobby(), "gems/rules.toml": { ...lasting, ...pool, ...rules }, "heroes/cpp.toml": { charge: 3 } },
  });
}

const ask = (player, ...request) => player.read(({ lobby }, parts) => lobby.match(...parts), request);

/** The first player leads, as C++. Bots take the other seats. */
async function practise(...players) {
  await players[0].page
    .getByRole("article", { name: "Gems" })
    .getByRole("button", { name: /^Practi/ })
    .click();
  for (const [at, player] of players.entries()) {
    await heroTile(player, ["C++", "Python"][at]).click();
    await player.click("Ready");
  }
  for (const player of players) await inMatch(player);
}

const hasPlayed = (player, line) =>
  player.until(({ stage }, cells) => `${stage.game.table.battle.teams[0].played}` === `${cells}`, line);

test("a newcomer practises: aims, links gems with the mouse and uses the skill", async (t) => {
  const player = await openPlayer((await startGemServer(t)).url);
  await practise(player);
  await player.sees("Your turn: drag a line");
  await player.sees("gems of one colour, then let go");
  await player.page.locator(".heroes.side-1 .hero").first().click();
  await player.page.locator(".heroes.side-1 .hero:first-of-type.targeted").waitFor();

  const line = await redLine(player);
  await drag(player, line.slice(0, 2));
  await player.page.mouse.up();
  await player.sees(/^Drag through 3 or more$/);

  const before = await battleOf(player);
  await drag(player, [...line, line[2]]);
  await player.sees(/^3 gems$/);
  await player.page.mouse.up();
  await hasPlayed(player, line.slice(0, 3));
  const { teams } = await battleOf(player);
  const gone = before.teams[0].gems.filter(({ id }) => teams[0].gems.every((gem) => gem.id !== id));
  assert.deepEqual(new Set(gone.map((gem) => gem.cell)), new Set(line.slice(0, 3)));
  assert.deepEqual([teams[0].gems.length, teams[1].gems.length, teams[1].weights], [42, 42, undefined]);
  assert.ok(teams[0].fighters[0].tally.damage > 0);

  await player.sees("Press Space to use Segfault.");
  await player.click("Help");
  await player.click("Close");
  assert.equal(await player.read(() => document.activeElement.tagName), "BODY");
  await player.page.keyboard.press("Space");
  await player.until(({ stage }) => stage.game.table.battle.me.vitals.casts === 1);
  await player.sees("Each red gem makes C++ attack");
  assert.equal(await player.read(({ client }) => client.viewMismatches), 0);
});

test("the keyboard alone aims and links gems", async (t) => {
  const player = await openPlayer((await startGemServer(t)).url);
  const { keyboard } = player.page;
  await practise(player);
  await player.sees("Your turn");
  await player.page.getByRole("button", { name: "Help" }).press("Enter");
  await keyboard.press("Escape");
  const { target } = (await battleOf(player)).teams[0];
  await keyboard.press("KeyQ");
  await player.until(({ stage }, before) => stage.game.table.battle.teams[0].target !== before, target);

  const line = await redLine(player);
  await keyboard.press("ArrowUp");
  for (const cell of line) {
    const cursor = await player.read(({ stage }) => stage.game.table.hand.cursor);
    const [dx, dy] = [(cell % COLUMNS) - (cursor % COLUMNS), Math.floor(cell / COLUMNS) - Math.floor(cursor / COLUMNS)];
    for (let step = 0; step < Math.abs(dx); step++) await keyboard.press(dx < 0 ? "ArrowLeft" : "KeyD");
    for (let step = 0; step < Math.abs(dy); step++) await keyboard.press(dy < 0 ? "KeyW" : "ArrowDown");
    await keyboard.press("KeyE");
  }
  await player.sees(/^4 gems/);
  await keyboard.press("KeyE");
  await hasPlayed(player, line);
  await keyboard.press("Space");
  await player.until(({ stage }) => stage.game.table.battle.me.vitals.casts === 1);
  assert.equal(await player.page.getByRole("dialog").count(), 0, "Help has the focus, but the game has the space bar");
});

test("on a phone all of the battle is in sight, and a finger links gems", async (t) => {
  const player = await openPlayer((await startGemServer(t)).url, { phone: true });
  await practise(player);
  await player.sees("Your turn");
  const { width, height } = player.page.viewportSize();
  const parts = await player.page.locator(".gems :is(.board, .hero, .banner, .pool)").all();
  assert.equal(parts.length, 2 + 6 + 2 + 1);
  for (const box of await Promise.all(parts.map((part) => part.boundingBox()))) {
    assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height);
  }
  assert.ok((await player.read(({ stage }) => stage.game.table.boards[0].placement.size)) >= 44);

  for (const team of ["Your team", "The enemy"]) await player.sees(team);
  const isCut = (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1;
  for (const text of await player.page.locator(".gems :is(.side-0 .charge, .tip, .banner.side-0 span)").all()) {
    assert.equal(await text.evaluate(isCut), false, await text.innerText());
  }

  const line = await redLine(player);
  const screen = await player.page.context().newCDPSession(player.page);
  for (const [at, point] of (await placesOf(player, line)).entries()) {
    await screen.send("Input.dispatchTouchEvent", { type: at ? "touchMove" : "touchStart", touchPoints: [point] });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await hasPlayed(player, line);
  await player.sees("Tap your hero to use Segfault.");
  await player.page.locator(".hero.me.charged").tap();
  await player.until(({ stage }) => stage.game.table.battle.me.vitals.casts === 1);
});

test("a teammate sees the line as it is drawn, and takes the next turn", async (t) => {
  const server = await startGemServer(t);
  const [leader, mate] = [await openPlayer(server.url), await openPlayer(server.url)];
  await ask(leader, "invite", { account: await mate.read(({ client }) => client.account.id) });
  await ask(mate, "join_party", { party: await mate.until(({ lobby }) => lobby.known.invitations[0]?.party) });
  await practise(leader, mate);
  await mate.sees(`${await leader.read(({ client }) => client.account.name)}'s turn`);
  await leader.sees("Your turn");

  const line = await redLine(leader);
  await drag(leader, line);
  await eventually(async () => `${(await battleOf(mate)).teams[0].drawn}` === `${line}`, "the line to be shown");
  await leader.page.mouse.up();
  await hasPlayed(mate, line);
  await mate.sees("Your turn");

  const next = await redLine(mate);
  await drag(mate, next);
  await mate.page.mouse.up();
  await hasPlayed(leader, next);
});

test("the end screen names the outcome and leads back to the lobby", async (t) => {
  const player = await openPlayer(
    (await startGemServer(t, { team_seats: 1, health_percent: 1, result_seconds: 60 })).url,
  );
  await practise(player);
  assert.match(
    await player.page.getByRole("region", { name: "Result" }).innerText(),
    /^defeat\s+Your team has no hero left/i,
  );
  await player.click("Continue");
  await player.until(({ stage, client }) => !stage.game && !client.room);
});
