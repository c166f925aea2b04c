import { calm, fitCanvas, h } from "../../shell/dom.js";
import { FONT, box, disc, penOf, placed, polygon } from "../pen.js";
import { clamp } from "../plane.js";
import { Field, drawWaves } from "./art/field.js";
import { MUZZLE, drawMissile, drawOwnMark, drawShield, drawTank } from "./art/tank.js";
import { Camera } from "./camera.js";
import { angleOf } from "./figure.js";
import { artScale } from "./rules.js";
import { TEAMS } from "./teams.js";

/** @import { Box } from "./camera.js" */
/** @import { Figure } from "./figure.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {Pick<Scene, "terrain" | "figures" | "flights" | "effects" | "own">} Picture */

const BACKGROUND = "#0b1015";
const NAME_WIDTH_MAX = 150;

/** Draws a battle on a canvas that has a pixel for each of the screen's. */
export class Renderer {
  canvas = h("canvas", { class: "field", role: "img", "aria-label": "The battlefield" });
  camera = new Camera();
  #pen = penOf(this.canvas);
  #field = new Field();
  #drawnAt = 0;

  /**
   * @param {Picture} picture
   * @param {DOMRect} clear The part of the window in which the field should lie.
   * @param {number} scaleMin
   * @param {number} now
   */
  draw(picture, clear, scaleMin, now) {
    const [pen, { canvas, camera }, { terrain, effects, own }, dpr] = [this.#pen, this, picture, devicePixelRatio];
    const { width, height } = fitCanvas(canvas);
    const view = { left: clear.x * dpr, top: clear.y * dpr, width: clear.width * dpr, height: clear.height * dpr };
    camera.aim(terrain, view, scaleMin, own, (now - this.#drawnAt) / 1000);
    this.#drawnAt = now;
    const shake = calm.matches ? 0 : effects.shake ** 2 * 7 * dpr;
    camera.x += Math.round(Math.sin(effects.seconds * 83) * shake);
    camera.y += Math.round(Math.cos(effects.seconds * 71) * shake);

    this.#field.update(terrain, camera.cellPixels);
    const field = this.#field.canvas;
    pen.resetTransform();
    box(pen, BACKGROUND, 0, 0, width, height);
    pen.strokeStyle = "#34414d";
    pen.lineWidth = 6 * dpr;
    pen.lineJoin = "round";
    pen.strokeRect(camera.x, camera.y, field.width, field.height);
    pen.drawImage(field, camera.x, camera.y);

    pen.setTransform(camera.scale, 0, 0, camera.scale, camera.x, camera.y);
    this.#drawBattle(picture);
    pen.resetTransform();
    const tankPixels = 32 * artScale(terrain.rules) * camera.scale;
    for (const figure of picture.figures.values()) if (figure !== own) this.#drawLabel(figure, false, tankPixels, view);
    if (own) this.#drawLabel(own, true, tankPixels, view);
  }

  /** @param {Picture} picture */
  #drawBattle({ terrain, figures, flights, effects, own }) {
    const [pen, scale] = [this.#pen, artScale(terrain.rules)];
    drawWaves(pen, terrain, effects.seconds);
    effects.draw(pen, "ground");
    if (own) placed(pen, own, 0, scale, () => drawOwnMark(pen, own));
    for (const flight of flights.values()) {
      const pastMuzzle = (flight.units * (flight.launch.dir % 2 ? Math.SQRT2 : 1)) / scale - MUZZLE;
      if (flight.spent || pastMuzzle <= 0) continue;
      placed(pen, flight.position, angleOf(flight.launch.dir), scale, () => drawMissile(pen, flight.team, pastMuzzle));
    }
    for (const figure of [...figures.values()].sort((a, b) => Number(a === own) - Number(b === own))) {
      placed(pen, figure, 0, scale, () => {
        pen.globalAlpha = figure.crew.away ? 0.5 : 1;
        drawTank(pen, figure);
        if (figure.shield > 0) drawShield(pen, figure, effects.seconds);
      });
    }
    effects.draw(pen, "air");
  }

  /**
   * A tank's name and health, at one size whatever the zoom; or, for one off the screen, a mark at the edge.
   * @param {Figure} figure @param {boolean} own @param {number} tankPixels @param {Box} view
   */
  #drawLabel(figure, own, tankPixels, view) {
    const [pen, dpr, team] = [this.#pen, devicePixelRatio, TEAMS[figure.team]];
    const { name, bot, away } = figure.crew;
    if (!name) return;
    const at = this.camera.toScreen(figure);
    /** @type {(value: number, low: number, span: number) => number} */
    const within = (value, low, span) => clamp(value, low, low + span);
    if (at.x !== within(at.x, 0, this.canvas.width) || at.y !== within(at.y, 0, this.canvas.height)) {
      const edge = { x: within(at.x, view.left, view.width), y: within(at.y, view.top, view.height) };
      placed(pen, edge, Math.atan2(at.y - edge.y, at.x - edge.x), dpr, () => {
        disc(pen, "#0b1015bb", 0, 0, 7.5);
        if (team.round) disc(pen, team.main, 0, 0, 4.5);
        else polygon(pen, team.main, [6, 0, -3.5, 5, -3.5, -5]);
      });
      return;
    }
    const size = tankPixels / dpr;
    placed(pen, { x: at.x, y: at.y - tankPixels * 0.84 }, 0, dpr, () => {
      const width = Math.max(24, size);
      box(pen, "#05080bcc", -width / 2 - 1, -5, width + 2, 6, 2);
      box(pen, figure.health <= 0.4 ? "#ff5d4f" : "#7be07f", -width / 2, -4, width * figure.health, 4, 1.5);
      const text = away ? `${name} (away)` : name;
      pen.font = `${bot ? 500 : 700} ${size < 28 ? 10 : 12}px ${FONT}`;
      pen.textAlign = "center";
      pen.strokeStyle = "#05080bcc";
      pen.lineWidth = 3;
      pen.fillStyle = own ? "#ffffff" : team.light;
      const half = Math.min(NAME_WIDTH_MAX, pen.measureText(text).width) / 2 + 2;
      const nudge = within(at.x / dpr, half, this.canvas.width / dpr - 2 * half) - at.x / dpr;
      pen.strokeText(text, nudge, -9, NAME_WIDTH_MAX);
      pen.fillText(text, nudge, -9, NAME_WIDTH_MAX);
    });
  }
}
