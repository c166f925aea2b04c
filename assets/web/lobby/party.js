import { h } from "../shell/dom.js";
import { actionButton, toast } from "../shell/widgets.js";
import { live, liveList } from "./live.js";
import { actions, includes, lineForm, linkButton, presenceNote, queueTitle, section } from "./parts.js";
import { playerPlate } from "./player-menu.js";

/** @import { App, Screen } from "../shell/app.js" */
/** @import { Party, PartyMember } from "./types.js" */

const TITLES = { plain: "Party", team_room: "Team room", private: "Private match" };

/** @param {Party} party */
export const partyTitle = ({ purpose }) => TITLES[purpose.kind];

/** The player's party, team room or private match. @type {Screen} */
export const partyScreen = {
  path: "party",
  open(app, signal) {
    const read = () => ({ party: app.lobby.known.party, idle: app.lobby.known.activity.state === "idle" });
    const alone = () => [
      h("h1", {}, "Party"),
      h("p", { class: "muted" }, "You are not in a party. Invite someone to start one, and you will queue together."),
    ];
    return h(
      "div",
      { class: "page party-page" },
      live(app, signal, read, ({ party, idle }) => (party ? room(app, party, idle) : alone())),
      inviter(app, signal),
    );
  },
};

/** @param {App} app @param {Party} party @param {boolean} idle */
function room(app, party, idle) {
  const { purpose, members, seats } = party;
  const [hint, ...buttons] = idle ? nextStep(app, party) : ["You are on your way into a match."];
  return [
    h(
      "header",
      { class: "page-head" },
      h(
        "div",
        {},
        h("h1", {}, partyTitle(party)),
        purpose.kind !== "plain" && h("p", { class: "muted" }, queueTitle(app, purpose)),
      ),
      purpose.kind === "private" && codeBadge(purpose.code),
    ),
    h(
      "section",
      { class: "panel stack", "aria-label": "Members" },
      purpose.kind === "private"
        ? h("div", { class: "two-teams" }, privateTeam(app, party, 0), privateTeam(app, party, 1))
        : seatList(app, party, members, seats, "Open seat"),
      h("p", { class: "muted" }, hint),
      actions(
        ...buttons,
        actionButton("Leave", () => app.lobby.match("leave_party")),
      ),
    ),
  ];
}

/** @param {string} code */
export const codeBadge = (code) => h("p", { class: "match-code" }, h("small", {}, "Code"), h("code", {}, code));

/** What the party waits for, and the player's buttons for it. @param {App} app @param {Party} party @returns {[string, ...HTMLElement[]]} */
function nextStep({ lobby }, { purpose }) {
  const leads = lobby.leadsParty;
  if (purpose.kind === "plain") {
    return leads
      ? ["Choose a game, and the whole party queues with you.", linkButton("Choose a game", "", "primary")]
      : ["The leader chooses a game, and the whole party queues together."];
  }
  if (purpose.kind === "private") {
    const hint = "Others join with the code. Bots take the empty seats, and the match is unrated.";
    return leads
      ? [hint, actionButton("Start", () => lobby.match("start_private"), "primary")]
      : [`${hint} The leader starts it.`];
  }
  if (purpose.called) {
    const callOff = actionButton("Call it off", () => lobby.match("confirm_ready", { ready: false }));
    return ["The team enters the queue when everyone is ready.", callOff];
  }
  const hint = "Only your guild can see and join this room.";
  return leads
    ? [hint, actionButton("Go to battle", () => lobby.match("go_to_battle"), "primary")]
    : [`${hint} The leader calls the team to battle.`];
}

/** @param {App} app @param {Party} party @param {number} team */
function privateTeam(app, party, team) {
  const members = party.members.filter((member) => member.team === team);
  const title = `Team ${team + 1}`;
  const join = actionButton("Switch here", () => app.lobby.match("switch_team", { team }));
  return h(
    "section",
    { class: `stack team-${team}`, "aria-label": title },
    h("header", {}, h("h3", {}, title), !includes(members, app.lobby.me) && join),
    seatList(app, party, members, party.seats / 2, "Bot"),
  );
}

/** @param {App} app @param {Party} party @param {PartyMember[]} members @param {number} seats @param {string} vacancy */
function seatList(app, party, members, seats, vacancy) {
  const called = party.purpose.kind === "team_room" && party.purpose.called;
  const taken = members.map((member) => {
    const notes = [member === party.members[0] && "Leader", member.account === app.lobby.me && "You"];
    const mark = member.away ? "Away" : member.ready ? "Ready" : called && "Not ready";
    return h(
      "li",
      { class: "seat-card" },
      playerPlate(app, member, notes.filter(Boolean).join(" · ")),
      mark && h("span", { class: `badge ${mark === "Ready" ? "good" : "warn"}` }, mark),
    );
  });
  const open = Array.from({ length: seats - members.length }, () => h("li", { class: "seat-card vacant" }, vacancy));
  return h("ul", { class: "seat-cards" }, ...taken, ...open);
}

/** Friends and guildmates who are online, and a way to invite anyone else. @param {App} app @param {AbortSignal} signal */
function inviter(app, signal) {
  const { lobby } = app;
  const candidates = () => {
    const { party, contacts } = lobby.known;
    const mates = lobby.guild?.members ?? [];
    const friends = contacts.friends.filter(
      ({ account }) => party?.purpose.kind !== "team_room" || includes(mates, account),
    );
    return [...friends, ...mates.filter(({ account }) => !includes(friends, account))].filter(
      ({ account, presence }) =>
        presence.state !== "offline" && account !== lobby.me && !includes(party?.members, account),
    );
  };
  const byName = async (/** @type {string} */ name) => invite(app, (await lobby.user("find", { name })).account);
  return section(
    "Invite",
    lineForm("Player's name", "Invite", byName),
    liveList(app, signal, { "data-empty": "No other friends or guildmates are online." }, candidates, (friend) =>
      h(
        "li",
        {},
        playerPlate(app, friend, presenceNote(friend.presence)),
        actionButton("Invite", () => invite(app, friend.account)),
      ),
    ),
  );
}

/** @param {App} app @param {number} account */
export async function invite({ lobby }, account) {
  await lobby.match("invite", { account });
  toast("Invitation sent.");
}

/** @param {App} app @param {number} party */
export async function joinParty(app, party) {
  await app.lobby.match("join_party", { party });
  app.go("party");
}
