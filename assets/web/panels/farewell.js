// Why the page is not signed in, and the ways on. Nothing reconnects until the player says so: two pages would take the
// account from each other for ever.

import { h } from "../shell/dom.js";
import { actionButton } from "../shell/widgets.js";
import { credentialsForm, otherAccounts } from "./account.js";

/** @import { Refusal } from "../net/protocol.js" */
/** @import { App } from "../shell/app.js" */

/** A dialog that stays until it is removed. Being modal, it keeps the keyboard from the page. @param {App} app @param {Refusal} why */
export function farewell(app, why) {
  const [title, text, ...ways] = wordsFor(app, why);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      class: "panel",
      role: "alertdialog",
      "aria-label": title,
      closedby: "none",
      onclose: () => dialog.isConnected && dialog.showModal(),
    },
    // The focus begins on the words, so that a key that was meant for the game presses nothing.
    h(
      "div",
      { class: "stack", tabindex: "-1", autofocus: true },
      h("h2", {}, title),
      h("p", { class: "muted" }, text),
      ...ways,
    ),
  );
  return dialog;
}

/** @param {App} app @param {Refusal} why @returns {[title: string, text: string, ...ways: HTMLElement[]]} */
function wordsFor(app, { code, message }) {
  const { session, lobby } = app;
  const again = (/** @type {string} */ label) => actionButton(label, () => session.start(), "primary");
  if (code === "superseded") {
    return [
      "Signed in somewhere else",
      "This account is now being played in another tab or on another device.",
      again("Play here instead"),
      actionButton("Join as a second player", () => session.startSecondPlayer()),
      ...otherAccounts(app, lobby.me, () => {}),
    ];
  }
  if (code === "bad_token" && session.registering) {
    return [
      "Sign in to go on",
      "The connection failed while your account was being created. Sign in with the name and password that you chose.",
      credentialsForm(app, "login", () => {}),
      actionButton("Play as a new guest", () => session.startAfresh()),
    ];
  }
  const way =
    code === "wrong_protocol" ? actionButton("Reload", () => location.reload(), "primary") : again("Connect again");
  return [code === "banned" ? "Banned" : "Disconnected", message, way];
}
