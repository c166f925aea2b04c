// The versions that have been in use, how they differ, and the way back to one.

import { fill, h } from "../shell/dom.js";
import { actionButton, attempt, form, openDialog, toast } from "../shell/widgets.js";
import { call } from "./api.js";
import { counted, notice, placedFault } from "./parts.js";
import { followStatus } from "./status.js";

/**
 * @typedef {{ number: number, unix_seconds: number, version: string }} Version
 * @typedef {{ from: string, files: { path: string, change: string, lines: string }[], more: number }} Comparison
 */

/** @type {Record<string, string>} */
const LINE_KINDS = { "+": "added", "-": "removed", "@": "hunk" };

/** @param {Version} version */
export const timeOf = ({ unix_seconds }) =>
  new Date(unix_seconds * 1000).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });

/** @param {AbortSignal} signal */
export function versionsScreen(signal) {
  const [list, detail] = [h("nav", { class: "side", "aria-label": "Versions" }), h("div", { class: "detail stack" })];
  /** The newest first. @type {Version[]} */
  let versions = [];
  /** Until one is chosen, the newest is shown. @type {number | undefined} */
  let chosen;
  let [savedVersion, versionInUse, draws] = [/** @type {string | null} */ (null), "", 0];

  async function draw() {
    const [shown, thisDraw] = [versions.find(({ number }) => number === chosen) ?? versions[0], ++draws];
    if (!shown) return fill(detail, h("p", { class: "muted" }, "The built-in data has no past versions."));
    const inUse = versions.find(({ version }) => version === versionInUse);
    const entry = (/** @type {Version} */ version) =>
      h(
        "button",
        { class: "entry", "aria-current": version === shown && "true", onclick: () => choose(version) },
        h("span", {}, `Version ${version.number}`, h("small", {}, timeOf(version))),
        version === inUse && h("span", { class: "badge good" }, "In use"),
      );
    fill(list, ...versions.map(entry));
    const earlier = versions[versions.indexOf(shown) + 1];
    const comparison = earlier && (await call("versions/compare", { from: earlier.number, to: shown.number }));
    if (thisDraw !== draws) return undefined;
    const about = earlier ? `What changed since version ${earlier.number}` : "The oldest version that is kept";
    const heading = h("div", {}, h("h2", {}, `Version ${shown.number}`), h("p", { class: "muted" }, about));
    const back = shown.version !== savedVersion && actionButton("Roll back to this", () => offerRollBack(shown));
    return fill(detail, h("div", { class: "heading" }, heading, back), ...(comparison ? differences(comparison) : []));
  }

  function choose(/** @type {Version} */ { number }) {
    chosen = number;
    attempt(draw);
  }

  followStatus(async (status) => {
    [savedVersion, versionInUse] = [status.saved, status.in_use];
    ({ versions } = await call("versions/list"));
    await draw();
  }, signal);
  return h("div", { class: "split" }, list, detail);
}

/** @param {Comparison} comparison */
function differences({ files, more }) {
  const line = (/** @type {string} */ text) => h("span", { class: LINE_KINDS[text[0]] }, text);
  const shown = files.map(({ path, change, lines }) =>
    h(
      "section",
      { class: "diff", "aria-label": path },
      h("h3", {}, path, h("small", {}, change)),
      h("pre", {}, ...lines.trimEnd().split("\n").map(line)),
    ),
  );
  return [...shown, more > 0 && h("p", { class: "muted" }, `And ${counted(more, "more file")}.`)];
}

/**
 * Shows what the folder would lose, and writes only if it is still as shown.
 * @param {Version} version @param {HTMLElement} [warning] @returns {Promise<void>}
 */
async function offerRollBack(version, warning) {
  /** @type {Comparison} */
  const comparison = await call("versions/compare", { to: version.number });
  const finish = () => {
    document.querySelector("dialog")?.close();
    toast(`The files are as in version ${version.number} again.`);
  };
  // Someone else has done it, or an earlier try whose answer was lost.
  if (comparison.files.length === 0) return finish();
  const rollBack = async () => {
    const { ok, unseen, faults } = await call("versions/roll_back", { to: version.number, seen: comparison.from });
    if (unseen) return offerRollBack(version, notice("warn", "The files have changed meanwhile, so look again"));
    const listed = faults?.map((/** @type {any} */ fault) => placedFault(fault));
    if (!ok) return offerRollBack(version, notice("bad", "This build cannot use that version", ...listed));
    return finish();
  };
  const dialog = openDialog(
    `Roll back to version ${version.number}`,
    warning,
    form(
      "Roll back",
      rollBack,
      h("p", { class: "muted" }, "These changes will be written to the data folder."),
      h("div", { class: "stack scrolling" }, ...differences(comparison)),
    ),
  );
  return dialog.classList.add("widest");
}
