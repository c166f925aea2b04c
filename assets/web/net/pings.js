/** @import { Link } from "./link.js" */

const PING_INTERVAL_MS = 1000;
const PINGS_KEPT = 5;
const OVERDUE_MS = 2000;

/** Measures a link's round trip once a second, which is also how the link finds that it has fallen silent. */
export class Pings {
  /** @type {number[]} */
  #roundTrips = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #stopped = false;
  #unansweredSince = Infinity;

  /** @param {Link} link @param {() => Promise<unknown>} ping @param {() => boolean} isOnline */
  constructor(link, ping, isOnline) {
    void this.#measure(link, ping, isOnline);
  }

  /** The least of the last few round trips, since each includes a wait for the server's next tick. */
  get leastMs() {
    return this.#roundTrips.length > 0 ? Math.min(...this.#roundTrips) : undefined;
  }

  get overdue() {
    return !this.#stopped && performance.now() - this.#unansweredSince > OVERDUE_MS;
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  /** @param {Link} link @param {() => Promise<unknown>} ping @param {() => boolean} isOnline */
  async #measure(link, ping, isOnline) {
    const [sentAt, wasOnline] = [performance.now(), isOnline()];
    this.#unansweredSince = wasOnline ? sentAt : Infinity;
    // Snapshots end the wait too, so it is renewed until the answer comes.
    const watch = setInterval(() => link.expectAnswer(), PING_INTERVAL_MS / 4);
    const [{ status }] = await Promise.allSettled([ping()]);
    clearInterval(watch);
    this.#unansweredSince = Infinity;
    if (this.#stopped) return;
    if (wasOnline && status === "fulfilled") {
      this.#roundTrips = [...this.#roundTrips, performance.now() - sentAt].slice(-PINGS_KEPT);
    }
    this.#timer = setTimeout(() => this.#measure(link, ping, isOnline), wasOnline ? PING_INTERVAL_MS : 0);
  }
}
