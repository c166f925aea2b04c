import { MODES, modeNamed, sharedArt } from "../games/index.js";
import { follow } from "../lobby/live.js";
import { joinByCode, privateButton, queueActions } from "../lobby/offers.js";
import { Module } from "../net/protocol.js";
import { fill, h } from "../shell/dom.js";
import { actionButton, narrowChoice } from "../shell/widgets.js";

/** @import { ModeOffer } from "../net/protocol.js" */
/** @import { App, Screen } from "../shell/app.js" */

/** A card for each game that the server offers. @type {Screen} */
export const home = {
  path: "",
  tab: "Games",
  open(app, signal) {
    const cards = h("div", { class: "cards" });
    const order = [...MODES.keys()];
    const place = (/** @type {ModeOffer} */ { name }) => (MODES.has(name) ? order.indexOf(name) : order.length);
    const offers = () => app.client.modes.toSorted((a, b) => place(a) - place(b));
    follow(app, signal, offers, (all, until) => fill(cards, ...all.map((offer) => card(app, offer, until))));

    const title = h("header", {}, h("h1", { class: "wordmark" }, "Pulse", h("b", {}, "gate")));
    return h(
      "div",
      { class: "home" },
      h("div", { class: "backdrop", "aria-hidden": "true" }, sharedArt("backdrop")?.(signal)),
      title,
      cards,
      joinByCode(app),
    );
  },
};

/** @param {App} app @param {ModeOffer} offer @param {AbortSignal} signal */
function card(app, offer, signal) {
  const { title, goal, cover, actions = offer.queues.length > 0 ? queueActions : dropIn } = modeNamed(offer.name);
  return h(
    "article",
    { class: "card panel", "aria-label": title, "data-mode": offer.name },
    h("div", { class: "cover" }, cover()),
    h("div", { class: "stack" }, h("h2", {}, title), h("p", { class: "muted" }, goal), actions(app, offer, signal)),
  );
}

/** @param {App} app @param {ModeOffer} offer */
function dropIn(app, offer) {
  /** @type {string | undefined} */
  let map;
  const maps = offer.maps.filter(({ in_rotation }) => in_rotation);
  /** @type {[string, string | undefined][]} */
  const options = maps.map(({ title, name }) => [title, name]);
  const practice = offer.maps.find(({ name }) => name === modeNamed(offer.name).practiceMap);
  const practise = actionButton("Practise", () =>
    app.lobby.match("open_private", { mode: offer.name, map: practice?.name }),
  );
  const privately = privateButton(app, () => ({ mode: offer.name, map }));
  return h(
    "div",
    { class: "stack" },
    maps.length > 1 && narrowChoice("Map", [["Any map", undefined], ...options], (chosen) => (map = chosen)),
    actionButton("Play", () => app.client.request(Module.MATCH, "play", { mode: offer.name, map }), "primary big"),
    practice ? h("div", { class: "halves" }, practise, privately) : privately,
  );
}
