import { h } from "../../../shell/dom.js";
import { actionButton } from "../../../shell/widgets.js";
import { foundCard } from "../newcomer.js";
import { card, note } from "../parts.js";
import { coded } from "../universe.js";
import { TASKS, count } from "../words.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Technology } from "../schema.js" */

/** @param {Universe} universe */
const workEachCycle = (universe) =>
  [...universe.rows("colony").values()].reduce((sum, { output }) => sum + output[TASKS.indexOf("Research")], 0);

/** @type {import("../parts.js").View} */
export const researchScreen = (universe, scope) =>
  scope.part(
    () => universe.science !== undefined,
    (hasFounded, inner) => {
      if (!hasFounded) return h("div", { class: "alone" }, foundCard(universe));
      const pace = () =>
        `Your people do ${count(workEachCycle(universe))} research each cycle. Work on a technology is kept if you turn to another.`;
      const tiers = tiersOf(universe.rules.technologies).map((tier, at) =>
        h(
          "div",
          { class: "stack" },
          h("h2", {}, `Tier ${at + 1}`),
          ...tier.map((it) => technologyCard(universe, inner, it)),
        ),
      );
      return [note(inner.text(pace)), h("div", { class: "columns tiers" }, ...tiers)];
    },
    h("div", { class: "sheet stack" }),
  );

/** Each tier requires only earlier ones. @param {Technology[]} technologies @returns {Technology[][]} */
function tiersOf(technologies) {
  const tier = technologies.filter(({ requires }) => !requires.some((code) => coded(technologies, code)));
  return tier.length === 0 ? [] : [tier, ...tiersOf(technologies.filter((it) => !tier.includes(it)))];
}

/** @param {Universe} universe @param {Scope} scope @param {Technology} technology */
function technologyCard(universe, scope, { code, name, work, requires }) {
  const { blueprints, buildings } = universe.rules;
  const unlocks = [...blueprints, ...buildings].filter(({ technology }) => technology === code).map((it) => it.name);
  const science = () => universe.row("science", universe.me ?? 0);
  const done = () => (science().known[code] ? work : science().work[code]);
  const progress = () => {
    const pace = workEachCycle(universe);
    const time = pace > 0 ? universe.timeOf((work - done()) / pace) : "no scientists";
    return `${count(done())} of ${count(work)} work · ${time}`;
  };
  const state = () => ({
    isKnown: science().known[code] > 0,
    isCurrent: science().researching === code,
    lacking: requires.flatMap((required) => universe.lacking(required) ?? []),
  });
  return card(
    name,
    unlocks.length > 0 && h("p", {}, `Unlocks ${unlocks.join(", ")}`),
    scope.meter(name, () => done() / work),
    scope.part(state, ({ isKnown, isCurrent, lacking }, inner) => {
      if (isKnown) return h("b", { class: "gain" }, "Known");
      const start = actionButton("Research", () => universe.room.request("research", { technology: code }), "primary");
      const status = lacking.length > 0 ? note(`Needs ${lacking.join(" and ")}`) : start;
      return [note(inner.text(progress)), isCurrent ? h("b", { class: "credits" }, "Researching…") : status];
    }),
  );
}
