import { h } from "../../../shell/dom.js";
import { glow, penOf, placed } from "../../pen.js";
import { Kind } from "../rules.js";
import { paintGround } from "./ground.js";
import { lookOf } from "./heroes.js";
import { SIDES, oval, shape } from "./ink.js";
import { drawUnit } from "./units.js";

/** @import { MapInfo } from "../schema.js" */

const [WIDTH, HEIGHT] = [840, 420];

/** @type {MapInfo} */
const MAP = {
  title: "",
  cell: 70,
  columns: 12,
  rows: 7,
  tiles: "###.....####".padEnd(12 * 7, "."),
  // A real map has two, which this picture does not show.
  fountains: /** @type {any} */ ([]),
  lanes: [[[-200, 330], [1040, 220]]], // prettier-ignore
  camps: [],
};

/** A fight under a tower, for the game's card. */
export function drawCover() {
  const canvas = h("canvas", { width: `${WIDTH}`, height: `${HEIGHT}` });
  const pen = penOf(canvas, true);
  paintGround(pen, { map: MAP, fountainRadius: 0, sides: [] }, { left: 0, top: 0, right: WIDTH, bottom: HEIGHT });
  /** @type {(kind: number, side: number, x: number, y: number, scale: number) => void} */
  const unit = (kind, side, x, y, scale) =>
    placed(pen, { x, y }, 0, scale, () => {
      pen.scale(side ? -1 : 1, 1);
      drawUnit(pen, kind, SIDES[side]);
    });
  /** @type {(name: string, side: number, x: number, y: number) => void} */
  const hero = (name, side, x, y) =>
    placed(pen, { x, y }, 0, 1.45, () => {
      shape(pen, `${SIDES[side].main}99`, oval(0, 40, 44, 17), 0);
      lookOf({ code: 0, name }).draw(pen);
    });
  unit(Kind.OUTER_TOWER, 1, 760, 255, 2.4);
  unit(Kind.MELEE, 0, 370, 315, 1.1);
  unit(Kind.MELEE, 1, 475, 308, 1.1);
  hero("Python", 0, 260, 150);
  hero("C++", 0, 120, 250);
  hero("Rust", 1, 540, 150);
  hero("Go", 1, 625, 265);
  placed(pen, { x: 410, y: 145 }, 0, 1, () => {
    shape(pen, "#ffd94a66", "M0-14L-85 0L0 14z", 0);
    glow(pen, "#ffd94a", 48);
    shape(pen, "#fff6cf", oval(0, 0, 13), 0);
  });
  return canvas;
}
