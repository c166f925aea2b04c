// The console's frame: the way in, the bar, and the screen that the address names.

import { fill, h } from "../shell/dom.js";
import { field, form, toasts } from "../shell/widgets.js";
import { hasToken, signIn, signOut } from "./api.js";
import { balanceScreen } from "./balance.js";
import { dataScreen } from "./data/screen.js";
import { roomsScreen } from "./rooms.js";
import { statusBadge, watchStatus } from "./status.js";
import { versionsScreen } from "./versions.js";

/**
 * @typedef {object} Screen
 * @property {string} path The first part of its address.
 * @property {string} title
 * @property {(signal: AbortSignal) => HTMLElement} open The signal tells when the user has left it.
 */

/** The bar has a group of links for each audience. @type {Record<string, Screen[]>} */
const AUDIENCES = {
  Design: [
    { path: "data", title: "Data", open: dataScreen },
    { path: "versions", title: "Versions", open: versionsScreen },
    { path: "rooms", title: "Rooms", open: roomsScreen },
    { path: "balance", title: "Balance", open: balanceScreen },
  ],
};

const brand = () => h("h1", { class: "row" }, h("img", { src: "/favicon.svg", alt: "" }), h("span", {}, "Console"));

function showDoor() {
  const enter = form(
    "Open the console",
    ({ token }) => signIn(token.trim()).then(showConsole),
    brand(),
    h("p", { class: "muted" }, "The server made a token at its first start. It is in the state folder:"),
    h("pre", {}, "cat state/admin-token"),
    field("Admin token", { name: "token", type: "password", autocomplete: "current-password", autofocus: true }),
  );
  fill(document.body, h("div", { class: "door panel" }, enter));
}

function showConsole() {
  const [main, screens] = [h("main"), Object.values(AUDIENCES).flat()];
  const link = (/** @type {Screen} */ { path, title }) => h("a", { href: `#/${path}` }, title);
  const groups = Object.entries(AUDIENCES).map(([name, own]) => h("nav", { "aria-label": name }, ...own.map(link)));
  const bar = h(
    "header",
    { class: "top" },
    brand(),
    ...groups,
    statusBadge,
    h("a", { class: "button", href: "/", target: "_blank", rel: "noopener" }, "Play"),
    h("button", { class: "button", onclick: signOut }, "Sign out"),
  );
  fill(document.body, bar, main, toasts);

  /** @type {{ screen: Screen, leaving: AbortController } | undefined} */
  let current;
  const route = () => {
    const screen = screens.find(({ path }) => path === location.hash.split("/")[1]) ?? screens[0];
    if (screen === current?.screen) return;
    current?.leaving.abort();
    current = { screen, leaving: new AbortController() };
    for (const each of bar.querySelectorAll("a")) each.ariaCurrent = each.hash === `#/${screen.path}` ? "page" : null;
    fill(main, screen.open(current.leaving.signal));
  };
  addEventListener("hashchange", route);
  route();
  watchStatus();
}

if (hasToken()) showConsole();
else showDoor();
