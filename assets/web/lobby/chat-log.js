/** @import { Line } from "./types.js" */
/** @import { Channel, Player, Said } from "../net/schema.js" */
/** @typedef {{ channel: Channel, to?: number }} Audience */
/** @typedef {"lobby" | "match"} Place */

const STORAGE_KEY = "pulsegate.chat";
const LINES_MAX = 200;
const ACCOUNTS_PER_REQUEST_MAX = 100;
/** For this long, a whisper from a third player does not take over a conversation. */
const CONVERSATION_MS = 60_000;
const DELETED_NAME = "Deleted player";

/** The latest lines of one account's chat, and whom it speaks to. The server keeps neither, so the tab does, over a reload. */
export class ChatLog {
  /** Oldest first. @type {Line[]} */
  lines = [];
  /** @type {Partial<Record<Place, Audience>>} */
  audiences = {};
  #account;
  #chosenAt = -Infinity;

  /** @param {number} account 0 before signing in. */
  constructor(account) {
    this.#account = account;
    if (!account) return;
    const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
    if (kept.account === account) [this.lines, this.audiences] = [kept.lines, kept.audiences ?? {}];
    else sessionStorage.removeItem(STORAGE_KEY);
  }

  /** @param {Said} said */
  add(said) {
    const number = (this.lines.at(-1)?.number ?? 0) + 1;
    const { from, to } = said;
    const isBusy = this.audiences.lobby?.to !== undefined && performance.now() - this.#chosenAt < CONVERSATION_MS;
    if (to?.account === this.#account && !isBusy) this.choose("lobby", { channel: "whisper", to: from.account });
    this.#rename((who) => (who.account === from.account ? from.name : who.name));
    this.#keep([...this.lines, { ...said, number }].slice(-LINES_MAX));
  }

  /** Whispering goes on into a match and out of it, so that private words never reach more. @param {Place} place @param {Audience} audience */
  choose(place, { channel, to }) {
    if (to !== undefined) this.audiences = { lobby: { channel, to }, match: { channel, to } };
    else if (this.audiences[place]?.to !== undefined) this.audiences = { [place]: { channel } };
    else this.audiences[place] = { channel };
    this.#chosenAt = performance.now();
    this.#keep(this.lines);
  }

  /** Takes the names of deleted accounts out. @param {(accounts: number[]) => Promise<number[]>} findDeleted */
  async forgetDeleted(findDeleted) {
    const named = this.lines.flatMap(({ from, to }) => [from, to ?? from]).filter(({ name }) => name !== DELETED_NAME);
    const others = [...new Set(named.map(({ account }) => account))].filter((account) => account !== this.#account);
    while (others.length > 0) {
      const deleted = await findDeleted(others.splice(0, ACCOUNTS_PER_REQUEST_MAX));
      this.#rename((who) => (deleted.includes(who.account) ? DELETED_NAME : who.name));
      this.#keep(this.lines);
    }
  }

  /** @param {(who: Player) => string} nameOf */
  #rename(nameOf) {
    const shown = (/** @type {Player} */ who) => ({ ...who, name: nameOf(who) });
    this.lines = this.lines.map((line) => ({ ...line, from: shown(line.from), to: line.to && shown(line.to) }));
  }

  /** @param {Line[]} lines */
  #keep(lines) {
    this.lines = lines;
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ account: this.#account, lines, audiences: this.audiences }));
  }
}
