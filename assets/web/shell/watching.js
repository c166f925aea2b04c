// What is being watched has an address, so that a link leads to it, Back leaves it and a reload returns to it.

import { Module } from "../net/protocol.js";

/** @import { Client } from "../net/client.js" */
/** @import { Steer } from "../net/protocol.js" */
/** @import { Room } from "../net/room.js" */

/** @typedef {{ area: number, replay: boolean, code?: string, seat?: number | null, steer?: Steer }} Viewing */

const ADDRESS = /^#\/watch\/(\d+)(?:-([^/]+))?(\/replay)?$/;
const BOOKMARK_KEY = "pulsegate.viewing";

/** Where a viewer is in a room. @param {Room} room @returns {Viewing} */
export function viewingOf({ area, playback, following, latest }) {
  const steer = playback && { paused: playback.paused, speed_percent: playback.speed_percent, seek_tick: latest?.tick };
  return { area, replay: playback !== undefined, seat: following?.seat, steer };
}

/** Fails with a `Refusal`. @param {Client} client @param {Viewing} viewing */
export async function startViewing(client, { area, replay, code, seat, steer }) {
  if (code) await client.request(Module.WATCH, "code", { code });
  await client.request(Module.WATCH, replay ? "replay" : "spectate", { area });
  if (!steer) return;
  if (typeof seat === "number") await client.request(Module.WATCH, "follow", { seat }, area);
  await client.request(Module.WATCH, "steer", steer);
}

/** What the address names, if anything, from where this tab was before a reload. @returns {Viewing | undefined} */
export function addressedViewing() {
  const [, area, code, replay] = ADDRESS.exec(location.hash) ?? [];
  if (!area) return undefined;
  const bookmark = JSON.parse(sessionStorage.getItem(BOOKMARK_KEY) ?? "null");
  const viewing = { area: Number(area), code, replay: replay !== undefined };
  return bookmark?.area === viewing.area && bookmark.replay === viewing.replay ? bookmark : viewing;
}

/** For the page's next load. @param {Room} room */
export const bookmark = (room) => sessionStorage.setItem(BOOKMARK_KEY, JSON.stringify(viewingOf(room)));

/** A next round takes the place of the one before in the browser's history. @param {Room} room */
export function showAddress({ area, playback }) {
  const address = `#/watch/${area}${playback ? "/replay" : ""}`;
  // Each seek enters the room again, and browsers limit how often the history may be written.
  if (location.hash === address) return;
  if (ADDRESS.test(location.hash)) history.replaceState(history.state, "", address);
  else history.pushState({ cameFrom: location.hash || "#/" }, "", address);
}

/** Goes back to the screen that the viewer came from. The address changes at once, or it would lead in again. */
export function dropAddress() {
  sessionStorage.removeItem(BOOKMARK_KEY);
  if (!ADDRESS.test(location.hash)) return;
  const cameFrom = history.state?.cameFrom;
  history.replaceState(null, "", cameFrom ?? "#/watch");
  if (cameFrom) history.back();
}
