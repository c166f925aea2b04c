import { fill, h } from "../../../shell/dom.js";
import { choice } from "../../../shell/widgets.js";
import { drawPrices } from "../art/graphs.js";
import {
  amountField,
  cancelButton,
  card,
  columns,
  entry,
  fields,
  line,
  note,
  numberForm,
  placePicker,
  table,
  unitList,
} from "../parts.js";
import { GRADES, coded, itemOf } from "../universe.js";
import { count } from "../words.js";
import { marketsAmong } from "./freight.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Book, Quote } from "../schema.js" */
/** @import { Offers } from "../types.js" */

const BOOK_LINES = 6;

/** @type {import("../parts.js").View} */
export function marketScreen(universe, scope) {
  const anyMarket = () => [...universe.rows("settlement").values()][0]?.star;
  /** @type {() => number | undefined} */
  const place = () =>
    [universe.chosen, universe.home, universe.ship?.star].find((it) => universe.settlementAt(it)) ?? anyMarket();
  return scope.part(
    place,
    (star, inner) =>
      star === undefined ? note("There is no colony yet, and so no market.") : market(universe, inner, star),
    h("div", { class: "sheet stack" }),
  );
}

/** @param {Universe} universe @param {Scope} scope @param {number} star */
function market(universe, scope, star) {
  const nearby = universe.chart.nearby(star, universe.rules.haul_links_max);
  for (const own of [universe.home, universe.ship?.star]) if (own !== undefined && !nearby.has(own)) nearby.set(own, 0);
  /** @type {() => Promise<{ quotes: Quote[] }>} */
  const ask = () => universe.room.request("market", { star });
  const quotes = scope.reading(ask);
  const goods = () => {
    const all = [...universe.rules.items.map(({ code }) => code * GRADES), ...universe.atHand(star).keys()];
    const traded = quotes.answer?.quotes.filter((quote) => quote.ask || quote.last).map(({ good }) => good) ?? [];
    return [...new Set([...all, ...traded])].sort((a, b) => a - b);
  };
  let held = universe.atHand(star);
  scope.keep(() => (held = universe.atHand(star)));
  if (!coded(universe.rules.items, itemOf(universe.good))) universe.good = goods()[0];
  /** @type {HTMLElement} */
  const desk = scope.part(
    () => universe.good,
    (good, inner) => tradingDesk(universe, inner, star, good, quotes.again),
    h("div", { class: "stack" }),
  );
  /** @type {(good: number, inner: Scope) => HTMLElement} */
  const quoteLine = (good, inner) => {
    const price = (/** @type {"bid" | "ask" | "last"} */ which) =>
      inner.text(() => count(quotes.answer?.quotes.find((quote) => quote.good === good)?.[which]));
    const name = h("button", { class: "link" }, universe.goodName(good));
    const row = line(
      name,
      inner.text(() => count(held.get(good))),
      price("bid"),
      price("ask"),
      price("last"),
    );
    row.addEventListener("click", () => {
      universe.good = good;
      desk.firstElementChild?.scrollIntoView({ block: "nearest" });
    });
    inner.keep(() => row.classList.toggle("chosen", good === universe.good));
    return row;
  };
  const lines = scope.part(
    goods,
    (all, inner) => all.map((good) => quoteLine(good, inner)),
    h("tbody", { class: "quotes" }),
  );
  return [
    h(
      "div",
      { class: "heading" },
      placePicker(universe, scope, "Market", star, () => marketsAmong(universe, nearby)),
    ),
    columns(
      [
        card("Prices", quotes.problem, table(["Goods", "Yours", "Sell at", "Buy at", "Last"], lines)),
        ordersCard(universe, scope),
      ],
      [desk],
    ),
  ];
}

/** @param {Universe} universe @param {Scope} scope @param {number} star @param {number} good @param {() => void} traded */
function tradingDesk(universe, scope, star, good, traded) {
  /** @type {() => Promise<Book>} */
  const ask = () => universe.room.request("book", { star, good });
  const book = scope.reading(ask);
  const chart = h("canvas", { class: "prices", role: "img", "aria-label": "Price history" });
  scope.keep(() => book.answer && drawPrices(chart, book.answer.history, universe.tick, universe.room.tickRate));
  const bids = () => merged([...(book.answer?.bids ?? []), ...(book.answer?.demand ?? [])]);
  const asks = () => book.answer?.asks ?? [];

  /** @type {"sell" | "buy"} */
  let side = "sell";
  let isPriced = false;
  const { items, grades } = universe.rules;
  const usual = Math.floor(((coded(items, itemOf(good))?.price ?? 1) * grades[good % GRADES].worth_percent) / 100);
  const [amount, price] = [amountField("Units", "amount", 1), amountField("Limit price", "price", 1)];
  const priceInput = /** @type {HTMLInputElement} */ (price.lastElementChild);
  // It follows the best offer until the player takes it in hand.
  priceInput.addEventListener("focus", () => (isPriced = true));
  const followBest = () => {
    const best = (side === "sell" ? bids() : asks())[0]?.[0] ?? usual;
    if (!isPriced) priceInput.value = `${best}`;
  };
  scope.keep(followBest);
  const receipt = h("p", { class: "gain", role: "status" });
  const trade = async (/** @type {{ amount: number, price: number }} */ values) => {
    fill(receipt);
    const verb = side === "sell" ? "Sold" : "Bought";
    const { amount: units, credits, order } = await universe.room.request("trade", { star, good, side, ...values });
    const deal = units > 0 && `${verb} ${count(units)} ${universe.goodName(good)} for ${count(credits)} credits. `;
    fill(receipt, deal, order !== null && `Your order for ${count(values.amount - units)} waits in the book.`);
    book.again();
    traded();
  };
  const ticket = numberForm("Sell", trade, fields(amount, price));
  /** @type {[string, "sell" | "buy"][]} */
  const sides = [
    ["Sell", "sell"],
    ["Buy", "buy"],
  ];
  const sidePicker = choice("Side", sides, (chosen) => {
    [side, isPriced] = [chosen, false];
    // At once, or a quick hand would trade at the other side's price.
    followBest();
    ticket.querySelector("button")?.replaceChildren(chosen === "sell" ? "Sell" : "Buy");
  });
  const advice = () =>
    `You have ${count(universe.atHand(star).get(good) ?? 0)} here, and the usual price is ${count(usual)}. What finds no match at your limit or better waits as an order.`;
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
    card(universe.goodName(good), book.problem, chart, sidePicker, note(scope.text(advice)), ticket, receipt),
    card(
      "Order book",
      h("div", { class: "book" }, depth("Buyers pay", bids, "gain"), depth("Sellers ask", asks, "loss")),
    ),
  ];
}

/** Bids with one line for each price, from the highest. @param {Offers} bids @returns {Offers} */
function merged(bids) {
  /** @type {Map<number, number>} */
  const lines = new Map();
  for (const [price, units] of bids) lines.set(price, units + (lines.get(price) ?? 0));
  return [...lines].sort((a, b) => b[0] - a[0]);
}

/** @type {import("../parts.js").View} */
const ordersCard = (universe, scope) =>
  card(
    "Your orders",
    unitList(universe, scope, "order", "None is waiting.", (order, unit, inner) => {
      const { sells, good, price, star } = order();
      const title = inner.text(() => `${sells ? "Sell" : "Buy"} ${count(order().amount)} ${universe.goodName(good)}`);
      return entry(
        title,
        [`${count(price)} credits each, at ${universe.starName(star)}`],
        cancelButton(universe, unit),
      );
    }),
  );
