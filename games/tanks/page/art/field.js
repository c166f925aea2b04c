import { box, dice, penOf } from "../../pen.js";
import { Tile, isWall } from "../rules.js";
import * as tiles from "./tiles.js";

/** @import { Pen } from "../../pen.js" */
/** @import { Terrain } from "../rules.js" */

const { CELL } = tiles;

/** A picture of the terrain at the screen's own resolution, painted again only where a brick has changed. */
export class Field {
  canvas = document.createElement("canvas");
  #pen = penOf(this.canvas);
  #cellPixels = 0;
  /** @type {Terrain | undefined} */
  #painted;

  /** @param {Terrain} terrain @param {number} cellPixels A whole number, so that cells meet without seams. */
  update(terrain, cellPixels) {
    const { columns, rows } = terrain.arena;
    const painted = this.#painted;
    this.#painted = terrain;
    if (painted?.arena !== terrain.arena || cellPixels !== this.#cellPixels) {
      this.#cellPixels = cellPixels;
      [this.canvas.width, this.canvas.height] = [columns * cellPixels, rows * cellPixels];
      this.#paint(terrain, 0, 0, columns, rows);
    } else if (painted.hits !== terrain.hits) {
      terrain.hits.forEach((hits, cell) => {
        if (hits === (painted.hits[cell] ?? 0)) return;
        this.#paint(terrain, (cell % columns) - 1, Math.floor(cell / columns) - 1, 3, 3);
      });
    }
  }

  /** @param {Terrain} terrain @param {number} left @param {number} top @param {number} width @param {number} height */
  #paint(terrain, left, top, width, height) {
    const [pen, pixels] = [this.#pen, this.#cellPixels];
    const { columns, rows, tiles: original } = terrain.arena;
    /** @type {(column: number, row: number) => string | undefined} */
    const tileAt = (column, row) =>
      column >= 0 && column < columns ? terrain.tile(row * columns + column) : undefined;

    /** @type {(draw: (tile: string, cell: number, near: (right: number, down: number) => string | undefined) => void) => void} */
    const layer = (draw) => {
      // Shadows and patches reach in from the cells around.
      for (let row = Math.max(0, top - 1); row < Math.min(rows, top + height + 1); row++) {
        for (let column = Math.max(0, left - 1); column < Math.min(columns, left + width + 1); column++) {
          const cell = row * columns + column;
          pen.setTransform(pixels / CELL, 0, 0, pixels / CELL, column * pixels, row * pixels);
          draw(terrain.tile(cell), cell, (right, down) => tileAt(column + right, row + down));
        }
      }
    };

    pen.save();
    pen.beginPath();
    pen.rect(left * pixels, top * pixels, width * pixels, height * pixels);
    pen.clip();
    box(pen, tiles.GROUND, 0, 0, this.canvas.width, this.canvas.height);
    layer((_, cell) => tiles.drawPatch(pen, dice(-cell - 2)));
    layer((tile, cell, near) => {
      tiles.drawGround(pen, dice(cell), ((cell % columns) + Math.floor(cell / columns)) % 2 === 1);
      if (tile === Tile.WATER) tiles.drawWater(pen, (right, down) => (near(right, down) ?? tile) === tile);
      else if (Tile.SPAWNS.includes(tile)) tiles.drawSpawn(pen, Tile.SPAWNS.indexOf(tile));
      else if (tile !== original[cell]) tiles.drawRubble(pen, dice(cell));
    });
    layer((tile) => isWall(tile) && tiles.drawWallShadow(pen));
    layer((tile, cell, near) => {
      const joins = (/** @type {number} */ right, /** @type {number} */ down) => isWall(near(right, down));
      if (tile === Tile.STEEL) tiles.drawSteel(pen, joins);
      if (tile === Tile.BRICK)
        tiles.drawBrick(pen, dice(cell), joins, (terrain.hits[cell] ?? 0) / terrain.rules.brick_hits);
    });
    pen.restore();
  }
}

/** The part of the terrain that moves, in field units. @param {Pen} pen @param {Terrain} terrain @param {number} seconds */
export function drawWaves(pen, { arena }, seconds) {
  for (let cell = arena.tiles.indexOf(Tile.WATER); cell >= 0; cell = arena.tiles.indexOf(Tile.WATER, cell + 1)) {
    pen.save();
    pen.translate((cell % arena.columns) * arena.cell, Math.floor(cell / arena.columns) * arena.cell);
    pen.scale(arena.cell / CELL, arena.cell / CELL);
    tiles.drawRipples(pen, dice(cell), seconds);
    pen.restore();
  }
}
