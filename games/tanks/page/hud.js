import { clockText, h, setText } from "../../shell/dom.js";
import { Stage, roundOf, teamOf } from "./rules.js";
import { Scoreboard } from "./scoreboard.js";
import { TEAMS, emblem } from "./teams.js";

/** @import { Battle } from "./battle.js" */
/** @import { Kill } from "./scene.js" */
/** @import { Frame } from "./rules.js" */
/** @import { CrewRow } from "./schema.js" */

const KILL_SHOWN_S = 6;
const CLOCK_URGENT_S = 10;

/** @param {CrewRow} crew */
const nameOf = (crew) =>
  h("span", { class: `name team-${teamOf(crew.number)}` }, emblem(teamOf(crew.number)), h("bdi", {}, crew.name));

/** @type {(keys: string[], action: string) => HTMLElement} */
const hint = (keys, action) => h("span", {}, ...keys.map((key) => h("kbd", {}, key)), action);

/** Everything around the field: score, clock, kill feed, the player's own state and the scoreboard. */
export class Hud {
  #scores = [h("b"), h("b")];
  #clock = h("time");
  #goal = h("small");
  #plate = h(
    "button",
    { class: "plate", title: "Scoreboard", onclick: () => (this.#pinned = !this.#pinned) },
    h("span", { class: "score team-0" }, emblem(0), this.#scores[0]),
    h("span", { class: "clock" }, this.#clock, this.#goal),
    h("span", { class: "score team-1" }, this.#scores[1], emblem(1)),
  );
  #feed = h("ol", { class: "feed", "aria-label": "Kills" });
  #team = h("span", { class: "side" });
  #health = h("span", { class: "gauge health", title: "Health" });
  #reload = h("span", { class: "gauge reload", title: "Reload" });
  #vitals = h("div", { class: "vitals" }, this.#team, h("div", {}, this.#health, this.#reload));
  #killer = h("p");
  #countdown = h("b");
  #respawn = h("div", { class: "respawn panel", hidden: true }, this.#killer, this.#countdown);
  #pain = h("div", { class: "pain", hidden: true });
  #scoreboard = new Scoreboard();
  element = h(
    "div",
    { class: "hud", hidden: true },
    this.#pain,
    this.#plate,
    this.#feed,
    h(
      "footer",
      {},
      this.#vitals,
      h("p", { class: "hints" }, hint([..."WASD"], "drive"), hint(["Space"], "fire"), hint(["Tab"], "scores")),
    ),
    this.#respawn,
    this.#scoreboard.element,
  );
  #pinned = false;
  /** @type {Kill[]} */
  #kills = [];
  /** @type {CrewRow | undefined} */
  #crew;

  /** @param {Battle} battle @param {Frame} frame @param {boolean} wantsScores @param {number} now */
  update(battle, frame, wantsScores, now) {
    const { room, scene, timeline, briefing } = battle;
    const { scores, stage, until_tick } = roundOf(frame);
    const { tick_rate, score_limit } = briefing.rules;
    const secondsTo = (/** @type {number} */ tick) => Math.max(0, Math.ceil((tick - timeline.tick) / tick_rate));
    const over = stage === Stage.SCOREBOARD;
    const goal = score_limit > 0 ? `First to ${score_limit}` : "Most kills";

    this.element.hidden = false;
    this.#scores.forEach((score, team) => setText(score, `${scores[team]}`));
    setText(this.#clock, over ? "Over" : clockText(secondsTo(until_tick)));
    this.#clock.classList.toggle("urgent", !over && secondsTo(until_tick) <= CLOCK_URGENT_S);
    setText(this.#goal, goal);

    const crew = room.seat === undefined ? undefined : frame.rows("crew").get(room.seat);
    this.#showKills(
      scene.kills.filter((kill) => timeline.tick - kill.tick < KILL_SHOWN_S * tick_rate),
      crew,
    );
    this.#pain.hidden = scene.effects.pain === 0;
    this.#pain.style.opacity = `${scene.effects.pain}`;

    const showsScores = over || wantsScores || this.#pinned;
    this.#scoreboard.element.hidden = !showsScores;
    const note = !over
      ? `${goal} wins`
      : !room.playback
        ? `Next round in ${secondsTo(until_tick)}`
        : "The round is over";
    if (showsScores) this.#scoreboard.show(frame, room.seat, briefing, note);

    this.#respawn.hidden = true;
    if (!crew || !battle.pilot) return;
    const hp = frame.rows("tank").get(battle.pilot.seat)?.hp ?? 0;
    const sinceShot = battle.pilot.clock(now) + 1 - battle.pilot.shots.lastInput;
    this.#health.style.setProperty("--full", `${hp / briefing.rules.tank_hp}`);
    this.#health.classList.toggle("low", hp / briefing.rules.tank_hp <= 0.4);
    this.#reload.style.setProperty("--full", `${Math.min(1, sinceShot / briefing.rules.reload_ticks)}`);
    this.#respawn.hidden = hp > 0 || showsScores;
    setText(this.#countdown, `Back in ${Math.max(1, secondsTo(crew.spawn_tick))}`);
    if (crew !== this.#crew) this.#showCrew(crew, frame);
  }

  /** @param {CrewRow} crew @param {Frame} frame */
  #showCrew(crew, frame) {
    this.#crew = crew;
    const team = teamOf(crew.number);
    this.#team.replaceChildren(emblem(team), `Team ${TEAMS[team].name}`);
    const killer = [...frame.rows("crew").values()].find((other) => other.number === crew.killed_by);
    this.#killer.replaceChildren(...(killer ? ["Destroyed by ", nameOf(killer)] : ["Destroyed"]));
  }

  /** @param {Kill[]} kills @param {CrewRow | undefined} own */
  #showKills(kills, own) {
    if (kills.length === this.#kills.length && kills.at(-1) === this.#kills.at(-1)) return;
    this.#kills = kills;
    const entry = (/** @type {Kill} */ { killer, victim }) => {
      const involved = own && [killer?.number, victim.number].includes(own.number);
      const shot = h("span", { class: "shot", role: "img", "aria-label": "destroyed" });
      return h("li", { class: involved ? "own" : "" }, killer && nameOf(killer), shot, nameOf(victim));
    };
    this.#feed.replaceChildren(...kills.map(entry));
  }
}
