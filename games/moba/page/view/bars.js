// Health bars, names and floating numbers. They are sized in screen pixels, to stay legible on a phone.

import { box, polygon } from "../../pen.js";
import { GOLD, INK, OWN, SIDES, label } from "../art/ink.js";
import { heightOf } from "../art/units.js";
import { Flag, Kind, isStructure } from "../rules.js";
import { FLOATER_MS } from "../scene.js";

/** @import { Pen } from "../../pen.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Figure, Scene } from "../scene.js" */
/** @import { Frame } from "../types.js" */

const HP_PER_NOTCH = 200;
const NOTCHES_MAX = 20;
const NAME_LETTERS_MAX = 16;

/** Each kind starts at its own offset from the unit's place, so that they don't cover each other. */
const FLOATERS = {
  hurt: { text: "−#", colour: "#ff8577", size: 15, x: -38, y: -10 },
  dealt: { text: "#", colour: "#ffffff", size: 14, x: 36, y: -10 },
  healed: { text: "+#", colour: OWN, size: 14, x: 38, y: -10 },
  gold: { text: "+# gold", colour: GOLD, size: 15, x: 0, y: 42 },
  level: { text: "Level #", colour: "#e0c3ff", size: 19, x: 0, y: -92 },
};

/** @param {Pen} pen @param {Scene} scene @param {Frame} frame @param {Camera} camera @param {Figure[]} figures */
export function drawBars(pen, scene, frame, camera, figures) {
  const { me, briefing, room } = scene.match;
  const pixel = Math.max(0.78 * devicePixelRatio, camera.scale * 1.6);
  /** Moves the origin to a place on the map. @type {(x: number, y: number) => void} */
  const over = (x, y) => {
    const at = camera.toScreen({ x, y });
    pen.setTransform(pixel, 0, 0, pixel, Math.round(at.x), Math.round(at.y));
  };
  const heroesLast = figures.toSorted((a, b) => Number(a.body.kind === Kind.HERO) - Number(b.body.kind === Kind.HERO));
  for (const figure of heroesLast) {
    const { id, body, side, radius } = figure;
    if (body.hp === 0) continue;
    over(figure.x, figure.y - radius * heightOf(body.kind));
    if (body.kind === Kind.HERO) {
      drawHeroBar(pen, frame, figure, id === room.seat ? OWN : SIDES[side].main);
    } else if (isStructure(body.kind)) {
      drawHealth(pen, figure, SIDES[side].main, 84, 7, -8);
      if (body.flags & Flag.PROTECTED) drawProtection(pen);
    } else if (body.hp < body.hp_max || body.kind === Kind.BOSS) {
      const isLastHit = me && side !== 0 && body.hp <= me.stats.attack - briefing.units[body.kind].defense;
      const width = body.kind === Kind.BOSS ? 84 : 32;
      if (isLastHit) box(pen, "#fff", -width / 2 - 2, -6, width + 4, 8);
      drawHealth(pen, figure, isLastHit ? GOLD : SIDES[side].main, width, 4, -4);
    }
  }
  for (const floater of scene.floaters) {
    const [{ text, colour, size, x, y }, age] = [FLOATERS[floater.kind], (scene.ms - floater.atMs) / FLOATER_MS];
    over(floater.x, floater.y);
    pen.globalAlpha = Math.min(1, 3 * (1 - age));
    label(pen, colour, size, text.replace("#", `${floater.amount}`), x, y - 30 * age, 3.5);
  }
  pen.globalAlpha = 1;
}

/** @type {(pen: Pen, figure: Figure, colour: string, width: number, height: number, y: number) => number} Pixels to a point of health. */
function drawHealth(pen, { body, trailingHp }, colour, width, height, y) {
  const perHp = width / Math.max(body.hp_max, body.hp + body.shield);
  box(pen, INK, -width / 2 - 1, y - 1, width + 2, height + 2);
  if (trailingHp > body.hp + 1) box(pen, "#ffe9c9", -width / 2, y, Math.min(width, trailingHp * perHp), height);
  box(pen, colour, -width / 2, y, body.hp * perHp, height);
  if (body.shield > 0) box(pen, "#eef3f8", body.hp * perHp - width / 2, y, body.shield * perHp, height);
  return perHp;
}

/** @param {Pen} pen @param {Frame} frame @param {Figure} figure @param {string} colour */
function drawHeroBar(pen, frame, figure, colour) {
  const [progress, player] = [frame.rows("hero").get(figure.id), frame.rows("player").get(figure.id)];
  if (!progress || !player) return;
  const letters = [...player.name];
  const name = letters.length > NAME_LETTERS_MAX ? `${letters.slice(0, NAME_LETTERS_MAX - 1).join("")}…` : player.name;
  // A bot's figure says all that its name would, and a fight is crowded enough.
  if (!player.bot) label(pen, "#f2f6fa", 11, name, 0, -23, 3);
  pen.translate(8, 0);
  box(pen, INK, -49, -15, 82, 15, 2);
  label(pen, "#fff", 11, `${progress.level}`, -40.5, -7);
  const perHp = drawHealth(pen, figure, colour, 64, 8, -13);
  const notch = Math.max(HP_PER_NOTCH, figure.body.hp_max / NOTCHES_MAX);
  for (let hp = notch; hp < figure.body.hp; hp += notch) box(pen, "#0007", hp * perHp - 32, -13, 1, 5);
  if (progress.mana_max > 0) box(pen, "#c9c2ff", -32, -4, (64 * progress.mana) / progress.mana_max, 3);
}

/** A shield beside the bar of a structure that cannot be attacked yet. @param {Pen} pen */
function drawProtection(pen) {
  polygon(pen, INK, [-50, -15, -41, -12, -42, -1, -50, 6, -58, -1, -59, -12]);
  polygon(pen, "#dfe7ee", [-50, -13, -43, -10.5, -44, -2, -50, 3, -56, -2, -57, -10.5]);
}
