import assert from "node:assert/strict";
import { test } from "node:test";
import { openPlayer } from "./kit/index.js";
import { atRest, drive, hasMoved, ownTank, seesTank, startTankServer } from "./kit/tanks.js";

test("a guest plays a round against bots to its scoreboard, and the next begins", async (t) => {
  const rules = { seats: 10, tank_hp: 100, missile_damage: 25, round_seconds: 10, scoreboard_seconds: 4 };
  const player = await openPlayer((await startTankServer(t, rules)).url);
  await player.play();
  const start = await ownTank(player);
  await player.page.keyboard.down("Space");
  await player.until(({ client: { room } }) => {
    const { number } = room.latest.rows("crew").get(room.seat);
    return [...room.latest.rows("missile").values()].some((missile) => missile.owner === number);
  });
  assert.ok((await drive(player, "KeyS")).y > start.y);

  const board = await player.page.locator(".scoreboard.final:visible").innerText();
  assert.match(board, /^(victory|defeat|draw)[^]*next round in \d/i);
  assert.equal(board.match(/\bbot\b/g).length, 9);
  assert.ok(board.includes(await player.read(({ client }) => client.account.name)));

  await player.until(({ client }, area) => client.room?.latest && client.room.area !== area, start.area);
  await player.page.locator(".scoreboard").waitFor({ state: "hidden" });
  await drive(player, "ArrowDown");
  assert.equal(await player.read(({ client }) => client.viewMismatches), 0);
});

test("a second browser joins, and each sees the other drive and leave", async (t) => {
  const server = await startTankServer(t);
  const [first, second] = [await openPlayer(server.url), await openPlayer(server.url)];
  await first.play();
  await second.play();
  for (const [driver, watcher] of [
    [first, second],
    [second, first],
  ]) {
    const name = await driver.read(({ client }) => client.account.name);
    assert.equal(await seesTank(watcher, await drive(driver, "KeyS")), name);
  }

  await second.click("Leave");
  await first.until(
    ({ client }) => [...client.room.latest.rows("crew").values()].filter((crew) => crew.bot).length === 3,
  );
  await second.play();
});

test("on a phone, one thumb drives while the other fires", async (t) => {
  const player = await openPlayer((await startTankServer(t)).url, { phone: true });
  await player.play();
  const start = await ownTank(player);
  const screen = await player.page.context().newCDPSession(player.page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const trigger = { id: 2, x: 290, y: 550 };
  await touch("touchStart", { id: 1, x: 90, y: 300 }, trigger);
  await touch("touchMove", { id: 1, x: 90, y: 350 }, trigger);
  await hasMoved(player, start);
  await player.until(({ stage }) => [...stage.game.battle.pilot.shots.flying].some((shot) => shot.id));
  await touch("touchEnd");
  assert.ok((await atRest(player)).y > start.y);

  await player.page.getByTitle("Scoreboard").tap();
  await player.sees("Deaths");
  await player.click("Help");
  await player.sees("Drag on the left");
});
