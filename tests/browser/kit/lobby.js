// For tests that go through the lobby.

import { openPlayer } from "./player.js";

export const PASSWORD = "queues and guilds";

/** A select's stages outlast any test. For `startServer`'s `data`. */
export const patientLobby = (rules = {}) => ({
  "lobby/rules.toml": { enter_seconds: 300, pick_seconds: 300, load_seconds: 300, ...rules },
});

/** Opens the page as a newly registered player, on the screen at `path`. */
export async function openNamed(url, name, { path = "friends", ...options } = {}) {
  const player = await openPlayer(`${url}#/${path}`, options);
  await player.read(({ client }, [wanted, password]) => client.register(wanted, password), [name, PASSWORD]);
  await player.until(({ lobby }, wanted) => lobby.known.profile?.name === wanted, name);
  return player;
}

/** A titled part of a screen, or one of the dock's cards. */
export const part = (player, name) => player.page.getByRole("region", { name, exact: true });

/** It aims anew, or the page would take a quick press on a changed list for a slip. */
export async function press(within, name) {
  const button = within.getByRole("button", { name, exact: true });
  await button.page().mouse.move(0, 0);
  await button.click();
}

/** Fills one of the lobby's one-line forms and sends it. */
export async function submit(within, label, text) {
  await within.getByLabel(label).fill(text);
  await within.getByLabel(label).press("Enter");
}

/** In hero select, the hero of this name or else the first that is free. */
export function heroTile(player, name) {
  const tiles = player.page.getByRole("group", { name: "Heroes" });
  if (!name) return tiles.locator("button:not(.locked, .taken)").first();
  return tiles.getByRole("button").filter({ has: player.page.getByText(name, { exact: true }) });
}

/** Waits for the first snapshot of a match, and returns its area. */
export const inMatch = (player) =>
  player.until(({ client: { room }, stage }) => room?.latest && stage.room === room && room.area);

/** Takes a page into a practice match against bots, by default of the mode's first queue and with its first hero. */
export async function practise(player, mode, { queue, hero } = {}) {
  queue ??= await player.read(
    ({ client }, name) => client.modes.find((offer) => offer.name === name).queues[0].name,
    mode,
  );
  await player.read(({ lobby }, message) => lobby.match("queue", message), { mode, queue, practice: true });
  const stage = await player.until(({ client, lobby }) => lobby.select?.stage ?? (client.room && "playing"));
  if (stage === "picking") {
    await heroTile(player, hero).click();
    await player.click("Ready");
  }
  return inMatch(player);
}
