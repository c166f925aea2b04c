// The briefing of `data.rs`, and the input and the rows of `wire.rs`.

/** @import { Point } from "/games/plane.js" */

/** @typedef {{ name: string, pellets: number, spread: number, range: number, reload_ms: number }} Weapon */
/** @typedef {Point & { width: number, height: number }} Wall */
/**
 * @typedef {object} Field
 * @property {Record<"frags_to_win" | "speed" | "grip" | "dash_speed" | "dash_ms" | "blast_radius", number> &
 *   { weapons: Weapon[] }} rules
 * @property {{ width: number, height: number, walls: Wall[], spawns: number[][] }} map
 * @property {number} sight
 * @property {number} radius
 */
/** @typedef {{ stick: Point, aim: number, weapon: number, fire: boolean, dash: boolean, heal: boolean }} Pad */
/** @typedef {Record<"kind" | "turn" | "hp" | "weapon" | "fired_tick" | "until_tick", number> & { at: Point }} Body */
/** @typedef {Record<"bot" | "team" | "frags" | "deaths" | "killer", number> & { name: string }} Score */

export const [FIGHTER, CRATE, BARREL] = [0, 1, 2];
export const MEDKIT = 0;
export const FULL_HP = 100;

/** By team, which in a free-for-all is one player. */
export const COLOURS = ["#ffb627", "#4fb3ff", "#ff6bd5", "#7be07f", "#ff6b5e", "#5eead4", "#b392ff", "#e8f06a"];
/** The medkit's, and then each weapon's. */
export const ITEM_COLOURS = ["#7be07f", "#ffd166", "#ff8a5b", "#8fd8ff"];

/** Bots may all have one name. @param {Score} score */
export const shownName = ({ name, team, bot }) => (bot && name === "Bot" ? `Bot ${team + 1}` : name);
