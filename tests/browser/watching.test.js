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
  const server = await startTankServer(t, { round_seconds: 10, scoreboard_seconds: 0.5 });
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

  await viewer.page.getByRole("combobox", { name: "Speed" }).selectOption("8×");
  await viewer.until(({ client }) => client.room.playback.speed_percent === 800);
  await viewer.read(({ client }) => client.room.on("frame", ({ tick }) => (window.ticks ??= []).push(tick)));
  await viewer.click("Play");
  await viewer.sees("The round is over");
  await viewer.sees("0:10 / 0:10");
  const ticks = await viewer.read(() => window.ticks);
  assert.ok(ticks.length < (ticks.at(-1) - moment.tick) / 4, "each snapshot covers several ticks");
  await viewer.page.getByRole("button", { name: "Play", exact: true }).waitFor();
});
