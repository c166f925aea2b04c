/** @import { Line } from "./types.js" */
/** @import { Player, Said } from "../net/schema.js" */

const STORAGE_KEY = "pulsegate.chat";
const LINES_MAX = 200;
const ACCOUNTS_PER_REQUEST_MAX = 100;
const DELETED_NAME = "Deleted player";

/** The latest lines of one account's chat. The server keeps none, so the tab does, over a reload. */
export class ChatLog {
  /** Oldest first. @type {Line[]} */
  lines = [];
  #account;

  /** @param {number} account 0 before signing in. */
  constructor(account) {
    this.#account = account;
    if (!account) return;
    const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
    if (kept.account === account) this.lines = kept.lines;
    else sessionStorage.removeItem(STORAGE_KEY);
  }

  /** @param {Said} said */
  add(said) {
    const number = (this.lines.at(-1)?.number ?? 0) + 1;
    this.#keep([...this.lines, { ...said, number }].slice(-LINES_MAX));
  }

  /** Takes the names of deleted accounts out. @param {(accounts: number[]) => Promise<number[]>} findDeleted */
  async forgetDeleted(findDeleted) {
    const named = this.lines.flatMap(({ from, to }) => [from, to ?? from]).filter(({ name }) => name !== DELETED_NAME);
    const others = [...new Set(named.map(({ account }) => account))].filter((account) => account !== this.#account);
    while (others.length > 0) {
      const deleted = await findDeleted(others.splice(0, ACCOUNTS_PER_REQUEST_MAX));
      const shown = (/** @type {Player} */ who) =>
        deleted.includes(who.account) ? { ...who, name: DELETED_NAME } : who;
      this.#keep(this.lines.map((line) => ({ ...line, from: shown(line.from), to: line.to && shown(line.to) })));
    }
  }

  /** @param {Line[]} lines */
  #keep(lines) {
    this.lines = lines;
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ account: this.#account, lines: this.lines }));
  }
}
