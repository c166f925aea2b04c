import { freshPen } from "../../pen.js";
import { FULL } from "../universe.js";
import { INK, caption, dart, disc, glow, ring, scatter, trace } from "./ink.js";

/** @import { Universe } from "../universe.js" */
/** @import { ChartStar } from "../schema.js" */
/** @import { Point } from "../types.js" */
/** @typedef {((star: ChartStar) => number) | undefined} Layer A value up to `FULL` for each star, or none for starlight. */

const STARLIGHT = ["#cfe0ff", "#9dc0ff", "#fff3d6", "#ffd9b0"];
/** From a layer's least to its most, as in the legend. */
const RAMP = ["#39406e", "#3f6fb0", "#2fb0b0", "#7be07f", "#fff06a"];
/** With more stars than this in view, the detail would only be clutter. */
const [NAMED_MAX, LINKED_MAX] = [70, 2500];
const [MARGIN_PIXELS, LETTER_PIXELS, LINE_PIXELS] = [30, 7, 14];

/** The chart, with colonies, hauls and the ship on it. @param {HTMLCanvasElement} canvas @param {Universe} universe @param {Layer} layer */
export function drawStars(canvas, universe, layer) {
  const [pen, { stars }, { camera, me }] = [freshPen(canvas), universe.chart, universe];
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const place = (/** @type {Point} */ { x, y }) => ({
    x: width / 2 + (x - camera.x) * camera.scale,
    y: height / 2 + (y - camera.y) * camera.scale,
  });
  const places = stars.map(place);
  const isSeen = (/** @type {Point} */ { x, y }) =>
    Math.abs(x - width / 2) < width / 2 + MARGIN_PIXELS && Math.abs(y - height / 2) < height / 2 + MARGIN_PIXELS;
  const seen = [...places.keys()].filter((star) => isSeen(places[star]));
  const isClose = seen.length <= NAMED_MAX;

  if (seen.length <= LINKED_MAX) {
    pen.beginPath();
    for (const star of seen) {
      for (const other of stars[star].links.filter((it) => it > star || !isSeen(places[it]))) {
        pen.moveTo(places[star].x, places[star].y);
        pen.lineTo(places[other].x, places[other].y);
      }
    }
    pen.strokeStyle = "#7d96e038";
    pen.stroke();
  }
  const chosen = universe.star;
  if (chosen !== undefined) {
    for (const other of stars[chosen].links) trace(pen, [places[chosen], places[other]], "#ffffff80", 1.5);
    ring(pen, places[chosen], 15, INK.text, 1.5, [5, 4]);
  }
  const size = Math.min(4, Math.max(1, 45 / Math.sqrt(seen.length)));
  for (const star of seen) {
    const share = layer ? Math.min(0.999, layer(stars[star]) / FULL) : scatter(star);
    const palette = layer ? RAMP : STARLIGHT;
    const colour = palette[Math.floor(share * palette.length)];
    if (isClose) glow(pen, places[star], 16, `${colour}55`);
    disc(pen, places[star], size * (0.7 + share * (layer ? 1 : 0.4)), colour);
  }
  const label = labeller(pen);
  const settlements = [...universe.rows("settlement").values()];
  const ownFirst = settlements.sort((a, b) => Number(b.owner === me) - Number(a.owner === me));
  for (const { star, owner, raided } of ownFirst) {
    const [at, colour] = [places[star], owner === me ? INK.own : INK.other];
    if (!at || !isSeen(at)) continue;
    if (raided) glow(pen, at, 28, `${INK.alien}cc`);
    ring(pen, at, owner === me ? 8 : 2 * size, colour, owner === me || isClose ? 2 : 1.2);
    if (isClose || owner === me) label(universe.traderName(owner), at.x, at.y - 23, colour);
  }
  if (isClose) for (const star of seen) label(stars[star].name, places[star].x, places[star].y + 23, INK.muted);
  for (const { from, to, left_tick, arrives_tick } of universe.rows("haul").values()) {
    const [start, end] = [places[from], places[to]];
    const share = Math.min(1, (universe.tick - left_tick) / (arrives_tick - left_tick));
    trace(pen, [start, end], `${INK.good}88`);
    disc(pen, { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share }, 4, INK.good);
  }
  const berth = places[universe.ship?.star ?? -1];
  if (berth) dart(pen, { x: berth.x + 24, y: berth.y - 4 }, -0.8, 8, INK.own);
}

/** Writes captions, leaving out those that would run into an earlier one. @param {CanvasRenderingContext2D} pen */
function labeller(pen) {
  /** @type {(Point & { half: number })[]} */
  const written = [];
  /** @type {(text: string, x: number, y: number, colour: string) => void} */
  const label = (text, x, y, colour) => {
    const half = (text.length * LETTER_PIXELS) / 2;
    if (written.some((it) => Math.abs(it.x - x) < it.half + half && Math.abs(it.y - y) < LINE_PIXELS)) return;
    written.push({ x, y, half });
    caption(pen, text, x, y, colour);
  };
  return label;
}
