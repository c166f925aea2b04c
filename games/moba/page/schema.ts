// Written by `pulsegate schema`. Do not edit.

export type Empty = { [key: string]: never };
export type CampInfo = { at: [number, number], kind: number, count: number };
export type MapInfo = { title: string, cell: number, columns: number, rows: number, tiles: string, fountains: [[number, number], [number, number]], lanes: [number, number][][], camps: CampInfo[] };
export type RulesInfo = { tick_rate: number, fountain_radius: number, recall_ticks: number, first_wave_tick: number, wave_ticks: number, time_limit_ticks: number, end_screen_ticks: number, level_xp: number[], rank_levels: [number, number, number, number, number], structure_damage_percent: number, structure_damage_percent_per_minute: number };
export type UnitInfo = { name: string, radius: number, attack_range: number, sight_range: number, defense: number };
export type Aim = "passive" | "self" | "target" | "point" | "direction";
export type Filter = "enemies" | "enemy_heroes" | "allies" | "allied_heroes";
export type EffectKind = "damage" | "heal" | "shield" | "slow" | "stun" | "stat" | "dash" | "projectile" | "area" | "over_time";
export type SkillInfo = { code: string, name: string, about: string, aim: Aim, targets: Filter, mana: [number, number, number, number, number], cooldown_ticks: [number, number, number, number, number], range: [number, number, number, number, number], radius: [number, number, number, number, number], effects: EffectKind[], tooltips: [string, string, string, string, string] };
export type HeroInfo = { code: number, name: string, about: string, attack_range: number, sight_range: number, skills: [SkillInfo, SkillInfo, SkillInfo, SkillInfo] };
export type ItemInfo = { code: number, name: string, price: number, refund: number, stats: string[], tooltip: string };
export type Briefing = { map: MapInfo, rules: RulesInfo, units: UnitInfo[], heroes: HeroInfo[], items: ItemInfo[], practice: boolean };
export type Attack = { target: number };
export type AttackMove = { to: [number, number] };
export type Buy = { item: number };
export type Cast = { slot: number, target?: number | null, at?: [number, number] | null };
export type Move = { to: [number, number] };
export type Raise = { slot: number };
export type Recall = { [key: string]: never };
export type Sell = { slot: number };
export type Stop = { [key: string]: never };
export type Surrender = { agree: boolean };
/** Any unit that the team sees. A row that goes while `hp` is above 0 has gone into the fog. */
export type BodyRow = {
  /** Of its centre, in map units from the left. */
  x: number;
  /** Of its centre, in map units from the top. */
  y: number;
  /** 0 when dead. A dead minion's row stays for a second, a hero's or monster's until it respawns under the same id, and a structure's for good. */
  hp: number;
  /** `Flag`s, or-ed together. */
  flags: number;
  /** Its health when unhurt. */
  hp_max: number;
  /** Damage that is absorbed before health. */
  shield: number;
  /** A `Kind`, and so an index into the briefing's `units`. */
  kind: number;
  /** 0, 1 or `NEUTRAL`. */
  team: number;
};
/** A hero's numbers as they are now, with items, skills and slows, in whole units. Only for its team. */
export type StatsRow = {
  /** The damage of a basic attack, before the target's defence. */
  attack: number;
  /** Taken off each basic attack on it. Below zero it adds to them. */
  defense: number;
  /** Units a second. A hero that is stunned does not move at all. */
  move_speed: number;
  /** Between basic attacks. */
  attack_ticks: number;
  /** From the hero's centre to the target's edge. */
  attack_range: number;
  /** Percent added to its skills' damage, healing and shields. */
  skill_power: number;
};
/** Where a hero walks next, in straight lines at its move speed. Only for its team. Heroes walk through minions and monsters, and are pushed aside only by structures and other heroes. */
export type RouteRow = {
  /** How many of the points count; 0 while it stands. */
  count: number;
  /** x, y, x, y and so on, the next point first. */
  points: Int32Array;
};
/** What a hero is doing. Only for its team. */
export type TaskRow = {
  /** A `Doing`. */
  doing: number;
  /** The unit that it attacks, or walks up to for a cast; or 0. */
  target: number;
  /** When a recall ends, and otherwise 0. */
  until_tick: number;
};
/** A unit's latest basic attack, under the attacker's id, while it keeps attacking and both units are seen. Each new `tick` is a new attack. Draw a swing, or for a unit with an attack range above 250 a shot that flies to the target; it never misses. */
export type StrikeRow = {
  /** The unit that is attacked. */
  target: number;
  /** When the attack began. */
  tick: number;
  /** The damage is dealt this many ticks after `tick`. */
  flight_ticks: number;
};
/** Something that a skill has made, under an id of its own. Ids are random, so that they count no hidden casts. */
export type SpellRow = {
  /** Of its centre, in map units from the left. */
  x: number;
  /** Of its centre, in map units from the top. */
  y: number;
  /** A `Shape`. */
  shape: number;
  /** The hero that cast it, which may be in the fog. With `slot`, this names the skill. */
  caster: number;
  /** Which of the caster's skills made it, from 0 to 3. */
  slot: number;
  /** The unit that it is on or flies at, which is always seen; or 0. */
  on: number;
  /** Of a projectile or area, and otherwise 0. */
  radius: number;
  /** When it ends; 0 for a projectile. */
  until_tick: number;
};
/** The scoreboard's line for a hero, which everyone always has. */
export type PlayerRow = {
  /** The player's or the bot's. Show it as text, never as markup. */
  name: string;
  /** 0 or 1. */
  team: number;
  /** The code of one of the briefing's `heroes`. */
  hero: number;
  /** Whether a bot plays this seat. */
  bot: number;
  /** The player's link has dropped, and the seat is being held. */
  away: number;
  /** Enemy heroes whose deaths are credited to it. */
  kills: number;
  /** How often it has died, by any cause. */
  deaths: number;
  /** Enemy heroes that it hurt shortly before another killed them. */
  assists: number;
  /** When a dead hero comes back; 0 while it lives. */
  respawn_tick: number;
};
/** Comes and goes with a hero's `BodyRow`; a scoreboard can keep the last one seen. When the match is over, everyone has them all. */
export type HeroRow = {
  /** From 1. Each gives a skill point. */
  level: number;
  /** What it has left to cast with. */
  mana: number;
  /** 0 for a hero without mana, whose skills are free. */
  mana_max: number;
  /** Item codes, with 0 for a free slot. */
  items: Int32Array;
  /** Minions and monsters killed. */
  last_hits: number;
};
/** What only its team knows of a hero. */
export type OwnRow = {
  /** What it has left to spend. */
  gold: number;
  /** In all. See the briefing's `level_xp`. */
  xp: number;
  /** Skill points to spend. */
  points: number;
  /** By slot; 0 for a skill that is not learned. */
  ranks: Int32Array;
  /** By slot: the tick from which the skill can be used again. */
  ready_ticks: Int32Array;
  /** The gold from kills in the tick `bounty_tick`, to float over the hero. */
  bounty: number;
  /** When `bounty` was earned. A new value is a new reward. */
  bounty_tick: number;
  /** The player's vote to surrender. */
  surrenders: number;
};
/** The latest deaths of heroes and structures. Line `n`, counting from 0, is at index `n % 8` of each list. */
export type FeedRow = {
  /** How many lines there have been. */
  count: number;
  /** When each death happened. */
  ticks: Int32Array;
  /** A hero, or a structure, whose `BodyRow` everyone has. */
  victims: Int32Array;
  /** The hero that is credited, or 0 for none. */
  killers: Int32Array;
  /** The `Kind` of what struck the last blow. A fountain counts as a base. */
  causes: Int32Array;
  /** Bit `id` is set for each hero that assisted. Heroes' ids are below 32. */
  helpers: Int32Array;
};
/** The match began at tick 0. */
export type MatchRow = {
  /** Enemy heroes that have died, by team. */
  kills: Int32Array;
  /** An `Ending`. Once it is not `NONE`, everything stands still until the room closes. */
  ending: number;
  /** Once it has ended: 0, 1, or `NEUTRAL` for a draw. */
  winner: number;
  /** When it ended, or 0. */
  end_tick: number;
};
export const Kind = { HERO: 0, MELEE: 1, RANGED: 2, SIEGE: 3, MONSTER: 4, BOSS: 5, OUTER_TOWER: 6, MIDDLE_TOWER: 7, INNER_TOWER: 8, BASE: 9 } as const;
export const Flag = { STUNNED: 1, SLOWED: 2, BOOSTED: 4, WEAKENED: 8, RECALLING: 16, PROTECTED: 32 } as const;
export const Shape = { CAST: 0, IMPACT: 1, PROJECTILE: 2, WARNING: 3, BLAST: 4, LINGERING: 5, DASH: 6 } as const;
export const Doing = { GUARDING: 0, STOPPED: 1, MOVING: 2, ATTACKING: 3, ATTACK_MOVING: 4, CASTING: 5, RECALLING: 6 } as const;
export const Ending = { NONE: 0, BASE: 1, SURRENDER: 2, TIME: 3 } as const;

export interface Schema {
  "moba": {
    name: "moba";
    requests:
      | { type: 4, command: "attack", message: Attack, reply: Empty }
      | { type: 4, command: "attack_move", message: AttackMove, reply: Empty }
      | { type: 4, command: "buy", message: Buy, reply: Empty }
      | { type: 4, command: "cast", message: Cast, reply: Empty }
      | { type: 4, command: "move", message: Move, reply: Empty }
      | { type: 4, command: "raise", message: Raise, reply: Empty }
      | { type: 4, command: "recall", message: Recall, reply: Empty }
      | { type: 4, command: "sell", message: Sell, reply: Empty }
      | { type: 4, command: "stop", message: Stop, reply: Empty }
      | { type: 4, command: "surrender", message: Surrender, reply: Empty };
    events: never;
    rows: { body: BodyRow, stats: StatsRow, route: RouteRow, task: TaskRow, strike: StrikeRow, spell: SpellRow, player: PlayerRow, hero: HeroRow, own: OwnRow, feed: FeedRow, match: MatchRow };
    input: number;
    briefing: Briefing;
    choice: never;
    records: {};
  };
}
