// Has the server's bots play the data in use, and shows their report.

import { fill, h } from "../shell/dom.js";
import { field, form } from "../shell/widgets.js";
import { call, follow } from "./api.js";
import { action, notice, setOptions } from "./parts.js";
import { followStatus } from "./status.js";
import { timeOf } from "./versions.js";

/**
 * @typedef {{ id: number, played: number, matches: number, done: boolean, outdated: boolean, failure: string | null }} Run
 * @typedef {{ name: string, queues: { name: string, title: string }[] }} Mode
 */

const ABOUT = "Bots play the data in use, with the time that the live matches leave.";

/** @param {AbortSignal} signal */
export function balanceScreen(signal) {
  const [kind, against] = [h("select", { name: "kind", required: true }), h("select", { name: "against" })];
  const start = (/** @type {Record<string, string>} */ values) => {
    const [mode, queue] = JSON.parse(values.kind);
    const [matches, seed] = [Number(values.matches), Number(values.seed)];
    return call("balance/start", { mode, queue, matches, seed, against: Number(values.against) || null });
  };
  const howMany = field("Matches", { name: "matches", type: "number", min: "1", value: "200" });
  const settings = form(
    "Play the matches",
    start,
    h("label", { class: "labelled" }, "Kind of match", kind),
    h("label", { class: "labelled" }, "Compare with", against),
    howMany,
    field("Seed", { name: "seed", type: "number", min: "0", max: `${Number.MAX_SAFE_INTEGER}`, value: "0" }),
  );
  const [bar, count, outcome] = [h("progress"), h("span"), h("div", { class: "stack" })];
  const about = "There will be no report, for you or for whoever started them.";
  const stop = action({ label: "Stop", title: "Stop the matches", about, grave: true }, () =>
    call("balance/stop").then(() => {}),
  );
  const outdated = notice(
    "warn",
    "This game's data has changed since",
    "Play the matches again to judge what is in use now.",
  );
  outdated.hidden = true;
  const progress = h("div", { class: "panel row playing", hidden: true }, bar, count, stop);

  let [shownModes, shownRun] = ["", /** @type {number | undefined} */ (undefined)];
  async function show(
    /** @type {{ modes: Mode[], matches_max: number, run: Run | null }} */ { modes, matches_max, run },
  ) {
    howMany.querySelector("input")?.setAttribute("max", `${matches_max}`);
    outdated.hidden = !run?.outdated;
    const kinds = modes.flatMap(({ name, queues }) =>
      queues.map((queue) => [JSON.stringify([name, queue.name]), `${name}: ${queue.title}`]),
    );
    if (`${kinds}` !== shownModes) setOptions(kind, kinds);
    shownModes = `${kinds}`;
    progress.hidden = !run || run.done;
    if (!run?.done) fill(outcome);
    if (!run) return;
    [bar.max, bar.value, count.textContent] = [run.matches, run.played, `${run.played} of ${run.matches}`];
    if (!run.done || run.id === shownRun) return;
    if (run.failure) fill(outcome, notice("bad", "The matches could not be played", run.failure));
    else fill(outcome, ...report(await call("balance/report")));
    shownRun = run.id;
  }
  follow("balance/status", show, signal);
  followStatus(async () => {
    /** @type {{ versions: import("./versions.js").Version[] }} */
    const { versions } = await call("versions/list");
    const past = versions
      .slice(1)
      .map((version) => [`${version.number}`, `Version ${version.number}, ${timeOf(version)}`]);
    setOptions(against, [["", "Nothing"], ...past]);
  }, signal);

  const panel = h("div", { class: "panel series" }, settings);
  return h(
    "div",
    { class: "sheet stack" },
    h("h2", {}, "Balance"),
    h("p", { class: "muted" }, ABOUT),
    panel,
    progress,
    outdated,
    outcome,
  );
}

/** @param {{ article: string, page: string }} answer The server has escaped the names in it. */
function report({ article, page }) {
  const href = `data:text/html;charset=utf-8,${encodeURIComponent(page)}`;
  return [
    new DOMParser().parseFromString(article, "text/html").querySelector("article"),
    h("p", {}, h("a", { class: "button", href, download: "balance.html" }, "Download as a page")),
  ];
}
