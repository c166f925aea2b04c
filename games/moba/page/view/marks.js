// What is drawn on the ground to help the player: ranges, aim, targets and the last order.

import { box, disc, line, placed, polygon, ring } from "../../pen.js";
import { bearing, clamp, distance } from "../../plane.js";
import { GOLD, OWN, SIDES } from "../art/ink.js";
import { isStructure, rankIndex } from "../rules.js";

/** @import { Pen } from "../../pen.js" */
/** @import { Pilot } from "../pilot.js" */
/** @import { Figure, Scene } from "../scene.js" */
/** @import { Champion, Point } from "../types.js" */

const AIM = "#9fe4ff";
const DANGER = SIDES[1].main;
const MARKER_MS = 500;
/** A tower's range shows from this far outside it. */
const WARNING_UNITS = 300;

/** @param {Pen} pen @param {Scene} scene @param {Pilot} pilot @param {Point | undefined} cursor @param {number} now */
export function drawMarks(pen, scene, pilot, cursor, now) {
  const [{ me }, { figure, armed, marker }] = [scene.match, pilot];
  if (!me || !figure || me.body.hp === 0) return;
  for (const other of scene.figures.values()) drawThreat(pen, other, figure);

  const slot = typeof armed === "number" ? armed : pilot.previewed;
  if (armed === "attack_move") circle(pen, figure, me.stats.attack_range, DANGER, "14");
  else if (slot !== undefined) drawAim(pen, me, slot, figure, slot === armed ? cursor : undefined);

  for (const target of [scene.figures.get(me.task.target), cursor && pilot.targetAt(cursor)]) {
    if (!target || target.body.hp === 0) continue;
    placed(pen, target, 0, 1, () => {
      pen.scale(1, 0.7);
      ring(pen, target.side === 0 ? OWN : "#ffb3a8", 6, target.radius * 1.2 + 20);
    });
  }

  const age = marker ? (now - marker.at) / MARKER_MS : 1;
  if (!marker || age >= 1) return;
  for (const quarter of [0.5, 1.5, 2.5, 3.5]) {
    placed(pen, marker, (quarter * Math.PI) / 2, 1, () => {
      const tip = 8 + 34 * (1 - age) ** 2;
      pen.globalAlpha = Math.min(1, 2.5 * (1 - age));
      polygon(pen, marker.hostile ? DANGER : OWN, [tip, 0, tip + 26, -14, tip + 19, 0, tip + 26, 14]);
    });
  }
}

/** @type {(pen: Pen, at: Point, radius: number, colour: string, fillAlpha?: string) => void} */
function circle(pen, at, radius, colour, fillAlpha) {
  placed(pen, at, 0, 1, () => {
    if (fillAlpha) disc(pen, colour + fillAlpha, 0, 0, radius);
    ring(pen, `${colour}cc`, 4, radius);
  });
}

/** An enemy tower's reach, in red while it shoots at the hero. @param {Pen} pen @param {Figure} tower @param {Figure} hero */
function drawThreat(pen, tower, hero) {
  const { body, ranges, strike } = tower;
  if (!isStructure(body.kind) || tower.side === 0 || body.hp === 0 || ranges.attack_range === 0) return;
  const reach = ranges.attack_range + hero.radius;
  const nearness = clamp(1 - (distance(tower, hero) - reach) / WARNING_UNITS, 0, 1);
  if (nearness === 0) return;
  const isAimedAt = strike?.target === hero.id;
  pen.save();
  pen.globalAlpha = nearness;
  if (isAimedAt) line(pen, `${DANGER}aa`, 4, [tower.x, tower.y, hero.x, hero.y]);
  else pen.setLineDash([28, 22]);
  circle(pen, tower, reach, isAimedAt ? DANGER : GOLD, isAimedAt ? "1c" : undefined);
  pen.restore();
}

/** @param {Pen} pen @param {Champion} me @param {number} slot @param {Point} from @param {Point | undefined} cursor */
function drawAim(pen, me, slot, from, cursor) {
  const skill = me.hero.skills[slot];
  const [range, radius] = [skill.range, skill.radius].map((byRank) => byRank[rankIndex(me, slot)]);
  const isAround = skill.aim === "self" || skill.aim === "passive";
  circle(pen, from, isAround ? radius : range, AIM, "12");
  if (!cursor) return;
  if (skill.aim === "point")
    circle(pen, cursor, Math.max(radius, 30), distance(from, cursor) > range ? GOLD : AIM, "40");
  if (skill.aim === "target") line(pen, `${AIM}88`, 4, [from.x, from.y, cursor.x, cursor.y]);
  if (skill.aim !== "direction") return;
  const isDash = skill.effects.includes("dash");
  const [length, half] = isDash ? [Math.min(range, distance(from, cursor)), 18] : [range, Math.max(radius, 18)];
  const head = Math.max(0, length - 60);
  placed(pen, from, bearing(from, cursor), 1, () => {
    box(pen, `${AIM}50`, 0, -half, head, 2 * half);
    polygon(pen, `${AIM}b0`, [head, -half - 14, length, 0, head, half + 14]);
    if (isDash && radius > 0) circle(pen, { x: length, y: 0 }, radius, AIM, "28");
  });
}
