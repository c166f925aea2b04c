import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { DESK, openConsole } from "./kit/console.js";
import { eventually, openPlayer, startServer } from "./kit/index.js";
import { openNamed, part, press, practise } from "./kit/lobby.js";
import { asOperator, caller, listen } from "./kit/services.js";

const MARKUP = "<u>Sorry</u> & thanks";

const hasMarkup = ({ page }) => page.evaluate(() => document.querySelector("body u") !== null);
const fits = ({ page }) =>
  page.evaluate(() =>
    [...document.querySelectorAll("main, .bar, .bar nav")].every((it) => it.scrollWidth <= it.clientWidth),
  );
const hasCoins = (player, coins) => player.until(({ client }, wanted) => client.data.wallet.coins === wanted, coins);
/** Slow enough for the server to answer between the two clicks. */
const doubleClick = (within, name) => within.getByRole("button", { name }).first().dblclick({ delay: 150 });

for (const phone of [false, true]) {
  test(`on a ${phone ? "phone" : "desktop"}, a player claims, buys and exports, and a double click acts once`, async (t) => {
    const server = await startServer(t);
    const [operator, ada] = [await asOperator(server), await openPlayer(server.url, { phone })];
    const account = await ada.read(({ client }) => client.account.id);
    const { daily_coins: daily, heroes } = await ada.read(({ lobby }) => lobby.user("shop"));
    const { hero, price } = heroes.toSorted((a, b) => a.price - b.price)[0];

    await ada.click("Shop", "link");
    await doubleClick(part(ada, "Daily reward"), "Claim");
    await part(ada, "Daily reward").getByText("Claimed").waitFor();
    await hasCoins(ada, daily);
    assert((await ada.read(({ client }) => client.data.records.daily.gift_from_day)) > 0);

    await ada.page.goto("about:blank");
    await operator("players/notify", { account, title: MARKUP, text: MARKUP, gift: { coins: price }, key: "1" });
    await ada.open(server.url);
    await ada.page.locator("a[aria-label=Inbox][data-count='1']").click();
    const notice = ada.page.getByRole("listitem", { name: MARKUP });
    await doubleClick(notice, "Claim");
    await notice.getByText("Claimed").waitFor();
    await hasCoins(ada, daily + price);
    assert.deepEqual([await hasMarkup(ada), await fits(ada)], [false, true]);

    await ada.click("Shop", "link");
    await part(ada, "Heroes").getByRole("button", { name: /^Buy/ }).first().click();
    await doubleClick(ada.page.getByRole("dialog"), /^Buy for/);
    await ada.until(({ lobby }, code) => lobby.known.profile.heroes.includes(code), hero);
    await part(ada, "History")
      .getByText(`-${price.toLocaleString("en")} coins`)
      .waitFor();
    assert.deepEqual([await ada.page.locator(".toast.error").count(), await fits(ada)], [0, true]);

    await ada.open(`${server.url}/?again#/profile`);
    const [download] = await Promise.all([ada.page.waitForEvent("download"), ada.click("Export my data")]);
    const { wallet, ledger, inbox } = JSON.parse(await readFile(await download.path(), "utf8"));
    assert.deepEqual(
      [wallet, ledger.map(({ change }) => change), inbox[0].title],
      [{ coins: daily }, [-price, price, daily], MARKUP],
    );

    const name = await ada.read(({ lobby }, code) => lobby.heroes.moba.find((each) => each.code === code).name, hero);
    if (!phone) await practise(ada, "moba", { hero: name });
  });
}

test("a round's kills reach the weekly board, and an operator can take them off it", async (t) => {
  const rules = { seats: 2, tank_hp: 1, shield_seconds: 0, respawn_seconds: 0, hit_radius: 100, round_seconds: 25 };
  const server = await startServer(t, { data: { "tanks/rules.toml": rules } });
  const [call, ada] = [await asOperator(server), await openNamed(server.url, "<u>Ada</u>", { path: "" })];
  await ada.play();
  await ada.page.keyboard.down("Space");
  const keys = ["KeyW", "KeyD", "KeyS", "KeyA"];
  const { rows } = await eventually(async () => {
    keys.push(keys.shift());
    await ada.page.keyboard.press(keys[0], { delay: 500 });
    const board = await call("boards/show", { board: "tanks.kills" });
    return board.total > 0 && board;
  });
  await ada.page.keyboard.up("Space");
  await ada.click("Leave");
  await ada.click("Ranks", "link");
  await ada.click("Tank kills", "radio");
  await ada.page
    .getByRole("row")
    .filter({ hasText: `<u>Ada</u>${rows[0].score}` })
    .waitFor();
  await part(ada, "Prizes").getByText("Ranks 2–3").waitFor();
  await ada.click("Friends", "radio");
  await ada.sees("1 player among you and your friends");
  await ada.click("Last week", "radio");
  await ada.sees("0 players among you and your friends");

  const operator = await openConsole(server, "boards", { token: "admin-token", ...DESK });
  await operator.click("Remove");
  await press(operator.page.getByRole("dialog"), "Remove");
  await operator.sees("0 players, until");
  assert.deepEqual([await hasMarkup(ada), await hasMarkup(operator)], [false, false]);
});

test("an operator edits a player's wallet and records, and ties in a service, all of it audited", async (t) => {
  const server = await startServer(t);
  const ada = await openNamed(server.url, "Ada", { path: "shop" });
  const account = await ada.read(({ client }) => client.account.id);
  const operator = await openConsole(server, "services", { token: "admin-token", ...DESK });
  operator.expectError(/status of 400/);
  const dialog = operator.page.getByRole("dialog");
  const act = async (label, fields) => {
    await operator.click(label);
    for (const [name, text] of Object.entries(fields)) await dialog.getByLabel(name).fill(text);
  };
  const readSecret = async (title) => {
    const secret = await dialog.locator(`code[aria-label="${title}"]`).textContent();
    await press(dialog, "Close");
    return secret;
  };

  await act("New token", { Name: "reader", Scopes: "feed/*" });
  await press(dialog, "Create");
  const reader = caller(`${server.url}/api/server`, await readSecret("New token"));
  let answer = 500;
  const url = await listen(t, (_, __, response) => response.writeHead(answer).end());
  await act("Set an endpoint", { Name: "studio", Address: url });
  await dialog.getByLabel("Wallet changes").check();
  await press(dialog, "Save");
  assert.match(await readSecret("Signing secret"), /^whsec_/);

  await operator.page.goto(`${server.url}/console#/players/${account}`);
  await act("Grant", { Amount: "25", Reason: MARKUP });
  await doubleClick(dialog, "Grant");
  await part(operator, "Ledger").getByText(MARKUP).waitFor();
  await part(ada, "History").getByText(MARKUP).waitFor();
  assert.deepEqual(
    (await reader("feed/read")).events.map(({ balance }) => balance),
    [25],
  );

  await act("Edit", { Value: "{}" });
  await press(part(ada, "Daily reward"), "Claim");
  await ada.sees("Claimed");
  await press(dialog, "Save");
  await operator.sees("The record has changed since it was read.");
  await press(dialog, "Close");
  await part(operator, "Records")
    .getByText(/"gift_from_day":[1-9]/)
    .waitFor();
  await act("Edit", { Value: '{"gift_from_day": "soon"}' });
  await press(dialog, "Save");
  await operator.sees("That is no");
  await dialog.getByRole("textbox").fill('{"gift_from_day": 0}');
  await press(dialog, "Save");
  await ada.sees("Ready to claim");

  await act("Send a notice", { Title: MARKUP, Gift: "5" });
  await press(dialog, "Send");
  await ada.sees(`In your inbox: ${MARKUP}`);
  await part(operator, "Inbox").getByText("Unclaimed").waitFor();
  for (const entry of ["Grant 25 coins to Ada", "Edit the record daily of Ada", `Ada (${MARKUP}, 5 coins)`])
    await part(operator, "What operators have done").getByText(entry).first().waitFor();
  assert.deepEqual([await hasMarkup(ada), await hasMarkup(operator)], [false, false]);

  const tabs = operator.page.locator(".top .tabs");
  assert(await tabs.evaluate((it) => it.scrollWidth <= it.clientWidth), "some tabs are out of sight");
  await operator.click("Services", "link");
  await operator.sees("It answered 500.");
  await operator.click("Retry");
  answer = 200;
  await press(dialog, "Retry");
  await operator.sees("all sent");
});
