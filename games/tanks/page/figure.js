import { teamOf } from "./rules.js";

/** @import { Heading } from "./rules.js" */
/** @import { CrewRow } from "./schema.js" */

const HULL_TURN_S = 0.07;
const TURRET_TURN_S = 0.025;

/** A tank as it is drawn: it turns and recoils over time, where the rules do it at once. */
export class Figure {
  /** The distance driven, which moves the treads. */
  odometer = 0;
  /** These fall from 1 to 0 after a shot and after a hit. */
  recoil = 0;
  flinch = 0;
  /** Shares of the whole, from 0 to 1. */
  health = 1;
  shield = 0;
  /** What is left to show of revisions to its path. */
  drift = { x: 0, y: 0 };

  /** @param {Heading} at @param {Pick<CrewRow, "number" | "name" | "bot" | "away" | "spawn_tick">} crew */
  constructor({ x, y, dir }, crew) {
    this.x = x;
    this.y = y;
    this.hullAngle = this.turretAngle = angleOf(dir);
    this.crew = crew;
    this.team = teamOf(crew.number);
    /** Where its path last put it, before the drift. */
    this.onPath = { x, y };
  }

  /** @param {Heading} to @param {number} seconds */
  move({ x, y, dir }, seconds) {
    this.odometer += Math.hypot(x - this.x, y - this.y);
    [this.x, this.y] = [x, y];
    this.hullAngle = turned(this.hullAngle, angleOf(dir), seconds / HULL_TURN_S);
    this.turretAngle = turned(this.turretAngle, angleOf(dir), seconds / TURRET_TURN_S);
    this.recoil = Math.max(0, this.recoil - seconds * 5);
    this.flinch = Math.max(0, this.flinch - seconds * 6);
  }
}

/** Clockwise from up. @param {number} dir */
export const angleOf = (dir) => (dir * Math.PI) / 4;

/** Eases an angle towards another the short way round. @param {number} from @param {number} to @param {number} time */
function turned(from, to, time) {
  return from + Math.atan2(Math.sin(to - from), Math.cos(to - from)) * (1 - Math.exp(-time));
}
