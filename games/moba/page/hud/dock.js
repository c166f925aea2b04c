import { h, setText } from "../../../shell/dom.js";
import { portrait } from "../art/heroes.js";
import { orderIcon, statIcon } from "../art/icons.js";
import { Gauge, Slot, setShare } from "./parts.js";
import { SkillButton } from "./skill.js";

/** @import { MobaGame } from "../game.js" */
/** @import { Match } from "../match.js" */
/** @import { Tooltip } from "./parts.js" */
/** @import { Champion, Frame } from "../types.js" */

/** A hero's health, skills, items and gold. In a replay it shows the hero that is followed, and gives no orders. */
export class Dock {
  #level = h("b");
  #health = new Gauge("health");
  #mana = new Gauge("mana");
  #gold = h("b");
  #items = new Slot(h("div", { class: "bag" }));
  #game;
  #match;
  #tooltip;
  #champion;
  #skills;
  #face;
  #shop;
  #attackMove;

  /** @param {MobaGame} game @param {Match} match @param {Champion} champion @param {Tooltip} tooltip */
  constructor(game, match, champion, tooltip) {
    this.#game = game;
    this.#match = match;
    this.#champion = champion;
    this.#tooltip = tooltip;
    const { pilot } = game;
    this.id = champion.id;
    this.#skills = champion.hero.skills.map((_, slot) => {
      const skill = new SkillButton(match, pilot, champion, slot);
      tooltip.explain(skill.element, () => skill.describe(this.#champion));
      if (!pilot) return skill;
      game.controls.bindSkill(skill.button, slot);
      skill.element.addEventListener("pointerenter", () => (pilot.previewed = slot));
      skill.element.addEventListener("pointerleave", () => (pilot.previewed = undefined));
      return skill;
    });
    const face = { class: "face", "aria-label": "Look at the hero", onclick: () => game.follow(this.id) };
    this.#face = tooltip.explain(h("button", face, portrait(champion.hero), this.#level), () => this.#describe());
    const shop = { class: "purse", "aria-label": "Shop", disabled: !pilot, onclick: () => game.hud?.toggle("shop") };
    this.#shop = h("button", shop, h("i", { class: "coin" }), this.#gold, pilot && h("kbd", {}, "P"));

    /** @type {(name: string, key: string, icon: Parameters<typeof orderIcon>[0], onclick: () => unknown) => HTMLElement} */
    const order = (name, key, icon, onclick) =>
      h("button", { "aria-label": name, title: name, "data-rapid": true, onclick }, orderIcon(icon), h("kbd", {}, key));
    this.#attackMove = order("Attack-move", "A", "damage", () => {
      if (pilot) pilot.armed = pilot.armed === "attack_move" ? undefined : "attack_move";
    });
    const stop = order("Stop", "S", "stop", () => pilot?.halt("stop"));
    const recall = order("Recall", "B", "home", () => pilot?.halt("recall"));
    this.element = h(
      "section",
      { class: "console", "aria-label": champion.hero.name },
      this.#face,
      h("div", { class: "skills" }, ...this.#skills.map(({ element }) => element)),
      h("div", { class: "gauges" }, this.#health.element, this.#mana.element),
      this.#items.element,
      this.#shop,
      pilot && h("div", { class: "orders" }, this.#attackMove, stop, recall),
    );
  }

  /** @param {Frame} frame @param {Champion} champion */
  update(frame, champion) {
    this.#champion = champion;
    const { body, progress, own } = champion;
    const { briefing, items } = this.#match;
    const armed = this.#game.pilot?.armed;
    const [begins, ends] = briefing.rules.level_xp.slice(progress.level - 1);
    setShare(this.#face, ends === undefined ? 1 : (own.xp - begins) / (ends - begins));
    setText(this.#level, `${progress.level}`);
    setText(this.#gold, `${own.gold}`);
    this.#health.show(body.hp / body.hp_max, `${body.hp}${body.shield ? ` + ${body.shield}` : ""} / ${body.hp_max}`);
    this.#mana.show(
      progress.mana / progress.mana_max,
      progress.mana_max ? `${progress.mana} / ${progress.mana_max}` : "No mana needed",
    );
    this.#skills.forEach((skill, slot) => skill.update(frame, champion, armed === slot));
    this.#attackMove.classList.toggle("armed", armed === "attack_move");
    const canBuy = this.#match.canShop(champion) && progress.items.includes(0) && own.gold >= briefing.items[0]?.price;
    this.#shop.classList.toggle("inviting", canBuy);
    this.#items.show(progress.items, () =>
      [...progress.items].map((code) => {
        const item = items.get(code);
        const slot = h("span", {}, item && statIcon(item.stats));
        return item ? this.#tooltip.explain(slot, () => [item.name, `Sells for ${item.refund}`, item.tooltip]) : slot;
      }),
    );
  }

  #describe() {
    const { hero, progress, own, stats } = this.#champion;
    const next = this.#match.briefing.rules.level_xp[progress.level];
    const attacks = (this.#match.room.tickRate / stats.attack_ticks).toFixed(2);
    return [
      `${hero.name} · level ${progress.level}`,
      next !== undefined && `${next - own.xp} experience to the next level`,
      `${stats.attack} attack, ${attacks} attacks a second, range ${stats.attack_range}. ${stats.defense} defence, ` +
        `${stats.move_speed} move speed, ${stats.skill_power}% skill power.`,
    ];
  }
}
