// The components that need some script. `style/components.css` styles them, and has those that need none.

import { Refusal } from "../net/protocol.js";
import { h, setText } from "./dom.js";

/** @import { Child } from "./dom.js" */

const TOAST_MS = 6000;
const TOASTS_MAX = 4;

/** Strokes on a square of 24. */
const ICONS = {
  back: "M14 5l-7 7 7 7",
  chat: "M4.5 5h15v11H11l-4 4v-4H4.5z",
  close: "M6 6l12 12M18 6L6 18",
  help: "M8.5 8.5a3.5 3.5 0 1 1 5.2 3c-1.1.7-1.7 1.4-1.7 2.7M12 18.5v.1",
  mail: "M4 6h16v12H4zM4.5 7l7.5 6 7.5-6",
  pause: "M8 5v14M16 5v14",
  play: "M7 5l12 7-12 7z",
  user: "M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8M4.5 20.5c1-6 14-6 15 0",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  path.setAttribute("d", ICONS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.append(path);
  return svg;
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} onclick */
export const iconButton = (name, label, onclick) =>
  h("button", { type: "button", class: "button square", title: label, "aria-label": label, onclick }, icon(name));

export const toasts = h("div", { class: "toasts", role: "log" });

/** Shows a message for a while. @param {string} text @param {"info" | "error"} [kind] */
export function toast(text, kind = "info") {
  const element = h("p", { class: `toast ${kind}` }, text);
  element.addEventListener("click", () => element.remove());
  [...toasts.children].find((old) => old.textContent === text)?.remove();
  toasts.append(element);
  if (toasts.childElementCount > TOASTS_MAX) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), TOAST_MS);
}

/** Runs something that the server may refuse, and shows the reason if it does. @param {() => unknown} work */
export async function attempt(work, show = (/** @type {string} */ reason) => toast(reason, "error")) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show(error.message);
  }
}

/** Not `disabled`, which would take the focus from it. @param {HTMLElement} button @param {() => Promise<unknown>} work */
export async function offDuring(button, work) {
  if (button.hasAttribute("aria-disabled")) return;
  button.setAttribute("aria-disabled", "true");
  await work().finally(() => button.removeAttribute("aria-disabled"));
}

/**
 * A button that asks the server for something, and is off until it has the answer.
 * @param {Child} label @param {() => unknown} work @param {string} [classes]
 */
export function actionButton(label, work, classes = "") {
  const button = h("button", { type: "button", class: `button ${classes}` }, label);
  button.addEventListener("click", () => offDuring(button, () => attempt(work)));
  return button;
}

/**
 * A form that shows the server's refusal in place, and keeps what was typed.
 * @param {string} label Of its button.
 * @param {(values: Record<string, string>) => unknown} submit Gets the fields' values by their names.
 * @param {Child[]} fields
 */
export function form(label, submit, ...fields) {
  const problem = h("p", { class: "problem", role: "alert" });
  const button = h("button", { class: "button primary" }, label);
  const element = h("form", { class: "stack", method: "post" }, ...fields, problem, button);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(element)));
    setText(problem, "");
    const show = (/** @type {string} */ reason) => {
      setText(problem, reason);
      // Under a form at the foot of the window, it would be out of sight.
      problem.scrollIntoView({ block: "nearest" });
    };
    await offDuring(button, () => attempt(() => submit(values), show));
  });
  return element;
}

/** @param {string} label @param {import("./dom.js").Attributes} attributes Of its input. */
export const field = (label, attributes) =>
  h("label", { class: "labelled" }, label, h("input", { required: true, ...attributes }));

/**
 * A forgotten password cannot be reset, so what was typed can be shown.
 * @param {string} label @param {string} name @param {"current" | "new"} age
 */
export function passwordField(label, name, age) {
  const plain = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
  const input = h("input", { required: true, name, type: "password", autocomplete: `${age}-password`, ...plain });
  const onclick = () => {
    input.type = input.type === "password" ? "text" : "password";
    setText(reveal, input.type === "password" ? "Show" : "Hide");
  };
  const reveal = h("button", { type: "button", class: "button", "data-rapid": true, onclick }, "Show");
  return h("div", { class: "password" }, h("label", { class: "labelled" }, label, input), reveal);
}

let groups = 0;

/**
 * A row of options of which one is chosen, at first the first.
 * @template Value
 * @param {string} label @param {[text: string, value: Value][]} options @param {(value: Value) => void} chosen
 * @returns {HTMLElement}
 */
export function choice(label, options, chosen) {
  const name = `choice-${++groups}`;
  const radios = options.map(([text, value], at) =>
    h("label", {}, h("input", { type: "radio", name, checked: at === 0, onchange: () => chosen(value) }), text),
  );
  return h("div", { class: "choice", role: "radiogroup", "aria-label": label }, ...radios);
}

/** A `choice` for a card, which drops down if its options are too many for a row. @type {typeof choice} */
export function narrowChoice(label, options, chosen) {
  if (options.length <= 2) return choice(label, options, chosen);
  const select = h("select", { "aria-label": label }, ...options.map(([text]) => h("option", {}, text)));
  select.addEventListener("change", () => chosen(options[select.selectedIndex][1]));
  return select;
}

/** Closes what `openDialog` has opened, and gives the focus back. */
export function closeDialog() {
  const dialog = /** @type {HTMLDialogElement | null} */ (document.querySelector("body > dialog"));
  dialog?.close();
  dialog?.remove();
}

/** Opens a dialog, in place of any other. `close()` it when done. @param {string} title @param {Child[]} content */
export function openDialog(title, ...content) {
  closeDialog();
  const close = () => dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "panel", "aria-label": title, closedby: "any", onclose: () => dialog.remove() },
    h("div", { class: "stack" }, h("h2", {}, title), ...content),
    iconButton("close", "Close", close),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
