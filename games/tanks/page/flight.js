import { ahead } from "./rules.js";

/** @import { Figure } from "./figure.js" */
/** @import { Heading, Terrain } from "./rules.js" */

/** A missile as it is drawn. Where it seems to strike is only for show: the server decides what it hits. */
export class Flight {
  /** How far it has come on each axis. */
  units = 0;
  spent = false;

  /** @param {Heading} launch @param {number} team */
  constructor(launch, team) {
    this.launch = launch;
    this.team = team;
  }

  get position() {
    return ahead(this.launch, this.units);
  }

  /**
   * Flies on until it has come `units`, or meets a wall or one of `targets`.
   * @param {number} units @param {Terrain} terrain @param {Figure[]} targets
   * @returns {boolean} Whether it struck just now.
   */
  flyTo(units, terrain, targets) {
    const reach = terrain.rules.hit_radius;
    while (!this.spent && this.units < units) {
      this.units = Math.min(units, Math.floor(this.units) + 1);
      const { x, y } = this.position;
      const touches = (/** @type {Figure} */ tank) => Math.abs(tank.x - x) <= reach && Math.abs(tank.y - y) <= reach;
      this.spent = terrain.stopsMissile(x, y) || targets.some((tank) => tank.team !== this.team && touches(tank));
      if (this.spent) return true;
    }
    return false;
  }
}
