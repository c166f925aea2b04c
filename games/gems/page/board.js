import { calm, fitCanvas, h } from "../../shell/dom.js";
import { TAU, disc, penOf } from "../pen.js";
import { drawGem, drawLine, plate, tint } from "./art.js";
import { Special } from "./battle.js";

/** @import { Pen } from "../pen.js" */
/** @import { Point } from "./art.js" */
/** @import { Gem, Team } from "./battle.js" */
/** @import { Rules } from "./schema.js" */
/** @typedef {{ gem: Gem, from: Point, startsAt: number, ms: number }} Sprite */

/** The frame around the gems, in cells. */
const RIM = 0.14;
/** Destroyed gems go one after another within this time, and then the rest fall. */
const RIPPLE_MS = 200;
const BURST_MS = 380;
const FALL_DELAY_MS = 300;
/** For a fall of one cell. Longer ones gather speed. */
const FALL_MS = 230;
const SHUFFLE_MS = 600;
/** The share of a fall's time that is its bounce. */
const BOUNCE_SHARE = 0.25;
const SHARDS = 7;
const NOTICE_MS = 1800;

/** One team's board on a canvas. It is drawn only while something on it changes. */
export class BoardView {
  canvas = h("canvas", { class: "board", role: "img" });
  #rules;
  /** @type {Map<number, Sprite>} */
  #sprites = new Map();
  /** @type {{ gem: Gem, at: number }[]} */
  #bursts = [];
  /** @type {Team | undefined} */
  #team;
  #changedAt = -Infinity;
  #drawnFor = "";

  /** @param {Rules} rules */
  constructor(rules) {
    this.#rules = rules;
  }

  /** @param {Team} team @param {number} now */
  show(team, now) {
    if (team.version === this.#team?.version) return;
    const { columns } = this.#rules;
    const [before, isFirst] = [this.#sprites, !this.#team];
    const kept = new Set(team.gems.map((gem) => gem.id));
    const gone = [...before.values()].map(({ gem }) => gem).filter((gem) => !kept.has(gem.id));
    this.#bursts = gone.map((gem) => {
      const step = team.played.indexOf(gem.cell);
      return { gem, at: now + RIPPLE_MS * (step < 0 ? 1 : step / team.played.length) };
    });
    const isRefill = (/** @type {Gem} */ gem) => !before.has(gem.id) && (isFirst || gem.special === Special.PLAIN);

    this.#sprites = new Map();
    for (const gem of team.gems) {
      const [x, y] = this.centreOf(gem.cell);
      const refills = team.gems.filter((other) => other.cell % columns === gem.cell % columns && isRefill(other));
      // A new special gem begins where its line ended.
      const cell = before.get(gem.id)?.gem.cell ?? team.played.at(-1) ?? gem.cell;
      /** @type {Point} */
      const from = isRefill(gem) ? [x, y - refills.length] : this.centreOf(cell);
      const ms = team.reshuffled ? SHUFFLE_MS : FALL_MS * Math.sqrt(Math.abs(y - from[1]));
      this.#sprites.set(gem.id, { gem, from, startsAt: now + (isFirst ? 40 * x : FALL_DELAY_MS), ms });
    }
    [this.#team, this.#changedAt] = [team, now];
  }

  /** In cells, from the board's top left corner. @param {number} cell @returns {Point} */
  centreOf(cell) {
    return [(cell % this.#rules.columns) + 0.5, Math.floor(cell / this.#rules.columns) + 0.5];
  }

  /** Where the gems lie on the page, and a cell's size there. */
  get placement() {
    const { columns, rows } = this.#rules;
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const size = Math.min(width / (columns + 2 * RIM), height / (rows + 2 * RIM));
    return { left: left + (width - size * columns) / 2, top: top + RIM * size, size };
  }

  /**
   * @param {number[]} line The one being drawn. @param {string} rim The frame's colour. @param {number} now
   * @param {number} [cursor] The cell that keys act on.
   */
  draw(line, rim, now, cursor) {
    const team = this.#team;
    if (!team) return;
    const { width, height } = fitCanvas(this.canvas);
    const sinceMs = now - this.#changedAt;
    const scene = [width, height, team.version, rim, line, cursor, Math.min(sinceMs, NOTICE_MS)].join();
    if (scene === this.#drawnFor) return;
    this.#drawnFor = scene;

    const { columns, rows, colours } = this.#rules;
    const size = Math.min(width / (columns + 2 * RIM), height / (rows + 2 * RIM));
    const pen = penOf(this.canvas, true);
    pen.reset();
    pen.setTransform(size, 0, 0, size, (width - size * columns) / 2, RIM * size);
    pen.imageSmoothingQuality = "high";
    plate(pen, rim, [columns / 2, rows / 2], columns + 2 * RIM, rows + 2 * RIM, 0.3);
    plate(pen, "#15122b", [columns / 2, rows / 2], columns + RIM, rows + RIM, 0.24);
    pen.save();
    pen.clip();
    const linked = team.gems[line[0]]?.colour;
    for (const { cell, colour } of team.gems) {
      const shade = ((cell % columns) + Math.floor(cell / columns)) % 2 ? "#ffffff08" : "#ffffff12";
      plate(pen, line.includes(cell) ? tint(colours[colour], 0, 0.4) : shade, this.centreOf(cell), 0.95, 0.95, 0.14);
    }
    for (const sprite of this.#sprites.values()) {
      const { cell, colour, special } = sprite.gem;
      pen.globalAlpha = linked === undefined || colour === linked ? 1 : 0.36;
      drawGem(pen, colours[colour], special, this.#placeOf(sprite, now), line.includes(cell) ? 1.08 : 0.94);
    }
    if (!calm.matches) for (const { gem, at } of this.#bursts) this.#drawBurst(pen, gem, (now - at) / BURST_MS);
    pen.restore();

    const played = this.#bursts.find(({ gem }) => gem.cell === team.played[0])?.gem;
    if (played && sinceMs < RIPPLE_MS + BURST_MS) {
      pen.globalAlpha = Math.min(1, (RIPPLE_MS + BURST_MS - sinceMs) / BURST_MS);
      this.#drawLine(pen, played.colour, team.played);
      pen.globalAlpha = 1;
    }
    if (linked !== undefined) this.#drawLine(pen, linked, line);
    if (cursor !== undefined) {
      const [x, y] = this.centreOf(cursor);
      [pen.strokeStyle, pen.lineWidth] = ["#fff", 0.07];
      pen.beginPath();
      pen.roundRect(x - 0.48, y - 0.48, 0.96, 0.96, 0.14);
      pen.stroke();
    }
    if (played && team.reshuffled && sinceMs < NOTICE_MS) {
      this.#drawLabel(pen, "No line was left: reshuffled", [columns / 2, rows / 2]);
    }
  }

  /** @param {Sprite} sprite @param {number} now @returns {Point} */
  #placeOf({ gem, from, startsAt, ms }, now) {
    const to = this.centreOf(gem.cell);
    if (calm.matches || now >= startsAt + ms) return to;
    if (now <= startsAt) return from;
    const time = (now - startsAt) / ms;
    const share = Math.min(1, time / (1 - BOUNCE_SHARE)) ** 2;
    const bounce = share < 1 ? 0 : 0.09 * Math.sin((Math.PI * (1 - time)) / BOUNCE_SHARE);
    return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share - bounce];
  }

  /** @param {Pen} pen @param {Gem} gem @param {number} time From 0 to 1 while it bursts. */
  #drawBurst(pen, gem, time) {
    if (time >= 1) return;
    const { columns, rows, colours } = this.#rules;
    const [colour, [x, y]] = [colours[gem.colour], this.centreOf(gem.cell)];
    pen.globalAlpha = Math.min(1, 1 - time);
    drawGem(pen, colour, gem.special, [x, y], time < 0 ? 1 : Math.max(0, 1.2 - 2.4 * time));
    if (time < 0) return;
    const light = tint(colour, 30, 0.8);
    if (gem.special === Special.BOMB) disc(pen, light, x, y, 0.6 + 1.2 * Math.sqrt(time));
    if (gem.special === Special.STAR) {
      plate(pen, light, [columns / 2, y], columns, 0.9 * (1 - time), 0.2);
      plate(pen, light, [x, rows / 2], 0.9 * (1 - time), rows, 0.2);
    }
    for (let shard = 0; shard < SHARDS; shard++) {
      const [angle, reach] = [gem.id + (TAU * shard) / SHARDS, (0.55 + 0.2 * (shard % 3)) * Math.sqrt(time)];
      drawGem(pen, colour, Special.PLAIN, [x + reach * Math.cos(angle), y + reach * Math.sin(angle)], 0.3 - 0.2 * time);
    }
  }

  /** @param {Pen} pen @param {number} colour @param {number[]} line */
  #drawLine(pen, colour, line) {
    const points = line.map((cell) => this.centreOf(cell));
    drawLine(pen, this.#rules.colours[colour], points);
  }

  /** @param {Pen} pen @param {string} text @param {Point} centre */
  #drawLabel(pen, text, [x, y]) {
    // Browsers round tiny font sizes, so text is set large and scaled down.
    const scale = 0.01;
    [pen.font, pen.textAlign, pen.textBaseline] = ["800 30px system-ui, sans-serif", "center", "middle"];
    const width = pen.measureText(text).width * scale + 0.3;
    pen.save();
    pen.translate(x, y);
    plate(pen, "#fff", [0, 0], width, 0.44, 0.22);
    pen.scale(scale, scale);
    pen.fillStyle = "#15122b";
    pen.fillText(text, 0, 2);
    pen.restore();
  }
}
