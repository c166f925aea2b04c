// The form for the options that a mode declares for its private matches.

import { h } from "../shell/dom.js";

/** @import { MatchOption, Options } from "../net/protocol.js" */
/** @import { App } from "../shell/app.js" */

/** @param {App} app @param {string} mode */
export const optionsOf = ({ client }, mode) => client.modes.find(({ name }) => name === mode)?.options ?? [];

/**
 * A field for each option, at its default. `read` gives their values, and `show` sets them.
 * @param {MatchOption[]} declared
 */
export function optionFields(declared) {
  const fields = declared.map((option) => ({ option, control: controlFor(option) }));
  const labels = fields.map(({ option, control }) =>
    h("label", { class: "option" }, h("span", {}, option.title, hintFor(option)), control),
  );
  /** @param {Options} values */
  const show = (values) => {
    for (const { option, control } of fields) {
      const value = values[option.name] ?? option.default;
      if (option.kind === "toggle") /** @type {HTMLInputElement} */ (control).checked = value === true;
      else control.value = `${value}`;
    }
  };
  /** @returns {Options} */
  const read = () => Object.fromEntries(fields.map(({ option, control }) => [option.name, valueOf(option, control)]));
  show({});
  return { element: h("div", { class: "options" }, ...labels), read, show };
}

/** @param {MatchOption} option */
function controlFor(option) {
  if (option.kind === "toggle") return h("input", { type: "checkbox" });
  if (option.kind === "number") {
    return h("input", { type: "number", required: true, min: `${option.min}`, max: `${option.max}` });
  }
  return h("select", {}, ...option.choices.map(([value, title]) => h("option", { value }, title)));
}

/** @param {MatchOption} option */
const hintFor = (option) => option.kind === "number" && h("small", {}, `${option.min} to ${option.max}`);

/** @param {MatchOption} option @param {HTMLInputElement | HTMLSelectElement} control */
function valueOf({ kind }, control) {
  if (kind === "toggle") return /** @type {HTMLInputElement} */ (control).checked;
  return kind === "number" ? Number(control.value) : control.value;
}
