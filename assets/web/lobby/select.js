import { modeNamed } from "../games/index.js";
import { everyFrame, h, setText } from "../shell/dom.js";
import { actionButton, attempt, toast } from "../shell/widgets.js";
import { ChatBox } from "./chat-box.js";
import { heroPicker } from "./hero-picker.js";
import { follow, live, liveList } from "./live.js";
import { confirmFirst, heroSigil, nameplate, plainButton, queueTitle } from "./parts.js";

/** @import { App, Panel } from "../shell/app.js" */
/** @import { Hero, Seat, Select } from "./types.js" */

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
  const { team } = ownSeat();
  const element = h(
    "section",
    { class: "select", "aria-label": "Hero select" },
    h(
      "header",
      {},
      h(
        "div",
        {},
        heading,
        h("p", { class: "muted" }, `${queueTitle(app, first)} · ${first.rated ? "Rated" : "Unrated"}`),
      ),
      countdown(app, current, signal),
      plainButton("Leave", () => dodge(app, current())),
    ),
    teamList(app, current, team, "Your team", signal),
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
    teamList(app, current, 1 - team, "Opponents", signal),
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

/** @param {App} app @param {() => Select} current @param {number} team @param {string} title @param {AbortSignal} signal */
function teamList(app, current, team, title, signal) {
  const read = () => {
    const { seats, stage, mode } = current();
    const known = app.lobby.heroes[mode];
    const rows = seats.map((seat, at) => ({ at, seat, stage, hero: known?.find(({ code }) => code === seat.hero) }));
    return rows.filter(({ seat }) => seat.team === team);
  };
  const guild = read()[0]?.seat.guild;
  return h(
    "section",
    { class: `select-team team-${team}`, "aria-label": title },
    h("h3", {}, title, guild && h("bdi", {}, guild)),
    liveList(app, signal, { class: "seat-cards" }, read, ({ seat, stage, hero }) => seatCard(app, seat, stage, hero)),
  );
}

/** @param {App} app @param {Seat} seat @param {Select["stage"]} stage @param {Hero | undefined} hero */
function seatCard({ lobby }, { account, name, level, done, away }, stage, hero) {
  const mark = away ? "Away" : MARKS[stage][Number(done)];
  const note = hero?.name ?? (account === null ? "Random hero" : `Level ${level}`);
  return h(
    "li",
    { class: `seat-card ${account === lobby.me ? "own" : ""}` },
    nameplate(heroSigil(hero), name, note),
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

/** @param {App} app @param {() => Select} current @param {() => Seat} ownSeat @param {AbortSignal} signal */
function entering(app, current, ownSeat, signal) {
  const step = (/** @type {boolean} */ done) =>
    done
      ? h("h2", {}, "Waiting for the others")
      : actionButton("Enter", () => app.lobby.inSelect("enter"), "primary big");
  return h(
    "div",
    { class: "select-wait" },
    h("div", { class: "cover" }, modeNamed(current().mode).cover()),
    live(app, signal, () => ownSeat().done, step),
    tally(app, current, signal, "entered"),
  );
}

/** Loads the game and says so, also on a new link if the server has not heard. @param {App} app @param {() => Select} current @param {() => Seat} ownSeat @param {AbortSignal} signal */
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
