// Served as /games/hill/mode.js. It keeps the plain shapes, and adds words, prediction and some paint.

import { stepOf } from "/controls/bits.js";
import { disc } from "/games/pen.js";
import { plainMode } from "/games/plain/mode.js";
import { clamp } from "/games/plane.js";

export default plainMode("hill", {
  title: "King of the hill",
  goal: "Have the hill to your team alone. It moves now and then, and a shove clears it.",
  trigger: "shove",

  // `Climber::step` again, for the inputs that the server has not yet applied.
  predict({ x, y }, controls, { briefing, tickRate }) {
    const [dx, dy] = stepOf(controls);
    const units = Math.trunc(briefing.speed / tickRate);
    return { x: clamp(x + dx * units, 0, briefing.width), y: clamp(y + dy * units, 0, briefing.height) };
  },

  paint: {
    hill(pen, { x, y, radius }) {
      for (const share of [1, 0.7, 0.4]) disc(pen, "#7be07f30", x, y, radius * share);
    },
  },
});
