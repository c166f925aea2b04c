// How the server is doing, and what concerns every player.

import { h } from "../../shell/dom.js";
import { choice } from "../../shell/widgets.js";
import { call, poll } from "../api.js";
import { action, counted, notice } from "../parts.js";
import { Chart } from "./chart.js";
import { backLink, badge, heading, routed, spanText, update, wordsField } from "./kit.js";
import { nodesPanel } from "./nodes.js";

/**
 * @import { Plan, Sample } from "./chart.js"
 * @typedef {object} Now
 * @property {string} version
 * @property {number} started_unix_ms
 * @property {number} unix_ms
 * @property {number} tick_rate
 * @property {string[]} problems
 * @property {{ draining: boolean, matches: number }} gauges
 * @property {import("./nodes.js").RoomNode[] | null} nodes
 * @property {Sample[]} samples
 */

const SPANS_MINUTES = [1, 5, 15];
const SAMPLES_MAX = 1000;

const brief = (/** @type {number} */ value) => value.toLocaleString(undefined, { maximumSignificantDigits: 3 });

/** @param {number} bytes */
function rateText(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${brief(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}/s`;
}

/** @type {Plan[]} */
const CHARTS = [
  { title: "Players", lines: { online: "Online", seated: "In rooms" } },
  { title: "Rooms", lines: { matches: "Matches", persistent_rooms: "Persistent" } },
  { title: "Match queues", lines: { queued: "Players waiting" } },
  {
    title: "Tick time",
    lines: { tick_mean_us: "Mean", tick_max_us: "Longest" },
    text: (us) => `${brief(us / 1000)} ms`,
    least: 1000,
  },
  { title: "Game traffic", lines: { bytes_out_per_s: "Out", bytes_in_per_s: "In" }, text: rateText, least: 1000 },
  { title: "Disk queues", lines: { waiting_effects: "Saves", archive_jobs: "Replays" } },
];

const announce = () =>
  action(
    {
      label: "Announce",
      title: "Announce",
      about: "Everyone who is online sees it until they dismiss it, or you clear it or announce another.",
      fields: () => [wordsField("Text", "text")],
    },
    ({ text }) => call("server/announce", { text }).then(() => "Announced."),
  );

const clearAnnouncement = () =>
  action(
    {
      label: "Clear announcement",
      title: "Clear the announcement",
      about: "The last one goes from the screens of all who have not dismissed it.",
    },
    () => call("server/announce", { text: "" }).then(() => "Cleared."),
  );

const drain = () =>
  action(
    {
      label: "Drain",
      title: "Drain the server",
      about: "No new match starts. When the last one has ended the server saves and stops. This cannot be undone.",
      grave: true,
      fields: () => [wordsField("Reason, for players", "reason", "The server is about to restart.")],
    },
    ({ reason }) => call("server/drain", { reason }).then(() => "The server is draining."),
  );

/** @param {string} node */
const drainNode = (node) =>
  action(
    {
      label: "Drain",
      title: "Drain this node",
      about: "Its rooms move to other nodes, or are played out if there is none. Then it stops. This cannot be undone.",
      grave: true,
      fields: () => [wordsField("Reason, for the audit log", "reason", "Maintenance.")],
    },
    async ({ reason }) => {
      await call("nodes/drain", { node, reason });
      location.hash = "/overview";
      return "The node is draining.";
    },
  );

/** @param {Now} now */
function summary({ version, started_unix_ms, unix_ms, tick_rate, problems, gauges }) {
  const calm = gauges.draining ? badge("Draining", "warn") : badge("Healthy", "good");
  const tick = `${tick_rate} ticks a second`;
  const about = `Up for ${spanText((unix_ms - started_unix_ms) / 1000)} · ${tick} · version ${version}`;
  return [problems.length > 0 ? badge("Unwell", "bad") : calm, about];
}

/** @param {Now} now */
const alerts = ({ problems, gauges: { draining, matches } }) => [
  problems.length > 0 && notice("bad", counted(problems.length, "problem"), ...problems.map((why) => h("p", {}, why))),
  draining && notice("warn", "No new match starts", `The server stops when its matches are over: ${matches} to go.`),
];

/** @param {string} node A room node's address, or none for this server. @param {AbortSignal} signal */
function overview(node, signal) {
  const [state, notices] = [h("span", { class: "state" }), h("div", { class: "stack" })];
  const cluster = h("div", { class: "stack" });
  const charts = CHARTS.filter((plan) => !(node && plan.lines.queued)).map((plan) => new Chart(plan));
  /** @type {Sample[]} */
  let samples = [];
  let [minutes, endMs] = [SPANS_MINUTES[0], 0];
  const draw = () => charts.forEach((chart) => chart.show(samples, endMs, minutes * 60_000));

  poll(async () => {
    const question = { node: node || undefined, after_unix_ms: samples.at(-1)?.unix_ms };
    /** @type {Now} */
    const now = await call(node ? "nodes/status" : "status/now", question).catch((error) => {
      update(state, badge("No answer", "bad"), error.message);
      update(notices);
      throw error;
    });
    [samples, endMs] = [[...samples, ...now.samples].slice(-SAMPLES_MAX), now.unix_ms];
    update(state, ...summary(now));
    update(notices, ...alerts(now));
    update(cluster, now.nodes && nodesPanel(now.nodes));
    draw();
  }, signal);

  const spans = SPANS_MINUTES.map((span) => /** @type {[string, number]} */ ([`${span} min`, span]));
  const span = choice("Time shown", spans, (chosen) => {
    minutes = chosen;
    draw();
  });
  const grid = h("div", { class: "live-charts" }, ...charts.map((chart) => chart.element));
  if (!node)
    return [heading("Overview", state, span, announce(), clearAnnouncement(), drain()), notices, grid, cluster];
  return [
    backLink("overview", "Overview"),
    heading("Room node", h("span", {}, h("code", {}, node), state), span, drainNode(node)),
    notices,
    grid,
  ];
}

export const overviewScreen = routed((node, signal) => overview(decodeURIComponent(node), signal));
