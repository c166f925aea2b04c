// Teaches the controls during a player's first turns against bots. It keeps no state: the rows say what has been done.

/** @import { Battle } from "./battle.js" */
/** @import { Rules } from "./schema.js" */

/** @param {Battle} battle */
const learnerOf = ({ me, teams, course }) =>
  !course.over && teams[1].fighters.every(({ player }) => player.bot) ? me : undefined;

/** What to tell the player now, or "". @param {Battle} battle @param {Rules} rules @param {boolean} byTouch */
export function tip(battle, rules, byTouch) {
  const learner = learnerOf(battle);
  if (!learner) return "";
  const { hero, vitals, tally } = learner;
  if (tally.lines > 0 && vitals.casts === 0 && vitals.health > 0 && vitals.charge >= hero.charge_max) {
    return `${byTouch ? "Tap your hero" : "Press Space"} to use ${hero.skill}.`;
  }
  const lessons = [
    `Drag through ${rules.line_min} or more gems of one colour, then let go.`,
    `Each ${rules.colours[hero.colour]} gem makes ${hero.name} attack and charges its skill.`,
    `${byTouch ? "Tap" : "Click"} an enemy to make it your team's target.`,
    `Long lines hit harder, and one of ${rules.bomb_line} leaves a bomb.`,
  ];
  return lessons[tally.lines] ?? "";
}

/**
 * A line to show a player who has yet to play one, of their hero's colour if there is such a line.
 * @param {Battle} battle @param {Rules} rules @returns {number[]}
 */
export function exampleLine(battle, { columns, line_min }) {
  const learner = learnerOf(battle);
  if (!learner || learner.tally.lines > 0) return [];
  const { gems } = battle.teams[0];
  /** @type {(a: number, b: number) => boolean} */
  const links = (a, b) =>
    gems[a].colour === gems[b].colour &&
    Math.abs((a % columns) - (b % columns)) <= 1 &&
    Math.abs(Math.floor(a / columns) - Math.floor(b / columns)) <= 1;
  /** @type {(line: number[]) => number[] | undefined} */
  const complete = (line) => {
    if (line.length === line_min) return line;
    for (const { cell } of gems) {
      const found = !line.includes(cell) && links(cell, line[line.length - 1]) && complete([...line, cell]);
      if (found) return found;
    }
    return undefined;
  };
  const lines = gems.map(({ cell }) => complete([cell])).filter((line) => line !== undefined);
  return lines.find(([first]) => gems[first].colour === learner.hero.colour) ?? lines[0] ?? [];
}
