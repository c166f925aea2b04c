import assert from "node:assert/strict";
import { test } from "node:test";
import { openPlayer, startServer } from "./kit/index.js";
import { eventually } from "./kit/wait.js";
import { drive, ownTank, startTankServer } from "./kit/tanks.js";

const PASSWORD = "tracks and turrets";
const accountOf = (player) => player.read(({ client }) => client.account);

test("a guest registers in mid-match and keeps account and tank, then signs out and in", async (t) => {
  const name = "<b>Zoë</b> &amp;";
  const player = await openPlayer((await startTankServer(t)).url);
  await player.play();
  const [guest, tank] = [await accountOf(player), await drive(player, "KeyS")];
  await player.register(name, PASSWORD);
  await player.signedInAs(name);
  assert.equal((await accountOf(player)).id, guest.id);
  assert.deepEqual(await ownTank(player), tank);
  await player.page.getByTitle("Scoreboard").click();
  await player.page.locator(".scoreboard").getByText(name, { exact: true }).waitFor();

  await player.open();
  assert.equal((await accountOf(player)).name, name, "a reload stays signed in");
  assert.deepEqual(await ownTank(player), tank, "and keeps the seat");

  await player.click("Account");
  await player.click("Sign out");
  await player.until(({ client }, id) => client.state === "online" && client.account.id !== id, guest.id);
  await player.page.getByRole("dialog").waitFor({ state: "hidden" });

  player.expectError(/40[19].*\/api\/(register|login)/);
  await player.register(name.toUpperCase(), PASSWORD);
  await player.sees("That name is taken.");
  await player.signIn(name, "not the password");
  await player.page
    .getByRole("alert")
    .filter({ hasText: /password/i })
    .waitFor();
  await player.signIn(name, PASSWORD);
  await player.signedInAs(name);
  assert.equal((await accountOf(player)).id, guest.id);
  await eventually(async () => (await player.page.context().cookies()).length === 0, "the left guest's cookie to go");
});

test("a second login takes the seat, and the first page is told and stays away", async (t) => {
  const server = await startTankServer(t);
  const [first, second] = [await openPlayer(server.url), await openPlayer(server.url)];
  await first.register("Ada", PASSWORD);
  await first.signedInAs("Ada");
  await first.play();
  const tank = await drive(first, "KeyS");

  const calls = [];
  first.page.on("request", (request) => request.url().includes("/api/") && calls.push(request.url()));
  await second.signIn("Ada", PASSWORD);
  await first.sees("Signed in somewhere else");
  assert.deepEqual(await ownTank(second), tank);
  // Longer than the page's longest wait between tries.
  const until = await second.read(({ client: { room } }) => room.latest.tick + 3 * room.tickRate);
  await second.until(({ client }, tick) => client.room.latest.tick > tick, until);
  assert.deepEqual(calls, []);

  await first.click("Play here instead");
  await second.sees("Signed in somewhere else");
  assert.deepEqual(await ownTank(first), tank);
});

test("two tabs of one browser can be two players, and the browser remembers both", async (t) => {
  const first = await openPlayer((await startTankServer(t)).url);
  const second = await first.openTab();
  const { id } = await accountOf(second);
  await first.sees("Signed in somewhere else");
  const { keyboard } = first.page;
  for (const key of ["Escape", "Enter", "Tab", "Tab", "Enter"]) await keyboard.press(key);
  await first.until(({ client }) => client.state === "online");
  const other = await accountOf(first);
  assert.notEqual(other.id, id);

  await Promise.all([first.open(), second.open()]);
  assert.deepEqual([(await accountOf(first)).id, (await accountOf(second)).id], [other.id, id]);

  await first.register("Bo", PASSWORD);
  await first.signedInAs("Bo");
  const { name } = await accountOf(await second.open());
  const third = await second.openTab();
  assert.equal((await accountOf(third)).name, "Bo");
  await third.click("Account");
  await third.click(`Play as ${name}`);
  await third.signedInAs(name);
});

test("a guest outlives the page's storage, and an account the loss of any answer", async (t) => {
  const player = await openPlayer((await startServer(t)).url);
  const { page } = player;
  const { id } = await accountOf(player);
  const cookies = async () => (await page.context().cookies()).filter(({ httpOnly }) => httpOnly).length;
  await eventually(cookies, "the cookie");
  await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
  assert.equal((await accountOf(await player.open())).id, id);

  player.expectError(/\/api\//);
  const loseAnswers = (call, times) =>
    page.route(`**/api/${call}`, (route) => route.fetch().then(() => route.abort()), { times });
  await loseAnswers("register", 2);
  await player.register("Ada", PASSWORD);
  await player.sees("This may have worked all the same");
  await page.reload();
  await player.sees("Sign in to go on");
  await page.getByLabel("Password").fill(PASSWORD);
  await player.click("Show");
  assert.equal(await page.getByLabel("Password").getAttribute("type"), "text");
  await player.click("Sign in");
  await (await player.attach()).signedInAs("Ada");
  assert.equal((await accountOf(player)).id, id);
  await eventually(async () => (await cookies()) === 0, "the cookie to go");

  let guesses = 0;
  page.on("request", (request) => request.url().endsWith("/api/password") && guesses++);
  const change = (old) => player.read(({ client }, from) => client.changePassword(from, "a newer password"), old);
  await assert.rejects(change("not the password"));
  assert.equal(guesses, 1);
  await loseAnswers("password", 2);
  await assert.rejects(change(PASSWORD), /may have worked/);
  await change(PASSWORD);
  await loseAnswers("delete", 1);
  await player.read(({ session }) => session.deleteAccount("a newer password"));
  const guest = await accountOf(player);
  await loseAnswers("register", 1);
  await player.register("Ada", PASSWORD);
  await player.signedInAs("Ada");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.equal((await accountOf(player)).id, guest.id);
});
