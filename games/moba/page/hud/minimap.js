import { fitCanvas, h } from "../../../shell/dom.js";
import { box, disc, line, penOf, placed } from "../../pen.js";
import { portrait } from "../art/heroes.js";
import { INK, OWN, SIDES, regular, shape } from "../art/ink.js";
import { Kind, isStructure } from "../rules.js";
import { groundPicture } from "../view/backdrop.js";
import { Fog } from "../view/fog.js";

/** @import { MobaGame } from "../game.js" */
/** @import { Figure, Scene } from "../scene.js" */

const REDRAW_MS = 66;
const FOG_PIXELS = 120;
/** Thinner than on the field, so that the ways through the jungle can be made out. */
const FOG_OPACITY = 0.7;

/** The whole map. A press or drag looks there; a right click, or a click with an order armed, sends the hero. */
export class Minimap {
  element = h("canvas", { class: "minimap", role: "img", "aria-label": "Minimap" });
  #pen = penOf(this.element);
  #fog = new Fog(FOG_PIXELS);
  /** @type {HTMLCanvasElement | undefined} */
  #ground;
  /** @type {Map<number, HTMLCanvasElement>} */
  #faces = new Map();
  #drawnAt = -Infinity;
  #game;
  #scene;

  /** @param {MobaGame} game @param {Scene} scene */
  constructor(game, scene) {
    this.#game = game;
    this.#scene = scene;
    const { element } = this;
    const { columns, rows, cell } = scene.match.briefing.map;
    element.style.setProperty("--aspect", `${columns / rows}`);
    const placeOf = (/** @type {PointerEvent} */ event) => {
      const units = (columns * cell) / element.clientWidth;
      return { x: event.offsetX * units, y: event.offsetY * units };
    };
    element.addEventListener("pointerdown", (event) => {
      const { pilot, camera } = game;
      if (pilot && (pilot.armed === "attack_move" || event.button === 2)) {
        pilot.walk(placeOf(event), event.button === 2 ? "move" : "attack_move");
        pilot.armed = undefined;
      } else {
        element.setPointerCapture(event.pointerId);
        camera.lookAt(placeOf(event));
      }
    });
    element.addEventListener("pointermove", (event) => {
      if (element.hasPointerCapture(event.pointerId)) game.camera.lookAt(placeOf(event));
    });
  }

  /** @param {number} now */
  draw(now) {
    if (now - this.#drawnAt < REDRAW_MS) return;
    this.#drawnAt = now;
    const [pen, { match, figures }, { width, height }] = [this.#pen, this.#scene, fitCanvas(this.element)];
    if (width === 0 || height === 0) return;
    const scale = width / (match.briefing.map.columns * match.briefing.map.cell);
    if (this.#ground?.width !== width) this.#ground = groundPicture(match, scale, 0, 0, width, height);
    pen.resetTransform();
    pen.drawImage(this.#ground, 0, 0);
    this.#fog.draw(this.#scene, { x: 0, y: 0, scale, width, height });
    pen.globalAlpha = FOG_OPACITY;
    if (match.team !== undefined) pen.drawImage(this.#fog.canvas, 0, 0, width, height);
    pen.globalAlpha = 1;

    const { me } = match;
    if (me && me.route.count > 0) {
      const points = [me.body.x, me.body.y, ...me.route.points.subarray(0, 2 * me.route.count)];
      line(
        pen,
        OWN,
        devicePixelRatio,
        points.map((value) => value * scale),
      );
    }
    const size = Math.max(0.72 * devicePixelRatio, Math.sqrt(width * height) / 190);
    const layer = (/** @type {Figure} */ { id, body }) => Number(body.kind === Kind.HERO) + Number(id === me?.id);
    for (const figure of [...figures.values()].sort((a, b) => layer(a) - layer(b))) {
      if (figure.body.hp > 0)
        placed(pen, { x: figure.x * scale, y: figure.y * scale }, 0, size, () => this.#mark(figure));
    }

    const { camera } = this.#game;
    const shrink = scale / camera.scale;
    [pen.strokeStyle, pen.lineWidth] = ["#fffc", devicePixelRatio];
    pen.strokeRect(-camera.x * shrink, -camera.y * shrink, camera.width * shrink, camera.height * shrink);
  }

  /** @param {Figure} figure */
  #mark({ id, body, side }) {
    const [pen, { match }, { main }] = [this.#pen, this.#scene, SIDES[side]];
    if (body.kind === Kind.HERO) {
      const face = this.#faces.get(id) ?? portrait(match.heroOf(id));
      this.#faces.set(id, face);
      disc(pen, id === match.room.seat ? OWN : main, 0, 0, 10);
      disc(pen, INK, 0, 0, 8);
      pen.drawImage(face, -8, -8, 16, 16);
    } else if (isStructure(body.kind)) {
      shape(pen, main, body.kind === Kind.BASE ? regular(6, 7.5) : regular(4, 5.5), 1.2);
    } else {
      const half = body.kind === Kind.BOSS ? 3.5 : 1.5;
      box(pen, main, -half, -half, 2 * half, 2 * half);
    }
  }
}
