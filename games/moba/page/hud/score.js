import { clockText, h, setText } from "../../../shell/dom.js";
import { portrait } from "../art/heroes.js";
import { contestOf } from "../rules.js";
import { setShare } from "./parts.js";

/** @import { MobaGame } from "../game.js" */
/** @import { Match } from "../match.js" */
/** @import { Frame } from "../types.js" */

/** The top of the screen: kills, the clock, and each hero's health or time to respawn. */
export class Score {
  #kills = [0, 1].map((side) => h("b", { class: `side-${side}` }));
  #clock = h("time");
  #match;
  #heroes;

  /** @param {MobaGame} game @param {Match} match @param {Frame} frame */
  constructor(game, match, frame) {
    this.#match = match;
    this.#heroes = [...frame.rows("player")].map(([id, player]) => {
      const [hero, wait] = [match.heroOf(id), h("b")];
      const title = match.nameOf(id, player);
      const button = h("button", { title, "aria-label": title, onclick: () => game.follow(id) }, portrait(hero), wait);
      return { id, side: match.sideOf(player.team), button, wait };
    });
    const roster = (/** @type {number} */ side) =>
      h(
        "div",
        { class: `roster side-${side}` },
        ...this.#heroes.filter((hero) => hero.side === side).map(({ button }) => button),
      );
    const tally = { class: "tally", "aria-label": "Scoreboard", onclick: () => game.hud?.toggle("scoreboard") };
    this.element = h(
      "div",
      { class: "contest" },
      roster(0),
      h("button", tally, this.#kills[0], this.#clock, this.#kills[1]),
      roster(1),
    );
  }

  /** @param {Frame} frame */
  update(frame) {
    const { kills, end_tick } = contestOf(frame);
    kills.forEach((count, team) => setText(this.#kills[this.#match.sideOf(team)], `${count}`));
    setText(this.#clock, clockText((end_tick || frame.tick) / this.#match.room.tickRate));
    for (const { id, button, wait } of this.#heroes) {
      const [body, respawnTick] = [frame.rows("body").get(id), frame.rows("player").get(id)?.respawn_tick];
      setText(wait, respawnTick && !end_tick ? `${Math.ceil(this.#match.secondsUntil(frame, respawnTick))}` : "");
      setShare(button, body ? body.hp / body.hp_max : 0);
      button.classList.toggle("absent", !body?.hp);
    }
  }
}
