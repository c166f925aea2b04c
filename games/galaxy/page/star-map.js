import { everyFrame, h } from "../../shell/dom.js";
import { drawStars } from "./art/stars.js";

/** @import { Universe } from "./universe.js" */
/** @import { Point } from "./types.js" */

const [TAP_PIXELS, PICK_PIXELS, KEY_PIXELS] = [6, 28, 60];
/** How long a usual link is drawn, when the map goes to a star and when it is zoomed in all the way. */
const [LINK_PIXELS, LINK_PIXELS_MAX] = [130, 500];
/** While the view stays put, only hauls and colonies change. */
const REDRAW_MS = 500;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [1, 0], ArrowRight: [-1, 0] };
export const ZOOM_STEP = 1.5;

/** The chart on a canvas, to pan, zoom and choose stars on. */
export class StarMap {
  canvas = h("canvas", { role: "img", "aria-label": "The star map", tabindex: "0" });
  /** @type {import("./art/stars.js").Layer} */
  layer;
  #universe;
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  #draggedPixels = 0;
  #extent;
  #usualLink;

  /** @param {Universe} universe @param {AbortSignal} signal */
  constructor(universe, signal) {
    this.#universe = universe;
    const [{ canvas }, { stars }] = [this, universe.chart];
    this.#extent = stars.reduce((most, { x, y }) => Math.max(most, Math.abs(x), Math.abs(y)), 1);
    const lengths = stars.flatMap(({ x, y, links }) => links.map((it) => Math.hypot(stars[it].x - x, stars[it].y - y)));
    this.#usualLink = lengths.sort((a, b) => a - b)[lengths.length >> 1] ?? this.#extent;
    canvas.addEventListener("pointerdown", (event) => {
      if (this.#fingers.size === 0) this.#draggedPixels = 0;
      canvas.setPointerCapture(event.pointerId);
      this.#fingers.set(event.pointerId, this.#offset(event));
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", ({ pointerId }) => this.#fingers.delete(pointerId));
    canvas.addEventListener("click", (event) => this.#draggedPixels < TAP_PIXELS && this.#pick(this.#offset(event)));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(ZOOM_STEP ** (-event.deltaY / 200), this.#offset(event));
    });
    canvas.addEventListener("keydown", ({ key }) => {
      const [x, y] = ARROWS[key] ?? [0, 0];
      this.#pan(x * KEY_PIXELS, y * KEY_PIXELS);
      if (["+", "=", "-"].includes(key)) this.zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
    });

    let drawn = { key: "", layer: this.layer };
    everyFrame((now) => {
      if (universe.chart.stars !== stars) return;
      if (universe.camera.scale === 0) this.goTo(universe.star);
      const key = JSON.stringify([
        universe.camera,
        universe.star,
        canvas.clientWidth,
        canvas.clientHeight,
        Math.floor(now / REDRAW_MS),
      ]);
      if (key !== drawn.key || this.layer !== drawn.layer) drawStars(canvas, universe, this.layer);
      drawn = { key, layer: this.layer };
    }, signal);
  }

  /** The scale at which the whole galaxy fits. */
  get #scaleMin() {
    return Math.min(this.canvas.clientWidth, this.canvas.clientHeight) / (2.1 * this.#extent);
  }

  /** Looks closely at a star, or without one at the whole galaxy. @param {number | undefined} star */
  goTo(star) {
    const { x, y } = star === undefined ? { x: 0, y: 0 } : this.#universe.chart.stars[star];
    const scale = Math.max(this.#scaleMin, star === undefined ? 0 : LINK_PIXELS / this.#usualLink);
    Object.assign(this.#universe.camera, { x, y, scale });
  }

  /** @param {number} factor @param {Point} around In pixels from the middle. */
  zoom(factor, around = { x: 0, y: 0 }) {
    const { camera } = this.#universe;
    this.#pan(-around.x, -around.y, Infinity);
    camera.scale = Math.max(this.#scaleMin, Math.min(camera.scale * factor, LINK_PIXELS_MAX / this.#usualLink));
    this.#pan(around.x, around.y);
  }

  /** @param {number} x @param {number} y In pixels. */
  #pan(x, y, limit = this.#extent) {
    const { camera } = this.#universe;
    if (camera.scale === 0) return;
    const kept = (/** @type {number} */ at) => Math.max(-limit, Math.min(limit, at));
    [camera.x, camera.y] = [kept(camera.x - x / camera.scale), kept(camera.y - y / camera.scale)];
  }

  /** @param {MouseEvent} event */
  #offset({ offsetX, offsetY }) {
    return { x: offsetX - this.canvas.clientWidth / 2, y: offsetY - this.canvas.clientHeight / 2 };
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const [from, to] = [this.#fingers.get(event.pointerId), this.#offset(event)];
    if (!from) return;
    this.#fingers.set(event.pointerId, to);
    this.#draggedPixels += Math.hypot(to.x - from.x, to.y - from.y);
    const other = [...this.#fingers.values()].find((finger) => finger !== to);
    if (!other) return this.#pan(to.x - from.x, to.y - from.y);
    const [before, after] = [from, to].map(({ x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y)));
    this.zoom(after / before, other);
  }

  /** @param {Point} at */
  #pick(at) {
    const { camera, chart } = this.#universe;
    let least = PICK_PIXELS;
    chart.stars.forEach(({ x, y }, star) => {
      const pixels = Math.hypot((x - camera.x) * camera.scale - at.x, (y - camera.y) * camera.scale - at.y);
      if (pixels < least) [least, this.#universe.chosen] = [pixels, star];
    });
  }
}
