// The console's calls. The token lasts as long as the tab, and travels only in a header.

import { post } from "../net/api.js";
import { Refusal } from "../net/protocol.js";

const TOKEN_KEY = "pulsegate.admin";
const POLL_MS = 700;

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;

/** @param {string} token @param {string} path @param {object} body */
const callWith = (token, path, body) =>
  post(location.origin, `console/${path}`, body, { authorization: `Bearer ${token}` });

/** Fails with a `Refusal` if it is not a token for the console. @param {string} token */
export async function signIn(token) {
  if (!/^[0-9a-f]{64}$/i.test(token)) throw new Refusal("bad_token", "The token is 64 digits and letters from a to f.");
  await callWith(token, "tokens/me", {});
  sessionStorage.setItem(TOKEN_KEY, token);
}

export const forgetToken = () => sessionStorage.removeItem(TOKEN_KEY);

let tokenLost = () => {};

/** @param {() => void} listener Called when the server no longer takes the token, which has been forgotten by then. */
export const whenTokenIsLost = (listener) => (tokenLost = listener);

/** While the token is being replaced, when other calls must wait for the new one. @type {Promise<unknown> | undefined} */
let rotating;

/** Gives the role's new token, and goes on with it if it is the tab's own. @param {string} role */
export function rotateToken(role) {
  const rotated = call("tokens/rotate", { role }).then(({ token }) => {
    if (role === "operator") sessionStorage.setItem(TOKEN_KEY, token);
    return token;
  });
  rotating = Promise.allSettled([rotated]);
  return rotated;
}

/** @param {string} path As `SECTION/NAME`. @param {object} [body] @returns {Promise<any>} */
export async function call(path, body = {}) {
  if (path !== "tokens/rotate") await rotating;
  const token = sessionStorage.getItem(TOKEN_KEY);
  try {
    return await callWith(token ?? "", path, body);
  } catch (error) {
    if (error instanceof Refusal && error.code === "bad_token") {
      // Not awaited, since this may be the call that replaces it.
      void Promise.resolve(rotating).then(() => {
        if (!token || token !== sessionStorage.getItem(TOKEN_KEY)) return;
        forgetToken();
        tokenLost();
      });
    }
    throw error;
  }
}

/**
 * Runs `look` now and then again and again while the tab is in view. A refusal only waits for the next time.
 * @param {() => Promise<unknown>} look @param {AbortSignal} [signal]
 */
export async function poll(look, signal) {
  while (!signal?.aborted) {
    try {
      if (!document.hidden) await look();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/**
 * Like `poll`, for a call whose answer is shown whenever it differs from the last one that was shown.
 * @param {string} path @param {(answer: any) => unknown} show @param {AbortSignal} signal
 */
export function follow(path, show, signal) {
  let shown = "";
  const look = async () => {
    const answer = await call(path);
    if (JSON.stringify(answer) === shown || signal.aborted) return;
    await show(answer);
    shown = JSON.stringify(answer);
  };
  poll(look, signal);
}
