// Tracers, sparks and numbers. They are made from the rows' changes, so the server sends nothing for them.

import { FONT, TAU, disc, glow, line, placed, ring } from "/games/pen.js";
import { along, heading, trace } from "./geometry.js";
import { ITEM_COLOURS } from "./types.js";

/** @import { Pen } from "/games/pen.js" */
/** @import { Point } from "/games/plane.js" */
/** @import { Solid } from "./geometry.js" */
/** @import { Field } from "./schema.js" */

/** In case nothing is drawn for long, as in a hidden tab. */
const EFFECTS_MAX = 400;
/** In CSS pixels, for the view of the whole map. */
const LABEL_HEIGHT_MIN = 10;

/** Text of a height in metres. A canvas would round so small a font. */
export function label(/** @type {Pen} */ pen, /** @type {Point} */ at, text = "", colour = "", height = 0.5) {
  const least = (LABEL_HEIGHT_MIN * devicePixelRatio) / pen.getTransform().a;
  placed(pen, at, 0, Math.max(height, least) / 20, () => {
    [pen.font, pen.textAlign, pen.fillStyle] = [`700 20px ${FONT}`, "center", colour];
    [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = ["#070a10", 4, "round"];
    pen.strokeText(text, 0, 0);
    pen.fillText(text, 0, 0);
  });
}

export class Effects {
  /** `draw` is given its age, from 0 to 1. @type {{ at: number, ms: number, draw: (pen: Pen, age: number) => void }[]} */
  #live = [];

  /** @param {Pen} pen @param {number} now */
  draw(pen, now) {
    this.#live = this.#live.filter(({ at, ms }) => now < at + ms);
    for (const { at, ms, draw } of this.#live) {
      const age = Math.max(0, now - at) / ms;
      pen.globalAlpha = 1 - age * age;
      draw(pen, age);
    }
    pen.globalAlpha = 1;
  }

  /** @param {Field} field @param {Solid[]} obstacles @param {{ at: Point, turn: number, weapon: number }} shooter */
  shot({ rules, radius }, obstacles, { at, turn, weapon }) {
    const { pellets, spread, range, reload_ms } = rules.weapons[weapon];
    const [colour, muzzle] = [weapon ? ITEM_COLOURS[weapon] : "#e9f4ff", along(at, heading(turn), 1.6 * radius)];
    // A slow weapon leaves a heavy mark.
    const weight = 1 + reload_ms / pellets / 400;
    this.#add(90, (pen) => placed(pen, muzzle, 0, 1, () => glow(pen, colour, 1.1)));
    for (let pellet = 0; pellet < pellets; pellet++) {
      const { to, hits } = trace(obstacles, at, turn + (pellet - (pellets - 1) / 2) * spread, range);
      const points = [muzzle.x, muzzle.y, to.x, to.y];
      this.#add(110 * weight, (pen, age) => {
        line(pen, `${colour}44`, 0.14 * weight * (1 - age), points);
        line(pen, colour, 0.04 * weight * (1 - age), points);
      });
      if (hits) this.burst(to, colour, 4, 0.8);
    }
  }

  /** Splinters that fly as far as `reach`. @param {Point} at @param {string} colour */
  burst(at, colour, count = 18, reach = 2.5) {
    const ways = Array.from({ length: count }, () =>
      along({ x: 0, y: 0 }, heading(Math.random() * TAU), reach * (0.3 + 0.7 * Math.random())),
    );
    this.#add(200 + 140 * reach, (pen, age) => {
      for (const way of ways) {
        const { x, y } = along(at, way, 1 - (1 - age) ** 3);
        disc(pen, colour, x, y, (0.05 + 0.04 * reach) * (1 - age));
      }
    });
  }

  /** @param {Point} at @param {string} colour @param {number} radius */
  blast(at, colour, radius) {
    this.burst(at, colour, 26, radius);
    this.#add(450, (pen, age) =>
      placed(pen, at, 0, radius * (1 - (1 - age) ** 3) + 0.1, () => {
        glow(pen, colour, 1.2);
        ring(pen, colour, 0.08 * (1 - age), 1);
      }),
    );
  }

  /** What a dash leaves behind. @param {Point} at @param {string} colour @param {number} radius */
  wake({ x, y }, colour, radius) {
    this.#add(260, (pen, age) => disc(pen, `${colour}55`, x, y, radius * (1 - age / 2)));
  }

  /** It rises and fades. @param {Point} at @param {string} text @param {string} colour */
  say(at, text, colour) {
    const x = at.x + Math.random() - 0.5;
    this.#add(800, (pen, age) => label(pen, { x, y: at.y - 1.9 - age }, text, colour, 0.7));
  }

  /** @param {number} ms @param {(pen: Pen, age: number) => void} draw */
  #add(ms, draw) {
    if (this.#live.push({ at: performance.now(), ms, draw }) > EFFECTS_MAX) this.#live.shift();
  }
}
