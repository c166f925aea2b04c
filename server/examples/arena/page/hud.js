// The clock, the scores, the news and the bag.

import { clockText, fill, h, setText } from "/shell/dom.js";
import { COLOURS, ITEM_COLOURS, MEDKIT, shownName } from "./types.js";

/** @import { Controls } from "./controls.js" */
/** @import { Own } from "./prediction.js" */
/** @import { Field, ScoreRow } from "./schema.js" */
/** @import { Frame, Room } from "./types.js" */

const NEWS_MS = 5000;
const NEWS_MAX = 4;

/** @type {<Tag extends HTMLElement>(element: Tag, colour: string) => Tag} */
const tinted = (element, colour) => (element.style.setProperty("--tint", colour), element);

/** @param {ScoreRow} score */
const nameOf = (score) => tinted(h("bdi", {}, shownName(score)), COLOURS[score.team]);

export class Hud {
  #clock = h("div", { class: "clock panel", role: "timer" });
  #scores = h("ol", { class: "scores", "aria-label": "Scores" });
  #news = h("div", { class: "news", role: "log" });
  #banner = h("div", { class: "banner", role: "status" });
  #bag = h("div", { class: "bag", role: "group", "aria-label": "Bag" });
  elements = [this.#clock, this.#scores, this.#news, this.#banner, this.#bag];
  /** Each weapon, the medkit and the dash. @type {{ button: HTMLElement, count: HTMLElement }[]} */
  #slots = [];
  #shownScores = "";

  /** @param {Room} room @param {Controls} controls */
  enter({ briefing, seat }, controls) {
    /** @type {(key: string, name: string, colour: string, use: () => void) => { button: HTMLElement, count: HTMLElement }} */
    const slot = (key, name, colour, use) => {
      // At the press and not the click, which a second finger never makes. It must not take the focus either.
      const onpointerdown = (/** @type {Event} */ event) => (event.preventDefault(), use());
      const [count, hint] = [h("b"), h("kbd", { "aria-hidden": "true" }, key)];
      return { button: tinted(h("button", { tabindex: "-1", onpointerdown }, hint, count, name), colour), count };
    };
    this.#slots = [
      .../** @type {Field} */ (briefing).rules.weapons.map(({ name }, at) =>
        slot(`${at + 1}`, name, at ? ITEM_COLOURS[at] : "#e9f4ff", () => (controls.weapon = at)),
      ),
      slot("E", "Medkit", ITEM_COLOURS[MEDKIT], () => controls.tap("heal")),
      slot("Space", "Dash", "#b392ff", () => controls.tap("dash")),
    ];
    fill(this.#bag, ...this.#slots.map(({ button }) => button));
    fill(this.#news);
    this.#bag.hidden = seat === undefined;
  }

  /** @param {ScoreRow} fallen @param {ScoreRow | undefined} killer */
  report(fallen, killer) {
    const parts = killer && killer !== fallen ? [nameOf(killer), " ▸ ", nameOf(fallen)] : [nameOf(fallen), " blew up"];
    const news = h("p", {}, ...parts);
    fill(this.#news, ...[...this.#news.children, news].slice(-NEWS_MAX));
    setTimeout(() => news.remove(), NEWS_MS);
  }

  /** @param {Room} room @param {Frame} frame @param {number | undefined} seat @param {Own | undefined} own */
  update(room, frame, seat, own) {
    const { rules } = room.briefing;
    const secondsTo = (/** @type {number} */ tick) => Math.max(0, Math.ceil((tick - frame.tick) / room.tickRate));
    const left = secondsTo(frame.rows("clock").get(0)?.ends_tick ?? Infinity);
    setText(this.#clock, `${clockText(left)} · first to ${rules.frags_to_win}`);

    /** @type {[number, ScoreRow][]} */
    const scores = [...frame.rows("score")].sort(([, a], [, b]) => b.frags - a.frags || a.team - b.team);
    const placeOf = (/** @type {ScoreRow} */ score) => 1 + scores.findIndex(([, other]) => other.frags === score.frags);
    const shown = JSON.stringify([seat, scores]);
    if (shown !== this.#shownScores) {
      const lines = scores.map(([id, score]) =>
        h("li", { class: id === seat && "own" }, `${placeOf(score)}`, nameOf(score), h("b", {}, `${score.frags}`)),
      );
      fill(this.#scores, ...lines);
    }
    this.#shownScores = shown;

    const body = frame.rows("body").get(seat ?? -1);
    const winners = scores.filter(([, score]) => placeOf(score) === 1);
    const winner = () => (winners[0][0] === room.seat ? "You win" : `${shownName(winners[0][1])} wins`);
    const back = body?.hp === 0 ? `Back in ${Math.max(1, secondsTo(body.until_tick))}` : "";
    setText(this.#banner, left > 0 ? back : winners.length === 1 ? winner() : "A tie for first place");

    const [medkits, ...ammo] = own?.items ?? [0, 0, 0, 0];
    const rest = own?.rest ? (own.rest / room.tickRate).toFixed(1) : "»";
    ["∞", ...ammo, medkits, rest].forEach((count, at) => {
      setText(this.#slots[at].count, `${count}`);
      this.#slots[at].button.classList.toggle("empty", count === 0 || (count === rest && rest !== "»"));
      this.#slots[at].button.classList.toggle("chosen", at === own?.weapon);
    });
  }
}
