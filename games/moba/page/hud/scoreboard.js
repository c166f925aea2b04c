import { clockText, h, setText } from "../../../shell/dom.js";
import { actionButton, form, iconButton, openDialog } from "../../../shell/widgets.js";
import { portrait } from "../art/heroes.js";
import { statIcon } from "../art/icons.js";
import { SIDES } from "../art/ink.js";
import { Ending, NEUTRAL, contestOf } from "../rules.js";
import { Slot } from "./parts.js";

/** @import { MobaGame } from "../game.js" */
/** @import { Match } from "../match.js" */
/** @import { MatchRow, PlayerRow } from "../schema.js" */
/** @import { Frame } from "../types.js" */

const SURRENDER_WARNING = "Your team loses at once when more than half of its people agree. Bots don't vote.";

/** Both teams' heroes and the vote to surrender. Once the match is over, it is the end screen. */
export class Scoreboard {
  #headline = h("h2");
  #note = h("p", { class: "muted" });
  #teams = new Slot(h("div", { class: "teams" }));
  #footer = new Slot(h("footer"));
  /** Someone who leaves the end screen must not turn into a bot on it. @type {[number, PlayerRow][] | undefined} */
  #finalPlayers;
  #game;
  #match;

  /** @param {MobaGame} game @param {Match} match @param {() => void} close */
  constructor(game, match, close) {
    this.#game = game;
    this.#match = match;
    this.element = h(
      "section",
      { class: "standings sheet panel", "aria-label": "Scoreboard", hidden: true },
      h("header", {}, this.#headline, iconButton("close", "Close the scoreboard", close)),
      this.#note,
      this.#teams.element,
      this.#footer.element,
    );
  }

  /** @param {Frame} frame */
  update(frame) {
    const { briefing, lastSeen, me, room } = this.#match;
    const contest = contestOf(frame);
    const isOver = contest.ending !== Ending.NONE;
    const [headline, note] = isOver ? this.#verdict(contest) : [briefing.map.title, ""];
    setText(this.#headline, headline);
    setText(this.#note, note);
    this.element.classList.toggle("final", isOver);
    for (const side of [0, 1]) {
      this.element.classList.toggle(`side-${side}`, isOver && this.#match.sideOf(contest.winner) === side);
    }

    const players = (isOver && this.#finalPlayers) || [...frame.rows("player")].sort(([a], [b]) => a - b);
    this.#finalPlayers = isOver ? players : undefined;
    const progress = [...lastSeen.values()].map(({ level, items, last_hits }) => [level, items, last_hits]);
    const teams = [0, 1].sort((a, b) => this.#match.sideOf(a) - this.#match.sideOf(b));
    this.#teams.show([players, progress, contest.kills], () =>
      teams.map((team) =>
        this.#table(
          team,
          contest.kills[team],
          players.filter(([, player]) => player.team === team),
        ),
      ),
    );

    const { pilot, app } = this.#game;
    const vote = (/** @type {boolean} */ agree) => pilot?.order("surrender", { agree });
    this.#footer.show([isOver, me?.own.surrenders], () => {
      if (isOver) return [!room.playback && actionButton("Continue", () => app.stage.leave(), "primary")];
      if (me?.own.surrenders) return [actionButton("Take back your vote to surrender", () => vote(false))];
      const ask = () => {
        const agree = () => {
          dialog.close();
          return vote(true);
        };
        /** @type {HTMLDialogElement} */
        const dialog = openDialog(
          "Surrender?",
          form("Vote to surrender", agree, h("p", { class: "muted" }, SURRENDER_WARNING)),
        );
      };
      return [pilot && actionButton("Surrender", ask)];
    });
  }

  /** @param {MatchRow} contest */
  #verdict({ winner, ending, end_tick }) {
    const after = `after ${clockText(end_tick / this.#match.room.tickRate)}`;
    if (winner === NEUTRAL) return ["Draw", `Neither team was ahead ${after}.`];
    const side = this.#match.sideOf(winner);
    const [won, lost] = [SIDES[side].name, SIDES[1 - side].name];
    /** @type {Record<number, string>} */
    const how = {
      [Ending.BASE]: `${won} destroyed the base ${after}.`,
      [Ending.SURRENDER]: `${lost} surrendered ${after}.`,
      [Ending.TIME]: `Time ran out ${after}, and more of ${won}'s structures stood.`,
    };
    return [this.#game.pilot ? ["Victory", "Defeat"][side] : `${won} wins`, how[ending]];
  }

  /** @param {number} team @param {number} kills @param {[number, PlayerRow][]} players */
  #table(team, kills, players) {
    const side = this.#match.sideOf(team);
    const headings = [`${SIDES[side].name} · ${kills}`, "Level", "K / D / A", "Last hits", "Items"];
    return h(
      "table",
      { class: `table side-${side}` },
      h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", {}, heading)))),
      h("tbody", {}, ...players.map(([id, player]) => this.#row(id, player))),
    );
  }

  /** @param {number} id @param {PlayerRow} player */
  #row(id, player) {
    const { bot, away, kills, deaths, assists, respawn_tick } = player;
    const { lastSeen, items, room } = this.#match;
    const [hero, progress] = [this.#match.heroOf(id), lastSeen.get(id)];
    const remark = [!bot && hero.name, away && "away"].filter(Boolean).join(" · ");
    const bag = [...(progress?.items ?? [])].map((code) => {
      const item = items.get(code);
      return h("span", { title: item?.name }, item && statIcon(item.stats));
    });
    const cells = [
      h(
        "div",
        { class: "who" },
        portrait(hero),
        h("div", {}, h("bdi", {}, this.#match.nameOf(id, player)), h("small", {}, remark)),
      ),
      `${progress?.level ?? "?"}`,
      `${kills} / ${deaths} / ${assists}`,
      `${progress?.last_hits ?? "?"}`,
      h("div", { class: "bag" }, ...bag),
    ];
    const classes = `${id === room.seat ? "own" : ""} ${respawn_tick ? "fallen" : ""}`;
    return h("tr", { class: classes }, ...cells.map((cell) => h("td", {}, cell)));
  }
}
