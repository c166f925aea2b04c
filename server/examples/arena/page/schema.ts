// Written by `pulsegate schema`. Do not edit.

export type Empty = { [key: string]: never };
export type Offer = { name: string, price: number, items: [number, number, number, number] };
export type Weapon = { name: string, damage: number, pellets: number, spread: number, range: number, reload_ms: number, ammo: number };
export type Rules = { frags_to_win: number, match_seconds: number, speed: number, grip: number, dash_speed: number, dash_ms: number, respawn_ms: number, shield_ms: number, loot_seconds: number, medkit_hp: number, blast_radius: number, blast_damage: number, weapons: Weapon[] };
export type Wall = { x: number, y: number, width: number, height: number };
export type Map = { width: number, height: number, walls: Wall[], spawns: [number, number][], crates: [number, number][], barrels: [number, number][] };
export type Field = { rules: Rules, map: Map, sight: number, radius: number };
export type Locker = { kits: string[] };
export type BuyKit = { kit: string };
export type ListKits = { [key: string]: never };
export type Choice = { kit?: string | null };
export type ClockRow = {
  ends_tick: number;
};
export type ScoreRow = {
  name: string;
  bot: number;
  team: number;
  frags: number;
  deaths: number;
  killer: number;
};
export type BodyRow = {
  kind: number;
  at: { x: number; y: number };
  turn: number;
  hp: number;
  weapon: number;
  fired_tick: number;
  until_tick: number;
};
export type LootRow = {
  at: { x: number; y: number };
  item: number;
};
export type MotorRow = {
  velocity: { x: number; y: number };
  rest: number;
};
export type BagRow = {
  items: Int32Array;
  reload: number;
};
export type Pad = { stick: { x: number; y: number }, aim: number, weapon: number, fire: boolean, dash: boolean, heal: boolean };
export const Kind = { FIGHTER: 0, CRATE: 1, BARREL: 2 } as const;

export interface Schema {
  "arena": {
    name: "arena";
    requests:
      | { type: 1, command: "buy_kit", message: BuyKit, reply: Empty }
      | { type: 1, command: "list_kits", message: ListKits, reply: Offer[] };
    events: never;
    rows: { clock: ClockRow, score: ScoreRow, body: BodyRow, loot: LootRow, motor: MotorRow, bag: BagRow };
    input: Pad;
    briefing: Field;
    choice: Choice;
    records: { locker: Locker };
  };
}
