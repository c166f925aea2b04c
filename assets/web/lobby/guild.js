import { h } from "../shell/dom.js";
import { attempt } from "../shell/widgets.js";
import { pending } from "./friends.js";
import { ROLES, guildFinder } from "./guild-finder.js";
import { live, liveList } from "./live.js";
import { banner, confirmFirst, lineForm, linkButton, plainButton, presenceNote, section } from "./parts.js";
import { playerPlate } from "./player-menu.js";
import { teamRooms } from "./team-rooms.js";

/** @import { App, Screen } from "../shell/app.js" */
/** @import { Guild, GuildMember } from "../net/schema.js" */

/** The server tells of friends' presence as it changes, but of guildmates' only when asked. */
const PRESENCE_REFRESH_MS = 5000;

/** The player's guild, or the ways into one. @type {Screen} */
export const guildScreen = {
  path: "guild",
  tab: "Guild",
  waiting: ({ lobby }) => (lobby.guild?.applicants ?? lobby.known.guilds?.invitations ?? []).length,
  open(app, signal) {
    const { lobby } = app;
    const read = () => lobby.known.guilds && (lobby.guild?.id ?? "none");
    const render = (/** @type {unknown} */ id, /** @type {AbortSignal} */ until) => {
      if (id === undefined) return [h("h1", {}, "Guild"), h("p", { class: "muted" }, "Loading…")];
      return lobby.guild ? hall(app, lobby.guild, until) : guildFinder(app, until);
    };
    return h("div", { class: "page" }, live(app, signal, read, render));
  },
};

/** @param {App} app @param {Guild} first @param {AbortSignal} signal */
function hall(app, first, signal) {
  const { lobby } = app;
  const guild = () => lobby.guild ?? first;
  keepPresenceFresh(app, signal);

  const invite = async (/** @type {string} */ name) => {
    const { account } = await lobby.user("find", { name });
    await lobby.user("invite_to_guild", { account });
  };
  const size = () => `${guild().members.length} of ${guild().members_max} members`;
  const row = (/** @type {GuildMember} */ member) =>
    h(
      "li",
      {},
      playerPlate(app, member, presenceNote(member.presence)),
      h("span", { class: `badge role-${member.role}` }, ROLES[member.role]),
    );
  return [
    h(
      "header",
      { class: "page-head" },
      banner(first),
      h(
        "div",
        {},
        h("h1", { class: "given-name" }, h("bdi", {}, first.name)),
        live(app, signal, size, (text) => h("p", { class: "muted" }, text)),
      ),
      linkButton("Ranks", "ranks/guilds"),
    ),
    teamRooms(app, signal),
    pending(app, signal, "Applicants", () => guild().applicants, {
      Admit: "invite_to_guild",
      Refuse: "kick_from_guild",
    }),
    section(
      "Members",
      live(
        app,
        signal,
        () => lobby.role !== "member",
        (manages) => manages && lineForm("Player's name", "Invite", invite),
      ),
      liveList(app, signal, {}, () => guild().members, row),
    ),
    pending(app, signal, "Invited", () => guild().invited, { Withdraw: "kick_from_guild" }),
    h(
      "div",
      {},
      plainButton("Leave guild", () => leave(app, guild()), "danger"),
    ),
  ];
}

/** @param {App} app @param {Guild} guild */
function leave({ lobby }, { members }) {
  const warning =
    members.length === 1
      ? "You are its last member, so the guild and its standing end with you."
      : `${lobby.role === "leader" ? "The longest-serving officer, or else member, takes the lead. " : ""}To come back, you must be admitted again.`;
  confirmFirst("Leave the guild?", warning, "Leave", () => lobby.user("leave_guild"));
}

/** @param {App} app @param {AbortSignal} signal */
function keepPresenceFresh({ client, lobby }, signal) {
  const refresh = async () => {
    const before = lobby.known.guilds;
    if (!before?.guild || client.state !== "online" || document.hidden) return;
    const guild = await lobby.user("get_guild", { guild: before.guild.id });
    // An event that came meanwhile is the newer word.
    if (lobby.known.guilds === before) lobby.change({ guilds: { ...before, guild } });
  };
  // Nobody asked for it, and the next one may work.
  const tryRefresh = () => attempt(refresh, () => {});
  const timer = setInterval(tryRefresh, PRESENCE_REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  void tryRefresh();
}
