import { PROTOCOL_VERSION, Refusal } from "./protocol.js";

/** @import { SignedIn } from "./protocol.js" */

const CALL_TIMEOUT_MS = 10_000;

/** The servers that have answered this page, and so allow its origin. @type {Set<string>} */
const answered = new Set();

/**
 * Makes one of the HTTP calls under `/api/`.
 * @param {string} server
 * @param {string} call
 * @param {object} body
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>} Fails with a `Refusal`, whose code is `unreachable` if the server did not answer.
 */
export async function post(server, call, body, headers = {}) {
  let response, answer;
  try {
    response = await fetch(new URL(`/api/${call}`, server), {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
    });
    answer = await response.json();
  } catch (error) {
    // A refused origin fails at once, and with no response.
    const mayBeOrigin = !response && error instanceof TypeError;
    throw (mayBeOrigin && (await originRefusal(server))) || new Refusal("unreachable", "The server cannot be reached.");
  }
  answered.add(server);
  if (!response.ok) throw new Refusal(answer.code, answer.reason);
  return answer;
}

/** A browser hides a refusal of the page's origin, so this asks whether the server is there at all. @param {string} server */
async function originRefusal(server) {
  const page = globalThis.location?.origin;
  if (page && page !== new URL(server).origin && !answered.has(server)) {
    const probe = fetch(new URL("/healthz", server), { mode: "no-cors", signal: AbortSignal.timeout(CALL_TIMEOUT_MS) });
    const [{ status }] = await Promise.allSettled([probe]);
    const reason =
      page === "null" || page === "file://"
        ? "The server does not answer a page without an origin, such as a file. Serve the page over HTTP."
        : `The server does not answer pages from ${page}. If it is running, start it with --allow-origin ${page}`;
    if (status === "fulfilled") return new Refusal("cross_origin", reason);
  }
  return undefined;
}

/**
 * Makes a call that is answered with a ticket.
 * @param {string} server
 * @param {"guest" | "register" | "login" | "resume"} call
 * @param {object} body
 * @returns {Promise<SignedIn>}
 */
export async function signIn(server, call, body) {
  const signedIn = await post(server, call, body);
  if (signedIn.ticket.protocol !== PROTOCOL_VERSION) {
    throw new Refusal("wrong_protocol", "The server has been updated, and this client is too old for it.");
  }
  return signedIn;
}

/** Whether a call that has failed with this may have been carried out all the same. @param {any} refusal */
export const isLost = (refusal) => refusal.code === "unreachable" || refusal.code === "unavailable";

/**
 * Makes a call that changes an account, and again if its answer is lost. A call that has worked is refused with `code`
 * when it comes again, so then `confirm` finds out whether it has.
 * @template Answer
 * @param {() => Promise<Answer>} call @param {string} code
 * @param {(refusal: Refusal, wasLost: boolean) => Promise<Answer>} confirm
 * @returns {Promise<Answer>}
 */
export async function postSurely(call, code, confirm, wasLost = false) {
  try {
    return await call();
  } catch (error) {
    const refusal = /** @type {Refusal} */ (error);
    if (refusal.code === code) return confirm(refusal, wasLost);
    if (!isLost(refusal)) throw refusal;
    if (wasLost) throw new Refusal(refusal.code, `${refusal.message} This may have worked all the same: try again.`);
  }
  return postSurely(call, code, confirm, true);
}
