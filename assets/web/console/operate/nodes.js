// A cluster's room nodes.

import { h } from "../../shell/dom.js";
import { counted } from "../parts.js";
import { badge, list, listRow, panel } from "./kit.js";

/** @typedef {{ url: string, matches: number, load: number, shards: number, draining: boolean, problem: string | null }} RoomNode */

/** To the node's overview. @param {string} url */
export const nodeLink = (url) => h("a", { href: `#/overview/${encodeURIComponent(url)}` }, url);

/** @param {RoomNode} node */
function row({ url, matches, load, shards, draining, problem }) {
  const about = `${counted(matches, "room")} · load ${load} on ${counted(shards, "shard")}`;
  const calm = draining ? badge("Draining", "warn") : badge("Healthy", "good");
  return listRow(nodeLink(url), problem ? `${about} · ${problem}` : about, problem ? badge("Unwell", "bad") : calm);
}

/** @param {RoomNode[]} nodes */
export const nodesPanel = (nodes) =>
  panel(
    "Room nodes",
    h("p", { class: "muted" }, "Open one to see its charts, or to drain it."),
    list("None has been heard.", nodes.toSorted((one, other) => one.url.localeCompare(other.url)).map(row)),
  );
