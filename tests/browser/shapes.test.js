// Matches that are not between two teams, in the example game that has them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, startServer } from "./kit/index.js";
import { inMatch, openNamed, part, patientLobby, press, submit } from "./kit/lobby.js";

const card = (player) => player.page.getByRole("article", { name: "Coin rush" });
const count = (player, kind) => player.read(({ client }, name) => client.room.latest.rows(name).size, kind);

test("a private free-for-all takes options and a late joiner, and ends in places", async (t) => {
  const data = { ...patientLobby(), "coins/rules.toml": { match_seconds: 600 } };
  const server = await startServer(t, { example: "coins", data });
  const host = await openNamed(server.url, "Ada", { path: "" });
  const guest = await openNamed(server.url, "Brook", { path: "", phone: true });
  const late = await openNamed(server.url, "Cleo", { path: "" });
  await card(host).getByText("2–8 players · join in progress").waitFor();
  await press(card(host), "Private match");
  const code = await host.page.locator(".match-code code").textContent();
  await submit(guest.page, "Code of a private match", code);

  const options = part(host, "Options");
  await options.getByLabel("Coins to win").fill("100");
  await options.getByLabel("Coins to win").blur();
  await host.page.getByText("Coins to win must be a whole number from 1 to 99.").waitFor();
  assert.equal(await options.getByLabel("Coins to win").inputValue(), "15");
  await options.getByLabel("Coins to win").fill("99");
  await options.getByLabel("Coins to win").blur();
  await options.getByLabel("Pace").selectOption("Run");
  await options.getByLabel("Bots fill every seat").uncheck();
  await guest.until(({ lobby }) => lobby.known.party?.settings.fill === false);
  const pace = part(guest, "Options").getByLabel("Pace");
  assert.deepEqual([await pace.inputValue(), await pace.isDisabled()], ["run", true]);

  await press(host.page, "Start");
  const area = await inMatch(host);
  assert.equal(await inMatch(guest), area);
  const { goal, speed } = await guest.read(({ client }) => client.room.briefing);
  assert.deepEqual([goal, speed, await count(guest, "runner")], [99, 360, 2]);
  await submit(late.page, "Code of a private match", code);
  assert.equal(await inMatch(late), area);
  assert.equal(await count(late, "runner"), 3);
  await eventually(async () => (await late.page.locator(".headline .score").count()) === 3, "a score for each");

  for (const player of [late, guest, host]) {
    await player.read(({ stage }) => stage.leave());
    await player.until(({ lobby }) => lobby.known.activity.state === "idle");
  }
  await part(host, "Result").getByText("1st of 3").waitFor();
  await part(guest, "Result").getByText("Escaped").waitFor();
});
