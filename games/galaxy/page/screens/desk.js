// Where one good of a market is bought and sold.

import { fill, h } from "../../../shell/dom.js";
import { actionButton, choice } from "../../../shell/widgets.js";
import { drawPrices } from "../art/graphs.js";
import { amountField, button, card, fields, line, note, numberForm, table } from "../parts.js";
import { GRADES, coded, itemOf } from "../universe.js";
import { count } from "../words.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Book, Quotes } from "../schema.js" */
/** @import { Offers } from "../types.js" */

const BOOK_LINES = 6;

/**
 * @param {Universe} universe @param {Scope} scope @param {number} star @param {number} good
 * @param {{ answer?: Quotes, again: () => void }} quotes Of the market.
 */
export function tradingDesk(universe, scope, star, good, quotes) {
  /** @type {() => Promise<Book>} */
  const ask = () => universe.room.request("book", { star, good });
  const book = scope.reading(ask);
  const chart = h("canvas", { class: "prices", role: "img", "aria-label": "Price history" });
  scope.keep(() => book.answer && drawPrices(chart, book.answer.history, universe.tick, universe.room.tickRate));
  const bids = () => merged([...(book.answer?.bids ?? []), ...(book.answer?.demand ?? [])]);
  const asks = () => book.answer?.asks ?? [];
  const quote = () => quotes.answer?.quotes.find((it) => it.good === good);
  const held = () => universe.atHand(star).get(good) ?? 0;

  let isPriced = false;
  const { items, grades } = universe.rules;
  const usual = Math.floor(((coded(items, itemOf(good))?.price ?? 1) * grades[good % GRADES].worth_percent) / 100);
  const [amount, price] = [amountField("Units", "amount", 1), amountField("Limit price", "price", 1)];
  const [amountInput, priceInput] = [amount, price].map((it) => /** @type {HTMLInputElement} */ (it.lastElementChild));
  // It follows the best offer until the player takes it in hand.
  priceInput.addEventListener("focus", () => (isPriced = true));
  const followBest = () => {
    // The quote stands in until the book has come, or a quick hand would trade at the usual price.
    const [offers, quoted] = universe.side === "sell" ? [bids(), quote()?.bid] : [asks(), quote()?.ask];
    const best = (book.answer ? offers[0]?.[0] : quoted) ?? usual;
    if (!isPriced) priceInput.value = `${best}`;
  };
  scope.keep(followBest);
  const receipt = h("div", { class: "stack receipt", role: "status" });
  const trade = async (/** @type {{ amount: number, price: number }} */ values) => {
    fill(receipt);
    const { side } = universe;
    const verb = side === "sell" ? "Sold" : "Bought";
    const { amount: units, credits, order } = await universe.room.request("trade", { star, good, side, ...values });
    const deal = units > 0 && `${verb} ${count(units)} ${universe.goodName(good)} for ${count(credits)} credits. `;
    const rest = order !== null && `Your order for ${count(values.amount - units)} waits in the book.`;
    fill(
      receipt,
      h("p", { class: "gain" }, deal, rest),
      side === "buy" && units > 0 && whereabouts(universe, star, good, units),
    );
    receipt.scrollIntoView({ block: "nearest" });
    book.again();
    quotes.again();
  };
  const all = button("All", () => (amountInput.value = `${held()}`));
  scope.keep(() => (all.hidden = universe.side === "buy" || held() === 0));
  const ticket = numberForm("Sell", trade, fields(amount, all, price));
  /** @type {[string, "sell" | "buy"][]} */
  const sides = [
    ["Sell", "sell"],
    ["Buy", "buy"],
  ];
  const sidePicker = choice("Side", sides, (chosen) => {
    [universe.side, isPriced] = [chosen, false];
    fill(receipt);
    // At once, or a quick hand would trade at the other side's price.
    followBest();
    ticket.querySelector(".primary")?.replaceChildren(chosen === "sell" ? "Sell" : "Buy");
  });
  if (universe.side === "buy") {
    const radio = sidePicker.querySelectorAll("input")[1];
    radio.checked = true;
    radio.dispatchEvent(new Event("change"));
  }
  const advice = () =>
    `You have ${count(held())} at ${universe.starName(star)}, and the usual price is ${count(usual)}. What finds no match at your limit or better waits as an order.`;
  const elsewhere = scope.part(
    () => universe.side === "buy" && quote()?.elsewhere,
    (offer) =>
      offer &&
      button(
        `None is on sale here. Go to ${universe.starName(offer[0])}, which asks ${count(offer[1])}`,
        () => (universe.chosen = offer[0]),
        "wraps",
      ),
  );
  /** @type {(heading: string, offers: () => Offers, tone: string) => HTMLElement} */
  const depth = (heading, offers, tone) => {
    /** @type {(best: Offers) => HTMLElement[]} */
    const render = (best) =>
      best.length > 0
        ? best.map(([at, units]) => line(h("b", { class: tone }, count(at)), count(units)))
        : [line(note("None"), "")];
    return table(
      [heading, "Units"],
      scope.part(() => offers().slice(0, BOOK_LINES), render, h("tbody")),
    );
  };
  return [
    card(
      universe.goodName(good),
      book.problem,
      chart,
      sidePicker,
      note(scope.text(advice)),
      elsewhere,
      ticket,
      receipt,
    ),
    card(
      "Order book",
      h("div", { class: "book" }, depth("Buyers pay", bids, "gain"), depth("Sellers ask", asks, "loss")),
    ),
  ];
}

/** Where bought goods lie, and how to move them. @param {Universe} universe @param {number} star @param {number} good @param {number} units */
function whereabouts(universe, star, good, units) {
  const isHome = universe.settlementAt(star)?.owner === universe.me;
  const fitting = universe.isDockedAt(star) ? Math.min(units, universe.rules.hold - universe.cargo) : 0;
  const load = async () => {
    await universe.room.request("load", { good, amount: fitting, aboard: true });
    fill(element, note(`${count(fitting)} are aboard your ship${fitting < units ? ", whose hold is now full" : ""}.`));
  };
  const haul = () => (universe.tab = "Freight");
  /** @type {HTMLElement} */
  const element = h(
    "div",
    { class: "stack" },
    note(`The goods are in your depot at ${universe.starName(star)}.`),
    h(
      "div",
      { class: "buttons" },
      fitting > 0 && actionButton("Load aboard", load),
      !isHome && button("Haul them", haul),
    ),
  );
  return element;
}

/** Bids with one line for each price, from the highest. @param {Offers} bids @returns {Offers} */
function merged(bids) {
  /** @type {Map<number, number>} */
  const lines = new Map();
  for (const [price, units] of bids) lines.set(price, units + (lines.get(price) ?? 0));
  return [...lines].sort((a, b) => b[0] - a[0]);
}
