import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, openPlayer, slowLink, startServer } from "./kit/index.js";
import { part, patientLobby, practise } from "./kit/lobby.js";

/** Gold changes only by trade, and the end screen outlasts the test. */
const DATA = {
  ...patientLobby(),
  "moba/rules.toml": { starting_gold: 800, gold_per_second: 0, end_screen_seconds: 300 },
};
/** The home screen draws a tank battle, which a busy machine can do without. */
const QUIET_SCREEN = "#/friends";

async function startMatch(player, name) {
  const area = await practise(player, "moba", { queue: "1v1", hero: name });
  await part(player, name).waitFor();
  return area;
}

/** The player's hero as the server has it, once `holds` is true of it. */
function hero(player, holds = () => true) {
  const read = ({ stage }) => {
    const { body, own, progress, route } = stage.game.scene.match.me;
    const lists = { ranks: [...own.ranks], readyTicks: [...own.ready_ticks], items: [...progress.items] };
    return { x: body.x, y: body.y, gold: own.gold, walks: route.count > 0, ...lists };
  };
  return eventually(async () => [await player.read(read)].find(holds), `${holds}`);
}

/** Waits until the page draws the hero at this place. */
const drawnAt = (player, place) =>
  player.until(({ stage }, { x, y }) => {
    const { figure } = stage.game.pilot;
    return Math.hypot(figure.x - x, figure.y - y) < 1;
  }, place);

/** Where a place on the map is on the page. */
const onScreen = (player, place) => player.read(({ stage }, at) => stage.game.camera.toScreen(at), place);

/** In the page: draws a frame within the event that gives an order, so before any answer, and notes the hero's step. */
function watchNextOrder({ stage: { game } }) {
  const measure = () => {
    const { x, y } = game.pilot.figure;
    for (const until = performance.now() + 50; performance.now() < until;);
    game.draw(performance.now());
    window.lead = Math.hypot(game.pilot.figure.x - x, game.pilot.figure.y - y);
  };
  addEventListener("pointerdown", measure, { once: true });
}

const button = (player, name) => player.page.getByRole("button", { name, exact: true });

const isNear = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < 10;

test("a player shops, walks, casts, surrenders and watches the replay", async (t) => {
  const server = await startServer(t, { data: DATA });
  const player = await openPlayer((await slowLink(t, server.url, { delayMs: 150 })).url + QUIET_SCREEN);
  const { keyboard, mouse } = player.page;
  const area = await startMatch(player, "Python");

  await player.sees("Learn a skill: click a +, or press Shift+Q");

  // Of 800 gold, a Keyboard takes 350 and gives 60% back. Coffee takes 250. Each is bought once: the first by a
  // double click, and the second by two clicks before the answer.
  await keyboard.press("KeyP");
  await button(player, "Buy Keyboard").dblclick({ delay: 100 });
  await hero(player, ({ items }) => items[0] === 1);
  await player.click("Sell Keyboard");
  await button(player, "Buy Coffee").evaluate((buy) => [buy.click(), buy.click()]);
  const start = await hero(player, ({ items }) => items[0] === 4);
  assert.equal(start.gold, 410);
  await keyboard.press("Escape");
  await part(player, "Shop").waitFor({ state: "hidden" });

  // A page that has just stalled predicts nothing, so a busy machine may need another walk.
  let place = start;
  await eventually(async () => {
    await player.read(watchNextOrder);
    const goal = { x: start.x + 300, y: start.y + (place.y < start.y ? 150 : -150) };
    const { x, y } = await onScreen(player, goal);
    await mouse.click(x, y, { button: "right" });
    place = await hero(player, (now) => isNear(now, goal) && !now.walks);
    await drawnAt(player, place);
    return (await player.read(() => window.lead)) > 5;
  }, "the hero to set off before the server answers");

  // A refusal is shown too briefly to be polled for.
  await player.page.locator(".moba [role=alert]").evaluate((alert) => {
    window.alerts = [];
    new MutationObserver(() => window.alerts.push(alert.textContent)).observe(alert, { childList: true });
  });
  await keyboard.press("KeyQ");
  await player.until(() => window.alerts.includes("Indentation Error has not been learned."));
  await keyboard.press("Shift+KeyQ");
  await hero(player, ({ ranks }) => ranks[0] === 1);
  await keyboard.press("KeyQ");
  await hero(player, ({ readyTicks }) => readyTicks[0] > 0);
  await button(player, "Indentation Error").hover();
  await player.sees("45 mana · 7 s cooldown · range 850");

  await player.click("Scoreboard");
  await player.click("Surrender");
  await player.click("Vote to surrender");
  await part(player, "Scoreboard").getByRole("heading", { name: "Defeat" }).waitFor();
  await player.sees("Blue surrendered after");
  await player.click("Continue");
  await part(player, "Result").waitFor();
  await player.open();
  await part(player, "Result").getByText("Defeat").waitFor();

  await player.click("Replay");
  await player.until(({ client }, played) => client.room?.playback && client.room.area === played, area);
  const showsTeam = ({ client: { room }, stage }, team) =>
    room.playback?.team === team && stage.game.scene.match.team === team;
  await player.until(showsTeam, 0);
  const view = player.page.getByRole("combobox", { name: "View" });
  const seats = await player.read(({ client }) => client.room.following.seats);
  const rival = seats.findLast(({ team }) => team === 1).seat;
  await view.selectOption(`${rival}`);
  await player.until(showsTeam, 1);
  await player.until(({ stage }, seat) => stage.game.scene.focus === seat, rival);
  await view.selectOption("Everything");
  await player.until(({ client }, count) => client.room.latest?.rows("own").size === count, seats.length);
  await player.page.getByRole("slider", { name: "Position" }).press("End");
  await player.sees("Red wins");
  assert.equal(await player.read(({ client }) => client.viewMismatches), 0);
});

test("on a phone, taps walk and buy, a drag from a skill casts it, and a hold only reads it", async (t) => {
  const skills = ["goroutines", "import-antigravity", "duck-typing", "global-lock"];
  const server = await startServer(t, { data: { ...DATA, "heroes/python.toml": { skills } } });
  const player = await openPlayer(server.url + QUIET_SCREEN, { phone: true });
  const { page } = player;
  const tap = (name) => button(player, name).tap();
  await startMatch(player, "Python");

  await tap("Shop");
  await tap("Buy Coffee");
  await tap("Close the shop");
  await tap("Raise Import Antigravity");
  const start = await hero(player, ({ items, ranks }) => items[0] === 4 && ranks[1] === 1);

  const goal = { x: start.x + 100, y: start.y - 300 };
  const { x, y } = await onScreen(player, goal);
  await page.touchscreen.tap(x, y);
  await drawnAt(player, await hero(player, (now) => isNear(now, goal) && !now.walks));

  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const middleOf = async (name) => {
    const box = await button(player, name).boundingBox();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  };
  await player.read(({ client: { room } }) => {
    const request = room.request.bind(room);
    window.sent = [];
    room.request = (command, message) => (window.sent.push(command), request(command, message));
  });
  // One skill needs no aim, and the other does.
  for (const name of ["Goroutines", "Import Antigravity"]) {
    await touch("touchStart", await middleOf(name));
    await page.getByRole("tooltip").getByText(name).waitFor();
    await touch("touchEnd");
    await page.getByRole("tooltip").waitFor({ state: "hidden" });
    assert.deepEqual(await player.read(({ stage }) => [window.sent, stage.game.pilot.armed]), [[], undefined]);
  }
  await tap("Goroutines");
  await player.until(() => window.sent.includes("cast"));

  // The skill is a dash, so a drag to the right takes the hero there.
  const from = await middleOf("Import Antigravity");
  await touch("touchStart", from);
  await touch("touchMove", { x: from.x + 80, y: from.y });
  await touch("touchEnd");
  await hero(player, (now) => now.x > goal.x + 200 && Math.abs(now.y - goal.y) < 10);
});
