// Leaving a match: the player's own way out, and word of the others'.

import { modeNamed } from "../games/index.js";
import { toast } from "../shell/widgets.js";
import { confirmFirst } from "./parts.js";

/** @import { App } from "../shell/app.js" */

const FORFEIT = "All your opponents have left, so you are free to go.";

/** The made match that the player may leave without an escape. @type {number | undefined} */
let freeToLeave;

/** @param {App} app */
export function announceLeavers({ client }) {
  client.on("signedIn", () => (freeToLeave = undefined));
  client.on("event", ({ command, message, area }) => {
    if (command === "free_to_leave") {
      if (message.why === "forfeit" && area !== freeToLeave) toast(FORFEIT);
      freeToLeave = area;
    } else if (command === "player_left" && area === client.room?.area) {
      const side = message.teammate === null ? "" : message.teammate ? "Your teammate " : "Your opponent ";
      const bot = message.bot || modeNamed(client.room.mode).botsFillIn;
      // Isolated, or a name that is written from the right would turn the sentence round.
      toast(`${side}\u2068${message.name}\u2069 has left.${bot ? " A bot takes over." : ""}`);
    }
  });
}

/** Leaves the game on the stage, but asks first if that would be an escape. @param {App} app */
export function leaveMatch({ client, lobby, stage }) {
  const { room } = stage;
  const isMade = client.modes.some(({ name, queues }) => name === room?.mode && queues.length > 0);
  if (!isMade || room?.seat === undefined || lobby.known.result?.area === room.area) return stage.leave();
  const warning =
    room.area === freeToLeave
      ? "It is no escape, but you cannot come back."
      : "Leaving before the end counts as an escape. A bot takes your seat, and you cannot come back.";
  return confirmFirst("Leave this match?", warning, "Leave the match", () => void stage.leave());
}
