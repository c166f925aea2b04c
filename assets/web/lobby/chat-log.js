/** @import { Line, Said } from "./types.js" */

const STORAGE_KEY = "pulsegate.chat";
const LINES_MAX = 200;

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
    this.lines = [...this.lines, { ...said, number }].slice(-LINES_MAX);
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ account: this.#account, lines: this.lines }));
  }
}
