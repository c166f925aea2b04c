// What the home screen offers beside dropping in: queues, practice and private matches.

import { fill, h } from "../shell/dom.js";
import { actionButton, form, narrowChoice, openDialog } from "../shell/widgets.js";
import { live } from "./live.js";
import { optionFields, optionsOf } from "./options.js";
import { lineForm, linkButton } from "./parts.js";
import { shapeText } from "./shapes.js";

/** @import { ModeOffer, QueueOffer } from "../net/protocol.js" */
/** @import { App } from "../shell/app.js" */

/** Asks for something that is answered with a party or a room, and shows the party. @param {App} app @param {Promise<{ party: number | null }>} joining */
export async function goAlong(app, joining) {
  if ((await joining).party !== null) app.go("party");
}

/** The buttons on the card of a mode with queues. @param {App} app @param {ModeOffer} offer @param {AbortSignal} signal */
export function queueActions(app, offer, signal) {
  let [queue] = offer.queues;
  const slot = h("div", { class: "stack" });
  const show = () => {
    const shape = shapeText(queue);
    fill(slot, shape && h("small", { class: "muted shape" }, shape), ...buttons(app, offer.name, queue));
  };
  const choose = (/** @type {QueueOffer} */ chosen) => {
    queue = chosen;
    show();
  };
  /** @type {[string, QueueOffer][]} */
  const options = offer.queues.map((each) => [each.title, each]);
  return h(
    "div",
    { class: "stack" },
    options.length > 1 && narrowChoice("Queue", options, choose),
    live(
      app,
      signal,
      () => [app.lobby.guild?.id, app.lobby.known.party?.purpose.kind],
      () => {
        show();
        return slot;
      },
    ),
  );
}

/** @param {App} app @param {string} mode @param {QueueOffer} offer */
function buttons(app, mode, { name: queue, guild_teams }) {
  const { lobby } = app;
  const join = (/** @type {boolean} */ practice) => () => lobby.match("queue", { mode, queue, practice });
  const privately = privateButton(app, () => ({ mode, queue }));
  const practise = actionButton("Practise", join(true));
  practise.title = "Play with bots at once, unrated";
  const minor = (/** @type {HTMLElement} */ first) => h("div", { class: "halves" }, first, privately);
  if (!guild_teams) return [actionButton("Play", join(false), "primary big"), minor(practise)];
  if (!lobby.guild) {
    practise.classList.add("primary", "big");
    return [practise, minor(linkButton("Find a guild", "guild"))];
  }
  const inRoom = lobby.known.party?.purpose.kind === "team_room";
  return [linkButton("Team up", inRoom ? "party" : "guild", "primary big"), minor(practise)];
}

/** @param {App} app @param {() => { mode: string, queue?: string, map?: string }} match */
export function privateButton(app, match) {
  const open = (options = {}) => goAlong(app, app.lobby.match("open_private", { ...match(), options }));
  return actionButton("Private match", () => {
    const declared = optionsOf(app, match().mode);
    // A party's page has the form. A drop-in room opens at once, so its options come first.
    if (match().queue || declared.length === 0) return open();
    const fields = optionFields(declared);
    const submit = () => open(fields.read()).then(() => dialog.close());
    const dialog = openDialog("Private match", form("Open", submit, fields.element));
    return undefined;
  });
}

/** @param {App} app */
export function joinByCode(app) {
  const join = (/** @type {string} */ code) => goAlong(app, app.lobby.match("join_by_code", { code }));
  return h("div", { class: "by-code" }, lineForm("Code of a private match", "Join", join));
}
