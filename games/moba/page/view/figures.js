// Units, and the signs of what is happening to them.

import { calm } from "../../../shell/dom.js";
import { TAU, disc, line, placed, polygon, ring } from "../../pen.js";
import { clamp } from "../../plane.js";
import { lookOf } from "../art/heroes.js";
import { GOLD, OWN, SIDES, oval, picture, shape } from "../art/ink.js";
import { ART_RADIUS, ART_REACH, drawRuin, drawUnit, heightOf } from "../art/units.js";
import { Flag, Kind, MELEE_RANGE_MAX, isStructure } from "../rules.js";

/** @import { Pen } from "../../pen.js" */
/** @import { Figure, Scene } from "../scene.js" */

const FADE_MS = 600;
const FLASH_MS = 130;
const LUNGE_MS = 280;
const STRIDE_UNITS = 34;

/** Draws units from pictures that are made once for each scale. */
export class Figures {
  /** @type {Map<string, HTMLCanvasElement>} */
  #sprites = new Map();
  #scale;

  /** @param {number} scale Device pixels to a map unit. */
  constructor(scale) {
    this.#scale = scale;
  }

  /** @param {Pen} pen In map units. @param {Scene} scene @param {Figure} figure */
  draw(pen, scene, figure) {
    const { body, radius, angle, strike } = figure;
    const stands = isStructure(body.kind);
    const life = body.hp > 0 || stands ? 1 : 1 - (scene.ms - figure.diedAtMs) / FADE_MS;
    if (life <= 0) return;
    pen.save();
    pen.translate(figure.x, figure.y);
    pen.globalAlpha = life;
    if (body.kind === Kind.HERO && body.hp > 0) drawStand(pen, scene, figure);

    const swing =
      strike && !stands ? clamp(((scene.tick - strike.tick) * scene.match.room.tickMs) / LUNGE_MS, 0, 1) : 0;
    const lunge = Math.sin(swing * Math.PI) * radius * (figure.ranges.attack_range > MELEE_RANGE_MAX ? -0.2 : 0.7);
    const hop = calm.matches ? 0 : Math.abs(Math.sin(figure.walked / STRIDE_UNITS)) * radius * 0.16;
    const sprite = this.#spriteOf(scene, figure);
    const size = sprite.width / this.#scale;
    const put = () => pen.drawImage(sprite, -size / 2, -size / 2, size, size);
    pen.save();
    pen.translate(Math.cos(angle) * lunge, Math.sin(angle) * lunge - hop);
    // Heroes wear letters, so they are never mirrored.
    if (!stands && body.kind !== Kind.HERO && Math.cos(angle) < 0) pen.scale(-1, 1);
    if (life < 1) pen.scale(1, life);
    put();
    if (scene.ms - figure.hurtAtMs < FLASH_MS && body.hp > 0) {
      [pen.globalCompositeOperation, pen.globalAlpha] = ["lighter", 0.4];
      put();
    }
    pen.restore();
    if (body.hp > 0 && (body.flags || body.shield)) drawConditions(pen, figure, scene.ms);
    pen.restore();
  }

  /** @param {Scene} scene @param {Figure} figure */
  #spriteOf({ match }, { id, body, side, radius }) {
    const isRuin = body.hp === 0 && isStructure(body.kind);
    const key = body.kind === Kind.HERO ? `hero ${id}` : `${body.kind} ${isRuin || side}`;
    let sprite = this.#sprites.get(key);
    if (!sprite) {
      sprite = picture((2 * ART_REACH * radius * this.#scale) / ART_RADIUS, 2 * ART_REACH, (pen) => {
        if (isRuin) return drawRuin(pen);
        if (body.kind === Kind.HERO)
          return placed(pen, { x: 0, y: -31 }, 0, 0.85, () => lookOf(match.heroOf(id)).draw(pen));
        shape(pen, "#0004", oval(0, 8, 31, 14), 0);
        return drawUnit(pen, body.kind, SIDES[side]);
      });
      this.#sprites.set(key, sprite);
    }
    return sprite;
  }
}

/** The ring that a hero stands in, which tells its team and where it looks. @param {Pen} pen @param {Scene} scene @param {Figure} figure */
function drawStand(pen, scene, { id, side, radius, angle }) {
  const colour = id === scene.match.room.seat ? OWN : SIDES[side].main;
  pen.save();
  pen.scale(radius / ART_RADIUS, (0.7 * radius) / ART_RADIUS);
  disc(pen, `${colour}48`, 0, 0, 42);
  ring(pen, colour, 5, 42);
  pen.rotate(angle);
  polygon(pen, colour, [42, -12, 59, 0, 42, 12]);
  pen.restore();
}

/** @param {Pen} pen @param {Figure} figure @param {number} ms */
function drawConditions(pen, { body, radius, side }, ms) {
  const top = -radius * heightOf(body.kind);
  const middle = { x: 0, y: top * 0.4 };
  if (body.shield > 0) {
    placed(pen, middle, 0, 1, () => {
      disc(pen, "#ffffff26", 0, 0, radius * 1.8);
      ring(pen, "#fff6d8cc", 4, radius * 1.8);
    });
  }
  if (body.flags & Flag.SLOWED) {
    for (const x of [-1, -0.35, 0.35, 1].map((share) => share * radius)) {
      polygon(pen, "#a8ecffcc", [x - radius / 4, 16, x * 1.15, 16 - radius * 0.7, x + radius / 4, 16]);
    }
  }
  if (body.flags & Flag.STUNNED) {
    for (const angle of [0, 1, 2].map((star) => ms / 160 + (star * TAU) / 3)) {
      placed(pen, { x: Math.cos(angle) * radius, y: top + 14 + Math.sin(angle) * 10 }, 0, 1, () =>
        shape(pen, GOLD, "M0-14L4-4L14 0L4 4L0 14L-4 4L-14 0L-4-4z"),
      );
    }
  }
  /** @type {(colour: string, x: number, way: number) => void} */
  const chevrons = (colour, x, way) => {
    const y = middle.y + way * (((ms / 30) % 24) - 12);
    for (const at of [y - 8, y + 8]) line(pen, colour, 5, [x - 9, at, x, at + 9 * way, x + 9, at]);
  };
  if (body.flags & Flag.BOOSTED) chevrons("#9dffa8", radius * 1.7, -1);
  if (body.flags & Flag.WEAKENED) chevrons("#e39bff", -radius * 1.7, 1);
  if (body.flags & Flag.RECALLING) {
    for (const rise of [0, 1, 2].map((hoop) => (ms / 1100 + hoop / 3) % 1)) {
      pen.save();
      pen.transform(1, 0, 0, 0.45, 0, top * rise);
      pen.globalAlpha = 1 - rise;
      ring(pen, SIDES[side].light, 8, radius * 1.7);
      pen.restore();
    }
  }
}
