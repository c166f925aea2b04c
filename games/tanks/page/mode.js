import { everyFrame } from "../../shell/dom.js";
import { drawCover } from "./art/cover.js";
import { Backdrop } from "./backdrop.js";
import { PRACTICE_MAP } from "./coach.js";
import { TankGame } from "./game.js";

/** @type {import("../index.js").Mode} */
export default {
  title: "Tanks",
  goal: "Destroy the other team's tanks. Bricks break, steel does not, and missiles fly over water.",
  controls: [
    { action: "Drive and aim", keys: ["W A S D", "↑ ← ↓ →"], touch: "Drag on the left" },
    { action: "Fire", keys: ["Space"], touch: "Hold on the right" },
    { action: "Scoreboard", keys: ["Tab"], touch: "Tap the score" },
  ],
  botsFillIn: true,
  practiceMap: PRACTICE_MAP,
  cover: drawCover,
  backdrop(signal) {
    const backdrop = new Backdrop();
    everyFrame((now) => backdrop.draw(now), signal);
    return backdrop.element;
  },
  start: (app, signal) => new TankGame(app, signal),
};
