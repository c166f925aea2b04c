// Strokes that the map, the zone and the charts share.

import { TAU, disc as discAt, placed } from "../../pen.js";

/** @import { Point } from "../types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const INK = {
  space: "#070a14",
  own: "#ffb627",
  other: "#58abfa",
  alien: "#ff5d7a",
  good: "#7be07f",
  text: "#e9eef3",
  muted: "#9aa9b7",
};

/** The same number from 0 to 1 for the same seed. @param {number} seed */
export const scatter = (seed) => Math.abs(Math.sin(seed * 12.9898 + 1) * 43_758.5453) % 1;

/** @param {Pen} pen @param {Point} at @param {number} radius @param {string | CanvasGradient} colour */
export const disc = (pen, { x, y }, radius, colour) => discAt(pen, colour, x, y, radius);

/** @param {Pen} pen @param {Point} at @param {number} radius @param {string} colour @param {number[]} dashes */
export function ring(pen, { x, y }, radius, colour, width = 1.5, dashes = []) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {Pen} pen @param {Point} at @param {number} radius @param {string} colour As `#rrggbbaa`. */
export function glow(pen, at, radius, colour) {
  const gradient = pen.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
  gradient.addColorStop(0, colour);
  gradient.addColorStop(1, `${colour.slice(0, -2)}00`);
  disc(pen, at, radius, gradient);
}

/** @param {Pen} pen @param {Point[]} points @param {string} colour */
export function trace(pen, points, colour, width = 1) {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [colour, width, "round"];
  pen.stroke();
}

/** @param {Pen} pen @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} align */
export function caption(pen, text, x, y, colour = INK.muted, align = "center") {
  [pen.font, pen.textAlign, pen.textBaseline] = ['12px system-ui, "Liberation Sans", sans-serif', align, "middle"];
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** A ship, pointing along `angle`. @param {Pen} pen @param {Point} at @param {number} angle @param {number} size @param {string} colour */
export function dart(pen, at, angle, size, colour) {
  placed(pen, at, angle, size, () => {
    pen.fillStyle = colour;
    pen.fill(new Path2D("M1.2 0L0 .35L-.8 .85L-.5 0L-.8 -.85L0 -.35z"));
    disc(pen, { x: 0.2, y: 0 }, 0.16, INK.space);
  });
}
