// Shorthands for the shapes that every game's art is made of.

import { fitCanvas } from "../shell/dom.js";

/** @typedef {CanvasRenderingContext2D} Pen */

export const TAU = Math.PI * 2;
export const FONT = `"Segoe UI", system-ui, -apple-system, Roboto, "Liberation Sans", sans-serif`;

/** Without `alpha` the canvas is opaque, which is quicker to show. @param {HTMLCanvasElement} canvas */
export const penOf = (canvas, alpha = false) => /** @type {Pen} */ (canvas.getContext("2d", { alpha }));

/** A cleared canvas's pen, in CSS pixels. @param {HTMLCanvasElement} canvas */
export function freshPen(canvas) {
  const pen = penOf(fitCanvas(canvas), true);
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** @type {(pen: Pen, colour: string, x: number, y: number, width: number, height: number, radius?: number) => void} */
export function box(pen, colour, x, y, width, height, radius = 0) {
  pen.fillStyle = colour;
  if (radius === 0) return pen.fillRect(x, y, width, height);
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  return pen.fill();
}

/** @type {(pen: Pen, colour: string | CanvasGradient, x: number, y: number, radius: number) => void} */
export function disc(pen, colour, x, y, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  pen.fill();
}

/** @type {(pen: Pen, colour: string, width: number, radius: number, from?: number, to?: number) => void} */
export function ring(pen, colour, width, radius, from = 0, to = TAU) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.beginPath();
  pen.arc(0, 0, radius, from, to);
  pen.stroke();
}

/** @param {Pen} pen @param {number[]} points x and y in turn. */
function trace(pen, points) {
  pen.beginPath();
  for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at], points[at + 1]);
}

/** @param {Pen} pen @param {string | CanvasGradient} colour @param {number[]} points */
export function polygon(pen, colour, points) {
  pen.fillStyle = colour;
  trace(pen, points);
  pen.fill();
}

/** @param {Pen} pen @param {string} colour @param {number} width @param {number[]} points */
export function line(pen, colour, width, points) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  trace(pen, points);
  pen.stroke();
}

/** A soft light. @param {Pen} pen @param {string} colour As `#rrggbb`. @param {number} radius */
export function glow(pen, colour, radius) {
  const light = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  light.addColorStop(0, `${colour}aa`);
  light.addColorStop(0.4, `${colour}38`);
  light.addColorStop(1, `${colour}00`);
  disc(pen, light, 0, 0, radius);
}

/**
 * Draws with the origin moved to a point, turned and scaled.
 * @param {Pen} pen @param {{ x: number, y: number }} at @param {number} angle @param {number} scale
 * @param {() => void} draw
 */
export function placed(pen, at, angle, scale, draw) {
  pen.save();
  pen.translate(at.x, at.y);
  pen.rotate(angle);
  pen.scale(scale, scale);
  draw();
  pen.restore();
}

/** The same numbers from 0 to 1 for the same seed, so that a cell looks alike each time. @param {number} seed */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return (state >>> 8) / 2 ** 24;
  };
}
