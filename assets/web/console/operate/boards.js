// The games' leaderboards, and the periods that have yet to pay.

import { fill, h } from "../../shell/dom.js";
import { choice } from "../../shell/widgets.js";
import { call } from "../api.js";
import { action, counted, notice, setOptions } from "../parts.js";
import { dateText, heading, list, listRow, live, playerLink, sheet, spanText } from "./kit.js";

/** @typedef {{ board: string, ends_unix_s: number, closes_in_s: number | null, unpaid: number, problem: string | null }} Unsettled */

/** @param {Unsettled} period */
function unsettledNotice({ board, ends_unix_s, closes_in_s, unpaid, problem }) {
  const title = `${board}, until ${dateText(ends_unix_s)}`;
  if (closes_in_s === null) {
    const waiting = `${counted(unpaid, "player")} still to be paid.`;
    return notice(problem ? "bad" : "warn", title, h("p", {}, waiting, problem && ` It is tried again: ${problem}`));
  }
  const about = "Do this only if the server's clock is right. Prizes cannot be taken back.";
  const close = action({ label: "Close now", title: `Close ${board}`, about, grave: true }, () =>
    call("boards/close", { board }).then(() => "Closed."),
  );
  const wait = `It is over by the server's clock, and closes in ${spanText(closes_in_s)} if the clock stays so.`;
  return notice("warn", title, h("div", { class: "row" }, h("p", {}, wait), close));
}

/** @param {{ board: string, periods_ago: number }} which @param {any} entry */
function row(which, { rank, account, name, score }) {
  const about = "Their score for this period is deleted. They can score again.";
  const remove = action({ label: "Remove", title: `Remove ${name}`, about, grave: true }, () =>
    call("boards/remove", { ...which, account }).then(() => `Removed ${name}.`),
  );
  // So that a row which another player has taken gets a button of its own.
  remove.dataset.entry = JSON.stringify([which, account]);
  return listRow(playerLink(account, name), `Rank ${rank}`, h("b", {}, score.toLocaleString("en")), remove);
}

/** @param {{ name: string, title: string }[]} boards @param {AbortSignal} signal */
function viewer(boards, signal) {
  const options = boards.map(({ name, title }) => [name, title]);
  const select = setOptions(h("select", { "aria-label": "Board" }), options, boards[0].name);
  let periodsAgo = 0;
  const which = () => ({ board: select.value, periods_ago: periodsAgo });
  const { element, refresh } = live(
    () => ["boards/show", which()],
    ({ rows, total, ends_unix_s }) => [
      h("div", { class: "panel rows" }, list("Nobody has scored.", rows.map(row.bind(null, which())))),
      h("p", { class: "muted" }, counted(total, "player"), ends_unix_s !== null && `, until ${dateText(ends_unix_s)}`),
    ],
    signal,
  );
  select.addEventListener("change", refresh);
  /** @type {[string, number][]} */
  const periods = [
    ["This period", 0],
    ["The one before", 1],
  ];
  const period = choice("Period", periods, (ago) => {
    periodsAgo = ago;
    refresh();
  });
  return [h("div", { class: "row actions" }, select, period), element];
}

/** @param {AbortSignal} signal */
export function boardsScreen(signal) {
  const slot = h("div", { class: "stack" });
  const draw = (/** @type {any} */ { boards, unsettled }) => {
    if (boards.length === 0) return [h("p", { class: "muted" }, "No game here declares a board.")];
    if (!slot.hasChildNodes()) fill(slot, ...viewer(boards, signal));
    return unsettled.map(unsettledNotice);
  };
  const about = "The leaderboards that games keep on their own stats.";
  return sheet(heading("Boards", about), live(() => ["boards/list"], draw, signal).element, slot);
}
