import assert from "node:assert/strict";
import { test } from "node:test";
import { openPlayer, startServer } from "./kit/index.js";

const QUICK_AND_EMPTY = { "galaxy/maps/universe.toml": { cycle_seconds: 1, bot_corporations: 0, bot_pilots: 0 } };

const credits = (app) => app.stage.game.universe.credits;

test("a newcomer founds a corporation, makes and sells an item, and flies a ship", async (t) => {
  const player = await openPlayer((await startServer(t, { data: QUICK_AND_EMPTY })).url);
  const { page } = player;
  await player.play("Galaxy");

  await page.getByLabel("Corporation name").fill("Vega Works");
  await player.click("Found");
  await player.sees("Colony of Vega Works");
  const before = await player.read(credits);

  await player.click("Show me");
  const make = page
    .getByRole("listitem")
    .filter({ hasText: /^Alloy/ })
    .getByRole("button", { name: "Make" });
  await make.click();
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
  await player.until((app, expected) => app.stage.game.universe.credits === expected, before + paid);

  await player.click("Flight", "tab");
  await player.click("Enlist as a pilot");
  await player.click("Launch");
  await player.sees("In flight");
  const start = await player.until(({ stage }) => stage.game.universe.rows("vessel").get(stage.game.universe.shipUnit));
  // Towards the star, so that the zone's edge is never in the way.
  const [key, sign] = start.x > 0 ? ["KeyA", -1] : ["KeyD", 1];
  await page.keyboard.down(key);
  await player.until(
    ({ stage }, { from, way }) => {
      const { universe } = stage.game;
      const { x } = universe.rows("vessel").get(universe.shipUnit);
      return (x - from) * way > 50 * 256 && universe.ship.degrees.some((degrees) => degrees > 0);
    },
    { from: start.x, way: sign },
  );
  await page.keyboard.up(key);
});
