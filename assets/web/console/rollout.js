// Which rooms have the newest data, and why the others do not.

import { clockText, fill, h } from "../shell/dom.js";
import { follow } from "./api.js";
import { counted, table } from "./parts.js";

/**
 * @typedef {{ area: number, mode: string, map: string, seconds: number, players: string[], declined: string | null }} Room
 * @typedef {{ room: Room, has_newest: boolean }} Entry
 */

const ABOUT =
  "A match keeps the data that it began with. Other rooms take each change at once, or say why they cannot.";

/** @param {Entry} entry */
function dataOf({ room: { declined }, has_newest }) {
  if (has_newest) return h("span", { class: "badge good" }, "Newest");
  const [word, tone] = declined ? ["Declined", "bad"] : ["Older", "warn"];
  return h("span", { class: "row" }, h("span", { class: `badge ${tone}` }, word), declined ?? "until this match ends");
}

/** @param {Entry} entry */
function cells(entry) {
  const { area, mode, map, players, seconds } = entry.room;
  const about = area === 0 ? ["", "", ""] : [map, players.join(", "), clockText(seconds)];
  return [`${area}`, mode, dataOf(entry), ...about];
}

/** @param {AbortSignal} signal */
export function rolloutScreen(signal) {
  const list = h("div", { class: "panel scrolling" });
  const show = (/** @type {{ rooms: Entry[], more: number }} */ { rooms, more }) =>
    fill(
      list,
      table(["Room", "Mode", "Data", "Map", "Players", "Time"], rooms.map(cells)),
      more > 0 && h("p", { class: "muted" }, `And ${counted(more, "more room")}.`),
    );
  follow("versions/rooms", show, signal);
  return h("div", { class: "sheet stack" }, h("h2", {}, "Rollout"), h("p", { class: "muted" }, ABOUT), list);
}
