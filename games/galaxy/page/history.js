// How the player's epochs have ended. It comes from their record, so it needs no room.

import { fill, h } from "../../shell/dom.js";
import { count, ordinal, phrases } from "./words.js";

/** @import { App } from "../../shell/app.js" */
/** @import { EpochResult } from "./schema.js" */
/** @import { Mode } from "./types.js" */

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Oldest first. @param {App} app @returns {EpochResult[]} */
export function resultsOf({ client }) {
  const records = /** @type {Partial<Mode["records"]>} */ (client.data.records);
  return records["galaxy.epochs"]?.results ?? [];
}

/** @param {EpochResult} result */
export const placeText = ({ place, traders }) => `${ordinal(place)} of ${count(traders)}`;

/** For the profile, once there is a result. @param {App} app @param {AbortSignal} signal */
export function historySection(app, signal) {
  const lines = h("ul", { class: "list past-matches" });
  const title = "Galaxy history";
  const element = h("section", { class: "panel stack", "aria-label": title }, h("h2", {}, title), lines);
  const show = () => {
    fill(lines, ...resultsOf(app).toReversed().map(resultLine));
    element.hidden = lines.childElementCount === 0;
  };
  app.client.data.on("record", show, signal);
  show();
  return element;
}

/** @param {EpochResult} result */
function resultLine(result) {
  const { title, name, place, worth, ended_unix_s } = result;
  return h(
    "li",
    {},
    h(
      "div",
      { class: "match-summary", "data-outcome": place === 1 && "won" },
      h("p", {}, h("strong", {}, placeText(result)), " ", phrases(title, `worth ${count(worth)}`)),
      h("small", {}, `${dates.format(ended_unix_s * 1000)} · as `, h("bdi", {}, name)),
    ),
  );
}
