// For tests of the galaxy.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openPlayer, startServer } from "./index.js";

/** A small universe without bots, whose cycles take a second. `rules` sets keys of `galaxy/rules.toml`. */
export function startGalaxyServer(t, { rules = {}, map = {} } = {}) {
  const data = {
    "galaxy/maps/universe.toml": { cycle_seconds: 1, bot_corporations: 0, bot_pilots: 0, ...map },
    "galaxy/generator.toml": { stars: 200 },
    "galaxy/rules.toml": rules,
  };
  return startServer(t, { data });
}

/** A new guest who has founded a corporation through the page. */
export async function founder(url, name, options) {
  const player = await openPlayer(url, options);
  await player.play("Galaxy");
  await player.page.getByLabel("Corporation name").fill(name);
  await player.click("Found");
  await player.sees(`Colony of ${name}`);
  return player;
}

/** Takes the starting credits out of the rules, so that those already given count as earned. */
export async function endGrants(server, player) {
  const file = join(server.data, "galaxy/rules.toml");
  const text = (await readFile(file, "utf8")).replace(/^credits = \d+$/gm, "credits = 0");
  await writeFile(file, text);
  await player.until((app) => app.stage.game.universe.rules.haul_credits === 0);
}

/** Overruns the sprint's galaxy at once, and waits for its result. The next has the usual length again. */
export async function endSprint(server, player) {
  const file = join(server.data, "galaxy/maps/sprint.toml");
  const text = await readFile(file, "utf8");
  // No shorter than it must be, so that on a slow machine the next epoch does not end too.
  const seconds = await player.read(({ client: { room } }) =>
    Math.max(10, Math.ceil(room.latest.tick / room.tickRate)),
  );
  await writeFile(
    file,
    text
      .replace("epoch_seconds = 600", `epoch_seconds = ${seconds}`)
      .replace("cycle_seconds = 1", "cycle_seconds = 0.1"),
  );
  await player.sees("Your place");
  await writeFile(file, text);
}

export const credits = (app) => app.stage.game.universe.credits;

export const hasCredits = (player, amount) =>
  player.until((app, expected) => app.stage.game.universe.credits === expected, amount);

/** The player's ship as the server last sent it. */
export const ownVessel = (player) =>
  player.until(({ stage }) => stage.game.universe.rows("vessel").get(stage.game.universe.shipUnit));

/** Gives a function that sends a touch event, with the place of each finger that is then down. */
export async function fingers(player) {
  const session = await player.page.context().newCDPSession(player.page);
  return (type, ...places) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
}
