import { fill, h } from "../../shell/dom.js";
import { toast, toasts } from "../../shell/widgets.js";
import { flightScreen } from "./flight/screen.js";
import { resultsOf } from "./history.js";
import { firstSteps } from "./newcomer.js";
import { figure, note } from "./parts.js";
import { Scope } from "./scope.js";
import { colonyScreen } from "./screens/colony.js";
import { freightScreen } from "./screens/freight.js";
import { mapScreen } from "./screens/map.js";
import { marketScreen } from "./screens/market.js";
import { productionScreen } from "./screens/production.js";
import { rankingScreen } from "./screens/ranking.js";
import { researchScreen } from "./screens/research.js";
import { FULL, Universe } from "./universe.js";
import { count } from "./words.js";

/** @import { App } from "../../shell/app.js" */
/** @import { Game } from "../index.js" */
/** @import { View } from "./parts.js" */
/** @import { Room } from "./types.js" */

const REFRESH_MS = 100;

/** @type {Record<string, View>} */
const SCREENS = {
  Map: mapScreen,
  Colony: colonyScreen,
  Research: researchScreen,
  Production: productionScreen,
  Freight: freightScreen,
  Market: marketScreen,
  Flight: flightScreen,
  Ranking: rankingScreen,
};

/**
 * The galaxy: the player's standing, a row of tabs and one screen.
 * @implements {Game}
 */
export class GalaxyGame {
  element = h("div", { class: "galaxy" });
  /** @type {Universe | undefined} */
  universe;
  /** @type {Scope | undefined} */
  #scope;
  #stay = new AbortController();
  #refreshedAt = 0;
  #app;

  /** @param {App} app @param {AbortSignal} signal */
  constructor(app, signal) {
    this.#app = app;
    signal.addEventListener("abort", () => this.#stay.abort());
  }

  /** @param {Room} room */
  enter(room) {
    this.#stay.abort();
    this.#stay = new AbortController();
    const before = this.universe;
    const universe = (this.universe = new Universe(room, () => resultsOf(this.#app)));
    room.on("event", ({ message }) => toast(message.text, message.alarm ? "error" : "info"));
    // A reconnection or an edit of the data enters the same room again.
    if (before?.room.area === room.area) {
      const { chart, tab, chosen, good, side, camera, endedEpoch } = before;
      Object.assign(universe, { chart, tab, chosen, good, side, camera, endedEpoch });
    }
    const scope = (this.#scope = new Scope(this.#stay.signal));
    const isReady = () => universe.epoch !== undefined && universe.chart.isWhole;
    const screen = scope.part(
      () => isReady() && { tab: universe.tab, epoch: universe.chart.epoch },
      (shown, inner) => h("div", { class: "screen" }, (shown ? SCREENS[shown.tab] : waiting)(universe, inner)),
    );
    const header = h("header", {}, tabs(universe, scope), standing(universe, scope));
    fill(this.element, header, room.seat !== undefined && firstSteps(universe, scope), screen);
  }

  /** Canvases draw themselves. @param {number} now */
  draw(now) {
    if (!this.universe || now - this.#refreshedAt < REFRESH_MS) return;
    this.#refreshedAt = now;
    const { endedEpoch } = this.universe;
    this.universe.update();
    // The last alarms would cover the result.
    if (this.universe.endedEpoch > endedEpoch) fill(toasts);
    this.#scope?.refresh();
  }
}

/** @type {View} */
function tabs(universe, scope) {
  const tab = (/** @type {string} */ name) => {
    const element = h("button", { role: "tab", onclick: () => (universe.tab = name) }, name);
    scope.keep(() => (element.ariaSelected = `${universe.tab === name}`));
    return element;
  };
  return h("div", { class: "sections", role: "tablist" }, ...Object.keys(SCREENS).map(tab));
}

/** @type {View} */
function standing(universe, scope) {
  const hostility = () => (universe.epoch?.hostility ?? 0) / FULL;
  const outlook = () => {
    if (!universe.epoch) return "";
    const time = universe.timeUntil(universe.epoch.started_tick + universe.rules.epoch_ticks);
    return hostility() < 1 ? `${Math.floor(100 * hostility())}% · full in ${time}` : "Overrun";
  };
  return h(
    "div",
    { class: "standing" },
    figure(
      "Trader",
      scope.text(() => universe.traderName(universe.me ?? 0) || "Newcomer", h("bdi")),
    ),
    figure(
      "Credits",
      scope.text(() => count(universe.credits), h("span", { class: "credits" })),
    ),
    figure("Alien hostility", scope.text(outlook), scope.meter("Hostility", hostility, "bad")),
  );
}

/** @type {View} */
function waiting(universe, scope) {
  const text = () =>
    universe.epoch?.stars === 0 ? "A new galaxy is being made…" : universe.chart.problem || "Charting the stars…";
  const share = () => universe.chart.stars.length / universe.chart.size;
  return h("div", { class: "alone stack" }, note(scope.text(text)), scope.meter("Stars charted", share));
}
