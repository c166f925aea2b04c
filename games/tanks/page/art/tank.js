// Tanks and missiles, pointing up around the origin. A tank is 32 across.

import { TAU, box, disc, glow, line, placed, polygon, ring } from "../../pen.js";
import { TEAMS } from "../teams.js";

/** @import { Figure } from "../figure.js" */
/** @import { Pen } from "../../pen.js" */
/** @typedef {(typeof TEAMS)[number]} Paint */

export const MUZZLE = 23;
const ORIGIN = { x: 0, y: 0 };
const BURNT = { light: "#4a4744", main: "#33312f", dark: "#242322", deep: "#121212" };
const FLASH = { light: "#ffffff", main: "#ffffff", dark: "#ffd9d0" };

const EDGED = {
  hull: new Path2D("M-5-16H5L11-9V12L8 15H-8L-11 12V-9Z"),
  nose: new Path2D("M-5-16H5L11-9H-11Z"),
  turret: new Path2D("M-3.5-8H3.5L8-2.5V6L5.5 8.5H-5.5L-8 6V-2.5Z"),
  emblem: new Path2D("M0-3.6L4.3 4H-4.3Z"),
};
const ROUND = {
  hull: new Path2D("M-11-6A11 10 0 0 1 11-6V8A7 7 0 0 1 4 15H-4A7 7 0 0 1-11 8Z"),
  nose: new Path2D("M-11-6A11 10 0 0 1 11-6Q0-15-11-6Z"),
  turret: new Path2D("M0-8A8.2 8.2 0 0 1 0 8.4A8.2 8.2 0 0 1 0-8Z"),
  emblem: new Path2D("M0-4.2A4.4 4.4 0 0 1 0 4.6A4.4 4.4 0 0 1 0-4.2ZM0-2A2.2 2.2 0 0 0 0 2.4A2.2 2.2 0 0 0 0-2Z"),
};

/** @param {Pen} pen @param {Figure} figure */
export function drawTank(pen, figure) {
  const team = TEAMS[figure.team];
  drawBody(pen, figure.flinch > 0.5 ? { ...team, ...FLASH } : team, figure);
}

/** @param {Pen} pen @param {Figure} figure */
export function drawWreck(pen, { team, hullAngle, turretAngle }) {
  drawBody(pen, { ...TEAMS[team], ...BURNT }, { hullAngle, turretAngle: turretAngle + 0.7, odometer: 0, recoil: 2 });
}

/** @param {Pen} pen @param {Paint} paint @param {Pick<Figure, "hullAngle" | "turretAngle" | "odometer" | "recoil">} pose */
function drawBody(pen, paint, { hullAngle, turretAngle, odometer, recoil }) {
  const shape = paint.round ? ROUND : EDGED;
  /** @type {(path: Path2D, colour: string) => void} */
  const fill = (path, colour) => {
    pen.fillStyle = colour;
    pen.fill(path);
  };
  /** @type {(path: Path2D) => void} */
  const outline = (path) => {
    pen.strokeStyle = paint.deep;
    pen.lineWidth = 1.1;
    pen.stroke(path);
  };

  // Shadows fall the same way however the tank turns.
  placed(pen, { x: 2, y: 3 }, hullAngle, 1, () => box(pen, "#0000005c", -16, -16, 32, 32, 5));
  placed(pen, ORIGIN, hullAngle, 1, () => {
    for (const left of [-16, 8.5]) drawTrack(pen, left, odometer, paint);
    fill(shape.hull, paint.dark);
    box(pen, paint.main, -8.5, -10, 17, 19, 2);
    fill(shape.nose, paint.light);
    outline(shape.hull);
    for (const x of [-5.2, -2.2, 0.8, 3.8]) box(pen, paint.deep, x, 10.4, 1.5, 3.2);
  });
  placed(pen, { x: 1.2, y: 1.8 }, turretAngle, 1, () => {
    fill(shape.turret, "#00000055");
    pen.fillRect(-2, -MUZZLE + recoil * 4, 4, MUZZLE - 8 - recoil * 4);
  });
  placed(pen, ORIGIN, turretAngle, 1, () => {
    const tip = -MUZZLE + recoil * 4;
    box(pen, paint.deep, -2.6, tip, 5.2, -tip);
    box(pen, paint.dark, -1.6, tip, 3.2, -tip);
    box(pen, paint.light, -1.6, tip, 1.5, -tip);
    box(pen, paint.deep, -3.4, tip - 0.6, 6.8, 4.8, 1);
    box(pen, paint.main, -2.4, tip + 0.4, 4.8, 2.8);
    box(pen, paint.deep, -4, -11, 8, 5, 1);
    fill(shape.turret, paint.main);
    pen.save();
    pen.clip(shape.turret);
    pen.rotate(-turretAngle);
    polygon(pen, `${paint.light}77`, [-12, -12, 8, -12, -12, 8]);
    polygon(pen, `${paint.dark}99`, [12, 12, 12, -5, -5, 12]);
    pen.restore();
    outline(shape.turret);
    fill(shape.emblem, paint.round ? paint.light : paint.deep);
  });
}

/** @param {Pen} pen @param {number} left @param {number} odometer @param {Paint} paint */
function drawTrack(pen, left, odometer, paint) {
  box(pen, "#0d1013", left, -16, 7.5, 32, 2.5);
  pen.fillStyle = paint.deep === BURNT.deep ? "#2b2a29" : "#66707a";
  // Slower than the ground, or the links would strobe at the screen's rate.
  for (let y = -11.5 - ((odometer * 0.4) % 4); y < 13.5; y += 4) pen.fillRect(left + 1, y, 5.5, 1.8);
}

/** @param {Pen} pen @param {Figure} figure @param {number} seconds */
export function drawShield(pen, { shield, team }, seconds) {
  const { light } = TEAMS[team];
  pen.globalAlpha = Math.min(1, shield * 4);
  const skin = pen.createRadialGradient(0, 0, 14, 0, 0, 27);
  skin.addColorStop(0, `${light}00`);
  skin.addColorStop(1, `${light}66`);
  disc(pen, skin, 0, 0, 27);
  ring(pen, `${light}aa`, 1, 27);
  for (const third of [0, 1, 2]) {
    const from = seconds * 3 + (third * TAU) / 3;
    ring(pen, "#ffffffdd", 1.8, 27, from, from + 0.7);
  }
  pen.globalAlpha = 1;
}

/** The mark under the player's own tank. @param {Pen} pen @param {Figure} figure */
export function drawOwnMark(pen, { turretAngle }) {
  disc(pen, "#ffffff17", 0, 0, 25);
  for (const quarter of [0, 1, 2, 3]) {
    const from = (quarter * TAU) / 4 + 0.3;
    ring(pen, "#ffffffdd", 1.7, 25, from, from + TAU / 4 - 0.6);
  }
  pen.rotate(turretAngle);
  for (const step of [0, 1, 2, 3]) disc(pen, `rgb(255 255 255 / ${0.42 - step * 0.09})`, 0, -38 - step * 13, 1.5);
}

/** @param {Pen} pen @param {number} team @param {number} travelled How much trail there is room for. */
export function drawMissile(pen, team, travelled) {
  const { main, light, round } = TEAMS[team];
  const length = Math.min(46, travelled);
  const trail = pen.createLinearGradient(0, 0, 0, length);
  trail.addColorStop(0, main);
  trail.addColorStop(1, `${main}00`);
  polygon(pen, trail, [-3, 0, 3, 0, 0.6, length, -0.6, length]);
  glow(pen, main, 15);
  if (round) disc(pen, light, 0, 0, 4);
  else polygon(pen, light, [0, -7, 4, 3, -4, 3]);
  line(pen, "#ffffff", 2.4, [0, -2.5, 0, 2.5]);
}
