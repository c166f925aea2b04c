import { h } from "../shell/dom.js";
import { actionButton, iconButton } from "../shell/widgets.js";
import { showBelongings } from "./belongings.js";
import { matchSummary, replayButton } from "./history.js";
import { announceLeavers } from "./leaving.js";
import { live } from "./live.js";
import { announceNews } from "./news.js";
import { joinParty, partyTitle } from "./party.js";
import { actions, avatar, linkButton, nameplate, queueTitle } from "./parts.js";
import { penaltyCard, queueCard } from "./queue.js";
import { recoverUnseenResult } from "./unseen-result.js";

/** @import { App, Panel } from "../shell/app.js" */

/** The foot of every screen: what waits for the player, and what the player waits for. @type {Panel} */
export function dock(app) {
  announceNews(app);
  announceLeavers(app);
  showBelongings(app);
  const cards = [resultCard, invitationCard, partyCard, readyCheck, penaltyCard, queueCard];
  const element = h("aside", { class: "dock" }, ...cards.map((card) => card(app)));
  // The screens end above it, so it hides nothing of them.
  new ResizeObserver(() => document.body.style.setProperty("--dock", `${element.offsetHeight}px`)).observe(element);
  return element;
}

/** @param {App} app */
function resultCard(app) {
  const { lobby } = app;
  recoverUnseenResult(app);
  addEventListener("hashchange", () => lobby.change({ resultSeen: true }));
  // A drop-in game's rounds have shown their own results.
  const read = () => {
    const { result, resultSeen } = lobby.known;
    return result && !resultSeen && result.mode in lobby.heroes ? result : undefined;
  };
  return live(
    app,
    undefined,
    read,
    (result) =>
      result &&
      h(
        "section",
        { class: "dock-card result-card", "aria-label": "Result" },
        ...matchSummary(app, result),
        actions(
          replayButton(app, result),
          iconButton("close", "Dismiss", () => lobby.change({ resultSeen: true })),
        ),
      ),
  );
}

/** The oldest invitation to a party. @param {App} app */
function invitationCard(app) {
  const { lobby } = app;
  return live(
    app,
    undefined,
    () => lobby.known.invitations.at(0),
    (invitation) => {
      if (!invitation) return false;
      const { party, from } = invitation;
      return h(
        "section",
        { class: "dock-card calling", "aria-label": "Invitation" },
        h("div", { role: "alert" }, nameplate(avatar(from), from.name, "invites you to a party")),
        actions(
          actionButton("Accept", () => joinParty(app, party), "primary"),
          actionButton("Decline", () => lobby.match("decline_party", { party })),
        ),
      );
    },
  );
}

/** @param {App} app */
function partyCard(app) {
  return live(
    app,
    undefined,
    () => app.lobby.known.party,
    (party) => {
      if (!party) return false;
      const names = party.members.flatMap(({ name }) => [", ", h("bdi", {}, name)]).slice(1);
      const faces = h("span", { class: "faces" }, ...party.members.slice(0, 3).map(avatar));
      const title = `${partyTitle(party)} · ${party.members.length} of ${party.seats}`;
      return h(
        "section",
        { class: "dock-card party-card", "aria-label": "Your party" },
        nameplate(faces, title, h("span", {}, ...names)),
        linkButton("Open", "party"),
      );
    },
  );
}

/** A team room's leader has called to battle, and the player has yet to answer. @param {App} app */
function readyCheck(app) {
  const { lobby } = app;
  const read = () => {
    const { party } = lobby.known;
    if (party?.purpose.kind !== "team_room" || !party.purpose.called) return undefined;
    const waits = party.members.some(({ account, ready }) => account === lobby.me && !ready);
    return waits ? queueTitle(app, party.purpose) : undefined;
  };
  const answer = (/** @type {boolean} */ ready) => () => lobby.match("confirm_ready", { ready });
  return live(
    app,
    undefined,
    read,
    (title) =>
      title &&
      h(
        "section",
        { class: "dock-card calling ready-check", "aria-label": "Ready check" },
        h("div", { role: "alert" }, h("b", {}, "Your team is going to battle"), h("small", {}, title)),
        actions(actionButton("Ready", answer(true), "primary"), actionButton("Not now", answer(false))),
      ),
  );
}
