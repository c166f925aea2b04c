import { h } from "../../../shell/dom.js";
import { actionButton } from "../../../shell/widgets.js";
import { amountField, cancelButton, card, entry, fields, list, note, numberForm, picker, unitList } from "../parts.js";
import { GRADES } from "../universe.js";
import { count, phrases, plural } from "../words.js";

/** @import { Child } from "../../../shell/dom.js" */
/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Terms } from "../types.js" */

/** @param {Universe} universe @param {Scope} scope @param {() => Terms} terms @param {Child} action */
function contractEntry(universe, scope, terms, action, distance = "") {
  const { star, good, reward, until_tick } = terms();
  const task = () =>
    good ? `Deliver ${count(terms().amount)} ${universe.goodName(good)}` : `Kill ${plural(terms().amount, "alien")}`;
  const pay = () => `${count(reward)} credits · ${universe.timeUntil(until_tick)} left`;
  return entry(scope.text(task), [phrases(`At ${universe.starName(star)}`, distance), scope.text(pay)], action);
}

/** A corporation's offers to pilots. @param {Universe} universe @param {Scope} scope @param {import("./colony.js").Colony} colony */
export function postCard(universe, scope, colony) {
  /** @type {[number, string][]} */
  const deliveries = universe.rules.items.map(({ code, name }) => [code * GRADES, `Deliver ${name}`]);
  const task = picker(scope, "Task", "good", () => [[0, "Kill aliens"], ...deliveries]);
  const post = (/** @type {Omit<import("../schema.js").Post, "colony">} */ values) =>
    universe.room.request("post", { colony: colony.unit, ...values });
  return card(
    "Hire pilots",
    numberForm(
      "Post contract",
      post,
      task.element,
      fields(amountField("How many", "amount", 3), amountField("Reward", "reward", 200)),
    ),
    unitList(
      universe,
      scope,
      "contract",
      "You offer no contracts.",
      (row, unit, inner) => {
        /** @type {() => number} */
        const taker = () => row().taker;
        const action = inner.part(taker, (by) =>
          by ? note(`Taken by ${universe.traderName(by)}`) : cancelButton(universe, unit),
        );
        return contractEntry(universe, inner, row, action);
      },
      ({ poster }) => poster === universe.me,
    ),
  );
}

/** A pilot's contracts, and those on offer nearby. @param {Universe} universe @param {Scope} scope @param {number} star */
export function contractsCard(universe, scope, star) {
  /** @type {() => Promise<{ contracts: (Terms & { contract: number, poster: number, links: number })[] }>} */
  const ask = () => universe.room.request("contracts", { star });
  const offers = scope.reading(ask);
  // A snapshot can tell of a taking before the offers are read again.
  const isOpenToMe = (/** @type {{ contract: number }} */ { contract }) => !universe.rows("contract").has(contract);
  const deliver = (/** @type {number} */ contract) =>
    actionButton("Deliver", () => universe.room.request("deliver", { contract }));
  const giveBack = (/** @type {number} */ contract) =>
    actionButton("Give back", () => universe.room.request("give_back", { contract }).finally(offers.again));
  return card(
    "Contracts",
    unitList(
      universe,
      scope,
      "contract",
      "You have taken none.",
      (row, unit, inner) =>
        contractEntry(
          universe,
          inner,
          row,
          h("div", { class: "buttons" }, row().good > 0 && deliver(unit), giveBack(unit)),
        ),
      ({ taker }) => taker === universe.me,
    ),
    offers.problem,
    scope.part(
      () => offers.answer?.contracts.filter(isOpenToMe) ?? [],
      (all, inner) =>
        all.map((offer) => {
          const take = actionButton("Take", () =>
            universe.room.request("take", { contract: offer.contract }).finally(offers.again),
          );
          return contractEntry(
            universe,
            inner,
            () => offer,
            take,
            offer.links > 0 ? plural(offer.links, "link") : "here",
          );
        }),
      list("None is on offer nearby."),
    ),
  );
}
