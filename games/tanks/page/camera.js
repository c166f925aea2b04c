/** @import { Point, Terrain } from "./rules.js" */
/** @typedef {{ left: number, top: number, width: number, height: number }} Box */

/** In CSS pixels. Rather than draw a player's tank smaller than this, the camera shows part of the field. */
const TANK_SIZE_MIN = 21;
const PAN_S = 0.12;

/** Which part of the field is on the screen: all of it if that is legible, or else the part around a point. */
export class Camera {
  /** The side of a cell, in whole device pixels. */
  cellPixels = 1;
  /** Device pixels to a field unit. */
  scale = 1;
  /** Where the field's corner is, in whole device pixels. */
  x = 0;
  y = 0;
  /** @type {Point | undefined} */
  #focus;

  /**
   * @param {Terrain} terrain
   * @param {Box} view The part of the screen that nothing covers, in device pixels.
   * @param {number} scaleMin
   * @param {Point | undefined} target What to follow. Without it the camera stays where it is.
   * @param {number} seconds Since the last call.
   */
  aim(terrain, view, scaleMin, target, seconds) {
    const { cell } = terrain.arena;
    const whole = Math.min(view.width / terrain.width, view.height / terrain.height);
    this.cellPixels = Math.max(1, Math.floor(Math.max(whole, scaleMin) * cell));
    this.scale = this.cellPixels / cell;
    if (target) {
      const [from, share] = [this.#focus ?? target, 1 - Math.exp(-seconds / PAN_S)];
      this.#focus = { x: from.x + (target.x - from.x) * share, y: from.y + (target.y - from.y) * share };
    }
    const focus = this.#focus ?? { x: terrain.width / 2, y: terrain.height / 2 };
    this.x = Math.round(view.left + offset(view.width, terrain.width * this.scale, focus.x * this.scale));
    this.y = Math.round(view.top + offset(view.height, terrain.height * this.scale, focus.y * this.scale));
  }

  /** @param {Point} at @returns {Point} */
  toScreen(at) {
    return { x: this.x + at.x * this.scale, y: this.y + at.y * this.scale };
  }
}

/** The least scale at which a player can play. @param {number} tankSize In field units. */
export const playableScale = (tankSize) => (TANK_SIZE_MIN * devicePixelRatio) / tankSize;

/** On one axis: centres a field that fits, and otherwise keeps the view within it. @type {(...sizes: number[]) => number} */
function offset(view, field, focus) {
  return field <= view ? (view - field) / 2 : Math.min(0, Math.max(view - field, view / 2 - focus));
}
