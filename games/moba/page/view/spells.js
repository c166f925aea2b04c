// Skills, in their hero's colour, and basic attacks.

import { TAU, disc, glow, line, placed, polygon, ring } from "../../pen.js";
import { bearing, between, clamp } from "../../plane.js";
import { lookOf } from "../art/heroes.js";
import { SIDES } from "../art/ink.js";
import { heightOf } from "../art/units.js";
import { Kind, MELEE_RANGE_MAX, Shape, isStructure } from "../rules.js";

/** @import { Pen } from "../../pen.js" */
/** @import { Figure, Magic, Scene } from "../scene.js" */

/** Things fly at about the height of a hero's middle. */
const LIFT = 30;
const SLASH_TICKS = 4;

/** Whether it lies under the units. @param {Magic} magic */
export const isOnGround = ({ row }) => row.shape !== Shape.PROJECTILE && row.shape !== Shape.IMPACT;

/** An area's border has the colour of its team, so that danger is plain. @param {Pen} pen @param {Scene} scene @param {Magic} magic */
export function drawSpell(pen, scene, magic) {
  const { shape, caster, radius, until_tick } = magic.row;
  const { colour } = lookOf(scene.match.heroOf(caster));
  const border = SIDES[scene.match.sideOf(scene.frame?.rows("player").get(caster)?.team ?? 0)].main;
  const age = clamp((scene.tick - magic.sinceTick) / Math.max(1, until_tick - magic.sinceTick), 0, 1);
  pen.save();
  pen.translate(magic.x, magic.y - (isOnGround(magic) ? 0 : LIFT));
  switch (shape) {
    case Shape.CAST:
      pen.scale(1, 0.7);
      pen.globalAlpha = 1 - age;
      ring(pen, colour, 10, 55 + 45 * age);
      break;
    case Shape.IMPACT:
      pen.globalAlpha = 1 - age * age;
      glow(pen, colour, 90);
      rays(pen, colour, 9, 20 + 50 * age, 55 + 40 * age);
      break;
    case Shape.PROJECTILE: {
      const size = clamp(radius * 0.6, 16, 70);
      pen.rotate(magic.angle);
      polygon(pen, `${colour}70`, [0, -size, -size * 5, 0, 0, size]);
      glow(pen, colour, size * 2.4);
      disc(pen, colour, 0, 0, size);
      ring(pen, border, 4, size);
      disc(pen, "#fff", size * 0.2, 0, size * 0.5);
      break;
    }
    case Shape.WARNING:
      disc(pen, `${border}28`, 0, 0, radius);
      disc(pen, `${border}48`, 0, 0, radius * age);
      ring(pen, colour, 5, radius * age);
      ring(pen, border, 6, radius);
      break;
    case Shape.BLAST:
      pen.globalAlpha = 1 - age;
      disc(pen, `${colour}58`, 0, 0, radius);
      ring(pen, border, 5, radius);
      ring(pen, colour, 14, radius * (0.5 + 0.5 * Math.sqrt(age)));
      rays(pen, "#fff", 5, radius * (0.3 + 0.6 * age), radius * (0.55 + 0.4 * age));
      break;
    case Shape.LINGERING:
      if (radius > 0) {
        disc(pen, `${colour}2c`, 0, 0, radius);
        ring(pen, border, 4, radius);
      }
      for (const from of [0, 1, 2].map((arc) => scene.ms / 300 + (arc * TAU) / 3)) {
        ring(pen, colour, 8, Math.max(62, radius * 0.85), from, from + 1.1);
      }
      break;
    case Shape.DASH:
      pen.translate(0, -LIFT);
      pen.rotate(magic.angle);
      for (const y of [-26, 0, 26]) polygon(pen, `${colour}aa`, [0, y - 10, Math.abs(y) * 2 - 210, y, 0, y + 10]);
      break;
  }
  pen.restore();
}

/** @type {(pen: Pen, colour: string, width: number, from: number, to: number) => void} */
function rays(pen, colour, width, from, to) {
  for (let angle = 0.3; angle < TAU; angle += TAU / 8) {
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    line(pen, colour, width, [x * from, y * from, x * to, y * to]);
  }
}

/** A shot on its way, or the slash of a blow that lands. @param {Pen} pen @param {Scene} scene @param {Figure} figure */
export function drawStrike(pen, scene, figure) {
  const { strike, body, radius } = figure;
  const target = strike && scene.figures.get(strike.target);
  if (!strike || !target) return;
  const ticks = scene.tick - strike.tick;
  const colour = body.kind === Kind.HERO ? lookOf(scene.match.heroOf(figure.id)).colour : SIDES[figure.side].main;
  const to = { x: target.x, y: target.y - target.radius * 0.8 };
  if (figure.ranges.attack_range <= MELEE_RANGE_MAX) {
    const age = (ticks - strike.flight_ticks + 1) / SLASH_TICKS;
    if (age < 0 || age > 1) return;
    placed(pen, to, figure.angle, radius / 30, () => {
      pen.globalAlpha = 1 - age * age;
      pen.translate(-26, 0);
      ring(pen, body.kind === Kind.HERO ? colour : "#fff", 7, 34, age - 1.3, age + 0.3);
    });
  } else if (ticks < strike.flight_ticks) {
    const isTower = isStructure(body.kind);
    const from = { x: figure.x, y: figure.y - radius * (isTower ? heightOf(body.kind) - 0.65 : 1) };
    const size = isTower ? 17 : body.kind === Kind.RANGED ? 7 : 11;
    placed(pen, between(from, to, Math.max(0, ticks) / strike.flight_ticks), bearing(from, to), size, () => {
      polygon(pen, `${colour}90`, [0, -1, -5, 0, 0, 1]);
      disc(pen, colour, 0, 0, 1);
      disc(pen, "#fff", 0.15, 0, 0.55);
    });
  }
}
