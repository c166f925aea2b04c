import { Module } from "../net/protocol.js";
import { h } from "../shell/dom.js";
import { actionButton } from "../shell/widgets.js";
import { live, liveList } from "./live.js";
import { goAlong } from "./offers.js";
import { invite } from "./party.js";
import { actions, includes, lineForm, linkButton, presenceNote, section } from "./parts.js";
import { playerPlate } from "./player-menu.js";

/** @import { App, Screen } from "../shell/app.js" */
/** @import { Friend, Player } from "../net/schema.js" */

/** Friends, requests in both directions, and blocked players. @type {Screen} */
export const friendsScreen = {
  path: "friends",
  tab: "Friends",
  waiting: ({ lobby }) => lobby.known.contacts.incoming.length,
  open(app, signal) {
    const { lobby } = app;
    const add = async (/** @type {string} */ name) => {
      const { account } = await lobby.user("find", { name });
      await lobby.user("add_friend", { account });
    };
    const isOffline = (/** @type {Friend} */ { presence }) => Number(presence.state === "offline");
    const friends = () =>
      lobby.known.contacts.friends
        .toSorted((a, b) => isOffline(a) - isOffline(b))
        .map((friend) => ({ friend, together: includes(lobby.known.party?.members, friend.account) }));
    const empty = {
      "data-empty": "Nobody yet. Add a friend by name, or click a name in the chat or on a leaderboard.",
    };
    const ownName = (/** @type {string | undefined} */ name) =>
      name && h("p", { class: "muted" }, "Others find you as ", h("bdi", { class: "own-name" }, name));
    return h(
      "div",
      { class: "page" },
      h(
        "header",
        { class: "page-head" },
        h(
          "div",
          {},
          h("h1", {}, "Friends"),
          live(app, signal, () => app.client.account?.name, ownName),
        ),
        linkButton("Party", "party"),
      ),
      pending(app, signal, "Requests", () => lobby.known.contacts.incoming, {
        Accept: "add_friend",
        Decline: "remove_friend",
      }),
      section(
        "Your friends",
        lineForm("Player's name", "Add friend", add),
        liveList(app, signal, empty, friends, ({ friend, together }) => friendRow(app, friend, together)),
      ),
      pending(app, signal, "Sent requests", () => lobby.known.contacts.outgoing, { Withdraw: "remove_friend" }),
      pending(app, signal, "Blocked", () => lobby.known.contacts.blocked, { Unblock: "unblock" }),
    );
  },
};

/** @param {App} app @param {Friend} friend @param {boolean} together In the player's party. */
function friendRow(app, friend, together) {
  const { account, presence } = friend;
  const free = presence.state === "online" && !together;
  const playing = presence.state === "playing" ? presence : undefined;
  return h(
    "li",
    {},
    playerPlate(app, friend, presenceNote(presence)),
    actions(
      together && h("span", { class: "badge good" }, "In party"),
      free && actionButton("Invite", () => invite(app, account)),
      playing && actionButton("Watch", () => app.client.request(Module.WATCH, "spectate", { area: playing.area })),
      (free || playing?.joinable) &&
        actionButton("Join", () => goAlong(app, app.lobby.user("join_friend", { account }))),
    ),
  );
}

/**
 * A section of players, shown while it has any.
 * @param {App} app @param {AbortSignal} signal @param {string} title @param {() => Player[]} read
 * @param {Record<string, "add_friend" | "remove_friend" | "unblock" | "invite_to_guild" | "kick_from_guild">} commands
 *   By the label of their button. Of two, the first is the likely one.
 */
export function pending(app, signal, title, read, commands) {
  const row = (/** @type {Player} */ player) => {
    const buttons = Object.entries(commands).map(([label, command], at, all) =>
      actionButton(
        label,
        () => app.lobby.user(command, { account: player.account }),
        at < all.length - 1 ? "primary" : "",
      ),
    );
    return h("li", {}, playerPlate(app, player), actions(...buttons));
  };
  return live(
    app,
    signal,
    () => read().length > 0,
    (any, until) => any && section(title, liveList(app, until, {}, read, row)),
  );
}
