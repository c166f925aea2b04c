import { fitCanvas, h } from "../../../shell/dom.js";
import { penOf } from "../../pen.js";
import { Backdrop } from "./backdrop.js";
import { drawBars } from "./bars.js";
import { Figures } from "./figures.js";
import { Fog } from "./fog.js";
import { drawMarks } from "./marks.js";
import { drawSpell, drawStrike, isOnGround } from "./spells.js";

/** @import { Camera } from "../camera.js" */
/** @import { Match } from "../match.js" */
/** @import { Pilot } from "../pilot.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Point } from "../types.js" */

const FOG_PIXELS = 200;
/** A unit's drawing, bar and name stay within this many of its radii, and a spell's trail within this many units. */
const FIGURE_RADII = 5;
const TRAIL_UNITS = 250;

/** Draws the field. */
export class Renderer {
  #canvas = h("canvas");
  #fog = new Fog(FOG_PIXELS);
  element = h("div", { class: "field" }, this.#canvas, this.#fog.canvas);
  #pen = penOf(this.#canvas);
  /** @type {{ match: Match, scale: number, backdrop: Backdrop, figures: Figures } | undefined} */
  #cache;

  /** The screen's size in device pixels. */
  fit() {
    return fitCanvas(this.#canvas);
  }

  /** @param {Scene} scene @param {Camera} camera @param {Pilot | undefined} pilot @param {Point | undefined} cursor @param {number} now */
  draw(scene, camera, pilot, cursor, now) {
    const [pen, { match, frame }, { scale }] = [this.#pen, scene, camera];
    if (!frame || scale === 0) return;
    if (this.#cache?.match !== match || this.#cache.scale !== scale) {
      this.#cache = { match, scale, backdrop: new Backdrop(match), figures: new Figures(scale) };
    }
    const spells = [...scene.spells.values()].filter((magic) => camera.shows(magic, magic.row.radius + TRAIL_UNITS));
    const figures = [...scene.figures.values()].filter((figure) => camera.shows(figure, figure.radius * FIGURE_RADII));
    figures.sort((a, b) => Math.sign(a.body.hp) - Math.sign(b.body.hp) || a.y - b.y);

    pen.resetTransform();
    this.#cache.backdrop.draw(pen, camera);
    pen.setTransform(scale, 0, 0, scale, camera.x, camera.y);
    pen.lineCap = "round";
    for (const magic of spells) if (isOnGround(magic)) drawSpell(pen, scene, magic);
    if (pilot) drawMarks(pen, scene, pilot, cursor, now);
    for (const figure of figures) this.#cache.figures.draw(pen, scene, figure);
    for (const figure of scene.figures.values()) drawStrike(pen, scene, figure);
    for (const magic of spells) if (!isOnGround(magic)) drawSpell(pen, scene, magic);
    drawBars(pen, scene, frame, camera, figures);
    this.#fog.draw(scene, camera);

    const isAiming = pilot?.armed !== undefined || (cursor && pilot?.targetAt(cursor));
    this.element.classList.toggle("aiming", Boolean(isAiming));
    this.element.classList.toggle("dead", match.me?.body.hp === 0);
  }
}
