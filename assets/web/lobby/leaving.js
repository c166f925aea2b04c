import { confirmFirst } from "./parts.js";

/** Leaves the game on the stage, but asks first if that would be an escape. @param {import("../shell/app.js").App} app */
export function leaveMatch({ client, lobby, stage }) {
  const { room } = stage;
  const isMade = client.modes.some(({ name, queues }) => name === room?.mode && queues.length > 0);
  if (!isMade || room?.seat === undefined || lobby.known.result?.area === room.area) return stage.leave();
  const warning =
    "Leaving before the end counts as an escape, unless you are out of the game or all your opponents have left. " +
    "A bot takes your seat, and you cannot come back.";
  return confirmFirst("Leave this match?", warning, "Leave the match", () => void stage.leave());
}
