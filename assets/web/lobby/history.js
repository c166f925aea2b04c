import { modeNamed } from "../games/index.js";
import { Module } from "../net/protocol.js";
import { clockText, h } from "../shell/dom.js";
import { actionButton } from "../shell/widgets.js";
import { answered } from "./live.js";
import { section } from "./parts.js";

/** @import { App } from "../shell/app.js" */
/** @import { History, PastMatch } from "../net/schema.js" */

const OUTCOMES = { won: "Victory", lost: "Defeat", drew: "Draw", escaped: "Escaped" };
const NOT_PLAYED = "It counts for nothing: you or the other side played too little.";
const JOINED_LATE = "You joined in progress, so your rating and your record stay as they were.";
const FORFEIT = "Your opponents left.";
const SPARED = "An opponent left, so it does not count as a loss.";
/** The server files a replay a moment after it has told the result. */
const FILING_PAUSE_MS = 500;
const FILING_TRIES_MAX = 20;
const ORDINAL_ENDINGS = { one: "st", two: "nd", few: "rd", other: "th", zero: "th", many: "th" };
const SCORES_SHOWN_MAX = 4;
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A player's matches, a page at a time. @param {App} app @param {number} account @param {AbortSignal} signal */
export function matchHistory(app, account, signal) {
  /** @param {number} [before] @returns {Promise<History>} */
  const page = (before) => app.lobby.user("history", { account, before });
  const render = (/** @type {History} */ first) => {
    const list = h("ul", { class: "list past-matches", "data-empty": "No matches yet." });
    /** @type {number | undefined} */
    let oldest;
    const older = actionButton("Older matches", async () => add(await page(oldest)));
    const add = (/** @type {History} */ { matches, more }) => {
      list.append(...matches.map((match) => h("li", {}, ...matchSummary(app, match), replayButton(app, match))));
      oldest = matches.at(-1)?.area;
      older.hidden = !more;
    };
    add(first);
    return [list, older];
  };
  return section("Match history", answered(app, signal, page, render).element);
}

/** Among more than two teams a place says more, and the upper half is no defeat. @param {PastMatch} match */
function verdictOf({ outcome, place, teams }) {
  if (teams <= 2 || outcome === "escaped") return [OUTCOMES[outcome], outcome];
  const words = `${outcome === "drew" ? "Tied " : ""}${place}${ORDINAL_ENDINGS[ordinals.select(place)]} of ${teams}`;
  return [words, outcome === "lost" && place <= (teams + 1) / 2 ? "drew" : outcome];
}

/** How a match went, and what it earned. @param {App} app @param {PastMatch} match */
export function matchSummary({ lobby }, match) {
  const { mode, outcome, team, scores, rating_change: change } = match;
  const hero = lobby.heroes[mode]?.find(({ code }) => code === match.hero);
  const all = [scores[team], ...scores.filter((_, at) => at !== team)];
  const score = scores.length === 1 || scores.length > SCORES_SHOWN_MAX ? `score ${scores[team] ?? 0}` : all.join("–");
  const stats = Object.entries(match.stats).map(([name, value]) => `${name.replaceAll("_", " ")} ${value}`);
  const remarks = {
    not_played: NOT_PLAYED,
    joined_late: JOINED_LATE,
    opponent_left: outcome === "won" ? FORFEIT : SPARED,
  };
  const remark = match.remark && remarks[match.remark];
  const [verdict, tone] = verdictOf(match);
  const line = (/** @type {(string | undefined)[]} */ ...parts) => parts.filter(Boolean).join(" · ");
  return [
    h(
      "div",
      { class: "match-summary", "data-outcome": tone },
      h("p", {}, h("strong", {}, verdict), " ", line(modeNamed(mode).title, hero?.name, score)),
      h("small", {}, line(dates.format(match.ended_unix_s * 1000), clockText(match.seconds), ...stats)),
      remark && h("p", { class: "muted" }, remark),
    ),
    h(
      "div",
      { class: "match-gains" },
      h("b", {}, `+${match.experience_gained} XP`),
      h("small", {}, change === null ? "Unrated" : `Rating ${change < 0 ? "−" : "+"}${Math.abs(change)}`),
    ),
  ];
}

/** @param {App} app @param {PastMatch} match */
export function replayButton({ client, lobby }, { area }) {
  /** @param {number} triesLeft @returns {Promise<unknown>} */
  const watch = (triesLeft) =>
    client.request(Module.WATCH, "replay", { area }).catch(async (refusal) => {
      if (refusal.code !== "not_found" || triesLeft === 0) throw refusal;
      await new Promise((resolve) => setTimeout(resolve, FILING_PAUSE_MS));
      return watch(triesLeft - 1);
    });
  return actionButton("Replay", () => watch(area === lobby.known.result?.area ? FILING_TRIES_MAX : 0));
}
