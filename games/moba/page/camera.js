import { between, clamp, distance } from "../plane.js";

/** @import { MapInfo } from "./schema.js" */
/** @import { Point } from "./types.js" */

/** Every screen shows about the same area: a square with this side, in map units. */
const VIEW_UNITS = 1800;
/** Lanes run across, and an upright phone must still show who can shoot at the hero. */
const WIDTH_UNITS_MIN = 1500;
const ZOOMS = [0.55, 0.7, 0.85, 1, 1.2, 1.45];
const FOLLOW_S = 0.07;
/** From further away the camera cuts instead of gliding. */
const CUT_UNITS = 2500;
/** The HUD covers the bottom of the screen, so the point looked at is drawn this far down it. */
const CENTRE_SHARE = 0.46;
/** The point looked at stays this share of the screen inside the map. */
const EDGE_SHARE = 0.27;

/** Which part of the map is on the screen. */
export class Camera {
  /** The point looked at. @type {Point | undefined} */
  centre;
  /** Whether it stays with a hero. */
  following = true;
  /** Device pixels to a map unit. */
  scale = 1;
  /** Where the map's corner is, in whole device pixels. */
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  #zoom = ZOOMS.indexOf(1);

  /**
   * @param {MapInfo} map
   * @param {{ width: number, height: number }} screen In device pixels.
   * @param {Point | undefined} hero What to follow.
   * @param {number} seconds Since the last call.
   */
  aim(map, { width, height }, hero, seconds) {
    const size = { x: map.columns * map.cell, y: map.rows * map.cell };
    let centre = this.centre ?? hero ?? { x: size.x / 2, y: size.y / 2 };
    if (hero && this.following) {
      centre = between(centre, hero, distance(centre, hero) > CUT_UNITS ? 1 : 1 - Math.exp(-seconds / FOLLOW_S));
    }
    [this.width, this.height] = [width, height];
    this.scale = Math.min(Math.sqrt(width * height) / VIEW_UNITS, width / WIDTH_UNITS_MIN) * ZOOMS[this.#zoom];
    /** @type {(at: number, length: number, pixels: number) => number} */
    const within = (at, length, pixels) => {
      const margin = Math.min(length / 2, (pixels * EDGE_SHARE) / this.scale);
      return clamp(at, margin, length - margin);
    };
    this.centre = { x: within(centre.x, size.x, width), y: within(centre.y, size.y, height) };
    this.x = Math.round(width / 2 - this.centre.x * this.scale);
    this.y = Math.round(height * CENTRE_SHARE - this.centre.y * this.scale);
  }

  /** @param {Point} at */
  lookAt(at) {
    [this.centre, this.following] = [at, false];
  }

  /** In CSS pixels. @param {number} right @param {number} down */
  pan(right, down) {
    const units = devicePixelRatio / this.scale;
    if (this.centre) this.lookAt({ x: this.centre.x + right * units, y: this.centre.y + down * units });
  }

  /** @param {number} steps */
  zoom(steps) {
    this.#zoom = clamp(this.#zoom + steps, 0, ZOOMS.length - 1);
  }

  /** @param {Point} at @returns {Point} In device pixels. */
  toScreen(at) {
    return { x: this.x + at.x * this.scale, y: this.y + at.y * this.scale };
  }

  /** @param {Point} at In CSS pixels. @returns {Point} */
  toMap(at) {
    return { x: (at.x * devicePixelRatio - this.x) / this.scale, y: (at.y * devicePixelRatio - this.y) / this.scale };
  }

  /** Whether any of a circle can be on the screen. @param {Point} at @param {number} radius */
  shows(at, radius) {
    const [{ x, y }, margin] = [this.toScreen(at), radius * this.scale];
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }
}
