// How things look. The pen is in metres, and at the thing's own place unless it is the map.

import { TAU, box, disc, glow, line, polygon, ring } from "/games/pen.js";
import { along, resized } from "./geometry.js";
import { FULL_HP, ITEM_COLOURS, MEDKIT } from "./types.js";

/** @import { Pen } from "/games/pen.js" */
/** @import { Point } from "/games/plane.js" */
/** @import { Field, Wall } from "./schema.js" */

export const NIGHT = "#070a10";
const TILE = 2;
/** The length and the width of each weapon's barrel, in radii. */
const BARRELS = [
  [1.5, 0.36],
  [1.8, 0.46],
  [1.45, 0.72],
  [2.3, 0.26],
];

/** @param {Pen} pen @param {Field["map"]} map */
export function drawFloor(pen, { width, height, spawns }) {
  const [left, top] = [-width / 2, -height / 2];
  box(pen, "#1d2a3d", left, top, width, height);
  for (let x = left; x < -left; x += TILE) box(pen, "#27384f", x, top, 0.05, height);
  for (let y = top; y < -top; y += TILE) box(pen, "#27384f", left, y, width, 0.05);
  ring(pen, "#4fb3ff30", 0.2, 3.6);
  disc(pen, "#4fb3ff10", 0, 0, 3.2);
  for (const [x, y] of spawns) for (const radius of [1.1, 0.8]) disc(pen, "#5eead414", x, y, radius);
}

/** As if the eye were a lamp. @param {Pen} pen @param {Wall[]} walls @param {Point} eye */
export function drawShadows(pen, walls, eye) {
  const far = (/** @type {Point} */ at) => along(at, resized(along(at, eye, -1), 200), 1);
  pen.fillStyle = "#070a1073";
  pen.beginPath();
  for (const { x, y, width, height } of walls) {
    const corners = [-1, 1, 1, -1].map((side, at) => ({
      x: x + (side * width) / 2,
      y: y + (at < 2 ? -height : height) / 2,
    }));
    corners.forEach((from, at) => {
      const to = corners[(at + 1) % 4];
      if ((to.x - from.x) * (eye.y - from.y) < (to.y - from.y) * (eye.x - from.x)) return;
      pen.moveTo(from.x, from.y);
      for (const corner of [to, far(to), far(from)]) pen.lineTo(corner.x, corner.y);
    });
  }
  pen.fill();
}

/** In layers, so that walls which touch look like one. @param {Pen} pen @param {Wall[]} walls */
export function drawWalls(pen, walls) {
  for (const [colour, out] of Object.entries({ "#4fb3ff1c": 0.2, "#62b6f5": 0, "#0f1826": -0.08, "#1a2940": -0.28 })) {
    for (const { x, y, width, height } of walls) {
      box(pen, colour, x - width / 2 - out, y - height / 2 - out, width + 2 * out, height + 2 * out);
    }
  }
}

/** Darkens what lies beyond sight. @param {Pen} pen @param {number} sight */
export function drawFog(pen, sight) {
  const fog = pen.createRadialGradient(0, 0, 0.55 * sight, 0, 0, sight);
  fog.addColorStop(0, `${NIGHT}00`);
  fog.addColorStop(1, `${NIGHT}b8`);
  disc(pen, fog, 0, 0, 6 * sight);
}

/** Of radius 1, like the two below. @param {Pen} pen */
export function drawCrate(pen) {
  box(pen, "#d9a05b", -1, -1, 2, 2, 0.14);
  box(pen, "#8a5a2b", -0.76, -0.76, 1.52, 1.52);
  line(pen, "#d9a05b", 0.24, [-0.8, -0.8, 0.8, 0.8]);
  line(pen, "#c48a48", 0.24, [-0.8, 0.8, 0.8, -0.8]);
}

/** @param {Pen} pen */
export function drawBarrel(pen) {
  disc(pen, "#7c1d16", 0, 0, 1);
  disc(pen, "#e0432f", 0, 0, 0.84);
  disc(pen, "#ffd166", 0, 0, 0.6);
  for (const third of [0, 1, 2]) ring(pen, "#2a1208", 0.4, 0.34, (third * TAU) / 3, ((third + 0.5) * TAU) / 3);
}

/** It faces right. @param {Pen} pen @param {string} colour @param {number} weapon */
export function drawFighter(pen, colour, weapon) {
  const [length, width] = BARRELS[weapon];
  glow(pen, colour, 2.3);
  box(pen, NIGHT, 0, -width / 2 - 0.08, length + 0.08, width + 0.16, 0.1);
  box(pen, weapon ? ITEM_COLOURS[weapon] : "#dfe7ee", 0, -width / 2, length, width, 0.06);
  disc(pen, NIGHT, 0, 0, 1.08);
  disc(pen, colour, 0, 0, 0.96);
  disc(pen, "#ffffff38", -0.15, 0, 0.6);
  ring(pen, "#101826", 0.34, 0.56, -0.9, 0.9);
}

/** A bar above a fighter. @param {Pen} pen @param {number} hp */
export function drawHealth(pen, hp) {
  const colour = hp > FULL_HP / 2 ? "#7be07f" : hp > FULL_HP / 4 ? "#ffd166" : "#ff6b5e";
  box(pen, "#070a10cc", -1.25, -2.05, 2.5, 0.4, 0.2);
  box(pen, colour, -1.17, -1.97, (2.34 * hp) / FULL_HP, 0.24, 0.12);
}

/** @param {Pen} pen @param {number} item */
export function drawLoot(pen, item) {
  const colour = ITEM_COLOURS[item];
  glow(pen, colour, 2);
  polygon(pen, colour, [0, -1.1, 1.1, 0, 0, 1.1, -1.1, 0]);
  polygon(pen, "#101826", [0, -0.9, 0.9, 0, 0, 0.9, -0.9, 0]);
  if (item === MEDKIT) {
    box(pen, colour, -0.45, -0.14, 0.9, 0.28);
    box(pen, colour, -0.14, -0.45, 0.28, 0.9);
  } else for (const x of [-0.4, -0.1, 0.2]) box(pen, colour, x, -0.32, 0.2, 0.64, 0.1);
}
