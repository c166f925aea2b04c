import { h } from "../../../shell/dom.js";
import { actionButton, toast } from "../../../shell/widgets.js";
import { amountField, card, columns, entry, fields, list, note, numberForm, picker, unitList } from "../parts.js";
import { FULL, GRADES } from "../universe.js";
import { count, phrases, plural } from "../words.js";
import { aboutColony, depotCard } from "./colony.js";
import { postCard } from "./contracts.js";
import { idleAt } from "./roles.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Colony } from "./colony.js" */

const FEE_UNITS = 100;
const DESTINATIONS_MAX = 60;

/** Without a colony, one can still haul from a depot. @type {import("../parts.js").View} */
export function freightScreen(universe, scope) {
  // Goods that have just been bought at another market are the likeliest to be hauled.
  const isAway = (/** @type {{ star: number }} */ { star }) =>
    star === universe.chosen && universe.settlementAt(star)?.owner !== universe.me;
  const source = [...universe.rows("depot").values()].find(isAway)?.star;
  return scope.part(
    () => universe.colony === undefined && universe.units("depot").length + universe.units("haul").length > 0,
    (onlyHauls, inner) => {
      if (!onlyHauls) return colonyFreight(source)(universe, inner);
      const [depot, haul] = [[...universe.rows("depot").values()][0], [...universe.rows("haul").values()][0]];
      return h("div", { class: "alone" }, haulCard(universe, inner, source ?? depot?.star ?? haul.from));
    },
  );
}

/** @param {number | undefined} source */
const colonyFreight = (source) =>
  aboutColony((universe, scope, colony) =>
    columns(
      [haulCard(universe, scope, source ?? colony.star), depotCard(universe, scope, colony.star)],
      [settleCard(universe, scope, colony), postCard(universe, scope, colony)],
    ),
  );

/** The colonies within a haul's reach, from the nearest. @param {Universe} universe @param {Map<number, number>} nearby @returns {[number, string][]} */
export function marketsAmong(universe, nearby) {
  const owners = new Map([...universe.rows("settlement").values()].map(({ star, owner }) => [star, owner]));
  const { me } = universe;
  return [...nearby]
    .filter(([star]) => owners.has(star))
    .filter(([star], at) => at < DESTINATIONS_MAX || owners.get(star) === me)
    .map(([star, links]) => [
      star,
      phrases(universe.starName(star), universe.traderName(owners.get(star) ?? 0), links > 0 && plural(links, "link")),
    ]);
}

/** @param {Universe} universe @param {Scope} scope @param {number} home */
function haulCard(universe, scope, home) {
  const { haul_credits, haul_cycles, haul_links_max } = universe.rules;
  const depots = () => new Set([home, ...[...universe.rows("depot").values()].map(({ star }) => star)]);
  const source = picker(
    scope,
    "From",
    "from",
    () => [...depots()].map((star) => [star, universe.starName(star)]),
    home,
  );
  const order = (/** @type {number} */ from, /** @type {Scope} */ inner) => {
    const nearby = universe.chart.nearby(from, haul_links_max);
    nearby.delete(from);
    const to = picker(inner, "To", "to", () => marketsAmong(universe, nearby), universe.home);
    const goods = picker(
      inner,
      "Goods",
      "good",
      () => [...universe.depot(from).keys()].map((it) => [it, universe.goodName(it)]),
      universe.good,
    );
    const held = () => universe.depot(from).get(Number(goods.select.value)) ?? 0;
    const terms = () => {
      const links = to.select.value ? nearby.get(Number(to.select.value)) : undefined;
      if (!links) return `There is no other colony within ${haul_links_max} links.`;
      return `You have ${count(held())} there. It takes ${universe.timeOf(links * haul_cycles)}, and ${count(links * haul_credits)} credits for each ${FEE_UNITS} units.`;
    };
    const send = async (/** @type {Omit<import("../schema.js").Haul, "from">} */ values) => {
      await universe.room.request("haul", { from, ...values });
      toast(`${count(values.amount)} ${universe.goodName(values.good)} sent to ${universe.starName(values.to)}.`);
    };
    return numberForm(
      "Send",
      send,
      to.element,
      fields(goods.element, amountField("Units", "amount", Math.min(10, held() || 1))),
      note(inner.text(terms)),
    );
  };
  return card(
    "Haul goods",
    source.element,
    scope.part(() => Number(source.select.value), order),
    unitList(universe, scope, "haul", "Nothing is on its way.", (haul, unit, inner) => {
      const { from, to, left_tick, arrives_tick } = haul();
      const cargo = [...universe.stock(unit)].map(([good, units]) => `${count(units)} ${universe.goodName(good)}`);
      return entry(cargo.join(", "), [
        inner.text(
          () => `${universe.starName(from)} to ${universe.starName(to)} · ${universe.timeUntil(arrives_tick)} left`,
        ),
        inner.meter("Way gone", () => (universe.tick - left_tick) / (arrives_tick - left_tick)),
      ]);
    }),
  );
}

/** @param {Universe} universe */
export const settlingCost = ({ rules }) =>
  `Settling takes ${count(rules.settle_credits)} credits and ${rules.settlers} idle people.`;

/** @param {Universe} universe @param {number} colony @param {number} star */
export const settleButton = (universe, colony, star) =>
  actionButton("Settle", async () => {
    await universe.room.request("settle", { colony, star });
    toast(`You have settled ${universe.starName(star)}. Give its people their roles.`);
  });

/** @param {Universe} universe @param {Scope} scope @param {Colony} colony */
function settleCard(universe, scope, colony) {
  const { stars, resources } = universe.chart;
  const percent = (/** @type {number} */ value) => `${Math.round((100 * value) / FULL)}%`;
  const offer = (/** @type {number} */ star) => {
    const { name, life, richness } = stars[star];
    const riches = resources.map((item, at) => `${universe.goodName(item * GRADES)} ${percent(richness[at])}`);
    return entry(name, [phrases(`Life ${percent(life)}`, ...riches)], settleButton(universe, colony.unit, star));
  };
  return card(
    "Settle a linked star",
    note(scope.text(() => `${settlingCost(universe)} Idle here: ${idleAt(colony)}.`)),
    scope.part(
      () => stars[colony.star].links.filter((star) => !universe.settlementAt(star)),
      (free) => free.map(offer),
      list("Every linked star has a colony."),
    ),
  );
}
