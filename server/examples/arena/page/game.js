// Joins the parts: it sends inputs and draws each frame.

import { disc, line, penOf, placed, ring } from "/games/pen.js";
import { clamp, distance } from "/games/plane.js";
import { calm, fitCanvas, h } from "/shell/dom.js";
import * as art from "./art.js";
import { Controls } from "./controls.js";
import { label } from "./effects.js";
import { along, heading, solids, trace } from "./geometry.js";
import { Hud } from "./hud.js";
import { Stay } from "./stay.js";
import { CRATE, FIGHTER, shownName } from "./types.js";

/** @import { Pen } from "/games/pen.js" */
/** @import { Point } from "/games/plane.js" */
/** @import { BodyRow, Field } from "./schema.js" */
/** @import { Room } from "./types.js" */

/** Often enough for the fastest tick rate, so that inputs leave evenly however seldom the screen is drawn. */
const POLL_MS = 8;
/** How many metres the screen's shorter side shows, unless that would make a metre smaller than this in CSS pixels. */
const [VIEW_METRES, SCALE_MIN] = [23, 19];
/** What the shell's bars above and below take from a view of the whole map. */
const BARS_PX = 110;
const SHAKE_MS = 250;

export class Shooter {
  #canvas = h("canvas", { role: "img", "aria-label": "The field" });
  #hud = new Hud();
  #controls;
  /** @type {Stay | undefined} */
  stay;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#controls = new Controls(this.#canvas, signal);
    this.element = h("div", { class: "shooter" }, this.#canvas, this.#controls.element, ...this.#hud.elements);
    const timer = setInterval(() => document.hidden || this.#steer(performance.now()), POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** @param {Room} room */
  enter(room) {
    this.stay = new Stay(room);
    this.#hud.enter(room, this.#controls);
    this.#controls.keyboard.drives = room.seat !== undefined;
    this.#controls.element.hidden = room.seat === undefined;
  }

  /** @param {number} now */
  draw(now) {
    const { stay } = this;
    if (!stay?.room.latest) return;
    const { room, timeline, pilot, field, seat } = stay;
    for (const frame of timeline.advance(now)) stay.pass(frame, this.#hud, this.#controls);
    this.#hud.update(room, timeline.around(timeline.tick).from, seat, pilot.state);

    // The others are a little in the past, and the player's own fighter is ahead.
    stay.bodies = new Map(timeline.rows("body", (from) => from.hp === 0));
    const [at, newest] = [pilot.place(now), room.latest?.rows("body").get(room.seat ?? -1)];
    if (newest && seat !== undefined) {
      stay.bodies.set(
        seat,
        at ? { ...newest, at, turn: this.#controls.aim, weapon: pilot.state?.weapon ?? 0 } : newest,
      );
    }
    const eye = stay.bodies.get(seat ?? -1)?.at;
    const pen = this.#aimCamera(field, eye, Math.max(0, 1 - (now - stay.shakenAt) / SHAKE_MS));

    art.drawFloor(pen, field.map);
    if (eye) art.drawShadows(pen, field.map.walls, eye);
    art.drawWalls(pen, field.map.walls);
    if (eye) placed(pen, eye, 0, 1, () => art.drawFog(pen, field.sight));
    if (at) this.#drawSightLine(pen, stay, at);
    const fade = (/** @type {Point} */ place) => (eye ? clamp(field.sight - distance(eye, place), 0, 1) : 1);
    for (const loot of timeline.rows("loot").values()) {
      pen.globalAlpha = fade(loot.at);
      placed(pen, loot.at, 0, field.radius * (0.9 + 0.08 * Math.sin(now / 180)), () => art.drawLoot(pen, loot.item));
    }
    // Fighters go on top.
    for (const [id, body] of [...stay.bodies].sort(([, a], [, b]) => b.kind - a.kind)) {
      pen.globalAlpha = fade(body.at);
      if (body.hp > 0) this.#drawBody(pen, stay, id, body);
    }
    stay.effects.draw(pen, now);
  }

  /** @param {number} now */
  #steer(now) {
    const { stay } = this;
    if (stay?.room.seat === undefined) return;
    const { room, pilot, timeline } = stay;
    const isOver = (room.latest?.tick ?? 0) >= (room.latest?.rows("clock").get(0)?.ends_tick ?? Infinity);
    const read = () => this.#controls.read();
    pilot.steer(now, read, timeline.seenTick, ({ controls }) => {
      if (pilot.state?.fires && !isOver) stay.showShot(room.seat ?? -1, { ...pilot.state, turn: controls.aim });
    });
  }

  /** Gives a cleared pen in metres. Without an eye it shows the whole map. */
  #aimCamera(/** @type {Field} */ { map }, /** @type {Point | undefined} */ eye, shake = 0) {
    const pen = penOf(fitCanvas(this.#canvas));
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const whole = Math.min(width / (map.width + 4), (height - BARS_PX) / (map.height + 4));
    const scale = eye ? Math.max(SCALE_MIN, Math.min(width, height) / VIEW_METRES) : whole;
    const { x, y } = along(eye ?? { x: 0, y: 0 }, heading(Math.random() * 7), calm.matches ? 0 : 0.18 * shake);
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = art.NIGHT;
    pen.fillRect(0, 0, width, height);
    pen.transform(scale, 0, 0, scale, width / 2 - x * scale, height / 2 - y * scale);
    this.element.classList.toggle("hurt", shake > 0);
    return pen;
  }

  /** @param {Pen} pen @param {Stay} stay @param {Point} at */
  #drawSightLine(pen, { field, bodies, seat, pilot }, at) {
    const { range } = field.rules.weapons[pilot.state?.weapon ?? 0];
    const { to } = trace(solids(field, bodies, seat), at, this.#controls.aim, range);
    line(pen, "#ffffff1c", 0.05, [at.x, at.y, to.x, to.y]);
    disc(pen, "#ffffff90", to.x, to.y, 0.09);
  }

  /** @param {Pen} pen @param {Stay} stay @param {number} id @param {BodyRow} body */
  #drawBody(pen, stay, id, { kind, at, turn, hp, weapon, until_tick }) {
    const [{ radius }, colour] = [stay.field, stay.colourOf(id)];
    if (kind !== FIGHTER)
      return placed(pen, at, turn, radius, () => (kind === CRATE ? art.drawCrate : art.drawBarrel)(pen));
    placed(pen, at, turn, radius, () => art.drawFighter(pen, colour, weapon));
    placed(pen, at, 0, radius, () => {
      if (until_tick > stay.timeline.tick) ring(pen, "#bfe6ffb0", 0.14, 1.45);
      art.drawHealth(pen, hp);
    });
    const score = id !== stay.room.seat && stay.room.latest?.rows("score").get(id);
    return score && label(pen, { x: at.x, y: at.y - 2.35 * radius }, shownName(score), colour);
  }
}
