import { h } from "../../../shell/dom.js";
import { actionButton, toast } from "../../../shell/widgets.js";
import { foundCard } from "../newcomer.js";
import { card, columns, entry, figure, goodsGrid, note, placePicker } from "../parts.js";
import { FULL, coded } from "../universe.js";
import { TASKS, count, phrases } from "../words.js";
import { rolesCard } from "./roles.js";

/** @import { View } from "../parts.js" */
/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Building } from "../schema.js" */
/** @typedef {{ unit: number, star: number, row: () => import("../schema.js").ColonyRow }} Colony */

/** A screen about one of the player's colonies. @param {(universe: Universe, scope: Scope, colony: Colony) => HTMLElement} render @returns {View} */
export const aboutColony = (render) => (universe, scope) =>
  scope.part(
    () => universe.colony,
    (unit, inner) => {
      if (unit === undefined) return h("div", { class: "alone" }, foundCard(universe));
      const row = () => universe.row("colony", unit);
      universe.chosen = row().star;
      /** @type {() => [number, string][]} */
      const places = () => [...universe.rows("colony").values()].map(({ star }) => [star, universe.starName(star)]);
      const cycle = note(inner.text(() => `Next cycle in ${universe.timeUntil(row().next_cycle_tick)}`));
      const heading = h("div", { class: "heading" }, placePicker(universe, inner, "Colony", row().star, places), cycle);
      return [heading, render(universe, inner, { unit, star: row().star, row })];
    },
    h("div", { class: "sheet stack" }),
  );

/** @param {Universe} universe @param {Scope} scope @param {number} star */
export const depotCard = (universe, scope, star) =>
  card(
    "Depot",
    goodsGrid(universe, scope, () => universe.depot(star)),
  );

export const colonyScreen = aboutColony((universe, scope, colony) => {
  const buildings = universe.rules.buildings.map((building) => buildingEntry(universe, scope, colony, building));
  return columns(
    [overview(universe, scope, colony), rolesCard(universe, scope, colony)],
    [
      depotCard(universe, scope, colony.star),
      card("Buildings", site(universe, scope, colony), h("ul", { class: "list" }, ...buildings)),
    ],
  );
});

/** @param {Universe} universe @param {Scope} scope @param {Colony} colony */
function overview(universe, scope, { star, row }) {
  const alarm = () =>
    universe.settlementAt(star)?.raided ? "Aliens are raiding! Guards, turrets and pilots fight them." : "";
  const integrity = () => row().integrity / FULL;
  return card(
    "Overview",
    scope.text(alarm, h("p", { class: "problem" })),
    h(
      "div",
      { class: "tiles" },
      figure(
        "People",
        scope.text(() => `${row().people} of ${row().housing}`),
      ),
      figure(
        "Integrity",
        scope.text(() => `${Math.ceil(100 * integrity())}%`),
        scope.meter("Integrity", integrity, "good"),
      ),
      figure(
        "Defence",
        scope.text(() => count(row().defence)),
      ),
      figure(
        "Factories",
        scope.text(() => count(row().factories)),
      ),
    ),
    note("Work done each cycle"),
    h(
      "div",
      { class: "tiles" },
      ...TASKS.map((task, at) =>
        figure(
          task,
          scope.text(() => count(row().output[at])),
        ),
      ),
    ),
  );
}

/** @param {Universe} universe @param {Scope} scope @param {Colony} colony */
function site(universe, scope, { row }) {
  const time = () => {
    const { built, building_work, output } = row();
    const work = output[TASKS.indexOf("Build")];
    return work > 0 ? `${universe.timeOf((building_work - built) / work)} left` : "Nobody is assigned to build";
  };
  return scope.part(
    () => coded(universe.rules.buildings, row().building)?.name,
    (name, inner) =>
      name &&
      figure(
        `Under way: ${name}`,
        inner.text(time),
        inner.meter(name, () => row().built / row().building_work),
      ),
  );
}

/** @param {Universe} universe @param {Scope} scope @param {Colony} colony @param {Building} building */
function buildingEntry(universe, scope, { unit, row }, building) {
  const { code, name, housing, factories, defence, boosts } = building;
  const effects = phrases(
    housing > 0 && `+${housing} housing`,
    factories > 0 && `+${factories} job at once`,
    defence > 0 && `+${defence} defence`,
    ...boosts.map((percent, task) => percent > 0 && `+${percent}% ${TASKS[task].toLowerCase()}`),
  );
  const build = async () => {
    await universe.room.request("build", { colony: unit, building: code });
    toast(`Work on the ${name} has begun.`);
  };
  return scope.part(
    () => ({ next: row().levels[code] + 1, lacking: universe.lacking(building.technology) }),
    ({ next, lacking }) => {
      const cost = phrases(`${count(building.credits * next)} credits`, universe.needsText(building.needs, next));
      if (next > building.levels) return entry(`${name} · highest level`, [effects]);
      const action = lacking ? note(`Needs ${lacking}`) : actionButton(next > 1 ? "Upgrade" : "Build", build);
      return entry(phrases(name, next > 1 && `level ${next - 1}`), [effects, cost], action);
    },
  );
}
