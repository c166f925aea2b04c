import { h, setText } from "../shell/dom.js";
import { heroSigil } from "./parts.js";

/** @import { HeroOffer } from "../net/schema.js" */

/** Fewer are quicker to look through than to search. */
const SEARCH_HEROES_MIN = 16;

/** For comparing whatever the case and accents. @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** Heroes as tiles: the owned by name, then the locked in the order that they unlock. */
export class HeroGrid {
  #tiles;

  /** @param {HeroOffer[]} heroes @param {(hero: HeroOffer) => boolean} owns @param {(hero: HeroOffer) => unknown} chosen */
  constructor(heroes, owns, chosen) {
    const lockedUntil = (/** @type {HeroOffer} */ hero) => (owns(hero) ? 0 : hero.unlock_level);
    this.#tiles = heroes
      .toSorted((a, b) => lockedUntil(a) - lockedUntil(b) || a.name.localeCompare(b.name))
      .map((hero) => {
        const locked = !owns(hero);
        const note = h("small", {}, locked && `Level ${hero.unlock_level}`);
        const attributes = { type: "button", class: `hero-tile ${locked ? "locked" : ""}`, title: hero.about };
        const onclick = () => chosen(hero);
        const button = h("button", { ...attributes, onclick }, heroSigil(hero), h("b", {}, hero.name), note);
        return { hero, locked, note, button, words: folded(`${hero.name} ${hero.about}`) };
      });

    const nothing = h("p", { class: "muted", hidden: true }, "No hero matches.");
    const label = `Search ${heroes.length} heroes`;
    const search = h("input", { type: "search", placeholder: label, "aria-label": "Search heroes" });
    search.addEventListener("input", () => {
      for (const { button, words } of this.#tiles) button.hidden = !words.includes(folded(search.value));
      nothing.hidden = this.#tiles.some(({ button }) => !button.hidden);
    });
    this.element = h(
      "div",
      { class: "hero-grid" },
      heroes.length >= SEARCH_HEROES_MIN && search,
      nothing,
      h("div", { role: "group", "aria-label": "Heroes" }, ...this.#tiles.map(({ button }) => button)),
    );
  }

  /** Shows a select's picks. @param {number | null} own @param {(number | null)[]} taken By teammates. @param {boolean} final */
  mark(own, taken, final) {
    for (const { hero, locked, note, button } of this.#tiles) {
      const isTaken = taken.includes(hero.code);
      button.ariaPressed = `${hero.code === own}`;
      button.disabled = final;
      button.classList.toggle("taken", isTaken);
      if (!locked) setText(note, isTaken ? "Taken" : "");
    }
  }
}
