import assert from "node:assert/strict";
import { test } from "node:test";
import { box, openConsole, save } from "./kit/console.js";
import { founder, startGalaxyServer } from "./kit/galaxy.js";
import { eventually } from "./kit/index.js";

test("a designer's edit reaches the live universe, which declines one that would orphan a player's goods", async (t) => {
  const server = await startGalaxyServer(t);
  const player = await founder(server.url, "Vega Works");
  await player.click("Production", "tab");
  const designer = await openConsole(server, "data/galaxy%2Fblueprints/alloy");
  await box(designer, "New name in needs").selectOption("crystal");
  await designer.click("Add");
  await box(designer, "Needs crystal").fill("7");
  await save(designer);
  await player.sees("7 Crystal");

  await designer.page.goto(`${server.url}/console#/data/galaxy%2Fitems/iron`);
  await box(designer, "Code").fill("60");
  await save(designer);
  await designer.sees("traders have the item Iron (code 1), which the new data lacks");
  assert.equal(await player.read(({ stage }) => stage.game.universe.rules.items[0].name), "Iron");
});

test("the generator's preview shows each layer, follows unsaved edits and says what cannot fit", async (t) => {
  const designer = await openConsole(await startGalaxyServer(t), "data/galaxy%2Fgenerator/");
  const [picture, seen] = [designer.page.getByAltText("The galaxy that these settings make"), new Set()];
  const next = async () => {
    const isNew = async () => !seen.has(await picture.getAttribute("src")) && picture.evaluate((it) => it.naturalWidth);
    await eventually(isNew);
    const source = await picture.getAttribute("src");
    seen.add(source);
    return decodeURIComponent(source);
  };
  assert.match(await next(), /200 stars/);
  for (const layer of ["stars", "zone_radius", "life", "iron", "ice", "gas", "crystal"]) {
    await box(designer, "Layer").selectOption(layer);
    assert.ok((await next()).includes(layer));
  }
  await box(designer, "Stars").fill("321");
  assert.match(await next(), /321 stars/);
  await box(designer, "Min distance").fill("100");
  await designer.sees("321 stars cannot fit 100 apart");

  await designer.click("Revert");
  await designer.click("Drop them");
  await designer.click("gas", "link");
  await designer.page.getByRole("heading", { name: "gas" }).waitFor();
  await box(designer, "Base").fill("0.9");
  assert.ok((await next()).includes("gas"));
});
