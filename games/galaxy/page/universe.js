import { Timeline } from "../../net/timeline.js";
import { Chart } from "./chart.js";
import { count, duration } from "./words.js";

/** @import { Amounts, Mode, Named, Room } from "./types.js" */

export const GRADES = 3;
/** Hostility, integrity, life and richness count up to this. */
export const FULL = 1000;

/** @param {number} good */
export const itemOf = (good) => Math.floor(good / GRADES);

/** @template {Named} Entry @param {Entry[]} list @param {number | null} code */
export const coded = (list, code) => list.find((entry) => entry.code === code);

/** One stay in the galaxy: what the player knows of it, and what they have chosen to look at. */
export class Universe {
  chart = new Chart(0, 0);
  tab = "Map";
  /** The star that the player has last chosen or looked at, which the map, market and colony screens are about. @type {number | undefined} */
  chosen;
  /** The good on show in the market. */
  good = 0;
  /** @type {"sell" | "buy"} */
  side = "sell";
  /** The last epoch whose result the player has been led to, or 0. */
  endedEpoch = 0;
  /** Where the map looks, and its pixels to a unit of the chart, which are 0 until it has been drawn. */
  camera = { x: 0, y: 0, scale: 0 };
  /** Of the flight that was last on show. @type {import("./flight/helm.js").Helm | undefined} */
  helm;
  #frameAt = performance.now();

  #results;

  /** @param {Room} room @param {() => import("./schema.js").EpochResult[]} results The player's. */
  constructor(room, results) {
    this.room = room;
    this.#results = results;
    this.timeline = new Timeline(room);
    this.rules = room.briefing;
    room.on("frame", () => (this.#frameAt = performance.now()));
  }

  /** Keeps the chart that of the present epoch, and leads to the result of one that has ended. */
  update() {
    if (!this.epoch) return;
    const { number, stars } = this.epoch;
    const hasEnded = (this.chart.epoch > 0 && this.chart.epoch < number) || (this.lastResult && this.me === undefined);
    if (hasEnded && this.endedEpoch < number - 1) [this.endedEpoch, this.tab] = [number - 1, "Ranking"];
    if (number !== this.chart.epoch || stars !== this.chart.size) {
      [this.chart, this.chosen, this.camera.scale] = [new Chart(number, stars), undefined, 0];
    }
    void this.chart.fetch((page) => this.room.request("chart", { page }));
  }

  /** @template {keyof Mode["rows"]} Kind @param {Kind} kind @returns {Map<number, Mode["rows"][Kind]>} */
  rows(kind) {
    return this.room.latest?.rows(kind) ?? new Map();
  }

  /** One that is known to be there. @template {keyof Mode["rows"]} Kind @param {Kind} kind @param {number} unit */
  row(kind, unit) {
    return /** @type {Mode["rows"][Kind]} */ (this.rows(kind).get(unit));
  }

  /**
   * The units of a kind, oldest first.
   * @template {keyof Mode["rows"]} Kind @param {Kind} kind @param {(row: Mode["rows"][Kind]) => unknown} wanted
   */
  units(kind, wanted = () => true) {
    return [...this.rows(kind)].flatMap(([unit, row]) => (wanted(row) ? [unit] : [])).sort((a, b) => a - b);
  }

  get epoch() {
    return this.rows("epoch").get(0);
  }

  /** The player's, of the epoch before this one. */
  get lastResult() {
    return this.#results().findLast(({ area, epoch }) => area === this.room.area && epoch + 1 === this.epoch?.number);
  }

  /** The player's trader. @returns {number | undefined} */
  get me() {
    return this.units("purse")[0];
  }

  get credits() {
    const purse = this.rows("purse").get(this.me ?? 0);
    return purse ? purse.billions * 1e9 + purse.credits : 0;
  }

  get science() {
    return this.rows("science").get(this.me ?? 0);
  }

  /** @returns {number | undefined} */
  get shipUnit() {
    return this.units("ship")[0];
  }

  get ship() {
    return this.rows("ship").get(this.shipUnit ?? 0);
  }

  /** For the screens that are only shown with a ship. */
  get ownShip() {
    return this.row("ship", this.shipUnit ?? 0);
  }

  /** The player's colony at the chosen star, or else their first. @returns {number | undefined} */
  get colony() {
    return this.units("colony", ({ star }) => star === this.chosen)[0] ?? this.units("colony")[0];
  }

  /** @returns {number | undefined} */
  get home() {
    return this.rows("colony").get(this.units("colony")[0])?.star ?? this.ship?.star;
  }

  get star() {
    return this.chosen ?? this.home;
  }

  /** The room's tick by now: a quiet room sends no snapshots. */
  get tick() {
    const { latest, paused, playback, tickMs } = this.room;
    return (latest?.tick ?? 0) + (paused || playback ? 0 : (performance.now() - this.#frameAt) / tickMs);
  }

  /** @param {number} tick */
  timeUntil(tick) {
    return duration((tick - this.tick) / this.room.tickRate);
  }

  /** @param {number} cycles */
  timeOf(cycles) {
    return duration((Math.ceil(cycles) * this.rules.cycle_ticks) / this.room.tickRate);
  }

  /** Anyone's colony at a star. @param {number | undefined} star */
  settlementAt(star) {
    return [...this.rows("settlement").values()].find((settlement) => settlement.star === star);
  }

  /** @param {number} star */
  starName(star) {
    return this.chart.stars[star]?.name ?? "";
  }

  /** @param {number} trader @returns {string} */
  traderName(trader) {
    return this.rows("banner").get(trader)?.name ?? "";
  }

  /** @param {number} good */
  goodName(good) {
    const name = coded(this.rules.items, itemOf(good))?.name ?? "";
    return good % GRADES === 0 ? name : `${name} (${this.rules.grades[good % GRADES].name})`;
  }

  /** Such as "3 Iron, 2 Ice". @param {Amounts} needs */
  needsText(needs, times = 1) {
    return needs.map(([item, units]) => `${count(units * times)} ${this.goodName(item * GRADES)}`).join(", ");
  }

  /** The name of a technology that the player has yet to learn. @param {number | null} technology */
  lacking(technology) {
    return this.science?.known[technology ?? 0] ? undefined : coded(this.rules.technologies, technology)?.name;
  }

  /** The units of each good that a unit holds. @param {number | undefined} unit @returns {Map<number, number>} */
  stock(unit) {
    /** @type {number[]} */
    const amounts = [...(this.rows("stock").get(unit ?? 0)?.amounts ?? [])];
    return new Map([...amounts.entries()].filter(([, units]) => units > 0));
  }

  /** The units in the ship's hold. */
  get cargo() {
    return [...this.stock(this.shipUnit).values()].reduce((sum, units) => sum + units, 0);
  }

  /** @param {number} star */
  depot(star) {
    return this.stock(this.units("depot", (depot) => depot.star === star)[0]);
  }

  /** @param {number} star */
  isDockedAt(star) {
    return Boolean(this.ship?.docked) && this.ship?.star === star;
  }

  /** The depot's goods, and the ship's if it is docked there. @param {number} star */
  atHand(star) {
    const goods = this.depot(star);
    if (!this.isDockedAt(star)) return goods;
    for (const [good, units] of this.stock(this.shipUnit)) goods.set(good, units + (goods.get(good) ?? 0));
    return goods;
  }
}
