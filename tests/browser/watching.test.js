import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openPlayer } from "./kit/index.js";
import { submit } from "./kit/lobby.js";
import { drive, seesTank, startTankServer } from "./kit/tanks.js";

test("a spectator sees a running match, and takes no seat", async (t) => {
  const server = await startTankServer(t);
  const [player, spectator] = [await openPlayer(server.url), await openPlayer(server.url)];
  const name = await player.read(({ client }) => client.account.name);
  await player.play();
  await spectator.click("Watch", "link");
  await spectator.sees(name);
  await spectator.click("Spectate");
  await spectator.sees("Spectating");

  assert.equal(await seesTank(spectator, await drive(player, "KeyS")), name);
  const people = ({ client }) => [...client.room.latest.rows("crew").values()].filter((crew) => !crew.bot).length;
  assert.equal(await spectator.read(people), 1);

  await spectator.click("Leave");
  await spectator.sees("Live now");
  await spectator.until(({ client }) => !client.room);

  await spectator.click("Games", "link");
  await spectator.play();
  await player.click("Leave");
  await spectator.sees("has left. A bot takes over.");
  await spectator.click("Leave");
  await spectator.click("Watch", "link");
  await spectator.page.locator("[data-empty='Nobody is playing just now.']").waitFor();
  [player, spectator].forEach((page) => page.expectError(/net::ERR_|WebSocket connection/));
  await server.stop("SIGKILL");
  await spectator.page.locator("[aria-label='Live now'] [data-empty='Waiting for the server…']").waitFor();
});

test("a private match is listed only once its code is typed, or is in the link", async (t) => {
  const server = await startTankServer(t);
  const [player, spectator] = [await openPlayer(server.url), await openPlayer(`${server.url}#/watch`)];
  await player.read(({ lobby }) => lobby.match("open_private", { mode: "tanks" }));
  const { area, code } = await player.until(({ lobby: { known } }) => known.activity.code && known.activity);
  const spectate = ({ client }, wanted) => client.request(5, "spectate", { area: wanted }).catch((why) => why.code);
  assert.equal(await spectator.read(spectate, area), "not_found");
  await submit(spectator.page, "Private match's code", code.toLowerCase());

  await spectator.click("Spectate");
  await spectator.sees("Spectating");
  await (await openPlayer(`${server.url}#/watch/${area}-${code}`)).sees("Spectating");
});

test("a replay shows the match again, with pause, speed and seek", async (t) => {
  const server = await startTankServer(t, { seats: 10, round_seconds: 10, scoreboard_seconds: 0.5 });
  const viewer = await openPlayer(server.url);
  await viewer.play();
  const tank = await drive(viewer, "KeyS");
  const everyTank = ({ client: { room } }) => ({ tick: room.latest.tick, tanks: [...room.latest.rows("tank")] });
  const moment = await viewer.read(everyTank);
  await viewer.until(({ client }, area) => client.room && client.room.area !== area, tank.area);
  await viewer.click("Leave");
  await viewer.click("Watch", "link");
  await viewer.page.getByRole("listitem").filter({ hasText: "0:10" }).getByRole("button", { name: "Replay" }).click();

  await viewer.click("Pause");
  await viewer.until(({ client }) => client.room.playback.paused);
  const position = viewer.page.getByRole("slider", { name: "Position" });
  const seek = async (tick) => {
    await position.fill(`${tick}`);
    await viewer.until(({ client }, wanted) => client.room.latest?.tick === wanted, tick);
  };
  await seek(290);
  await seek(moment.tick);
  await seesTank(viewer, tank);
  await sleep(500);
  assert.deepEqual(await viewer.read(everyTank), moment, "it stands still, where the match stood");
  assert.equal(await viewer.page.getByText("Approximate").isVisible(), false);

  await viewer.open();
  await viewer.until(({ client: { room } }, tick) => room?.playback?.paused && room.latest?.tick === tick, moment.tick);
  for (const [key, tick] of Object.entries({ End: 315, Home: 1, ArrowRight: 151 })) {
    await viewer.page.keyboard.press(key);
    await viewer.until(({ client }, wanted) => Math.abs(client.room.latest?.tick - wanted) <= 1, tick);
    await viewer.sees(`0:${`${Math.floor(tick / 30)}`.padStart(2, "0")} / 0:10`);
  }
  await viewer.page.keyboard.press("Tab");
  assert.notEqual(await viewer.read(() => document.activeElement.tagName), "BODY", "Tab moves the focus");
  await seek(moment.tick);

  await viewer.page.getByRole("combobox", { name: "Speed" }).selectOption("8×");
  await viewer.until(({ client }) => client.room.playback.speed_percent === 800);
  await viewer.read(({ client }) => client.room.on("frame", ({ tick }) => (window.ticks ??= []).push(tick)));
  await position.press("Space");
  await viewer.sees("The round is over");
  await viewer.sees("0:10 / 0:10");
  const ticks = await viewer.read(() => window.ticks);
  assert.ok(ticks.length < (ticks.at(-1) - moment.tick) / 4, "each snapshot covers several ticks");
  await viewer.page.getByRole("button", { name: "Play", exact: true }).waitFor();

  for (const viewport of [
    { width: 320, height: 568 },
    { width: 667, height: 320 },
  ]) {
    await viewer.page.setViewportSize(viewport);
    const boxes = [".plate", ".scoreboard", ".playback"].map((part) => viewer.page.locator(part).boundingBox());
    const [score, board, bar] = await Promise.all(boxes);
    assert.ok(score.y + score.height <= board.y && board.y + board.height <= bar.y, JSON.stringify(viewport));
  }
  await viewer.page.goBack();
  await viewer.sees("Live now");
  await viewer.until(({ client }) => !client.room);
});
