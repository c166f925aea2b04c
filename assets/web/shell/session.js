import { isLost } from "../net/api.js";
import { Refusal } from "../net/protocol.js";
import { forgetAccount, saveAccount, savedToken } from "./saved-accounts.js";
import { toast } from "./widgets.js";

/** @import { Client } from "../net/client.js" */

/** The name that a guest has asked for, until the answer comes. */
const REGISTERING_KEY = "pulsegate.registering";
const RETRY_MS = 2000;
const PASSING_REFUSALS = ["unreachable", "unavailable", "too_fast"];

/** Keeps the page signed in: with the token of its last visit, or else as a new guest. */
export class Session {
  /** Why the page is not signed in, if it has tried. @type {Refusal | undefined} */
  problem;
  #client;
  /** The one that was last used or tried. @type {string | undefined} */
  #token;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    client.on("signedIn", ({ account: { id, name, guest }, token }) => {
      clearTimeout(this.#retry);
      this.problem = undefined;
      this.#token = token;
      localStorage.removeItem(REGISTERING_KEY);
      saveAccount({ id, name, guest, token });
    });
    client.on("ended", (why) => {
      // Registering ends the guest's session, so this may be the only sign that it has worked.
      if (this.registering) void this.start();
      else this.problem = why;
    });
  }

  /** Whether the page is still trying by itself. It never does after another has taken the account. */
  get retrying() {
    return this.problem !== undefined && PASSING_REFUSALS.includes(this.problem.code);
  }

  /** The name of a registration whose answer has not come. */
  get registering() {
    return localStorage.getItem(REGISTERING_KEY);
  }

  /** Takes the account's seat, wherever it is being played. @param {string} [token] Of another saved account. */
  start(token) {
    return this.#keepTrying(async () => {
      this.#token = token ?? (await savedToken().catch(unlessPassing)) ?? undefined;
      await (this.#token ? this.#client.resume(this.#token) : this.#client.guest());
    });
  }

  /** Plays as a new guest in this tab, and leaves the browser's accounts to its other tabs. */
  startSecondPlayer() {
    return this.#keepTrying(() => this.#client.guest());
  }

  /** Gives up this tab's account. */
  startAfresh() {
    forgetAccount(this.#token);
    this.problem = undefined;
    return this.startSecondPlayer();
  }

  /** @param {string} name @param {string} password */
  async register(name, password) {
    // Without its session, the guest would be left behind.
    if (!this.#client.account && this.retrying) throw this.problem;
    if (!this.#client.account) throw new Refusal("signed_out", "The page is still connecting. Try again in a moment.");
    const earlier = this.registering;
    localStorage.setItem(REGISTERING_KEY, earlier ?? name);
    try {
      await this.#client.register(name, password);
    } catch (error) {
      if (!isLost(error) && !earlier) localStorage.removeItem(REGISTERING_KEY);
      throw error;
    }
  }

  /** Leaves a guest behind. @param {string} name @param {string} password */
  async login(name, password) {
    const guest = this.#client.account?.guest ? this.#token : undefined;
    await this.#client.login(name, password);
    forgetAccount(guest);
  }

  async signOut() {
    await this.#client.logout();
    await this.startAfresh();
  }

  /** @param {string} [password] A guest has none. */
  async deleteAccount(password) {
    await this.#client.deleteAccount(password);
    await this.startAfresh();
  }

  /** @param {() => Promise<void>} signIn @returns {Promise<void>} */
  async #keepTrying(signIn) {
    clearTimeout(this.#retry);
    try {
      await signIn();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.problem = error;
      if (this.retrying) this.#retry = setTimeout(() => this.#keepTrying(signIn), RETRY_MS);
      if (error.code !== "bad_token" || this.registering) return;
      toast("Your sign-in is no longer valid, so you are playing as a new guest.");
      await this.startAfresh();
    }
  }
}

/** A server that will never give a guest back must not keep a new one from starting. @param {Refusal} refusal */
function unlessPassing(refusal) {
  if (PASSING_REFUSALS.includes(refusal.code)) throw refusal;
}
