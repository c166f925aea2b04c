import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { DESK, box, openConsole, save } from "./kit/console.js";
import { eventually } from "./kit/index.js";
import { PASSWORD, openNamed, part, press, submit } from "./kit/lobby.js";
import { startTankServer } from "./kit/tanks.js";

const NAME = "<u>Ada</u>";
const REASON = "<u>Rude</u> & loud";

const openAsOperator = (server, path, options = DESK) =>
  openConsole(server, path, { token: "admin-token", ...options });

/** Opens an action's dialog, fills in its words and confirms it. */
async function act(operator, label, words) {
  await operator.click(label);
  const dialog = operator.page.getByRole("dialog");
  if (words) await dialog.getByRole("textbox").fill(words);
  await press(dialog, label);
}

const hasMarkup = ({ page }) => page.evaluate(() => document.querySelector("body u") !== null);
const isOnline = (player) => player.until(({ client }) => client.state === "online");

test("a player sees each thing that an operator does, and the audit log has it", async (t) => {
  const server = await startTankServer(t, { idle_seconds: 600 });
  const [operator, ada] = [await openAsOperator(server), await openNamed(server.url, NAME, { path: "" })];
  ada.expectError(/status of 40[13]/);
  await ada.play();
  await operator.page.getByRole("figure", { name: "Players" }).filter({ hasText: "Online1In rooms1" }).waitFor();
  await act(operator, "Announce", "Cake at <u>noon</u>");
  await ada.sees("Cake at <u>noon</u>");
  await act(operator, "Clear announcement");
  await ada.page.getByText("Cake at").waitFor({ state: "hidden" });

  await operator.click("Rooms", "link");
  await operator.page.getByRole("link", { name: /^tanks/ }).click();
  await box(operator, "Component").selectOption("seat");
  await part(operator, "Entities").getByText(`"${NAME}"`).first().waitFor();
  const [spectator] = await Promise.all([operator.page.waitForEvent("popup"), operator.click("Watch", "link")]);
  await spectator.getByText("Spectating").waitFor();
  await spectator.close();
  // The room's screen may ask once more before it closes.
  operator.expectError(/status of 404.*console\/rooms/);
  await act(operator, "Void", REASON);
  await ada.sees(`counts for nobody. Reason: ${REASON}`);

  await operator.click("Players", "link");
  await box(operator, "Find a player").fill("ada");
  await operator.click(NAME, "link");
  await act(operator, "Mute", REASON);
  await ada.sees(`You are muted for 1 hour. Reason: ${REASON}`);
  await ada.click("Dismiss");
  await ada.play();
  await ada.click("Chat");
  await submit(part(ada, "Chat"), "Message", "hello");
  await ada.sees("You are muted");
  await act(operator, "Unmute");
  await ada.sees("You can chat again.");

  await act(operator, "Kick", REASON);
  await ada.sees(`An operator has disconnected you. Reason: ${REASON}`);
  await ada.click("Connect again");
  await isOnline(ada);
  await act(operator, "Ban", REASON);
  await ada.sees(`This account is banned for 1 hour. Reason: ${REASON}`);
  await ada.click("Connect again");
  await ada.page.getByRole("button", { name: "Connect again", disabled: false }).waitFor();
  assert.equal(await ada.read(({ session }) => session.problem.code), "banned");
  assert.deepEqual([await hasMarkup(ada), await hasMarkup(operator)], [false, false]);
  await act(operator, "Unban");
  await operator.sees("Lifted the ban");
  await ada.click("Connect again");
  await isOnline(ada);

  await act(operator, "Reset password");
  const password = await operator.page.locator(".secret").textContent();
  await operator.click("Close");
  await ada.sees("This account has been signed out.");
  await ada.click("Connect again");
  await isOnline(ada);
  await ada.signIn(NAME, PASSWORD);
  await ada.sees("The name or the password is wrong.");
  await ada.signIn(NAME, password);
  await ada.signedInAs(NAME);

  await operator.click("Audit", "link");
  await operator.sees("Reset the password of");
  await operator.sees("Announce");
  const verbs = (await operator.page.locator(".act b").allInnerTexts()).map((line) => line.split(" ")[0]);
  assert.deepEqual(verbs.reverse(), ["Announce", "Clear", "Void", "Mute", "Unmute", "Kick", "Ban", "Unban", "Reset"]);

  await ada.play();
  await operator.click("Overview", "link");
  await act(operator, "Drain", "Back at noon.");
  await ada.sees("Back at noon.");
  await operator.sees("No new match starts");
});

test("an operator sees who shares an address, and ends a newcomer's probation", async (t) => {
  const server = await startTankServer(t, { idle_seconds: 600 });
  const operator = await openAsOperator(server, "players");
  (await openNamed(server.url, "Mallory", { path: "" })).expectError(/status of 403/);
  await openNamed(server.url, "Grace", { path: "" });
  await operator.click("Mallory", "link");
  await act(operator, "Ban", "Abuse");
  await operator.sees("Banned until");

  const newcomer = await openNamed(server.url, "Eve", { path: "" });
  await newcomer.play();
  await newcomer.click("Chat");
  await submit(part(newcomer, "Chat"), "Message", "hello");
  await newcomer.sees("You cannot chat, invite or play rated matches for 1 hour.");
  const rows = part(operator, "Same address").getByRole("listitem");
  await rows.filter({ hasText: /Eve.*On probation/ }).waitFor();
  assert.doesNotMatch(await rows.filter({ hasText: "Grace" }).innerText(), /probation/i);
  await operator.click("Eve", "link");
  await act(operator, "End probation");
  await operator.sees("Lifted the probation of Eve.");
  await newcomer.click("Chat");
  await submit(part(newcomer, "Chat"), "Message", "hello again");
  await newcomer.sees("hello again");
});

test("on a phone every screen fits, and a replaced token signs out those who held it", async (t) => {
  const server = await startTankServer(t, { idle_seconds: 600 });
  const [operator, designer] = [
    await openAsOperator(server, "", { phone: true }),
    await openConsole(server, "players"),
  ];
  await designer.page.getByRole("navigation", { name: "Design" }).waitFor();
  assert.equal(await designer.page.getByRole("navigation", { name: "Operate" }).count(), 0);
  const screens = {
    overview: "Healthy",
    players: "Nobody is online",
    "rooms/1": "#0",
    audit: "Audit log",
    tokens: "Replace",
  };
  for (const [path, text] of Object.entries(screens)) {
    await operator.page.goto(`${server.url}/console#/${path}`);
    await (path === "players" ? operator.page.locator(`[data-empty^="${text}"]`).waitFor() : operator.sees(text));
    assert.equal(await operator.page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth), 0, path);
  }

  await box(designer, "Hp").fill("777");
  await designer.click("Sign out");
  await designer.sees("unsaved changes to 1 row");
  await designer.click("Cancel");
  for (const page of [operator, designer]) page.expectError(/status of 401/);
  for (const role of ["Operator", "Designer"]) {
    await press(operator.page.getByRole("listitem").filter({ hasText: role }), "Replace");
    await press(operator.page.getByRole("dialog"), "Replace");
    await eventually(() => operator.page.locator(".secret").isVisible());
    await operator.click("Close");
  }
  await designer.sees("go on with your unsaved changes");
  await box(designer, "Token").fill(await readFile(join(server.state, "designer-token"), "utf8"));
  await designer.click("Open the console");
  await save(designer);
  assert.match(await readFile(join(server.data, "heroes/cpp.toml"), "utf8"), /^hp = 777$/m);
  await operator.click("Audit", "link");
  await operator.sees("for designer");
});
