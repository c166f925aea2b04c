import { TAU, box, disc, glow, line, placed, polygon, ring } from "../../pen.js";
import { angleOf } from "../figure.js";
import { artScale } from "../rules.js";
import { TEAMS } from "../teams.js";
import { MUZZLE, drawWreck } from "./tank.js";
import { BRICKS } from "./tiles.js";

/** @import { Figure } from "../figure.js" */
/** @import { Pen } from "../../pen.js" */
/** @import { Point } from "../rules.js" */
/** @import { Rules } from "../schema.js" */

/**
 * Something short-lived. `draw` gets the share of its life that has passed, and draws around the origin.
 * @typedef {Point & { angle: number, born: number, life: number, draw: (pen: Pen, age: number) => void }} Particle
 */

const PARTICLES_PER_LAYER_MAX = 600;
const TREAD_MARK_SPACING = 9;

/** @type {(low: number, high: number) => number} */
const random = (low, high) => low + Math.random() * (high - low);
/** Fast at first, then settling. @param {number} age */
const eased = (age) => 1 - (1 - age) ** 3;

/** Flashes, smoke, debris and marks on the ground. They run on the battle's clock, so a paused replay holds them. */
export class Effects {
  seconds = 0;
  /** These fall to 0 after the player's own tank is hit. */
  shake = 0;
  pain = 0;
  /** Under the tanks. @type {Particle[]} */
  #ground = [];
  /** Over them. @type {Particle[]} */
  #air = [];
  /** The odometer at each tank's last tread mark. @type {WeakMap<Figure, number>} */
  #marked = new WeakMap();
  #scale;

  /** @param {Rules} rules */
  constructor(rules) {
    this.#scale = artScale(rules);
  }

  /** @param {number} seconds */
  age(seconds) {
    this.seconds += seconds;
    this.shake = Math.max(0, this.shake - seconds * 3);
    this.pain = Math.max(0, this.pain - seconds * 2.5);
    const lasting = (/** @type {Particle[]} */ layer) =>
      layer.filter(({ born, life }) => this.seconds < born + life).slice(-PARTICLES_PER_LAYER_MAX);
    [this.#ground, this.#air] = [lasting(this.#ground), lasting(this.#air)];
  }

  /** @param {Pen} pen @param {"ground" | "air"} layer */
  draw(pen, layer) {
    for (const particle of layer === "ground" ? this.#ground : this.#air) {
      const age = (this.seconds - particle.born) / particle.life;
      placed(pen, particle, particle.angle, this.#scale, () => particle.draw(pen, age));
    }
  }

  /** Leaves tread marks behind a tank, and smoke if it is badly hurt. @param {Figure} tank @param {number} seconds */
  follow(tank, seconds) {
    if (tank.odometer - (this.#marked.get(tank) ?? 0) > TREAD_MARK_SPACING * this.#scale) {
      this.#marked.set(tank, tank.odometer);
      this.#add(this.#ground, tank, tank.hullAngle, 1.8, (pen, age) => {
        pen.globalAlpha = 0.22 * (1 - age);
        for (const left of [-15, 9]) box(pen, "#000000", left, 4, 6, 5);
      });
    }
    if (tank.health <= 0.4 && Math.random() < seconds * 9) this.#smoke(tank, 1, 7, 20);
  }

  /** @param {Figure} tank @param {number} dir */
  fire(tank, dir) {
    tank.recoil = 1;
    this.#add(this.#air, { x: 0, y: 0 }, 0, 0.11, (pen, age) => {
      // It stays on the muzzle of a moving tank.
      pen.translate(tank.x / this.#scale, tank.y / this.#scale);
      pen.rotate(angleOf(dir));
      pen.translate(0, -MUZZLE);
      pen.scale(1 - age * 0.5, 1 - age * 0.5);
      glow(pen, "#ffc466", 28);
      polygon(pen, "#ffb13d", [0, 2, -11, -3, -4, -6, 0, -21, 4, -6, 11, -3]);
      polygon(pen, "#fffbe8", [0, 1, -4, -4, 0, -13, 4, -4]);
    });
  }

  /** @param {Point} at @param {number} team */
  strike(at, team) {
    this.#sparks(at, 7, 22, TEAMS[team].light);
    this.#add(this.#air, at, 0, 0.16, (pen, age) => {
      pen.globalAlpha = 1 - age;
      glow(pen, TEAMS[team].main, 24);
      disc(pen, "#ffffff", 0, 0, 3 + age * 4);
    });
  }

  /** @param {Figure} tank @param {boolean} own */
  hurt(tank, own) {
    tank.flinch = 1;
    this.#debris(tank, 4, 30, [TEAMS[tank.team].main]);
    if (own) [this.shake, this.pain] = [0.5, 0.8];
  }

  /** @param {Point} at @param {boolean} broken */
  crumble(at, broken) {
    this.#debris(at, broken ? 16 : 5, 38, BRICKS);
    if (broken) this.#smoke(at, 6, 13, 22, "#a98672");
  }

  /** @param {Figure} tank */
  arrive(tank) {
    this.#add(this.#air, tank, 0, 0.45, (pen, age) => {
      pen.globalAlpha = Math.sin(age * Math.PI);
      ring(pen, TEAMS[tank.team].light, 2.5, 70 - eased(age) * 45);
    });
  }

  /** @param {Figure} tank @param {boolean} own */
  explode(tank, own) {
    if (own) [this.shake, this.pain] = [1, 1];
    this.#add(this.#ground, tank, 0, 4, (pen, age) => {
      pen.globalAlpha = Math.min(1, (1 - age) * 2.5);
      glow(pen, "#000000", 46);
      drawWreck(pen, tank);
    });
    this.#smoke(tank, 9, 17, 36);
    for (let count = 0; count < 9; count++) {
      const [reach, size] = [random(6, 26), random(9, 17)];
      this.#add(this.#air, tank, random(0, TAU), random(0.35, 0.65), (pen, age) => {
        const radius = size * Math.sin(Math.sqrt(age) * Math.PI);
        disc(pen, `hsl(${32 - age * 28} 100% ${56 - age * 18}%)`, 0, reach * eased(age), radius);
        disc(pen, `hsl(48 100% ${88 - age * 36}%)`, 0, reach * eased(age) * 0.8, radius * 0.62 * (1 - age));
      });
    }
    this.#add(this.#air, tank, 0, 0.4, (pen, age) => {
      pen.globalAlpha = 1 - age;
      glow(pen, "#ffb04d", 85);
      ring(pen, "#fff0d0", 4 * (1 - age) + 0.5, 14 + eased(age) * 52);
    });
    this.#sparks(tank, 14, 75, "#ffd98a");
    this.#debris(tank, 9, 62, [TEAMS[tank.team].main, TEAMS[tank.team].dark, "#15181b"]);
  }

  /** @param {Point} at @param {number} count @param {number} reach @param {string} colour */
  #sparks(at, count, reach, colour) {
    for (; count > 0; count--) {
      const far = reach * random(0.45, 1);
      this.#add(this.#air, at, random(0, TAU), random(0.2, 0.42), (pen, age) =>
        line(pen, colour, 1.8 * (1 - age) + 0.2, [0, far * eased(age) * (0.6 + 0.4 * age), 0, far * eased(age)]),
      );
    }
  }

  /** @param {Point} at @param {number} count @param {number} reach @param {string[]} colours */
  #debris(at, count, reach, colours) {
    for (; count > 0; count--) {
      const [far, size, colour] = [reach * random(0.35, 1), random(2.5, 5.5), colours[count % colours.length]];
      this.#add(this.#air, at, random(0, TAU), random(0.45, 0.8), (pen, age) => {
        pen.globalAlpha = Math.min(1, (1 - age) * 3);
        pen.translate(0, far * eased(age));
        pen.rotate(eased(age) * far * 0.2);
        box(pen, colour, -size / 2, -size / 3, size, size * 0.66);
      });
    }
  }

  /** @param {Point} at @param {number} count @param {number} size @param {number} reach */
  #smoke(at, count, size, reach, colour = "#15171a") {
    for (; count > 0; count--) {
      const [x, y] = [random(-reach, reach) * 0.7, random(-reach, reach * 0.4)];
      this.#add(this.#air, at, 0, random(0.7, 1.4), (pen, age) => {
        pen.globalAlpha = 0.45 * (1 - age);
        disc(pen, colour, x * eased(age), y * eased(age) - age * 8, size * (0.4 + eased(age) * 0.8));
      });
    }
  }

  /** @param {Particle[]} layer @param {Point} at @param {number} angle @param {number} life @param {Particle["draw"]} draw */
  #add(layer, { x, y }, angle, life, draw) {
    layer.push({ x, y, angle, born: this.seconds, life, draw });
  }
}
