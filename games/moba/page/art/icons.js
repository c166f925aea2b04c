// Icons of skills, items and orders. Those of skills and items follow from what they do, so new ones need no art.

import { picture, stroke } from "./ink.js";

/** @import { ItemInfo, SkillInfo } from "../schema.js" */

const ICON_PIXELS = 96;

/** Strokes on a square of 24. @type {Record<string, string>} */
const GLYPHS = {
  damage: "M20 4l-1 5-9 8-3-3 8-9zM5 12l7 7M8 16l-4 4",
  heal: "M9.5 4h5v5.5H20v5h-5.5V20h-5v-5.5H4v-5h5.5z",
  shield: "M12 3l8 3c0 8-2 12-8 15-6-3-8-7-8-15z",
  slow: "M6 3h12M6 21h12M7 3c0 8 10 10 10 18M17 3c0 8-10 10-10 18",
  stun: "M12 3l2.5 6.5 7 .5-5.5 4.5 2 6.5-6-3.7L6 21l2-6.5L2.5 10l7-.5z",
  stat: "M5 12l7-7 7 7M5 19l7-7 7 7",
  dash: "M13 5l7 7-7 7M20 12H7M3 7h5M3 17h5",
  projectile: "M16 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M10 14l-6 6M8 9l-4 4M15 16l-4 4",
  area: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 8.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  over_time: "M20 12a8 8 0 1 1-3-6.2M18 2v4.5h-4.5M12 8v4l3 2",
  heart: "M12 20C-2 11 6 0 12 8c6-8 14 3 0 12z",
  drop: "M12 3c9 10 7 18 0 18S3 13 12 3z",
  bolt: "M14 2L5 14h6l-1 8 9-12h-6z",
  spark: "M12 2q1 9 10 10-9 1-10 10-1-9-10-10 9-1 10-10z",
  aimed: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12M12 2v7M12 15v7M2 12h7M15 12h7",
  stop: "M6 6h12v12H6z",
  home: "M3 12l9-8 9 8M6 10v10h12V10M12 20v-5",
};

/** A glyph and a colour for each stat. @type {Record<string, [string, string] | undefined>} */
const STATS = {
  attack: ["damage", "#ff9d6b"],
  defense: ["shield", "#ffd98a"],
  hp: ["heart", "#7be07f"],
  mana: ["drop", "#6cb8ff"],
  move_speed: ["dash", "#8ff0d2"],
  attack_speed: ["bolt", "#ffe75c"],
  attack_range: ["projectile", "#ff9d6b"],
  hp_regen: ["heal", "#7be07f"],
  mana_regen: ["over_time", "#6cb8ff"],
  skill_power: ["spark", "#d4a2ff"],
};

/** What says most about a skill comes first. */
/** @type {SkillInfo["effects"]} */
const TELLING_EFFECTS = ["dash", "over_time", "projectile", "heal", "shield", "area", "stun", "damage", "slow", "stat"];

/** A large glyph, and small ones along its right. @param {[glyph: string, colour: string][]} glyphs */
function icon([first, ...others]) {
  return picture(ICON_PIXELS, 36, (pen) => {
    /** @type {(glyph: [string, string], x: number, y: number, scale: number) => void} */
    const put = ([name, colour], x, y, scale) => {
      pen.save();
      pen.transform(scale, 0, 0, scale, x - 12 * scale, y - 12 * scale);
      stroke(pen, "#0b1118", 6, GLYPHS[name]);
      stroke(pen, colour, scale < 0.6 ? 3 : 2.2, GLYPHS[name]);
      pen.restore();
    };
    put(first, others.length > 0 ? -2 : 0, 0, 0.95);
    others.slice(0, 2).forEach((glyph, at) => put(glyph, 10.5, 20 * at - 10, 0.46));
  });
}

/** @param {SkillInfo} skill @param {string} colour */
export function skillIcon({ effects, aim }, colour) {
  const telling = TELLING_EFFECTS.filter((effect) => effects.includes(effect));
  // A skill that hurts should not look like a cure.
  const first = telling.find((effect) => effect !== "heal" || !effects.includes("damage")) ?? "spark";
  const others = telling.filter((effect) => effect !== first);
  const details = [others.find((effect) => effect !== "damage" && effect !== "area"), aim === "target" && "aimed"];
  /** @type {[string, string][]} */
  const small = details.filter((glyph) => typeof glyph === "string").map((glyph) => [glyph, "#fff"]);
  return icon([[first, colour], ...small.slice(0, 1)]);
}

/** @param {string[]} stats Names, as in {@link ItemInfo}. */
export const statIcon = (stats) =>
  icon((stats.length > 0 ? stats : [""]).map((stat) => STATS[stat] ?? ["spark", "#fff"]));

/** @param {"damage" | "stop" | "home"} name */
export const orderIcon = (name) => icon([[name, "#e9eef3"]]);
