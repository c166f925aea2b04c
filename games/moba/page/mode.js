import { drawCover } from "./art/cover.js";
import { portrait } from "./art/heroes.js";
import { MobaGame } from "./game.js";

/** @type {import("../index.js").Mode} */
export default {
  title: "MOBA",
  goal: "Programming languages fight it out. Follow your minions, land last hits for gold, topple the towers in order and destroy the enemy base.",
  controls: [
    { action: "Move or attack", keys: ["Click", "Right-click"], touch: "Tap, or hold to keep walking" },
    {
      action: "Skill: hold to aim, let go to cast",
      keys: ["Q W E R"],
      touch: "Drag from it, or tap it and then the field",
    },
    { action: "Cancel aiming", keys: ["Esc", "Right-click"], touch: "Tap the skill again" },
    { action: "Raise a skill", keys: ["Shift Q…R"], touch: "Tap its plus" },
    { action: "Attack-move", keys: ["A Click"], touch: "Tap the sword and the field" },
    { action: "Stop", keys: ["S"], touch: "Tap the square" },
    { action: "Recall to the fountain", keys: ["B"], touch: "Tap the house" },
    { action: "Shop", keys: ["P"], touch: "Tap your gold" },
    { action: "Look around", keys: ["↑ ← ↓ →", "Minimap"], touch: "Drag on the minimap" },
    { action: "Back to your hero", keys: ["Space"], touch: "Tap your portrait" },
    { action: "Free the camera, zoom", keys: ["Y Wheel"], touch: "" },
    { action: "Scoreboard and surrender", keys: ["Tab"], touch: "Tap the score" },
    { action: "Chat", keys: ["Enter"], touch: "Tap the bubble" },
  ],
  cover: drawCover,
  portrait,
  start: (app, signal) => new MobaGame(app, signal),
};
