import { h } from "../../shell/dom.js";

/** The teams differ in outline and brightness as well as in hue: Amber is all edges, and Cobalt is round. */
export const TEAMS = [
  { name: "Amber", light: "#ffe39a", main: "#ffb627", dark: "#b9700c", deep: "#4d2c05", round: false },
  { name: "Cobalt", light: "#a8dcff", main: "#3d9bf5", dark: "#1f57ad", deep: "#0c2450", round: true },
];

/** A team's emblem, for the page. @param {number} team */
export const emblem = (team) =>
  h("span", { class: `emblem team-${team}`, role: "img", "aria-label": TEAMS[team].name });
