// The dialog in which a player buys kits and chooses one. `shop.rs` answers it.

import { Module } from "/net/protocol.js";
import { fill, h } from "/shell/dom.js";
import { actionButton, openDialog } from "/shell/widgets.js";

/** @import { App } from "/shell/app.js" */
/** @import { Client } from "/net/client.js" */
/** @import { Schema } from "./schema.js" */

const ITEM_NAMES = ["medkit", "repeater shots", "scatter shots", "rail shots"];

/** @param {App} app @param {string} mode */
export async function openShop(app, mode) {
  /** @type {Client<Schema>} */
  const client = /** @type {Client} */ (app.client);
  const [offers, chosen] = await Promise.all([
    client.request(Module.USER, "list_kits"),
    client.request(Module.USER, "get_choice", { mode }),
    client.data.loaded,
  ]);
  /** @type {Schema["arena"]["choice"]} */
  const choice = chosen.choice;
  const [purse, list] = [h("p", { class: "muted", role: "status" }), h("ul", { class: "list wares" })];

  /** @param {string | null} kit */
  const choose = async (kit) => {
    await client.request(Module.USER, "choose", { mode, choice: { kit } });
    choice.kit = kit;
    draw();
  };

  // The new wallet and locker reach `client.data` before the answer does.
  function draw() {
    const { wallet, records } = client.data;
    const row = (/** @type {(typeof offers)[number]} */ { name, price, items }) => {
      const contents = items.flatMap((count, item) => (count ? `${count} ${ITEM_NAMES[item]}` : []));
      const buy = () => client.request(Module.USER, "buy_kit", { kit: name }).then(() => choose(name));
      let button = actionButton(price ? `Buy for ${price}` : "Take", buy, "primary");
      button.disabled = price > wallet.scrap;
      if (name === choice.kit) button = actionButton("Put away", () => choose(null));
      else if (records.locker.kits.includes(name)) button = actionButton("Use", () => choose(name));
      const title = h("b", {}, name === choice.kit ? `${name} (in use)` : name);
      return h("li", {}, h("div", {}, title, h("small", {}, contents.join(", "))), button);
    };
    fill(purse, `You have ${wallet.scrap} scrap, which matches pay. You get your kit again each time that you return.`);
    fill(list, ...offers.map(row));
  }

  draw();
  openDialog("Kits", h("div", { class: "stack" }, purse, list));
}
