import { Pad } from "../../controls/pad.js";
import { Metronome } from "../../net/metronome.js";
import { Timeline } from "../../net/timeline.js";
import { fitCanvas, h, setText } from "../../shell/dom.js";
import { factsOf, shapesOf } from "./shapes.js";

/** @import { Room } from "../../net/room.js" */
/** @import { Game } from "../index.js" */
/** @import { Shape } from "./shapes.js" */

const COLOURS = ["#ffb627", "#3d9bf5", "#7be07f", "#e879f9", "#ff5d4f", "#5eead4"];
/** In CSS pixels. */
const MARGIN = 72;
const RADIUS = 10;

/**
 * Any mode, as shapes and lines of text. The field is the briefing's `width` and `height`, grown to hold every shape.
 * @implements {Game}
 */
export class PlainGame {
  #canvas = h("canvas", { role: "img", "aria-label": "The field" });
  #facts = h("pre", { class: "panel" });
  #pad;
  /** @type {{ room: Room, timeline: Timeline, metronome: Metronome } | undefined} */
  #stay;
  #field = { left: 0, top: 0, right: 1, bottom: 1 };

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#pad = new Pad((now) => this.#steer(now), signal);
    this.element = h("div", { class: "plain" }, this.#canvas, this.#pad.element, this.#facts);
  }

  /** @param {Room} room */
  enter(room) {
    this.#stay = { room, timeline: new Timeline(room), metronome: new Metronome(room.tickMs) };
    this.#field = { left: 0, top: 0, right: room.briefing?.width ?? 1, bottom: room.briefing?.height ?? 1 };
    this.#pad.enabled = room.seat !== undefined;
  }

  /** @param {number} now */
  draw(now) {
    if (!this.#stay?.room.latest) return;
    const { room, timeline } = this.#stay;
    timeline.advance(now);
    setText(this.#facts, factsOf(room.layout, timeline.around(timeline.tick).to, this.#pad.showsScores).join("\n"));
    const shapes = shapesOf(room.layout, timeline).sort((a, b) => (b.radius ?? 0) - (a.radius ?? 0));
    const field = this.#field;
    for (const { x, y } of shapes) {
      [field.left, field.right] = [Math.min(field.left, x), Math.max(field.right, x)];
      [field.top, field.bottom] = [Math.min(field.top, y), Math.max(field.bottom, y)];
    }

    const pen = /** @type {CanvasRenderingContext2D} */ (fitCanvas(this.#canvas).getContext("2d"));
    const { clientWidth, clientHeight } = this.#canvas;
    const [width, height] = [field.right - field.left, field.bottom - field.top];
    const scale = Math.min((clientWidth - MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate((clientWidth - width * scale) / 2, (clientHeight - height * scale) / 2);
    pen.fillStyle = "#1a232c";
    pen.fillRect(0, 0, width * scale, height * scale);
    pen.translate(-field.left * scale, -field.top * scale);
    for (const shape of shapes) drawShape(pen, shape, scale, shape.id === room.seat);
  }

  /** @param {number} now */
  #steer(now) {
    if (!this.#stay) return;
    const { room, timeline, metronome } = this.#stay;
    const inputs = room.takesInput ? metronome.take(now) : 0;
    for (let count = 0; count < inputs; count++) room.addInput(this.#pad.read(), Math.round(timeline.tick));
    if (inputs > 0) room.flush();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Shape} shape @param {number} scale @param {boolean} own */
function drawShape(pen, shape, scale, own) {
  const [x, y, radius] = [shape.x * scale, shape.y * scale, shape.radius ? Math.abs(shape.radius) * scale : RADIUS];
  const colour = COLOURS[Math.abs(shape.colour) % COLOURS.length];
  // A radius is a true distance, so it is always drawn round.
  const sides = shape.radius ? 0 : shape.sides;
  pen.beginPath();
  if (sides === 0) pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < sides; corner++) {
    const angle = (2 * Math.PI * corner) / sides;
    pen.lineTo(x + Math.sin(angle) * radius, y - Math.cos(angle) * radius);
  }
  pen.closePath();
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [`${colour}66`, own ? "#ffffff" : colour, own ? 4 : 2];
  pen.fill();
  pen.stroke();
  [pen.fillStyle, pen.font, pen.textAlign] = ["#e9eef3", "12px system-ui, sans-serif", "center"];
  pen.fillText(shape.name ?? "", x, y - radius - 7);
}
