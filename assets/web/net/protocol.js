// The protocol's constants, and the types that tie a client to what `pulsegate schema --ts` writes.

import { Goodbye as GoodbyeNumber } from "./schema.js";

export * from "./schema.js";

export const PROTOCOL_VERSION = 1;
export const LOBBY = 0;
export const REQUESTS_IN_FLIGHT_MAX = 16;

/** Why a link ends, as WebSocket close codes. */
export const Goodbye = /** @type {Record<keyof typeof GoodbyeNumber, number>} */ (
  Object.fromEntries(Object.entries(GoodbyeNumber).map(([name, number]) => [name, 4000 + number]))
);

/** The goodbyes after which a client must not come back by itself, with their refusal codes. */
export const FINAL_GOODBYES = new Map([
  [Goodbye.QUIT, "quit"],
  [Goodbye.SUPERSEDED, "superseded"],
  [Goodbye.SIGNED_OUT, "signed_out"],
  [Goodbye.FULL, "full"],
  [Goodbye.MISBEHAVED, "misbehaved"],
  [Goodbye.REMOVED, "removed"],
]);

/** Why something was not carried out: a code for programs, and a message for people. */
export class Refusal extends Error {
  /** @param {string} code @param {string} reason */
  constructor(code, reason) {
    super(reason);
    this.name = "Refusal";
    this.code = code;
  }
}

/**
 * @typedef {{ type: number, area: number, command: string, message: any, id?: number }} Envelope
 * @typedef {Record<string, boolean | number | string>} Options
 * @typedef {{ name: string, requests: any, events: any, rows: any, input: any, briefing: any, records: any }} ModeTypes
 */

/**
 * The modes of a schema, and the lobby if it lacks that.
 * @template Schema
 * @typedef {Extract<Schema[keyof Schema], ModeTypes>
 *   | ("lobby" extends keyof Schema ? never : import("./schema.js").Schema["lobby"])} ModesOf
 */

/**
 * @template {ModeTypes} Mode
 * @template Type
 * @template [Command=string]
 * @typedef {Extract<Mode["requests"], { type: Type, command: Command }>} RequestOf
 */

/**
 * A request's message, which can be left out if it needs no field, and then `Rest`.
 * @template {{ message: unknown }} Request
 * @template {unknown[]} [Rest=[]]
 * @typedef {{} extends Request["message"] ? [message?: Request["message"], ...Partial<Rest>]
 *   : [message: Request["message"], ...Partial<Rest>]} MessageOf
 */
