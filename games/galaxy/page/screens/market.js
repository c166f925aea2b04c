import { h } from "../../../shell/dom.js";
import { button, cancelButton, card, columns, entry, line, note, placePicker, table, unitList } from "../parts.js";
import { GRADES, coded, itemOf } from "../universe.js";
import { count } from "../words.js";
import { tradingDesk } from "./desk.js";
import { marketsAmong } from "./freight.js";

/** @import { Scope } from "../scope.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Quote } from "../schema.js" */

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
    const traded =
      quotes.answer?.quotes.filter((quote) => quote.ask || quote.last || quote.elsewhere).map(({ good }) => good) ?? [];
    return [...new Set([...all, ...traded])].sort((a, b) => a - b);
  };
  let held = universe.atHand(star);
  scope.keep(() => (held = universe.atHand(star)));
  if (!coded(universe.rules.items, itemOf(universe.good)))
    universe.good = goods().find((it) => held.has(it)) ?? goods()[0];
  /** @type {HTMLElement} */
  const desk = scope.part(
    () => universe.good,
    (good, inner) => tradingDesk(universe, inner, star, good, quotes),
    h("div", { class: "stack" }),
  );
  /** @type {(good: number, inner: Scope) => HTMLElement} */
  const quoteLine = (good, inner) => {
    const quote = () => quotes.answer?.quotes.find((it) => it.good === good);
    const price = (/** @type {"bid" | "last"} */ which) => inner.text(() => count(quote()?.[which]));
    const asked = inner.part(
      () => [quote()?.ask, quote()?.elsewhere?.[1]],
      ([here, nearest]) => (nearest ? h("span", { class: "muted" }, `(${count(nearest)})`) : count(here)),
    );
    const name = h("button", { class: "link" }, universe.goodName(good));
    const row = line(
      name,
      inner.text(() => count(held.get(good))),
      price("bid"),
      asked,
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
      scope.part(
        () => (universe.ship?.docked ? universe.settlementAt(universe.ship.star)?.star : undefined),
        (port) =>
          port === star
            ? note("Docked here")
            : port !== undefined && button("To your ship", () => (universe.chosen = port)),
      ),
    ),
    columns(
      [
        card(
          "Prices",
          quotes.problem,
          table(["Goods", "Yours", "Sell at", "Buy at", "Last"], lines),
          note("A price in brackets is that of the nearest market that has the goods on sale."),
        ),
        ordersCard(universe, scope),
      ],
      [desk],
    ),
  ];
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
