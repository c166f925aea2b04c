// The main flows, in the browsers that the browser suite does not use. Each step goes on from the one before.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { ownVessel } from "../browser/kit/galaxy.js";
import { placesOf, redLine } from "../browser/kit/gems.js";
import { PASSWORD, inMatch, patientLobby } from "../browser/kit/lobby.js";
import { startServer } from "../browser/kit/server.js";
import { hasMoved, ownTank } from "../browser/kit/tanks.js";
import { eventually } from "../browser/kit/wait.js";
import { BROWSERS, startBrowser } from "./player.js";

const NAME = "Zoë <b>";
/** Nobody falls or runs out of time, and one line of C++'s nearly all red board charges its skill. */
const DATA = {
  ...patientLobby(),
  "tanks/rules.toml": { seats: 4, tank_hp: 10_000, missile_damage: 1, round_seconds: 600 },
  "gems/rules.toml": { countdown_seconds: 0.5, turn_seconds: 600, health_percent: 10_000, weight: 1 },
  "heroes/cpp.toml": { charge: 3 },
  "moba/rules.toml": { end_screen_seconds: 300 },
  "galaxy/maps/universe.toml": { bot_corporations: 0, bot_pilots: 0 },
  "galaxy/generator.toml": { stars: 200 },
};

const whole = ({ x, y }) => ({ x: Math.round(x), y: Math.round(y), duration: 0 });
const accountOf = (player) => player.until(({ client }) => client.state === "online" && client.account);

/** Holds a key until `done`. */
async function hold({ driver }, key, done) {
  await driver.actions().keyDown(key).perform();
  await done();
  await driver.actions().keyUp(key).perform();
}

async function practise(player, game, hero) {
  await player.click("Practise", game);
  await player.click(hero, "Heroes");
  await player.check(`${game}-select`);
  await player.click("Ready");
  await inMatch(player);
}

/** Opens a screen of the lobby, from wherever the last step has ended. */
async function goTo(player, path) {
  await player.read(({ stage }) => stage.game && stage.leave());
  await player.until(({ lobby }) => lobby.known.activity.state !== "playing");
  await player.read((app, screen) => app.go(screen), path);
}

const FLOWS = {
  async account(player, server) {
    await player.open(`${server.url}#/friends`);
    await player.attach();
    const guest = await accountOf(player);
    await player.click("Account");
    await player.type("Name", NAME);
    await player.type("Password", PASSWORD, Key.ENTER);
    await player.sees(`Signed in as ${NAME}`);
    await player.check("registered");
    await player.open();
    await player.attach();
    const { id, name } = await accountOf(player);
    assert.deepEqual([guest.guest, id, name], [true, guest.id, NAME]);
  },

  async lobby(player) {
    await player.click("Guild");
    await player.type("Guild's name", "Owls", Key.ENTER);
    await player.sees("Members");
    await player.click("Chat");
    await player.type("Message", "Grüße, <u>owls</u>", Key.ENTER);
    await player.sees("Grüße, <u>owls</u>");
  },

  async tanks(player) {
    await goTo(player, "");
    await player.check("home");
    await player.click("Play", "Tanks");
    const tank = await ownTank(player);
    await hold(player, "s", () => hasMoved(player, tank));
  },

  async gems(player) {
    await goTo(player, "");
    await practise(player, "Gems", "C++");
    await player.sees("Your turn");
    const line = await redLine(player);
    const [first, ...rest] = (await placesOf(player, line)).map(whole);
    const stroke = player.driver.actions().move(first).press();
    for (const place of rest) stroke.move(place);
    await stroke.release().perform();
    await player.until(({ stage }, cells) => `${stage.game.table.battle.teams[0].played}` === `${cells}`, line);
    await player.click("Help");
    await player.check("help");
    await player.click("Close");
    await player.until(() => !document.querySelector("dialog"));
    await player.driver.actions().sendKeys(Key.SPACE).perform();
    await player.until(({ stage }) => stage.game.table.battle.me.vitals.casts === 1);
  },

  async moba(player) {
    await goTo(player, "");
    await practise(player, "MOBA", "Python");
    const { x, y } = await player.until(({ stage }) => stage.game.scene?.match?.me.body);
    const inSight = ({ stage }, at) =>
      [stage.game.camera.toScreen(at)].find((it) => it.x > 0 && it.x < innerWidth && it.y > 0 && it.y < innerHeight);
    const goal = await player.until(inSight, { x: x + 300, y });
    // An attack-move, since clicks go astray in WebKit's driver after one of the right button.
    await player.driver.actions().sendKeys("a").move(whole(goal)).click().perform();
    await player.until(({ stage }, from) => stage.game.scene.match.me.body.x > from + 200, x);
    await player.driver.actions().keyDown(Key.SHIFT).sendKeys("q").keyUp(Key.SHIFT).perform();
    await player.until(({ stage }) => stage.game.scene.match.me.own.ranks[0] === 1);
    // WebKit's driver would go on holding Shift.
    await player.driver.actions().clear();
    await player.check("moba-walk");
    for (const button of ["Scoreboard", "Surrender", "Vote to surrender"]) await player.click(button);
    await player.sees("Defeat");
  },

  async replay(player) {
    await player.click("Continue");
    await player.click("Replay");
    await player.until(({ client }) => client.room?.playback && client.room.latest?.tick > 5);
    await player.click("Pause");
    await player.until(({ client }) => client.room.playback.paused);
    await player.type("Position", Key.END);
    await player.until(({ client: { room } }) => room.latest?.tick === room.playback.last_tick);
  },

  async galaxy(player) {
    await goTo(player, "");
    await player.click("Play", "Galaxy");
    await player.type("Corporation name", "Vega Works");
    await player.click("Found");
    await player.sees("Colony of Vega Works");
    await player.check("galaxy-colony");
    for (const button of ["Flight", "Enlist as a pilot", "Launch"]) await player.click(button);
    await player.sees("In flight");
    const { x } = await ownVessel(player);
    await hold(player, x > 0 ? "a" : "d", () => eventually(async () => (await ownVessel(player)).x !== x));
  },

  async console(player, server) {
    await player.open(`${server.url}/console#/data/heroes/python`);
    await player.type("Token", await readFile(join(server.state, "designer-token"), "utf8"));
    await player.click("Open the console");
    await player.type("Hp", Key.END, Key.BACK_SPACE.repeat(3), "1234");
    await player.sees("Valid, not saved");
    await player.click("Save");
    await eventually(async () => /^hp = 1234$/m.test(await readFile(join(server.data, "heroes/python.toml"), "utf8")));
  },
};

for (const browser of Object.keys(BROWSERS)) {
  test(browser, async (t) => {
    const [player, server] = [await startBrowser(t, browser), await startServer(t, { data: DATA })];
    for (const [name, flow] of Object.entries(FLOWS)) {
      await t.test(`${browser}: ${name}`, () => flow(player, server).finally(() => player.check(name)));
    }
  });
}
