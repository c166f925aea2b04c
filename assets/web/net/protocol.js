// The protocol's constants and message shapes, as `shared/src/protocol` defines them.

export const PROTOCOL_VERSION = 1;
export const LOBBY = 0;
export const REQUESTS_IN_FLIGHT_MAX = 16;

/** The values of an envelope's `type`. */
export const Module = { LOGIN: 0, USER: 1, MATCH: 2, SELECT: 3, FIGHT: 4, WATCH: 5 };

/** Why a link ends, as WebSocket close codes. */
export const Goodbye = {
  QUIT: 4000,
  SUPERSEDED: 4001,
  SIGNED_OUT: 4002,
  FULL: 4003,
  MISBEHAVED: 4004,
  TOO_SLOW: 4005,
  TIMED_OUT: 4006,
  STOPPING: 4007,
  BAD_TICKET: 4008,
  REMOVED: 4009,
};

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
 * @typedef {{ id: number, name: string, guest: boolean, session: number }} Identity
 * @typedef {{ protocol: number, link: number, up_key: string, ws: string }} Ticket
 * @typedef {{ account: Identity, token: string, ticket: Ticket }} SignedIn
 * @typedef {{ name: string, title: string, seats: number, in_rotation: boolean }} MapOffer
 * @typedef {{ name: string, title: string, map: string, team_seats: number, guild_teams: boolean,
 *   teams?: number, teams_min?: number, team_seats_min?: number, backfill?: boolean }} QueueOffer
 * @typedef {Record<string, boolean | number | string>} Options
 * @typedef {{ name: string, title: string, default: Options[string] } & ({ kind: "toggle" }
 *   | { kind: "number", min: number, max: number } | { kind: "choice", choices: [string, string][] })} MatchOption
 * @typedef {{ name: string, maps: MapOffer[], queues: QueueOffer[], options?: MatchOption[] }} ModeOffer
 * @typedef {{ name: string, fields: Field[] }} Kind
 * @typedef {{ why: "finished" | "voided" | "withdrew", next_round: boolean, reason: string }} Left
 * @typedef {{ node: string, watching: boolean, pass: string }} SeatPass
 * @typedef {{ waiting_for: number, seconds_left: number }} Paused
 * @typedef {{ area: number, mode: string, map: string, seconds: number, players: string[] }} Listing
 * @typedef {{ live: Listing[], replays: Listing[] }} MatchList
 * @typedef {{ seat: number | null, may_see_all: boolean, seats: { seat: number, name: string, team: number | null }[] }} Following
 * @typedef {{ paused?: boolean, speed_percent?: number, seek_tick?: number, team?: number }} Steer
 * @typedef {{ last_tick: number, paused: boolean, speed_percent: number, approximate: boolean, team: number | null }} Playback
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {"number" | "counter" | "tick" | "list" | "text" | "fixed" | "angle"} kind
 * @property {number} bits
 * @property {number} len
 * @property {"vec2" | "vec3" | "i64" | "u64"} [shape]
 * @property {number} [step]
 * @property {number} [angle_bits]
 */

/**
 * @typedef {object} InputField
 * @property {string} name
 * @property {"number" | "flag" | "fixed" | "angle"} kind
 * @property {number} axes
 * @property {number} bits
 * @property {number} min
 * @property {number} max
 * @property {number} [step]
 */

/**
 * @typedef {object} Welcome
 * @property {Identity} account
 * @property {number} greeting
 * @property {boolean} resumed
 * @property {boolean} seated
 * @property {number} tick_rate
 * @property {ModeOffer[]} modes
 */

/**
 * @typedef {object} Entered
 * @property {string} mode
 * @property {string} map
 * @property {number} incarnation
 * @property {number | null} seat
 * @property {number} last_input
 * @property {number} tick_rate
 * @property {Kind[]} layout
 * @property {InputField[]} [input]
 * @property {any} briefing
 */
