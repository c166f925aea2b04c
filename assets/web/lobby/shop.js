import { Refusal } from "../net/protocol.js";
import { h } from "../shell/dom.js";
import { actionButton, form, openDialog, toast } from "../shell/widgets.js";
import { answered, live } from "./live.js";
import { amountsText, coin, pageButtons, whenText } from "./money.js";
import { heroSigil, nameplate, section } from "./parts.js";

/** @import { App, Screen } from "../shell/app.js" */
/** @import { HeroOffer, LedgerEntry, Shop } from "../net/schema.js" */

/** So that a page which stays open offers the next day's reward. */
const REFRESH_MS = 60_000;

/** The wallet, the daily reward, heroes for sale and the ledger. @type {Screen} */
export const shopScreen = {
  path: "shop",
  open(app, signal) {
    const { lobby, client } = app;
    // A game of your own has a wallet, and need not have the built-in shop.
    const ask = () =>
      lobby.user("shop").catch((error) => {
        if (error instanceof Refusal && error.code === "unknown_command") return null;
        throw error;
      });
    /** @type {ReturnType<typeof answered>} */
    const offers = answered(app, signal, ask, (shop) => shop && [daily(app, shop, offers), heroes(app, shop, signal)]);
    const timer = setInterval(offers.refresh, REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    client.data.on("record", offers.refresh, signal);
    return h(
      "div",
      { class: "page" },
      h("h1", {}, "Shop"),
      live(app, signal, () => client.data.wallet, balances),
      offers.element,
      ledger(app, signal),
    );
  },
};

/** @param {Record<string, number>} wallet */
function balances(wallet) {
  const figures = Object.entries(wallet).map(([currency, amount]) =>
    h("div", {}, h("dt", {}, currency), h("dd", {}, amount.toLocaleString("en"))),
  );
  return section(
    "Wallet",
    figures.length > 0 ? h("dl", { class: "figures" }, ...figures) : h("p", { class: "muted" }, "It is empty."),
  );
}

/** @param {App} app @param {Shop} shop @param {{ refresh: () => unknown }} offers */
function daily({ lobby }, { daily_coins, next_daily_unix_s }, offers) {
  const claim = async () => {
    const { coins } = await lobby.user("claim_daily").finally(offers.refresh);
    toast(`You got ${amountsText({ coins })}.`);
  };
  const ready = next_daily_unix_s === 0;
  const note = ready ? "Ready to claim" : `Next on ${whenText(next_daily_unix_s)}`;
  return section(
    "Daily reward",
    h(
      "div",
      { class: "offer" },
      nameplate(coin(), amountsText({ coins: daily_coins }), note),
      ready ? actionButton("Claim", claim, "primary") : h("span", { class: "badge good" }, "Claimed"),
    ),
  );
}

/** @param {App} app @param {Shop} shop @param {AbortSignal} signal */
function heroes(app, shop, signal) {
  const { lobby, client } = app;
  const forSale = () => {
    const all = Object.values(lobby.heroes).flat();
    const offers = shop.heroes.flatMap(({ hero: code, price }) => {
      const hero = all.find((each) => each.code === code);
      const lacks = Math.max(0, price - (client.data.wallet.coins ?? 0));
      return hero && !lobby.known.profile?.heroes.includes(code) ? [{ hero, price, lacks }] : [];
    });
    return all.length > 0 && offers.sort((a, b) => a.price - b.price);
  };
  const row = (/** @type {{ hero: HeroOffer, price: number, lacks: number }} */ { hero, price, lacks }) => {
    const label = h("span", { class: "price" }, coin(), price.toLocaleString("en"));
    const buy = actionButton(label, () => confirmPurchase(app, hero, price), lacks ? "" : "primary");
    [buy.ariaLabel, buy.disabled] = [`Buy ${hero.name} for ${amountsText({ coins: price })}`, lacks > 0];
    const note = `Free at level ${hero.unlock_level}${lacks ? ` · ${lacks.toLocaleString("en")} short` : ""}`;
    return h("li", {}, nameplate(heroSigil(hero), hero.name, note), buy);
  };
  const list = { class: "list wares", "data-empty": "You own every hero." };
  return live(app, signal, forSale, (offers) => offers && section("Heroes", h("ul", list, ...offers.map(row))));
}

/** @param {App} app @param {HeroOffer} hero @param {number} price */
function confirmPurchase({ lobby }, hero, price) {
  const buy = async () => {
    await lobby.user("buy_hero", { hero: hero.code });
    dialog.close();
    toast(`${hero.name} is yours.`);
  };
  const about = [nameplate(heroSigil(hero), hero.name), h("p", { class: "muted" }, hero.about)];
  const dialog = openDialog("Buy a hero", form(`Buy for ${amountsText({ coins: price })}`, buy, ...about));
}

/** @param {App} app @param {AbortSignal} signal */
function ledger(app, signal) {
  const heroNamed = (/** @type {string} */ reason) =>
    Object.values(app.lobby.heroes)
      .flat()
      .find(({ code }) => reason === `hero ${code}`)?.name;
  const row = (/** @type {LedgerEntry} */ { currency, change, balance, reason, at }) =>
    h(
      "li",
      {},
      h("div", {}, h("b", { class: "reason" }, heroNamed(reason) ?? reason), h("small", {}, whenText(at))),
      h(
        "div",
        { class: "change" },
        h(
          "b",
          { class: change > 0 && "gain" },
          `${change.toLocaleString("en", { signDisplay: "always" })} ${currency}`,
        ),
        h("small", {}, `leaves ${balance.toLocaleString("en")}`),
      ),
    );
  /** @type {(number | undefined)[]} */
  const starts = [undefined];
  /** @type {ReturnType<typeof answered>} */
  const page = answered(
    app,
    signal,
    () => app.lobby.user("ledger", { before: starts.at(-1) }),
    ({ entries, more }) => [
      h("ul", { class: "list", "data-empty": "Nothing has been earned or spent yet." }, ...entries.map(row)),
      pageButtons(starts, more && entries[entries.length - 1].id, page.refresh),
    ],
  );
  app.client.data.on("wallet", page.refresh, signal);
  return section("History", page.element);
}
