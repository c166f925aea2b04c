import { h } from "../shell/dom.js";
import { actionButton } from "../shell/widgets.js";
import { live, liveList } from "./live.js";
import { goAlong } from "./offers.js";
import { joinParty } from "./party.js";
import { actions, avatar, includes, linkButton, nameplate, queueTitle, section } from "./parts.js";

/** @import { App } from "../shell/app.js" */
/** @import { Party } from "../net/schema.js" */

/** The guild's team rooms, and a button to open one for each queue that takes them. @param {App} app @param {AbortSignal} signal */
export function teamRooms(app, signal) {
  const { client, lobby } = app;
  const guildQueues = () =>
    client.modes.flatMap(({ name: mode, queues }) =>
      queues.filter(({ guild_teams }) => guild_teams).map(({ name: queue }) => ({ mode, queue })),
    );
  return live(app, signal, guildQueues, (queues, until) => {
    const openers = queues.map((queue) =>
      actionButton(
        queues.length > 1 ? `Open a room for ${queueTitle(app, queue)}` : "Open a team room",
        () => goAlong(app, lobby.match("open_team_room", queue)),
        "primary",
      ),
    );
    const empty = { "data-empty": "None is open. Open one, and fight another guild's team with whoever joins." };
    const rooms = () => lobby.known.teamRooms;
    return (
      queues.length > 0 &&
      section(
        "Team rooms",
        liveList(app, until, empty, rooms, (room) => row(app, room)),
        actions(...openers),
      )
    );
  });
}

/** @param {App} app @param {Party} room */
function row(app, { id, purpose, seats, members }) {
  const [leader] = members;
  const note = [purpose.kind === "team_room" && queueTitle(app, purpose), `${members.length} of ${seats}`];
  const join = () => joinParty(app, id);
  const joining = members.length < seats ? actionButton("Join", join) : h("span", { class: "badge warn" }, "Full");
  return h(
    "li",
    {},
    nameplate(h("span", { class: "faces" }, ...members.map(avatar)), leader.name, note.filter(Boolean).join(" · ")),
    includes(members, app.lobby.me) ? linkButton("Your room", "party") : joining,
  );
}
