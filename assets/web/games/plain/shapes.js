// Reads a picture out of any layout, by the names of its fields.

import { between, clamp } from "../plane.js";

/** @import { Kind } from "../../net/protocol.js" */
/** @import { Timeline } from "../../net/timeline.js" */

/**
 * @typedef {object} Shape
 * @property {number} id
 * @property {string} kind
 * @property {object} row
 * @property {number} sides 0 for a disc.
 * @property {number} colour An index into any palette.
 * @property {number} x
 * @property {number} y
 * @property {number | undefined} radius
 * @property {string | undefined} name
 */

const SIDES = [0, 4, 3, 6, 5];
const COLOURS = ["#ffb627", "#3d9bf5", "#e879f9", "#7be07f", "#ff5d4f", "#5eead4", "#a5a0ff", "#e8e2d0"];
/** In CSS pixels. */
const RADIUS = 11;

/** @param {Kind} kind */
export const isPlaced = ({ fields }) =>
  ["x", "y"].every((axis) => fields.some(({ name }) => name === axis)) ||
  fields.some(
    ({ name, shape, len }) => name === "at" && (shape === "vec2" ? len === 2 : shape === "vec3" && len === 3),
  );

/** Where a row of a placed kind is. @param {any} row @returns {import("../plane.js").Point} */
export const placeOf = (row) => ("x" in row && "y" in row ? row : row.at);

/**
 * A shape for each row with an `x` and a `y`, or a vector `at`, at the playhead. Any row of its unit may give
 * `radius`, `team` and `name`.
 * @param {Kind[]} layout @param {Timeline} timeline
 * @returns {Shape[]}
 */
export function shapesOf(layout, timeline) {
  const { from, to, share } = timeline.around(timeline.tick);
  /** @type {(id: number, field: string) => any} */
  const lookUp = (id, field) =>
    layout.map((kind) => to.rows(kind.name).get(id)?.[field]).find((value) => value !== undefined);
  return layout.filter(isPlaced).flatMap((kind, at) =>
    [...to.rows(kind.name)].map(([id, row]) => {
      const before = from.rows(kind.name).get(id) ?? row;
      const { x, y } = between(placeOf(before), placeOf(row), Math.min(1, share));
      const [radius, team, name] = ["radius", "team", "name"].map((field) => lookUp(id, field));
      const sides = SIDES[at % SIDES.length];
      return { id, kind: kind.name, row, sides, colour: team ?? at + 2, x, y, radius, name };
    }),
  );
}

/** @param {CanvasRenderingContext2D} pen @param {Shape} shape @param {number} scale @param {boolean} own */
export function drawShape(pen, shape, scale, own) {
  const [x, y, radius] = [shape.x * scale, shape.y * scale, shape.radius ? Math.abs(shape.radius) * scale : RADIUS];
  const colour = COLOURS[Math.abs(shape.colour) % COLOURS.length];
  // A radius is a true distance, so it is always drawn round.
  const sides = shape.radius ? 0 : shape.sides;
  pen.beginPath();
  if (sides === 0) pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < sides; corner++) {
    const angle = (2 * Math.PI * corner) / sides;
    pen.lineTo(x + Math.sin(angle) * radius, y - Math.cos(angle) * radius);
  }
  pen.closePath();
  pen.fillStyle = `${colour}${shape.radius ? "33" : "cc"}`;
  [pen.strokeStyle, pen.lineWidth] = own ? ["#ffffff", 4] : [colour, 2];
  pen.fill();
  pen.stroke();
  [pen.fillStyle, pen.font, pen.textAlign] = ["#e9eef3", "12px system-ui, sans-serif", "center"];
  const half = pen.measureText(shape.name ?? "").width / 2;
  const left = pen.getTransform().e / devicePixelRatio;
  // A name at the edge stays on the screen.
  const middle = clamp(x, half - left, pen.canvas.clientWidth - left - half);
  pen.fillText(shape.name ?? "", middle, y - radius - 7);
}
