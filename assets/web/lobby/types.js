// Parts of the lobby's messages that have no name of their own.

/** @import { Activity, Said } from "../net/schema.js" */

/**
 * @typedef {Extract<Activity, { state: "queued" }>} Queued
 * @typedef {Extract<Activity, { state: "selecting" }>} Select
 * @typedef {Said & { number: number }} Line A line of chat, numbered by this page.
 */

export {};
