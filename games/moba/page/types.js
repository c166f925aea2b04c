// The briefing and the rows, as `shared/src/moba/` defines and explains them.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {[number, number]} Pair A point on the wire. */

/**
 * @typedef {object} Briefing
 * @property {MapInfo} map
 * @property {Rules} rules
 * @property {{ name: string, radius: number, attack_range: number, sight_range: number, defense: number }[]} units
 * @property {Hero[]} heroes
 * @property {Item[]} items
 */

/**
 * @typedef {object} MapInfo
 * @property {string} title
 * @property {number} cell
 * @property {number} columns
 * @property {number} rows
 * @property {string} tiles
 * @property {Pair[]} fountains
 * @property {Pair[][]} lanes
 * @property {{ at: Pair, kind: number }[]} camps
 */

/**
 * @typedef {object} Rules
 * @property {number} fountain_radius
 * @property {number} recall_ticks
 * @property {number} end_screen_ticks
 * @property {number[]} level_xp
 * @property {number[]} rank_levels
 */

/** @typedef {{ code: number, name: string, attack_range: number, sight_range: number, skills: Skill[] }} Hero */

/**
 * @typedef {object} Skill
 * @property {string} name
 * @property {string} about
 * @property {"passive" | "self" | "target" | "point" | "direction"} aim
 * @property {"enemies" | "enemy_heroes" | "allies" | "allied_heroes"} targets
 * @property {number[]} mana
 * @property {number[]} cooldown_ticks
 * @property {number[]} range
 * @property {number[]} radius
 * @property {string[]} effects
 * @property {string[]} tooltips
 */

/** @typedef {{ code: number, name: string, price: number, refund: number, stats: string[], tooltip: string }} Item */

/** @typedef {Record<"x" | "y" | "hp" | "flags" | "hp_max" | "shield" | "kind" | "team", number>} Body */
/** @typedef {Record<"target" | "tick" | "flight_ticks", number>} Strike */
/** @typedef {Record<"x" | "y" | "shape" | "caster" | "slot" | "on" | "radius" | "until_tick", number>} Spell */
/** @typedef {Record<"team" | "hero" | "bot" | "away" | "kills" | "deaths" | "assists" | "respawn_tick", number> & { name: string }} Player */
/** @typedef {Record<"level" | "mana" | "mana_max" | "last_hits", number> & { items: Int32Array }} Progress */
/** @typedef {Record<"gold" | "xp" | "points" | "bounty" | "bounty_tick" | "surrenders", number> & Record<"ranks" | "ready_ticks", Int32Array>} Own */
/** @typedef {Record<"attack" | "defense" | "move_speed" | "attack_ticks" | "attack_range" | "skill_power", number>} Stats */
/** @typedef {Record<"doing" | "target" | "until_tick", number>} Task */
/** @typedef {{ count: number, points: Int32Array }} Route */
/** @typedef {Record<"ending" | "winner" | "end_tick", number> & { kills: Int32Array }} Contest */
/** @typedef {Record<"ticks" | "victims" | "killers" | "causes" | "helpers", Int32Array> & { count: number }} Feed */

/**
 * By the name of their kind.
 * @typedef {{ body: Body, strike: Strike, spell: Spell, player: Player, hero: Progress, own: Own, stats: Stats,
 *   task: Task, route: Route, match: Contest, feed: Feed }} Rows
 */

/**
 * All that a team knows of one of its heroes.
 * @typedef {{ id: number, hero: Hero, body: Body, player: Player, progress: Progress, own: Own, stats: Stats,
 *   task: Task, route: Route }} Champion
 */

export {};
