// The games that this page can draw. Each mode brings its own: see `docs/developers/new-mode.md`.

import { BROUGHT } from "./brought.js";
import { plainMode } from "./plain/mode.js";

/** @import { ModeOffer } from "../net/protocol.js" */
/** @import { Room } from "../net/room.js" */
/** @import { App } from "../shell/app.js" */
/** @import { HeroOffer } from "../net/schema.js" */

/**
 * A game being played or watched. One instance serves room after room of its mode.
 * @typedef {object} Game
 * @property {HTMLElement} element Fills the window, under the panels.
 * @property {(room: Room) => void} enter Whatever it held of the room before is void.
 * @property {(now: number) => void} draw
 */

/**
 * @typedef {object} Mode
 * @property {string} title
 * @property {string} goal A sentence or two, for its card and its help.
 * @property {{ action: string, keys: string[], touch: string }[]} controls Each of `keys` is one way to do it.
 * @property {() => Element} cover Its card's picture, twice as wide as high.
 * @property {(app: App, offer: ModeOffer, signal: AbortSignal) => Element} [actions] Its card's own buttons.
 * @property {(app: App, signal: AbortSignal) => Element} [history] For the player's own profile: its results that are no matches.
 * @property {string} [practiceMap] For a drop-in game: the map on which Practise opens a private room.
 * @property {boolean} [botsFillIn] For a drop-in game: whether its rules give a leaver's place to a bot.
 * @property {(signal: AbortSignal) => HTMLCanvasElement} [backdrop] Scenery for the home screen.
 * @property {(hero: HeroOffer) => HTMLCanvasElement} [portrait] A hero's square picture, for the lobby.
 * @property {() => Promise<unknown>} [load] Fetches what `start` needs, which is not called until this is done.
 * @property {(app: App, signal: AbortSignal) => Game} start The signal ends the game.
 */

/** By the server's name for them, in the order of the home screen. @type {Map<string, Mode>} */
export const MODES = new Map(BROUGHT);

/** A mode with no renderer of its own is drawn as plain shapes. @param {string} name */
export const modeNamed = (name) => MODES.get(name) ?? plainMode(name);

/** What all games share comes from the first that has it. @template {"backdrop" | "portrait"} Part @param {Part} part */
export const sharedArt = (part) => [...MODES.values()].find((mode) => mode[part])?.[part];
