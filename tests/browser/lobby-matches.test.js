import assert from "node:assert/strict";
import { test } from "node:test";
import { drag, redLine } from "./kit/gems.js";
import { openPlayer, startServer } from "./kit/index.js";
import { heroTile, inMatch, openNamed, part, patientLobby, press, submit } from "./kit/lobby.js";

const CONNECTION_FAILED = /net::ERR_|WebSocket connection/;
const SHORT_BATTLE = { "gems/rules.toml": { countdown_seconds: 1, battle_seconds: 2, result_seconds: 1 } };

const card = (player, mode) => player.page.locator(`article[data-mode=${mode}]`);
const accountOf = (player) => player.read(({ lobby }) => lobby.me);
const all = (players, step) => Promise.all(players.map(step));

test("two players go from a party through the queue and select, over a crash, into the match", async (t) => {
  const server = await startServer(t, { data: patientLobby({ bots_seconds: 3 }) });
  const both = await Promise.all([
    openNamed(server.url, "Ada", { path: "party" }),
    openNamed(server.url, "Bo", { phone: true }),
  ]);
  const [ada, bo] = both;

  await submit(part(ada, "Invite"), "Player's name", "bo");
  await press(part(bo, "Invitation"), "Accept");
  await bo.sees("The leader chooses a game");
  await bo.click("Games", "link");
  await press(card(bo, "gems"), "Practise");
  await bo.sees("Only the party's leader can do that.");

  const { id } = await ada.read(({ lobby }) => lobby.user("create_guild", { name: "Owls" }));
  await bo.read(({ lobby }, guild) => lobby.user("apply_to_guild", { guild }), id);
  await ada.page.getByRole("link", { name: "Guild" }).click();
  await ada.click("Admit");
  await ada.click("Open a team room");
  await bo.click("Team up", "link");
  await press(part(bo, "Team rooms"), "Join");
  await part(ada, "Members").getByText("Bo").waitFor();
  await ada.click("Go to battle");
  await press(part(bo, "Ready check"), "Ready");
  await bo.click("Enter");
  await ada.sees("1 of 2 entered");
  await ada.page.keyboard.press("Enter");
  await heroTile(ada, "Rust").click();
  await heroTile(bo, "Rust").getByText("Taken").click();
  await bo.sees("Ada has picked Rust.");
  assert.ok(await bo.page.getByRole("button", { name: "Ready" }).isDisabled(), "ready needs a pick");
  await submit(part(bo, "Hero select"), "Message", "take <i>Rust</i>, then");
  await ada.sees("take <i>Rust</i>, then");

  both.forEach((player) => player.expectError(CONNECTION_FAILED));
  await server.stop("SIGKILL");
  await server.start();
  await ada.open();
  await ada.sees("take <i>Rust</i>, then");
  await heroTile(ada, "Rust").and(ada.page.locator("[aria-pressed=true]")).waitFor();
  await heroTile(bo).click();
  await all(both, (player) => player.click("Ready"));

  const [area, other] = await all(both, inMatch);
  assert.equal(area, other);
  await part(ada, "Hero select").waitFor({ state: "hidden" });

  await bo.open();
  await bo.page.locator(".stage").getByText("Rust").first().waitFor();
  await bo.click("Leave");
  await bo.sees("counts as an escape");
  await bo.click("Leave the match");
  await ada.sees(/Your teammate .Bo. has left. A bot takes over./);
  await bo.until(({ lobby }) => lobby.known.activity.state === "idle");
});

test("two guilds' team rooms meet, and a dodge sends the others back to the queue", async (t) => {
  const server = await startServer(t, { data: patientLobby({ bots_seconds: 300, uneven_teams_seconds: 1 }) });
  const everyone = await all(["Ada", "Bo", "Cy"], (name) => openNamed(server.url, name, { path: "guild" }));
  const [ada, bo, cy] = everyone;
  await submit(ada.page, "Guild's name", "Owls");
  await submit(cy.page, "Guild's name", "Foxes");
  await submit(part(ada, "Members"), "Player's name", "Bo");
  await press(part(bo, "Invitations"), "Accept");

  await ada.click("Open a team room");
  await press(part(bo, "Team rooms"), "Join");
  await part(ada, "Members").getByText("Bo").waitFor();
  await ada.click("Go to battle");
  await part(ada, "Members").getByText("Not ready").waitFor();
  await press(part(bo, "Ready check"), "Ready");
  await part(ada, "Queue").getByText("2 players in the queue").waitFor();
  await press(part(bo, "Queue"), "Cancel");
  await ada.sees("Bo left the queue.");
  await ada.click("Go to battle");
  await press(part(bo, "Ready check"), "Ready");

  assert.equal(await part(cy, "Team rooms").getByRole("listitem").count(), 0, "another guild sees no room");
  await cy.click("Open a team room");
  await cy.click("Go to battle");
  await part(cy, "Opponents").getByText("Owls").waitFor();
  await press(part(cy, "Hero select"), "Leave");
  await cy.click("Leave the match");
  await part(cy, "Penalty").waitFor();
  await part(ada, "Queue").getByText("Cy left before the match began.").waitFor();
  await cy.click("Go to battle");
  await cy.sees("can queue again in");
});

test("a newcomer practises at once, and the match goes into the history with its replay", async (t) => {
  const server = await startServer(t, { data: { ...patientLobby(), ...SHORT_BATTLE } });
  const player = await openPlayer(server.url);
  await press(card(player, "gems"), "Practise");
  await heroTile(player, "Rust").click();
  await player.click("Ready");
  await part(player, "Result").getByText("Unrated").waitFor();
  const { area } = await player.read(({ lobby }) => lobby.known.result);

  await player.click("Profile", "link");
  await part(player, "Match history").getByText("Gems · Rust").waitFor();
  await part(player, "Match history").getByText("+0 XP").waitFor();
  await press(part(player, "Match history"), "Replay");
  await player.until(({ client: { room } }, wanted) => room?.playback && room.area === wanted, area);
});

test("a rated guild battle puts its players and their guilds on the leaderboards", async (t) => {
  const redBoards = { countdown_seconds: 1, battle_seconds: 18, result_seconds: 1, weight: 1, leader_colour_weight: 1 };
  const server = await startServer(t, { data: { ...patientLobby(), "gems/rules.toml": redBoards } });
  const both = await all(["Ada", "Bo"], async (name) => {
    const player = await openNamed(server.url, name, { path: "guild" });
    await submit(player.page, "Guild's name", `<i>${name}</i>'s guild`);
    for (const button of ["Open a team room", "Go to battle", "Enter"]) await player.click(button);
    await heroTile(player, "C++").click();
    await player.click("Ready");
    await player.sees("Your turn");
    await drag(player, await redLine(player));
    await player.page.mouse.up();
    await part(player, "Result").getByText("Rating").waitFor();
    return player;
  });

  const [ada] = both;
  const { points, rank } = await ada.until(({ lobby }) => lobby.known.profile.ratings.gems);
  await ada.click("Ranks", "link");
  await ada.click("Gems", "radio");
  await ada.click("Around me", "radio");
  await ada.sees("2 players on this board.");
  const cells = await ada.page.locator("tr.own td").allInnerTexts();
  assert.deepEqual(cells.slice(0, 3), [`${rank}`, "Ada", `${points}`]);
  await ada.click("Guilds", "radio");
  await ada.page.locator("tr.own").getByText("<i>Ada</i>'s guild").waitFor();
  await ada.sees("<i>Bo</i>'s guild");
});

test("a private match is joined by its code, and its teams are chosen", async (t) => {
  const server = await startServer(t, { data: patientLobby() });
  const both = await Promise.all([openPlayer(server.url), openPlayer(server.url)]);
  const [host, visitor] = both;
  await press(card(host, "gems"), "Private match");
  const code = await host.page.getByRole("code").textContent();
  await submit(visitor.page, "Code of a private match", "no such");
  const refusal = await visitor.page.getByText("No private match has that code.").boundingBox();
  assert.ok(refusal.y + refusal.height <= visitor.page.viewportSize().height, "the refusal is in sight");
  await submit(visitor.page, "Code of a private match", code.toLowerCase());

  const id = await accountOf(visitor);
  const teamOf = ({ lobby }, account) => lobby.known.party?.members.find((each) => each.account === account);
  const { name, team } = await visitor.until(teamOf, id);
  await visitor.click("Switch here");
  await part(host, `Team ${2 - team}`)
    .getByText(name)
    .waitFor();
  await host.click("Start");
  await all(both, (player) => player.sees("Match found"));
});
