import { h, setText } from "../shell/dom.js";
import { actionButton, attempt, closeDialog, openDialog, toast } from "../shell/widgets.js";
import { avatar, confirmFirst, includes, nameplate } from "./parts.js";

/** @import { App } from "../shell/app.js" */
/** @import { Child } from "../shell/dom.js" */
/** @import { Player, Role } from "../net/schema.js" */
/** @typedef {[label: string, work: () => unknown, done?: string]} Deed */

const RANKS = ["member", "officer", "leader"];

/** A player's nameplate, which opens their menu. @param {App} app @param {Player} player @param {Child} [note] */
export const playerPlate = (app, player, note) =>
  nameplate(avatar(player), player.name, note, () => openPlayerMenu(app, player));

/** All that can be done with a player. @param {App} app @param {Player} player */
export function openPlayerMenu(app, player) {
  const { account } = player;
  const problem = h("p", { class: "problem", role: "alert" });
  /** @type {(Deed | false)[]} */
  const deeds = [!app.stage.game && !app.lobby.select && ["View profile", () => app.go(`profile/${account}`)]];
  if (account !== app.lobby.me) {
    deeds.push(
      ...socialDeeds(app, player),
      ...partyDeeds(app, player),
      ...guildDeeds(app, player),
      blockDeed(app, player),
    );
  }
  const buttons = deeds
    .filter((deed) => deed !== false)
    .map(([label, work, done]) => {
      const carryOut = async () => {
        await work();
        dialog.close();
        if (done) toast(done);
      };
      return actionButton(label, () => attempt(carryOut, (reason) => setText(problem, reason)));
    });
  const plate = nameplate(avatar(player), player.name, account === app.lobby.me && "You");
  const dialog = openDialog("Player", plate, h("div", { class: "deeds" }, ...buttons), problem);
}

/** A deed that cannot be undone. @param {string} label @param {string} warning @param {() => unknown} work @returns {Deed} */
const grave = (label, warning, work) => [label, () => confirmFirst(`${label}?`, warning, label, work)];

/** @param {App} app @param {Player} player @returns {(Deed | false)[]} */
function socialDeeds({ lobby }, { account, name }) {
  const { friends, incoming, outgoing, blocked } = lobby.known.contacts;
  const ask = (/** @type {"add_friend" | "remove_friend" | "join_friend" | "block" | "unblock"} */ command) => () =>
    lobby.user(command, { account });
  if (includes(blocked, account)) return [];
  const isFriend = includes(friends, account);
  // The chat takes the focus, which a modal dialog would hold on to.
  const whisper = () => {
    closeDialog();
    lobby.whisperTo({ account, name });
  };
  return [
    ["Whisper", whisper],
    isFriend && grave("Remove friend", `To be friends again, ${name} must agree.`, ask("remove_friend")),
    includes(incoming, account) && ["Accept as friend", ask("add_friend")],
    !includes([...friends, ...incoming, ...outgoing], account) && [
      "Add friend",
      ask("add_friend"),
      "Friend request sent.",
    ],
  ];
}

/** @param {App} app @param {Player} player @returns {(Deed | false)[]} */
function partyDeeds({ lobby }, { account, name }) {
  const ask = (/** @type {"invite" | "kick" | "promote"} */ command) => () => lobby.match(command, { account });
  if (!includes(lobby.known.party?.members, account)) return [["Invite to party", ask("invite"), "Invitation sent."]];
  return [
    lobby.leadsParty && grave("Make party leader", `Only ${name} can hand the lead back.`, ask("promote")),
    lobby.leadsParty && grave("Kick from party", `${name} stays out until the leader invites them.`, ask("kick")),
  ];
}

/** @param {App} app @param {Player} player @returns {(Deed | false)[]} */
function guildDeeds({ lobby }, { account, name }) {
  const { guild, role } = lobby;
  if (!guild || !role || role === "member") return [];
  const theirs = guild.members.find((member) => member.account === account)?.role;
  if (!theirs) return [["Invite to guild", () => lobby.user("invite_to_guild", { account }), "Invitation sent."]];
  const appoint = (/** @type {Role} */ to) => () => lobby.user("set_guild_role", { account, role: to });
  const kick = () => lobby.user("kick_from_guild", { account });
  const leads = role === "leader";
  return [
    leads && (theirs === "member" ? ["Make officer", appoint("officer")] : ["Make member", appoint("member")]),
    leads &&
      theirs === "officer" &&
      grave("Make guild leader", `You become an officer, and only ${name} can hand the lead back.`, appoint("leader")),
    RANKS.indexOf(theirs) < RANKS.indexOf(role) &&
      grave("Kick from guild", `To come back, ${name} must be admitted again.`, kick),
  ];
}

/** @param {App} app @param {Player} player @returns {Deed} */
function blockDeed({ lobby }, { account }) {
  return includes(lobby.known.contacts.blocked, account)
    ? ["Unblock", () => lobby.user("unblock", { account })]
    : ["Block", () => lobby.user("block", { account }), "Blocked. You can undo this under Friends."];
}
