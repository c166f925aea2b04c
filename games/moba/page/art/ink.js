// The colours and the outlined style that all of this game's art shares.

import { h } from "../../../shell/dom.js";
import { FONT, penOf } from "../../pen.js";

/** @import { Pen } from "../../pen.js" */

export const INK = "#0b1118";
export const GOLD = "#ffd35c";
export const OWN = "#6fe87c";

/** The viewer's team, the other team and the jungle. */
export const SIDES = [
  { name: "Blue", light: "#c4e8ff", main: "#45aaff", dark: "#1f5fae" },
  { name: "Red", light: "#ffd0c4", main: "#ff5d52", dark: "#a52a30" },
  { name: "Jungle", light: "#f1e6a8", main: "#c9b04a", dark: "#6f6425" },
];

/** Fills an SVG path and outlines it. @type {(pen: Pen, colour: string, path: string, outline?: number) => void} */
export function shape(pen, colour, path, outline = 3) {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
  if (outline > 0) stroke(pen, INK, outline, path);
}

/** @type {(pen: Pen, colour: string, width: number, path: string) => void} */
export function stroke(pen, colour, width, path) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = pen.lineJoin = "round";
  pen.stroke(new Path2D(path));
}

/** An outlined line. @type {(pen: Pen, colour: string, width: number, path: string) => void} */
export function limb(pen, colour, width, path) {
  stroke(pen, INK, width + 5, path);
  stroke(pen, colour, width, path);
}

/** An ellipse, as an SVG path. @type {(x: number, y: number, across: number, down?: number) => string} */
export const oval = (x, y, across, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0z`;

/** A rectangle with round corners, as an SVG path. @type {(...sizes: number[]) => string} */
export function slab(x, y, width, height, round) {
  const corner = (/** @type {number} */ right, /** @type {number} */ down) =>
    `a${round} ${round} 0 0 1 ${right * round} ${down * round}`;
  const [across, tall] = [width - 2 * round, height - 2 * round];
  const right = `h${across}${corner(1, 1)}v${tall}${corner(-1, 1)}`;
  return `M${x + round} ${y}${right}h${-across}${corner(-1, -1)}v${-tall}${corner(1, -1)}z`;
}

/** A regular polygon with a corner at the top, as an SVG path. @type {(corners: number, radius: number) => string} */
export function regular(corners, radius) {
  const angles = Array.from({ length: corners }, (_, at) => (2 * Math.PI * at) / corners);
  return `M${angles.map((angle) => `${radius * Math.sin(angle)} ${-radius * Math.cos(angle)}`).join("L")}z`;
}

/** Bold, centred text. @type {(pen: Pen, colour: string, size: number, text: string, x: number, y: number, outline?: number) => void} */
export function label(pen, colour, size, text, x, y, outline = 0) {
  pen.font = `800 ${size}px ${FONT}`;
  [pen.textAlign, pen.textBaseline, pen.lineJoin] = ["center", "middle", "round"];
  [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = [INK, colour, outline];
  if (outline > 0) pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * A square picture with the origin in its middle.
 * @param {number} pixels Its side. @param {number} units The same, as `draw` measures. @param {(pen: Pen) => void} draw
 */
export function picture(pixels, units, draw) {
  const canvas = h("canvas", { width: `${Math.ceil(pixels)}`, height: `${Math.ceil(pixels)}`, "aria-hidden": "true" });
  const pen = penOf(canvas, true);
  pen.setTransform(pixels / units, 0, 0, pixels / units, canvas.width / 2, canvas.height / 2);
  draw(pen);
  return canvas;
}
