import { drawCover } from "./cover.js";

/** @type {typeof import("./game.js")} */
let game;

/** @type {import("../index.js").Mode} */
export default {
  title: "Gems",
  goal: "Guild against guild. Take turns to link gems of one colour, and your heroes of that colour attack. Long lines hit harder and leave bombs and stars.",
  controls: [
    { action: "Link gems, diagonals too", keys: ["Drag"], touch: "Drag through them" },
    { action: "Move the cursor", keys: ["W A S D", "↑ ← ↓ →"], touch: "" },
    { action: "Link the gem under it; twice plays the line", keys: ["E"], touch: "" },
    { action: "Take gems back, along the line", keys: ["Drag"], touch: "Drag back" },
    { action: "Drop the line", keys: ["Esc"], touch: "" },
    { action: "Use a charged skill", keys: ["Space", "Click"], touch: "Tap your hero" },
    { action: "Choose the team's target", keys: ["Q", "Click"], touch: "Tap an enemy" },
  ],
  cover: drawCover,
  load: async () => (game = await import("./game.js")),
  start: (app, signal) => new game.GemGame(app, signal),
};
