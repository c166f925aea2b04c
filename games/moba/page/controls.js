import { isForGame } from "../../controls/keyboard.js";
import { distance } from "../plane.js";
import { READ_MS } from "./hud/parts.js";
import { Kind, SKILL_KEYS } from "./rules.js";

/** @import { MobaGame } from "./game.js" */
/** @import { Point } from "./types.js" */

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_PIXELS_PER_S = 1100;
const EDGE_PIXELS = 12;
/** A press on the ground that lasts longer keeps the hero walking to the pointer, with an order this often. */
const HOLD_MS = 250;
const STEER_MS = 140;
/** A pointer that has moved less has not been dragged. */
const DRAG_PIXELS = 10;
/** A pull this long on a skill's button aims at its whole range. */
const PULL_PIXELS = 70;
/** A press this soon after a click on a button, and at its place, is the second half of a double click. */
const DOUBLE_MS = 400;
const WHEEL_STEP_MS = 120;
const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];

/** @param {MouseEvent} event @returns {Point} */
const placeOf = (event) => ({ x: event.clientX, y: event.clientY });

/** The mouse, keys and fingers. */
export class Controls {
  /** Whether the camera goes back to the hero with each order. */
  locked = true;
  #game;
  /** In CSS pixels. @type {Point | undefined} */
  #pointer;
  /** A press on the field. @type {{ id: number, does: "steer" | "aim" | "pan", from: Point, nextAt: number } | undefined} */
  #press;
  /** A drag from a skill's button. @type {{ slot: number, pull: Point } | undefined} */
  #pull;
  /** @type {Set<string>} */
  #held = new Set();
  #zoomedAt = 0;
  /** The last click on a button, which may have gone since and left the field under the pointer. @type {MouseEvent | undefined} */
  #click;

  /** @param {MobaGame} game @param {HTMLElement} field @param {AbortSignal} signal */
  constructor(game, field, signal) {
    this.#game = game;
    addEventListener("keydown", (event) => this.#keyDown(event), { signal });
    addEventListener("keyup", (event) => this.#keyUp(event), { signal });
    addEventListener("blur", () => this.#letGo(), { signal });
    addEventListener("pointermove", (event) => this.#move(event), { signal });
    document.documentElement.addEventListener("mouseleave", () => (this.#pointer = undefined), { signal });
    /** @param {MouseEvent} event */
    const noteClick = (event) =>
      event.target instanceof Element && event.target.closest("button") && (this.#click = event);
    addEventListener("click", noteClick, { signal, capture: true });
    field.addEventListener("pointerdown", (event) => {
      if (this.#isSecondHalf(event)) return;
      field.setPointerCapture(event.pointerId);
      this.#down(event);
    });
    field.addEventListener("pointerup", (event) => this.#up(event));
    field.addEventListener("pointercancel", () => this.#letGo());
    field.addEventListener("wheel", (event) => this.#wheel(event), { passive: true });
  }

  get showsScores() {
    return this.#held.has("Tab");
  }

  get isPulling() {
    return this.#pull !== undefined;
  }

  /** The place on the map that the player points at. */
  get cursor() {
    const { camera, pilot } = this.#game;
    if (this.#pull) return pilot?.pulledTo(this.#pull.slot, this.#pull.pull);
    return this.#pointer && camera.toMap(this.#pointer);
  }

  /** @param {number} now @param {number} seconds Since the last call. */
  update(now, seconds) {
    const { camera, pilot } = this.#game;
    const pushes = [...this.#held].map((code) => ARROWS[code]);
    if (!this.locked && this.#pointer) {
      /** @type {(at: number, size: number) => number} */
      const edge = (at, size) => Number(at > size - EDGE_PIXELS) - Number(at < EDGE_PIXELS);
      pushes.push([edge(this.#pointer.x, innerWidth), edge(this.#pointer.y, innerHeight)]);
    }
    for (const [right, down] of pushes.filter((push) => push !== undefined)) {
      if (right || down) camera.pan(right * PAN_PIXELS_PER_S * seconds, down * PAN_PIXELS_PER_S * seconds);
    }
    if (this.#press?.does === "steer" && now >= this.#press.nextAt && this.#pointer && pilot?.figure?.body.hp) {
      this.#press.nextAt = now + STEER_MS;
      pilot.steer(camera.toMap(this.#pointer));
    }
  }

  /**
   * Lets a button cast a skill: a tap arms or casts it, and a drag aims it until it is let go. A finger that rests on it
   * only reads it, so a finger casts nothing before it lifts.
   * @param {HTMLElement} button @param {number} slot
   */
  bindSkill(button, slot) {
    /** @type {Point | undefined} */
    let from;
    let [pressedAt, castsOnLift] = [0, false];
    button.addEventListener("pointerdown", (event) => {
      const { pilot } = this.#game;
      if (event.button !== LEFT || !pilot) return;
      button.setPointerCapture(event.pointerId);
      [from, pressedAt, castsOnLift] = [placeOf(event), event.timeStamp, false];
      if (pilot.armed === slot) pilot.armed = undefined;
      else if (event.pointerType === "mouse") pilot.ready(slot);
      else castsOnLift = !pilot.arm(slot);
    });
    button.addEventListener("pointermove", (event) => {
      if (!from || event.pointerType === "mouse" || this.#game.pilot?.armed !== slot) return;
      const at = placeOf(event);
      const pull = { x: (at.x - from.x) / PULL_PIXELS, y: (at.y - from.y) / PULL_PIXELS };
      this.#pull = distance(from, at) > 2 * DRAG_PIXELS ? { slot, pull } : undefined;
    });
    button.addEventListener("pointerup", (event) => {
      const [{ cursor }, { pilot }] = [this, this.#game];
      if (!from || !pilot) return;
      const isMouse = event.pointerType === "mouse";
      const aimed = isMouse ? document.elementFromPoint(event.clientX, event.clientY)?.matches(".field") : this.#pull;
      const hasRead = !isMouse && event.timeStamp - pressedAt >= READ_MS;
      if (pilot.armed !== slot) {
        if (castsOnLift && !hasRead) pilot.ready(slot);
      } else if (aimed && cursor) pilot.point(cursor);
      else if (hasRead) pilot.armed = undefined;
    });
    button.addEventListener("lostpointercapture", () => (from = this.#pull = undefined));
  }

  /** @param {PointerEvent} event */
  #isSecondHalf(event) {
    const click = this.#click;
    if (!click || event.button !== LEFT || event.timeStamp - click.timeStamp > DOUBLE_MS) return false;
    return distance(placeOf(click), placeOf(event)) < 2 * DRAG_PIXELS;
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const { pilot, camera } = this.#game;
    const from = (this.#pointer = placeOf(event));
    const press = { id: event.pointerId, from, nextAt: performance.now() + HOLD_MS };
    if (!pilot || event.button === MIDDLE) this.#press = { ...press, does: "pan" };
    else if (pilot.armed !== undefined && event.button === RIGHT) pilot.armed = undefined;
    else if (pilot.armed !== undefined && !this.#pull) this.#press = { ...press, does: "aim" };
    else if (pilot.figure?.body.hp === 0) this.#press = { ...press, does: "pan" };
    else {
      const at = camera.toMap(from);
      this.#press = pilot.targetAt(at) || (this.locked && !camera.following) ? undefined : { ...press, does: "steer" };
      if (this.#pull) pilot.walk(at);
      else pilot.point(at);
      camera.following ||= this.locked;
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const isPressed = event.pointerId === this.#press?.id;
    if (!isPressed && event.pointerType !== "mouse") return;
    const [last, at] = [this.#pointer, placeOf(event)];
    this.#pointer = at;
    if (isPressed && this.#press?.does === "pan" && last) this.#game.camera.pan(last.x - at.x, last.y - at.y);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const { pilot, camera, scene } = this.#game;
    const [press, at] = [this.#press, placeOf(event)];
    if (press && press.id !== event.pointerId) return;
    if (press?.does === "aim" && pilot?.armed !== undefined) pilot.point(camera.toMap(at));
    if (press && !pilot && distance(press.from, at) < DRAG_PIXELS) {
      const hero = scene?.pick(camera.toMap(at), 40, ({ kind }) => kind === Kind.HERO);
      if (hero) this.#game.follow(hero.id);
    }
    this.#press = undefined;
    if (event.pointerType !== "mouse") this.#pointer = undefined;
  }

  /** A touchpad sends a flood of small turns. @param {WheelEvent} event */
  #wheel({ deltaY, timeStamp }) {
    if (timeStamp - this.#zoomedAt < WHEEL_STEP_MS) return;
    this.#zoomedAt = timeStamp;
    this.#game.camera.zoom(-Math.sign(deltaY));
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    if (!isForGame(event)) return;
    const { code, shiftKey, repeat } = event;
    const action = this.#actionOf(code, shiftKey);
    // Shift+Tab always moves the focus.
    if (!action && !ARROWS[code] && (code !== "Tab" || shiftKey)) return;
    event.preventDefault();
    this.#held.add(code);
    if (!repeat) action?.();
  }

  /** By physical key, so that the keys lie together on any layout. @param {string} code @param {boolean} shifted */
  #actionOf(code, shifted) {
    const { pilot, camera, hud } = this.#game;
    const slot = SKILL_KEYS.findIndex((key) => code === `Key${key}`);
    if (pilot && slot >= 0) return () => (shifted ? pilot.order("raise", { slot }) : pilot.ready(slot));
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = {
      Space: () => (camera.following = true),
      KeyY: () => (camera.following = this.locked = !this.locked),
      Escape: () => (pilot?.armed === undefined ? hud?.closePanels() : (pilot.armed = undefined)),
      KeyA: pilot && (() => (pilot.armed = "attack_move")),
      KeyS: pilot && (() => pilot.halt("stop")),
      KeyB: pilot && (() => pilot.halt("recall")),
      KeyP: pilot && (() => hud?.toggle("shop")),
    };
    return actions[code];
  }

  /** A skill is aimed while its key is down, and cast when it comes up. @param {KeyboardEvent} event */
  #keyUp({ code }) {
    const [{ pilot }, { cursor }] = [this.#game, this];
    const wasHeld = this.#held.delete(code);
    if (wasHeld && cursor && typeof pilot?.armed === "number" && code === `Key${SKILL_KEYS[pilot.armed]}`) {
      pilot.point(cursor);
    }
  }

  /** The releases would go to another window. */
  #letGo() {
    this.#held.clear();
    this.#press = this.#pull = undefined;
  }
}
