// A short way through the lobby and the console, for each way of running the server.

import { box, save } from "./console.js";
import { PASSWORD, part, patientLobby, practise, press, submit } from "./lobby.js";

/** For `startServer`'s `data`: the battle outlasts the tour. */
export const TOUR_DATA = { ...patientLobby(), "gems/rules.toml": { countdown_seconds: 60, health_percent: 1000 } };

const openAt = ({ page }, path) => page.evaluate((hash) => (location.hash = hash), `#/${path}`);

const hasHealth = (player, health) =>
  player.until(({ stage }, wanted) => stage.game?.table?.battle?.me.hero.health_max === wanted, health);

/** Bo whispers to Ada, after `befriend`. */
export async function whisper([ada, bo], text) {
  await submit(part(bo, "Chat"), "Message", text);
  await ada.sees(text);
}

/** Two guests register as Ada and Bo and become friends, and Bo begins to whisper. */
export async function befriend([ada, bo]) {
  for (const [name, player] of Object.entries({ Ada: ada, Bo: bo })) {
    await openAt(player, "friends");
    await player.read(({ client }, credentials) => client.register(...credentials), [name, PASSWORD]);
    await player.until(({ lobby }, wanted) => lobby.known.profile?.name === wanted, name);
  }
  await submit(part(ada, "Your friends"), "Player's name", "Bo");
  await press(part(bo, "Requests"), "Accept");
  await part(bo, "Your friends").getByText("Ada").click();
  await press(bo.page.getByRole("dialog"), "Whisper");
  await whisper([ada, bo], "hello");
}

/** The console gives Python this `hp`. */
async function setHp(operator, hp) {
  await openAt(operator, "data/heroes/python");
  await box(operator, "Hp").fill(`${hp}`);
  await save(operator);
}

/** The player goes through hero select into a practice, with the data that the console has just saved. */
export async function practiseWithEdit(player, operator) {
  await setHp(operator, 1234);
  await practise(player, "gems", { hero: "Python" });
  await hasHealth(player, 12_340);
}

/** After `practiseWithEdit`: an edit reaches the running match, and the console finds the player and mutes them. */
export async function editAndMute(player, operator) {
  await setHp(operator, 2345);
  await hasHealth(player, 23_450);
  await operator.click("Rollout", "link");
  await operator.page.getByRole("row", { name: /gems.*Newest/ }).waitFor();

  await operator.click("Players", "link");
  await operator.click(await player.read(({ client }) => client.account.name), "link");
  await operator.click("Mute");
  await operator.page.getByRole("dialog").getByRole("textbox").fill("Too loud.");
  await press(operator.page.getByRole("dialog"), "Mute");
  await player.sees("Reason: Too loud.");
}
