import { h } from "../shell/dom.js";
import { actionButton, attempt, form, openDialog, toast } from "../shell/widgets.js";
import { answered, live, liveList } from "./live.js";
import { actions, avatar, banner, lineForm, nameplate, section } from "./parts.js";

/** @import { App } from "../shell/app.js" */
/** @import { Guild, GuildSummary, GuildTag } from "../net/schema.js" */

export const ROLES = { member: "Member", officer: "Officer", leader: "Leader" };
const TYPING_PAUSE_MS = 250;

/** For a player with no guild: invitations, applications, the search, and founding one. @param {App} app @param {AbortSignal} signal */
export function guildFinder(app, signal) {
  const { lobby } = app;
  const ask = (/** @type {"apply_to_guild" | "decline_guild"} */ command, /** @type {GuildTag} */ { id }) =>
    lobby.user(command, { guild: id });

  /** @param {string} title @param {"invitations" | "applications"} list @param {(guild: GuildTag) => HTMLElement[]} buttons */
  const waiting = (title, list, buttons) => {
    const read = () => lobby.known.guilds?.[list] ?? [];
    const row = (/** @type {GuildTag} */ guild) => h("li", {}, guildPlate(app, guild), actions(...buttons(guild)));
    return live(
      app,
      signal,
      () => read().length > 0,
      (any, until) => any && section(title, liveList(app, until, {}, read, row)),
    );
  };

  const search = h("input", { type: "search", placeholder: "Search by name", "aria-label": "Search guilds" });
  /** @param {GuildSummary} guild */
  const foundRow = (guild) => {
    const apply = actionButton("Apply", () => ask("apply_to_guild", guild));
    const applied = () => lobby.known.guilds?.applications.some(({ id }) => id === guild.id);
    return h(
      "li",
      {},
      guildPlate(app, guild, `${guild.members} of ${guild.members_max} members`),
      live(app, signal, applied, (has) => (has ? h("span", { class: "badge warn" }, "Applied") : apply)),
    );
  };
  const found = answered(
    app,
    signal,
    () => lobby.user("list_guilds", { search: search.value.trim() }),
    (/** @type {{ guilds: GuildSummary[] }} */ { guilds }) =>
      h("ul", { class: "list", "data-empty": "No guild found." }, ...guilds.map(foundRow)),
  );
  let pause = 0;
  search.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(found.refresh, TYPING_PAUSE_MS);
  });

  return [
    h(
      "header",
      {},
      h("h1", {}, "Guild"),
      h("p", { class: "muted" }, "A guild has its own chat, and sends teams against other guilds."),
    ),
    waiting("Invitations", "invitations", (guild) => [
      actionButton("Accept", () => ask("apply_to_guild", guild), "primary"),
      actionButton("Decline", () => ask("decline_guild", guild)),
    ]),
    section(
      "Create a guild",
      lineForm("Guild's name", "Create", (name) => lobby.user("create_guild", { name })),
    ),
    section("Find a guild", search, found.element),
    waiting("Your applications", "applications", (guild) => [
      actionButton("Withdraw", () => ask("decline_guild", guild)),
    ]),
  ];
}

/** A guild's nameplate, which opens its roll. @param {App} app @param {GuildTag} guild @param {string} [note] */
export const guildPlate = (app, guild, note) =>
  nameplate(banner(guild), guild.name, note, () => attempt(() => openRoll(app, guild.id)));

/** @param {App} app @param {number} id */
async function openRoll({ lobby }, id) {
  /** @type {Guild} */
  const guild = await lobby.user("get_guild", { guild: id });
  const apply = async () => {
    await lobby.user("apply_to_guild", { guild: id });
    dialog.close();
    if (!lobby.guild) toast("Application sent.");
  };
  const rows = guild.members.map((member) => h("li", {}, nameplate(avatar(member), member.name, ROLES[member.role])));
  const dialog = openDialog(
    "Guild",
    nameplate(banner(guild), guild.name, `${guild.members.length} of ${guild.members_max} members`),
    h("ul", { class: "list roll" }, ...rows),
    !lobby.guild && form("Apply", apply),
  );
}
