import { Module } from "../../net/protocol.js";
import { h } from "../../shell/dom.js";
import { actionButton } from "../../shell/widgets.js";
import { drawCover } from "./art/cover.js";
import { historySection } from "./history.js";

/** @type {typeof import("./game.js")} */
let game;

/** @type {import("../index.js").Mode} */
export default {
  title: "Galaxy",
  goal: "One lasting universe. Run a corporation or fly a ship, and get rich before the aliens take the last colony.",
  controls: [
    { action: "Move the map", keys: ["Drag", "↑ ← ↓ →"], touch: "Drag" },
    { action: "Zoom the map", keys: ["Wheel", "+ -"], touch: "Pinch" },
    { action: "Fly", keys: ["W A S D", "↑ ← ↓ →"], touch: "Drag on the left" },
    { action: "Fire at the nearest alien", keys: ["Space"], touch: "Hold on the right" },
    { action: "Start or stop mining", keys: ["E"], touch: "Tap Mine" },
  ],
  cover: drawCover,
  history: historySection,
  // There is one world for everyone, and so no private match.
  actions({ client }, { name: mode, maps }) {
    const play = (/** @type {string | undefined} */ map) => () => client.request(Module.MATCH, "play", { mode, map });
    const others = maps.filter((map) => map !== maps.find(({ in_rotation }) => in_rotation));
    return h(
      "div",
      { class: "stack" },
      actionButton("Play", play(undefined), "primary big"),
      ...others.map(({ name, title }) => actionButton(title, play(name))),
    );
  },
  load: async () => (game = await import("./game.js")),
  start: (app, signal) => new game.GalaxyGame(app, signal),
};
