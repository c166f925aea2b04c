// A player's wallet, ledger, records and inbox.

import { h } from "../../shell/dom.js";
import { field } from "../../shell/widgets.js";
import { call } from "../api.js";
import { action, setOptions } from "../parts.js";
import { badge, dateText, facts, jsonField, list, listRow, live, panel, readJson } from "./kit.js";
import { Pager } from "./pager.js";

/** Made when a dialog opens, so that sending it again after a lost answer acts once. */
const keyField = () =>
  h("input", { type: "hidden", name: "key", value: `console-${crypto.getRandomValues(new BigUint64Array(1))}` });

/** @param {Record<string, number>} wallet */
function currencyField(wallet) {
  const options = Object.keys(wallet).map((currency) => [currency, currency]);
  return h("label", { class: "labelled" }, "Currency", setOptions(h("select", { name: "currency" }), options));
}

/** @param {number} account @param {Record<string, number>} wallet */
function walletPanel(account, wallet) {
  const fields = () => [
    currencyField(wallet),
    field("Amount", { name: "amount", type: "number", step: "1", autofocus: true }),
    field("Reason, for the player's ledger", { name: "reason", value: "support", maxlength: "64" }),
    keyField(),
  ];
  const grant = action(
    { label: "Grant", title: "Change the wallet", about: "A negative amount takes away.", fields },
    async ({ currency, amount, reason, key }) => {
      const { balance } = await call("players/grant", { account, currency, amount: Number(amount), reason, key });
      return `They now have ${balance.toLocaleString("en")} ${currency}.`;
    },
  );
  const balances = Object.entries(wallet);
  if (balances.length === 0) return panel("Wallet", h("p", { class: "muted" }, "No game here has a currency."));
  const shown = facts(balances.map(([currency, amount]) => [currency, amount.toLocaleString("en")]));
  return panel("Wallet", h("div", { class: "row spread" }, shown, grant));
}

/** @param {number} account @param {Record<string, unknown>} records @param {() => Record<string, unknown>} latest */
function recordsPanel(account, records, latest) {
  const rows = Object.entries(records).map(([name, value]) => {
    /** @type {unknown} */
    let seen;
    const fields = () => [jsonField("Value", "value", (seen = latest()[name]))];
    const about = "It is checked against the record's type, and refused if the record changes meanwhile.";
    const edit = action({ label: "Edit", submit: "Save", title: `Edit ${name}`, about, fields }, async (typed) => {
      await call("players/set_record", { account, name, value: readJson(typed.value), seen });
      return `Saved ${name}.`;
    });
    return listRow(name, h("code", {}, JSON.stringify(value)), edit);
  });
  return panel("Records", list("No game here keeps any.", rows));
}

/** @param {number} account @param {{ notices: any[], more: boolean }} inbox @param {Record<string, number>} wallet */
function inboxPanel(account, { notices, more }, wallet) {
  const fields = () => [
    field("Title", { name: "title", maxlength: "100", autocomplete: "off" }),
    h("label", { class: "labelled" }, "Text", h("textarea", { name: "text", rows: "3", maxlength: "2000" })),
    ...(Object.keys(wallet).length > 0
      ? [currencyField(wallet), field("Gift", { name: "amount", type: "number", min: "1", required: false })]
      : []),
    keyField(),
  ];
  const send = action(
    { label: "Send a notice", submit: "Send", title: "Send a notice", about: "It waits in their inbox.", fields },
    async ({ title, text, currency, amount, key }) => {
      await call("players/notify", { account, title, text, gift: amount ? { [currency]: Number(amount) } : {}, key });
      return "Sent.";
    },
  );
  const rows = notices.map(({ title, sent_unix_s, read, gift, claimed }) => {
    const things = gift ? [...Object.entries(gift.currencies).map(([name, n]) => `${n} ${name}`), ...gift.items] : [];
    const state = gift ? (claimed ? "Claimed" : "Unclaimed") : read ? "Read" : "Unread";
    const about = [dateText(sent_unix_s), ...things].join(" · ");
    return listRow(h("bdi", {}, title), about, badge(state, claimed ? "good" : "plain"));
  });
  const older = more && h("p", { class: "muted" }, "There are more. These are the newest.");
  return panel("Inbox", list("It is empty.", rows), older, h("div", {}, send));
}

/** @param {any} entry */
const ledgerRow = ({ currency, change, balance, reason, at }) =>
  listRow(
    `${change.toLocaleString("en", { signDisplay: "always" })} ${currency}`,
    `${reason} · ${dateText(at)}`,
    h("span", { class: "muted" }, `leaves ${balance.toLocaleString("en")}`),
  );

/** @param {number} account @param {AbortSignal} signal */
export function belongings(account, signal) {
  /** @type {Record<string, unknown>} */
  let latest = {};
  const draw = (/** @type {any} */ { wallet, records, inbox }) => {
    latest = records;
    return [
      walletPanel(account, wallet),
      recordsPanel(account, records, () => latest),
      inboxPanel(account, inbox, wallet),
    ];
  };
  const pager = new Pager(() => ledger.refresh());
  /** @type {ReturnType<typeof live>} */
  const ledger = live(
    () => ["players/ledger", { account, before: pager.start }],
    ({ entries, more }) => [
      panel(
        "Ledger",
        list("Nothing has been earned or spent.", entries.map(ledgerRow)),
        pager.buttons(more ? entries.at(-1).id : null, ["Newer", "Older"]),
      ),
    ],
    signal,
  );
  return [live(() => ["players/data", { account }], draw, signal).element, ledger.element];
}
