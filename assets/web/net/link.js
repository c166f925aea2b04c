import { FINAL_GOODBYES, Goodbye, Refusal } from "./protocol.js";

/** @import { Envelope, Ticket } from "./protocol.js" */

/**
 * @typedef {object} LinkListener
 * @property {(data: Envelope | Uint8Array) => void} received
 * @property {() => void} dropped The socket is gone; another one is being sought.
 * @property {(why: Refusal) => void} [ended] Nothing more will be tried. Without this, the link never gives up.
 */

/**
 * @typedef {object} Tickets
 * @property {Ticket} [first]
 * @property {() => Promise<Ticket>} renew Fails with a `Refusal`.
 */

const RETRY_MS_MIN = 200;
const RETRY_MS_MAX = 2500;
/** How long an answer may be overdue, with nothing else heard either, before another socket is sought. */
const SILENCE_MS_MAX = 4000;
const FINAL_REFUSALS = ["bad_token", "banned", "superseded", "wrong_protocol"];

/** The WebSocket of one session or one visit, replaced by itself whenever it drops or falls silent. */
export class Link {
  #server;
  #WebSocket;
  #listener;
  #renew;
  /** @type {WebSocket | undefined} */
  #socket;
  /** The wait for a sign of life, or for the next try. @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #failures = 0;
  #resuming = false;
  #closed = false;

  /**
   * @param {string} server
   * @param {typeof WebSocket} Socket
   * @param {Tickets} tickets
   * @param {LinkListener} listener
   */
  constructor(server, Socket, { first, renew }, listener) {
    this.#server = server;
    this.#WebSocket = Socket;
    this.#listener = listener;
    this.#renew = renew;
    if (first) this.#open(first);
    else void this.#resume();
  }

  /** Drops what is sent between sockets. @param {Envelope | Uint8Array<ArrayBuffer>} data */
  send(data) {
    if (this.#socket?.readyState !== this.#WebSocket.OPEN) return;
    this.#socket.send(data instanceof Uint8Array ? data : JSON.stringify(data));
  }

  /** Says that the server owes an answer, so that silence from now on means trouble. */
  expectAnswer() {
    if (this.#timer === undefined && !this.#resuming && !this.#closed) this.#resumeIn(SILENCE_MS_MAX);
  }

  /** @param {number} goodbye `Goodbye.QUIT` gives the seat up; any other leaves it held for a while. */
  close(goodbye) {
    this.#closed = true;
    this.#cancelTimer();
    this.#discardSocket(goodbye);
  }

  /** @param {Ticket} ticket */
  #open(ticket) {
    const url = new URL(ticket.ws, this.#server);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new this.#WebSocket(url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify({ link: ticket.link, key: ticket.up_key }));
    // A close follows every error.
    socket.onerror = () => {};
    socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#cancelTimer();
      this.#listener.received(typeof data === "string" ? JSON.parse(data) : new Uint8Array(data));
    };
    socket.onclose = ({ code, reason }) => {
      this.#socket = undefined;
      this.#listener.dropped();
      // A resume under way may itself have ended this socket, and its answer tells how things stand.
      if (this.#resuming) return;
      const final = FINAL_GOODBYES.get(code);
      if (final) this.#end(new Refusal(final, reason));
      else this.#retry();
    };
    this.#resumeIn(SILENCE_MS_MAX);
  }

  /** A silent socket is kept until there is a ticket for another: it outlives a restart of the logic behind it. */
  async #resume() {
    this.#resuming = true;
    const answer = await this.#renew().catch((/** @type {Refusal} */ refusal) => refusal);
    this.#resuming = false;
    if (this.#closed) return;
    if (!(answer instanceof Refusal)) {
      this.#discardSocket(Goodbye.TIMED_OUT);
      this.#listener.dropped();
      this.#open(answer);
    } else if (FINAL_REFUSALS.includes(answer.code)) {
      this.#end(answer);
    } else {
      this.#retry();
    }
  }

  #retry() {
    const ceiling = Math.min(RETRY_MS_MAX, RETRY_MS_MIN * 2 ** this.#failures++);
    // At random, so that a restarted server is not met by everyone at once.
    this.#resumeIn(ceiling * (0.5 + Math.random() / 2));
  }

  /** @param {number} ms */
  #resumeIn(ms) {
    this.#cancelTimer();
    this.#timer = setTimeout(() => this.#resume(), ms);
  }

  #cancelTimer() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** @param {Refusal} why */
  #end(why) {
    if (!this.#listener.ended) return this.#retry();
    this.close(Goodbye.TIMED_OUT);
    this.#listener.ended(why);
  }

  /** @param {number} goodbye */
  #discardSocket(goodbye) {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close(goodbye);
    this.#socket = undefined;
  }
}
