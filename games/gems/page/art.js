// Gems and lines. Everything is drawn on a cell of size 1 around the origin.

import { h } from "../../shell/dom.js";
import { TAU, box, disc, penOf } from "../pen.js";
import { Special } from "./battle.js";

/** @import { Pen } from "../pen.js" */
/** @import { Colour } from "./schema.js" */
/** @typedef {[x: number, y: number]} Point */

const SPRITE_PIXELS = 160;
/** The flat top of a gem, beside its outline. */
const TABLE_SHARE = 0.56;
const LIGHT_ANGLE = -0.34 * TAU;

/** @type {(corners: number, radius: number) => Point[]} */
const polygon = (corners, radius) =>
  Array.from({ length: corners }, (_, at) => [
    radius * Math.cos((at * TAU) / corners),
    radius * Math.sin((at * TAU) / corners),
  ]);
/** The right half from top to bottom, then its mirror image. @type {(...half: Point[]) => Point[]} */
const mirrored = (...half) => [
  ...half,
  ...half.toReversed().flatMap(([x, y]) => (x ? [/** @type {Point} */ ([-x, y])] : [])),
];

/** Outlines run clockwise. @type {Record<Colour, { hue: number, saturation: number, lightness: number, outline: Point[] }>} */
// prettier-ignore
const CUTS = {
  red: { hue: 353, saturation: 88, lightness: 55, outline: mirrored([0, -0.22], [0.13, -0.36], [0.3, -0.35], [0.42, -0.2], [0.39, 0.02], [0, 0.41]) },
  yellow: { hue: 45, saturation: 100, lightness: 54, outline: mirrored([0.05, -0.4], [0.43, 0.26], [0.37, 0.35]) },
  green: { hue: 145, saturation: 72, lightness: 42, outline: mirrored([0.26, -0.35], [0.35, -0.26], [0.35, 0.26], [0.26, 0.35]) },
  blue: { hue: 207, saturation: 95, lightness: 54, outline: polygon(14, 0.39) },
  purple: { hue: 279, saturation: 80, lightness: 62, outline: mirrored([0, -0.45], [0.35, 0], [0, 0.45]) },
  orange: { hue: 22, saturation: 100, lightness: 54, outline: polygon(6, 0.42) },
  white: { hue: 210, saturation: 18, lightness: 76, outline: mirrored([0.15, -0.4], [0.15, -0.15], [0.4, -0.15], [0.4, 0.15], [0.15, 0.15], [0.15, 0.4]) },
};

/** @param {Colour} colour @param {number} [lighter] In percentage points. @param {number} [opacity] */
export function tint(colour, lighter = 0, opacity = 1) {
  const { hue, saturation, lightness } = CUTS[colour];
  return `hsl(${hue} ${saturation}% ${lightness + lighter}% / ${opacity})`;
}

/** A new picture of a gem, which can also be put on the page. @param {Colour} colour @param {number} [special] */
export function gemPicture(colour, special = Special.PLAIN) {
  const canvas = h("canvas", { class: "gem", width: `${SPRITE_PIXELS}`, height: `${SPRITE_PIXELS}` });
  const pen = penOf(canvas, true);
  pen.setTransform(SPRITE_PIXELS, 0, 0, SPRITE_PIXELS, SPRITE_PIXELS / 2, SPRITE_PIXELS / 2);
  pen.lineJoin = pen.lineCap = "round";
  drawCut(pen, colour, special !== Special.PLAIN);
  if (special === Special.BOMB) drawBomb(pen);
  if (special === Special.STAR) drawStar(pen);
  return canvas;
}

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/** @param {Pen} pen @param {Colour} colour @param {number} special @param {Point} centre @param {number} size */
export function drawGem(pen, colour, special, [x, y], size) {
  const sprite = sprites.get(colour + special) ?? gemPicture(colour, special);
  sprites.set(colour + special, sprite);
  pen.drawImage(sprite, x - size / 2, y - size / 2, size, size);
}

/** @param {Pen} pen @param {Colour} colour @param {Point[]} points */
export function drawLine(pen, colour, points) {
  pen.lineJoin = pen.lineCap = "round";
  follow(pen, points);
  stroke(pen, tint(colour, 14, 0.55), 0.24);
  stroke(pen, "#fff", 0.085);
  for (const point of points) disc(pen, "#fff", ...point, 0.085);
}

/** @param {Pen} pen @param {string} style @param {Point} centre @param {number} width @param {number} height @param {number} radius */
export function plate(pen, style, [x, y], width, height, radius) {
  box(pen, style, x - width / 2, y - height / 2, width, height, radius);
}

/** @param {Pen} pen @param {Colour} colour @param {boolean} glows */
function drawCut(pen, colour, glows) {
  const { outline } = CUTS[colour];
  const middle = outline.reduce((sum, [, y]) => sum + y, 0) / outline.length;
  const table = outline.map(([x, y]) => /** @type {Point} */ ([x * TABLE_SHARE, middle + (y - middle) * TABLE_SHARE]));
  follow(pen, outline).closePath();
  pen.save();
  [pen.shadowColor, pen.shadowBlur, pen.shadowOffsetY] = glows ? ["#fff", 12, 0] : ["#000a", 5, 4];
  stroke(pen, glows ? "#fff" : tint(colour, -34), 0.05);
  pen.restore();
  fill(pen, tint(colour));
  outline.forEach(([x, y], at) => {
    const next = (at + 1) % outline.length;
    const facing = Math.atan2(x - outline[next][0], outline[next][1] - y);
    follow(pen, [[x, y], outline[next], table[next], table[at]]);
    fill(pen, tint(colour, 21 * Math.cos(facing - LIGHT_ANGLE) - 1));
  });
  const shine = pen.createLinearGradient(-0.2, -0.25, 0.2, 0.25);
  shine.addColorStop(0, tint(colour, 17));
  shine.addColorStop(1, tint(colour, -3));
  follow(pen, table).closePath();
  fill(pen, shine);
  stroke(pen, tint(colour, 30, 0.6), 0.012);
}

/** @param {Pen} pen */
function drawBomb(pen) {
  follow(pen, [
    [0.05, -0.05],
    [0.17, -0.18],
  ]);
  stroke(pen, "#fff", 0.11);
  disc(pen, "#fff", 0, 0.04, 0.205);
  follow(pen, [
    [0.05, -0.05],
    [0.17, -0.18],
  ]);
  stroke(pen, "#161225", 0.06);
  disc(pen, "#161225", 0, 0.04, 0.18);
  disc(pen, "#ffffff80", -0.06, -0.02, 0.04);
  disc(pen, "#ff8a1e", 0.21, -0.23, 0.07);
  disc(pen, "#fff6c0", 0.21, -0.23, 0.04);
}

/** Its rays point along the row and the column that it takes. @param {Pen} pen */
function drawStar(pen) {
  follow(pen, mirrored([0, -0.47], [0.08, -0.08], [0.47, 0], [0.08, 0.08], [0, 0.47])).closePath();
  stroke(pen, "#161225", 0.04);
  fill(pen, "#fff");
}

/** @param {Pen} pen @param {Point[]} points */
function follow(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  return pen;
}

/** @param {Pen} pen @param {string | CanvasGradient} style */
function fill(pen, style) {
  pen.fillStyle = style;
  pen.fill();
}

/** @param {Pen} pen @param {string} style @param {number} width */
function stroke(pen, style, width) {
  [pen.strokeStyle, pen.lineWidth] = [style, width];
  pen.stroke();
}
