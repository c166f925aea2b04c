// The way in, and the first things to try.

import { h } from "../../shell/dom.js";
import { actionButton, attempt, field, form, iconButton } from "../../shell/widgets.js";
import { button, card, note, scrollToTop } from "./parts.js";

/** @import { Universe } from "./universe.js" */

const NAME_LETTERS_MAX = 24;

/** Each is done by a request. */
const STEPS = [
  { command: "found", tab: "Colony", text: "Found a corporation, or enlist as a pilot. You can be both." },
  { command: "produce", tab: "Production", text: "Turn your resources into something dearer." },
  { command: "trade", tab: "Market", text: "Sell something. Prices differ by colony." },
  { command: "research", tab: "Research", text: "Give your scientists a technology to work on." },
  { command: "build", tab: "Colony", text: "Build something. The aliens will come, so think of turrets." },
  { command: "launch", tab: "Flight", text: "Launch a ship, and mine a belt or hunt aliens." },
];
const PILOT_STEPS = [
  STEPS[0],
  { command: "launch", tab: "Flight", text: "Launch your ship." },
  { command: "trade", tab: "Flight", text: "Fly to a belt and mine. Then dock, open the market and sell." },
];

/** The next thing to try, until all are done. @type {import("./parts.js").View} */
export function firstSteps(universe, scope) {
  const read = () => {
    const steps = universe.ship && !universe.science ? PILOT_STEPS : STEPS;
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
        step.command !== "found" && !step.isThere && button("Show me", () => (universe.tab = step.tab)),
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
