// Keys and a mouse, or a stick under each thumb.

import { FIRE, stepOf } from "/controls/bits.js";
import { Keyboard, isForGame } from "/controls/keyboard.js";
import { bearing } from "/games/plane.js";
import { h } from "/shell/dom.js";
import { along, capped } from "./geometry.js";

/** @import { Point } from "/games/plane.js" */
/** @import { Pad } from "./schema.js" */

/** In CSS pixels from where the thumb came down. */
const STICK_REACH = 44;
/** The share of that at which the right thumb fires. Short of it, it only aims. */
const TRIGGER = 0.6;
const WEAPONS = 4;

class Stick {
  /** Up to 1 long. */
  way = { x: 0, y: 0 };
  #base = h("div", { class: "stick" }, h("div", { class: "knob" }));
  /** @type {(Point & { id: number }) | undefined} */
  #thumb;

  /** @param {string} side */
  constructor(side) {
    const zone = (this.element = h("div", { class: `touch-zone ${side}` }, this.#base));
    zone.addEventListener("pointerdown", ({ pointerId, clientX: x, clientY: y }) => {
      if (this.#thumb) return;
      const home = this.#base.getBoundingClientRect();
      this.#thumb = { id: pointerId, x, y };
      this.#base.style.translate = `${x - home.x - home.width / 2}px ${y - home.y - home.height / 2}px`;
      zone.setPointerCapture(pointerId);
    });
    zone.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
      if (pointerId === this.#thumb?.id) this.#push(capped(along({ x, y }, this.#thumb, -1), STICK_REACH));
    });
    zone.addEventListener("lostpointercapture", ({ pointerId }) => {
      if (pointerId !== this.#thumb?.id) return;
      [this.#thumb, this.#base.style.translate] = [undefined, ""];
      this.#push({ x: 0, y: 0 });
    });
  }

  /** @param {Point} push */
  #push({ x, y }) {
    this.way = { x: x / STICK_REACH, y: y / STICK_REACH };
    this.#base.style.setProperty("--push", `${x}px ${y}px`);
  }
}

export class Controls {
  /** The weapon that the player wants. Without ammunition for it, the fighter uses the first. */
  weapon = 0;
  keyboard;
  #left = new Stick("move");
  #right = new Stick("aim");
  element = h("div", { class: "touch", "aria-hidden": "true" }, this.#left.element, this.#right.element);
  #aim = 0;
  #mouseFires = false;
  /** What was pressed since the last read, even if let go again. */
  #tapped = { fire: false, dash: false, heal: false };

  /** @param {HTMLElement} canvas The fighter is in its middle. @param {AbortSignal} signal */
  constructor(canvas, signal) {
    this.keyboard = new Keyboard(signal);
    const point = (/** @type {MouseEvent} */ { clientX: x, clientY: y }) =>
      (this.#aim = bearing({ x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 }, { x, y }));
    canvas.addEventListener("mousedown", (event) => {
      point(event);
      if (event.button === 0) this.#mouseFires = this.#tapped.fire = true;
      if (event.button === 2) this.tap("dash");
    });
    canvas.addEventListener("contextmenu", (event) => (event.preventDefault(), event.stopPropagation()));
    addEventListener("pointermove", (event) => event.pointerType === "mouse" && point(event), { signal });
    addEventListener("mouseup", ({ button }) => (this.#mouseFires &&= button !== 0), { signal });
    addEventListener("blur", () => (this.#mouseFires = false), { signal });
    addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /** In radians. */
  get aim() {
    const { x, y } = this.#right.way;
    if (Math.hypot(x, y) > 0.2) this.#aim = Math.atan2(y, x);
    return this.#aim;
  }

  /** @param {"dash" | "heal"} action */
  tap(action) {
    this.#tapped[action] = true;
  }

  /** One tick's controls. @returns {Pad} */
  read() {
    const [keys, { fire, dash, heal }] = [this.keyboard.read(), this.#tapped];
    const [x, y] = stepOf(keys);
    this.#tapped = { fire: false, dash: false, heal: false };
    return {
      stick: x || y ? capped({ x, y }, 1) : this.#left.way,
      aim: this.aim,
      weapon: this.weapon,
      fire: fire || this.#mouseFires || Math.hypot(this.#right.way.x, this.#right.way.y) > TRIGGER,
      // The space bar.
      dash: dash || (keys & FIRE) !== 0,
      heal,
    };
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { code, repeat } = event;
    if (repeat || !isForGame(event)) return;
    const number = Number(code.replace("Digit", ""));
    if (number >= 1 && number <= WEAPONS) this.weapon = number - 1;
    if (code === "KeyE") this.tap("heal");
  }
}
