import { h } from "../shell/dom.js";
import { DRIVE, FIRE } from "./bits.js";

/** In CSS pixels from where the thumb came down. */
const DEAD_ZONE = 12;
const STICK_REACH = 44;

/** A stick wherever the left thumb lands, and the right half of the screen as the trigger. */
export class Touch {
  #stick = h("div", { class: "stick" }, h("div", { class: "knob" }));
  #steerZone = h("div", { class: "touch-zone steer" }, this.#stick);
  trigger = h("div", { class: "trigger" }, "Fire");
  #fireZone = h("div", { class: "touch-zone fire" }, this.trigger);
  element = h("div", { class: "touch", "aria-hidden": "true" }, this.#steerZone, this.#fireZone);
  #steering = 0;
  #firing = 0;
  /** What was pressed since the last read, even if let go again. */
  #tapped = { steering: 0, firing: 0 };

  constructor() {
    let centre = { x: 0, y: 0 };
    follow(this.#steerZone, {
      down: ({ clientX, clientY }) => {
        const home = this.#stick.getBoundingClientRect();
        const [x, y] = [clientX - home.x - home.width / 2, clientY - home.y - home.height / 2];
        // A thumb on the stick pushes it from there; anywhere else, the stick comes to the thumb.
        const onStick = Math.hypot(x, y) < home.width / 2;
        centre = onStick ? { x: clientX - x, y: clientY - y } : { x: clientX, y: clientY };
        if (!onStick) this.#stick.style.translate = `${x}px ${y}px`;
      },
      move: ({ clientX, clientY }) => this.#push(clientX - centre.x, clientY - centre.y),
      up: () => {
        this.#stick.style.translate = "";
        this.#push(0, 0);
      },
    });
    follow(this.#fireZone, { down: () => (this.#firing = this.#tapped.firing = FIRE), up: () => (this.#firing = 0) });
  }

  /** One tick's controls. */
  read() {
    const controls = (this.#steering || this.#tapped.steering) | this.#firing | this.#tapped.firing;
    this.#tapped = { steering: 0, firing: 0 };
    return controls;
  }

  /** @param {number} x @param {number} y */
  #push(x, y) {
    const distance = Math.hypot(x, y);
    this.#steering = distance < DEAD_ZONE ? 0 : DRIVE | (Math.round(Math.atan2(x, -y) / (Math.PI / 4)) & 7);
    this.#tapped.steering = this.#steering || this.#tapped.steering;
    const share = Math.min(1, STICK_REACH / distance);
    this.#stick.style.setProperty("--push", `${x * share}px ${y * share}px`);
  }
}

/**
 * Follows one finger at a time, from where it comes down in a zone to wherever it lifts.
 * @param {HTMLElement} zone
 * @param {{ down: (event: PointerEvent) => void, move?: (event: PointerEvent) => void, up: () => void }} on
 */
function follow(zone, on) {
  /** @type {number | undefined} */
  let finger;
  zone.addEventListener("pointerdown", (event) => {
    if (finger !== undefined) return;
    finger = event.pointerId;
    zone.setPointerCapture(finger);
    zone.classList.add("held");
    on.down(event);
    on.move?.(event);
  });
  zone.addEventListener("pointermove", (event) => event.pointerId === finger && on.move?.(event));
  zone.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== finger) return;
    finger = undefined;
    zone.classList.remove("held");
    on.up();
  });
  zone.addEventListener("contextmenu", (event) => event.preventDefault());
}
