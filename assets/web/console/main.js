// The console's frame: the way in, the bar, and the screen that the address names.

import { fill, h } from "../shell/dom.js";
import { ignoreDoublePresses } from "../shell/presses.js";
import { field, form, toasts } from "../shell/widgets.js";
import { call, forgetToken, hasToken, poll, signIn, whenTokenIsLost } from "./api.js";
import { balanceScreen } from "./balance.js";
import { loadPreviews } from "./data/previews.js";
import { dataScreen } from "./data/screen.js";
import { drafts, unsavedRows } from "./data/tables.js";
import { auditScreen } from "./operate/audit.js";
import { boardsScreen } from "./operate/boards.js";
import { overviewScreen } from "./operate/overview.js";
import { playersScreen } from "./operate/players.js";
import { roomsScreen } from "./operate/rooms.js";
import { servicesScreen } from "./operate/services.js";
import { tokensScreen } from "./operate/tokens.js";
import { ask, counted, notice } from "./parts.js";
import { rolloutScreen } from "./rollout.js";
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
  Operate: [
    { path: "overview", title: "Overview", open: overviewScreen },
    { path: "players", title: "Players", open: playersScreen },
    { path: "rooms", title: "Rooms", open: roomsScreen },
    { path: "boards", title: "Boards", open: boardsScreen },
    { path: "services", title: "Services", open: servicesScreen },
    { path: "audit", title: "Audit", open: auditScreen },
    { path: "tokens", title: "Tokens", open: tokensScreen },
  ],
  Design: [
    { path: "data", title: "Data", open: dataScreen },
    { path: "versions", title: "Versions", open: versionsScreen },
    { path: "rollout", title: "Rollout", open: rolloutScreen },
    { path: "balance", title: "Balance", open: balanceScreen },
  ],
};

const brand = () => h("h1", { class: "row" }, h("img", { src: "/favicon.svg", alt: "" }), h("span", {}, "Console"));

/** @param {HTMLElement} [why] */
function showDoor(why) {
  const door = form(
    "Open the console",
    ({ token }) => signIn(token.trim()).then(enter),
    brand(),
    why,
    h("p", { class: "muted" }, "The server keeps a token for operators and one for designers in its state folder:"),
    h("pre", {}, "cat state/admin-token\ncat state/designer-token"),
    field("Token", { name: "token", type: "password", autocomplete: "current-password", autofocus: true }),
  );
  fill(document.body, h("div", { class: "door panel" }, door));
}

/** The token goes only once nothing can keep the page from being loaded again. */
function signOut() {
  const leave = async () => {
    drafts.clear();
    forgetToken();
    location.reload();
  };
  if (unsavedRows() === 0) return leave();
  const about = `You have unsaved changes to ${counted(unsavedRows(), "row")}. They are marked with a dot under Data.`;
  return ask({ title: "Sign out", about, submit: "Drop them and sign out", grave: true }, leave);
}

/** Waits for the server to say whose token it is. */
function enter() {
  const [known, signedIn] = [new AbortController(), new AbortController()];
  // The page is not loaded again, so that unsaved changes outlast the token.
  whenTokenIsLost(() => {
    [known, signedIn].forEach((each) => each.abort());
    showDoor(
      notice(
        "warn",
        "Your token has been replaced",
        unsavedRows() > 0 && "Give the new one to go on with your unsaved changes.",
      ),
    );
  });
  fill(document.body, h("p", { class: "door muted" }, "Waiting for the server…"));
  poll(async () => {
    const { role, calls } = await call("tokens/me");
    known.abort();
    await loadPreviews(calls);
    showConsole(role === "operator" ? AUDIENCES : { Design: AUDIENCES.Design }, signedIn.signal);
  }, known.signal);
}

/** @param {Record<string, Screen[]>} audiences @param {AbortSignal} signal */
function showConsole(audiences, signal) {
  const [main, screens] = [h("main"), Object.values(audiences).flat()];
  const link = (/** @type {Screen} */ { path, title }) => h("a", { href: `#/${path}` }, title);
  const groups = Object.entries(audiences).map(([name, own]) => h("nav", { "aria-label": name }, ...own.map(link)));
  const bar = h(
    "header",
    { class: "top" },
    brand(),
    h("div", { class: "tabs" }, ...groups),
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
    bar.querySelector("[aria-current]")?.scrollIntoView({ inline: "nearest", block: "nearest" });
    fill(main, screen.open(AbortSignal.any([signal, current.leaving.signal])));
  };
  addEventListener("hashchange", route, { signal });
  route();
  watchStatus(signal);
}

if (hasToken()) enter();
else showDoor();
ignoreDoublePresses();
