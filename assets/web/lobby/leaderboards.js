import { modeNamed } from "../games/index.js";
import { h } from "../shell/dom.js";
import { choice } from "../shell/widgets.js";
import { guildPlate } from "./guild-finder.js";
import { answered, live } from "./live.js";
import { counted } from "./parts.js";
import { playerPlate } from "./player-menu.js";
import { scoreBoard } from "./score-board.js";

/** @import { App, Screen } from "../shell/app.js" */
/** @import { BoardOffer, Leaderboard, Standing } from "../net/schema.js" */

const GUILDS = "guilds";
/** In an address, it keeps a board's name apart from a mode's. */
const SCORES = "board:";

/** Ratings for each mode with queues and for guilds, then the games' own boards. `#/ranks/NAME` opens one. @type {Screen} */
export const leaderboardsScreen = {
  path: "ranks",
  tab: "Ranks",
  open(app, signal, wanted) {
    const rated = () => app.client.modes.filter(({ queues }) => queues.length > 0).map(({ name }) => name);
    /** @param {BoardOffer[]} boards @param {string[]} modes @param {AbortSignal} until */
    const render = (boards, modes, until) => {
      const options = /** @type {[string, string][]} */ ([
        ...modes.map((name) => [modeNamed(name).title, name]),
        ["Guilds", GUILDS],
        ...boards.map(({ name, title }) => [title, SCORES + name]),
      ]);
      const at = Math.max(
        0,
        options.findIndex(([, name]) => name === wanted),
      );
      const tabs = choice("Board", options, (name) => app.go(`ranks/${name}`));
      tabs.querySelectorAll("input")[at].checked = true;
      const offer = boards.find(({ name }) => SCORES + name === wanted);
      return offer ? scoreBoard(app, offer, tabs, until) : ratings(app, modes[at], tabs, until);
    };
    const page = answered(
      app,
      signal,
      () => app.lobby.user("boards"),
      ({ boards }) => live(app, signal, rated, (modes, until) => render(boards, modes, until)),
    );
    return h("div", { class: "page" }, h("h1", {}, "Leaderboards"), page.element);
  },
};

/** @param {App} app @param {string | undefined} mode None for guilds. @param {HTMLElement} tabs @param {AbortSignal} signal */
function ratings(app, mode, tabs, signal) {
  let aroundMe = false;
  const board = answered(
    app,
    signal,
    () => app.lobby.user("leaderboard", { mode, around_me: aroundMe }),
    (answer) => table(app, answer, !mode),
  );
  /** @type {[string, boolean][]} */
  const parts = [
    ["Top", false],
    [mode ? "Around me" : "Around us", true],
  ];
  const part = choice("Part", parts, (around) => {
    aroundMe = around;
    void board.refresh();
  });
  return h("section", { class: "panel stack" }, tabs, part, board.element);
}

/** @param {App} app @param {Leaderboard} board @param {boolean} ofGuilds */
function table(app, { rows, mine, total }, ofGuilds) {
  const way = ofGuilds ? "A rated guild battle puts a guild on it." : "A rated match puts you on it.";
  if (total === 0) return h("p", { class: "muted" }, `This board is empty. ${way}`);
  /** @param {Standing} standing */
  const row = ({ rank, id, name, points, wins, losses }) =>
    h(
      "tr",
      { class: id === mine?.id && "own" },
      h("td", {}, h("span", { class: "rank", "data-rank": `${rank}` }, rank.toLocaleString("en"))),
      h("td", {}, ofGuilds ? guildPlate(app, { id, name }) : playerPlate(app, { account: id, name })),
      h("td", {}, h("b", {}, `${points}`)),
      h("td", { class: "muted" }, `${wins}–${losses}`),
    );
  const headings = ["Rank", ofGuilds ? "Guild" : "Player", "Rating", "W–L"].map((heading) => h("th", {}, heading));
  const apart = mine && !rows.some(({ id }) => id === mine.id);
  return [
    h(
      "table",
      { class: "table standings" },
      h("thead", {}, h("tr", {}, ...headings)),
      h("tbody", {}, ...rows.map(row)),
      apart && h("tfoot", {}, row(mine)),
    ),
    h("p", { class: "muted" }, `${counted(total, ofGuilds ? "guild" : "player")} on this board. ${mine ? "" : way}`),
  ];
}
