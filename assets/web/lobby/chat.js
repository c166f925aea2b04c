import { Module } from "../net/protocol.js";
import { barButtons } from "../panels/bar.js";
import { h } from "../shell/dom.js";
import { iconButton } from "../shell/widgets.js";
import { ChatBox, chatLine } from "./chat-box.js";
import { follow, live } from "./live.js";
import { codeBadge } from "./party.js";

/** @import { App, Panel } from "../shell/app.js" */

const GLIMPSE_MS = 8000;
const GLIMPSES_MAX = 4;

/**
 * The chat, over screens and games. Closed, it shows new lines for a moment and takes no key but Enter, and no click.
 * Over a game it closes again with each line sent, which hands the keys back.
 * @type {Panel}
 */
export function chatPanel(app) {
  const { lobby, stage } = app;
  const box = new ChatBox(app, undefined, () => stage.game && show(false));
  const toggle = iconButton("chat", "Chat", () => show(Boolean(drawer.hidden)));
  toggle.classList.add("chat-toggle");
  const close = iconButton("close", "Close the chat", () => show(false));
  const drawer = h(
    "section",
    { class: "chat-drawer panel", "aria-label": "Chat", hidden: true },
    h("header", {}, h("h3", {}, "Chat"), close),
    box.element,
  );
  const glimpses = h("ul", { class: "chat-glimpses", inert: true });

  /** @param {boolean} open */
  function show(open) {
    drawer.hidden = !open;
    toggle.ariaExpanded = `${open}`;
    delete toggle.dataset.count;
    glimpses.replaceChildren();
    if (open) box.focus();
    else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  app.client.on("event", ({ type, command }) => {
    const line = lobby.chat.lines.at(-1);
    if (type !== Module.USER || command !== "said" || !line || !drawer.hidden || lobby.select) return;
    const glimpse = chatLine(app, line);
    glimpses.append(glimpse);
    if (glimpses.childElementCount > GLIMPSES_MAX) glimpses.firstElementChild?.remove();
    setTimeout(() => glimpse.remove(), GLIMPSE_MS);
    if (line.from.account !== lobby.me) toggle.dataset.count = `${Number(toggle.dataset.count ?? 0) + 1}`;
  });
  lobby.on("whisper", () => lobby.select || show(true));
  stage.on("opened", () => show(false));
  follow(
    app,
    undefined,
    () => [lobby.me, lobby.select?.id],
    () => drawer.hidden || show(false),
  );

  // Releases still reach the game, so that no key sticks.
  drawer.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key === "Escape") show(false);
  });
  onIdleEnter(() => lobby.select || show(true));

  const code = () => (lobby.known.activity.state === "playing" ? lobby.known.activity.code : null);
  const roomCode = live(app, undefined, code, (text) => text && h("div", { class: "room-code" }, codeBadge(text)));
  barButtons.append(toggle);
  return h("div", {}, roomCode, glimpses, drawer);
}

/** Calls `pressed` for an Enter that means nothing else. @param {() => unknown} pressed */
function onIdleEnter(pressed) {
  // A button that was clicked keeps the focus, but Enter is meant for it only if the keyboard went there.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), { capture: true });
  addEventListener("keydown", (event) => {
    tabbed ||= event.key === "Tab" && !event.defaultPrevented;
    if (event.key !== "Enter" || event.repeat || !(event.target instanceof Element)) return;
    if (document.querySelector("dialog[open]") || event.target.closest("input, select, textarea")) return;
    const inGame = document.body.classList.contains("in-game");
    if (event.target.closest("button, a") && (tabbed || !inGame)) return;
    event.preventDefault();
    pressed();
  });
}
