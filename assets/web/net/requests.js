import { REQUESTS_IN_FLIGHT_MAX, Refusal } from "./protocol.js";

/** @import { Envelope } from "./protocol.js" */
/** @typedef {{ envelope: Envelope, resolve: (reply: any) => void, reject: (refusal: Refusal) => void }} Request */

const WAITING_MAX = 256;

/** The requests of one session: numbered, sent in order, and repeated on a new link until they are answered. */
export class Requests {
  /** In order of id. @type {Map<number, Request>} */
  #sent = new Map();
  /** @type {Request[]} */
  #waiting = [];
  #nextId = 1;
  /** @type {((envelope: Envelope) => void) | undefined} */
  #send;

  /** @param {Envelope} envelope @returns {Promise<any>} */
  add(envelope) {
    return new Promise((resolve, reject) => {
      if (this.#waiting.length >= WAITING_MAX) throw new Refusal("too_fast", "Too many requests are waiting.");
      this.#waiting.push({ envelope, resolve, reject });
      this.#pump();
    });
  }

  /**
   * Goes on after a welcome.
   * @param {boolean} resumed Whether the server remembers this session's requests.
   * @param {(envelope: Envelope) => void} send
   */
  attach(resumed, send) {
    if (!resumed) this.#failSent();
    this.#send = send;
    for (const [id, { envelope }] of this.#sent) send({ ...envelope, id });
    this.#pump();
  }

  /** Holds requests back until the next `attach`. */
  detach() {
    this.#send = undefined;
  }

  /** @param {Envelope} answer */
  settle({ id = 0, message }) {
    const request = this.#sent.get(id);
    this.#sent.delete(id);
    if ("refused" in message) request?.reject(new Refusal(message.refused.code, message.refused.reason));
    else request?.resolve(message.ok);
    this.#pump();
  }

  /** Ends the session. @param {Refusal} why What the requests that were never sent fail with. */
  close(why) {
    this.#failSent();
    for (const request of this.#waiting.splice(0)) request.reject(why);
  }

  #failSent() {
    const unknown = new Refusal("outcome_unknown", "The connection was lost before the server answered.");
    for (const request of this.#sent.values()) request.reject(unknown);
    this.#sent.clear();
  }

  #pump() {
    const [oldest = this.#nextId] = this.#sent.keys();
    while (this.#send && this.#nextId < oldest + REQUESTS_IN_FLIGHT_MAX) {
      const request = this.#waiting.shift();
      if (!request) return;
      const id = this.#nextId++;
      this.#sent.set(id, request);
      this.#send({ ...request.envelope, id });
    }
  }
}
