// Numbers and lists as players read them.

export const TASKS = ["Gather", "Build", "Research", "Craft", "Guard"];

const grouped = new Intl.NumberFormat("en");

/** @param {number | null | undefined} number */
export const count = (number) => (typeof number === "number" ? grouped.format(number) : "–");

/** @param {number} number @param {string} noun */
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Partial<Record<Intl.LDMLPluralRule, string>>} */
const ENDINGS = { one: "st", two: "nd", few: "rd" };

/** @param {number} place */
export const ordinal = (place) => `${count(place)}${ENDINGS[ordinals.select(place)] ?? "th"}`;

/** In the largest unit that it has two of. @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ days: 86_400, h: 3600, min: 60 });
  const [name, length] = units.find(([, size]) => seconds >= 2 * size) ?? ["s", 1];
  return `${Math.max(0, Math.round(seconds / length))} ${name}`;
}

/** Joins those of the phrases that apply. @param {(string | false | undefined)[]} all */
export const phrases = (...all) => all.filter(Boolean).join(" · ");
