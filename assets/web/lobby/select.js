import { modeNamed } from "../games/index.js";
import { everyFrame, h, setText } from "../shell/dom.js";
import { actionButton, attempt, toast } from "../shell/widgets.js";
import { ChatBox } from "./chat-box.js";
import { heroPicker } from "./hero-picker.js";
import { follow, live, liveList } from "./live.js";
import { avatar, confirmFirst, heroSigil, nameplate, plainButton, queueTitle } from "./parts.js";
import { queueOffer, shapeOf, teamClass } from "./shapes.js";

/** @import { App, Panel } from "../shell/app.js" */
/** @import { Select } from "./types.js" */
/** @import { HeroOffer, SelectSeat } from "../net/schema.js" */

/** @typedef {{ title: string, teams: number[] }} Side */

const HEADINGS = { entering: "Match found", picking: "Pick your hero", loading: "Loading" };
/** What a seat says in each stage, before and after its player is done. */
const MARKS = { entering: ["Waiting", "Entered"], picking: ["Picking", "Ready"], loading: ["Loading", "Loaded"] };
const URGENT_SECONDS = 5;

/** From a match being made until its room opens. It lies over every screen. @type {Panel} */
export function selectPanel(app) {
  return live(
    app,
    undefined,
    () => app.lobby.select?.id,
    (_id, signal) => {
      const { select } = app.lobby;
      document.body.classList.toggle("selecting", select !== undefined);
      return select && screen(app, select, signal);
    },
  );
}

/** @param {App} app @param {Select} first @param {AbortSignal} signal */
function screen(app, first, signal) {
  const { lobby } = app;
  const current = () => lobby.select ?? first;
  const ownSeat = () => current().seats.find(({ account }) => account === lobby.me) ?? first.seats[0];
  document.querySelector("dialog")?.close();

  const heading = h("h1");
  const [own, ...others] = sides(app, first, ownSeat().team).map((side) => teamList(app, current, side, signal));
  const element = h(
    "section",
    { class: `select ${others.length === 0 ? "unopposed" : ""}`, "aria-label": "Hero select" },
    h(
      "header",
      {},
      h("div", {}, heading, h("p", { class: "muted" }, `${queueTitle(app, first)} · ${kindOf(first)}`)),
      countdown(app, current, signal),
      plainButton("Leave", () => dodge(app, current())),
    ),
    h("div", { class: "select-side own-side" }, own),
    h(
      "div",
      { class: "select-middle panel" },
      live(
        app,
        signal,
        () => ({ stage: current().stage, heroes: lobby.heroes[first.mode] ?? [] }),
        ({ stage, heroes }, until) => {
          if (stage === "picking") return heroPicker(app, heroes, current, ownSeat, until);
          return (stage === "entering" ? entering : loading)(app, current, ownSeat, until);
        },
      ),
    ),
    others.length > 0 && h("div", { class: "select-side other-side" }, ...others),
    h("div", { class: "select-chat panel" }, new ChatBox(app, signal).element),
  );
  follow(
    app,
    signal,
    () => current().stage,
    (stage) => {
      element.dataset.stage = stage;
      setText(heading, HEADINGS[stage]);
    },
  );
  return element;
}

/** @param {Select} select */
const kindOf = ({ running, rated }) => (running ? "Joining in progress" : rated ? "Rated" : "Unrated");

/**
 * The lists to show, the player's own first. In a free-for-all the opponents are one list.
 * @param {App} app @param {Select} select @param {number} own @returns {Side[]}
 */
function sides(app, select, own) {
  const { isFreeForAll } = shapeOf(queueOffer(app, select));
  const rivals = [...new Set(select.seats.map(({ team }) => team))].filter((team) => team !== own);
  const together = rivals.length > 0 ? [{ title: "Opponents", teams: rivals }] : [];
  const apart = rivals.map((team) => ({ title: `Team ${team + 1}`, teams: [team] }));
  return [
    { title: isFreeForAll ? "You" : "Your team", teams: [own] },
    ...(isFreeForAll || rivals.length === 1 ? together : apart),
  ];
}

/** @param {App} app @param {Select} select */
function dodge({ lobby }, { seats }) {
  const leave = () => lobby.inSelect("dodge");
  if (seats.every(({ account }) => account === null || account === lobby.me)) return attempt(leave);
  const warning = "It is called off for everyone. If the queue made it, you leave your party and wait out a penalty.";
  return confirmFirst("Leave this match?", warning, "Leave the match", leave);
}

/** @param {App} app @param {() => Select} current @param {AbortSignal} signal */
function countdown({ lobby }, current, signal) {
  const element = h("time", { class: "countdown", role: "timer", "aria-label": "Seconds left" });
  everyFrame(() => {
    const { seconds_left, stage_seconds } = current();
    const left = Math.max(0, Math.ceil(seconds_left - lobby.activityAgeSeconds));
    setText(element, `${left}`);
    element.style.setProperty("--left", `${left / stage_seconds}turn`);
    element.classList.toggle("running-out", left <= URGENT_SECONDS);
  }, signal);
  return element;
}

/** @param {App} app @param {() => Select} current @param {Side} side @param {AbortSignal} signal */
function teamList(app, current, { title, teams }, signal) {
  const read = () => {
    const { seats, stage, mode } = current();
    const known = app.lobby.heroes[mode];
    const rows = seats.map((seat, at) => ({ at, seat, stage, hero: known?.find(({ code }) => code === seat.hero) }));
    return rows.filter(({ seat }) => teams.includes(seat.team));
  };
  const guild = teams.length === 1 && read()[0]?.seat.guild;
  return h(
    "section",
    { class: `select-team ${teams.length === 1 ? teamClass(teams[0]) : ""}`, "aria-label": title },
    h("h3", {}, title, guild && h("bdi", {}, guild)),
    liveList(app, signal, { class: "seat-cards" }, read, ({ seat, stage, hero }) =>
      seatCard(app, current().mode, seat, stage, hero),
    ),
  );
}

/** @param {App} app @param {string} mode @param {SelectSeat} seat @param {Select["stage"]} stage @param {HeroOffer | undefined} hero */
function seatCard({ lobby }, mode, { account, name, team, level, done, away }, stage, hero) {
  const mark = away ? "Away" : MARKS[stage][Number(done)];
  const hasHeroes = lobby.heroes[mode]?.length !== 0;
  const note = hero?.name ?? (account === null ? hasHeroes && "Random hero" : `Level ${level}`);
  const picture = hasHeroes ? heroSigil(hero) : avatar({ account: account ?? 0, name });
  return h(
    "li",
    { class: `seat-card ${teamClass(team)} ${account === lobby.me ? "own" : ""}` },
    nameplate(picture, name, note),
    h("span", { class: `seat-mark ${away ? "away" : done ? "done" : ""}`, title: mark }, mark),
  );
}

/** @param {App} app @param {() => Select} current @param {AbortSignal} signal @param {string} verb */
function tally(app, current, signal, verb) {
  const read = () => {
    const people = current().seats.filter(({ account }) => account !== null);
    return [people.filter(({ done }) => done).length, people.length];
  };
  return live(app, signal, read, ([done, all]) => [
    h("progress", { value: `${done}`, max: `${all}`, "aria-label": `Players who have ${verb}` }),
    h("p", { class: "muted" }, `${done} of ${all} ${verb}`),
  ]);
}

/** @param {App} app @param {() => Select} current @param {() => SelectSeat} ownSeat @param {AbortSignal} signal */
function entering(app, current, ownSeat, signal) {
  const enter = actionButton("Enter", () => app.lobby.inSelect("enter"), "primary big");
  const step = (/** @type {boolean} */ done) => (done ? h("h2", {}, "Waiting for the others") : enter);
  // The key does what the button of its name does, unless it is meant for the chat, a dialog or another button.
  const press = (/** @type {KeyboardEvent} */ { key, repeat, target }) => {
    const isTaken = target instanceof Element && target.closest("dialog, input, select, button, a");
    if (key === "Enter" && !repeat && !isTaken && enter.isConnected) enter.click();
  };
  addEventListener("keydown", press, { signal });
  return h(
    "div",
    { class: "select-wait" },
    h("div", { class: "cover" }, modeNamed(current().mode).cover()),
    live(app, signal, () => ownSeat().done, step),
    tally(app, current, signal, "entered"),
  );
}

/** Loads the game and says so, also on a new link if the server has not heard. @param {App} app @param {() => Select} current @param {() => SelectSeat} ownSeat @param {AbortSignal} signal */
function loading(app, current, ownSeat, signal) {
  const mode = modeNamed(current().mode);
  const confirm = async () => {
    await app.stage.load(current().mode);
    if (!signal.aborted && !ownSeat().done) await app.lobby.inSelect("loaded");
  };
  const tryConfirm = () => attempt(confirm, (reason) => signal.aborted || toast(reason, "error"));
  app.lobby.on("stale", tryConfirm, signal);
  void tryConfirm();
  return h(
    "div",
    { class: "select-wait" },
    h("div", { class: "cover" }, mode.cover()),
    h("p", {}, mode.goal),
    tally(app, current, signal, "loaded"),
  );
}
