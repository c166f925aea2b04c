import { h } from "../../../shell/dom.js";
import { box, disc, penOf } from "../../pen.js";
import { picture } from "../art/ink.js";

/** @import { Scene } from "../scene.js" */

const FOG = "#04080f94";
/** The fog thickens from this share of a sight range to this. */
const [CLEAR, HIDDEN] = [0.92, 1.04];

const LIGHT = picture(128, 2, (pen) => {
  const fade = pen.createRadialGradient(0, 0, CLEAR / HIDDEN, 0, 0, 1);
  fade.addColorStop(0, "#000");
  fade.addColorStop(1, "#0000");
  disc(pen, fade, 0, 0, 1);
});

/** Shades what the viewer's team does not see, on a coarse canvas that is stretched over a finer picture. */
export class Fog {
  canvas = h("canvas", { class: "fog" });
  #pen = penOf(this.canvas, true);
  #pixels;

  /** @param {number} pixels Along its longer side. */
  constructor(pixels) {
    this.#pixels = pixels;
  }

  /** @param {Scene} scene @param {{ x: number, y: number, scale: number, width: number, height: number }} view Of the picture under it. */
  draw({ figures, match }, view) {
    const [pen, { canvas }] = [this.#pen, this];
    canvas.hidden = match.team === undefined || match.seesAll;
    const shrink = this.#pixels / Math.max(view.width, view.height);
    const [width, height] = [Math.ceil(view.width * shrink), Math.ceil(view.height * shrink)];
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    pen.setTransform(width / view.width, 0, 0, height / view.height, 0, 0);
    pen.globalCompositeOperation = "copy";
    box(pen, FOG, 0, 0, view.width, view.height);
    pen.globalCompositeOperation = "destination-out";
    pen.transform(view.scale, 0, 0, view.scale, view.x, view.y);
    for (const { x, y, body, ranges } of figures.values()) {
      const radius = ranges.sight_range * HIDDEN;
      if (body.team === match.team && body.hp > 0) pen.drawImage(LIGHT, x - radius, y - radius, 2 * radius, 2 * radius);
    }
  }
}
