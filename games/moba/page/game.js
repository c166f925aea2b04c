import { fill, h } from "../../shell/dom.js";
import { distance } from "../plane.js";
import { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { Hud } from "./hud/hud.js";
import { Match } from "./match.js";
import { Pilot } from "./pilot.js";
import { Kind } from "./rules.js";
import { Scene } from "./scene.js";
import { Renderer } from "./view/renderer.js";

/** @import { App } from "../../shell/app.js" */
/** @import { Game } from "../index.js" */
/** @import { Room } from "./types.js" */

const FRAME_S_MAX = 0.25;

/**
 * The lane battle. Its camera outlasts a room, so that a reconnect or a seek in a replay keeps the view.
 * @implements {Game}
 */
export class MobaGame {
  camera = new Camera();
  /** @type {Scene | undefined} */
  scene;
  /** Spectators have none. @type {Pilot | undefined} */
  pilot;
  /** @type {Hud | undefined} */
  hud;
  /** The kinds of order that the server has accepted from the player, who needs no lesson on them. @type {Set<string>} */
  given = new Set();
  #renderer = new Renderer();
  #overlay = h("div", { class: "hud" });
  element = h("div", { class: "moba" }, this.#renderer.element, this.#overlay);
  #drawnAt = 0;
  #wasDead = false;
  /** The seat whose view a watcher was last shown. @type {number | undefined} */
  #followed;

  /** @param {App} app @param {AbortSignal} signal */
  constructor(app, signal) {
    this.app = app;
    this.controls = new Controls(this, this.#renderer.element, signal);
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** @param {Room} room */
  enter(room) {
    const focus = this.scene?.match.room.area === room.area ? this.scene.focus : undefined;
    if (focus === undefined) this.camera = new Camera();
    this.scene = new Scene(new Match(room));
    this.scene.focus ??= focus;
    this.pilot = room.seat === undefined ? undefined : new Pilot(this.scene, this.given);
    this.hud = undefined;
    this.element.classList.toggle("watching", !this.pilot);
  }

  /** Moves the camera to a hero. A spectator's stays with it. @param {number} id */
  follow(id) {
    const figure = this.scene?.figures.get(id);
    if (!this.scene || !figure) return;
    if (this.pilot && id !== this.scene.focus) this.camera.lookAt(figure);
    else [this.scene.focus, this.camera.following] = [id, true];
  }

  /** @param {number} now */
  draw(now) {
    const { scene, pilot, camera, controls } = this;
    if (!scene) return;
    const seconds = Math.min(FRAME_S_MAX, (now - this.#drawnAt) / 1000);
    this.#drawnAt = now;
    const { me, briefing, room } = scene.match;
    controls.update(now, seconds);
    scene.update(now, me && pilot?.prediction.place(me, this.app.client.pingMs ?? 0, now));
    if (!scene.frame || !room.latest) return;

    const isDead = me?.body.hp === 0;
    if (this.#wasDead && !isDead) camera.following = true;
    if (isDead && pilot) pilot.armed = undefined;
    this.#wasDead = isDead;
    const followed = scene.match.room.following?.seat ?? undefined;
    if (followed !== this.#followed) [this.#followed, scene.focus] = [followed, followed ?? scene.focus];
    if (!pilot && camera.following && !scene.figures.has(scene.focus ?? 0)) this.#findHero(scene);
    camera.aim(briefing.map, this.#renderer.fit(), scene.figures.get(scene.focus ?? 0), seconds);
    this.#renderer.draw(scene, camera, pilot, controls.cursor, now);

    if (!this.hud) {
      this.hud = new Hud(this, scene, room.latest);
      fill(this.#overlay, ...this.hud.elements);
    }
    this.hud.update(room.latest, now);
  }

  /** Gives a spectator the nearest hero that can be seen, one of the replay's team if there is one. @param {Scene} scene */
  #findHero(scene) {
    const { team } = scene.match;
    const from = this.camera.centre ?? { x: 0, y: 0 };
    const heroes = [...scene.figures.values()].filter(
      ({ body }) => body.kind === Kind.HERO && body.hp > 0 && body.team === (team ?? body.team),
    );
    scene.focus = heroes.sort((a, b) => distance(a, from) - distance(b, from))[0]?.id ?? scene.focus;
  }
}
