import { h } from "../../../shell/dom.js";
import { penOf } from "../../pen.js";
import { paintGround } from "../art/ground.js";

/** @import { Pen } from "../../pen.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Match } from "../match.js" */

const TILE_PIXELS = 256;
/** How many screens' worth of tiles are kept. */
const SCREENS_KEPT = 3;

/**
 * A rectangle of the map, as an opaque picture.
 * @param {Match} match @param {number} scale Pixels to a map unit.
 * @param {number} x @param {number} y @param {number} width @param {number} height In pixels.
 */
export function groundPicture(match, scale, x, y, width, height) {
  const [layers, opaque] = [0, 1].map(() => h("canvas", { width: `${width}`, height: `${height}` }));
  const pen = penOf(layers, true);
  const { map, rules } = match.briefing;
  const board = { map, fountainRadius: rules.fountain_radius, sides: [match.sideOf(0), match.sideOf(1)] };
  pen.setTransform(scale, 0, 0, scale, -x, -y);
  paintGround(pen, board, {
    left: x / scale,
    top: y / scale,
    right: (x + width) / scale,
    bottom: (y + height) / scale,
  });
  penOf(opaque).drawImage(layers, 0, 0);
  return opaque;
}

/** The map at one scale, painted a tile at a time as the camera reaches it. A whole map would take a phone's memory. */
export class Backdrop {
  /** The one used longest ago comes first. @type {Map<string, HTMLCanvasElement>} */
  #tiles = new Map();
  #match;

  /** @param {Match} match */
  constructor(match) {
    this.#match = match;
  }

  /** @param {Pen} pen In device pixels. @param {Camera} camera */
  draw(pen, camera) {
    const first = (/** @type {number} */ corner) => Math.floor(-corner / TILE_PIXELS) * TILE_PIXELS;
    let shown = 0;
    for (let y = first(camera.y); y + camera.y < camera.height; y += TILE_PIXELS) {
      for (let x = first(camera.x); x + camera.x < camera.width; x += TILE_PIXELS) {
        const key = `${x} ${y}`;
        const tile = this.#tiles.get(key) ?? groundPicture(this.#match, camera.scale, x, y, TILE_PIXELS, TILE_PIXELS);
        this.#tiles.delete(key);
        this.#tiles.set(key, tile);
        pen.drawImage(tile, x + camera.x, y + camera.y);
        shown++;
      }
    }
    for (const key of this.#tiles.keys()) {
      if (this.#tiles.size <= shown * SCREENS_KEPT) break;
      this.#tiles.delete(key);
    }
  }
}
