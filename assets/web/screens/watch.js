import { modeNamed } from "../games/index.js";
import { lineForm } from "../lobby/parts.js";
import { Module } from "../net/protocol.js";
import { clockText, fill, h, setText } from "../shell/dom.js";
import { addressedViewing, startViewing } from "../shell/watching.js";
import { actionButton, attempt, toast } from "../shell/widgets.js";

/** @import { Listing } from "../net/protocol.js" */
/** @import { App, Screen } from "../shell/app.js" */

const REFRESH_MS = 2000;
const ABANDONED = "Everyone left before it was decided.";
const OFFLINE = "Waiting for the server…";

/** @type {Promise<any> | undefined} */
let asking;

/** The server looks in its archive for one request of a link at a time. @template Reply @param {() => Promise<Reply>} ask @returns {Promise<Reply>} */
async function inTurn(ask) {
  while (asking) await Promise.allSettled([asking]);
  return (asking = ask().finally(() => (asking = undefined)));
}

/**
 * Running matches to spectate, and replays of finished ones. `#/watch/AREA` spectates that match,
 * `#/watch/AREA-CODE` a private one, and `#/watch/AREA/replay` plays its replay.
 * @type {Screen}
 */
export const watch = {
  path: "watch",
  tab: "Watch",
  open(app, signal) {
    const { client } = app;
    const live = new Matches(app, "Live now", "spectate", "Nobody is playing just now.");
    const replays = new Matches(app, "Replays", "replay", "Every finished match leaves a replay here.");
    const problem = h("p", { class: "problem", role: "alert" });
    let wanted = addressedViewing();
    const refresh = async () => {
      if (client.state !== "online") return [live, replays].forEach((list) => list.clear(OFFLINE));
      if (document.hidden || asking) return;
      const viewing = wanted;
      wanted = undefined;
      if (viewing) await attempt(() => inTurn(() => startViewing(client, viewing)), giveUp);
      if (signal.aborted) return;
      const list = await inTurn(() => client.request(Module.WATCH, "list"));
      setText(problem, "");
      live.show(list.live);
      replays.show(list.replays);
    };
    const giveUp = (/** @type {string} */ reason) => {
      toast(reason, "error");
      if (!signal.aborted) history.replaceState(null, "", "#/watch");
    };
    const tryRefresh = () => attempt(refresh, (reason) => setText(problem, reason));
    const timer = setInterval(tryRefresh, REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    client.on("welcome", tryRefresh, signal);
    void tryRefresh();
    const showCode = async (/** @type {string} */ code) => {
      await client.request(Module.WATCH, "code", { code });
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
  #empty;
  #list = h("ul", { class: "list", "data-empty": "Loading…" });
  /** By area. @type {Map<number, { element: HTMLElement, players: HTMLElement, clock: HTMLElement }>} */
  #rows = new Map();

  /** @param {App} app @param {string} title @param {"spectate" | "replay"} command @param {string} empty */
  constructor(app, title, command, empty) {
    this.#app = app;
    this.#command = command;
    this.#empty = empty;
    this.element = h("section", { class: "panel stack", "aria-label": title }, h("h2", {}, title), this.#list);
  }

  /** For when it is not known what there is. @param {string} why */
  clear(why) {
    this.show([]);
    this.#list.dataset.empty = why;
  }

  /** @param {Listing[]} listings */
  show(listings) {
    this.#list.dataset.empty = this.#empty;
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
  #row({ area, mode, map, abandoned }) {
    const { client } = this.#app;
    const offer = client.modes.find(({ name }) => name === mode)?.maps.find(({ name }) => name === map);
    const replay = this.#command === "replay";
    const [players, clock] = [h("small"), h("time", { class: "muted" })];
    const element = h(
      "li",
      {},
      h("div", {}, h("b", {}, `${modeNamed(mode).title} · ${offer?.title ?? map}`), players),
      h("div", { class: "listed-length" }, clock, abandoned && h("small", { title: ABANDONED }, "Abandoned")),
      actionButton(replay ? "Replay" : "Spectate", () => inTurn(() => startViewing(client, { area, replay }))),
    );
    return { element, players, clock };
  }
}
