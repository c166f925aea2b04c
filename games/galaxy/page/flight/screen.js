import { everyFrame, h } from "../../../shell/dom.js";
import { actionButton } from "../../../shell/widgets.js";
import { ZoneArt, nearestBelt } from "../art/zone.js";
import { enlistCard } from "../newcomer.js";
import { button, card, figure, scrollToTop } from "../parts.js";
import { contractsCard } from "../screens/contracts.js";
import { count, phrases } from "../words.js";
import { Helm, sightings } from "./helm.js";
import { hasMiner, holdCard, loadoutCard } from "./loadout.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Survey } from "../schema.js" */

/** The ship's zone, or without a ship the chosen star's. @type {import("../parts.js").View} */
export function flightScreen(universe, scope) {
  const situation = () => {
    const { ship } = universe;
    return { star: ship?.star ?? universe.star ?? 0, hasShip: ship !== undefined, isDocked: Boolean(ship?.docked) };
  };
  return scope.part(
    situation,
    ({ star, hasShip, isDocked }, inner) => {
      universe.chosen = star;
      /** @type {Promise<Survey> | undefined} */
      let asked;
      const look = () => universe.room.request("watch", { star }).then(() => universe.room.request("zone", { star }));
      /** @type {() => Promise<Survey>} A zone never changes, so it is only asked for again after a refusal. */
      const ask = () => (asked = asked?.catch(look) ?? look());
      const survey = inner.reading(ask);
      // On a phone, what launches or jumps may be below the view.
      scrollToTop();
      const art = new ZoneArt(universe, star);
      everyFrame((now) => survey.answer && art.draw(survey.answer, sightings(universe, star, now)), inner.signal);
      const helm = (universe.helm = hasShip && !isDocked ? new Helm(universe, star, inner.signal) : undefined);
      const controls = inner.part(
        () => survey.answer !== undefined,
        (_isSurveyed, parts) =>
          helm && survey.answer
            ? flightControls(universe, parts, helm, survey.answer)
            : isDocked && dockControls(universe, parts, star),
        h("div", { class: "over bottom" }),
      );
      const title = h("h2", {}, universe.starName(star));
      const gauges = h(
        "div",
        { class: "over top gauges" },
        title,
        survey.problem,
        hasShip && shipGauges(universe, inner, helm),
      );
      const cards = hasShip
        ? [
            helm && jumpCard(universe, inner, star),
            loadoutCard(universe, inner),
            holdCard(universe, inner, star, isDocked),
            contractsCard(universe, inner, star),
          ]
        : [enlistCard(universe)];
      return [
        h("div", { class: "viewport" }, art.canvas, helm?.element, gauges, controls),
        h("div", { class: "side stack" }, ...cards),
      ];
    },
    h("div", { class: "split flight" }),
  );
}

/** @param {Universe} universe @param {Scope} scope @param {Helm | undefined} helm */
function shipGauges(universe, scope, helm) {
  const hull = () => (helm?.vessel ? helm.vessel.hull / helm.vessel.hull_max : 1);
  const status = () => {
    const { jump_tick, jump_star } = universe.ownShip;
    if (!helm) return "Docked";
    if (jump_tick) return `Jumping to ${universe.starName(jump_star)} in ${universe.timeUntil(jump_tick)}`;
    if (universe.cargo >= universe.rules.hold) return "The hold is full";
    if (helm.mines && helm.vessel?.mining) return "Mining";
    if (helm.mines && !helm.course) return hasMiner(universe) ? "No belt is in reach" : "No drill is fitted";
    return helm.course ? "On course" : "In flight";
  };
  return h(
    "div",
    { class: "stack" },
    scope.text(status, h("p", { role: "status" })),
    h(
      "div",
      { class: "row" },
      figure(
        "Hull",
        scope.text(() => `${Math.ceil(100 * hull())}%`),
        scope.meter("Hull", hull, "good"),
      ),
      figure(
        "Hold",
        scope.text(() => `${universe.cargo}/${universe.rules.hold}`),
        scope.meter("Hold", () => universe.cargo / universe.rules.hold),
      ),
      figure(
        "Kills",
        scope.text(() => count(universe.ownShip.kills)),
      ),
    ),
  );
}

/** @param {Universe} universe @param {Scope} scope @param {number} star */
const dockControls = (universe, scope, star) => [
  actionButton("Launch", () => universe.room.request("launch"), "primary"),
  scope.part(
    () => universe.settlementAt(star) !== undefined,
    (hasMarket) => hasMarket && button("Open market", () => (universe.tab = "Market")),
  ),
];

/** @param {Universe} universe @param {Scope} scope @param {Helm} helm @param {Survey} survey */
function flightControls(universe, scope, helm, survey) {
  const port = { x: survey.dock[0], y: survey.dock[1] };
  const isNear = () => helm.vessel && Math.hypot(helm.vessel.x - port.x, helm.vessel.y - port.y) < universe.rules.reach;
  const mine = button("Mine", () => (helm.mines = !helm.mines));
  const toBelt = button("Fly to belt", () => (helm.course = helm.vessel && nearestBelt(survey, helm.vessel)));
  const toDock = button("Fly to dock", () => (helm.course = port));
  const dock = actionButton("Dock", () => universe.room.request("dock"));
  toBelt.hidden = !survey.bodies.some(({ belt }) => belt);
  scope.keep(() => {
    const hasDock = universe.settlementAt(universe.ownShip.star) !== undefined;
    mine.ariaPressed = `${helm.mines}`;
    [dock.hidden, toDock.hidden] = [!hasDock || !isNear(), !hasDock || Boolean(isNear())];
  });
  const key = (/** @type {string} */ name) => h("kbd", {}, name);
  const keys = h(
    "p",
    { class: "hint muted" },
    ...[..."WASD"].map(key),
    "fly ",
    key("Space"),
    "fire ",
    key("E"),
    "mine",
  );
  return [mine, toBelt, toDock, dock, keys];
}

/** @param {Universe} universe @param {Scope} scope @param {number} from */
function jumpCard(universe, scope, from) {
  const jump = (/** @type {number} */ star) => {
    const label = scope.text(() => phrases(universe.starName(star), universe.settlementAt(star) && "colony"));
    return actionButton(label, () => universe.room.request("jump", { star }));
  };
  return card("Jump to", h("div", { class: "buttons small" }, ...universe.chart.stars[from].links.map(jump)));
}
