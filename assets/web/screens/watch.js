import { modeNamed } from "../games/index.js";
import { lineForm } from "../lobby/parts.js";
import { Module } from "../net/protocol.js";
import { clockText, fill, h, setText } from "../shell/dom.js";
import { actionButton, attempt, toast } from "../shell/widgets.js";

/** @import { Listing, MessageOf, RequestOf, Schema } from "../net/protocol.js" */
/** @import { App, Screen } from "../shell/app.js" */

const REFRESH_MS = 2000;

/** The server looks in its archive for one request of a link at a time. @type {Promise<any> | undefined} */
let asking;

/**
 * @template {RequestOf<Schema["lobby"], typeof Module.WATCH>["command"]} Command
 * @param {App} app
 * @param {Command} command
 * @param {MessageOf<RequestOf<Schema["lobby"], typeof Module.WATCH, Command>>} message
 * @returns {Promise<RequestOf<Schema["lobby"], typeof Module.WATCH, Command>["reply"]>}
 */
async function ask(app, command, ...message) {
  /** @type {import("../net/client.js").Client} */
  const client = app.client;
  while (asking) await Promise.allSettled([asking]);
  return (asking = client.request(Module.WATCH, command, message[0]).finally(() => (asking = undefined)));
}

/**
 * Running matches to spectate, and replays of finished ones. `#/watch/AREA` spectates that match, and
 * `#/watch/AREA-CODE` a private one.
 * @type {Screen}
 */
export const watch = {
  path: "watch",
  tab: "Watch",
  open(app, signal, wanted) {
    const live = new Matches(app, "Live now", "spectate", "Nobody is playing just now.");
    const replays = new Matches(app, "Replays", "replay", "Every finished match leaves a replay here.");
    const problem = h("p", { class: "problem", role: "alert" });
    const refresh = async () => {
      if (app.client.state !== "online" || document.hidden || asking) return;
      if (wanted) {
        // Or leaving the match would lead back into it.
        history.replaceState(null, "", "#/watch");
        const [area, code] = wanted.split("-");
        wanted = "";
        await attempt(async () => {
          if (code) await ask(app, "code", { code });
          await ask(app, "spectate", { area: Number(area) });
        });
      }
      const list = await ask(app, "list");
      setText(problem, "");
      live.show(list.live);
      replays.show(list.replays);
    };
    const tryRefresh = () => attempt(refresh, (reason) => setText(problem, reason));
    const timer = setInterval(tryRefresh, REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    app.client.on("welcome", tryRefresh, signal);
    void tryRefresh();
    const showCode = async (/** @type {string} */ code) => {
      await ask(app, "code", { code });
      toast("Any matches with that code are now in your lists.");
      await refresh();
    };
    const codeForm = lineForm("Private match's code", "Show", showCode);
    return h("div", { class: "page" }, h("h1", {}, "Watch"), codeForm, problem, live.element, replays.element);
  },
};

/** A list of matches. Its rows are kept across refreshes, so that none goes from under a finger or the focus. */
class Matches {
  #app;
  #command;
  #list;
  /** By area. @type {Map<number, { element: HTMLElement, players: HTMLElement, clock: HTMLElement }>} */
  #rows = new Map();

  /** @param {App} app @param {string} title @param {"spectate" | "replay"} command @param {string} empty */
  constructor(app, title, command, empty) {
    this.#app = app;
    this.#command = command;
    this.#list = h("ul", { class: "list", "data-empty": empty });
    this.element = h("section", { class: "panel stack", "aria-label": title }, h("h2", {}, title), this.#list);
  }

  /** @param {Listing[]} listings */
  show(listings) {
    const rows = listings.map((listing) => {
      const row = this.#rows.get(listing.area) ?? this.#row(listing);
      const names = listing.players.flatMap((name) => [", ", h("bdi", {}, name)]).slice(1);
      fill(row.players, ...(names.length > 0 ? names : ["Bots only"]));
      setText(row.clock, clockText(listing.seconds));
      return row;
    });
    this.#rows = new Map(rows.map((row, at) => [listings[at].area, row]));
    const elements = rows.map((row) => row.element);
    const shown = this.#list.children;
    if (elements.length !== shown.length || elements.some((row, at) => row !== shown[at]))
      fill(this.#list, ...elements);
  }

  /** @param {Listing} listing */
  #row({ area, mode, map }) {
    const { client } = this.#app;
    const offer = client.modes.find(({ name }) => name === mode)?.maps.find(({ name }) => name === map);
    const [players, clock] = [h("small"), h("time", { class: "muted" })];
    const element = h(
      "li",
      {},
      h("div", {}, h("b", {}, `${modeNamed(mode).title} · ${offer?.title ?? map}`), players),
      clock,
      actionButton(this.#command === "replay" ? "Replay" : "Spectate", () => ask(this.#app, this.#command, { area })),
    );
    return { element, players, clock };
  }
}
