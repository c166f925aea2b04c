import { h, setText } from "../../../shell/dom.js";
import { actionButton } from "../../../shell/widgets.js";
import { Doing, Ending, contestOf } from "../rules.js";
import { Dock } from "./dock.js";
import { KillFeed } from "./feed.js";
import { lessonFor } from "./lessons.js";
import { Minimap } from "./minimap.js";
import { Gauge, Slot, Tooltip } from "./parts.js";
import { Score } from "./score.js";
import { Scoreboard } from "./scoreboard.js";
import { Shop } from "./shop.js";

/** @import { MobaGame } from "../game.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Champion, Frame } from "../types.js" */

const REFUSAL_MS = 2200;
const NOTE_MS = 8000;
/** How long into a match lessons are shown. In practice they go on. */
const ADVICE_S = 90;
const TOUCH_ONLY = matchMedia("(hover: none)");

/** All that lies over the field. */
export class Hud {
  /** The panel that the player has opened. @type {"shop" | "scoreboard" | undefined} */
  #panel;
  #tooltip = new Tooltip();
  #dockSlot = new Slot(h("div", { class: "console-slot" }));
  /** @type {Dock | undefined} */
  #dock;
  #banner = h("p", { class: "headline" });
  #refusal = h("p", { class: "refusal", role: "alert" });
  #advice = h("p", { class: "advice" });
  #recall = new Gauge("recall");
  /** @type {Frame | undefined} */
  #shownFrame;
  #isOver = false;
  #openedAt = performance.now();
  #game;
  #scene;
  #score;
  #feed;
  #minimap;
  #scoreboard;
  #shop;
  #back;

  /** @param {MobaGame} game @param {Scene} scene @param {Frame} frame */
  constructor(game, scene, frame) {
    this.#game = game;
    this.#scene = scene;
    const { match } = scene;
    const close = () => this.closePanels();
    this.#score = new Score(game, match, frame);
    this.#feed = new KillFeed(match);
    this.#minimap = new Minimap(game, scene);
    this.#scoreboard = new Scoreboard(game, match, close);
    this.#shop = game.pilot && new Shop(match, game.pilot, close);
    this.#back = actionButton("Back to the hero", () => (game.camera.following = true));
    const prompts = [this.#tooltip.element, this.#refusal, this.#advice, this.#recall.element, this.#back];
    this.elements = [
      this.#score.element,
      h("div", { class: "corner" }, this.#minimap.element, this.#feed.element),
      this.#banner,
      h("div", { class: "foot" }, h("div", { class: "prompts" }, ...prompts), this.#dockSlot.element),
      this.#shop?.element,
      this.#scoreboard.element,
    ];
  }

  /** @param {"shop" | "scoreboard"} panel */
  toggle(panel) {
    this.#panel = this.#panel === panel ? undefined : panel;
  }

  closePanels() {
    this.#panel = undefined;
  }

  /** @param {Frame} frame The newest. @param {number} now */
  update(frame, now) {
    const { pilot, camera, controls } = this.#game;
    const { match, focus } = this.#scene;
    const champion = match.champion(focus);
    if (!this.#isOver && contestOf(frame).ending !== Ending.NONE) [this.#isOver, this.#panel] = [true, "scoreboard"];
    const panel = controls.showsScores ? "scoreboard" : this.#panel;
    const refusal = pilot && now - pilot.refusal.at < REFUSAL_MS ? pilot.refusal.text : "";
    const isNew = frame !== this.#shownFrame;
    this.#shownFrame = frame;

    this.#minimap.draw(now);
    if (isNew) this.#score.update(frame);
    if (isNew) this.#feed.update(frame);
    if (panel === "scoreboard" && (isNew || this.#scoreboard.element.hidden)) this.#scoreboard.update(frame);
    this.#scoreboard.element.hidden = panel !== "scoreboard";
    if (this.#shop) this.#shop.element.hidden = panel !== "shop";
    if (champion && panel === "shop") this.#shop?.update(champion, refusal);

    this.#dockSlot.show(champion?.id, () => {
      this.#dock = champion && new Dock(this.#game, match, champion, this.#tooltip);
      return [this.#dock?.element];
    });
    if (champion) this.#dock?.update(frame, champion);
    this.#tooltip.update(!panel && !controls.isPulling, now);
    this.#back.hidden = camera.following || !controls.locked || panel !== undefined;
    setText(this.#refusal, panel === "shop" ? "" : refusal);
    setText(this.#banner, this.#isOver || panel ? "" : this.#headline(frame, champion));
    setText(this.#advice, this.#isOver || panel || refusal ? "" : this.#advise(frame));

    const isRecalling = champion?.task.doing === Doing.RECALLING && !this.#isOver;
    this.#recall.element.hidden = !isRecalling;
    if (isRecalling) {
      const share = (champion.task.until_tick - frame.tick) / match.briefing.rules.recall_ticks;
      this.#recall.show(share, `Recalling ${match.secondsUntil(frame, champion.task.until_tick).toFixed(1)}`);
    }
  }

  /** @param {Frame} frame @param {Champion | undefined} champion */
  #headline(frame, champion) {
    const respawnTick = champion?.player.respawn_tick;
    return respawnTick ? `Respawn in ${Math.ceil(this.#scene.match.secondsUntil(frame, respawnTick))}` : "";
  }

  /** What the player might do next. @param {Frame} frame */
  #advise(frame) {
    const [{ pilot, controls, given }, { match }] = [this.#game, this.#scene];
    const { me, briefing, room } = match;
    const isEarly = frame.tick < ADVICE_S * room.tickRate;
    const isNewcomer = performance.now() - this.#openedAt < NOTE_MS;
    if (match.team === undefined) return isNewcomer ? "Spectators see only what both teams see" : "";
    if (!me || !pilot) return "";
    if (pilot.armed === "attack_move") return "Choose where to fight your way to";
    if (pilot.armed !== undefined) return `Aim ${me.hero.skills[pilot.armed].name}`;
    const votes = [...frame.rows("own").values()].filter((own) => own.surrenders).length;
    if (votes > 0) return `${votes} of your team voted to surrender. Vote on the scoreboard.`;
    const atShop = match.canShop(me);
    if (me.body.hp === 0) return me.own.gold >= briefing.items[0]?.price ? "You can shop while you wait" : "";
    if (!controls.locked) return "Free camera: Y locks it";
    if (!(briefing.practice || isEarly) || me.task.doing === Doing.RECALLING) return "";
    return lessonFor(briefing, frame, me, { given, atShop, touch: TOUCH_ONLY.matches });
  }
}
