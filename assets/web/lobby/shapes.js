// The shapes of match that queues have, in numbers and in words.

/** @import { QueueOffer } from "../net/protocol.js" */
/** @import { App } from "../shell/app.js" */

/** @param {App} app @param {{ mode: string, queue: string }} names */
export const queueOffer = ({ client }, { mode, queue }) =>
  client.modes.find(({ name }) => name === mode)?.queues.find(({ name }) => name === queue);

/** A queue's numbers, with those that the server leaves out. @param {Partial<QueueOffer>} [offer] */
export function shapeOf({ teams = 2, teams_min = teams, team_seats = 1, team_seats_min = team_seats } = {}) {
  return {
    teams,
    fewestTeams: teams_min,
    seats: team_seats,
    fewestSeats: team_seats_min,
    isFreeForAll: teams > 2 && team_seats === 1,
    hasRange: teams_min < teams || team_seats_min < team_seats,
  };
}

/** Such as "3 teams of 2". Empty for two teams of one size, which need no words. @param {QueueOffer} offer */
export function shapeText(offer) {
  const { teams, fewestTeams, seats, fewestSeats, isFreeForAll, hasRange } = shapeOf(offer);
  const span = (/** @type {number} */ least, /** @type {number} */ most) => (least < most ? `${least}–${most}` : most);
  let shape = `${span(fewestTeams, teams)} teams of ${span(fewestSeats, seats)}`;
  if (isFreeForAll) shape = `${span(fewestTeams, teams)} players`;
  else if (teams === 1) shape = seats === 1 ? "You against the game" : `${span(fewestSeats, seats)} players together`;
  else if (teams === 2 && !hasRange) shape = "";
  return [shape, offer.backfill && "join in progress"].filter(Boolean).join(" · ");
}

/** The class that gives a team its colour. @param {number} team */
export const teamClass = (team) => `team-${team % 8}`;

/** Whether the player's match is one in which nobody has a teammate. @param {App} app */
export function isInFreeForAll({ client, lobby }) {
  const { activity, lastSelect } = lobby.known;
  const mode = "mode" in activity ? activity.mode : undefined;
  const all = client.modes.find(({ name }) => name === mode)?.queues ?? [];
  // After a reload, any of the mode's queues may have made it.
  const queues = all.filter(({ name }) => lastSelect?.mode !== mode || lastSelect?.queue === name);
  return queues.length > 0 && queues.every((queue) => shapeOf(queue).isFreeForAll);
}
