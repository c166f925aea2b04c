// The way in, and the first things to try.

import { h } from "../../shell/dom.js";
import { actionButton, attempt, field, form, iconButton } from "../../shell/widgets.js";
import { button, card, note, scrollToTop } from "./parts.js";

/** @import { Universe } from "./universe.js" */

const NAME_LETTERS_MAX = 24;

/** Each is done by a request. */
const STEPS = [
  {
    command: "found",
    tab: "Map",
    text: "Found a corporation, enlist as a pilot, or both. The richest wins when the last colony falls.",
  },
  {
    command: "produce",
    tab: "Production",
    text: "Turn your resources into something dearer: press Make on a blueprint.",
  },
  { command: "trade", tab: "Market", text: "Choose something of yours and sell it. Prices differ by colony." },
  { command: "research", tab: "Research", text: "Give your scientists a technology to work on." },
  {
    command: "assign",
    tab: "Colony",
    text: "Put idle people to work: raise a number under Roles.",
  },
  { command: "build", tab: "Colony", text: "Build something. Mines gather more, and turrets hold the aliens off." },
  { command: "launch", tab: "Flight", text: "Launch a ship, and mine a belt or hunt aliens." },
];

/** The last one follows the ship. @param {Universe} universe */
function pilotSteps({ ship, cargo }) {
  const steps = [STEPS[0], { command: "launch", tab: "Flight", text: "Launch your ship." }];
  const last = (/** @type {string} */ tab, /** @type {string} */ text) => [...steps, { command: "trade", tab, text }];
  if (cargo === 0) return last("Flight", "Steer to a belt, or press Fly to belt. Then Mine.");
  if (!ship?.docked) return last("Flight", "When you have enough, press Fly to dock at a colony's star, then Dock.");
  return last("Market", "Open the market, choose your cargo and sell it.");
}

/** The next thing to try, until all are done. @type {import("./parts.js").View} */
export function firstSteps(universe, scope) {
  const read = () => {
    const steps = universe.ship && !universe.science ? pilotSteps(universe) : STEPS;
    /** @type {Record<string, number | undefined>} */
    const done = { found: universe.me, ...universe.rows("steps").get(universe.me ?? 0) };
    const at = universe.chart.isWhole ? steps.findIndex(({ command }) => !done[command]) : -1;
    return at >= 0 && { ...steps[at], place: `${at + 1}/${steps.length}`, isThere: universe.tab === steps[at].tab };
  };
  const skip = () => attempt(() => universe.room.request("skip_steps"));
  return scope.part(
    read,
    (step) =>
      step &&
      h(
        "aside",
        { class: "steps row", "aria-label": "First steps" },
        h("b", {}, step.place),
        h("p", {}, step.text),
        !step.isThere && button("Show me", () => (universe.tab = step.tab)),
        step.command !== "found" && iconButton("close", "Skip the first steps", skip),
      ),
  );
}

/** @param {Universe} universe */
export function foundCard(universe) {
  const found = async (/** @type {Record<string, string>} */ { name }) => {
    await universe.room.request("found", { name });
    [universe.chosen, universe.camera.scale] = [undefined, 0];
    scrollToTop();
  };
  if (universe.science) {
    const terms = `Your last colony has fallen. ${universe.rules.settlers} survivors can start again at another star, with your credits and all that you know.`;
    const again = () => found({ name: universe.traderName(universe.me ?? 0) });
    return card("Start again", note(terms), actionButton("Found a new home", again, "primary"));
  }
  return card(
    "Found a corporation",
    note("You get a colony, people and credits. They work on while you are away."),
    form(
      "Found",
      found,
      field("Corporation name", { name: "name", maxlength: `${NAME_LETTERS_MAX}`, autocomplete: "off" }),
    ),
  );
}

/** @param {Universe} universe */
export function enlistCard(universe) {
  const enlist = async () => {
    await universe.room.request("enlist");
    universe.tab = "Flight";
  };
  return card(
    "Fly a ship",
    note("Mine, trade, take contracts and fight aliens. Your first ship is free."),
    actionButton("Enlist as a pilot", enlist),
  );
}
