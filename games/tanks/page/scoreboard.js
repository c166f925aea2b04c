import { h, setText } from "../../shell/dom.js";
import { Stage, cameAfter, roundOf, teamOf } from "./rules.js";
import { TEAMS, emblem } from "./teams.js";

/** @import { Frame } from "./rules.js" */
/** @import { Briefing, CrewRow } from "./schema.js" */

/** Both teams' kills and deaths, and at the end of a round who won. */
export class Scoreboard {
  #headline = h("h2");
  #note = h("p");
  #teams = h("div", { class: "teams" });
  element = h("section", { class: "scoreboard panel", hidden: true }, this.#headline, this.#teams, this.#note);
  /** What the tables were last built from. */
  #shown = "";

  /** @param {Frame} frame @param {number | undefined} seat @param {Briefing} briefing @param {string} note */
  show(frame, seat, { arena, rules }, note) {
    const { scores, stage } = roundOf(frame);
    const crews = [...frame.rows("crew").values()].sort((a, b) => b.kills - a.kills || a.deaths - b.deaths);
    const own = seat === undefined ? undefined : frame.rows("crew").get(seat);
    const over = stage === Stage.SCOREBOARD;
    this.element.classList.toggle("final", over);
    const played = own && !cameAfter(own, roundOf(frame), rules) ? own : undefined;
    setText(this.#headline, over ? verdict(scores, played) : arena.title);
    setText(this.#note, note);
    const shown = JSON.stringify([crews, scores, seat]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const members = (/** @type {number} */ team) => crews.filter((crew) => teamOf(crew.number) === team);
    this.#teams.replaceChildren(...[0, 1].map((team) => table(team, scores[team], members(team), own)));
  }
}

/** @param {Int32Array} scores @param {CrewRow | undefined} own */
function verdict(scores, own) {
  if (scores[0] === scores[1]) return "Draw";
  const winner = Number(scores[1] > scores[0]);
  if (!own) return `${TEAMS[winner].name} wins`;
  return teamOf(own.number) === winner ? "Victory" : "Defeat";
}

/** @param {number} team @param {number} score @param {CrewRow[]} crews @param {CrewRow | undefined} own */
function table(team, score, crews, own) {
  const row = (/** @type {CrewRow} */ crew) => {
    const tag = crew === own ? "you" : crew.bot ? "bot" : crew.away ? "away" : "";
    const name = h("div", {}, h("bdi", {}, crew.name), tag && h("small", {}, tag));
    const cells = [name, `${crew.kills}`, `${crew.deaths}`].map((cell) => h("td", {}, cell));
    return h("tr", { class: crew === own ? "own" : "" }, ...cells);
  };
  return h(
    "table",
    { class: `table team-${team}` },
    h("caption", {}, h("div", {}, emblem(team), TEAMS[team].name, h("b", {}, `${score}`))),
    h("thead", {}, h("tr", {}, ...["Player", "Kills", "Deaths"].map((heading) => h("th", {}, heading)))),
    h("tbody", {}, ...crews.map(row)),
  );
}
