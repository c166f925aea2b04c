import { leaveMatch } from "../lobby/leaving.js";
import { everyFrame, h, setText } from "../shell/dom.js";
import { icon, iconButton } from "../shell/widgets.js";
import { openAccount } from "./account.js";
import { openHelp } from "./help.js";

const PING_MS_GOOD = 100;
const PING_MS_FAIR = 220;

/** Where other panels put their buttons. */
export const barButtons = h("div", { class: "row" });

/** The top of the page: tabs or the way out of a game, then ping, help and the account. @type {import("../shell/app.js").Panel} */
export function bar(app) {
  const { client } = app;
  const tabs = app.screens
    .filter((screen) => screen.tab)
    .map((screen) => ({ screen, link: h("a", { href: `#/${screen.path}` }, screen.tab) }));
  const leave = h(
    "button",
    { class: "button leave", "aria-label": "Leave", onclick: () => leaveMatch(app) },
    icon("back"),
    h("span", {}, "Leave"),
  );
  const ping = h("span", { class: "ping", title: "Ping" });
  const name = h("bdi");
  const account = h(
    "button",
    { class: "button account", "aria-label": "Account", onclick: () => openAccount(app) },
    icon("user"),
    name,
  );

  everyFrame(() => {
    for (const { screen, link } of tabs) {
      link.classList.toggle("current", screen === app.screen);
      const count = `${screen.waiting?.(app) ?? 0}`;
      if (link.dataset.count !== count) link.dataset.count = count;
    }
    const ms = client.state === "online" ? client.pingMs : undefined;
    const quality = ms === undefined ? "none" : ms <= PING_MS_GOOD ? "good" : ms <= PING_MS_FAIR ? "fair" : "poor";
    if (ping.dataset.quality !== quality) ping.dataset.quality = quality;
    setText(ping, ms === undefined ? "–" : `${Math.round(ms)} ms`);
    setText(name, client.account?.name ?? "Sign in");
  });

  return h(
    "header",
    { class: "bar" },
    h("img", { class: "mark", src: "favicon.svg", alt: "" }),
    h("nav", {}, ...tabs.map(({ link }) => link)),
    leave,
    h(
      "div",
      { class: "row" },
      ping,
      barButtons,
      iconButton("help", "Help", () => openHelp(app)),
      account,
    ),
  );
}
