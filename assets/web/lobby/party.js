import { h } from "../shell/dom.js";
import { actionButton, toast } from "../shell/widgets.js";
import { live, liveList } from "./live.js";
import { matchSettings } from "./match-settings.js";
import { actions, includes, lineForm, linkButton, presenceNote, queueTitle, section } from "./parts.js";
import { playerPlate } from "./player-menu.js";
import { queueOffer, shapeOf, shapeText, teamClass } from "./shapes.js";

/** @import { QueueOffer } from "../net/protocol.js" */
/** @import { App, Screen } from "../shell/app.js" */
/** @import { Child } from "../shell/dom.js" */
/** @import { Party, PartyMember } from "../net/schema.js" */

const VACANCIES_SHOWN_MAX = 5;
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
      matchSettings(app, signal),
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
        purpose.kind !== "plain" && h("p", { class: "muted" }, subtitle(app, purpose)),
      ),
      purpose.kind === "private" && codeBadge(purpose.code),
    ),
    h(
      "section",
      { class: "panel stack", "aria-label": "Members" },
      purpose.kind === "private"
        ? privateSeats(app, party, queueOffer(app, purpose))
        : seatList(app, party, members, seats, "Open seat"),
      h("p", { class: "muted" }, hint),
      actions(
        ...buttons,
        actionButton("Leave", () => app.lobby.match("leave_party")),
      ),
    ),
  ];
}

/** @param {App} app @param {{ mode: string, queue: string }} names */
function subtitle(app, names) {
  const offer = queueOffer(app, names);
  return [queueTitle(app, names), offer && shapeText(offer)].filter(Boolean).join(" · ");
}

/** @param {string} code */
export const codeBadge = (code) => h("p", { class: "match-code" }, h("small", {}, "Code"), h("code", {}, code));

/** What the party waits for, and the player's buttons for it. @param {App} app @param {Party} party @returns {[string, ...HTMLElement[]]} */
function nextStep({ lobby }, { purpose, settings }) {
  const leads = lobby.leadsParty;
  if (purpose.kind === "plain") {
    return leads
      ? ["Choose a game, and the whole party comes with you.", linkButton("Choose a game", "", "primary")]
      : ["The leader chooses a game, and the whole party goes there together."];
  }
  if (purpose.kind === "private") {
    const bots = settings?.fill === false ? "only the seats that a match needs" : "the empty seats";
    const hint = `Others join with the code. Bots take ${bots}, and the match is unrated.`;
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

/** With sides to choose, unless everyone is alone or all are together. @param {App} app @param {Party} party @param {QueueOffer} [offer] */
function privateSeats(app, party, offer) {
  const { teams, seats, isFreeForAll } = shapeOf(offer);
  const vacancy = party.settings?.fill === false ? "Open seat" : "Bot";
  if (isFreeForAll || teams === 1) return seatList(app, party, party.members, party.seats, vacancy);
  const lists = Array.from({ length: teams }, (_, team) => privateTeam(app, party, team, seats, vacancy));
  return h("div", { class: "private-teams" }, ...lists);
}

/** @param {App} app @param {Party} party @param {number} team @param {number} seats @param {string} vacancy */
function privateTeam(app, party, team, seats, vacancy) {
  const members = party.members.filter((member) => member.team === team);
  const title = `Team ${team + 1}`;
  const [isOther, isFull] = [!includes(members, app.lobby.me), members.length >= seats];
  const join = actionButton("Switch here", () => app.lobby.match("switch_team", { team }));
  return h(
    "section",
    { class: `stack ${teamClass(team)}`, "aria-label": title },
    h("header", {}, h("h3", {}, title), isOther && !isFull && join),
    seatList(app, party, members, seats, vacancy, (member) => isOther && swapButton(app, party, member, isFull)),
  );
}

/** Trades places with a member of another team. @param {App} app @param {Party} party @param {PartyMember} member @param {boolean} isFull */
function swapButton({ lobby }, party, { account, team, swap_with }, isFull) {
  const swap = () => lobby.match("swap_teams", { account, team });
  if (swap_with === lobby.me) return actionButton("Accept swap", swap, "primary");
  const hasAsked = party.members.some((member) => member.account === lobby.me && member.swap_with === account);
  if (hasAsked) return h("span", { class: "badge" }, "Swap offered");
  return isFull && actionButton(lobby.leadsParty ? "Swap" : "Offer swap", swap);
}

/** @param {App} app @param {Party} party @param {PartyMember[]} members @param {number} seats @param {string} vacancy @param {(member: PartyMember) => Child} [action] */
function seatList(app, party, members, seats, vacancy, action) {
  const called = party.purpose.kind === "team_room" && party.purpose.called;
  const taken = members.map((member) => {
    const notes = [member === party.members[0] && "Leader", member.account === app.lobby.me && "You"];
    const mark = member.away ? "Away" : member.ready ? "Ready" : called && "Not ready";
    return h(
      "li",
      { class: "seat-card" },
      playerPlate(app, member, notes.filter(Boolean).join(" · ")),
      mark && h("span", { class: `badge ${mark === "Ready" ? "good" : "warn"}` }, mark),
      action?.(member),
    );
  });
  const free = seats - members.length;
  const labels = free > VACANCIES_SHOWN_MAX ? [`${vacancy} × ${free}`] : Array.from({ length: free }, () => vacancy);
  const open = labels.map((label) => h("li", { class: "seat-card vacant" }, label));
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
