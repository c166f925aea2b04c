import { h } from "../../../shell/dom.js";
import { actionButton } from "../../../shell/widgets.js";
import { drawCurve } from "../art/graphs.js";
import { card, entry, goodsGrid, list, note, scopedDialog } from "../parts.js";
import { coded, itemOf } from "../universe.js";
import { count, phrases } from "../words.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */

const POWERS = {
  engine: "speed",
  weapon: "damage a second",
  miner: "units a minute",
  shield: "hull a minute",
  radiator: "cooling",
};
/** A hardpoint is drawn at its reddest from here. */
const GLOWING_DEGREES = 250;

/** @param {Universe} universe @param {number} good */
const gearOf = (universe, good) => coded(universe.rules.items, itemOf(good))?.gear;

/** @param {Universe} universe */
export const hasMiner = (universe) =>
  [...universe.ownShip.gear].some((good) => gearOf(universe, good)?.kind === "miner");

/** The hardpoints as they lie on the ship, in two columns from the bow. @type {import("../parts.js").View} */
export function loadoutCard(universe, scope) {
  /** @type {() => number[]} */
  const fitted = () => [...universe.ownShip.gear];
  return card(
    "Loadout",
    scope.part(
      fitted,
      (all, inner) => all.map((good, at) => hardpoint(universe, inner, at, good)),
      h("div", { class: "hardpoints" }),
    ),
    note("Heat spreads to neighbours. Each curve is power by temperature. Choose a hardpoint to refit it."),
  );
}

/** @param {Universe} universe @param {Scope} scope @param {number} at @param {number} good */
function hardpoint(universe, scope, at, good) {
  const [gear, curve] = [gearOf(universe, good), h("canvas")];
  const state = () =>
    phrases(`${universe.ownShip.degrees[at]}°`, good > 0 && `${universe.ownShip.performance[at]}% power`);
  const element = h(
    "button",
    { class: "hardpoint", onclick: () => refit(universe, scope, at) },
    h("b", {}, universe.goodName(good) || "Empty"),
    scope.text(state, h("small")),
    curve,
  );
  scope.keep(() => {
    const { degrees, performance } = universe.ownShip;
    element.style.setProperty("--heat", `${Math.min(100, (100 * degrees[at]) / GLOWING_DEGREES)}%`);
    if (gear) drawCurve(curve, gear, degrees[at], performance[at]);
  });
  return element;
}

/** @param {Universe} universe @param {Scope} scope @param {number} at */
function refit(universe, scope, at) {
  const { star, docked, gear: fitted } = universe.ownShip;
  const fit = (/** @type {number} */ good) => () =>
    universe.room.request("fit", { hardpoint: at, good }).then(() => dialog.close());
  const spares = list("You have no spare gear here. Make some, or buy it on the market.");
  for (const good of universe.atHand(star).keys()) {
    const gear = gearOf(universe, good);
    const facts = gear && `${gear.power} ${POWERS[gear.kind]} · ${gear.heat}° a second`;
    if (facts) spares.append(entry(universe.goodName(good), [facts], actionButton("Fit", fit(good))));
  }
  const remove = fitted[at] > 0 && actionButton(`Take off the ${universe.goodName(fitted[at])}`, fit(0));
  /** @type {HTMLDialogElement} */
  const dialog = scopedDialog(scope, "Refit", ...(docked ? [spares, remove] : [note("Dock first.")]));
}

/** @param {Universe} universe @param {Scope} scope @param {number} star @param {boolean} isDocked */
export function holdCard(universe, scope, star, isDocked) {
  const hold = () => universe.stock(universe.shipUnit);
  if (!isDocked) return card("Hold", goodsGrid(universe, scope, hold));
  /** @type {(good: number, inner: Scope) => HTMLElement} */
  const cargoEntry = (good, inner) => {
    const [aboard, ashore] = [() => hold().get(good) ?? 0, () => universe.depot(star).get(good) ?? 0];
    // Asking for one unit when none can move gets the server's reason.
    const move = (/** @type {number} */ units, /** @type {boolean} */ on) =>
      universe.room.request("load", { good, amount: Math.max(1, units), aboard: on });
    return entry(
      universe.goodName(good),
      [inner.text(() => `${count(aboard())} aboard · ${count(ashore())} in depot`)],
      actionButton("Load", () => move(Math.min(ashore(), universe.rules.hold - universe.cargo), true)),
      actionButton("Unload", () => move(aboard(), false)),
    );
  };
  const goods = () => [...universe.atHand(star).keys()].sort((a, b) => a - b);
  return card(
    "Hold",
    scope.part(goods, (all, inner) => all.map((good) => cargoEntry(good, inner)), list("You have no goods here.")),
  );
}
