// For tests of the tank battle.

import { startServer } from "./server.js";

/** Unless `rules` say otherwise, nobody is destroyed and the round outlasts the test. `data` sets other files' keys. */
export function startTankServer(t, rules = {}, args = [], data = {}) {
  const calm = { seats: 4, tank_hp: 10_000, missile_damage: 1, round_seconds: 600 };
  return startServer(t, { data: { ...data, "tanks/rules.toml": { ...calm, ...rules } }, args });
}

/** The player's place, and their tank as the server last sent it. */
export function ownTank(player) {
  return player.until(({ client: { room } }) => {
    const tank = room?.latest?.rows("tank").get(room.seat);
    return tank?.hp > 0 && { area: room.area, seat: room.seat, x: tank.x, y: tank.y };
  });
}

/** Holds a key until the server has moved the tank and has applied every step. Returns the tank then. */
export async function drive(player, key) {
  const from = await ownTank(player);
  await player.page.keyboard.down(key);
  await hasMoved(player, from);
  await player.page.keyboard.up(key);
  return atRest(player);
}

export function hasMoved(player, from) {
  return player.until(({ client: { room } }, { x, y }) => {
    const tank = room?.latest?.rows("tank").get(room.seat);
    return tank && (tank.x !== x || tank.y !== y);
  }, from);
}

/** After the controls have been let go. */
export async function atRest(player) {
  const newest = await player.read(({ client }) => client.room.lastInput);
  await player.until(({ client }, number) => client.room.latest.lastInput > number + 2, newest);
  return ownTank(player);
}

/** Waits until `watcher` draws a tank at this place. Returns the name above it. */
export function seesTank(watcher, tank) {
  return watcher.until(({ stage }, { seat, x, y }) => {
    const figure = stage.game?.battle.scene.figures.get(seat);
    return figure && Math.hypot(figure.x - x, figure.y - y) < 0.5 && figure.crew.name;
  }, tank);
}
