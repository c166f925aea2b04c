// What a newcomer should do next, and how. A lesson on a control ends once the player has used it.

import { distance } from "../../plane.js";
import { Kind, SKILL_KEYS, canRaise, isStructure } from "../rules.js";

/** @import { Briefing } from "../schema.js" */
/** @import { Champion, Frame } from "../types.js" */

/** Enemies this near are on the screen. */
const NEAR = 700;
const LOW_HEALTH = 0.35;
/** This much gold is worth the way home. */
const RICH_GOLD = 1200;
const LAST_HITS_TO_LEARN = 3;

/**
 * @param {Briefing} briefing @param {Frame} frame @param {Champion} me
 * @param {{ given: Set<string>, atShop: boolean, touch: boolean }} player `given` has the orders that it has used.
 * @returns {string} The most pressing lesson, or "".
 */
export function lessonFor({ map, rules, items, practice }, frame, me, { given, atShop, touch }) {
  const { body, hero, own, progress } = me;
  const foes = [...frame.rows("body")].filter(
    ([, unit]) => unit.team === 1 - body.team && unit.hp > 0 && distance(unit, body) < NEAR,
  );
  const towers = foes.filter(([, unit]) => isStructure(unit.kind));
  const press = touch ? "Tap" : "Click";
  const recall = touch ? "tap the house" : "press B";

  if (towers.some(([id]) => frame.rows("strike").get(id)?.target === me.id)) {
    return "The tower is shooting you. Back off, and let your minions go first";
  }
  if (body.hp < LOW_HEALTH * body.hp_max && !atShop) return `You are hurt. Walk away, then ${recall} to heal at home`;

  const raisable = hero.skills.findIndex((_, slot) => canRaise(rules, me, slot));
  if (raisable >= 0) return `Learn a skill: ${touch ? "tap a +" : `click a +, or press Shift+${SKILL_KEYS[raisable]}`}`;
  const canBuy = atShop && progress.items.includes(0) && own.gold >= items[0]?.price;
  if (canBuy && (progress.items[0] === 0 || own.gold >= RICH_GOLD)) {
    return `Buy an item: ${touch ? "tap your gold" : "click your gold, or press P"}`;
  }

  if (foes.length === 0) {
    const way = map.fountains[body.team][0] < map.fountains[1 - body.team][0] ? "right" : "left";
    if (!given.has("move") && !given.has("attack_move"))
      return `${press} the ground to walk. The enemy is to the ${way}`;
    if (own.gold >= RICH_GOLD && !given.has("recall")) return `To spend your gold, ${recall} and stand still`;
    if (given.has("attack") || progress.level > 1) return "";
    return `Follow your minions to the ${way}${practice ? ". The bots go easy on you until you lead" : ""}`;
  }

  if (!given.has("attack")) return `${press} an enemy to attack it`;
  const castable = hero.skills.findIndex(({ aim }, slot) => own.ranks[slot] > 0 && aim !== "passive");
  if (castable >= 0 && !given.has("cast")) {
    const [{ aim, name }, key] = [hero.skills[castable], SKILL_KEYS[castable]];
    if (aim === "self") return touch ? `Tap ${name} below to cast it` : `Press ${key} to cast ${name}`;
    return touch ? `Drag from ${name} below to aim it, and let go` : `Hold ${key} to aim ${name}, and let go`;
  }
  if (towers.some(([, tower]) => tower.kind === Kind.OUTER_TOWER && tower.hp === tower.hp_max)) {
    return "Attack the tower while it shoots your minions. It weakens each minute";
  }
  return progress.last_hits < LAST_HITS_TO_LEARN ? "Strike a minion when its bar turns gold, to earn its gold" : "";
}
