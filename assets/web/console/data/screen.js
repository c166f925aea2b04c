// The editor: the list of rows, the folder's faults, and the inspector of the row that the address names.

import { fill, h } from "../../shell/dom.js";
import { attempt } from "../../shell/widgets.js";
import { follow } from "../api.js";
import { notice, withCode } from "../parts.js";
import { followStatus } from "../status.js";
import { Inspector } from "./inspector.js";
import { RowList } from "./list.js";
import { addressOf, drafts, known, linkedFault, loadTables } from "./tables.js";

/** @import { Status } from "../status.js" */

const BUILT_IN = "To edit it, run `pulsegate data init my-data` and serve with `--data my-data`.";

/** @param {AbortSignal} signal */
export function dataScreen(signal) {
  const [list, banner, holder] = [new RowList(), h("div", { class: "stack" }), h("div")];
  /** @type {Inspector | undefined} */
  let inspector;

  async function showRow() {
    if (known.tables.length === 0 || signal.aborted) return;
    const named = known.tables.find((table) => location.hash.startsWith(addressOf(table, "")));
    const table = named ?? known.tables.find(({ name }) => name === "heroes") ?? known.tables[0];
    const id = named
      ? new URLSearchParams(`id=${location.hash.split("/")[3]}`).get("id")
      : known.rows[table.name][0]?.id;
    list.current = addressOf(table, id ?? "");
    // Which row comes first can change, and the inspector is to stay with its own.
    if (!named) history.replaceState(null, "", list.current);
    const shown = inspector?.address;
    if (inspector?.address !== list.current) {
      if (inspector && !drafts.get(inspector.address)?.isChanged) drafts.delete(inspector.address);
      inspector = new Inspector(table, id ?? "", () => list.draw());
      fill(holder, inspector.element);
      holder.parentElement?.scrollTo(0, 0);
    }
    await inspector.refresh();
    if (shown !== list.current) list.revealCurrent();
  }

  followStatus(async (status) => {
    if (status.saved !== known.status?.saved || status.saved === null) await loadTables();
    known.status = status;
    fill(banner, warning(status));
    await showRow();
  }, signal);
  addEventListener("hashchange", () => attempt(showRow), { signal });
  const saveByKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    inspector?.element.requestSubmit();
  };
  addEventListener("keydown", saveByKey, { signal });
  return h(
    "div",
    { class: "split" },
    list.element,
    h("div", { class: "detail stack" }, banner, refusals(signal), holder),
  );
}

/** The rooms that have declined the saved data, with their reasons. @param {AbortSignal} signal */
function refusals(signal) {
  const element = h("div", { class: "stack", hidden: true });
  let shown = "";
  const show = (/** @type {{ rooms: import("../rollout.js").Entry[] }} */ { rooms }) => {
    const texts = rooms.flatMap(({ room: { mode, map, declined } }) =>
      declined ? `${mode}, ${map}: ${declined}` : [],
    );
    if (`${texts}` === shown) return;
    [shown, element.hidden] = [`${texts}`, texts.length === 0];
    const reasons = texts.map((text) => h("p", {}, text));
    fill(element, notice("bad", "A running room has declined the saved data, and keeps its own", ...reasons));
  };
  follow("versions/rooms", show, signal);
  return element;
}

/** @param {Status} status */
function warning({ folder, faults }) {
  if (folder === null) return notice("warn", "This is the built-in data", h("p", {}, ...withCode(BUILT_IN)));
  const listed = h("div", { class: "stack scrolling" }, ...faults.map(linkedFault));
  return faults.length > 0 && notice("bad", "The files have faults, so the last good version stays in use", listed);
}
