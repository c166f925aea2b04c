import { Pad } from "../../controls/pad.js";
import { h } from "../../shell/dom.js";
import { Battle } from "./battle.js";
import { playableScale } from "./camera.js";
import { Coach } from "./coach.js";
import { Hud } from "./hud.js";
import { Renderer } from "./renderer.js";
import { artScale } from "./rules.js";

/** @import { App } from "../../shell/app.js" */
/** @import { Game } from "../index.js" */
/** @import { Room } from "./rules.js" */

/**
 * The tank battle. It outlasts a room, so that keys stay held from one round to the next.
 * @implements {Game}
 */
export class TankGame {
  /** @type {Battle | undefined} */
  battle;
  #renderer = new Renderer();
  #hud = new Hud();
  #coach = new Coach();
  /** The style sheet lays this out, clear of the HUD and the thumbs. */
  #view = h("div", { class: "view" });
  #pad;
  #lobby;

  /** @param {App} app @param {AbortSignal} signal */
  constructor({ lobby }, signal) {
    this.#lobby = lobby;
    this.#pad = new Pad((now) => this.#steer(now), signal);
    this.element = h(
      "div",
      { class: "tanks" },
      this.#renderer.canvas,
      this.#view,
      this.#pad.element,
      this.#coach.element,
      this.#hud.element,
    );
  }

  /** @param {Room} room */
  enter(room) {
    this.battle = new Battle(room);
    this.#pad.enabled = room.seat !== undefined;
    this.element.classList.toggle("watching", room.seat === undefined);
  }

  /** @param {number} now */
  draw(now) {
    if (!this.battle) return;
    const { scene, pilot, briefing } = this.battle;
    this.#steer(now);
    scene.update(now);
    if (!scene.frame) return;
    const scaleMin = pilot ? playableScale(32 * artScale(briefing.rules)) : 0;
    this.#renderer.draw(scene, this.#view.getBoundingClientRect(), scaleMin, now);
    this.#hud.update(this.battle, scene.frame, this.#pad.showsScores, now);
    this.#coach.update(this.battle, scene.frame, this.#lobby.known.profile?.experience === 0);
  }

  /** @param {number} now */
  #steer(now) {
    this.battle?.pilot?.advance(now, () => this.#coach.note(this.#pad.read()), this.battle.timeline.tick);
  }
}
