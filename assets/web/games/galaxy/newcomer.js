// The way in, and the first things to try.

import { h } from "../../shell/dom.js";
import { actionButton, field, form, iconButton } from "../../shell/widgets.js";
import { button, card, note } from "./parts.js";

/** @import { Scope } from "./scope.js" */
/** @import { Universe } from "./universe.js" */

const NAME_LETTERS_MAX = 24;

/** Each is done by a request, or is seen to be. @type {{ command: string, tab: string, text: string, isDone?: (universe: Universe) => unknown }[]} */
const STEPS = [
  {
    command: "found",
    tab: "Colony",
    text: "Found a corporation, or enlist as a pilot. You can be both.",
    isDone: (it) => it.me,
  },
  { command: "produce", tab: "Production", text: "Turn your resources into something dearer." },
  { command: "trade", tab: "Market", text: "Sell something. Prices differ by colony." },
  { command: "research", tab: "Research", text: "Give your scientists a technology to work on." },
  { command: "build", tab: "Colony", text: "Build something. The aliens will come, so think of turrets." },
  { command: "launch", tab: "Flight", text: "Launch a ship, and mine a belt or hunt aliens." },
];
const PILOT_STEPS = ["found", "launch", "trade"].flatMap((name) => STEPS.filter(({ command }) => command === name));

/** The steps that an account has taken in this browser. */
export class FirstSteps {
  #key;
  #done;

  /** @param {number | undefined} account */
  constructor(account) {
    this.#key = `pulsegate.galaxy.steps.${account}`;
    this.#done = new Set(localStorage.getItem(this.#key)?.split(" "));
  }

  /** @param {string} command A request that the server has accepted. */
  note(command) {
    if (!STEPS.some((step) => step.command === command && !step.isDone)) return;
    localStorage.setItem(this.#key, [...this.#done.add(command)].join(" "));
  }

  /** @param {Universe} universe @param {Scope} scope */
  view(universe, scope) {
    const read = () => {
      const steps = universe.ship && !universe.science ? PILOT_STEPS : STEPS;
      const at = steps.findIndex(({ command, isDone }) => !(isDone?.(universe) ?? this.#done.has(command)));
      return at >= 0 && { ...steps[at], place: `${at + 1}/${steps.length}`, isThere: universe.tab === steps[at].tab };
    };
    const skip = () => STEPS.forEach(({ command }) => this.note(command));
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
}

/** @param {Universe} universe */
export function foundCard(universe) {
  const found = async (/** @type {Record<string, string>} */ { name }) => {
    await universe.ask("found", { name });
    [universe.chosen, universe.camera.scale] = [undefined, 0];
  };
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
    await universe.ask("enlist");
    universe.tab = "Flight";
  };
  return card(
    "Fly a ship",
    note("Mine, trade, take contracts and fight aliens. Your first ship is free."),
    actionButton("Enlist as a pilot", enlist),
  );
}
