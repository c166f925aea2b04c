import { modeNamed } from "../games/index.js";
import { h } from "../shell/dom.js";
import { choice } from "../shell/widgets.js";
import { guildPlate } from "./guild-finder.js";
import { answered, live } from "./live.js";
import { counted } from "./parts.js";
import { playerPlate } from "./player-menu.js";

/** @import { App, Screen } from "../shell/app.js" */
/** @import { Leaderboard, Standing } from "./types.js" */

const GUILDS = "guilds";

/** A board for each mode with queues, and one for guilds. `#/ranks/NAME` opens one. @type {Screen} */
export const leaderboardsScreen = {
  path: "ranks",
  tab: "Ranks",
  open(app, signal, wanted) {
    const boards = () => [
      ...app.client.modes.filter(({ queues }) => queues.length > 0).map(({ name }) => name),
      GUILDS,
    ];
    const render = (/** @type {string[]} */ names, /** @type {AbortSignal} */ until) => {
      const shown = names.includes(wanted) ? wanted : names[0];
      const mode = shown === GUILDS ? undefined : shown;
      let aroundMe = false;
      const board = answered(
        app,
        until,
        () => app.lobby.user("leaderboard", { mode, around_me: aroundMe }),
        (answer) => table(app, answer, !mode),
      );
      /** @type {[string, string][]} */
      const options = names.map((name) => [name === GUILDS ? "Guilds" : modeNamed(name).title, name]);
      const tabs = choice("Board", options, (name) => app.go(`ranks/${name}`));
      tabs.querySelectorAll("input")[names.indexOf(shown)].checked = true;
      /** @type {[string, boolean][]} */
      const parts = [
        ["Top", false],
        [mode ? "Around me" : "Around us", true],
      ];
      const part = choice("Part", parts, (around) => {
        aroundMe = around;
        void board.refresh();
      });
      return h("section", { class: "panel stack" }, h("div", { class: "board-choices" }, tabs, part), board.element);
    };
    return h("div", { class: "page" }, h("h1", {}, "Leaderboards"), live(app, signal, boards, render));
  },
};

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
