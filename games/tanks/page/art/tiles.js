// One cell of each kind, drawn from the origin in a square of side `CELL`.

import { box, disc, line, placed, polygon, ring } from "../../pen.js";
import { TEAMS } from "../teams.js";

/** @import { Pen } from "../../pen.js" */
/** @typedef {() => number} Dice */
/** @typedef {(right: number, down: number) => boolean} Joins Whether the neighbour that way is of the same sort. */

export const CELL = 40;
export const GROUND = "#2b3634";
export const BRICKS = ["#b5563a", "#a84c34", "#c06242", "#9d4631"];
/** How much of a wall's front shows under its top. */
const FACE = 6;

/** @param {Pen} pen @param {Dice} roll @param {boolean} odd */
export function drawGround(pen, roll, odd) {
  if (odd) box(pen, "#ffffff04", 0, 0, CELL, CELL);
  box(pen, "#00000014", 0, 0, CELL, 0.8);
  box(pen, "#00000014", 0, 0, 0.8, CELL);
  for (let count = 0; count < 9; count++) {
    const size = 0.7 + roll() * 1.1;
    box(pen, roll() < 0.5 ? "#ffffff0d" : "#00000022", roll() * 38, roll() * 38, size, size);
  }
  const [x, y, feature] = [8 + roll() * 24, 10 + roll() * 24, roll()];
  if (feature < 0.13) {
    for (const lean of [-3.5, -1, 1.5, 4]) line(pen, "#4f6e4d", 1, [x + lean / 3, y, x + lean, y - 3 - roll() * 3.5]);
  } else if (feature < 0.2) {
    disc(pen, "#00000033", x + 0.7, y + 0.9, 2.2);
    disc(pen, "#4a5654", x, y, 2);
    disc(pen, "#414c4a", x + 4, y + 2, 1.2);
  }
}

/** Broad patches of moss and bare earth, which reach up to a cell beyond their own. @param {Pen} pen @param {Dice} roll */
export function drawPatch(pen, roll) {
  if (roll() > 0.4) return;
  const [x, y, radius] = [roll() * CELL, roll() * CELL, CELL * (0.6 + roll() * 0.4)];
  const colour = roll() < 0.6 ? "#43603f" : "#171d1f";
  const fade = pen.createRadialGradient(x, y, 0, x, y, radius);
  fade.addColorStop(0, `${colour}3c`);
  fade.addColorStop(1, `${colour}00`);
  disc(pen, fade, x, y, radius);
}

/** @param {Pen} pen @param {number} team */
export function drawSpawn(pen, team) {
  const { main, round } = TEAMS[team];
  box(pen, `${main}14`, 2, 2, 36, 36, 4);
  placed(pen, { x: CELL / 2, y: CELL / 2 }, 0, 1, () => {
    if (round) ring(pen, `${main}55`, 2, 7.5);
    else line(pen, `${main}55`, 2, [0, 6, -8, 6, 0, -8, 8, 6, 0, 6]);
    for (let corner = 0; corner < 4; corner++) {
      pen.rotate(Math.PI / 2);
      line(pen, `${main}66`, 1.4, [-17, -11, -17, -17, -11, -17]);
    }
  });
}

/** What a broken brick wall leaves. @param {Pen} pen @param {Dice} roll */
export function drawRubble(pen, roll) {
  box(pen, "#6b44331f", 2, 2, 36, 36, 9);
  for (let count = 0; count < 11; count++) {
    const [at, size] = [{ x: 5 + roll() * 30, y: 5 + roll() * 30 }, 1.5 + roll() * 3];
    placed(pen, at, roll() * 3, 1, () => box(pen, count % 2 ? "#70432f" : "#573a2e", 0, 0, size, size * 0.6));
  }
}

/** @param {Pen} pen @param {Joins} joins */
export function drawWater(pen, joins) {
  const [left, top, right, bottom] = [joins(-1, 0), joins(0, -1), joins(1, 0), joins(0, 1)];
  /** @type {(colour: string, inset: number, drop: number) => void} */
  const pool = (colour, inset, drop) => {
    const [x, y] = [left ? 0 : inset, top ? 0 : inset + drop];
    const corners = [left || top, top || right, right || bottom, bottom || left];
    pen.fillStyle = colour;
    pen.beginPath();
    const radii = corners.map((joined) => (joined ? 0 : 10 - inset));
    pen.roundRect(x, y, CELL - x - (right ? 0 : inset), CELL - y - (bottom ? 0 : inset), radii);
    pen.fill();
  };
  pool("#56604e", 0, 0);
  pool("#0d2f3d", 2, 0);
  pool("#17566b", 2, 3.5);
}

/** @param {Pen} pen @param {Dice} roll @param {number} seconds */
export function drawRipples(pen, roll, seconds) {
  for (const row of [14, 28]) {
    const phase = seconds * 1.3 + roll() * 7;
    const [x, y] = [9 + roll() * 10 + Math.cos(phase) * 2.5, row + roll() * 5];
    const light = `rgb(150 225 235 / ${0.2 + 0.17 * Math.sin(phase)})`;
    line(pen, light, 1.2, [x, y, x + 3, y - 1.3, x + 6, y, x + 9, y - 1.3, x + 12, y]);
  }
}

/** @param {Pen} pen */
export function drawWallShadow(pen) {
  polygon(pen, "#00000047", [CELL, 0, CELL + 6, 6, CELL + 6, CELL + 6, 6, CELL + 6, 0, CELL]);
}

/** @param {Pen} pen @param {Dice} roll @param {Joins} joins @param {number} damage From 0 to below 1. */
export function drawBrick(pen, roll, joins, damage) {
  box(pen, "#4a2a22", 0, 0, CELL, CELL);
  for (let course = 0; course < 4; course++) {
    const edges = course % 2 ? [0, 10, 30, 40] : [0, 20, 40];
    for (let at = 1; at < edges.length; at++) {
      const [x, y, width] = [edges[at - 1] + 0.7, course * 10 + 0.7, edges[at] - edges[at - 1] - 1.4];
      const [colour, loose] = [BRICKS[Math.floor(roll() * BRICKS.length)], roll() < damage * 0.5];
      box(pen, loose ? "#5f3327" : colour, x, y, width, 8.6, 1);
      box(pen, loose ? "#00000055" : "#ffd9b033", x + 0.5, y, width - 1, 1.4);
      box(pen, "#00000026", x + 0.5, y + 7.2, width - 1, 1.4);
    }
  }
  // Cracks run out from one point. More damage adds to the same ones.
  const [x, y] = [15 + roll() * 10, 13 + roll() * 10];
  for (let crack = 0; crack < Math.ceil(damage * 8); crack++) {
    const points = [x, y];
    for (const reach of [5, 10, 15, 21]) {
      const angle = crack * 2.4 + (roll() - 0.5) * 0.8;
      const inside = (/** @type {number} */ value) => Math.min(CELL - 1, Math.max(1, value));
      points.push(inside(x + Math.cos(angle) * reach), inside(y + Math.sin(angle) * reach));
    }
    line(pen, "#1d0f0c", 1.5, points);
  }
  if (damage > 0) disc(pen, "#1d0f0c", x, y, 1.5 + damage * 3.5);
  if (!joins(0, 1)) box(pen, "#1a0a0680", 0, CELL - FACE, CELL, FACE);
}

/** @param {Pen} pen @param {Joins} joins */
export function drawSteel(pen, joins) {
  const bottom = joins(0, 1) ? CELL : CELL - FACE;
  box(pen, "#252d36", 0, 0, CELL, CELL);
  if (bottom < CELL) box(pen, "#39434f", 0.5, bottom, CELL - 1, FACE - 1);
  box(pen, "#55616f", 0.5, 0.5, CELL - 1, bottom - 1);
  polygon(pen, "#b3bfcb", [0.5, 0.5, CELL - 0.5, 0.5, CELL - 3, 3, 3, bottom - 3, 0.5, bottom - 0.5]);
  box(pen, "#7f8c9b", 3, 3, CELL - 6, bottom - 6);
  polygon(pen, "#ffffff1a", [3, bottom - 12, 26, 3, 34, 3, 3, bottom - 4]);
  box(pen, "#5d6977", 11, 10.5, 18, bottom - 21, 1.5);
  box(pen, "#8f9cab", 12, 11.7, 17, bottom - 22.2, 1.5);
  for (const x of [7, CELL - 7]) {
    for (const y of [7, bottom - 7]) {
      disc(pen, "#414b57", x + 0.4, y + 0.5, 1.8);
      disc(pen, "#cbd5df", x, y, 1.3);
    }
  }
}
