// Every action, the newest first.

import { h } from "../../shell/dom.js";
import { spoken, withCode } from "../parts.js";
import { badge, dateText, heading, list, live, playerLink, sheet, spanText } from "./kit.js";
import { Pager } from "./pager.js";

/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {number} unix_s
 * @property {string} actor
 * @property {string | null} address
 * @property {string} action
 * @property {number | null} account
 * @property {string | null} name
 * @property {any} details What was sent, which may be anything.
 * @property {string | null} outcome
 */

const term = (/** @type {any} */ { seconds }) => (typeof seconds === "number" ? `for ${spanText(seconds)}` : "");

/** What stands before the player's name, and after it. @type {Record<string, (details: any) => unknown[]>} */
const HEADLINES = {
  "players/mute": (details) => ["Mute", term(details)],
  "players/ban": (details) => ["Ban", term(details)],
  "players/end_probation": () => ["End the probation of"],
  "players/reset_password": () => ["Reset the password of"],
  "players/grant": ({ amount, currency }) => [`Grant ${amount} ${currency} to`],
  "players/set_record": ({ name }) => [`Edit the record ${name} of`],
  "players/notify": ({ title, gift }) => [
    "Send a notice to",
    `(${[title, ...Object.entries(gift ?? {}).map(([currency, amount]) => `${amount} ${currency}`)].join(", ")})`,
  ],
  "players/export": () => ["Export the data of"],
  "boards/remove": ({ board }) => ["Remove", `from ${board}`],
  "boards/close": ({ board }) => ["Close the board", board],
  "tokens/create": ({ name }) => ["Create the service token", name],
  "tokens/revoke": ({ name }) => ["Revoke the service token", name],
  "endpoints/set": ({ name, url }) => ["Set the endpoint", `${name} to ${url}`],
  "endpoints/retry": ({ name }) => ["Retry the endpoint", name],
  "endpoints/remove": ({ name }) => ["Remove the endpoint", name],
  "secrets/set": ({ name }) => ["Set the secret", name],
  "secrets/remove": ({ name }) => ["Remove the secret", name],
  "server/announce": ({ text }) => [text === "" ? "Clear the announcement" : "Announce"],
  "rooms/void": ({ area }) => ["Void room", area],
  "tokens/rotate": ({ role }) => ["Replace the token", role && `for ${role}`],
  "data/save": ({ table, edit }) => [
    edit?.action === "set" ? "Edit" : spoken(`${edit?.action}`),
    `${table}: ${edit?.id}`,
  ],
  "versions/roll_back": ({ to }) => ["Roll the data back to version", to],
  "balance/start": ({ mode }) => ["Start a balance run of", mode],
  "balance/stop": () => ["Stop the balance run"],
};

/** @param {any} details */
function particulars({ reason, text, edit, value }) {
  if (value !== undefined) return h("code", {}, JSON.stringify(value));
  if (edit?.fields) return h("code", {}, JSON.stringify(edit.fields));
  return (reason || text) && h("q", {}, `${reason || text}`);
}

/** @param {Entry} entry */
export function auditRow({ unix_s, actor, address, action, account, name, details, outcome }) {
  const [verb, rest] = HEADLINES[action]?.(details ?? {}) ?? [spoken(action.split("/")[1])];
  const who = account !== null && playerLink(account, name ?? `account ${account}`);
  const done = outcome === "done";
  return h(
    "li",
    { class: "act" },
    h(
      "div",
      {},
      h("b", {}, `${verb} `, who, ` ${rest ?? ""}`),
      h("p", {}, particulars(details ?? {})),
      !done && h("p", { class: "problem" }, ...withCode(outcome ?? "")),
      h("small", {}, [dateText(unix_s), actor, address].filter(Boolean).join(" · ")),
    ),
    !done && (outcome === null ? badge("Begun", "warn") : badge("Refused", "bad")),
  );
}

/** @param {AbortSignal} signal */
export function auditScreen(signal) {
  const pager = new Pager(() => page.refresh());
  /** @type {ReturnType<typeof live>} */
  const page = live(
    () => ["audit/list", { before: pager.start }],
    ({ entries, more }) => [
      h("div", { class: "panel rows" }, list("Nothing has been done yet.", entries.map(auditRow))),
      pager.buttons(more ? entries.at(-1).id : null, ["Newer", "Older"]),
    ],
    signal,
  );
  return sheet(heading("Audit log", "What operators and designers have done in the last two years."), page.element);
}
