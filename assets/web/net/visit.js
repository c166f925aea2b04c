import { post } from "./api.js";
import { Link } from "./link.js";
import { Pings } from "./pings.js";
import { Goodbye, Module } from "./protocol.js";

/** @import { LinkListener } from "./link.js" */
/** @import { SeatPass } from "./protocol.js" */
/** @import { Requests } from "./requests.js" */

/** A body of this type needs no preflight, which would cost a round trip at the start of every match. */
const PLAIN = { "content-type": "text/plain" };

/** In a cluster: the second link, to the room node that holds a match. It lasts until the room is left or has moved. */
export class Visit {
  /** Whether the present socket has entered the room. */
  online = false;
  /** How many times in a row the pass could not be exchanged for a ticket. */
  failures = 0;
  #requests;

  /**
   * @param {number} area
   * @param {SeatPass} pass
   * @param {typeof WebSocket} Socket
   * @param {Requests} requests The session's for room nodes. Those that are unanswered follow a room that has moved.
   * @param {LinkListener} listener
   */
  constructor(area, pass, Socket, requests, { received, dropped }) {
    this.area = area;
    this.pass = pass;
    this.#requests = requests;
    const renew = async () => {
      const ticket = post(pass.node, "seat", { pass: pass.pass }, PLAIN);
      const [{ status }] = await Promise.allSettled([ticket]);
      this.failures = status === "fulfilled" ? 0 : this.failures + 1;
      return ticket;
    };
    const lost = () => {
      this.#goOffline();
      dropped();
    };
    this.link = new Link(pass.node, Socket, { renew }, { received, dropped: lost });
    const ping = () => requests.add({ type: Module.LOGIN, area, command: "ping", message: {} });
    this.pings = new Pings(this.link, ping, () => this.online);
  }

  /** A node sends no welcome, and takes requests once it has said `entered`. */
  enter() {
    if (!this.online) this.#requests.attach(true, (envelope) => this.link.send(envelope));
    this.online = true;
  }

  close() {
    this.pings.stop();
    this.link.close(Goodbye.QUIT);
    this.#goOffline();
  }

  #goOffline() {
    this.online = false;
    this.#requests.detach();
  }
}
