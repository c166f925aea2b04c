// A board that a game has declared on one of its stats.

import { h } from "../shell/dom.js";
import { choice } from "../shell/widgets.js";
import { answered } from "./live.js";
import { amountsText, whenText } from "./money.js";
import { counted } from "./parts.js";
import { playerPlate } from "./player-menu.js";

/** @import { App } from "../shell/app.js" */
/** @import { BoardOffer, BoardPage, BoardRow, BoardView } from "../net/schema.js" */

/** @type {Record<string, [now: string, before: string] | undefined>} */
const PERIODS = {
  daily: ["Today", "Yesterday"],
  weekly: ["This week", "Last week"],
  season: ["This season", "Last season"],
};

/** @type {[string, BoardView][]} */
const VIEWS = [
  ["Top", "top"],
  ["Around me", "around_me"],
  ["Friends", "friends"],
];

/** @param {App} app @param {BoardOffer} offer @param {HTMLElement} tabs @param {AbortSignal} signal */
export function scoreBoard(app, offer, tabs, signal) {
  const question = { board: offer.name, view: /** @type {BoardView} */ ("top"), periods_ago: 0 };
  const ask = async () => ({ ...question, page: await app.lobby.user("board", { ...question }) });
  const { element, refresh } = answered(app, signal, ask, ({ page, ...asked }) => table(app, offer, page, asked));
  const change = (/** @type {object} */ changes) => {
    Object.assign(question, changes);
    void refresh();
  };
  const periods = PERIODS[offer.period]?.map((text, ago) => /** @type {[string, number]} */ ([text, ago]));
  const choices = h(
    "div",
    { class: "board-choices" },
    periods && choice("Period", periods, (periods_ago) => change({ periods_ago })),
    choice("Part", VIEWS, (view) => change({ view })),
  );
  return [h("section", { class: "panel stack" }, tabs, choices, element), prizes(offer)];
}

/** @param {App} app @param {BoardOffer} offer @param {BoardPage} page @param {{ view: string, periods_ago: number }} asked */
function table(app, { unit }, { rows, mine, total, ends_unix_s }, { view, periods_ago }) {
  const row = (/** @type {BoardRow} */ { rank, account, name, score }) =>
    h(
      "tr",
      { class: account === mine?.account && "own" },
      h("td", {}, h("span", { class: "rank", "data-rank": `${rank}` }, rank.toLocaleString("en"))),
      h("td", {}, playerPlate(app, { account, name })),
      h("td", {}, h("b", {}, score.toLocaleString("en"))),
    );
  const apart = mine && !rows.some(({ account }) => account === mine.account);
  const count = `${counted(total, "player")} ${view === "friends" ? "among you and your friends" : "on this board"}.`;
  const ends = ends_unix_s === null ? "" : ` It ${periods_ago > 0 ? "ended" : "ends"} on ${whenText(ends_unix_s)}.`;
  return [
    rows.length > 0 &&
      h(
        "table",
        { class: "table standings" },
        h("thead", {}, h("tr", {}, ...["Rank", "Player", unit].map((heading) => h("th", {}, heading)))),
        h("tbody", {}, ...rows.map(row)),
        apart && h("tfoot", {}, row(mine)),
      ),
    h("p", { class: "muted" }, count, ends),
  ];
}

/** @param {BoardOffer} offer */
function prizes({ prizes: all }) {
  const rows = all.map(({ through_rank: last, currencies }, at) => {
    const first = (all[at - 1]?.through_rank ?? 0) + 1;
    const ranks = first === last ? `Rank ${first}` : `Ranks ${first}–${last}`;
    return h("li", {}, h("span", {}, ranks), h("b", {}, amountsText(currencies)));
  });
  return (
    rows.length > 0 &&
    h(
      "section",
      { class: "panel stack", "aria-label": "Prizes" },
      h("h2", {}, "Prizes"),
      h("p", { class: "muted" }, "They come to your inbox when the period is over. Ties share a rank."),
      h("ul", { class: "list" }, ...rows),
    )
  );
}
