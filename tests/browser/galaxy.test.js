import assert from "node:assert/strict";
import { test } from "node:test";
import {
  credits,
  endGrants,
  endSprint,
  fingers,
  founder,
  hasCredits,
  ownVessel,
  startGalaxyServer,
} from "./kit/galaxy.js";
import { openPlayer, slowLink } from "./kit/index.js";
import { part, press } from "./kit/lobby.js";

test("a newcomer founds a corporation, makes and sells an item, and flies a ship that answers at once", async (t) => {
  const server = await startGalaxyServer(t);
  const player = await founder((await slowLink(t, server.url, { delayMs: 150 })).url, "Vega Works");
  const { page } = player;
  const before = await player.read(credits);

  await player.click("Show me");
  const make = page
    .getByRole("listitem")
    .filter({ hasText: /^Alloy/ })
    .getByRole("button", { name: "Make" });
  await make.dblclick({ delay: 100 });
  await page.getByRole("region", { name: "Depot" }).getByText("Alloy").waitFor();

  await player.click("Market", "tab");
  await player.click("Alloy");
  const desk = page.getByRole("region", { name: "Alloy" });
  await desk.getByLabel("Limit price").fill("1");
  await desk.getByLabel("Units").fill("2");
  await desk.getByRole("button", { name: "Sell" }).click();
  await desk.getByRole("alert").filter({ hasText: "Alloy" }).waitFor();
  assert.equal(await player.read(credits), before);

  await desk.getByLabel("Units").fill("1");
  await desk.getByRole("button", { name: "Sell" }).click();
  const receipt = await page.getByText(/^Sold 1 Alloy for \d+ credits/).textContent();
  const paid = Number(receipt.match(/for (\d+)/)[1]);
  assert.ok(paid > 1, "It sells at the colony's bid, not at the limit");
  await hasCredits(player, before + paid);

  await player.click("Flight", "tab");
  await player.click("Enlist as a pilot");
  await player.click("Launch");
  await player.sees("In flight");
  const start = await ownVessel(player);
  await player.read(({ client, stage }) => {
    const { universe } = stage.game;
    client.room.on("frame", () => {
      const lead = universe.helm.predictor.state.at.x - universe.rows("vessel").get(universe.shipUnit).x;
      window.lead = Math.max(window.lead ?? 0, Math.abs(lead));
    });
  });
  // Towards the star, so that the zone's edge is never in the way.
  const [key, sign] = start.x > 0 ? ["KeyA", -1] : ["KeyD", 1];
  await page.keyboard.down(key);
  await player.until(
    ({ stage }, { from, way }) => {
      const { universe } = stage.game;
      const { x } = universe.rows("vessel").get(universe.shipUnit);
      return (x - from) * way > 150 * 256 && universe.ship.degrees.some((degrees) => degrees > 0);
    },
    { from: start.x, way: sign },
  );
  await page.keyboard.up(key);
  await player.until(({ client, stage }) => !stage.game.universe.helm.isMoving && !client.room.pending.length);
  const { state: motion, corrections } = await player.read(({ stage }) => ({ ...stage.game.universe.helm.predictor }));
  t.diagnostic(`corrections: ${JSON.stringify(corrections)}`);
  const { x, y } = await ownVessel(player);
  assert.deepEqual(motion.at, { x, y });
  assert.ok((await player.read(() => window.lead)) > 5 * 256, "It has been ahead of the server");
  // After a stall the server skips inputs, which no prediction can foresee.
  assert.ok(corrections.count < corrections.compared / 2);

  await player.open();
  await player.sees("Give your scientists a technology");
});

test("a pilot buys from a corporation with markup in its name, delivers to it and earns its bounty", async (t) => {
  const name = "<img src=x>&amp;<b>Ltd";
  const rules = {
    raid_gap: 1,
    raid_hull: 1,
    weapon_range: 1000,
    reach: 10_000,
    jump_seconds: 1,
    settle_credits: 0,
    settlers: 1,
  };
  const server = await startGalaxyServer(t, { rules, map: { epoch_seconds: 1000 } });
  const owner = await founder(server.url, name);
  const pilot = await openPlayer(server.url);
  await pilot.play("Galaxy");
  await pilot.click("Enlist as a pilot");
  await hasCredits(pilot, 300);
  const ask = (command, message) =>
    owner.read(
      ({ stage: { game } }, [it, fields]) =>
        game.universe.room.request(it, { colony: game.universe.colony, ...fields }),
      [command, message],
    );
  // Without guards, the raiders wait for the pilot.
  await ask("assign", { slot: 4, people: 0 });
  await owner.click("Market", "tab");
  await part(owner, "Iron").getByLabel("Units").fill("3");
  await part(owner, "Iron").getByLabel("Limit price").fill("20");
  await press(part(owner, "Iron"), "Sell");
  await owner.sees("Your order for 3 waits in the book.");
  await owner.click("Freight", "tab");
  const hire = part(owner, "Hire pilots");
  await press(hire, "Post contract");
  await hire.getByRole("alert").filter({ hasText: "A starting grant only goes to other traders" }).waitFor();
  await endGrants(server, owner);
  for (const [task, amount, reward] of [
    ["Deliver Iron", "3", "500"],
    ["Kill aliens", "1", "700"],
  ]) {
    await hire.getByLabel("Task").selectOption({ label: task });
    await hire.getByLabel("How many").fill(amount);
    await hire.getByLabel("Reward").fill(reward);
    await hire.getByRole("button", { name: "Post contract" }).dblclick({ delay: 100 });
    await hire.getByText(`${reward} credits`).waitFor();
  }

  await pilot.click("Open market");
  await part(pilot, "Order book").locator(".loss", { hasText: "20" }).waitFor();
  const priceOnChoosing = (radio) => {
    radio.click();
    return radio.getRootNode().querySelector("input[name=price]").value;
  };
  assert.equal(await part(pilot, "Iron").getByRole("radio", { name: "Buy" }).evaluate(priceOnChoosing), "20");
  await part(pilot, "Iron").getByLabel("Units").fill("3");
  await part(pilot, "Iron").getByRole("button", { name: "Buy" }).dblclick({ delay: 100 });
  await pilot.sees("Bought 3 Iron for 60 credits.");
  await pilot.sees("The goods are in your depot at");
  await pilot.click("Load aboard");
  await pilot.until(({ stage }) => stage.game.universe.cargo === 3);
  for (const tab of ["Ranking", "Map"]) {
    await pilot.click(tab, "tab");
    await pilot.sees(name);
    assert.equal(await pilot.page.locator(".galaxy img").count(), 0);
  }

  await pilot.click("Flight", "tab");
  const contract = (text) => part(pilot, "Contracts").getByRole("listitem").filter({ hasText: text });
  for (const action of ["Take", "Give back", "Take"]) await press(contract("Deliver 3 Iron"), action);
  await press(contract("Deliver 3 Iron"), "Deliver");
  await hasCredits(pilot, 300 - 60 + 500);
  await press(contract("Kill 1 alien"), "Take");
  await hire.getByText(/^Taken by /).waitFor();
  await pilot.click("Launch");
  await pilot.sees("In flight");
  await pilot.page.keyboard.down("Space");
  await pilot.sees("is fulfilled, for 700 credits");
  await hasCredits(owner, 2000 + 60 - 500 - 700);
  await pilot.page.keyboard.up("Space");

  // The market is that of the ship's new port, though the last one was on show before.
  const [home, star] = await owner.read(({ stage: { game } }) => {
    const { universe } = game;
    return [universe.home, universe.chart.stars[universe.home].links[0]];
  });
  await ask("settle", { star });
  await pilot.read(({ client }, to) => client.room.request("jump", { star: to }), star);
  await pilot.until(({ stage }, from) => stage.game.universe.ship.star !== from, home);
  await pilot.click("Dock");
  await pilot.click("Market", "tab");
  assert.equal(await pilot.page.getByRole("combobox", { name: "Market" }).inputValue(), `${star}`);
  await pilot.sees("Docked here");
});

test("on a phone, fingers move and pinch the sprint's map and fly a ship, and the result stays", async (t) => {
  const server = await startGalaxyServer(t);
  const player = await openPlayer(server.url, { phone: true });
  await player.click("Sprint: a short epoch");
  const camera = () => player.until(({ stage }) => stage.game?.universe?.camera.scale && stage.game.universe.camera);
  const [touch, first] = [await fingers(player), await camera()];
  assert.equal(await player.read(({ client }) => client.room.map), "sprint");
  const middle = async () => {
    const { x, y, width, height } = await player.page.locator(".viewport canvas").boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = await middle();
  await touch("touchStart", [x - 20, y], [x + 20, y]);
  await touch("touchMove", [x - 80, y], [x + 80, y]);
  await touch("touchEnd");
  await player.until(({ stage }, scale) => stage.game.universe.camera.scale > 3.5 * scale, first.scale);
  const zoomed = await camera();
  await touch("touchStart", [x, y]);
  await touch("touchMove", [x + 60, y]);
  await touch("touchEnd");
  await player.until(({ stage }, from) => stage.game.universe.camera.x < from, zoomed.x - 50 / zoomed.scale);

  await player.click("Enlist as a pilot");
  await player.click("Launch");
  await player.sees("In flight");
  const [start, [, level]] = [await ownVessel(player), await middle()];
  await touch("touchStart", [100, level]);
  await touch("touchMove", [140, level]);
  await player.until(
    ({ stage: { game } }, from) => game.universe.rows("vessel").get(game.universe.shipUnit).x > from,
    start.x + 20 * 256,
  );
  await touch("touchEnd");

  await endSprint(server, player);
  await player.open();
  const result = part(player, "Result");
  const place = await result.locator(".figure", { hasText: /^Your place\d+th of 17$/ }).textContent();
  assert.match(await result.textContent(), /Winner\D+\d+ botWinner's worth[\d,]+.*Your worth[\d,]+/);
  await player.read(({ stage }) => stage.leave());
  await player.page.goto(`${server.url}#/profile`);
  await part(player, "Galaxy history").getByText(place.replace("Your place", "")).waitFor();
});
