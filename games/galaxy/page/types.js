// What the page makes of the types in `schema.ts`.

/** @import { Blueprint, Book, Building, ContractOffer } from "./schema.js" */

/**
 * @typedef {import("./schema.js").Schema["galaxy"]} Mode
 * @typedef {import("../../net/room.js").Room<Mode>} Room
 * @typedef {import("../../net/frame.js").Frame<Mode>} Frame
 */

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ code: number, name: string }} Named
 * @typedef {Blueprint["needs"]} Amounts Items, each with its units.
 * @typedef {Blueprint | Building} Plan
 * @typedef {Book["bids"]} Offers
 * @typedef {Book["history"]} History
 * @typedef {Omit<ContractOffer, "contract" | "links">} Terms
 */

export {};
