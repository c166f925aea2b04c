import { Refusal } from "../net/protocol.js";
import { toast } from "./widgets.js";

/** @import { Client } from "../net/client.js" */

const TOKEN_KEY = "pulsegate.token";
const RETRY_MS = 2000;
const PASSING_REFUSALS = ["unreachable", "unavailable", "too_fast"];

/** Keeps the page signed in: with the token of its last visit, or else as a new guest. */
export class Session {
  /** Why the page is not signed in, if it has tried. @type {Refusal | undefined} */
  problem;
  #client;
  /** A second player in the same browser keeps their token in their own tab. */
  #storage = sessionStorage.getItem(TOKEN_KEY) ? sessionStorage : localStorage;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    client.on("signedIn", ({ token }) => {
      clearTimeout(this.#retry);
      this.problem = undefined;
      this.#storage.setItem(TOKEN_KEY, token);
    });
    client.on("ended", (why) => (this.problem = why));
  }

  /** Whether the page is still trying by itself. It never does after another has taken the account. */
  get retrying() {
    return this.problem !== undefined && PASSING_REFUSALS.includes(this.problem.code);
  }

  /** Takes the account's seat, wherever it is being played. */
  async start() {
    clearTimeout(this.#retry);
    const token = this.#storage.getItem(TOKEN_KEY);
    try {
      await (token ? this.#client.resume(token) : this.#client.guest());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.problem = error;
      if (this.retrying) this.#retry = setTimeout(() => this.start(), RETRY_MS);
      if (!token || error.code !== "bad_token") return;
      toast("Your sign-in is no longer valid, so you are playing as a new guest.");
      await this.#startAsGuest();
    }
  }

  /** Plays as a new guest in this tab, and leaves the browser's account to its other tabs. */
  async startSecondPlayer() {
    this.#storage = sessionStorage;
    await this.#startAsGuest();
  }

  async signOut() {
    await this.#client.logout();
    await this.#startAsGuest();
  }

  /** @param {string} [password] A guest has none. */
  async deleteAccount(password) {
    await this.#client.deleteAccount(password);
    await this.#startAsGuest();
  }

  #startAsGuest() {
    this.problem = undefined;
    this.#storage.removeItem(TOKEN_KEY);
    return this.start();
  }
}
