import { h } from "../../shell/dom.js";
import { gemPicture } from "./art.js";

/** @import { Battle, Fighter, Team } from "./battle.js" */
/** @import { Rules } from "./schema.js" */

/** A team's health as the time limit judges it: 100 only if unhurt, and 0 only if fallen. @param {Team} team */
export function percentLeft({ fighters }) {
  const health = fighters.reduce((sum, { vitals }) => sum + vitals.health, 0);
  const full = fighters.reduce((sum, { hero }) => sum + hero.health_max, 0);
  return Math.max(Math.floor((100 * health) / full), Math.sign(health));
}

/** @param {Battle} battle @param {Team} team */
export function teamName({ me }, { number }) {
  if (!me) return `Team ${number + 1}`;
  return number === me.player.team ? "Your team" : "The enemy";
}

/** The end screen. @param {Battle} battle @param {Rules} rules @param {Element | false} footer */
export function resultPanel(battle, rules, footer) {
  const { teams, me, course } = battle;
  const winner = teams.find(({ number }) => number === course.winner - 1);
  const lost = me && winner === teams[1];
  const title = !winner ? "Draw" : !me ? `${teamName(battle, winner)} wins` : lost ? "Defeat" : "Victory";
  const reason = course.timed_out
    ? `Time ran out, with ${percentLeft(teams[0])}% health against ${percentLeft(teams[1])}%.`
    : `${teamName(battle, teams[winner === teams[0] ? 1 : 0])} has no hero left.`;

  /** @param {Fighter} fighter */
  const line = ({ seat, player, hero, tally }) =>
    h(
      "tr",
      { class: seat === me?.seat && "me" },
      h(
        "td",
        {},
        gemPicture(rules.colours[hero.colour]),
        h("span", { class: "names" }, h("b", {}, hero.name), h("bdi", {}, player.name)),
      ),
      ...[tally.lines, tally.longest, tally.damage].map((count) => h("td", {}, `${count}`)),
    );
  /** @param {Team} team */
  const section = (team) => {
    const headings = [teamName(battle, team), "Lines", "Best", "Damage"].map((text) => h("th", {}, text));
    return h("tbody", {}, h("tr", {}, ...headings), ...team.fighters.map(line));
  };
  return h(
    "section",
    { class: `result ${lost || !winner ? "" : "won"}`, "aria-label": "Result" },
    h(
      "div",
      { class: "panel stack" },
      h("h1", {}, title),
      h("p", { class: "muted" }, reason),
      h("table", { class: "table" }, ...teams.map(section)),
      footer,
    ),
  );
}
