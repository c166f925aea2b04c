// Whether what the data folder holds is in use.

import { h, setText } from "../shell/dom.js";
import { call, poll } from "./api.js";
import { counted } from "./parts.js";

/**
 * @import { Fault } from "./parts.js"
 * @typedef {object} Status
 * @property {string | null} folder Null with the built-in data.
 * @property {string} in_use The version that new matches get.
 * @property {string | null} saved The version of the folder's files, if they can be read.
 * @property {Fault[]} faults
 */

export const statusBadge = h("a", { class: "badge", href: "#/data", role: "status", title: "Game data" });

/** @param {Status} status @returns {[text: string, tone: string]} */
function summary({ folder, in_use, saved, faults }) {
  if (folder === null) return ["Built-in data", "warn"];
  if (faults.length > 0) return [counted(faults.length, "fault"), "bad"];
  return saved === in_use ? ["Live", "good"] : ["Checking", "warn"];
}

/** @type {Set<{ show: (status: Status) => unknown, shown?: string }>} */
const followers = new Set();

async function look() {
  const paint = (/** @type {string} */ text, /** @type {string} */ tone) => {
    setText(statusBadge, text);
    statusBadge.className = `badge ${tone}`;
  };
  const status = await call("data/status").catch((error) => {
    paint("No answer", "bad");
    throw error;
  });
  paint(...summary(status));
  for (const follower of followers) {
    if (follower.shown === JSON.stringify(status)) continue;
    await follower.show(status);
    follower.shown = JSON.stringify(status);
  }
}

/** @param {AbortSignal} signal */
export const watchStatus = (signal) => poll(look, signal);

/**
 * Calls `show` at each change, and again if it was refused.
 * @param {(status: Status) => unknown} show @param {AbortSignal} signal
 */
export function followStatus(show, signal) {
  const follower = { show };
  followers.add(follower);
  signal.addEventListener("abort", () => followers.delete(follower));
}
