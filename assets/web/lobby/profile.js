import { MODES, modeNamed } from "../games/index.js";
import { h } from "../shell/dom.js";
import { openDialog } from "../shell/widgets.js";
import { guildPlate } from "./guild-finder.js";
import { HeroGrid } from "./hero-grid.js";
import { matchHistory } from "./history.js";
import { answered, live } from "./live.js";
import { avatar, counted, heroSigil, nameplate, plainButton, section } from "./parts.js";
import { openPlayerMenu } from "./player-menu.js";
import { accountSection } from "./security.js";

/** @import { App, Screen } from "../shell/app.js" */
/** @import { HeroOffer, Profile } from "../net/schema.js" */

/** The player's profile, or at `#/profile/ACCOUNT` another's. @type {Screen} */
export const profileScreen = {
  path: "profile",
  tab: "Profile",
  open(app, signal, argument) {
    const { lobby } = app;
    const render = (/** @type {number} */ account, /** @type {AbortSignal} */ until) => {
      if (!account) return h("p", { class: "muted" }, "Loading…");
      const own = account === lobby.me;
      const ask = () => lobby.user("get_profile", { account });
      return [
        answered(app, until, ask, (profile) => [summary(app, profile), collection(app, profile, until)]).element,
        ...[...MODES.values()].map((mode) => own && mode.history?.(app, until)),
        matchHistory(app, account, until),
        own && accountSection(app, until),
      ];
    };
    return h(
      "div",
      { class: "page" },
      live(app, signal, () => Number(argument) || lobby.me, render),
    );
  },
};

/** @param {App} app @param {Profile} profile */
function summary(app, profile) {
  const { level, experience, level_experience: from, next_level_experience: to } = profile;
  /** @param {string} label @param {number} value @param {string} [note] */
  const figure = (label, value, note) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, `${value}`), note && h("dd", { class: "muted" }, note));
  const ratings = Object.entries(profile.ratings).map(([mode, { points, rank, matches }]) =>
    figure(`${modeNamed(mode).title} rating`, points, `Rank ${rank} · ${counted(matches, "match", "matches")}`),
  );
  const bar = to === null ? { value: "1" } : { value: `${experience - from}`, max: `${to - from}` };
  return h(
    "section",
    { class: "panel stack", "aria-label": "Profile" },
    h(
      "header",
      { class: "page-head" },
      avatar(profile),
      h(
        "div",
        {},
        h("h1", { class: "given-name" }, h("bdi", {}, profile.name)),
        h("p", { class: "muted" }, `Player ${profile.account}`),
      ),
      profile.guild && guildPlate(app, profile.guild, "Guild"),
      profile.account !== app.lobby.me && plainButton("Contact", () => openPlayerMenu(app, profile)),
    ),
    h(
      "div",
      { class: "level" },
      h("b", {}, `Level ${level}`),
      h(
        "small",
        {},
        `${experience} XP · ${to === null ? "top level" : `${to - experience} more to level ${level + 1}`}`,
      ),
      h("progress", { ...bar, "aria-label": "Experience" }),
    ),
    h(
      "dl",
      { class: "figures" },
      figure("Wins", profile.wins),
      figure("Losses", profile.losses),
      figure("Escapes", profile.escapes),
    ),
    ratings.length > 0
      ? h("dl", { class: "figures" }, ...ratings)
      : h("p", { class: "muted" }, "No rating yet: it comes with the first rated match from a queue."),
  );
}

/** Every mode's heroes, owned and locked. @param {App} app @param {Profile} profile @param {AbortSignal} signal */
function collection(app, profile, signal) {
  const owned = new Set(profile.heroes);
  const owns = (/** @type {HeroOffer} */ { code }) => owned.has(code);
  /** @param {HeroOffer} hero */
  const describe = (hero) => {
    const roles = Object.entries(app.lobby.heroes).flatMap(([mode, heroes]) =>
      heroes.filter(({ code }) => code === hero.code).map(({ about }) => ({ title: modeNamed(mode).title, about })),
    );
    openDialog(
      "Hero",
      nameplate(heroSigil(hero), hero.name, owns(hero) ? "Owned" : `Unlocks at level ${hero.unlock_level}`),
      ...roles.map(({ title, about }) => h("div", {}, h("b", {}, title), h("p", { class: "muted" }, about))),
    );
  };
  const read = () => [
    ...new Map(Object.values(app.lobby.heroes).flatMap((heroes) => heroes.map((hero) => [hero.code, hero]))).values(),
  ];
  return live(
    app,
    signal,
    read,
    (heroes) =>
      heroes.length > 0 &&
      section(
        "Heroes",
        h(
          "p",
          { class: "muted" },
          `${heroes.filter(owns).length} of ${heroes.length} owned. Levels unlock the others. `,
          "coins" in app.client.data.wallet && h("a", { href: "#/shop" }, "Buy one sooner."),
        ),
        new HeroGrid(heroes, owns, describe).element,
      ),
  );
}
