// What several of the console's screens are made of.

import { Refusal } from "../net/protocol.js";
import { h } from "../shell/dom.js";
import { form, openDialog, toast } from "../shell/widgets.js";

/**
 * @import { Child } from "../shell/dom.js"
 * @typedef {object} Fault
 * @property {string} file
 * @property {number | null} line
 * @property {string | null} field Its dotted path in the file.
 * @property {string} message
 * @property {string | null} allowed
 * @property {string | null} hint
 */

/** What some refusals mean to one who has pressed a dialog's button. @type {Record<string, string>} */
const AFTER_A_TRY = {
  unreachable: "The server did not answer, so this may or may not have been done.",
  key_reused: "An earlier try did go through, with other values. Close this and look before you send more.",
};

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** `attack_growth` as `Attack growth`. @param {string} name */
export const spoken = (name) => name.replace(/[_./]/g, " ").replace(/^./, (first) => first.toUpperCase());

/** Shows what stands between backticks as code. @param {string} text */
export const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** @param {Fault} fault @param {Child} [place] */
export const faultNote = ({ message, allowed, hint }, place) =>
  h(
    "p",
    { class: "fault" },
    place,
    h("strong", {}, ...withCode(message)),
    allowed && h("span", {}, "allowed: ", ...withCode(allowed)),
    hint && h("span", {}, ...withCode(hint)),
  );

/** With its file and line. @param {Fault} fault @param {{ href: string, label: string }} [row] */
export const placedFault = (fault, row) =>
  faultNote(
    fault,
    h(
      "a",
      { class: "place", href: row?.href },
      row && `${row.label} · `,
      fault.file,
      fault.line !== null && `:${fault.line}`,
    ),
  );

/** @param {"warn" | "bad"} tone @param {string} title @param {Child[]} content */
export const notice = (tone, title, ...content) =>
  h("div", { class: `notice stack ${tone}`, role: "alert" }, h("h3", {}, ...withCode(title)), ...content);

/** @param {string} label @param {() => unknown} onclick @param {string} [classes] */
export const button = (label, onclick, classes = "") =>
  h("button", { type: "button", class: `button ${classes}`, onclick }, label);

/**
 * Opens a dialog that says what will happen before it does.
 * @param {{ title: string, about: string, submit: string, grave?: boolean, fields?: () => Child[] }} wording
 * @param {(values: Record<string, string>) => Promise<string | void>} act Gives what to tell the user.
 */
export function ask({ title, about, submit: label, grave, fields }, act) {
  const submit = async (/** @type {Record<string, string>} */ values) => {
    const told = await act(values).catch((error) => {
      throw error instanceof Refusal && error.code in AFTER_A_TRY
        ? new Refusal(error.code, AFTER_A_TRY[error.code])
        : error;
    });
    dialog.close();
    if (told) toast(told);
  };
  const question = form(label, submit, h("p", { class: "muted" }, about), ...(fields?.() ?? []));
  const dialog = openDialog(
    title,
    question,
    button("Cancel", () => dialog.close()),
  );
  dialog.classList.add("asking", grave ? "grave" : "mild");
}

/**
 * A button that asks first.
 * @param {Omit<Parameters<typeof ask>[0], "submit"> & { label: string, submit?: string }} wording
 * @param {Parameters<typeof ask>[1]} act
 */
export function action(wording, act) {
  const element = button(
    wording.label,
    () => ask({ submit: wording.label, ...wording }, act),
    wording.grave ? "grave" : "",
  );
  // `update` keeps a button that looks the same, so one that acts on something else must not.
  element.dataset.about = wording.title;
  return element;
}

/** @param {string[]} headings @param {Child[][]} rows */
export const table = (headings, rows) =>
  h(
    "table",
    { class: "table" },
    h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", {}, heading)))),
    h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))))),
  );

/** @param {HTMLSelectElement} select @param {string[][]} options Each a value and its text. */
export function setOptions(select, options, chosen = select.value) {
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
  return select;
}
