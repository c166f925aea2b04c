import { DRIVE } from "../../controls/bits.js";
import { between } from "../plane.js";
import { Effects } from "./art/effects.js";
import { Figure } from "./figure.js";
import { Flight } from "./flight.js";
import { Terrain, Tile, drive, flightUnits, teamOf } from "./rules.js";

/** @import { Timeline } from "../../net/timeline.js" */
/** @import { Pilot } from "./pilot.js" */
/** @import { Frame, Heading, Pose } from "./rules.js" */
/** @import { Briefing, CrewRow } from "./schema.js" */
/** @typedef {{ tick: number, victim: CrewRow, killer: CrewRow | undefined }} Kill */

/** The time in which a revision to another tank's path fades to about a third. */
const REVISION_FADE_S = 0.09;
/** Changes further back than this, as after a hidden tab, are not shown happening. */
const NEWS_AGE_S_MAX = 1;
const KILLS_KEPT = 5;

/** What is drawn of a battle: the others at the playhead, and the player's own tank and missiles as predicted. */
export class Scene {
  /** The living tanks, by unit id. @type {Map<number, Figure>} */
  figures = new Map();
  /** By unit id, or by predicted shot. @type {Map<unknown, Flight>} */
  flights = new Map();
  /** Oldest first. @type {Kill[]} */
  kills = [];
  /** The newest frame that the playhead has reached. @type {Frame | undefined} */
  frame;
  #briefing;
  #timeline;
  #pilot;

  /** @param {Briefing} briefing @param {Timeline} timeline @param {Pilot} [pilot] */
  constructor(briefing, timeline, pilot) {
    this.#briefing = briefing;
    this.#timeline = timeline;
    this.#pilot = pilot;
    this.terrain = new Terrain(briefing);
    this.effects = new Effects(briefing.rules);
  }

  get own() {
    return this.#pilot && this.figures.get(this.#pilot.seat);
  }

  /** @param {number} now */
  update(now) {
    const { tick_rate } = this.#briefing.rules;
    const tickBefore = this.#timeline.tick;
    const reached = this.#timeline.advance(now);
    const { tick } = this.#timeline;
    const seconds = Math.max(0, tick - tickBefore) / tick_rate;
    this.effects.age(seconds);
    for (const frame of reached) {
      const fresh = frame.tick - (this.frame?.tick ?? -Infinity) < NEWS_AGE_S_MAX * tick_rate;
      if (this.frame && fresh) this.#showChanges(this.frame, frame);
      this.frame = frame;
      this.terrain = new Terrain(this.#briefing, frame);
    }
    if (!this.frame) return;
    this.#moveTanks(this.frame, tickBefore, seconds, now);
    this.#moveMissiles(this.frame, now);
  }

  /** @param {Frame} before @param {Frame} frame */
  #showChanges(before, frame) {
    const crews = frame.rows("crew");
    for (const [id, crew] of crews) {
      const [figure, was] = [this.figures.get(id), before.rows("crew").get(id)];
      const hurt = (frame.rows("tank").get(id)?.hp ?? 0) < (before.rows("tank").get(id)?.hp ?? 0);
      if (was && crew.deaths > was.deaths) {
        const killer = [...crews.values()].find((other) => other.number === crew.killed_by);
        this.kills = [...this.kills, { tick: frame.tick, victim: crew, killer }].slice(-KILLS_KEPT);
        if (figure) this.effects.explode(figure, figure === this.own);
      } else if (figure && hurt) {
        this.effects.hurt(figure, figure === this.own);
      }
    }
    const terrain = new Terrain(this.#briefing, frame);
    if (terrain.hits === this.terrain.hits) return;
    terrain.hits.forEach((hits, cell) => {
      if (hits === this.terrain.hits[cell]) return;
      this.effects.crumble(terrain.centreOf(cell), terrain.tile(cell) !== Tile.BRICK);
    });
  }

  /** @param {Frame} frame @param {number} tickBefore @param {number} seconds @param {number} now */
  #moveTanks(frame, tickBefore, seconds, now) {
    const { tank_hp, shield_ticks } = this.#briefing.rules;
    const { tick } = this.#timeline;
    const living = new Map();
    for (const [id, crew] of frame.rows("crew")) {
      const tank = frame.rows("tank").get(id);
      if (!tank || tank.hp === 0) continue;
      let figure = this.figures.get(id);
      if (figure?.crew.spawn_tick !== crew.spawn_tick) figure = undefined;
      const isNew = !figure;
      figure ??= new Figure(tank, crew);

      if (id !== this.#pilot?.seat) {
        // A late snapshot revises where the tank was a moment ago. The difference fades instead of showing as a jump.
        const revised = isNew ? figure.onPath : this.#pathAt(id, tickBefore, tank);
        const left = Math.exp(-seconds / REVISION_FADE_S);
        const { drift, onPath } = figure;
        figure.drift = { x: (drift.x + onPath.x - revised.x) * left, y: (drift.y + onPath.y - revised.y) * left };
        const { x, y, dir } = (figure.onPath = this.#pathAt(id, tick, tank));
        figure.move({ x: x + figure.drift.x, y: y + figure.drift.y, dir }, seconds);
      } else if (this.#pilot.predictor.state?.spawnTick === crew.spawn_tick) {
        // Otherwise the prediction already knows of a death that the playhead has yet to reach.
        figure.move({ ...this.#pilot.predictor.state, ...this.#pilot.predictor.place(now) }, seconds);
      }
      figure.crew = crew;
      figure.health = tank.hp / tank_hp;
      figure.shield = shield_ticks > 0 ? Math.max(0, 1 - (tick - crew.spawn_tick) / shield_ticks) : 0;
      if (isNew && seconds > 0) this.effects.arrive(figure);
      this.effects.follow(figure, seconds);
      living.set(id, figure);
    }
    this.figures = living;
  }

  /**
   * Where a tank is at a tick: between two snapshots, or past the newest by driving on as it was.
   * @param {number} id @param {number} tick @param {Pose} otherwise Taken when the tank is between lives.
   * @returns {Heading}
   */
  #pathAt(id, tick, otherwise) {
    const { from, to, share } = this.#timeline.around(tick);
    const [start, end] = [from.rows("tank").get(id), to.rows("tank").get(id)];
    if (!start || !end || from.rows("crew").get(id)?.spawn_tick !== to.rows("crew").get(id)?.spawn_tick)
      return otherwise;
    if (share <= 1) return { ...between(start, end, Math.max(0, share)), dir: end.dir };
    const controls = start.x === end.x && start.y === end.y ? 0 : DRIVE | end.dir;
    /** @type {Pose} */
    let pose = end;
    for (let whole = Math.floor(tick - to.tick); whole > 0; whole--) pose = drive(pose, controls, this.terrain);
    return { ...between(pose, drive(pose, controls, this.terrain), tick % 1), dir: end.dir };
  }

  /** @param {Frame} frame @param {number} now */
  #moveMissiles(frame, now) {
    const figures = [...this.figures.values()];
    const flights = new Map();
    /** @type {(key: unknown, launch: Heading, owner: number, ticks: number, targets: Figure[]) => void} */
    const fly = (key, launch, owner, ticks, targets) => {
      const flight = this.flights.get(key) ?? new Flight(launch, teamOf(owner));
      const shooter = this.flights.has(key) ? undefined : figures.find((figure) => figure.crew.number === owner);
      if (shooter && ticks < this.#briefing.rules.reload_ticks / 2) this.effects.fire(shooter, launch.dir);
      const units = flightUnits(ticks, this.#briefing.rules);
      if (flight.flyTo(units, this.terrain, targets)) this.effects.strike(flight.position, flight.team);
      flights.set(key, flight);
    };

    const ownNumber = this.#pilot && frame.rows("crew").get(this.#pilot.seat)?.number;
    for (const [id, missile] of frame.rows("missile")) {
      if (missile.owner === ownNumber) continue;
      fly(id, missile, missile.owner, this.#timeline.tick - missile.launch_tick + 1, []);
    }
    if (this.#pilot && ownNumber) {
      const clock = this.#pilot.clock(now);
      for (const shot of this.#pilot.shots.flying) fly(shot, shot, ownNumber, clock - shot.input + 1, figures);
    }
    for (const [key, flight] of this.flights) {
      if (!flights.has(key) && !flight.spent) this.effects.strike(flight.position, flight.team);
    }
    this.flights = flights;
  }
}
