import { h } from "../../shell/dom.js";
import { PlainGame } from "./game.js";

/** @param {string} name @returns {import("../index.js").Mode} */
export function plainMode(name) {
  return {
    title: name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()),
    goal: "This game has no art of its own, so it is drawn as plain shapes. Yours has the white ring.",
    controls: [
      { action: "Move", keys: ["W A S D", "↑ ← ↓ →"], touch: "Drag on the left" },
      { action: "Act", keys: ["Space"], touch: "Hold on the right" },
      { action: "Show every row", keys: ["Tab"], touch: "" },
    ],
    cover: () => h("div", { class: "plain-cover" }, h("i"), h("i"), h("i")),
    start: (_app, signal) => new PlainGame(signal),
  };
}
