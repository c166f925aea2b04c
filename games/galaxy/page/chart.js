import { attempt } from "../../shell/widgets.js";

/** @import { ChartStar } from "./schema.js" */

const RETRY_MS = 2000;

/** The stars of one epoch, which come a page at a time. */
export class Chart {
  /** @type {ChartStar[]} */
  stars = [];
  /** The items that each star's richness lists. @type {number[]} */
  resources = [];
  /** Why the last page did not come. */
  problem = "";
  #pages = 0;
  #dueAt = 0;

  /** @param {number} epoch @param {number} size */
  constructor(epoch, size) {
    this.epoch = epoch;
    this.size = size;
  }

  get isWhole() {
    return this.size > 0 && this.stars.length === this.size;
  }

  /** Fetches the missing pages, unless that is under way. @param {(page: number) => Promise<import("./schema.js").ChartPage>} ask */
  async fetch(ask) {
    if (this.isWhole || performance.now() < this.#dueAt) return;
    this.#dueAt = Infinity;
    const work = async () => {
      while (this.stars.length < this.size) {
        const { epoch, resources, stars } = await ask(this.#pages);
        if (epoch !== this.epoch) return;
        this.#pages++;
        this.stars.push(...stars);
        [this.resources, this.problem] = [resources, ""];
      }
    };
    await attempt(work, (reason) => void (this.problem = reason));
    this.#dueAt = performance.now() + RETRY_MS;
  }

  /** How many links away each star is, from the nearest. @param {number} from @param {number} linksMax */
  nearby(from, linksMax) {
    const found = new Map([[from, 0]]);
    for (const [star, links] of found) {
      if (links === linksMax) break;
      for (const next of this.stars[star].links) if (!found.has(next)) found.set(next, links + 1);
    }
    return found;
  }
}
