import { h, setText } from "../../../shell/dom.js";
import { lookOf } from "../art/heroes.js";
import { skillIcon } from "../art/icons.js";
import { SKILL_KEYS, canRaise, lacksMana, rankIndex } from "../rules.js";
import { setShare } from "./parts.js";

/** @import { Match } from "../match.js" */
/** @import { Pilot } from "../pilot.js" */
/** @import { Champion, Frame } from "../types.js" */

/** One skill in the dock: its cooldown, cost and rank, and the button that raises it. */
export class SkillButton {
  #wait = h("b");
  #cost = h("small");
  #match;
  #slot;
  #ranks;
  #raise;

  /** @param {Match} match @param {Pilot | undefined} pilot @param {Champion} champion @param {number} slot */
  constructor(match, pilot, { hero }, slot) {
    this.#match = match;
    this.#slot = slot;
    const skill = hero.skills[slot];
    this.button = h(
      "button",
      { class: `cast ${skill.aim === "passive" ? "passive" : ""}`, "aria-label": skill.name },
      skillIcon(skill, lookOf(hero).colour),
      this.#wait,
      h("kbd", {}, SKILL_KEYS[slot]),
      this.#cost,
    );
    const onclick = () => pilot?.order("raise", { slot });
    this.#raise = h(
      "button",
      { class: "raise", "data-rapid": true, "aria-label": `Raise ${skill.name}`, onclick },
      "+",
    );
    this.#ranks = skill.mana.map(() => h("i"));
    const ranks = h("div", { class: "ranks" }, ...this.#ranks);
    this.element = h("div", { class: "skill" }, pilot && this.#raise, this.button, ranks);
  }

  /** @param {Frame} frame @param {Champion} champion @param {boolean} isArmed */
  update(frame, champion, isArmed) {
    const [slot, { briefing, room }] = [this.#slot, this.#match];
    const [skill, rank, at] = [champion.hero.skills[slot], champion.own.ranks[slot], rankIndex(champion, slot)];
    const seconds = this.#match.secondsUntil(frame, champion.own.ready_ticks[slot]);
    setShare(this.button, (seconds * room.tickRate) / skill.cooldown_ticks[at]);
    setText(this.#wait, seconds === 0 ? "" : seconds < 1 ? seconds.toFixed(1) : `${Math.ceil(seconds)}`);
    setText(this.#cost, champion.progress.mana_max > 0 && skill.mana[at] > 0 ? `${skill.mana[at]}` : "");
    this.button.classList.toggle("unusable", rank === 0 || champion.body.hp === 0);
    this.button.classList.toggle("dry", rank > 0 && lacksMana(champion, slot));
    this.button.classList.toggle("armed", isArmed);
    this.#raise.hidden = !canRaise(briefing.rules, champion, slot);
    this.#ranks.forEach((pip, index) => pip.classList.toggle("held", index < rank));
  }

  /** For the tooltip. @param {Champion} champion */
  describe(champion) {
    const [slot, { briefing, room }] = [this.#slot, this.#match];
    const [skill, rank, at] = [champion.hero.skills[slot], champion.own.ranks[slot], rankIndex(champion, slot)];
    const facts = [
      skill.aim === "passive" && "Passive",
      champion.progress.mana_max > 0 && skill.mana[at] > 0 && `${skill.mana[at]} mana`,
      skill.cooldown_ticks[at] > 0 && `${Number((skill.cooldown_ticks[at] / room.tickRate).toFixed(1))} s cooldown`,
      skill.range[at] > 0 && `range ${skill.range[at]}`,
    ];
    const nextLevel = briefing.rules.rank_levels[rank];
    return [
      `${skill.name} · ${rank > 0 ? `rank ${rank}` : "not learned"}`,
      facts.filter(Boolean).join(" · "),
      skill.tooltips[at],
      rank > 0 && nextLevel !== undefined && `Next rank, from level ${nextLevel}: ${skill.tooltips[rank]}`,
      skill.about,
    ];
  }
}
