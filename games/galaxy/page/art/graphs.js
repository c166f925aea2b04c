import { freshPen } from "../../pen.js";
import { count, duration } from "../words.js";
import { INK, caption, disc, trace } from "./ink.js";

/** @import { Gear } from "../schema.js" */
/** @import { History } from "../types.js" */

const MARGIN = { left: 44, right: 12, top: 10, bottom: 22 };
const VOLUME_PIXELS = 30;

/** Prices as a line over bars of the units traded. @param {HTMLCanvasElement} canvas @param {History} history @param {number} tick @param {number} tickRate */
export function drawPrices(canvas, history, tick, tickRate) {
  const pen = freshPen(canvas);
  const [left, right, floor] = [MARGIN.left, canvas.clientWidth - MARGIN.right, canvas.clientHeight - MARGIN.bottom];
  if (history.length === 0)
    return caption(pen, "Nobody has traded this here yet.", canvas.clientWidth / 2, floor / 2 + 10);
  const prices = history.map(([, price]) => price);
  const [least, most] = [Math.min(...prices), Math.max(...prices)];
  const step = Math.ceil((most - least + 2) / 2);
  const [low, first, busiest] = [least - 1, history[0][0], Math.max(...history.map(([, , units]) => units))];
  const xOf = (/** @type {number} */ at) => left + 8 + ((right - left - 8) * (at - first)) / Math.max(1, tick - first);
  const bottom = floor - VOLUME_PIXELS - 6;
  const yOf = (/** @type {number} */ price) => bottom - ((bottom - MARGIN.top) * (price - low)) / (2 * step);
  for (const price of [low, low + step, low + 2 * step]) {
    trace(
      pen,
      [left, right].map((x) => ({ x, y: yOf(price) })),
      "#ffffff1c",
    );
    caption(pen, count(price), left - 8, yOf(price), INK.muted, "right");
  }
  const points = history.map(([at, price]) => ({ x: xOf(at), y: yOf(price) }));
  trace(pen, [...points, { x: right, y: points[points.length - 1].y }], INK.own, 2);
  for (const point of points) disc(pen, point, 3, INK.own);
  pen.fillStyle = `${INK.other}99`;
  for (const [at, , units] of history) pen.fillRect(xOf(at) - 4, floor, 8, (-VOLUME_PIXELS * units) / busiest);
  caption(pen, "Units", left - 8, floor - 8, INK.other, "right");
  caption(pen, `${duration((tick - first) / tickRate)} ago`, left, floor + 13, INK.muted, "left");
  caption(pen, "now", right, floor + 13, INK.muted, "right");
}

const CURVE = { degrees: 400, percent: 150 };

/** Gear's power by temperature, with a dot where it is now. @param {HTMLCanvasElement} canvas @param {Gear} gear @param {number} degrees @param {number} percent */
export function drawCurve(canvas, { curve }, degrees, percent) {
  const pen = freshPen(canvas);
  const place = (/** @type {number[]} */ [heat, power]) => ({
    x: 4 + (canvas.clientWidth - 8) * Math.min(1, heat / CURVE.degrees),
    y: 3 + (canvas.clientHeight - 6) * Math.max(0, 1 - power / CURVE.percent),
  });
  trace(pen, [[0, curve[0][1]], ...curve, [Infinity, curve[curve.length - 1][1]]].map(place), INK.muted, 1.5);
  disc(pen, place([degrees, percent]), 3.5, INK.own);
}
