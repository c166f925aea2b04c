// Written by `pulsegate schema`. Do not edit.

export type Empty = { [key: string]: never };
export type Book = { bids: [number, number][], asks: [number, number][], demand: [number, number][], history: [number, number, number][] };
export type ChartStar = { name: string, x: number, y: number, radius: number, life: number, richness: number[], links: number[] };
export type ChartPage = { epoch: number, resources: number[], stars: ChartStar[] };
export type ContractOffer = { contract: number, poster: number, star: number, links: number, good: number, amount: number, reward: number, until_tick: number };
export type Contracts = { contracts: ContractOffer[] };
export type Made = { unit: number };
export type Quote = { good: number, bid: number | null, ask: number | null, last: number | null, elsewhere: [number, number] | null };
export type Quotes = { quotes: Quote[] };
export type Standing = { name: string, bot: boolean, worth: number };
export type Era = { epoch: number, seconds: number, richest: Standing[] };
export type Ranking = { richest: Standing[], place: number | null, hall_of_fame: Era[] };
export type Traded = { amount: number, credits: number, order: number | null };
export type Body = { belt: boolean, x: number, y: number, radius: number, richness: [number, number][] };
export type Survey = { name: string, radius: number, dock: [number, number], bodies: Body[] };
export type Bulletin = { text: string, alarm: boolean };
export type GearKind = "engine" | "weapon" | "miner" | "shield" | "radiator";
export type Gear = { kind: GearKind, power: number, heat: number, curve: [number, number][] };
export type Item = { code: number, name: string, price: number, demand: number, resource: boolean, gear: Gear | null };
export type Blueprint = { code: number, name: string, makes: number, needs: [number, number][], work: number, technology: number | null };
export type Building = { code: number, name: string, credits: number, needs: [number, number][], work: number, levels: number, technology: number | null, housing: number, factories: number, defence: number, boosts: [number, number, number, number, number] };
export type Technology = { code: number, name: string, work: number, requires: number[] };
export type Grade = { name: string, work_percent: number, worth_percent: number };
export type Briefing = { cycle_ticks: number, epoch_ticks: number, items: Item[], blueprints: Blueprint[], buildings: Building[], technologies: Technology[], grades: Grade[], settle_credits: number, settlers: number, haul_credits: number, haul_cycles: number, haul_links_max: number, hull: number, hold: number, reach: number, weapon_range: number, jump_ticks: number };
export type EpochResult = { area: number, epoch: number, title: string, ended_unix_s: number, name: string, place: number, traders: number, worth: number };
export type PastEpochs = { results: EpochResult[] };
export type Assign = { colony: number, slot: number, people: number };
export type ReadBook = { star: number, good: number };
export type Build = { colony: number, building: number };
export type Cancel = { unit: number };
export type ReadChart = { page: number };
export type ReadContracts = { star: number };
export type DefineRole = { slot: number, name: string, effort: [number, number, number, number, number], resource: number };
export type Deliver = { contract: number };
export type Dock = { [key: string]: never };
export type Enlist = { [key: string]: never };
export type Fit = { hardpoint: number, good: number };
export type Found = { name: string };
export type GiveBack = { contract: number };
export type Haul = { from: number, to: number, good: number, amount: number };
export type Jump = { star: number };
export type Launch = { [key: string]: never };
export type Load = { good: number, amount: number, aboard: boolean };
export type ReadMarket = { star: number };
export type Post = { colony: number, good: number, amount: number, reward: number };
export type Produce = { colony: number, blueprint: number, batches: number, grade: number };
export type ReadRanking = { [key: string]: never };
export type Research = { technology: number };
export type Settle = { colony: number, star: number };
export type SkipSteps = { [key: string]: never };
export type Take = { contract: number };
export type Side = "buy" | "sell";
export type Trade = { star: number, good: number, side: Side, amount: number, price: number };
export type Watch = { star?: number | null };
export type ReadZone = { star: number };
/** On the player's own trader, whose unit it thereby names. */
export type PurseRow = {
  /** The credits are `billions * 1_000_000_000 + credits`. */
  billions: number;
  /** The part below a billion. */
  credits: number;
};
/** The player's goods at one star. An empty one is removed. */
export type DepotRow = {
  /** Where the goods lie. The unit's `StockRow` lists them. */
  star: number;
};
/** On a depot, a ship (its hold), a job (its ingredients), a haul and an order to sell. */
export type StockRow = {
  /** By good. */
  amounts: Int32Array;
};
/** On unit 0. */
export type EpochRow = {
  /** From 1. */
  number: number;
  /** The room tick at which this epoch began. */
  started_tick: number;
  /** 0 between epochs, when requests are refused. */
  stars: number;
  /** Rises from 0, and at 1000 no defence holds. */
  hostility: number;
};
/** On each trader. */
export type BannerRow = {
  /** The corporation's or the pilot's. Show it as text, never as markup. */
  name: string;
  /** Whether it is one of the server's own corporations or pilots. */
  bot: number;
};
/** On each colony. */
export type SettlementRow = {
  /** Where the colony is. */
  star: number;
  /** A trader. */
  owner: number;
  /** Whether aliens are attacking it now. */
  raided: number;
};
/** On each of the player's colonies: what only its owner sees. */
export type ColonyRow = {
  /** Where the colony is. */
  star: number;
  /** All who live there, with a role or idle. */
  people: number;
  /** How many it can grow to. */
  housing: number;
  /** By slot. The rest of its people are idle. */
  assigned: Int32Array;
  /** By task: the work of its last cycle, boosts included. */
  output: Int32Array;
  /** By building. */
  levels: Int32Array;
  /** The building under way, and the work done of the work needed. */
  building: number;
  /** The work done on the building under way. */
  built: number;
  /** The work that the building under way needs in all. */
  building_work: number;
  /** How many jobs run at once. */
  factories: number;
  /** Its damage to raiders each cycle. */
  defence: number;
  /** From 1000. It falls at 0. */
  integrity: number;
  /** When its people next work. */
  next_cycle_tick: number;
};
/** A new corporation has one for each task, in slots 0 to 4. */
export type RoleRow = {
  /** What requests and `ColonyRow::assigned` know it by, below `ROLES`. */
  slot: number;
  /** What the player calls it. */
  name: string;
  /** Percentages by `Task`, which add up to 100. */
  effort: Int32Array;
  /** The one resource that it gathers, or 0 for each in equal shares. */
  resource: number;
};
/** On the player's own trader, once it has founded a corporation. */
export type ScienceRow = {
  /** The technology that research goes to, or 0 for none. */
  researching: number;
  /** By technology: the work done, and whether it is known. */
  work: Int32Array;
  /** By technology: whether its research is finished. */
  known: Int32Array;
};
/** A colony's jobs run in order of unit id, as many at once as it has factories, and share its craft work. */
export type JobRow = {
  /** Where it runs. */
  colony: number;
  /** The item and grade that it makes. */
  good: number;
  /** Batches still to make. */
  batches: number;
  /** The work done of the work needed, for the present batch. */
  done: number;
  /** The work that one batch needs. */
  work: number;
};
/** One of the player's offers that waits in a market. */
export type OrderRow = {
  /** The market that it waits in. */
  star: number;
  /** The item and grade that it is for. */
  good: number;
  /** False for an order to buy. */
  sells: number;
  /** In credits a unit. */
  price: number;
  /** What is left of it. */
  amount: number;
};
/** The player's goods on their way between stars. The unit's `StockRow` lists them. */
export type HaulRow = {
  /** The star that it left. */
  from: number;
  /** The star in whose depot the goods will lie. */
  to: number;
  /** When it set out. */
  left_tick: number;
  /** When the goods reach the depot. */
  arrives_tick: number;
};
/** For its poster and its taker, which are traders. */
export type ContractRow = {
  /** The trader who pays the reward. */
  poster: number;
  /** 0 while it is open. */
  taker: number;
  /** Where the goods must go, or the aliens be killed. */
  star: number;
  /** 0 for a bounty. */
  good: number;
  /** The units to deliver, or the aliens still to kill. */
  amount: number;
  /** In credits, for the whole contract. */
  reward: number;
  /** When it lapses. */
  until_tick: number;
};
/** On the player's ship, which in flight is also a `vessel`. */
export type ShipRow = {
  /** Where it is docked or flying. */
  star: number;
  /** False while it is in flight. */
  docked: number;
  /** By hardpoint: its gear, its degrees, and the percentage of its power that the gear has at those. */
  gear: Int32Array;
  /** By hardpoint: how hot it is. */
  degrees: Int32Array;
  /** By hardpoint: the percentage of its power that the gear has at that heat. */
  performance: Int32Array;
  /** Zone units a second, with its engines as warm as they are. */
  speed: number;
  /** When it leaves for `jump_star`, or 0. */
  jump_tick: number;
  /** Where it jumps to. It means nothing while `jump_tick` is 0. */
  jump_star: number;
  /** Aliens that its pilot has destroyed. A wreck does not reset it. */
  kills: number;
};
/** On a ship in flight, or on an alien. */
export type VesselRow = {
  /** The zone that it is in. */
  star: number;
  /** A trader, or 0 for an alien. */
  owner: number;
  /** In zone units times `POSITION_SCALE`. */
  x: number;
  /** Like `x`, from the star, and growing downwards. */
  y: number;
  /** The same, each second. */
  vx: number;
  /** Like `vx`, downwards. */
  vy: number;
  /** The damage that it can still take. */
  hull: number;
  /** Its hull when unhurt. */
  hull_max: number;
  /** The vessel that it is burning, or 0. */
  target: number;
  /** Whether it is working a belt. */
  mining: number;
};
/** On the player's own trader, from its first step: which of these requests it has made in this epoch. */
export type StepsRow = {
  /** Has queued a job. */
  produce: number;
  /** Has traded or placed an order. */
  trade: number;
  /** Has chosen a technology. */
  research: number;
  /** Has begun a building. */
  build: number;
  /** Has taken its ship out. */
  launch: number;
  /** Has changed how many people have a role, or has done all the rest. */
  assign: number;
};
export const Controls = { UP: 1, DOWN: 2, LEFT: 4, RIGHT: 8, FIRE: 16, MINE: 32 } as const;
export const Task = { GATHER: 0, BUILD: 1, RESEARCH: 2, CRAFT: 3, GUARD: 4 } as const;

export interface Schema {
  "galaxy": {
    name: "galaxy";
    requests:
      | { type: 4, command: "assign", message: Assign, reply: Empty }
      | { type: 4, command: "book", message: ReadBook, reply: Book }
      | { type: 4, command: "build", message: Build, reply: Empty }
      | { type: 4, command: "cancel", message: Cancel, reply: Empty }
      | { type: 4, command: "chart", message: ReadChart, reply: ChartPage }
      | { type: 4, command: "contracts", message: ReadContracts, reply: Contracts }
      | { type: 4, command: "define_role", message: DefineRole, reply: Empty }
      | { type: 4, command: "deliver", message: Deliver, reply: Empty }
      | { type: 4, command: "dock", message: Dock, reply: Empty }
      | { type: 4, command: "enlist", message: Enlist, reply: Made }
      | { type: 4, command: "fit", message: Fit, reply: Empty }
      | { type: 4, command: "found", message: Found, reply: Made }
      | { type: 4, command: "give_back", message: GiveBack, reply: Empty }
      | { type: 4, command: "haul", message: Haul, reply: Made }
      | { type: 4, command: "jump", message: Jump, reply: Empty }
      | { type: 4, command: "launch", message: Launch, reply: Empty }
      | { type: 4, command: "load", message: Load, reply: Empty }
      | { type: 4, command: "market", message: ReadMarket, reply: Quotes }
      | { type: 4, command: "post", message: Post, reply: Made }
      | { type: 4, command: "produce", message: Produce, reply: Made }
      | { type: 4, command: "ranking", message: ReadRanking, reply: Ranking }
      | { type: 4, command: "research", message: Research, reply: Empty }
      | { type: 4, command: "settle", message: Settle, reply: Made }
      | { type: 4, command: "skip_steps", message: SkipSteps, reply: Empty }
      | { type: 4, command: "take", message: Take, reply: Empty }
      | { type: 4, command: "trade", message: Trade, reply: Traded }
      | { type: 4, command: "watch", message: Watch, reply: Empty }
      | { type: 4, command: "zone", message: ReadZone, reply: Survey };
    events:
      | { type: 4, command: "bulletin", message: Bulletin };
    rows: { purse: PurseRow, depot: DepotRow, stock: StockRow, epoch: EpochRow, banner: BannerRow, settlement: SettlementRow, colony: ColonyRow, role: RoleRow, science: ScienceRow, job: JobRow, order: OrderRow, haul: HaulRow, contract: ContractRow, ship: ShipRow, vessel: VesselRow, steps: StepsRow };
    input: number;
    briefing: Briefing;
    choice: never;
    records: { "galaxy.epochs": PastEpochs };
  };
}
