// What the rows' numbers mean, and the few rules that the page needs to show what an order will do.

import { clamp } from "../plane.js";

/** @import { Frame } from "../../net/frame.js" */
/** @import { Body, Champion, MapInfo, Pair, Point, Rows, Rules, Skill } from "./types.js" */

export const Kind = { HERO: 0, MELEE: 1, RANGED: 2, SIEGE: 3, MONSTER: 4, BOSS: 5, OUTER_TOWER: 6, BASE: 9 };
export const Flag = { STUNNED: 1, SLOWED: 2, BOOSTED: 4, WEAKENED: 8, RECALLING: 16, PROTECTED: 32 };
export const Shape = { CAST: 0, IMPACT: 1, PROJECTILE: 2, WARNING: 3, BLAST: 4, LINGERING: 5, DASH: 6 };
export const Doing = { ATTACKING: 3, ATTACK_MOVING: 4, RECALLING: 6 };
export const Ending = { NONE: 0, BASE: 1, SURRENDER: 2, TIME: 3 };

export const NEUTRAL = 2;
export const SKILL_KEYS = ["Q", "W", "E", "R"];
/** A unit that reaches further shoots. */
export const MELEE_RANGE_MAX = 250;

/** @type {<Name extends keyof Rows>(frame: Frame, name: Name) => Map<number, Rows[Name]>} */
export const rowsOf = (frame, name) => frame.rows(name);

/** @param {Frame} frame @returns {Rows["match"]} */
export const contestOf = (frame) => frame.rows("match").get(0);

/** @param {number} kind */
export const isStructure = (kind) => kind >= Kind.OUTER_TOWER;

/** @param {Pair} pair @returns {Point} */
export const pointOf = ([x, y]) => ({ x, y });

/** @type {(map: MapInfo, column: number, row: number) => boolean} */
export const isOpen = (map, column, row) =>
  column >= 0 && column < map.columns && map.tiles[row * map.columns + column] === ".";

/** The nearest whole point that is on the map. @param {MapInfo} map @param {Point} at @returns {Pair} */
export const onMap = ({ cell, columns, rows }, at) => [
  clamp(Math.round(at.x), 0, columns * cell - 1),
  clamp(Math.round(at.y), 0, rows * cell - 1),
];

/** An index into a skill's lists. One that is not learned shows its first rank. @param {Champion} champion @param {number} slot */
export const rankIndex = ({ own }, slot) => Math.max(0, own.ranks[slot] - 1);

/** @param {Rules} rules @param {Champion} champion @param {number} slot */
export const canRaise = (rules, { own, progress }, slot) =>
  own.points > 0 && progress.level >= (rules.rank_levels[own.ranks[slot]] ?? Infinity);

/** @param {Champion} champion @param {number} slot */
export const lacksMana = (champion, slot) =>
  champion.progress.mana_max > 0 && champion.progress.mana < champion.hero.skills[slot].mana[rankIndex(champion, slot)];

/** Whether a targeted skill can be cast on a unit. @param {Skill} skill @param {number} team The caster's. @param {Body} body */
export const admits = ({ targets }, team, body) =>
  targets.startsWith("alli") === (body.team === team) &&
  (targets.endsWith("heroes") ? body.kind === Kind.HERO : !isStructure(body.kind));
