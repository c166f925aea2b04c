import { h } from "../../../shell/dom.js";
import { TAU, freshPen } from "../../pen.js";
import { GRADES } from "../universe.js";
import { INK, caption, dart, disc, glow, ring, scatter, trace } from "./ink.js";

/** @import { Sighting } from "../flight/helm.js" */
/** @import { Universe } from "../universe.js" */
/** @import { Pen } from "./ink.js" */
/** @import { Body, Survey } from "../schema.js" */
/** @import { Point } from "../types.js" */

/** The zone units across the shorter side of the view. */
const VIEW_UNITS = 850;
const SUN_UNITS = 55;
const PLANETS = ["#5f9ec9", "#c98a5f", "#7fb58a", "#a58ad1", "#cdb877"];
const [DUST, ROCKS] = [90, 60];
const CENTRE = { x: 0, y: 0 };

/** A zone around the player's ship, or else around its dock. */
export class ZoneArt {
  canvas = h("canvas", { role: "img", "aria-label": "The zone" });
  /** A ship at rest points where it last went. @type {Map<number, number>} */
  #headings = new Map();
  #universe;
  #star;

  /** @param {Universe} universe @param {number} star */
  constructor(universe, star) {
    this.#universe = universe;
    this.#star = star;
  }

  /** @param {Survey} survey @param {Map<number, Sighting>} vessels */
  draw(survey, vessels) {
    const [pen, universe] = [freshPen(this.canvas), this.#universe];
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const dock = { x: survey.dock[0], y: survey.dock[1] };
    const own = vessels.get(universe.shipUnit ?? 0);
    const [eye, scale] = [own ?? dock, Math.min(width, height) / VIEW_UNITS];
    const place = (/** @type {Point} */ { x, y }) => ({
      x: width / 2 + (x - eye.x) * scale,
      y: height / 2 + (y - eye.y) * scale,
    });
    /** @type {(value: number, length: number) => number} */
    const wrap = (value, length) => ((value % length) + length) % length;
    for (let mote = 0; mote < DUST; mote++) {
      const depth = 0.1 + 0.4 * scatter(mote + 0.5);
      const [x, y] = [
        scatter(mote) * width - eye.x * depth * scale,
        scatter(mote + 0.2) * height - eye.y * depth * scale,
      ];
      disc(pen, { x: wrap(x, width), y: wrap(y, height) }, 0.4 + 2 * depth, "#b9c8ff77");
    }
    ring(pen, place(CENTRE), survey.radius * scale, "#7d96e055", 2, [10, 10]);
    glow(pen, place(CENTRE), 4 * SUN_UNITS * scale, "#ffb34799");
    disc(pen, place(CENTRE), SUN_UNITS * scale, "#fff1c9");
    survey.bodies.forEach((body, at) => {
      if (!body.belt) ring(pen, place(CENTRE), Math.hypot(body.x, body.y) * scale, "#ffffff0e");
      if (body.belt) this.#drawBelt(pen, body, place(body), scale);
      else drawPlanet(pen, place(body), body.radius * scale, PLANETS[(this.#star + at) % PLANETS.length]);
    });
    const settlement = universe.settlementAt(this.#star);
    if (settlement) {
      const [at, reach] = [place(dock), universe.rules.reach * scale];
      ring(pen, at, reach, INK.good, 1.5, [6, 6]);
      caption(pen, `Dock of ${universe.traderName(settlement.owner)}`, at.x, at.y + reach + 12, INK.good);
    }
    if (universe.ship?.docked && universe.ship.star === this.#star) dart(pen, place(dock), -TAU / 4, 15, INK.own);
    if (own && [...vessels.values()].some(({ owner }) => owner === 0)) {
      ring(pen, place(own), universe.rules.weapon_range * scale, `${INK.own}33`);
    }
    for (const [unit, vessel] of vessels) {
      const aim = vessels.get(vessel.target) ?? (vessel.mining ? nearestBelt(survey, vessel) : undefined);
      const colour = vessel.target ? this.#colourOf(vessel) : "#6ff0e0";
      if (aim) {
        trace(pen, [place(vessel), place(aim)], `${colour}55`, 6);
        trace(pen, [place(vessel), place(aim)], colour, 1.5);
        glow(pen, place(aim), 20, `${colour}cc`);
      }
      this.#drawVessel(pen, unit, vessel, place(vessel));
    }
    this.#drawRadar(pen, survey, vessels, settlement && dock);
  }

  /** @param {Sighting} vessel */
  #colourOf({ owner }) {
    return owner === 0 ? INK.alien : owner === this.#universe.me ? INK.own : INK.other;
  }

  /** @param {Pen} pen @param {Body} belt @param {Point} at @param {number} scale */
  #drawBelt(pen, belt, at, scale) {
    const radius = belt.radius * scale;
    glow(pen, at, radius * 1.3, "#8f86752e");
    for (let rock = 0; rock < ROCKS; rock++) {
      const [angle, out] = [TAU * scatter(belt.x + rock), radius * Math.sqrt(scatter(belt.y + rock + 0.4))];
      const size = (2 + 8 * scatter(rock) ** 3) * scale + 0.6;
      disc(
        pen,
        { x: at.x + Math.cos(angle) * out, y: at.y + Math.sin(angle) * out },
        size,
        rock % 3 ? "#80786c" : "#b3a892",
      );
    }
    const ores = belt.richness.toSorted((a, b) => b[1] - a[1]).slice(0, 2);
    const names = ores.map(([item]) => this.#universe.goodName(item * GRADES));
    caption(pen, `Belt: ${names.join(", ")}`, at.x, at.y + radius + 16);
  }

  /** @param {Pen} pen @param {number} unit @param {Sighting} vessel @param {Point} at */
  #drawVessel(pen, unit, vessel, at) {
    const [colour, moves] = [this.#colourOf(vessel), Math.hypot(vessel.vx, vessel.vy) > 10];
    if (moves) this.#headings.set(unit, Math.atan2(vessel.vy, vessel.vx));
    const angle = this.#headings.get(unit) ?? -TAU / 4;
    if (vessel.owner === 0) {
      glow(pen, at, 26, `${colour}66`);
      ring(pen, at, 11, colour, 7, [3, 5.6]);
      disc(pen, at, 8, colour);
      disc(pen, at, 3, INK.space);
    } else {
      if (moves) glow(pen, { x: at.x - 14 * Math.cos(angle), y: at.y - 14 * Math.sin(angle) }, 13, "#8fd0ffee");
      dart(pen, at, angle, 15, colour);
      if (colour !== INK.own) caption(pen, this.#universe.traderName(vessel.owner), at.x, at.y + 28, colour);
    }
    if (vessel.hull === vessel.hull_max) return;
    const bar = (/** @type {number} */ share) =>
      [0, share].map((along) => ({ x: at.x - 16 + 32 * along, y: at.y - 24 }));
    trace(pen, bar(1), "#ffffff33", 3);
    trace(pen, bar(vessel.hull / vessel.hull_max), colour, 3);
  }

  /** @param {Pen} pen @param {Survey} survey @param {Map<number, Sighting>} vessels @param {Point | undefined} dock */
  #drawRadar(pen, { radius, bodies }, vessels, dock) {
    const size = Math.min(70, this.canvas.clientWidth / 8);
    const place = (/** @type {Point} */ { x, y }) => ({
      x: this.canvas.clientWidth - 12 - size + (x * size) / radius,
      y: 12 + size + (y * size) / radius,
    });
    disc(pen, place(CENTRE), size, "#131b23dd");
    ring(pen, place(CENTRE), size, "#ffffff30");
    disc(pen, place(CENTRE), 3, "#fff1c9");
    for (const body of bodies) disc(pen, place(body), body.belt ? 5 : 2, body.belt ? "#b3a89277" : INK.muted);
    if (dock) ring(pen, place(dock), 5, INK.good);
    for (const vessel of vessels.values()) disc(pen, place(vessel), 2.5, this.#colourOf(vessel));
  }
}

/** @param {Pen} pen @param {Point} at @param {number} radius @param {string} colour */
function drawPlanet(pen, at, radius, colour) {
  const shade = pen.createRadialGradient(at.x - radius / 2, at.y - radius / 2, 0, at.x, at.y, radius * 1.2);
  shade.addColorStop(0, colour);
  shade.addColorStop(1, "#101528");
  glow(pen, at, radius * 1.5, `${colour}55`);
  disc(pen, at, radius, shade);
}

/** @param {Survey} survey @param {Point} to */
export function nearestBelt({ bodies }, to) {
  const gap = (/** @type {Body} */ { x, y, radius }) => Math.hypot(x - to.x, y - to.y) - radius;
  return bodies
    .filter(({ belt }) => belt)
    .sort((a, b) => gap(a) - gap(b))
    .at(0);
}
