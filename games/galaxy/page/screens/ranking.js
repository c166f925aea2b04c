import { h } from "../../../shell/dom.js";
import { card, columns, note } from "../parts.js";
import { count, duration } from "../words.js";

/** @import { Scope } from "../scope.js" */
/** @import { Ranking, Standing } from "../schema.js" */

/** @type {import("../parts.js").View} */
export function rankingScreen(universe, scope) {
  /** @type {() => Promise<Ranking>} */
  const ask = () => universe.room.request("ranking");
  const ranking = scope.reading(ask);
  const richest = scope.part(
    () => ranking.answer && { all: ranking.answer.richest, place: ranking.answer.place },
    (now, inner) =>
      now && [
        note(`${now.place ? `You are number ${count(now.place)}. ` : ""}Worth is credits, goods and buildings.`),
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
  const title = `The richest of epoch ${universe.chart.epoch}`;
  return h("div", { class: "sheet" }, columns([card(title, ranking.problem, richest)], [card("Hall of fame", hall)]));
}

/** @param {Scope} scope @param {Standing[]} all @param {number | null} ownPlace */
function standings(scope, all, ownPlace) {
  const lines = all.map(({ name, bot, worth }, at) =>
    h(
      "li",
      { class: at + 1 === ownPlace && "chosen" },
      h("span", { class: "muted" }, `${at + 1}`),
      h(
        "span",
        {},
        name ? h("bdi", {}, name) : h("i", { class: "muted" }, "Deleted account"),
        bot && h("small", { class: "muted" }, " bot"),
      ),
      scope.meter("Share of the richest's worth", () => worth / all[0].worth),
      h("b", {}, count(worth)),
    ),
  );
  return h("ol", { class: "ranks" }, ...lines);
}
