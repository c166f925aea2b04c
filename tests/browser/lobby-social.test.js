import assert from "node:assert/strict";
import { test } from "node:test";
import { startServer } from "./kit/index.js";
import { PASSWORD, inMatch, openNamed, part, press, submit } from "./kit/lobby.js";
import { atRest, drive, ownTank, startTankServer } from "./kit/tanks.js";

const [ADA, BO, GUILD] = ["<b>Ada</b> &amp;", '"><img src=x>', "<u>Owls</u>"];
const LINE = "<img src=x onerror=alert(1)> <script>hi</script>";

const dialog = (player) => player.page.getByRole("dialog");
const hasMarkup = (player) =>
  player.page.evaluate(() => document.querySelector("body :is(u, script, [src=x])") !== null);

async function befriend(asker, other, name) {
  await submit(part(asker, "Your friends"), "Player's name", name);
  await press(part(other, "Requests"), "Accept");
  await part(asker, "Your friends").getByText("Online").waitFor();
}

test("friends, a guild and chat, where markup stays text", async (t) => {
  const server = await startServer(t);
  const [ada, bo] = await Promise.all([ADA, BO].map((name) => openNamed(server.url, name)));
  await submit(part(ada, "Your friends"), "Player's name", "Nobody");
  await ada.sees("No player has that name.");
  await befriend(ada, bo, BO);

  await ada.click("Guild", "link");
  await submit(ada.page, "Guild's name", GUILD);
  await ada.page.getByRole("heading", { name: GUILD }).waitFor();
  await bo.click("Guild", "link");
  await bo.page.getByLabel("Search guilds").fill("<U>");
  await press(part(bo, "Find a guild"), "Apply");
  await press(part(ada, "Applicants"), "Admit");
  await part(ada, "Members").getByText(BO).click();
  await press(dialog(ada), "Make officer");
  await part(bo, "Members").getByText("Officer").waitFor();

  await ada.click("Chat");
  await submit(part(ada, "Chat"), "Message", LINE);
  await bo.sees(LINE);
  await bo.click("Chat");
  await press(part(bo, "Chat"), ADA);
  await press(dialog(bo), "Whisper");
  await submit(part(bo, "Chat"), "Message", "<u>psst</u>");
  await part(ada, "Chat").locator("[data-channel=whisper]").getByText("<u>psst</u>").waitFor();
  const channel = (player) => part(player, "Chat").locator("option:checked");
  assert.equal(await channel(ada).textContent(), `To ${BO}`, "a reply goes to the whisperer");
  await (await bo.open()).click("Chat");
  await bo.until(({ lobby }) => lobby.guild);
  assert.equal(await channel(bo).textContent(), `To ${ADA}`, "and stays there over a reload");
  assert.deepEqual([await hasMarkup(ada), await hasMarkup(bo)], [false, false]);

  await press(part(ada, "Chat"), BO);
  await press(dialog(ada), "Block");
  await part(ada, "Chat").getByText("<u>psst</u>").waitFor({ state: "hidden" });
  await submit(part(bo, "Chat"), "Message", "still there?");
  await bo.sees(`There is a block between you and ${ADA}.`);
  assert.equal(await bo.page.getByLabel("Message").inputValue(), "still there?");

  await bo.page.getByLabel("Channel").selectOption("Guild");
  await ada.open();
  await part(ada, "Members").getByText(BO).click();
  await press(dialog(ada), "Kick from guild");
  await ada.sees(`To come back, ${BO} must be admitted again.`);
  await press(dialog(ada), "Kick from guild");
  await bo.sees(`You are no longer in ${GUILD}.`);
  await bo.until(({ lobby }) => !lobby.guild);
  await submit(part(bo, "Chat"), "Message", "for the guild alone");
  await bo.sees("Choose who is to hear this.");

  await press(part(bo, "Chat"), "Close the chat");
  await bo.click("Inbox", "link");
  await bo.page.keyboard.press("Escape");
  assert.equal(await bo.page.locator(".toasts .toast").count(), 0);
  await bo.page.getByRole("button", { name: "Delete" }).first().press("Enter");
  await bo.page.locator("li:focus").getByText(`You are now an officer of ${GUILD}.`).waitFor();
});

test("the chat forgets the name of an account that has been deleted", async (t) => {
  const server = await startServer(t);
  const [ada, bo] = await Promise.all(["Ada", "Bo"].map((name) => openNamed(server.url, name)));
  await bo.read(
    ({ lobby }, to) => lobby.user("say", { channel: "whisper", to, text: "farewell" }),
    await ada.read(({ lobby }) => lobby.me),
  );
  await ada.until(({ lobby }) => lobby.chat.lines[0]?.from.name === "Bo");
  await bo.read(({ client }, password) => client.deleteAccount(password), PASSWORD);
  await ada.click("Chat");
  await part(ada, "Chat").getByRole("button", { name: "Deleted player" }).waitFor();
  assert.doesNotMatch(await ada.page.evaluate(() => sessionStorage.getItem("pulsegate.chat")), /"Bo"/);
});

test("a friend is joined in a match, where the chat takes the keys only while it is open", async (t) => {
  const server = await startTankServer(t);
  const [ada, bo] = await Promise.all(["Ada", "Bo"].map((name) => openNamed(server.url, name)));
  await befriend(ada, bo, "Bo");
  await ada.click("Games", "link");
  await ada.play();
  await bo.sees("Playing Tanks");
  await press(part(bo, "Your friends"), "Join");
  assert.equal(await inMatch(bo), await inMatch(ada));

  const tank = await ownTank(ada);
  await ada.page.keyboard.press("Enter");
  await ada.page.getByLabel("Channel").selectOption("All");
  await ada.page.keyboard.type("was a sad dad", { delay: 20 });
  await ada.page.keyboard.press("Enter");
  await bo.sees("was a sad dad");
  assert.deepEqual(await atRest(ada), tank);
  await drive(ada, "KeyS");
  await drive(bo, "KeyS");
});

test("a player changes their password and deletes their account", async (t) => {
  const player = await openNamed((await startServer(t)).url, "Ada", { path: "profile" });
  player.expectError(/401.*\/api\/delete/);
  await player.click("Change password");
  await dialog(player).getByLabel("Current password").fill(PASSWORD);
  await dialog(player).getByLabel("New password", { exact: true }).fill("a newer password");
  await submit(dialog(player), "New password again", "a newer passwrod");
  await player.sees("The two new passwords differ.");
  await submit(dialog(player), "New password again", "a newer password");
  await player.sees("Password changed.");

  await player.click("Delete account");
  await player.sees("This remains in the operator's files");
  await submit(dialog(player), "Password", PASSWORD);
  await dialog(player)
    .getByRole("alert")
    .getByText(/password/i)
    .waitFor();
  await submit(dialog(player), "Password", "a newer password");
  await player.sees("You are a guest");
  await player.click("Friends", "link");
  await submit(part(player, "Your friends"), "Player's name", "Ada");
  await player.sees("No player has that name.");
});
