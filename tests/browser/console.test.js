import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { box, fieldAt, openConsole, save } from "./kit/console.js";
import { eventually, openPlayer, startServer } from "./kit/index.js";
import { patientLobby, practise } from "./kit/lobby.js";
import { newPlayer } from "./kit/player.js";

const read = (server, file) => readFile(join(server.data, file), "utf8");
const withKey = (text, key, value) => text.replace(new RegExp(`^${key} = .*$`, "m"), `${key} = ${value}`);

async function setByHand(server, file, key, value) {
  await writeFile(join(server.data, file), withKey(await read(server, file), key, value));
}

const shows = (designer, label, value) => eventually(async () => (await box(designer, label).inputValue()) === value);

test("a designer edits a hero and meets the new value in a match, then changes it while playing", async (t) => {
  const server = await startServer(t, { data: patientLobby() });
  const [designer, before] = [await openConsole(server), await read(server, "heroes/python.toml")];
  await box(designer, "Search").fill("pyth");
  await designer.click("Python", "link");
  await designer.page.getByRole("heading", { name: "Python" }).waitFor();
  await box(designer, "Hp").fill("-3");
  await fieldAt(designer, "hp").getByText("allowed: a number from 1 to 100000").waitFor();
  await box(designer, "Hp").fill("1234");
  await designer.sees("Valid, not saved");
  await designer.page.getByRole("figure", { name: /^Hp 1234 to/ }).waitFor();
  await save(designer);
  assert.equal(await read(server, "heroes/python.toml"), withKey(before, "hp", 1234));

  const player = await openPlayer(server.url);
  await practise(player, "moba", { queue: "1v1", hero: "Python" });
  await player.sees("1234 / 1234");
  await box(designer, "Hp").fill("2345");
  await save(designer);
  await player.sees("/ 2345");
  await designer.click("Rollout", "link");
  await designer.page.getByRole("row", { name: /moba.*Newest/ }).waitFor();
});

test("a copy of a hero gets a skill with nested effects, and a skill in use cannot be deleted", async (t) => {
  const server = await startServer(t);
  const designer = await openConsole(server, "data/moba%2Fskills/promise");
  await designer.click("Add to Effects 2 effects");
  await box(designer, "Effects 2 effects 2 kind").selectOption("stun");
  await box(designer, "Effects 2 effects 2 seconds").fill("2");
  await box(designer, "Effects 2 effects 2 seconds form").selectOption("list of 5");
  await box(designer, "Effects 2 effects 2 seconds 5").fill("999");
  await fieldAt(designer, "effects.1.effects.1.seconds").getByText("allowed").waitFor();
  await box(designer, "Effects 2 effects 2 seconds 5").fill("3");
  await save(designer);
  assert.match(await read(server, "moba/skills/promise.toml"), /kind = "stun", seconds = \[2, 2, 2, 2, 3\]/);
  await designer.click("Delete");
  await designer.click("Delete it");
  await designer.sees("skills still uses promise");
  await designer.click("Close");

  const name = "<b>Ada</b> & Zoë";
  await designer.click("Go", "link");
  await designer.page.getByRole("heading", { name: "Go" }).waitFor();
  await designer.click("Copy");
  await designer.page.getByRole("dialog").getByLabel("Name", { exact: true }).fill(name);
  await designer.click("Make the copy");
  await designer.page.getByRole("heading", { name }).waitFor();
  await box(designer, "Skills 1").selectOption({ label: "Promise" });
  await box(designer, "Gems colour").selectOption("red");
  await save(designer);
  assert.match(await read(server, "heroes/b-ada-b-zoe.toml"), /code = 11[^]*skills = \["promise",[^]*colour = "red"/);
  await designer.click("Delete");
  await designer.click("Delete it");
  await designer.page.getByRole("heading", { name: "C++" }).waitFor();
  assert(!existsSync(join(server.data, "heroes/b-ada-b-zoe.toml")));

  // The next copy gets a code of its own, and needs its original no longer.
  await designer.click("Copy");
  await designer.page.getByRole("dialog").getByLabel("Name", { exact: true }).fill("Ada");
  await designer.click("Make the copy");
  await shows(designer, "Code", "12");
  await rm(join(server.data, "heroes/cpp.toml"));
  await box(designer, "Code").fill("2");
  await fieldAt(designer, "code").getByText("heroes/python.toml has this code too").waitFor();
  await box(designer, "Code").fill("12");
  await save(designer);
  assert.match(await read(server, "heroes/ada.toml"), /^code = 12$/m);
});

test("the editor follows a text editor, overwrites nothing unseen, and rolls back", async (t) => {
  const [server, file] = [await startServer(t), "heroes/go.toml"];
  const [designer, original] = [await openConsole(server, "data/heroes/go"), await read(server, file)];
  await setByHand(server, file, "hp", 501);
  await shows(designer, "Hp", "501");
  await box(designer, "Attack").fill("99");
  await setByHand(server, file, "hp", 502);
  await designer.page.getByRole("row", { name: "Hp 501 502 unchanged" }).waitFor();
  assert(await designer.page.getByRole("button", { name: "Save" }).isDisabled());
  await designer.click("Put my changes on top");
  await save(designer);
  assert.equal(await read(server, file), withKey(withKey(original, "hp", 502), "attack", 99));

  await setByHand(server, file, "mana", '"lots"');
  await designer.sees("the last good version stays in use");
  await fieldAt(designer, "mana").getByText("allowed").waitFor();
  await designer.click("Versions", "link");
  await designer.sees("+attack = 99");
  await designer.click(/^Version 1\D/);
  await designer.page.getByRole("heading", { name: "Version 1" }).waitFor();
  await designer.click("Roll back to this");
  await designer.sees('-mana = "lots"');
  await designer.click("Roll back");
  await designer.sees("Live");
  assert.equal(await read(server, file), original);
});

test("every table has a form that shows each of its first row's values", async (t) => {
  const designer = await openConsole(await startServer(t));
  await designer.sees("Stats by level");
  const call = (...parts) =>
    designer.page.evaluate(async (all) => (await import("/console/api.js")).call(...all), parts);
  const leaves = (value, path) =>
    typeof value === "object"
      ? Object.entries(value).flatMap(([name, inner]) => leaves(inner, [...path, name]))
      : [[path.join("."), `${value}`]];
  for (const [table, [{ id }]] of Object.entries(await call("data/rows"))) {
    const { row } = await call("data/row", { table, id });
    await designer.page.evaluate((hash) => (location.hash = hash), `#/data/${encodeURIComponent(table)}/${id}`);
    await designer.page.locator(".heading").getByText(row.file).waitFor();
    const shown = await designer.page
      .locator("fieldset :is(input, select, textarea)")
      .evaluateAll((all) => all.map((each) => [each.dataset.path, each.value, each.selectedOptions?.[0].text]));
    for (const [path, text] of leaves(row.fields, [])) {
      assert(shown.find(([at]) => at === path)?.includes(text), `${table} ${path}`);
    }
  }
});

test("the console has bots play, and shows their report", async (t) => {
  const server = await startServer(t, { data: { "gems/rules.toml": { health_percent: 10 } } });
  const designer = await openConsole(server, "balance");
  await designer.page.getByLabel("Kind of match").selectOption({ label: "gems: Guild battle" });
  await box(designer, "Matches").fill("1000000");
  await designer.click("Play the matches");
  await designer.click("Stop");
  await designer.page.getByRole("dialog").getByRole("button", { name: "Stop" }).click();
  await designer.page.getByRole("progressbar").waitFor({ state: "hidden" });
  await box(designer, "Matches").fill("2");
  await designer.click("Play the matches");
  await designer.sees("These are bots' results");
  const [download] = await Promise.all([
    designer.page.waitForEvent("download"),
    designer.click("Download as a page", "link"),
  ]);
  assert.match(
    await readFile(await download.path(), "utf8"),
    /^<!doctype html>[^]*2 matches from seed 0 with <b>version 1</,
  );
  assert(await designer.page.getByText("data has changed since").isHidden());
  await setByHand(server, "gems/rules.toml", "health_percent", 20);
  await designer.sees("data has changed since");
});

test("a wrong token opens nothing", async (t) => {
  const [server, visitor] = [await startServer(t), await newPlayer()];
  visitor.expectError(/401/);
  await visitor.page.goto(`${server.url}/console`);
  await box(visitor, "Token").fill("0".repeat(64));
  await visitor.click("Open the console");
  await visitor.sees("admin-token or designer-token");
});
