// Written by `pulsegate schema`. Do not edit.

export type Empty = { [key: string]: never };
export type Colour = "red" | "yellow" | "green" | "blue" | "purple" | "orange" | "white";
export type Rules = { tick_rate: number, columns: number, rows: number, colours: Colour[], line_min: number, bomb_line: number, star_line: number, bonus_percent: number, off_colour_percent: number, countdown_ticks: number, turn_ticks: number, fall_ticks: number, battle_ticks: number, result_ticks: number };
export type Aim = { target: number };
export type Cast = { [key: string]: never };
export type Link = { board: number, cells: number[] };
export type Trace = { board: number, cells: number[] };
/** Of each team, the one with the lowest unit id is the leader. */
export type PlayerRow = {
  /** 0 or 1. */
  team: number;
  /** The player's or the bot's. Show it as text, never as markup. */
  name: string;
  /** Whether a bot plays this seat. */
  bot: number;
  /** The player's link has dropped, and their turns are skipped. */
  away: number;
};
/** On a team: its board, and the line that led to it. */
export type BoardRow = {
  /** How many lines have been played on it. */
  version: number;
  /** The first `length` are the line. */
  line: Int32Array;
  /** The gems in the last line played; 0 before the first. */
  length: number;
  /** Whether the line left a board without any, which was then reshuffled. */
  reshuffled: number;
};
/** A gem on either board. It keeps its unit id as it falls. */
export type GemRow = {
  /** Whose board it is on: 0 or 1. */
  team: number;
  /** Where it lies, counted row by row from 0 at the top left. */
  cell: number;
  /** An index into the briefing's `colours`. */
  colour: number;
  /** A `Special`. */
  special: number;
};
/** On a team, for its own players only: the rule by which its board is refilled. */
export type PoolRow = {
  /** By colour. */
  weights: Int32Array;
};
/** On a team. */
export type TurnRow = {
  /** 0 before the start, after the end and while the whole team is away. */
  seat: number;
  /** From when a line is taken. Until then the gems are falling. */
  opens_tick: number;
  /** When the turn passes on if no line has come. */
  ends_tick: number;
};
/** On a team, for its own players only: the line being drawn. */
export type TraceRow = {
  /** The first `length` are the line. */
  line: Int32Array;
  /** The gems linked so far; 0 while no line is being drawn. */
  length: number;
};
/** A hero's numbers in this battle. */
export type HeroRow = {
  /** Its number in the hero table. */
  code: number;
  /** The hero's name, not the player's. */
  name: string;
  /** The gems that make it attack and charge its skill, as an index into the briefing's `colours`. */
  colour: number;
  /** Damage for each gem of its colour, before the target's defence. */
  attack: number;
  /** Taken off each gem's attack on it. Skills ignore it. */
  defence: number;
  /** Its health when unhurt. */
  health_max: number;
  /** The name of its skill, for players to read. */
  skill: string;
  /** An `Effect`. */
  effect: number;
  /** The skill's damage, healing or shield, in points. */
  power: number;
  /** The gems that charge the skill. */
  charge_max: number;
};
/** On a seat: what changes as its hero fights. */
export type VitalsRow = {
  /** 0 once the hero has fallen. */
  health: number;
  /** Damage that is absorbed before health. */
  shield: number;
  /** Gems towards the skill, which is ready at `HeroRow::charge_max`. */
  charge: number;
  /** How often the hero has attacked, and cast its skill. */
  attacks: number;
  /** How often it has cast its skill. A rise is the cue to draw a cast. */
  casts: number;
};
/** What a player's lines and casts have done. */
export type TallyRow = {
  /** How many lines they have played. */
  lines: number;
  /** How many gems those have destroyed. */
  gems: number;
  /** The gems in their longest line. */
  longest: number;
  /** Dealt to enemies, in all. */
  damage: number;
};
/** On a team: the enemy that it attacks. */
export type AimRow = {
  /** The enemy's seat. */
  target: number;
};
/** On unit 0: the battle's clock and result. */
export type BattleRow = {
  /** The unit of each team. */
  teams: Int32Array;
  /** When the countdown ends and the first turns open. */
  starts_tick: number;
  /** The time limit, or once it is over, when the room closes. */
  until_tick: number;
  /** Whether it has been decided, so that `winner` counts. */
  over: number;
  /** The winning team plus one, or 0 for none. */
  winner: number;
  /** Whether the time limit ended it. */
  timed_out: number;
};
export const Special = { PLAIN: 0, BOMB: 1, STAR: 2 } as const;
export const Effect = { STRIKE: 0, BLAST: 1, DRAIN: 2, HEAL: 3, SHIELD: 4 } as const;

export interface Schema {
  "gems": {
    name: "gems";
    requests:
      | { type: 4, command: "aim", message: Aim, reply: Empty }
      | { type: 4, command: "cast", message: Cast, reply: Empty }
      | { type: 4, command: "link", message: Link, reply: Empty }
      | { type: 4, command: "trace", message: Trace, reply: Empty };
    events: never;
    rows: { player: PlayerRow, board: BoardRow, gem: GemRow, pool: PoolRow, turn: TurnRow, trace: TraceRow, hero: HeroRow, vitals: VitalsRow, tally: TallyRow, aim: AimRow, battle: BattleRow };
    input: number;
    briefing: Rules;
    choice: never;
    records: {};
  };
}
