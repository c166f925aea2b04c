import { FIRE } from "../../controls/bits.js";
import { isForGame } from "../../controls/keyboard.js";
import { Pad } from "../../controls/pad.js";
import { Timeline } from "../../net/timeline.js";
import { fill, h } from "../../shell/dom.js";
import { attempt } from "../../shell/widgets.js";
import { freshPen } from "../pen.js";
import { Facts, labelOf } from "./facts.js";
import { Pilot } from "./pilot.js";
import { drawShape, shapesOf } from "./shapes.js";

/** @import { Room } from "../../net/room.js" */
/** @import { Game } from "../index.js" */
/** @import { Extras } from "./mode.js" */
/** @import { Shape } from "./shapes.js" */

/** Beside the field and above it, in CSS pixels. */
const MARGIN = { x: 20, y: 64 };

/**
 * Any mode, as shapes and lines of text. The field is the briefing's `width` and `height`, grown to hold every shape.
 * Each of the briefing's `orders` gets a button.
 * @implements {Game}
 */
export class PlainGame {
  #extras;
  #canvas = h("canvas", { role: "img", "aria-label": "The field" });
  #facts = new Facts();
  #buttons = h("div", { class: "orders" });
  #pad;
  #wasFiring = false;
  /** @type {{ room: Room, timeline: Timeline, pilot: Pilot, orders: string[] } | undefined} */
  stay;
  #field = { left: 0, top: 0, right: 1, bottom: 1 };

  /** @param {Extras} extras @param {AbortSignal} signal */
  constructor(extras, signal) {
    this.#extras = extras;
    this.#pad = new Pad((now) => this.stay?.pilot.steer(now, () => this.#read(), this.stay.timeline.tick), signal);
    this.#pad.label = labelOf(extras.trigger ?? "act");
    const parts = [this.#canvas, this.#pad.element, ...this.#facts.elements, this.#buttons];
    this.element = h("div", { class: "plain" }, ...parts);
    addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /** @param {Room} room */
  enter(room) {
    const { width = 1, height = 1, orders: offered } = room.briefing ?? {};
    /** @type {string[]} */
    const orders = room.seat !== undefined && Array.isArray(offered) ? offered : [];
    this.stay = { room, timeline: new Timeline(room), pilot: new Pilot(room, this.#extras.predict), orders };
    this.#field = { left: 0, top: 0, right: width, bottom: height };
    this.#pad.enabled = room.seat !== undefined;
    this.element.dataset.mode = room.mode;
    /** @type {(order: string, at: number) => HTMLElement} */
    const button = (order, at) => {
      const key = at < 9 && h("kbd", { "aria-hidden": "true" }, `${at + 1}`);
      const onclick = () => this.#order(order);
      return h("button", { type: "button", class: "button", "data-rapid": true, onclick }, key, labelOf(order));
    };
    fill(this.#buttons, ...orders.map(button));
  }

  /** @param {number} now */
  draw(now) {
    if (!this.stay?.room.latest) return;
    const { room, timeline, pilot } = this.stay;
    timeline.advance(now);
    this.#facts.update(room, timeline.around(timeline.tick).to, this.#pad.showsScores);
    const shapes = shapesOf(room.layout, timeline);
    Object.assign(shapes.find(({ id }) => id === room.seat) ?? {}, pilot.place(now));
    shapes.sort((a, b) => (b.radius ?? 0) - (a.radius ?? 0));

    const pen = freshPen(this.#canvas);
    const scale = this.#drawField(pen, shapes);
    for (const shape of shapes) {
      const paint = this.#extras.paint?.[shape.kind];
      pen.save();
      if (paint) {
        pen.scale(scale, scale);
        paint(pen, { ...shape.row, x: shape.x, y: shape.y });
      } else drawShape(pen, shape, scale, shape.id === room.seat);
      pen.restore();
    }
  }

  /** Leaves the pen at the field's origin, and gives the pixels to a unit. @param {CanvasRenderingContext2D} pen @param {Shape[]} shapes */
  #drawField(pen, shapes) {
    const field = this.#field;
    for (const { x, y } of shapes) {
      [field.left, field.right] = [Math.min(field.left, x), Math.max(field.right, x)];
      [field.top, field.bottom] = [Math.min(field.top, y), Math.max(field.bottom, y)];
    }
    const { clientWidth, clientHeight } = this.#canvas;
    const [width, height] = [field.right - field.left, field.bottom - field.top];
    const scale = Math.min((clientWidth - 2 * MARGIN.x) / width, (clientHeight - 2 * MARGIN.y) / height);
    pen.translate((clientWidth - width * scale) / 2, (clientHeight - height * scale) / 2);
    pen.fillStyle = getComputedStyle(this.element).getPropertyValue("--field");
    pen.fillRect(0, 0, width * scale, height * scale);
    pen.translate(-field.left * scale, -field.top * scale);
    return scale;
  }

  #read() {
    const controls = this.#pad.read();
    const fires = (controls & FIRE) !== 0;
    if (fires && !this.#wasFiring) this.#order(this.#extras.trigger);
    this.#wasFiring = fires;
    return controls;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { code, repeat } = event;
    if (repeat || !isForGame(event)) return;
    if (code.startsWith("Digit")) this.#order(this.stay?.orders[Number(code.at(-1)) - 1]);
  }

  /** @param {string | undefined} command */
  #order(command) {
    const room = this.stay?.room;
    if (command && room) void attempt(() => room.request(command));
  }
}
