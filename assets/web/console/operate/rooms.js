// The rooms, who is in each, and its entities.

import { clockText, h } from "../../shell/dom.js";
import { call } from "../api.js";
import { action, counted, setOptions } from "../parts.js";
import { backLink, badge, facts, heading, list, listOrEntry, listRow, live } from "./kit.js";
import { panel, playerLink, roomLink, wordsField } from "./kit.js";
import { nodeLink } from "./nodes.js";
import { Pager } from "./pager.js";

/**
 * @import { Listing } from "../../net/protocol.js"
 * @typedef {Listing & { code: string | null, tick: number, node: string | null, shard: number, stage: string, is_match: boolean, data_version: string }} Room
 */

const NAMES_MAX = 2;
const ENTITIES_PER_PAGE = 25;
/** The rest of a component is left to the API. */
const SHOWN_CHARS_MAX = 4000;

/** @param {Room} room */
const titleOf = ({ mode, map }) => (map && map !== mode ? `${mode} · ${map}` : mode);

/** @param {Room} room */
const stageOf = ({ stage }) => badge(stage, stage === "running" ? "good" : stage === "frozen" ? "bad" : "warn");

/** Gives a select its options once, so that an open one stays open. @param {HTMLSelectElement} select @param {string} all @param {string[]} names */
function offer(select, all, names) {
  if (select.length === 0) setOptions(select, [["", all], ...names.map((name) => [name, name])]);
}

/** @param {Room} room */
function row(room) {
  const names = room.players.slice(0, NAMES_MAX).join(", ") + (room.players.length > NAMES_MAX ? " and more" : "");
  const about = h("bdi", {}, [`Room ${room.area}`, names].filter(Boolean).join(" · "));
  const clock = room.is_match && h("time", { class: "muted" }, clockText(room.seconds));
  return listRow(roomLink(room.area, titleOf(room)), about, clock, stageOf(room));
}

/** @param {AbortSignal} signal */
function everyRoom(signal) {
  const pager = new Pager(() => rooms.refresh());
  const mode = h("select", { "aria-label": "Mode", onchange: () => pager.reset() });
  /** @type {ReturnType<typeof live>} */
  const rooms = live(
    () => ["rooms/list", { mode: mode.value || null, from: pager.start }],
    ({ rooms: page, next, modes }) => {
      offer(mode, "Every mode", modes);
      return [h("div", { class: "panel rows" }, list("No such room is open.", page.map(row))), pager.buttons(next)];
    },
    signal,
  );
  return [heading("Rooms", "The oldest first. Open one to see its players and entities.", mode), rooms.element];
}

/** @param {Room} room */
function actions({ area, code, is_match, stage }) {
  if (!is_match || stage === "closed") return [];
  const href = `/#/watch/${code ? `${area}-${code}` : area}`;
  const watch = h("a", { class: "button", href, target: "_blank", rel: "noopener" }, "Watch");
  const about = "It ends at once and counts for nobody. Its record is kept in the state folder, under voided.";
  const fields = () => [wordsField("Reason, for its players", "reason")];
  const voiding = action(
    { label: "Void", title: `Void room ${area}`, about, grave: true, fields },
    async ({ reason }) => {
      await call("rooms/void", { area, reason });
      location.hash = "/rooms";
      return `Voided room ${area}.`;
    },
  );
  return [watch, voiding];
}

/** @param {{ room: Room, people: { account: number, name: string }[], seated: number }} answer */
function summary({ room, people, seated }) {
  const links = people.map(({ account, name }) => playerLink(account, name));
  const others = seated > people.length && h("span", { class: "muted" }, `and ${seated - people.length} more`);
  const known = facts([
    ["Running for", clockText(room.seconds)],
    ["Tick", room.tick.toLocaleString()],
    room.node ? ["Node", nodeLink(room.node)] : ["Shard", `${room.shard}`],
    ["Data version", h("code", {}, room.data_version)],
  ]);
  return [
    heading(titleOf(room), h("span", { class: "state" }, stageOf(room), `Room ${room.area}`), ...actions(room)),
    h("div", { class: "panel" }, known),
    seated > 0 && panel(counted(seated, "player"), h("div", { class: "row people" }, ...links, others)),
  ];
}

/** As JSON without the quotes around keys. @param {unknown} value @returns {string} */
function valueText(value) {
  // A browser has rounded it.
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) return `≈${value}`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  return `{${Object.entries(value)
    .map(([key, each]) => `${key}: ${valueText(each)}`)
    .join(", ")}}`;
}

/** @param {[name: string, value: unknown]} component */
function componentRow([name, value]) {
  const isRecord = value !== null && typeof value === "object" && !Array.isArray(value);
  const fields = isRecord ? Object.entries(value).slice(0, 100) : [["", value]];
  const shown = fields.map(([key, each]) => {
    const text = valueText(each);
    const cut = text.length > SHOWN_CHARS_MAX ? `${text.slice(0, SHOWN_CHARS_MAX)}…` : text;
    return h("span", {}, key !== "" && h("i", {}, `${key} `), cut);
  });
  const more = isRecord && Object.keys(value).length > fields.length && h("span", {}, "…");
  return h("div", {}, h("dt", {}, name), h("dd", {}, ...shown, more));
}

/** @param {{ id: number, components: Record<string, unknown> }} entity */
const entityRow = ({ id, components }) =>
  h("li", { class: "entity" }, h("b", {}, `#${id}`), h("dl", {}, ...Object.entries(components).map(componentRow)));

/** @param {number} area @param {AbortSignal} signal */
function entities(area, signal) {
  const pager = new Pager(() => page.refresh());
  const reset = () => pager.reset(Number(first.value));
  const component = h("select", { "aria-label": "Component", onchange: reset });
  /** @type {HTMLInputElement} */
  const first = h("input", {
    type: "number",
    min: "0",
    "aria-label": "From id",
    placeholder: "From id",
    oninput: reset,
  });
  /** @type {ReturnType<typeof live>} */
  const page = live(
    () => ["rooms/entities", { area, from: pager.start, with: component.value || null, count: ENTITIES_PER_PAGE }],
    ({ entities: found, next, total, components }) => {
      offer(component, "Any component", components.toSorted());
      const count = h("p", { class: "muted" }, `The room has ${total.toLocaleString()}, as of the last second.`);
      return [count, list(next === null ? "None here." : "None so far.", found.map(entityRow)), pager.buttons(next)];
    },
    signal,
  );
  return panel("Entities", h("div", { class: "row filters" }, component, first), page.element);
}

/** @param {number} area @param {AbortSignal} signal */
const oneRoom = (area, signal) => [
  backLink("rooms", "Rooms"),
  live(() => ["rooms/show", { area }], summary, signal).element,
  entities(area, signal),
];

export const roomsScreen = listOrEntry(everyRoom, oneRoom);
