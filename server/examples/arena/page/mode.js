// Served as /games/arena/mode.js. It describes the game to the page's shell.

import { box, line, penOf, placed } from "/games/pen.js";
import { queueActions } from "/lobby/offers.js";
import { h } from "/shell/dom.js";
import { actionButton } from "/shell/widgets.js";
import * as art from "./art.js";
import { Shooter } from "./game.js";
import { openShop } from "./shop.js";
import { COLOURS } from "./types.js";

function cover() {
  const canvas = h("canvas", { width: "960", height: "480" });
  const pen = penOf(canvas);
  pen.transform(60, 0, 0, 60, 480, 240);
  box(pen, art.NIGHT, -8, -4, 16, 8);
  art.drawFloor(pen, { width: 16, height: 8, walls: [], spawns: [], crates: [], barrels: [] });
  art.drawWalls(pen, [{ x: -1, y: -2.6, width: 5, height: 1 }]);
  line(pen, "#8fd8ff", 0.1, [-4, 1, 3.6, -0.7]);
  placed(pen, { x: -4, y: 1 }, -0.22, 0.6, () => art.drawFighter(pen, COLOURS[0], 3));
  placed(pen, { x: 4, y: -0.8 }, 2.2, 0.6, () => art.drawFighter(pen, COLOURS[2], 2));
  placed(pen, { x: 1.2, y: 1.6 }, 0.4, 0.6, () => art.drawCrate(pen));
  placed(pen, { x: 6, y: 1 }, 0, 0.6, () => art.drawBarrel(pen));
  placed(pen, { x: -6, y: -1 }, 0, 0.6, () => art.drawLoot(pen, 0));
  return canvas;
}

/** @type {import("/games/index.js").Mode} */
export default {
  title: "Arena",
  goal: "Everyone for themselves. Break crates for weapons and medkits, shoot barrels beside your rivals, and get the most frags.",
  controls: [
    { action: "Move", keys: ["W A S D", "↑ ← ↓ →"], touch: "Drag on the left" },
    { action: "Aim and fire", keys: ["Mouse"], touch: "Drag on the right" },
    { action: "Dash", keys: ["Space", "Right-click"], touch: "Tap Dash" },
    { action: "Choose a weapon", keys: ["1 2 3 4"], touch: "Tap it" },
    { action: "Use a medkit", keys: ["E"], touch: "Tap Medkit" },
  ],
  cover,
  actions(app, offer, signal) {
    const kits = actionButton("Kits", () => openShop(app, offer.name));
    return h("div", { class: "stack" }, queueActions(app, offer, signal), kits);
  },
  start: (_app, signal) => new Shooter(signal),
};
