import { h } from "../../shell/dom.js";
import { penOf } from "../pen.js";
import { drawGem, drawLine, plate } from "./art.js";
import { Special } from "./battle.js";

/** @import { Point } from "./art.js" */

const CELL_PIXELS = 140;
const ROWS = ["yrbgpb", "rprrgy", "gbyprb"];
const COLOURS = /** @type {const} */ ({ r: "red", y: "yellow", g: "green", b: "blue", p: "purple" });
/** @type {Point[]} */
// prettier-ignore
const LINE = [[0.5, 1.5], [1.5, 0.5], [2.5, 1.5], [3.5, 1.5], [4.5, 2.5]];

/** A line being drawn, for the game's card. */
export function drawCover() {
  const [columns, rows] = [ROWS[0].length, ROWS.length];
  const canvas = h("canvas", { width: `${columns * CELL_PIXELS}`, height: `${rows * CELL_PIXELS}` });
  const pen = penOf(canvas, true);
  pen.scale(CELL_PIXELS, CELL_PIXELS);
  plate(pen, "#1a1636", [columns / 2, rows / 2], columns, rows, 0);
  [...ROWS.join("")].forEach((letter, cell) => {
    /** @type {Point} */
    const centre = [(cell % columns) + 0.5, Math.floor(cell / columns) + 0.5];
    const colour = COLOURS[/** @type {keyof typeof COLOURS} */ (letter)];
    plate(pen, colour === "red" ? "#ffffff30" : "#ffffff0c", centre, 0.94, 0.94, 0.14);
    drawGem(pen, colour, cell === 5 ? Special.BOMB : Special.PLAIN, centre, colour === "red" ? 1.05 : 0.9);
  });
  drawLine(pen, "red", LINE);
  return canvas;
}
