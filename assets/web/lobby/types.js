// The lobby's message shapes, as `shared/src/protocol` defines them.

/**
 * @typedef {{ account: number, name: string }} Player
 * @typedef {{ code: number, name: string, about: string, unlock_level: number }} Hero
 * @typedef {{ points: number, rank: number, matches: number }} Rating
 * @typedef {{ rank: number, id: number, name: string, points: number, wins: number, losses: number }} Standing
 * @typedef {{ rows: Standing[], mine: Standing | null, total: number }} Leaderboard
 * @typedef {{ through_rank: number, currencies: Record<string, number> }} Prize
 * @typedef {{ name: string, title: string, unit: string, period: string, prizes: Prize[] }} BoardOffer
 * @typedef {{ matches: PastMatch[], more: boolean }} History
 */

/**
 * @typedef {object} Profile
 * @property {number} account
 * @property {string} name
 * @property {number} level
 * @property {number} experience
 * @property {number} level_experience
 * @property {number | null} next_level_experience
 * @property {number} wins
 * @property {number} losses
 * @property {number} escapes
 * @property {number[]} heroes
 * @property {Record<string, Rating>} ratings
 * @property {GuildTag | null} guild
 */

/**
 * @typedef {object} PastMatch
 * @property {number} area
 * @property {string} mode
 * @property {string} map
 * @property {number} ended_unix_s
 * @property {number} seconds
 * @property {"won" | "lost" | "drew" | "escaped"} outcome
 * @property {number} team
 * @property {number} place
 * @property {number} teams
 * @property {number[]} scores
 * @property {number | null} hero
 * @property {Record<string, number>} stats
 * @property {number} experience_gained
 * @property {number | null} rating_change
 * @property {"not_played" | "opponent_left" | "joined_late" | null} remark
 */

/**
 * @typedef {{ state: "offline" } | { state: "online" } | { state: "matching", mode: string }
 *   | { state: "playing", mode: string, area: number, joinable: boolean }} Presence
 * @typedef {Player & { presence: Presence }} Friend
 * @typedef {{ friends: Friend[], incoming: Player[], outgoing: Player[], blocked: Player[] }} Contacts
 * @typedef {"room" | "team" | "party" | "guild" | "whisper"} Channel
 * @typedef {{ channel: Channel, from: Player, to: Player | null, text: string }} Said
 * @typedef {Said & { number: number }} Line A line of chat, numbered by this page.
 */

/**
 * @typedef {{ id: number, name: string }} GuildTag
 * @typedef {GuildTag & { members: number, members_max: number }} GuildSummary
 * @typedef {"member" | "officer" | "leader"} Role
 * @typedef {Friend & { role: Role }} GuildMember
 * @typedef {GuildTag & { members_max: number, members: GuildMember[], applicants: Player[], invited: Player[] }} Guild
 * @typedef {{ guild: Guild | null, invitations: GuildTag[], applications: GuildTag[] }} MyGuild
 */

/**
 * @typedef {{ kind: "plain" } | { kind: "team_room", mode: string, queue: string, called: boolean }
 *   | { kind: "private", mode: string, queue: string, code: string }} Purpose
 * @typedef {Player & { away: boolean, ready: boolean, team: number }} PartyMember
 * @typedef {{ options: import("../net/protocol.js").Options, fill: boolean }} Settings
 * @typedef {{ id: number, purpose: Purpose, seats: number, members: PartyMember[], settings?: Settings }} Party
 * @typedef {{ party: number, from: Player }} Invitation
 */

/**
 * @typedef {{ state: "idle", reason: string | null, penalty_seconds: number } | Queued | Select
 *   | { state: "playing", mode: string, area: number, code: string | null }} Activity
 */

/**
 * @typedef {object} Queued
 * @property {"queued"} state
 * @property {string} mode
 * @property {string} queue
 * @property {number} waited_seconds
 * @property {number} players
 * @property {string} explanation
 * @property {number | null} range
 * @property {number} bots_in_seconds
 * @property {string | null} reason
 */

/**
 * @typedef {object} Select
 * @property {"selecting"} state
 * @property {number} id
 * @property {string} mode
 * @property {string} queue
 * @property {boolean} rated
 * @property {"entering" | "picking" | "loading"} stage
 * @property {number} seconds_left
 * @property {number} stage_seconds
 * @property {Seat[]} seats
 * @property {boolean} [running] Whether they join a match that has begun.
 */

/**
 * @typedef {object} Seat
 * @property {number | null} account A bot has none.
 * @property {string} name
 * @property {number} team
 * @property {number} level
 * @property {string | null} guild
 * @property {number | null} hero
 * @property {boolean} done
 * @property {boolean} away
 */

export {};
