// Minions, monsters and structures. Each stands on the origin, faces right and has a radius of 30.

import { glow, placed } from "../../pen.js";
import { Kind } from "../rules.js";
import { INK, label, limb, oval, shape, slab, stroke } from "./ink.js";

/** @import { Pen } from "../../pen.js" */
/** @typedef {{ light: string, main: string, dark: string }} Colours */

export const ART_RADIUS = 30;
/** No drawing reaches further from the origin. */
export const ART_REACH = 96;

const STONE = { light: "#8b9aab", main: "#5c6b7d", dark: "#364252" };

/** How far above its place a unit's drawing ends, in radii. @param {number} kind */
export const heightOf = (kind) => [2.6, 2, 2.4, 1.8, 1.5, 2.1, 2.3, 2.55, 2.8, 1.9][kind];

/** @type {(pen: Pen, colours: Colours) => void} */
function melee(pen, { light, main, dark }) {
  shape(pen, dark, oval(-11, 8, 9, 6) + oval(11, 8, 9, 6));
  limb(pen, "#e8eef4", 5, "M24-10L40-44");
  shape(pen, main, slab(-23, -46, 46, 52, 14));
  shape(pen, INK, slab(-10, -35, 29, 15, 6), 0);
  shape(pen, light, oval(0, -27.5, 3.5) + oval(11, -27.5, 3.5), 0);
  shape(pen, dark, "M-31-20h24v14q-2 12-12 15q-10-3-12-15z");
}

/** @type {(pen: Pen, colours: Colours) => void} */
function ranged(pen, { light, main, dark }) {
  limb(pen, "#8a6f4d", 3, "M29 8V-38");
  shape(pen, light, oval(29, -44, 8));
  shape(pen, main, "M-4-62Q20-40 24 8Q0 16-26 8Q-22-30-4-62z");
  shape(pen, dark, "M-24-4Q0 3 22-4L23 7Q0 14-25 7z", 0);
  shape(pen, INK, oval(2, -23, 13, 10), 0);
  shape(pen, light, oval(-2, -23, 3.2) + oval(8, -23, 3.2), 0);
}

/** @type {(pen: Pen, colours: Colours) => void} */
function siege(pen, { light, main, dark }) {
  limb(pen, STONE.light, 11, "M4-28L35-39");
  shape(pen, main, "M-27-4V-24Q-25-42-4-42Q18-42 22-18L28-4z");
  shape(pen, dark, slab(-32, -10, 64, 22, 11));
  shape(pen, light, oval(-20, 1, 5) + oval(0, 1, 5) + oval(20, 1, 5), 2);
  label(pen, "#fff", 20, "{ }", -4, -25);
}

/** @type {(pen: Pen) => void} */
function bug(pen) {
  limb(pen, "#5d5424", 2, "M-16-2l-9 12M0 0v12M13-2l9 12M27-24q4-14 14-13M22-26q-2-13 5-17");
  shape(pen, "#5d5424", oval(23, -14, 13));
  shape(pen, "#c9b04a", "M-31-2C-34-44 22-46 19-2Q-6 6-31-2z");
  shape(pen, "#5d5424", oval(-17, -12, 4.5) + oval(-6, -24, 4.5) + oval(5, -10, 4.5), 0);
  shape(pen, "#ff7059", oval(28, -16, 4), 0);
}

/** An old terminal on legs. @type {(pen: Pen) => void} */
function boss(pen) {
  limb(pen, "#4a4438", 3, "M-20-8l-14 4-3 14M20-8l14 4 3 14M-10-4l-6 17M10-4l6 17");
  shape(pen, "#b9ae8e", slab(-29, -56, 58, 54, 6), 2);
  shape(pen, "#0d2415", slab(-23, -50, 46, 34, 6), 2);
  shape(pen, "#6dff8a", "M-17-43l13 6-11 4zM17-43l-13 6 11 4z", 0);
  stroke(pen, "#6dff8a", 2, "M-13-22l5-5 4 5 4-5 4 5 4-5 5 5");
  stroke(pen, "#6d654f", 2, "M-21-9h16M12-9h9");
}

/** @type {(pen: Pen, colours: Colours, tier: number) => void} */
function tower(pen, { light, main, dark }, tier) {
  const top = -36 - 7 * tier;
  shape(pen, STONE.dark, oval(0, 4, 30, 20), 1.5);
  shape(pen, dark, oval(0, 0, 26, 17), 1.5);
  shape(pen, STONE.main, `M-17 2L-11 ${top}H11L17 2Q0 14-17 2z`, 1.5);
  shape(pen, STONE.light, `M-16 2L-10 ${top}H-3L-5 7z`, 0);
  for (let band = 0; band <= tier; band++) {
    const half = 14 - 1.3 * band;
    stroke(pen, main, 3, `M${-half} ${-9 - 10 * band}q${half} 7 ${2 * half} 0`);
  }
  shape(pen, STONE.dark, oval(0, top, 16, 7), 1.5);
  placed(pen, { x: 0, y: top - 13 }, 0, 1, () => {
    glow(pen, main, 26);
    shape(pen, main, "M0-15L10-1L0 12L-10-1z", 1.5);
    shape(pen, light, "M0-13L-8-1L0 3z", 0);
  });
}

/** A processor with its core afloat. @type {(pen: Pen, colours: Colours) => void} */
function base(pen, { light, main, dark }) {
  for (const at of [-18, -9, 0, 9, 18]) stroke(pen, "#d7b45a", 3, `M${at}-22V27M-34 ${at * 0.75}H34`);
  shape(pen, STONE.dark, slab(-29, -14, 58, 37, 4), 1);
  shape(pen, STONE.main, slab(-29, -20, 58, 37, 4), 1);
  shape(pen, dark, slab(-20, -14, 40, 25, 3), 1);
  placed(pen, { x: 0, y: -25 }, 0, 1, () => {
    glow(pen, main, 40);
    shape(pen, main, "M0-25L19-14V10L0 21L-19 10V-14z", 1);
    shape(pen, light, "M0-24L18-14L0-4L-18-14z", 0);
    shape(pen, dark, "M0-4L18-14V9.5L0 20z", 0);
  });
}

/** What is left of a structure. @param {Pen} pen */
export function drawRuin(pen) {
  shape(pen, "#26303c", oval(0, 3, 29, 19), 1);
  shape(pen, STONE.main, "M-16 4L-14-14L-6-7L1-17L7-6L14-10L16 4Q0 13-16 4z", 1);
  shape(pen, STONE.light, "M-26 8l6-6 6 7-5 4zM15 11l7-7 5 5-4 6zM-4 15l5-4 4 6z", 1);
}

/** @param {Pen} pen @param {number} kind Any but a hero. @param {Colours} colours */
export function drawUnit(pen, kind, colours) {
  if (kind === Kind.BASE) base(pen, colours);
  else if (kind >= Kind.OUTER_TOWER) tower(pen, colours, kind - Kind.OUTER_TOWER);
  else [melee, ranged, siege, bug, boss][kind - Kind.MELEE](pen, colours);
}
