import { h } from "../../../shell/dom.js";
import { box, dice, glow, penOf, placed } from "../../pen.js";
import { Figure } from "../figure.js";
import { CELL, GROUND, drawBrick, drawGround, drawPatch, drawSteel, drawWallShadow } from "./tiles.js";
import { drawMissile, drawTank } from "./tank.js";

const TILES = ["..#..@", "......", "@..##."];
const ZOOM = 3.5;

/** A duel, for the game's card. */
export function drawCover() {
  const canvas = h("canvas", { width: `${TILES[0].length * CELL * ZOOM}`, height: `${TILES.length * CELL * ZOOM}` });
  const pen = penOf(canvas);
  box(pen, GROUND, 0, 0, canvas.width, canvas.height);
  pen.scale(ZOOM, ZOOM);
  /** @type {(draw: (tile: string, roll: () => number) => void) => void} */
  const layer = (draw) =>
    [...TILES.join("")].forEach((tile, cell) => {
      const at = { x: (cell % TILES[0].length) * CELL, y: Math.floor(cell / TILES[0].length) * CELL };
      placed(pen, at, 0, 1, () => draw(tile, dice(cell + 40)));
    });
  layer((_, roll) => drawPatch(pen, roll));
  layer((_, roll) => drawGround(pen, roll, false));
  layer((tile) => tile !== "." && drawWallShadow(pen));
  layer((tile) => tile === "@" && drawSteel(pen, () => false));
  layer((tile, roll) => tile === "#" && drawBrick(pen, roll, () => false, roll() < 0.5 ? 0.5 : 0));

  for (const [number, x, y, dir] of [
    [1, 44, 54, 2],
    [2, 198, 66, 6],
  ]) {
    // prettier-ignore
    const figure = new Figure({ x, y, dir }, { number, name: "", bot: 1, away: 0, spawn_tick: 0 });
    figure.hullAngle -= 0.35;
    placed(pen, figure, 0, 1.15, () => drawTank(pen, figure));
    const muzzle = { x: x + (dir === 2 ? 30 : -30), y };
    placed(pen, muzzle, 0, 1, () => glow(pen, "#ffc466", 14));
    placed(pen, { x: x + (dir === 2 ? 84 : -72), y }, figure.turretAngle, 1.1, () => drawMissile(pen, figure.team, 44));
  }
  return canvas;
}
