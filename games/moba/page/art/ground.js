// The map as a circuit board: lanes and clearings between raised, dark blocks.

import { box, dice, disc, line, placed, ring } from "../../pen.js";
import { Kind, isOpen, pointOf } from "../rules.js";
import { SIDES, regular, stroke } from "./ink.js";

/** @import { Pen } from "../../pen.js" */
/** @import { MapInfo } from "../schema.js" */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Area In map units. */
/** @typedef {{ map: MapInfo, fountainRadius: number, sides: number[] }} Board `sides` is by team. */

const FLOOR = "#27564a";
const WALL = "#111a22";
/** Walls are drawn this far inside their cells, as a share of one, since only a unit's centre is kept out of them. */
const INSET = 0.26;
const LANE_CELLS = 4.4;
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]]; // prettier-ignore

/** Paints a part of the map on a clear canvas. @param {Pen} pen In map units. @param {Board} board @param {Area} area */
export function paintGround(pen, board, area) {
  const { map } = board;
  const { floor, edge } = outline(map, area);
  const inset = 2 * INSET * map.cell;
  /** @type {(colour: string, width: number, down: number) => void} */
  const rim = (colour, width, down) =>
    placed(pen, { x: 0, y: down }, 0, 1, () => {
      [pen.strokeStyle, pen.lineWidth] = [colour, width];
      pen.stroke(edge);
    });
  pen.lineCap = pen.lineJoin = "round";
  pen.fillStyle = FLOOR;
  pen.fill(floor);
  rim(FLOOR, inset, 0);

  pen.globalCompositeOperation = "source-atop";
  eachCell(map, area, (column, row, roll) => floorDetail(pen, map.cell, column, row, roll));
  paintLanes(pen, map);
  paintPlaces(pen, board);

  // From here on each layer goes under the last: the walls' faces, their lit edge and their tops.
  pen.globalCompositeOperation = "destination-over";
  for (const down of [0, -14, -28]) rim("#1b2c35", inset + 2, down);
  for (const down of [0, -14, -28]) rim("#43606e", inset + 14, down);
  eachCell(map, area, (column, row, roll) => wallDetail(pen, map, column, row, roll));
  box(
    pen,
    WALL,
    area.left - map.cell,
    area.top - map.cell,
    area.right - area.left + 2 * map.cell,
    area.bottom - area.top + 2 * map.cell,
  );
  pen.globalCompositeOperation = "source-over";
}

/** Visits each cell that can draw into an area, with its own dice. @param {MapInfo} map @param {Area} area @param {(column: number, row: number, roll: () => number) => void} visit */
function eachCell({ cell }, area, visit) {
  for (let row = Math.floor(area.top / cell) - 2; row < area.bottom / cell + 2; row++) {
    for (let column = Math.floor(area.left / cell) - 2; column < area.right / cell + 2; column++) {
      const roll = dice(row * 1009 + column);
      roll();
      visit(column, row, roll);
    }
  }
}

/** The open ground and its border, by marching squares between the cells' centres. @param {MapInfo} map @param {Area} area */
function outline(map, area) {
  const [floor, edge] = [new Path2D(), new Path2D()];
  eachCell(map, area, (column, row) => {
    const open = CORNERS.map(([x, y]) => isOpen(map, column + x, row + y));
    /** @type {{ x: number, y: number, onEdge: boolean }[]} */
    const points = [];
    /** @type {(x: number, y: number, onEdge: boolean) => unknown} */
    const add = (x, y, onEdge) =>
      points.push({ x: (column + x + 0.5) * map.cell, y: (row + y + 0.5) * map.cell, onEdge });
    CORNERS.forEach(([x, y], at) => {
      const next = (at + 1) % CORNERS.length;
      if (open[at]) add(x, y, false);
      if (open[at] !== open[next]) add((x + CORNERS[next][0]) / 2, (y + CORNERS[next][1]) / 2, true);
    });
    points.forEach((point, at) => {
      const next = points[(at + 1) % points.length];
      floor[at === 0 ? "moveTo" : "lineTo"](point.x, point.y);
      if (!point.onEdge || !next.onEdge) return;
      edge.moveTo(point.x, point.y);
      edge.lineTo(next.x, next.y);
    });
  });
  return { floor, edge };
}

/** A trace between two pads. @type {(pen: Pen, cell: number, column: number, row: number, roll: () => number) => void} */
function floorDetail(pen, cell, column, row, roll) {
  if ((column + row) % 2 !== 0 || roll() > 0.4) return;
  const turn = (Math.floor(roll() * 4) * Math.PI) / 2;
  placed(pen, { x: (column + 0.5) * cell, y: (row + 0.5) * cell }, turn, cell / 100, () => {
    line(pen, "#306555", 6, [-55, -20, 0, -20, 35, 15, 55, 15]);
    for (const [x, y] of [
      [-55, -20],
      [55, 15],
    ]) {
      // prettier-ignore
      disc(pen, "#306555", x, y, 10);
      disc(pen, "#204a40", x, y, 4);
    }
  });
}

/** A chip, drawn from the top down. @type {(pen: Pen, map: MapInfo, column: number, row: number, roll: () => number) => void} */
function wallDetail(pen, map, column, row, roll) {
  const isDeep = [-1, 0, 1].every((x) => [-1, 0, 1].every((y) => !isOpen(map, column + x, row + y)));
  if (!isDeep || column % 2 !== 0 || row % 2 !== 0 || roll() > 0.55) return;
  const [width, height] = [50 + roll() * 70, 40 + roll() * 40];
  placed(pen, { x: (column + 0.5) * map.cell, y: (row + 0.5) * map.cell }, 0, map.cell / 100, () => {
    disc(pen, "#2b3d49", 12 - width / 2, 12 - height / 2, 4);
    box(pen, "#19252f", -width / 2, -height / 2, width, height, 6);
    for (let x = 10 - width / 2; x < width / 2 - 10; x += 17) box(pen, "#263642", x, -9 - height / 2, 7, height + 18);
  });
}

/** @param {Pen} pen @param {MapInfo} map */
function paintLanes(pen, { lanes, cell }) {
  /** @type {(colour: string, width: number) => void} */
  const along = (colour, width) => lanes.forEach((lane) => line(pen, colour, width, lane.flat()));
  along("#8f8552", LANE_CELLS * cell + 16);
  along("#4a5a62", LANE_CELLS * cell);
  for (const share of [0.66, 0.22]) {
    along("#53656d", LANE_CELLS * cell * share + 7);
    along("#4a5a62", LANE_CELLS * cell * share - 7);
  }
}

/** Camps and fountains. @param {Pen} pen @param {Board} board */
function paintPlaces(pen, { map, fountainRadius, sides }) {
  for (const { at, kind } of map.camps) {
    const radius = kind === Kind.BOSS ? 210 : 140;
    placed(pen, pointOf(at), 0, 1, () => {
      disc(pen, "#1f473e", 0, 0, radius);
      pen.setLineDash([26, 22]);
      ring(pen, "#7d7a3e", 6, radius);
    });
  }
  map.fountains.forEach((at, team) => {
    const { main, light } = SIDES[sides[team]];
    placed(pen, pointOf(at), 0, 1, () => {
      disc(pen, "#2b3a48", 0, 0, fountainRadius);
      for (const share of [1, 0.66, 0.33]) disc(pen, `${main}24`, 0, 0, fountainRadius * share);
      ring(pen, main, 8, fountainRadius);
      stroke(pen, `${light}50`, 7, regular(6, fountainRadius * 0.26));
      stroke(pen, `${light}50`, 22, "M-42 0h84M0-42v84");
    });
  });
}
