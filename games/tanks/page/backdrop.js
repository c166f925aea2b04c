import { DRIVE } from "../../controls/bits.js";
import { calm } from "../../shell/dom.js";
import { Effects } from "./art/effects.js";
import { Figure } from "./figure.js";
import { Flight } from "./flight.js";
import { Renderer } from "./renderer.js";
import { Terrain, drive, flightUnits } from "./rules.js";

const TILES = `
  ..........................
  ..##@..~~~......#..@##....
  ..#....~~~......#....#..@.
  ..........................
  .@..##..............~~....
  ....##..............~~.##.
  ..........................
  ##.....@..........@.......
  .......#..........#....@##
  ..........................
  .~~.##..............##....
  .~~..@..............##..@.
  ..........................
  ..#....#.......~~~.....#..
  ..##@..#.......~~~...@##..
  ..........................`.replace(/\s/g, "");

const STEP_S = 1 / 120;
const STEPS_PER_DRAW_MAX = 12;
const BRIEFING = {
  arena: { title: "", cell: 40, columns: 26, rows: 16, tiles: TILES },
  rules: {
    tick_rate: 1 / STEP_S,
    tank_speed: 120,
    tank_radius: 16,
    tank_hp: 1,
    missile_speed: 360,
    hit_radius: 16,
    brick_hits: 1,
    reload_ticks: 0,
    respawn_ticks: 0,
    shield_ticks: 0,
    score_limit: 0,
    seats: 0,
    missile_damage: 0,
    lag_compensation_ticks: 0,
    bot_effort_percent: 0,
    round_ticks: 0,
    scoreboard_ticks: 0,
  },
};

/** Tanks on manoeuvres behind the title screen. It is scenery, and needs no server. */
export class Backdrop {
  terrain = new Terrain(BRIEFING);
  effects = new Effects(BRIEFING.rules);
  own = undefined;
  /** @type {Map<unknown, Flight>} */
  flights = new Map();
  #poses = [3, 6, 9, 12, 3, 6, 9, 12].map((row, at) => {
    const [x, dir] = at < 4 ? [60 + at * 50, 2] : [1180 - at * 50, 6];
    return { x, y: row * 40 + 20, dir, stride: 0 };
  });
  figures = new Map(
    this.#poses.map((pose, at) => {
      return [at, new Figure(pose, { number: at < 4 ? 1 : 2, name: "", bot: 1, away: 0, spawn_tick: 0 })];
    }),
  );
  #renderer = new Renderer();
  element = this.#renderer.canvas;
  #seconds = 0;
  #drawnSize = "";

  /** @param {number} now */
  draw(now) {
    this.#seconds = Math.max(this.#seconds, now / 1000 - STEPS_PER_DRAW_MAX * STEP_S);
    const view = this.element.getBoundingClientRect();
    const size = `${view.width} ${view.height}`;
    if (calm.matches && size === this.#drawnSize) return;
    this.#drawnSize = size;
    for (; this.#seconds < now / 1000; this.#seconds += STEP_S) this.#step();
    const cover = Math.max(view.width / this.terrain.width, view.height / this.terrain.height) * devicePixelRatio;
    this.#renderer.draw(this, view, cover * 1.03, now);
  }

  #step() {
    this.effects.age(STEP_S);
    for (const [at, figure] of this.figures) {
      const before = this.#poses[at];
      const pose = (this.#poses[at] = drive(before, DRIVE | before.dir, this.terrain));
      const stuck = pose.x === before.x && pose.y === before.y;
      if (stuck || Math.random() < STEP_S / 2) pose.dir = (pose.dir + (Math.random() < 0.5 ? 2 : 6)) % 8;
      figure.move(pose, STEP_S);
      this.effects.follow(figure, STEP_S);
      if (!this.flights.has(at) && Math.random() < STEP_S / 1.5) {
        this.flights.set(at, new Flight({ ...pose }, figure.team));
        this.effects.fire(figure, pose.dir);
      }
    }
    for (const [at, flight] of this.flights) {
      if (!flight.flyTo(flight.units + flightUnits(1, BRIEFING.rules), this.terrain, [...this.figures.values()]))
        continue;
      this.effects.strike(flight.position, flight.team);
      this.flights.delete(at);
    }
  }
}
