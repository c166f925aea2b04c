// Finding a player, and what can be done to one.

import { clockText, h } from "../../shell/dom.js";
import { choice } from "../../shell/widgets.js";
import { call } from "../api.js";
import { action, notice, setOptions, spoken } from "../parts.js";
import { auditRow } from "./audit.js";
import { belongings } from "./belongings.js";
import { backLink, badge, dateText, facts, heading, list, listOrEntry, listRow, live } from "./kit.js";
import { panel, playerLink, roomLink, showSecret, wordsField } from "./kit.js";

/**
 * @typedef {{ kind: "ban" | "mute" | "probation", reason: string, ends_unix_s: number | null }} Sanction
 * @typedef {object} Player
 * @property {number} account
 * @property {string} name
 * @property {boolean} guest
 * @property {number} created_unix_s
 * @property {number} signed_in_unix_s
 * @property {boolean} online
 * @property {number | null} area
 * @property {Sanction[]} sanctions
 */

const TERMS = [
  ["600", "10 minutes"],
  ["3600", "1 hour"],
  ["86400", "1 day"],
  ["604800", "7 days"],
  ["2592000", "30 days"],
  ["", "Until it is lifted"],
];

const SANCTIONS = {
  mute: { state: "Muted", tone: /** @type {const} */ ("warn"), about: "They can play, but not chat." },
  ban: {
    state: "Banned",
    tone: /** @type {const} */ ("bad"),
    about: "They lose their seat and their link, and cannot sign in to this account.",
  },
  probation: {
    state: "On probation",
    tone: /** @type {const} */ ("warn"),
    about: "For up to a day, new accounts at their address cannot chat, invite or play rated.",
  },
};

const reasonField = () => wordsField("Reason, for the player", "reason");

/** @param {Player} player */
const badges = ({ online, sanctions }) => [
  ...sanctions.map(({ kind }) => badge(SANCTIONS[kind].state, SANCTIONS[kind].tone)),
  online ? badge("Online", "good") : badge("Offline", "plain"),
];

/** @param {Player} player */
function row(player) {
  const { account, name, guest, area, signed_in_unix_s } = player;
  const place = area === null ? `signed in ${dateText(signed_in_unix_s)}` : `in room ${area}`;
  return listRow(playerLink(account, name), `${guest ? "Guest" : "Account"} ${account} · ${place}`, ...badges(player));
}

/** @param {AbortSignal} signal */
function everyone(signal) {
  const search = h("input", { type: "search", "aria-label": "Find a player", placeholder: "Name or number" });
  /** @type {[string, [path: string, empty: string]][]} */
  const groups = [
    ["Online", ["players/online", "Nobody is online."]],
    ["Banned or muted", ["players/sanctioned", "Nobody is banned or muted."]],
  ];
  let group = groups[0][1];
  const query = () => search.value.trim();
  const { element, refresh } = live(
    () => (query() ? ["players/find", { query: query() }] : [group[0]]),
    ({ players, more }) => [
      h("div", { class: "panel rows" }, list(query() ? "No player matches." : group[1], players.map(row))),
      more && h("p", { class: "muted" }, "There are more. Search to narrow them down."),
    ],
    signal,
  );
  search.addEventListener("input", refresh);
  const among = choice("Show", groups, (chosen) => {
    [group, search.value] = [chosen, ""];
    refresh();
  });
  return [heading("Players", "A search covers every account, online or not.", search, among), element];
}

/** @param {Player} player */
function actions({ account, name, guest, online, area }) {
  const kick = action(
    {
      label: "Kick",
      title: `Kick ${name}`,
      about: "They lose their seat and their link, and may come back at once.",
      fields: () => [reasonField()],
    },
    ({ reason }) => call("players/kick", { account, reason }).then(() => `Kicked ${name}.`),
  );
  const impose = (/** @type {Sanction["kind"]} */ kind) => {
    const [label, { state }] = [spoken(kind), SANCTIONS[kind]];
    const about = `${SANCTIONS[kind].about} ${SANCTIONS.probation.about}`;
    const term = () =>
      h("label", { class: "labelled" }, "For", setOptions(h("select", { name: "term" }), TERMS, "3600"));
    return action(
      { label, title: `${label} ${name}`, about, grave: kind === "ban", fields: () => [reasonField(), term()] },
      ({ reason, term: seconds }) =>
        call(`players/${kind}`, { account, reason, seconds: Number(seconds) || null }).then(() => `${state} ${name}.`),
    );
  };
  const reset = action(
    {
      label: "Reset password",
      title: `Reset the password of ${name}`,
      about: "The old password stops working, and they are signed out everywhere.",
    },
    async () => {
      const { password } = await call("players/reset_password", { account });
      showSecret("New password", `Give it to ${name}, who can change it in their profile. It is shown once.`, password);
    },
  );
  kick.disabled = !online && area === null;
  return [!guest && reset, kick, impose("mute"), impose("ban")];
}

/** @param {Player} player @param {Sanction} sanction */
function sanctionNotice({ account, name }, { kind, reason, ends_unix_s }) {
  const { state, tone } = SANCTIONS[kind];
  const [path, label] = kind === "probation" ? ["end_probation", "End probation"] : [`un${kind}`, `Un${kind}`];
  const about =
    kind === "probation"
      ? "They can chat, invite and play rated at once."
      : "It ends at once, and so do the probations that it brought about.";
  const lift = action({ label, title: `Lift the ${kind} of ${name}`, about }, () =>
    call(`players/${path}`, { account }).then(() => `Lifted the ${kind} of ${name}.`),
  );
  const title = `${state} until ${ends_unix_s === null ? "it is lifted" : dateText(ends_unix_s)}`;
  return notice(tone, title, h("div", { class: "row" }, h("p", {}, reason), lift));
}

/** @param {{ area: number, mode: string, map: string, outcome: string, seconds: number, ended_unix_s: number }} match */
const matchRow = ({ area, mode, map, outcome, seconds, ended_unix_s }) =>
  listRow(`${mode} · ${map}`, `Room ${area} · ${dateText(ended_unix_s)} · ${clockText(seconds)}`, spoken(outcome));

/** @param {{ player: Player, record: any, matches: any[], same_address: { players: Player[], more: boolean } }} answer */
function dossier({ player, record, matches, same_address }) {
  const { account, name, guest, area, created_unix_s, signed_in_unix_s, sanctions } = player;
  const state = h("span", { class: "state" }, ...badges(player), `${guest ? "Guest" : "Account"} ${account}`);
  const ratings = Object.entries(record.ratings).map(([mode, { points }]) => `${mode} ${points}`);
  const known = facts([
    ["Seat", area === null ? "None" : roomLink(area)],
    ["Signed in", dateText(signed_in_unix_s)],
    ["Joined", dateText(created_unix_s)],
    ["Won, lost, left", `${record.wins}, ${record.losses}, ${record.escapes}`],
    ["Ratings", ratings.join(", ") || "None"],
    ["Guild", h("bdi", {}, record.guild?.name ?? "None")],
  ]);
  return [
    heading(h("bdi", {}, name), state, ...actions(player)),
    h("div", { class: "stack" }, ...sanctions.map((sanction) => sanctionNotice(player, sanction))),
    h("div", { class: "panel" }, known),
    panel(
      "Same address",
      list("No other account has shared an address with this one in the last week.", same_address.players.map(row)),
      same_address.more && h("p", { class: "muted" }, "There are more. These are the newest."),
    ),
    panel("Latest matches", list("None has been finished.", matches.slice(0, 5).map(matchRow))),
  ];
}

/** @param {number} account @param {AbortSignal} signal */
function onePlayer(account, signal) {
  const history = (/** @type {any} */ { entries }) => [
    panel("What operators have done", list("Nothing.", entries.map(auditRow))),
  ];
  return [
    backLink("players", "Players"),
    live(() => ["players/show", { account }], dossier, signal).element,
    ...belongings(account, signal),
    live(() => ["audit/list", { account }], history, signal).element,
  ];
}

export const playersScreen = listOrEntry(everyone, onePlayer);
