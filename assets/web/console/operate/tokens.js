// The three tokens, and replacing one.

import { h } from "../../shell/dom.js";
import { rotateToken } from "../api.js";
import { action, spoken } from "../parts.js";
import { heading, list, listRow, sheet, showSecret } from "./kit.js";

const TOKENS = [
  { role: "operator", file: "admin-token", allows: "Everything" },
  { role: "designer", file: "designer-token", allows: "Game data, its versions and balance runs" },
  { role: "metrics", file: "metrics-token", allows: "Reading /metrics from another machine" },
];

/** @param {(typeof TOKENS)[number]} token */
function row({ role, file, allows }) {
  const about = "The old one stops working at once, for everyone who has it.";
  const replace = action({ label: "Replace", title: `Replace the ${role} token`, about, grave: true }, async () =>
    showSecret("New token", `It is also in the state folder's ${file}.`, await rotateToken(role)),
  );
  return listRow(spoken(role), h("span", {}, `${allows} · `, h("code", {}, file)), replace);
}

export const tokensScreen = () =>
  sheet(
    heading("Tokens", "Each is a file in the state folder that only its owner can read."),
    h("div", { class: "panel rows" }, list("", TOKENS.map(row))),
  );
