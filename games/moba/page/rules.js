// What the rows' numbers mean, and the few rules that the page needs to show what an order will do.

import { clamp } from "../plane.js";
import { Kind } from "./schema.js";

/** @import { BodyRow, MapInfo, MatchRow, RulesInfo, SkillInfo } from "./schema.js" */
/** @import { Champion, Frame, Pair, Point } from "./types.js" */

export { Doing, Ending, Flag, Kind, Shape } from "./schema.js";

export const NEUTRAL = 2;
export const SKILL_KEYS = ["Q", "W", "E", "R"];
/** A unit that reaches further shoots. */
export const MELEE_RANGE_MAX = 250;

/** @param {Frame} frame */
export const contestOf = (frame) => /** @type {MatchRow} */ (frame.rows("match").get(0));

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

/** @param {RulesInfo} rules @param {Champion} champion @param {number} slot */
export const canRaise = (rules, { own, progress }, slot) =>
  own.points > 0 && progress.level >= (rules.rank_levels[own.ranks[slot]] ?? Infinity);

/** @param {Champion} champion @param {number} slot */
export const lacksMana = (champion, slot) =>
  champion.progress.mana_max > 0 && champion.progress.mana < champion.hero.skills[slot].mana[rankIndex(champion, slot)];

/** Whether a targeted skill can be cast on a unit. @param {SkillInfo} skill @param {number} team The caster's. @param {BodyRow} body */
export const admits = ({ targets }, team, body) =>
  targets.startsWith("alli") === (body.team === team) &&
  (targets.endsWith("heroes") ? body.kind === Kind.HERO : !isStructure(body.kind));
