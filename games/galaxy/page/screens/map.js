import { h } from "../../../shell/dom.js";
import { actionButton, choice } from "../../../shell/widgets.js";
import { enlistCard, foundCard } from "../newcomer.js";
import { button, card, figure, note } from "../parts.js";
import { StarMap, ZOOM_STEP } from "../star-map.js";
import { FULL, GRADES } from "../universe.js";
import { phrases } from "../words.js";
import { settleButton, settlingCost } from "./freight.js";

/** @import { Layer } from "../art/stars.js" */
/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { ChartStar } from "../schema.js" */

/** @type {import("../parts.js").View} */
export function mapScreen(universe, scope) {
  const map = new StarMap(universe, scope.signal);
  const legend = h("div", { class: "legend row", hidden: true }, "Low", h("i"), "High");
  /** @type {[string, Layer][]} */
  const layers = [["Stars", undefined], ...layersOf(universe)];
  const show = (/** @type {Layer} */ layer) => ([map.layer, legend.hidden] = [layer, !layer]);
  const zoom = (/** @type {string} */ sign, /** @type {string} */ label, /** @type {number} */ factor) =>
    h(
      "button",
      { class: "button square", "aria-label": label, "data-rapid": true, onclick: () => map.zoom(factor) },
      sign,
    );
  return h(
    "div",
    { class: "split" },
    h(
      "div",
      { class: "viewport" },
      map.canvas,
      h("div", { class: "over top" }, choice("Layer", layers, show), legend),
      h(
        "div",
        { class: "over bottom" },
        zoom("+", "Zoom in", ZOOM_STEP),
        zoom("−", "Zoom out", 1 / ZOOM_STEP),
        button("Whole galaxy", () => map.goTo(undefined)),
        scope.part(
          () => universe.home,
          (home) => home !== undefined && button("Home", () => map.goTo((universe.chosen = home))),
        ),
      ),
    ),
    h(
      "div",
      { class: "side stack" },
      scope.part(
        () => universe.star,
        (star, inner) => star !== undefined && starCard(universe, inner, star, map),
      ),
      scope.part(
        () => universe.colony === undefined,
        (isHomeless) => isHomeless && foundCard(universe),
      ),
      scope.part(
        () => !universe.ship,
        (isNew) => isNew && enlistCard(universe),
      ),
    ),
  );
}

/** @param {Universe} universe @returns {[string, (star: ChartStar) => number][]} */
function layersOf(universe) {
  const { stars, resources } = universe.chart;
  const widest = stars.reduce((most, { radius }) => Math.max(most, radius), 1);
  /** @type {(item: number, at: number) => [string, (star: ChartStar) => number]} */
  const resource = (item, at) => [universe.goodName(item * GRADES), ({ richness }) => richness[at]];
  return [["Life", ({ life }) => life], ["Size", ({ radius }) => (FULL * radius) / widest], ...resources.map(resource)];
}

/** @param {Universe} universe @param {Scope} scope @param {number} id @param {StarMap} map */
function starCard(universe, scope, id, map) {
  const star = universe.chart.stars[id];
  const holder = () => {
    const { owner, raided } = universe.settlementAt(id) ?? {};
    return owner
      ? phrases(`Colony of ${universe.traderName(owner)}`, Boolean(raided) && "under attack")
      : "Nobody has settled here.";
  };
  const options = () => ({
    owner: universe.settlementAt(id)?.owner,
    neighbour: universe.units("colony", (colony) => star.links.includes(colony.star)).at(0),
    isFlyingNear: universe.ship?.docked === 0 && star.links.includes(universe.ship.star),
    hasShip: universe.ship !== undefined,
  });
  const open = (/** @type {string} */ tab) => () => ([universe.chosen, universe.tab] = [id, tab]);
  const jump = () => universe.room.request("jump", { star: id }).then(open("Flight"));
  const gauges = layersOf(universe).map(([name, read]) =>
    figure(
      name,
      scope.meter(name, () => read(star) / FULL),
    ),
  );
  const links = star.links.map((it) => button(universe.starName(it), () => map.goTo((universe.chosen = it))));
  return card(
    star.name,
    note(scope.text(holder)),
    h("div", { class: "tiles" }, ...gauges),
    scope.part(options, ({ owner, neighbour, isFlyingNear, hasShip }) => [
      h(
        "div",
        { class: "buttons" },
        owner !== undefined && owner === universe.me && button("Manage colony", open("Colony")),
        owner !== undefined && button("Open market", open("Market")),
        !owner && neighbour !== undefined && settleButton(universe, neighbour, id),
        isFlyingNear && actionButton("Jump here", jump),
        !hasShip && button("View zone", open("Flight")),
      ),
      !owner && neighbour !== undefined && note(settlingCost(universe)),
    ]),
    figure("Linked stars", h("div", { class: "buttons small" }, ...links)),
  );
}
