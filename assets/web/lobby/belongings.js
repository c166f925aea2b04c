import { barButtons } from "../panels/bar.js";
import { h } from "../shell/dom.js";
import { icon } from "../shell/widgets.js";
import { live } from "./live.js";
import { amountsText, coin } from "./money.js";

/** @import { App } from "../shell/app.js" */

const compact = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
  roundingMode: "floor",
});

/** Puts the wallet and the inbox in the top bar. @param {App} app */
export function showBelongings(app) {
  const { data } = app.client;
  const buttons = (/** @type {{ wallet: Record<string, number>, waiting: number }} */ { wallet, waiting }) => {
    const [amount] = "coins" in wallet ? [wallet.coins] : Object.values(wallet);
    const [shop, inbox] = [
      { href: "#/shop", "aria-label": "Shop" },
      { href: "#/inbox", "aria-label": "Inbox" },
    ];
    return [
      amount !== undefined &&
        h(
          "a",
          { ...shop, class: "button belonging price", title: amountsText(wallet) },
          coin(),
          h("span", { class: "amount" }, compact.format(amount)),
        ),
      h("a", { ...inbox, class: "button belonging square", title: "Inbox", "data-count": `${waiting}` }, icon("mail")),
    ];
  };
  barButtons.prepend(live(app, undefined, () => ({ wallet: data.wallet, waiting: data.inboxWaiting }), buttons));
}
