// What the server sends, as `shared/src/galaxy` defines it.

/**
 * @typedef {[item: number, units: number][]} Amounts
 * @typedef {"engine" | "weapon" | "miner" | "shield" | "radiator"} GearKind
 * @typedef {{ kind: GearKind, power: number, heat: number, curve: [number, number][] }} Gear
 * @typedef {{ code: number, name: string }} Named
 * @typedef {Named & { price: number, resource: boolean, gear: Gear | null }} Item
 * @typedef {Named & { needs: Amounts, work: number, technology: number | null }} Plan
 * @typedef {Plan & { makes: number }} Blueprint
 * @typedef {{ housing: number, factories: number, defence: number, boosts: number[] }} Effects
 * @typedef {Plan & Effects & { credits: number, levels: number }} Building
 * @typedef {Named & { work: number, requires: number[] }} Technology
 */

/**
 * @typedef {object} Briefing
 * @property {number} cycle_ticks
 * @property {number} epoch_ticks
 * @property {Item[]} items
 * @property {Blueprint[]} blueprints
 * @property {Building[]} buildings
 * @property {Technology[]} technologies
 * @property {{ name: string, work_percent: number, worth_percent: number }[]} grades
 * @property {number} settle_credits
 * @property {number} settlers
 * @property {number} haul_credits
 * @property {number} haul_cycles
 * @property {number} haul_links_max
 * @property {number} hold
 * @property {number} reach
 * @property {number} weapon_range
 */

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { name: string, radius: number, life: number, richness: number[], links: number[] }} Star
 * @typedef {Point & { belt: boolean, radius: number, richness: Amounts }} Body
 * @typedef {{ name: string, radius: number, dock: [number, number], bodies: Body[] }} Survey
 * @typedef {{ good: number, bid: number | null, ask: number | null, last: number | null }} Quote
 * @typedef {[price: number, units: number][]} Offers
 * @typedef {[tick: number, price: number, units: number][]} History
 * @typedef {{ bids: Offers, asks: Offers, demand: Offers, history: History }} Book
 * @typedef {{ star: number, good: number, amount: number, reward: number, until_tick: number }} Terms
 * @typedef {{ name: string, bot: boolean, worth: number }} Standing
 * @typedef {{ epoch: number, seconds: number, richest: Standing[] }} Era
 * @typedef {{ richest: Standing[], place: number | null, hall_of_fame: Era[] }} Ranking
 */

export {};
