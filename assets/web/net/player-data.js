import { Emitter } from "./emitter.js";
import { LOBBY, Module, Refusal } from "./protocol.js";

/** @import { Envelope } from "./protocol.js" */

/**
 * @typedef {object} PlayerDataEvents
 * @property {{ name: string, value: any }} record One of the player's records has been loaded, or has changed.
 * @property {Record<string, number>} wallet The balances have been loaded, or have changed.
 * @property {number} inbox How many notices are unread or have an unclaimed gift. The inbox may have changed.
 */

const RETRY_MS = 1000;

/**
 * The signed-in player's records, wallet and inbox count. They are loaded on every new link, and then follow the server.
 * @template [Records=Record<string, any>]
 * @extends {Emitter<PlayerDataEvents>}
 */
export class PlayerData extends Emitter {
  /** By currency. @type {Record<string, number>} */
  wallet = {};
  inboxWaiting = 0;
  /** Settles when all three have been loaded on the latest link. @type {Promise<unknown>} */
  loaded = Promise.resolve();
  /** @type {any} */
  #records = {};
  #ask;
  #link = 0;
  /** What events have told of on this link. An event can overtake an answer, and is never older than it. @type {Set<string>} */
  #told = new Set();

  /** @param {(command: string) => Promise<any>} ask */
  constructor(ask) {
    super();
    this.#ask = ask;
  }

  /** By name, once they have been loaded. @returns {Records} */
  get records() {
    return this.#records;
  }

  /** For the client, when a link is up: whatever changed while there was none has not been told. */
  load() {
    this.#link++;
    this.#told.clear();
    this.loaded = Promise.all([
      this.#fetch("get_records", ({ records }) => {
        for (const [name, value] of Object.entries(records))
          if (!this.#told.has(`record ${name}`)) this.#setRecord(name, value);
      }),
      this.#fetch("get_wallet", ({ wallet }) => this.#told.has("wallet") || this.#setWallet(wallet)),
      this.#fetch("inbox", ({ waiting }) => this.#told.has("inbox_changed") || this.#setWaiting(waiting)),
    ]);
  }

  /** For the client, when a session ends. */
  clear() {
    this.#link++;
    [this.#records, this.wallet, this.inboxWaiting] = [{}, {}, 0];
  }

  /** For the client. @param {Envelope} event */
  note({ type, area, command, message }) {
    if (type !== Module.USER || area !== LOBBY) return;
    this.#told.add(command === "record" ? `record ${message.name}` : command);
    if (command === "record") this.#setRecord(message.name, message.value);
    else if (command === "wallet") this.#setWallet(message.wallet);
    else if (command === "inbox_changed") this.#setWaiting(message.waiting);
  }

  /** @param {string} command @param {(reply: any) => void} take */
  async #fetch(command, take) {
    for (const link = this.#link; link === this.#link;) {
      try {
        const reply = await this.#ask(command);
        return link === this.#link ? take(reply) : undefined;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (!["unavailable", "too_fast", "outcome_unknown"].includes(error.code)) return;
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** @param {string} name @param {any} value */
  #setRecord(name, value) {
    if (JSON.stringify(value) === JSON.stringify(this.#records[name])) return;
    this.#records = { ...this.#records, [name]: value };
    this.emit("record", { name, value });
  }

  /** @param {Record<string, number>} wallet */
  #setWallet(wallet) {
    this.wallet = wallet;
    this.emit("wallet", wallet);
  }

  /** @param {number} waiting */
  #setWaiting(waiting) {
    this.inboxWaiting = waiting;
    this.emit("inbox", waiting);
  }
}
