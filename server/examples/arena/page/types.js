// What the page makes of the types in `schema.ts`. After a change to the wire, write that file and `schema.js` again:
// PULSEGATE_REMAKE=1 cargo test

import { Kind } from "./schema.js";

/** @import { ScoreRow } from "./schema.js" */

/**
 * @typedef {import("./schema.js").Schema["arena"]} Mode
 * @typedef {import("/net/room.js").Room<Mode>} Room
 * @typedef {import("/net/frame.js").Frame<Mode>} Frame
 */

export const { FIGHTER, CRATE, BARREL } = Kind;
export const MEDKIT = 0;
export const FULL_HP = 100;

/** By team, which in a free-for-all is one player. */
export const COLOURS = ["#ffb627", "#4fb3ff", "#ff6bd5", "#7be07f", "#ff6b5e", "#5eead4", "#b392ff", "#e8f06a"];
/** The medkit's, and then each weapon's. */
export const ITEM_COLOURS = ["#7be07f", "#ffd166", "#ff8a5b", "#8fd8ff"];

/** Bots may all have one name. @param {ScoreRow} score */
export const shownName = ({ name, team, bot }) => (bot && name === "Bot" ? `Bot ${team + 1}` : name);
