import { modeNamed } from "../games/index.js";
import { h } from "../shell/dom.js";
import { openDialog } from "../shell/widgets.js";
import { REPLAY_HELP } from "./playback.js";

/** @import { Mode } from "../games/index.js" */

/** The goal and controls of the game on the stage, or else of every game. @param {import("../shell/app.js").App} app */
export function openHelp({ client, stage }) {
  const names = stage.room ? [stage.room.mode] : client.modes.map(({ name }) => name);
  const sections = [...(stage.room?.playback ? [REPLAY_HELP] : []), ...names.map(modeNamed)].map(section);
  openDialog("How to play", ...sections).classList.add("wide");
}

/** @param {Pick<Mode, "title" | "goal" | "controls">} mode */
function section({ title, goal, controls }) {
  const keyCaps = (/** @type {string} */ way) => h("div", {}, ...way.split(" ").map((key) => h("kbd", {}, key)));
  const rows = controls.map(({ action, keys, touch }) =>
    h(
      "tr",
      { class: touch ? "" : "keys-only" },
      h("td", {}, action),
      h("td", { class: "keys" }, ...keys.map(keyCaps)),
      h("td", {}, touch),
    ),
  );
  const headings = h("tr", {}, ...["", "Keys", "Touch"].map((heading) => h("th", {}, heading)));
  return h(
    "section",
    { class: "stack" },
    h("h3", {}, title),
    h("p", { class: "muted" }, goal),
    h("table", { class: "table controls" }, h("thead", {}, headings), h("tbody", {}, ...rows)),
  );
}
