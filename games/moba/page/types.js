// What the page makes of the types in `schema.ts`.

/** @import { BodyRow, HeroInfo, HeroRow, OwnRow, PlayerRow, RouteRow, StatsRow, TaskRow } from "./schema.js" */

/**
 * @typedef {import("./schema.js").Schema["moba"]} Mode
 * @typedef {import("../../net/room.js").Room<Mode>} Room
 * @typedef {import("../../net/frame.js").Frame<Mode>} Frame
 */

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {[number, number]} Pair A point on the wire. */

/**
 * All that a team knows of one of its heroes.
 * @typedef {{ id: number, hero: HeroInfo, body: BodyRow, player: PlayerRow, progress: HeroRow, own: OwnRow,
 *   stats: StatsRow, task: TaskRow, route: RouteRow }} Champion
 */

export {};
