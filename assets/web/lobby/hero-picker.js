import { h } from "../shell/dom.js";
import { actionButton, attempt } from "../shell/widgets.js";
import { HeroGrid } from "./hero-grid.js";
import { follow, live } from "./live.js";
import { heroSigil, nameplate } from "./parts.js";

/** @import { App } from "../shell/app.js" */
/** @import { Select } from "./types.js" */
/** @import { HeroOffer, SelectSeat } from "../net/schema.js" */

/** The heroes to choose from, the player's pick, and Ready. @param {App} app @param {HeroOffer[]} heroes @param {() => Select} current @param {() => SelectSeat} ownSeat @param {AbortSignal} signal */
export function heroPicker(app, heroes, current, ownSeat, signal) {
  const { lobby } = app;
  const { level, team } = ownSeat();
  const owned = lobby.known.profile?.heroes ?? [];
  const pick = (/** @type {HeroOffer} */ { code }) => attempt(() => lobby.inSelect("pick", { hero: code }));
  const grid = new HeroGrid(heroes, (hero) => hero.unlock_level <= level || owned.includes(hero.code), pick);

  const picks = () => {
    const mates = current().seats.filter((seat) => seat.team === team && seat !== ownSeat());
    return { own: ownSeat().hero, taken: mates.map(({ hero }) => hero), final: ownSeat().done };
  };
  follow(app, signal, picks, ({ own, taken, final }) => grid.mark(own, taken, final));

  const footer = live(
    app,
    signal,
    () => ({ code: ownSeat().hero, done: ownSeat().done }),
    ({ code, done }) => {
      const hero = heroes.find((each) => each.code === code);
      const ready = actionButton("Ready", () => lobby.inSelect("ready"), "primary big");
      ready.disabled = !hero;
      return [
        nameplate(
          heroSigil(hero),
          hero?.name ?? "No hero yet",
          hero ? hero.about : "Without a pick at the deadline, the match is called off.",
        ),
        done ? h("span", { class: "badge good" }, "Locked in") : ready,
      ];
    },
  );
  return [grid.element, h("footer", {}, footer)];
}
