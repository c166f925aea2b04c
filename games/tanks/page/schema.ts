// Written by `pulsegate schema`. Do not edit.

export type Arena = { title: string, cell: number, columns: number, rows: number, tiles: string };
export type Rules = { tick_rate: number, seats: number, tank_speed: number, tank_radius: number, tank_hp: number, missile_speed: number, missile_damage: number, hit_radius: number, brick_hits: number, reload_ticks: number, respawn_ticks: number, shield_ticks: number, lag_compensation_ticks: number, score_limit: number, round_ticks: number, scoreboard_ticks: number, bot_effort_percent: number };
export type Briefing = { arena: Arena, rules: Rules };
/** On unit 0: the score and the clock. */
export type RoundRow = {
  /** Kills, by team. */
  scores: Int32Array;
  /** A `Stage`. */
  stage: number;
  /** When the stage ends at the latest. */
  until_tick: number;
};
/** What changes seldom. Shares its unit id with a `TankRow`. */
export type CrewRow = {
  /** From 1. Odd numbers are team 0, and even ones team 1. */
  number: number;
  /** The player's or the bot's. Show it as text, never as markup. */
  name: string;
  /** Whether a bot drives it. */
  bot: number;
  /** The player's link has dropped, and the seat is being held. */
  away: number;
  /** Enemies that it has destroyed in this round. */
  kills: number;
  /** How often it has been destroyed in this round. */
  deaths: number;
  /** The number of the tank that last destroyed this one, or 0. */
  killed_by: number;
  /** When the tank comes back, or last did. It cannot be hurt for `shield_ticks` from then. */
  spawn_tick: number;
};
/** What changes from tick to tick. */
export type TankRow = {
  /** Of its centre, in field units from the left. */
  x: number;
  /** Of its centre, in field units from the top. */
  y: number;
  /** 0 is up, then clockwise in eighths. */
  dir: number;
  /** 0 while the tank waits to respawn. */
  hp: number;
  /** See `Pose::stride`. */
  stride: number;
  /** The number of its driver's newest input that this row includes. */
  last_input: number;
};
/** Never changes: `missile_position` says where it is. */
export type MissileRow = {
  /** Where it was launched, in field units from the left. */
  x: number;
  /** Where it was launched, in field units from the top. */
  y: number;
  /** 0 is up, then clockwise in eighths. */
  dir: number;
  /** The number of the tank that fired it. */
  owner: number;
  /** When it was fired. It flies in that tick too. */
  launch_tick: number;
};
/** Absent on a map without bricks. */
export type WallsRow = {
  /** Hits taken by each cell, row by row. A brick is gone at `brick_hits`. */
  hits: Int32Array;
};
export const Stage = { PLAYING: 0, SCOREBOARD: 1 } as const;

export interface Schema {
  "tanks": {
    name: "tanks";
    requests: never;
    events: never;
    rows: { round: RoundRow, crew: CrewRow, tank: TankRow, missile: MissileRow, walls: WallsRow };
    input: number;
    briefing: Briefing;
    choice: never;
    records: {};
  };
}
