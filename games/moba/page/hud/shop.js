import { h, setText } from "../../../shell/dom.js";
import { iconButton, offDuring } from "../../../shell/widgets.js";
import { statIcon } from "../art/icons.js";
import { Slot } from "./parts.js";

/** @import { Match } from "../match.js" */
/** @import { Pilot } from "../pilot.js" */
/** @import { Champion } from "../types.js" */

/** On a slow link, a player who sees nothing happen clicks again. @param {() => Promise<unknown>} order */
const trade = (order) => (/** @type {Event} */ event) =>
  offDuring(/** @type {HTMLElement} */ (event.currentTarget), order);

/** Buying and selling. It is no dialog, so the match can be played around it. */
export class Shop {
  #gold = h("b");
  #note = h("p", { role: "status" });
  #bag = new Slot(h("div", { class: "owned" }));
  #match;
  #pilot;
  #wares;

  /** @param {Match} match @param {Pilot} pilot @param {() => void} close */
  constructor(match, pilot, close) {
    this.#match = match;
    this.#pilot = pilot;
    this.#wares = match.briefing.items.map((item) => {
      const button = h(
        "button",
        { "aria-label": `Buy ${item.name}`, onclick: trade(() => pilot.order("buy", { item: item.code })) },
        statIcon(item.stats),
        h("span", {}, h("b", {}, item.name), h("em", {}, `${item.price}`)),
        h("small", {}, item.tooltip),
      );
      return { item, button };
    });
    this.element = h(
      "section",
      { class: "shop sheet panel", "aria-label": "Shop", hidden: true },
      h(
        "header",
        {},
        h("h2", {}, "Shop"),
        h("i", { class: "coin" }),
        this.#gold,
        iconButton("close", "Close the shop", close),
      ),
      this.#note,
      h("div", { class: "wares" }, ...this.#wares.map(({ button }) => button)),
      this.#bag.element,
    );
  }

  /** @param {Champion} me @param {string} refusal */
  update(me, refusal) {
    const { gold } = me.own;
    const { items } = me.progress;
    const isOpen = this.#match.canShop(me);
    const hindrance = !isOpen
      ? "You can trade at your fountain, or while dead. Recall takes you there."
      : !items.includes(0) && "Your bag is full. Sell something to make room.";
    setText(this.#gold, `${gold}`);
    setText(this.#note, refusal || hindrance || "Choose an item to buy it.");
    this.#note.classList.toggle("warning", Boolean(refusal || hindrance));
    for (const { item, button } of this.#wares) button.classList.toggle("dear", item.price > gold);
    this.#bag.show(items, () =>
      [...items].map((code, slot) => {
        const item = this.#match.items.get(code);
        if (!item) return h("span");
        const onclick = trade(() => this.#pilot.order("sell", { slot }));
        const attributes = { "aria-label": `Sell ${item.name}`, title: `${item.name}: ${item.tooltip}`, onclick };
        return h("button", attributes, statIcon(item.stats), h("small", {}, `Sell ${item.refund}`));
      }),
    );
  }
}
