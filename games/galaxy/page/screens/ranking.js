import { h } from "../../../shell/dom.js";
import { placeText } from "../history.js";
import { button, card, columns, figure, note } from "../parts.js";
import { count, duration } from "../words.js";

/** @import { Scope } from "../scope.js" */
/** @import { Era, Ranking, Standing } from "../schema.js" */
/** @import { Universe } from "../universe.js" */

const WORTH = "Worth is credits, goods and buildings. What falls with a colony still counts.";

/** @type {import("../parts.js").View} */
export function rankingScreen(universe, scope) {
  /** @type {() => Promise<Ranking>} */
  const ask = () => universe.room.request("ranking");
  const ranking = scope.reading(ask);
  const richest = scope.part(
    () => ranking.answer && { all: ranking.answer.richest, place: ranking.answer.place },
    (now, inner) =>
      now && [
        note(`${now.place ? `You are number ${count(now.place)}. ` : ""}${WORTH}`),
        standings(inner, now.all, now.place),
      ],
  );
  const hall = scope.part(
    () => ranking.answer?.hall_of_fame.toReversed(),
    (eras, inner) =>
      eras?.length === 0
        ? note("No epoch has ended yet. When the last colony falls, the richest are remembered here.")
        : eras?.flatMap((era) => [
            note(`Epoch ${era.epoch} lasted ${duration(era.seconds)}`),
            standings(inner, era.richest, null),
          ]),
  );
  const result = scope.part(
    () => universe.endedEpoch > 0 && universe.me === undefined && ranking.answer?.hall_of_fame.at(-1),
    (era, inner) => era && resultCard(universe, inner, era),
  );
  const lists = columns([card("The richest now", ranking.problem, richest)], [card("Hall of fame", hall)]);
  return h("div", { class: "sheet stack" }, result, lists);
}

/** It stays until the player has a trader in the new galaxy. @param {Universe} universe @param {Scope} scope @param {Era} era */
function resultCard(universe, scope, { epoch, seconds, richest: [winner] }) {
  const verdict = () => (universe.lastResult?.place === 1 ? "You have won!" : `Epoch ${epoch} is over`);
  const own = scope.part(
    () => universe.lastResult,
    (result) => result && [figure("Your place", placeText(result)), figure("Your worth", count(result.worth))],
  );
  return h(
    "section",
    { class: "panel stack result", "aria-label": "Result" },
    scope.text(verdict, h("h2")),
    note(`The last colony fell after ${duration(seconds)}. A new galaxy has begun, in which everyone starts afresh.`),
    h(
      "div",
      { class: "tiles" },
      winner && figure("Winner", traderName(winner)),
      winner && figure("Winner's worth", count(winner.worth)),
      own,
    ),
    button("To the new galaxy", () => (universe.tab = "Map"), "primary"),
  );
}

/** @param {Standing} standing */
const traderName = ({ name, bot }) =>
  h(
    "span",
    {},
    name ? h("bdi", {}, name) : h("i", { class: "muted" }, "Deleted account"),
    bot && h("small", { class: "muted" }, " bot"),
  );

/** @param {Scope} scope @param {Standing[]} all @param {number | null} ownPlace */
function standings(scope, all, ownPlace) {
  const lines = all.map((standing, at) =>
    h(
      "li",
      { class: at + 1 === ownPlace && "chosen" },
      h("span", { class: "muted" }, `${at + 1}`),
      traderName(standing),
      scope.meter("Share of the richest's worth", () => standing.worth / all[0].worth),
      h("b", {}, count(standing.worth)),
    ),
  );
  return h("ol", { class: "ranks" }, ...lines);
}
