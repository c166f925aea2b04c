import { h } from "../../../shell/dom.js";
import { actionButton, choice, toast } from "../../../shell/widgets.js";
import { amountField, cancelButton, card, columns, entry, note, unitList } from "../parts.js";
import { GRADES, coded } from "../universe.js";
import { TASKS, count } from "../words.js";
import { aboutColony, depotCard } from "./colony.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Colony } from "./colony.js" */
/** @import { Blueprint } from "../schema.js" */

const CRAFT = TASKS.indexOf("Craft");

export const productionScreen = aboutColony((universe, scope, colony) => {
  const { blueprints, grades, items } = universe.rules;
  let grade = 0;
  const amount = amountField("Units to make", "batches", 1);
  const input = /** @type {HTMLInputElement} */ (amount.lastElementChild);
  const make = async (/** @type {Blueprint} */ { code, makes }) => {
    if (!input.reportValidity()) return;
    const [batches, name] = [input.valueAsNumber, universe.goodName(makes * GRADES + grade)];
    await universe.room.request("produce", { colony: colony.unit, blueprint: code, batches, grade });
    // On a phone, the jobs are out of sight.
    toast(`Making ${count(batches)} ${name}.`);
  };
  const yieldOf = (/** @type {Blueprint} */ { makes, work }) => {
    const { work_percent, worth_percent } = grades[grade];
    const worth = Math.floor(((coded(items, makes)?.price ?? 0) * worth_percent) / 100);
    return `${count(Math.floor((work * work_percent) / 100))} work · worth about ${count(worth)}`;
  };
  const recipes = scope.part(
    () => blueprints.map((plan) => ({ plan, lacking: universe.lacking(plan.technology) })),
    (all, inner) =>
      all
        .sort((a, b) => Number(Boolean(a.lacking)) - Number(Boolean(b.lacking)))
        .map(({ plan, lacking }) =>
          entry(
            universe.goodName(plan.makes * GRADES),
            [inner.text(() => `${universe.needsText(plan.needs)} · ${yieldOf(plan)}`)],
            lacking ? note(`Needs ${lacking}`) : actionButton("Make", () => make(plan)),
          ),
        ),
    h("ul", { class: "list" }),
  );
  const quality = choice(
    "Grade",
    grades.map(({ name }, at) => [name, at]),
    (at) => (grade = at),
  );
  return columns(
    [jobsCard(universe, scope, colony), depotCard(universe, scope, colony.star)],
    [
      card(
        "Blueprints",
        note("A finer grade takes more work, and is worth more."),
        h("div", { class: "fields" }, amount, quality),
        recipes,
      ),
    ],
  );
});

/** @param {Universe} universe @param {Scope} scope @param {Colony} colony */
function jobsCard(universe, scope, { unit: colony, row }) {
  const isHere = (/** @type {{ colony: number }} */ job) => job.colony === colony;
  /** @type {(unit: number, job: { batches: number, work: number, done: number }) => string} */
  const status = (unit, { batches, work, done }) => {
    const running = universe.units("job", isHere).slice(0, row().factories);
    if (!running.includes(unit)) return "Waiting for a factory";
    const pace = row().output[CRAFT] / running.length;
    return pace > 0 ? `${universe.timeOf((batches * work - done) / pace)} left` : "Nobody is assigned to craft";
  };
  return card(
    "Jobs",
    note(scope.text(() => `Factories: ${row().factories}. They share ${count(row().output[CRAFT])} work each cycle.`)),
    unitList(
      universe,
      scope,
      "job",
      "Nothing is being made. Choose a blueprint.",
      (job, unit, inner) =>
        entry(
          inner.text(() => `${count(job().batches)} × ${universe.goodName(job().good)}`),
          [inner.text(() => status(unit, job())), inner.meter("This unit", () => job().done / job().work)],
          cancelButton(universe, unit),
        ),
      isHere,
    ),
  );
}
