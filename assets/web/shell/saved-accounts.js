// The accounts that this browser is signed in to. Each tab plays one, and a new tab takes the first.

import { post } from "../net/api.js";

/** @typedef {{ id: number, name: string, guest: boolean, token: string }} Saved */

const ACCOUNTS_KEY = "pulsegate.accounts";
const TAB_KEY = "pulsegate.account";
/** Where version 0.1 kept the browser's token, and a second player's in their tab. */
const OLD_KEY = "pulsegate.token";
const ACCOUNTS_MAX = 8;

/** The cookie's changes go one by one, so that the last one stands. */
let keeping = Promise.resolve();

/** Registered accounts, the latest first, and then guests, the oldest first. @returns {Saved[]} */
export function savedAccounts() {
  const token = localStorage.getItem(OLD_KEY);
  const old = token ? [{ id: 0, name: "Earlier player", guest: true, token }] : [];
  return JSON.parse(localStorage.getItem(ACCOUNTS_KEY) ?? "null") ?? old;
}

/** The token that this tab plays with, if the browser has any. Fails with a `Refusal` if that cannot be told yet. */
export async function savedToken() {
  const all = savedAccounts();
  const own = all.find(({ id }) => `${id}` === sessionStorage.getItem(TAB_KEY)) ?? all.at(0);
  const token = sessionStorage.getItem(OLD_KEY) ?? own?.token;
  return /** @type {string | null} */ (token ?? (await post(location.origin, "kept", {})).token);
}

/** Makes it this tab's account. @param {Saved} account */
export function saveAccount(account) {
  const all = savedAccounts();
  const at = all.findIndex(({ id, token }) => id === account.id || token === account.token);
  if (at >= 0) all.splice(at, 1);
  // The newest guest makes way, since the oldest is the likeliest to have earned something.
  all.splice(ACCOUNTS_MAX - 1);
  all.splice(account.guest ? (at >= 0 ? at : all.length) : 0, 0, account);
  store(all);
  sessionStorage.setItem(TAB_KEY, `${account.id}`);
}

/** @param {string | undefined} token */
export function forgetAccount(token) {
  store(savedAccounts().filter((saved) => saved.token !== token));
}

/** @param {Saved[]} all */
function store(all) {
  localStorage.setItem(ACCOUNTS_KEY, JSON.stringify(all));
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(OLD_KEY);
  // A guest has no other way back in, and Safari deletes all of the above after a week without a visit.
  const token = all.find(({ guest }) => guest)?.token;
  keeping = keeping.then(() => post(location.origin, "keep", { token })).catch(() => {});
}
