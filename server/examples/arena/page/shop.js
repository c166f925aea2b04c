// The dialog in which a player buys kits and chooses one. `shop.rs` answers it.

import { singleButton } from "/lobby/money.js";
import { Module } from "/net/protocol.js";
import { fill, h } from "/shell/dom.js";
import { openDialog } from "/shell/widgets.js";

/** @import { App } from "/shell/app.js" */

/** @typedef {{ name: string, price: number, items: number[] }} Offer */

const ITEM_NAMES = ["medkit", "repeater shots", "scatter shots", "rail shots"];

/** @param {App} app @param {string} mode */
export async function openShop({ client }, mode) {
  /** @type {(command: string, message?: object) => Promise<any>} */
  const ask = (command, message = {}) => client.request(Module.USER, command, message);
  /** @type {[Offer[], { choice: { kit: string | null } }, unknown]} */
  const [offers, { choice }] = await Promise.all([ask("list_kits"), ask("get_choice", { mode }), client.data.loaded]);
  const [purse, list] = [h("p", { class: "muted", role: "status" }), h("ul", { class: "list wares" })];

  /** @param {string | null} kit */
  const choose = async (kit) => {
    await ask("choose", { mode, choice: { kit } });
    choice.kit = kit;
    draw();
  };

  // The new wallet and locker reach `client.data` before the answer does.
  function draw() {
    const { wallet, records } = client.data;
    const row = (/** @type {Offer} */ { name, price, items }) => {
      const contents = items.flatMap((count, item) => (count ? `${count} ${ITEM_NAMES[item]}` : []));
      const buy = () => ask("buy_kit", { kit: name }).then(() => choose(name));
      let button = singleButton(price ? `Buy for ${price}` : "Take", buy, "primary");
      button.disabled = price > wallet.scrap;
      if (name === choice.kit) button = singleButton("Put away", () => choose(null));
      else if (records.locker.kits.includes(name)) button = singleButton("Use", () => choose(name));
      const title = h("b", {}, name === choice.kit ? `${name} (in use)` : name);
      return h("li", {}, h("div", {}, title, h("small", {}, contents.join(", "))), button);
    };
    fill(purse, `You have ${wallet.scrap} scrap, which matches pay. You get your kit again each time that you return.`);
    fill(list, ...offers.map(row));
  }

  draw();
  openDialog("Kits", h("div", { class: "stack" }, purse, list));
}
