// A card for each hero, and the blows that fly between them.

import { calm, h, monogram, setText } from "../../shell/dom.js";
import { gemPicture, tint } from "./art.js";
import { Effect } from "./battle.js";

/** @import { Battle, Fighter } from "./battle.js" */
/** @import { Rules } from "./schema.js" */

const FLIGHT_MS = 380;
const NUMBER_MS = 1200;

/** By `Effect`. @type {((power: number) => string)[]} */
const DEEDS = [
  (power) => `Hits the target for ${power}`,
  (power) => `Hits all enemies for ${power}`,
  (power) => `Drains ${power} from the target`,
  (power) => `Heals all allies by ${power}`,
  (power) => `Shields all allies by ${power}`,
];

export class HeroCard {
  #colour;
  #player = h("bdi");
  #health = h("b");
  #charge = h("b");
  /** @type {Fighter["vitals"] | undefined} */
  #shown;

  /** @param {Fighter} fighter @param {Rules} rules @param {(() => unknown) | undefined} onclick */
  constructor({ seat, hero }, rules, onclick) {
    this.seat = seat;
    this.#colour = rules.colours[hero.colour];
    const deed = DEEDS[hero.effect](hero.power);
    const title = `${hero.name}: attack ${hero.attack}, defence ${hero.defence}. ${hero.skill}: ${deed}.`;
    this.portrait = h("span", { class: "portrait" }, gemPicture(this.#colour), h("b", {}, monogram(hero.name)));
    this.element = h(
      "button",
      { class: "hero", type: "button", title, "data-rapid": true, disabled: !onclick, onclick },
      this.portrait,
      h("span", { class: "names" }, h("strong", {}, hero.name), this.#player),
      h("span", { class: "meter health" }, this.#health),
      h("span", { class: "meter charge" }, this.#charge, h("span", {}, hero.skill)),
      h("small", {}, deed),
    );
    this.element.style.setProperty("--gem", tint(this.#colour));
  }

  /** @param {Fighter} fighter @param {Battle} battle @param {Map<number, HeroCard>} cards By seat. */
  update(fighter, battle, cards) {
    const { player, hero, vitals } = fighter;
    const [own, enemies] = battle.teams[0].number === player.team ? battle.teams : battle.teams.toReversed();
    const [isMe, charged] = [fighter === battle.me, vitals.health > 0 && vitals.charge >= hero.charge_max];
    const states = {
      me: isMe,
      down: vitals.health === 0,
      charged: charged && !battle.course.over,
      "on-turn": own.turn.seat === this.seat,
      targeted: enemies.target === this.seat && !battle.course.over,
    };
    for (const [name, holds] of Object.entries(states)) this.element.classList.toggle(name, holds);
    const shares = {
      health: vitals.health / hero.health_max,
      shield: vitals.shield / hero.health_max,
      charge: vitals.charge / hero.charge_max,
    };
    for (const [name, share] of Object.entries(shares)) this.element.style.setProperty(`--${name}`, `${100 * share}%`);
    setText(this.#player, isMe ? "You" : player.bot ? "Bot" : player.away ? `Away: ${player.name}` : player.name);
    setText(this.#health, vitals.health ? `${vitals.health}${vitals.shield ? ` +${vitals.shield}` : ""}` : "Down");
    setText(this.#charge, charged ? (isMe ? "Use!" : "Ready") : `${vitals.charge}/${hero.charge_max}`);

    const before = this.#shown ?? vitals;
    this.#shown = vitals;
    if (calm.matches) return;
    const cast = vitals.casts > before.casts;
    const aimedAt = (/** @type {Fighter} */ { seat }) => seat === own.target;
    if (vitals.attacks > before.attacks) this.#throwAt(enemies.fighters.filter(aimedAt), cards, 1);
    if (cast) {
      const helps = hero.effect === Effect.HEAL || hero.effect === Effect.SHIELD;
      const all = (helps ? own : enemies).fighters.filter((other) => other.vitals.health > 0);
      this.#throwAt(helps || hero.effect === Effect.BLAST ? all : enemies.fighters.filter(aimedAt), cards, 2);
      this.#float(`${hero.skill}!`, "cast", 0);
    }
    const change = vitals.health + vitals.shield - before.health - before.shield;
    if (change !== 0) this.#float(change < 0 ? `−${-change}` : `+${change}`, change < 0 ? "hurt" : "helped", FLIGHT_MS);
    if (change < 0) {
      this.element.animate({ translate: ["0", "-6px", "5px", "-3px", "0"] }, { duration: 260, delay: FLIGHT_MS });
    }
  }

  /** @param {Fighter[]} fighters @param {Map<number, HeroCard>} cards @param {number} scale */
  #throwAt(fighters, cards, scale) {
    for (const { seat } of fighters) {
      const frames = [this, cards.get(seat) ?? this].map(({ portrait }, end) => {
        const { x, y, width, height } = portrait.getBoundingClientRect();
        return { translate: `${x + width / 2}px ${y + height / 2}px`, rotate: `${end}turn`, scale };
      });
      const bolt = h("span", { class: "bolt" }, gemPicture(this.#colour));
      bolt.style.setProperty("--gem", tint(this.#colour));
      this.element.closest(".gems")?.append(bolt);
      bolt.animate(frames, { duration: FLIGHT_MS, easing: "ease-in" }).onfinish = () => bolt.remove();
    }
  }

  /** @param {string} text @param {string} kind @param {number} delay */
  #float(text, kind, delay) {
    const label = h("span", { class: `float ${kind}` }, text);
    this.element.append(label);
    const frames = { opacity: [1, 1, 1, 0], scale: [1.5, 1, 1, 1], translate: ["0 6px", "0 -26px"] };
    label.animate(frames, { duration: NUMBER_MS, delay, easing: "ease-out" }).onfinish = () => label.remove();
  }
}
