import { attempt } from "../../shell/widgets.js";
import { between, distance, towards } from "../plane.js";
import { Prediction } from "./prediction.js";
import { admits, lacksMana, onMap, rankIndex } from "./rules.js";

/** @import { MessageOf, Module, RequestOf } from "../../net/protocol.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Mode, Point } from "./types.js" */

/** What the next click will do: a skill's slot, or an attack-move. @typedef {number | "attack_move"} Armed */

/** How far beside a unit a click still means it, in map units. A skill's aim is more forgiving. */
const CLICK_SLACK = 14;
const AIM_SLACK = 140;

/** Turns what the player wants into orders, and shows each at once. */
export class Pilot {
  /** @type {Armed | undefined} */
  armed;
  /** The skill whose button is pointed at, to show its range. @type {number | undefined} */
  previewed;
  /** The mark of the last order. @type {Point & { hostile: boolean, at: number } | undefined} */
  marker;
  /** Why the last order was refused. */
  refusal = { text: "", at: -Infinity };
  #scene;
  #match;
  #given;

  /** @param {Scene} scene @param {Set<string>} given Gets the kind of each order that is accepted. */
  constructor(scene, given) {
    this.#given = given;
    this.#scene = scene;
    this.#match = scene.match;
    this.prediction = new Prediction(scene.match);
  }

  /** Where the hero is drawn. */
  get figure() {
    return this.#scene.figures.get(this.#match.room.seat ?? 0);
  }

  /** The unit that a click at this point would attack, or cast the armed skill on. @param {Point} at */
  targetAt(at) {
    const { me } = this.#match;
    if (!me) return undefined;
    if (typeof this.armed !== "number") return this.#scene.pick(at, CLICK_SLACK, ({ team }) => team !== me.body.team);
    const skill = me.hero.skills[this.armed];
    if (skill.aim !== "target") return undefined;
    // Help that is aimed at nobody is for the caster.
    const fallback = admits(skill, me.body.team, me.body) ? this.figure : undefined;
    return this.#scene.pick(at, AIM_SLACK, (body) => admits(skill, me.body.team, body)) ?? fallback;
  }

  /** A click on the field: uses what is armed, or else attacks what is there, or else walks. @param {Point} at */
  point(at) {
    const [armed, target, { me }] = [this.armed, this.targetAt(at), this.#match];
    this.armed = undefined;
    if (typeof armed === "number") return this.#cast(armed, at, target?.id);
    if (!target || !me) return this.walk(at, armed);
    this.marker = { x: target.x, y: target.y, hostile: true, at: performance.now() };
    const inRange = towards(target, this.figure ?? me.body, me.stats.attack_range + target.radius);
    return this.prediction.expect(inRange, this.order("attack", { target: target.id }));
  }

  /** @param {Point} at @param {"move" | "attack_move"} [command] */
  walk(at, command = "move") {
    this.marker = { x: at.x, y: at.y, hostile: command !== "move", at: performance.now() };
    this.steer(at, command);
  }

  /** Walks without a new mark. @param {Point} at @param {"move" | "attack_move"} [command] */
  steer(at, command = "move") {
    this.prediction.expect(at, this.order(command, { to: onMap(this.#match.briefing.map, at) }));
  }

  /** @param {"stop" | "recall"} command */
  halt(command) {
    this.armed = this.marker = undefined;
    this.prediction.expect(undefined, this.order(command));
  }

  /** Begins to aim a skill, or casts one that needs no aim. @param {number} slot */
  ready(slot) {
    // The server has the words for why a skill cannot be used.
    if (!this.arm(slot)) void this.order("cast", { slot });
  }

  /** Begins to aim a skill. @param {number} slot @returns {boolean} False if it needs no aim, or cannot be used. */
  arm(slot) {
    const { me, room } = this.#match;
    if (!me || !room.latest) return false;
    const usable = me.own.ranks[slot] > 0 && me.body.hp > 0 && !lacksMana(me, slot);
    // A player may take aim just before a cooldown ends.
    const soon = this.#match.secondsUntil(room.latest, me.own.ready_ticks[slot]) < 0.5;
    const isAimed = !["self", "passive"].includes(me.hero.skills[slot].aim);
    this.armed = usable && soon && isAimed ? slot : undefined;
    return this.armed === slot;
  }

  /** The point that a pull on a skill's button aims at. @param {number} slot @param {Point} pull Of length 1 for the skill's whole range. */
  pulledTo(slot, pull) {
    const [{ me }, from] = [this.#match, this.figure];
    if (!me || !from) return undefined;
    const range = me.hero.skills[slot].range[rankIndex(me, slot)] - CLICK_SLACK;
    return towards(from, { x: from.x + pull.x * range, y: from.y + pull.y * range }, range);
  }

  /**
   * @template {RequestOf<Mode, typeof Module.FIGHT>["command"]} Command
   * @param {Command} command
   * @param {MessageOf<RequestOf<Mode, typeof Module.FIGHT, Command>>} message
   * @returns {Promise<boolean>} Whether the server accepted it.
   */
  async order(command, ...message) {
    const { room } = this.#match;
    let accepted = false;
    // Orders that waited for a lost link would be carried out long after they made sense.
    if (!room.open) return accepted;
    await attempt(
      async () => {
        await room.request(command, ...message);
        accepted = true;
        this.#given.add(command);
      },
      (text) => (this.refusal = { text, at: performance.now() }),
    );
    return accepted;
  }

  /** @param {number} slot @param {Point} at @param {number | undefined} target */
  #cast(slot, at, target) {
    const { me, briefing } = this.#match;
    if (!me) return;
    // Pulling a point back onto the map would turn a shot, so a direction is given by a point within the range.
    const skill = me.hero.skills[slot];
    const from = this.figure ?? me.body;
    const reach = skill.aim === "direction" ? skill.range[rankIndex(me, slot)] / (distance(from, at) || 1) : 1;
    void this.order("cast", { slot, target, at: onMap(briefing.map, between(from, at, Math.min(1, reach))) });
  }
}
